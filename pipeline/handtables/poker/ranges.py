"""Hold'em ranges: their hands, their equity, and what they hit."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from handtables.cards.decks import FIVE, STANDARD
from handtables.cards.holdem.hands import HAND_NAMES, HANDS, HOLE_CARDS, MASKS, Weights
from handtables.cards.holdem.ranges import Range, read_range
from handtables.cards.holdem.showdown import PLAYERS
from handtables.cards.keys import hand_of
from handtables.errors import HandError, InputError
from handtables.poker.deals import board_and_dead
from handtables.poker.hands import scorer_of, stored_evaluator
from handtables.stages.holdem import MATCHUPS, STARTING_HANDS
from handtables.store.built_tables import read_arrays, read_table
from handtables.store.folder import Folder, Location, folder_path
from handtables.support.numbers import whole_number

RANGES = range(2, 7)
SAMPLES, MOST_SAMPLES = 1_000_000, 1_000_000_000
# A hand with less of its range's showdowns than this share of its weight has none: it is rounding.
BLOCKED = 1e-11


class Found(NamedTuple):
    """As [range, hand]. `squares` is None for an exact answer."""

    met: Weights
    won: Weights
    squares: Weights | None = None


@cache
def _order(folder: str) -> list[str]:
    rows = read_arrays(Folder.locate(folder), STARTING_HANDS, "hand", "equity")
    return [str(name) for name in rows["hand"][(-rows["equity"]).argsort()]]


def range_of(text: str, tables: Location = None, place: str = "") -> Range:
    try:
        return read_range(text, partial(_order, folder_path(tables)))
    except HandError as error:
        raise error.at(place) from None


def _live(text: str, gone: int, tables: Location, place: str = "") -> Range:
    found = range_of(text, tables, place)
    weights = found.weights * (MASKS & gone == 0)
    if not weights.any():
        cause = (
            "is left empty by the board and the dead cards" if found.weights.any() else "is empty"
        )
        raise HandError(text, cause, place)
    return found._replace(weights=weights)


def range_hands(text: str, tables: Location = None) -> pl.DataFrame:
    """Each `hand` of a range, such as AsKd, with its `weight` from 0 to 1, highest first."""
    weights = _live(text, 0, tables).weights
    places = _highest_first(weights)
    return pl.DataFrame({"hand": [HAND_NAMES[at] for at in places], "weight": weights[places]})


def _highest_first(weights: Weights) -> list[int]:
    return sorted(np.flatnonzero(weights).tolist(), key=HANDS.__getitem__, reverse=True)


@cache
def matchups(folder: str) -> Weights:
    """Each hand's equity against each other one before the flop; 0 if they share a card."""
    rows, names = read_table(Folder.locate(folder), MATCHUPS), pl.Enum(HAND_NAMES)
    one, other = (rows[side].cast(names).to_physical().to_numpy() for side in MATCHUPS.key)
    found = np.zeros((len(HANDS), len(HANDS)))
    found[one, other] = rows["equity"]
    return found


def _before_the_flop(ranges: Sequence[Weights], folder: str) -> Found:
    own, others, fit = np.array(ranges), np.array(ranges[::-1]), MASKS[:, None] & MASKS == 0
    return Found(own * (others @ fit), own * (others @ matchups(folder).T))


def _found(
    ranges: Sequence[Weights],
    board: int,
    dead: int,
    by_hand: bool,
    how: tuple[int, int],
    folder: str,
) -> Found:
    from handtables.cards.holdem import sampling
    from handtables.cards.holdem.sweep import Sweep

    if len(ranges) == 2 and not board | dead:
        return _before_the_flop(ranges, folder)
    sweep = Sweep(ranges, board, dead)
    if len(ranges) > 2 and not sweep.is_quick(by_hand):
        batches = sampling.showdowns(scorer_of(folder, STANDARD), ranges, board, dead, *how)
        return Found(*sampling.by_hand(batches, len(ranges)))
    shares = sweep.shares(stored_evaluator(folder, STANDARD), by_hand)
    met, won = np.zeros((2, len(ranges), len(HANDS)))
    for at, own in shares.items():
        met[at], won[at] = own
    for at in set(range(len(ranges))) - set(shares):
        # The widest range takes what the others leave, as if it were one hand.
        every = met[next(iter(shares))].sum()
        met[at, 0], won[at, 0] = every, every - won.sum()
    return Found(met, won)


def figures_of(found: Found) -> tuple[Weights, Weights]:
    """The equity and its standard error."""
    with np.errstate(all="ignore"):
        equity = (found.won / found.met).clip(0, 1)
        if found.squares is None:
            return equity, np.zeros_like(equity)
        # Few samples may all agree, and only an exact answer has an error of 0.
        variance = np.maximum(found.squares / found.met - equity**2, 1 / (4 * found.met))
        return equity, np.sqrt(variance / found.met)


