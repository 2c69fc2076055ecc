"""Counts to shanten, by look-ups in the built tables."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import word, wrapping_product
from handtables.support.jit import kernel, step
from handtables.tiles import rules
from handtables.tiles.rules import COPIES, FULL_HAND, KINDS, MELDS
from handtables.tiles.shanten import forms, summaries
from handtables.tiles.shanten.answers import REFUSED
from handtables.tiles.shanten.patterns import LEVELS
from handtables.tiles.shanten.summaries import distance_class

Counts = NDArray[np.uint8]
# One number for each suit: m, p, s and z.
Suits = tuple[int, int, int, int]

ORPHANS = sum(1 << tile for tile in rules.ORPHANS)
PLACES = tuple(LEVELS**rank for rank in range(9))

# For eight counts in one word, a byte each.
THREE_IN_EACH, ABOVE_SEVEN = 0x0303030303030303, ~0x0707070707070707
EVEN_BYTES, EVEN_BYTE_PAIRS = 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF


class Summaries(NamedTuple):
    """What shanten takes. The first three are indexed by key."""

    characters: NDArray[np.uint32]
    numbers: NDArray[np.uint32]
    honors: NDArray[np.uint32]
    merged: NDArray[np.uint8]  # [left, right]
    shanten: NDArray[np.int8]  # [melds, left, right]


_seven_pairs, _thirteen_orphans = step(forms.seven_pairs), step(forms.thirteen_orphans)


@step
def keys_of(hand: NDArray[Any]) -> tuple[bool, Suits]:
    """Whether every count is 0 to 4, and the four suits' keys."""
    m, p, s, z, out_of_range = 0, 0, 0, 0, False
    for tile in range(KINDS):
        out_of_range |= (hand[tile] < 0) | (hand[tile] > COPIES)
    for rank in range(8, -1, -1):
        m = LEVELS * m + word(hand[rank])
        p = LEVELS * p + word(hand[9 + rank])
        s = LEVELS * s + word(hand[18 + rank])
    for rank in range(6, -1, -1):
        z = LEVELS * z + word(hand[27 + rank])
    return not out_of_range, (m, p, s, z)


@step
def summaries_of(keys: Suits, tables: Summaries) -> Suits:
    # Unsigned, which spares the test for a negative index.
    return (
        word(tables.characters[np.uint32(keys[0])]),
        word(tables.numbers[np.uint32(keys[1])]),
        word(tables.numbers[np.uint32(keys[2])]),
        word(tables.honors[np.uint32(keys[3])]),
    )


@step
def total_of(suits: Suits) -> int:
    return suits[0] + suits[1] + suits[2] + suits[3]


@step
def forms_toward(melds: int, suits: Suits, tables: Summaries) -> tuple[int, int, int]:
    """Shanten by form, for any number of tiles that are to become so many melds and a pair."""
    m, p, s, z = suits
    left = tables.merged[distance_class(m), distance_class(p)]
    right = tables.merged[distance_class(s), distance_class(z)]
    regular, hand = word(tables.shanten[melds, left, right]), total_of(suits)
    if melds < MELDS:
        return regular, REFUSED, REFUSED
    return (
        regular,
        _seven_pairs(summaries.kinds(hand), summaries.pairs(hand)),
        _thirteen_orphans(summaries.orphan_kinds(hand), summaries.orphan_pairs(hand)),
    )


@step
def forms_of(suits: Suits, tables: Summaries) -> tuple[int, int, int]:
    """REFUSED for a form that does not apply, and for all if the size is wrong."""
    tiles = summaries.tiles(total_of(suits))
    if tiles > FULL_HAND or tiles % 3 == 0:
        return REFUSED, REFUSED, REFUSED
    return forms_toward(tiles // 3, suits, tables)


@step
def shanten_toward(melds: int, keys: Suits, tables: Summaries) -> int:
    return min(forms_toward(melds, summaries_of(keys, tables), tables))


@step
def shanten_of(keys: Suits, tables: Summaries) -> int:
    return min(forms_of(summaries_of(keys, tables), tables))


@kernel
def shanten(hands: NDArray[Any], tables: Summaries, out: NDArray[np.int8]) -> None:
    for row in range(len(hands)):
        in_range, keys = keys_of(hands[row])
        out[row] = shanten_of(keys, tables) if in_range else REFUSED


@step
def _joined(lanes: int, place: int, width: int) -> int:
    """Each lane of `width` bits plus `place` times the next."""
    return wrapping_product(lanes, place + (1 << width)) >> width


@step
def _key_of_bytes(eight: int) -> int:
    """The key of eight counts in one little-endian word: by twos, by fours, then all."""
    twos = _joined(eight, PLACES[1], 8) & EVEN_BYTES
    fours = _joined(twos, PLACES[2], 16) & EVEN_BYTE_PAIRS
    return _joined(fours, PLACES[4], 32)


@step
def _above_four(eight: int) -> int:
    """Adding 3 carries a count of 5 to 7 into the bits that a count of 8 or more has."""
    return (eight | eight + THREE_IN_EACH) & ABOVE_SEVEN


@kernel
def shanten_of_bytes(
    hands: Counts, eights: NDArray[np.int64], tables: Summaries, out: NDArray[np.int8]
) -> None:
    """`shanten` for rows of 34 adjacent bytes. `eights[row, i]` is the word at byte i of a row."""
    for row in range(len(hands)):
        # The honours' word starts a byte early, at 9s, to stay inside the row.
        m, p, s, z = eights[row, 0], eights[row, 9], eights[row, 18], eights[row, 26]
        nine_m, nine_p, nine_s = hands[row, 8], hands[row, 17], hands[row, 26]
        too_many = _above_four(m) | _above_four(p) | _above_four(s) | _above_four(z)
        if too_many or max(nine_m, nine_p) > COPIES:
            out[row] = REFUSED
            continue
        keys = (
            _key_of_bytes(m) + PLACES[8] * nine_m,
            _key_of_bytes(p) + PLACES[8] * nine_p,
            _key_of_bytes(s) + PLACES[8] * nine_s,
            _key_of_bytes(z >> 8),
        )
        out[row] = shanten_of(keys, tables)


@step
def with_copies(keys: Suits, tile: int, more: int) -> Suits:
    """The keys after drawing (1) or discarding (-1) a tile."""
    suit, change = tile // 9, more * PLACES[tile % 9]
    m, p, s, z = keys
    return (
        m + change * (suit == 0),
        p + change * (suit == 1),
        s + change * (suit == 2),
        z + change * (suit == 3),
    )
