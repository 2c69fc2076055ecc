"""Each player's equity on every card that can come next."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from handtables.cards.decks import CARD_NAMES, FIVE, STANDARD
from handtables.cards.games import HOLDEM, game_named
from handtables.cards.holdem.hands import Weights
from handtables.cards.holdem.judging import Judge
from handtables.cards.holdem.next_card import CARDS, sums_by_card
from handtables.cards.holdem.showdown import shares_of
from handtables.poker import holdem
from handtables.poker import ranges as of_ranges
from handtables.poker.hands import scorer_of, stored_evaluator
from handtables.poker.ranges import BLOCKED, SAMPLES, Found
from handtables.store.folder import Location, folder_path

BEFORE_A_CARD = (FIVE - 2, FIVE - 1)


def _of_ranges(
    texts: Sequence[str], board: str, dead: str, how: tuple[int, int], folder: str
) -> Found:
    from handtables.cards.holdem.sampling import showdowns
    from handtables.cards.holdem.sweep import Sweep

    read, shown, out = of_ranges.read_ranges(texts, board, dead, BEFORE_A_CARD, folder)
    sweep = Sweep(of_ranges.scaled(read), shown, out)
    if len(read) == 2 or sweep.is_quick(False):
        met, won = sweep.by_next_card(stored_evaluator(folder, STANDARD))
        return Found(np.broadcast_to(met, won.shape), won)
    batches = showdowns(scorer_of(folder, STANDARD), sweep.ranges, shown, out, *how)
    return Found(*np.sum([sums_by_card(*batch[1:]) for batch in batches], axis=0))


def _leads(judge: Judge, deal: holdem.Deal) -> tuple[Weights, Weights]:
    """Each player's share of the pot if the hands were shown now, and after each card."""
    hands, live = np.array(deal.hands)[:, None], judge.live(sum(deal.hands) | deal.board)
    after = np.zeros((len(hands), CARDS))
    after[:, live] = shares_of(judge.merits(hands, deal.board | 1 << np.array(live)))
    return shares_of(judge.merits(hands, np.array([deal.board]))), after


def next_cards(
    ranges: Iterable[str],
    board: str,
    dead: str = "",
    tables: Location = None,
    *,
    game: str = "holdem",
    samples: int = SAMPLES,
    seed: int = 0,
) -> pl.DataFrame:
    """For each turn or river `card` and `player`, from 1: the `equity` and the card's `chance`.

    It takes what `equity` or `range_equity` takes, and has their `error` and `samples`. For known
    hands, `lead` is the share of the pot if they were shown after the card, and the card `is_out`
    if that is more than now.
    """
    from handtables.cards.holdem.random_hands import with_random_hands

    texts, played, leads = of_ranges.listed("ranges", ranges), game_named(game), None
    how = of_ranges.sampling_of(samples, seed, holdem.MOST_RANDOM_DEALS)
    if played is HOLDEM and any(isinstance(text, str) and holdem.is_range(text) for text in texts):
        found = _of_ranges(texts, board, dead, how, folder_path(tables))
    else:
        deal = holdem.read_deal(dict(enumerate(texts, 1)), board, dead, played, True, BEFORE_A_CARD)
        judge, cards = holdem.judge_of(played, tables), (deal.hands, deal.board, deal.dead)
        if all(deal.hands):
            (merits, runouts), is_sampled, leads = (
                judge.on_runouts(*cards),
                False,
                _leads(judge, deal),
            )
        else:
            merits, runouts, is_sampled = with_random_hands(judge, *cards, *how)
        met, won, squares = sums_by_card(runouts, shares_of(merits))
        found = Found(met, won, squares if is_sampled else None)
    of_ranges.require_showdowns(found)
    (equity, error), chances = of_ranges.figures_of(found), found.met / found.met[0].sum()
    coming, players = np.nonzero(chances.T[::-1] > BLOCKED)
    at = players, CARDS - 1 - coming
    rows = pl.DataFrame(
        {
            "card": [CARD_NAMES[card] for card in at[1]],
            "player": players + 1,
            "equity": equity[at],
            "chance": chances[at],
            "error": error[at],
            "samples": found.met[at].astype(np.int64) * (found.squares is not None),
        }
    )
    if leads is None:
        return rows.with_columns(lead=pl.lit(None, pl.Float64), is_out=pl.lit(None, pl.Boolean))
    return rows.with_columns(lead=leads[1][at], is_out=(leads[1] > leads[0])[at])