def _by_hand(ranges: Sequence[Range], found: Found) -> Iterator[tuple[object, ...]]:
    equity, error = figures_of(found)
    for at, own in enumerate(ranges):
        shares = found.met[at] / found.met[at].sum()
        for hand in _highest_first(own.weights * (shares > BLOCKED * own.weights)):
            figures = own.weights[hand], equity[at, hand], error[at, hand], shares[hand]
            count = int(found.met[at, hand]) * (found.squares is not None)
            yield own.text, HAND_NAMES[hand], *figures, count, at + 1


def listed(name: str, given: Iterable[str]) -> list[str]:
    """One more than any limit, at most."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        example = "['QQ+,AK', '15%']" if name == "ranges" else "['AsKs', 'QdQc']"
        raise InputError(f"{name} is {given!r:.80}; give a list, such as {example}")
    return list(islice(given, PLAYERS.stop))


def sampling_of(samples: int, seed: int, most: int = MOST_SAMPLES) -> tuple[int, int]:
    return whole_number("samples", samples, 2, most), whole_number("seed", seed, 0, 2**63)


def read_ranges(
    texts: Sequence[str], board: str, dead: str, sizes: Sequence[int], folder: str
) -> tuple[list[Range], int, int]:
    """The ranges without their blocked hands, and the masks of the board and the dead cards."""
    if len(texts) not in RANGES:
        raise InputError(f"the equity of ranges needs {RANGES[0]} to {RANGES[-1]} of them")
    cards = board_and_dead(board, dead, {}, sizes=sizes, unknown=HOLE_CARDS * len(texts))
    shown, out = map(hand_of, cards)
    read = [_live(text, shown | out, folder, f"range {n}") for n, text in enumerate(texts, 1)]
    return read, shown, out


def scaled(ranges: Sequence[Range]) -> list[Weights]:
    return [own.weights / own.weights.max() for own in ranges]


def require_showdowns(found: Found) -> None:
    if found.met[0].sum() < (BLOCKED if found.squares is None else 2):
        seldom = ", or so seldom that sampling found none" * (found.squares is not None)
        raise InputError(
            f"the ranges leave each other empty: they cannot be dealt together{seldom}"
        )


def range_equity(
    ranges: Iterable[str],
    board: str = "",
    dead: str = "",
    by_hand: bool = False,
    tables: Location = None,
    *,
    samples: int = SAMPLES,
    seed: int = 0,
) -> pl.DataFrame:
    """Each `range` with its `equity`, the standard `error`, `samples`, and a `note` on its reading.

    Two ranges are exact, with an error and samples of 0, and so are more if that takes seconds.
    `by_hand` gives a row for each `hand` that is dealt, with its written `weight`, its `share`
    of the range's showdowns, and the `player`, from 1.
    """
    texts, how, folder = listed("ranges", ranges), sampling_of(samples, seed), folder_path(tables)
    read, shown, out = read_ranges(texts, board, dead, range(FIVE + 1), folder)
    found = _found(scaled(read), shown, out, by_hand, how, folder)
    require_showdowns(found)
    if by_hand:
        names = ("range", "hand", "weight", "equity", "error", "share", "samples", "player")
        return pl.DataFrame(list(_by_hand(read, found)), names, orient="row")
    totals = Found._make(None if own is None else own.sum(axis=1) for own in found)
    equity, error = figures_of(totals)
    count = totals.met.astype(np.int64) * (found.squares is not None)
    notes = pl.Series([" ".join(own.notes) or None for own in read], dtype=pl.String)
    columns = {"range": texts, "equity": equity, "error": error, "samples": count, "note": notes}
    return pl.DataFrame(columns)


def hits(range: str, board: str = "", dead: str = "", tables: Location = None) -> pl.DataFrame:
    """The exact `share` of a range that has each `made` hand with each `draw`, best first.

    With no board it is over all flops. The shares add up to 1.
    """
    from handtables.cards.holdem import hits as counting

    shown, out = map(hand_of, board_and_dead(board, dead, {}, unknown=HOLE_CARDS))
    weights = _live(range, shown | out, tables).weights
    found = counting.hits(scorer_of(folder_path(tables), STANDARD), weights, shown, out)
    rows = [
        (counting.MADE[made], counting.DRAWS[draw], found[made, draw] / found.sum())
        for made, draw in np.argwhere(found).tolist()
    ]
    return pl.DataFrame(rows, ("made", "draw", "share"), orient="row")
