"""Counts to the key of their class. queries/macros/mahjong_tablebase.sql does the same in SQL."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import word
from handtables.support.jit import kernel, step
from handtables.tiles.rules import COPIES, FULL_HAND, KINDS
from handtables.tiles.shanten.forms import PAIRS_NEEDED
from handtables.tiles.shanten.lookup_kernel import ORPHANS, PLACES, Counts
from handtables.tiles.tablebase import parts
from handtables.tiles.tablebase.blocks import first_keys

SIGNS = parts.SIGNS
# A suit is sorted as its size above the complement of its class.
CLASS_BITS = 16
LAST_CLASS = (1 << CLASS_BITS) - 1
NO_KEY, COMPLETE = -1, -2


class Numbering(NamedTuple):
    suit_classes: NDArray[np.int32]
    honor_classes: NDArray[np.int32]
    blocks: NDArray[np.int64]  # by the parts' sizes: the first key, and the three steps
    players: int


@cache
def numbering(players: int) -> Numbering:
    found = np.zeros((FULL_HAND,) * 4 + (4,), np.int64)
    for block, first in first_keys().items():
        if block.players == players:
            found[block.sizes] = first, *block.steps
    return Numbering(parts.suit_classes(), parts.honor_classes(), found, players)


@step
def _suit(hand: Counts, first: int, gone: int, tables: Numbering) -> int:
    key, size = 0, 0
    for rank in range(9):
        count = word(hand[first + rank]) - (first + rank == gone)
        key, size = key + PLACES[rank] * count, size + count
    return size << CLASS_BITS | LAST_CLASS - word(tables.suit_classes[key])


@step
def _rank(suit: int, equal: int) -> int:
    """The ways to give this many suits of one size classes that are all lower than this one."""
    x = LAST_CLASS - (suit & LAST_CLASS)
    return x if equal == 1 else x * (x + 1) // 2 if equal == 2 else x * (x + 1) * (x + 2) // 6


@step
def _key(hand: Counts, gone: int, tables: Numbering) -> int:
    signature, honors = 0, 0
    for tile in range(KINDS):
        if tile >= 27 or (tile < 9 and tables.players == 3):
            count = word(hand[tile]) - (tile == gone)
            signature, honors = signature + SIGNS[count], honors + count
    m = LAST_CLASS if tables.players == 3 else _suit(hand, 0, gone, tables)
    p, s = _suit(hand, 9, gone, tables), _suit(hand, 18, gone, tables)
    short, long = min(m, p, s), max(m, p, s)
    middle = m + p + s - short - long
    c, b, a = short >> CLASS_BITS, middle >> CLASS_BITS, long >> CLASS_BITS
    block = tables.blocks[honors, c, b, a]
    return word(
        block[0]
        + block[1] * tables.honor_classes[signature]
        + block[2] * _rank(short, 1 + (c == b) + (c == a))
        + block[3] * _rank(middle, 1 + (b == a))
        + _rank(long, 1)
    )


@step
def _is_complete(hand: Counts, size: int) -> bool:
    """Without tables. From the lowest rank up, what three alike leave over must start runs."""
    pairs, orphans = 0, 0
    for tile in range(KINDS):
        pairs += hand[tile] == 2
        orphans |= (hand[tile] > 0) << tile
    if size == FULL_HAND and (pairs == PAIRS_NEEDED or orphans == ORPHANS):
        return True
    for pair in range(KINDS):
        begun, ending, fits = 0, 0, hand[pair] >= 2
        for tile in range(KINDS if fits else 0):
            left = word(hand[tile]) - 2 * (tile == pair) - begun - ending
            begun, ending = left % 3, begun
            if left < 0 or (begun and (tile >= 27 or tile % 9 > 6)):
                fits = False
                break
        if fits:
            return True
    return False


@kernel
def keys_after_discards(
    hands: Counts, tables: Numbering, discards: NDArray[np.int8], keys: NDArray[np.int32]
) -> None:
    """Fill each good hand's row, in tile order. A hand about to draw has one key, and discard -1.

    A complete hand has at most thirteen discards, and its row of keys ends in COMPLETE.
    """
    for row in range(len(hands)):
        hand, size, found = hands[row], 0, 0
        for tile in range(KINDS):
            size += word(hand[tile]) if hand[tile] <= COPIES else FULL_HAND + 1
        discards[row], keys[row] = -1, NO_KEY
        if size > FULL_HAND or size % 3 == 0:
            continue
        for tile in range(KINDS) if size % 3 == 2 else range(-1, 0):
            if tile < 0 or hand[tile] > 0:
                discards[row, found], keys[row, found] = tile, _key(hand, tile, tables)
                found += 1
        if size % 3 == 2 and _is_complete(hand, size):
            keys[row, -1] = COMPLETE
