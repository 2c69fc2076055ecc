"""Which cards to hold: every hold of a deal, and the best one for a column of deals."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from handtables.cards.decks import CARD_NAMES, FIVE, Deck
from handtables.cards.keys import Keys
from handtables.cards.text.parsing import DEAL, HOLD, parse_cards, spell
from handtables.cards.video.deals import BATCH, KEEPS
from handtables.cards.video.game import Game
from handtables.errors import HandError, InputError
from handtables.poker.paytables import GivenPays, find_paytable, paytable_of
from handtables.store.folder import Location
from handtables.support.columns import Texts, read_hands
from handtables.support.forks import require_polars

Ranked = list[tuple[str, float]]

# What people write for the hold that keeps nothing.
NO_CARDS = r"(?i)^[\s,]*(\[\s*\]|none|\(none\)|nothing|-)?\s*$"


def _ranked(game: Game, dealt: Sequence[list[int]]) -> list[Ranked]:
    """For each deal, its holds and their values, best first."""
    deals, bits = game.deals.locate(np.array(dealt).T)
    # Row h has the hold that keeps those places of the cards as they are written.
    written = KEEPS @ bits
    merits = [-np.take_along_axis(merit, written, 0) for merit in game.merits(deals)]
    order = np.lexsort(merits, axis=0)
    values = np.take_along_axis(game.values(deals), np.take_along_axis(written, order, 0), 0)
    found = []
    for cards, holds, worth in zip(dealt, order.T.tolist(), values.T.tolist(), strict=True):
        texts = [""]
        for card in cards:
            texts += [f"{text} {CARD_NAMES[card]}".lstrip() for text in texts]
        found.append([(texts[hold], value) for hold, value in zip(holds, worth, strict=True)])
    return found


def holds(
    cards: str, pays: GivenPays, deck: str | None = None, tables: Location = None
) -> pl.DataFrame:
    """The 32 holds of five cards, best first: `hold` ('' keeps nothing) and `expected_value`."""
    require_polars("poker.holds")
    game = paytable_of(pays, deck).game
    rows = _ranked(game, [parse_cards(cards, game.deck, DEAL)])[0]
    return pl.DataFrame(rows, ["hold", "expected_value"], orient="row")


def _game_in_json(text: str, deck: str | None) -> Game:
    given = json.loads(text)
    return (find_paytable(given, deck) if isinstance(given, str) else paytable_of(given, deck)).game


def holds_or_refusals(
    cards: list[str], paytables: list[str], decks: list[str]
) -> list[tuple[Ranked | None, str | None]]:
    """For SQL, which gives each pay table as JSON, and '' for no deck."""
    found: list[tuple[Ranked | None, str | None]] = [(None, None)] * len(cards)
    by_game: dict[tuple[str, str], list[int]] = {}
    for row, key in enumerate(zip(paytables, decks, strict=True)):
        by_game.setdefault(key, []).append(row)
    for (text, deck), rows in by_game.items():
        try:
            game = _game_in_json(text, deck or None)
            dealt = [parse_cards(cards[row], game.deck, DEAL) for row in rows]
        except (InputError, OSError) as error:
            return [(None, str(error))] * len(cards)
        for row, ranked in zip(rows, _ranked(game, dealt), strict=True):
            found[row] = ranked, None
    return found


def _texts(column: object, name: str) -> pl.Series:
    found = read_hands([column] if isinstance(column, str) else column)
    if not isinstance(found, Texts):
        raise InputError(f"{name} must be strings of cards here, not ids")
    return pl.Series(found.array, dtype=pl.String)


def _cause(deal: str, held: str, deck: Deck) -> str:
    cards = []
    try:
        cards = parse_cards(deal, deck, DEAL)
        foreign = [card for card in parse_cards(held, deck, HOLD) if card not in cards]
    except HandError as error:
        return f"comes with a hold that {error.cause}" if cards else error.cause
    return f"comes with a hold of {spell(foreign)}, which is not in the deal"


def spelled(cards: Keys, is_kept: Any) -> pl.Series:
    """The kept cards of each column of ids, as text."""
    names = pl.Series([*CARD_NAMES, None])
    places = pl.DataFrame(
        {str(at): names[ids] for at, ids in enumerate(np.where(is_kept, cards, -1))}
    )
    return places.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()


def best_holds(
    deals: object, pays: GivenPays, held: object = None, deck: str | None = None
) -> pl.DataFrame:
    """The `best_hold` and `best_value` of each deal, and its `error`; a bad deal raises nothing.

    `held` has the cards that were kept, in any order, and adds `held_value` and `loss`.
    """
    from handtables.cards.text.parsing_kernel import cards_in_order

    require_polars("poker.best_holds")
    game, dealt = paytable_of(pays, deck).game, _texts(deals, "deals")
    kept = dealt.clear(len(dealt)) if held is None else _texts(held, "held")
    if len(kept) != len(dealt):
        raise InputError(f"there are {len(dealt):,} deals, and {len(kept):,} holds")
    kept = kept.fill_null("").str.replace(NO_CARDS, "")
    texts = (Texts.of(column.to_arrow()) for column in (dealt, kept))
    cards, own = (cards_in_order(text.offsets, text.data, game.deck) for text in texts)
    is_held = (cards[:, None] == own).any(axis=1)
    count = (own >= 0).sum(axis=0)
    is_good = (
        (cards[-1] >= 0) & (is_held.sum(axis=0) == count) & ((count > 0) | (kept == "").to_numpy())
    )
    # Any five cards will do for the rows that get no answer.
    cards = np.where(is_good, cards, np.arange(FIVE)[:, None])
    numbers, bits = game.deals.locate(cards)
    best = game.best[numbers]
    chosen = np.array([best, (bits * is_held).sum(axis=0)])
    values = np.empty(chosen.shape)
    for part in (slice(start, start + BATCH) for start in range(0, len(numbers), BATCH)):
        values[:, part] = np.take_along_axis(game.values(numbers[part]), chosen[:, part], 0)
    columns = {"best_hold": spelled(cards, best & bits), "best_value": values[0]}
    if held is not None:
        columns |= {"held_value": values[1], "loss": values[0] - values[1]}
    bad = np.flatnonzero(~is_good & dealt.is_not_null().to_numpy())
    causes = [_cause(*row, game.deck) for row in zip(dealt[bad], kept[bad], strict=True)]
    errors = pl.repeat(None, len(dealt), dtype=pl.String, eager=True).scatter(
        bad, pl.Series(causes, dtype=pl.String)
    )
    return pl.DataFrame(columns).select(pl.when(pl.Series(is_good)).then(pl.all()), error=errors)
