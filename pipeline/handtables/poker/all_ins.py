"""The equities of whole columns of all-ins, for files and SQL."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from handtables.cards.decks import STANDARD
from handtables.cards.games import HOLDEM, Game, game_named
from handtables.cards.holdem.hands import HANDS, HOLE_CARDS, MASKS, Weights
from handtables.cards.holdem.showdown import PLAYERS, showdown
from handtables.cards.keys import Keys
from handtables.cards.text.parsing_kernel import cards_in_order
from handtables.errors import InputError
from handtables.poker.holdem import judge_of, read_deal
from handtables.poker.ranges import matchups
from handtables.support.columns import Texts

# A hand's place in HANDS by its cards. The last row and column are for a missing card.
_PLACES = np.full((len(STANDARD.cards) + 1,) * HOLE_CARDS, -1)
_HIGHS, _LOWS = np.transpose(HANDS)
_PLACES[_HIGHS, _LOWS] = _PLACES[_LOWS, _HIGHS] = range(len(HANDS))


@lru_cache(4096)
def _counted(
    hands: tuple[str | None, ...], board: str, dead: str, game: Game, folder: str
) -> Weights:
    seated = {number: text for number, text in enumerate(hands, 1) if text is not None}
    deal, judge = read_deal(seated, board, dead, game), judge_of(game, folder)
    if deal.board:
        return showdown(judge.on_runouts(deal.hands, deal.board, deal.dead)[0]).equity
    return showdown(*judge.on_every_board(deal.hands, deal.board, deal.dead)).equity


def _places(hands: pl.Series) -> Keys:
    """-1 for a text that is not two cards."""
    column = Texts.of(hands.to_arrow())
    places: Keys = _PLACES[*cards_in_order(column.offsets, column.data, STANDARD, HOLE_CARDS)]
    return places


def equities(
    players: Sequence[pl.Series], boards: pl.Series, dead: pl.Series, game: Game, folder: str
) -> tuple[Weights, dict[int, str]]:
    """As [player, row], with NaN where a hand is null; and by row, why there is no answer."""
    is_in = np.array([own.is_not_null().to_numpy() for own in players])
    found, is_open, causes = np.full(is_in.shape, np.nan), np.asarray(is_in.any(axis=0)), {}
    rows = np.flatnonzero((is_in.sum(axis=0) == 2) & ((boards == "") & (dead == "")).to_numpy())
    if game is HOLDEM and len(rows):
        seats = np.nonzero(is_in[:, rows].T)[1].reshape(-1, 2).T
        a, b = places = np.array(list(map(_places, players)))[seats, rows]
        fits = (places >= 0).all(axis=0) & (MASKS[a] & MASKS[b] == 0)
        found[seats[:, fits], rows[fits]] = matchups(folder)[places, places[::-1]][:, fits]
        is_open[rows[fits]] = False
    rows = np.flatnonzero(is_open)
    texts = zip(*(column.gather(rows) for column in (*players, boards, dead)), strict=True)
    for row, (*hands, board, out) in zip(rows.tolist(), texts, strict=True):
        try:
            found[is_in[:, row], row] = _counted(tuple(hands), board, out, game, folder)
        except InputError as error:
            causes[row] = str(error)
    return found, causes


def equities_or_refusals(
    hands: pl.Series, boards: pl.Series, games: pl.Series, folder: str
) -> list[tuple[list[float | None] | None, str | None]]:
    """For SQL, in which a row's hands are a list."""
    sizes, answers = hands.list.len().to_list(), {}
    if max(sizes) > 2 * PLAYERS.stop:
        return [(None, f"equity needs {PLAYERS[0]} to {PLAYERS[-1]} hands")] * len(hands)
    for name in games.unique():
        rows = (games == name).arg_true()
        seats = [hands[rows].list.get(at, null_on_oob=True) for at in range(max(*sizes, 1))]
        try:
            found, causes = equities(
                seats, boards[rows], boards[rows].str.head(0), game_named(name), folder
            )
        except InputError as error:
            return [(None, str(error))] * len(hands)
        for at, (row, own) in enumerate(zip(rows, found.T.tolist(), strict=True)):
            answers[row] = (
                [share if share == share else None for share in own[: sizes[row]]],
                causes.get(at),
            )
    return [answers[row] for row in range(len(hands))]
