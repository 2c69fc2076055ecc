"""Shanten, accepted tiles and every discard of rows of 34 counts, one hand or many."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import has_bit, lowest_index, without_lowest, word
from handtables.support.jit import kernel, step
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.shanten.answers import REFUSED
from handtables.tiles.shanten.lookup_kernel import (
    Counts,
    Suits,
    Summaries,
    keys_of,
    shanten_of,
    with_copies,
)
from handtables.tiles.shanten.ukeire_kernel import (
    Masks,
    accepted_by,
    copies_of,
    live_copies,
    shanten_and_accepted,
    ukeire_of,
)

Row = NDArray[Any]


class Lookups(NamedTuple):
    summaries: Summaries
    masks: Masks


@step
def _is_row_of_counts(row: Row) -> bool:
    is_whole = len(row) == KINDS
    for tile in range(KINDS if is_whole else 0):
        is_whole &= row[tile] == row[tile] // 1
    return is_whole


@step
def _checked(hand: Row, tables: Summaries) -> tuple[int, Suits]:
    if not _is_row_of_counts(hand):
        return REFUSED, (0, 0, 0, 0)
    in_range, keys = keys_of(hand)
    return shanten_of(keys, tables) if in_range else REFUSED, keys


@kernel
def shanten_of_one(tables: Summaries, hand: Row) -> int:
    return _checked(hand, tables)[0]


@kernel
def accepted_of_one(lookups: Lookups, hand: Row, out: NDArray[np.bool_]) -> bool:
    """Whether this is a hand about to draw. Any other accepts nothing."""
    tables, masks = lookups
    shanten, keys = _checked(hand, tables)
    accepted = 0
    if shanten != REFUSED:
        size, held, twice = copies_of(hand)
        if size % 3 == 1:
            accepted = accepted_by(size // 3, keys, held, twice, tables, masks)
    for tile in range(KINDS):
        out[tile] = has_bit(accepted, tile)
    return accepted != 0


@step
def _fits_beside(hand: Row, seen: Row, in_play: int) -> bool:
    if not _is_row_of_counts(seen):
        return False
    fits = True
    for tile in range(KINDS):
        fits &= 0 <= seen[tile] <= COPIES * has_bit(in_play, tile) - word(hand[tile])
    return fits


@kernel
def discards_of_one(
    lookups: Lookups, hand: Row, seen: Row, shanten: Row, ukeire: Row, accepted: Row
) -> bool:
    """Whether this is a hand that must discard. Any other holds nothing."""
    tables, masks = lookups
    for tile in range(KINDS):
        shanten[tile], ukeire[tile], accepted[tile] = REFUSED, -1, 0
    before, keys = _checked(hand, tables)
    if before == REFUSED or not _fits_beside(hand, seen, masks.in_play):
        return False
    size, held, twice = copies_of(hand)
    if size % 3 != 2:
        return False
    left, live = held, live_copies(hand, seen)
    while left:
        tile, left = lowest_index(left), without_lowest(left)
        after = with_copies(keys, tile, -1)
        once_left, twice_left = held ^ (hand[tile] == 1) << tile, twice ^ (hand[tile] == 2) << tile
        least, tiles = shanten_and_accepted(size // 3, after, once_left, twice_left, tables, masks)
        shanten[tile], ukeire[tile], accepted[tile] = least, ukeire_of(tiles, live), tiles
    return True


@kernel
def accepted(lookups: Lookups, hands: Counts, out: Row, is_good: Row) -> None:
    for row in range(len(hands)):
        is_good[row] = accepted_of_one(lookups, hands[row], out[row])


@kernel
def discards(
    lookups: Lookups,
    hands: Counts,
    seen: Counts,
    shanten: Row,
    ukeire: Row,
    accepted: Row,
    is_good: Row,
) -> None:
    for row in range(len(hands)):
        is_good[row] = discards_of_one(
            lookups, hands[row], seen[row], shanten[row], ukeire[row], accepted[row]
        )
