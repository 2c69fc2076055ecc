"""The index of a hand, as `numbering.py` lays it out."""

import numpy as np
from numpy.typing import NDArray

from handtables.cards.keys import Keys
from handtables.cards.streets.numbering import RANK_COUNT, SPOTS, Numbering
from handtables.support.bits import count_bits, low_bits, not_negative, word
from handtables.support.jit import kernel, step

# Stands in a row of cards after the last.
NO_MORE = 255
# Here a set of cards is *spread*: each suit has a set of ranks in so many bits.
SUIT_BITS = 16
# A suit to be sorted has its size, then its ranks, then its name.
NAME_BITS, SIZE_AT = 2, 2 + RANK_COUNT


@step
def spread_card(card: int) -> int:
    return 1 << SUIT_BITS * (card & 3) + (card >> 2)


@step
def spread(cards: int) -> int:
    found = 0
    while cards:
        found, cards = found | spread_card(count_bits((cards & -cards) - 1)), cards & cards - 1
    return found


@step
def _suit(board: int, name: int) -> int:
    ranks = low_bits(board >> SUIT_BITS * name, RANK_COUNT)
    return count_bits(ranks) << SIZE_AT | ranks << NAME_BITS | name


@step
def _with_suit(numbering: Numbering, slot: int, suit: int) -> int:
    place = numbering.places[low_bits(suit >> NAME_BITS, RANK_COUNT)]
    return slot * word(numbering.counts[not_negative(suit >> SIZE_AT)]) + word(place)


@step
def locate(numbering: Numbering, board: int) -> tuple[int, int, int]:
    """Of a spread board: its first index, its pattern, and each suit's place in two bits."""
    a, b, c, d = _suit(board, 0), _suit(board, 1), _suit(board, 2), _suit(board, 3)
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    a, b, c, d = max(a, c), max(b, d), min(a, c), min(b, d)
    b, c = max(b, c), min(b, c)
    slot = _with_suit(numbering, _with_suit(numbering, 0, a), b)
    slot = _with_suit(numbering, _with_suit(numbering, slot, c), d)
    slot += numbering.first_slots[count_bits(board), a >> SIZE_AT, b >> SIZE_AT]
    order = 1 << 2 * (b & 3) | 2 << 2 * (c & 3) | 3 << 2 * (d & 3)
    return word(numbering.slots[slot, 0]), word(numbering.slots[slot, 1]), order


@step
def spot_of(card: int, board: int, order: int) -> int:
    suit, rank = card & 3, card >> 2
    taken = count_bits(low_bits(board >> SUIT_BITS * suit, rank))
    return not_negative(RANK_COUNT * (order >> 2 * suit & 3) + rank - taken)


@kernel
def index_hands(numbering: Numbering, cards: NDArray[np.uint8], indices: Keys) -> None:
    """-1 for a row that is no hand."""
    for row in range(len(indices)):
        every, count, is_sound = 0, 0, True
        for place in range(cards.shape[1]):
            card = word(cards[row, place])
            if card != NO_MORE:
                every, count = every | spread_card(min(card, SPOTS)), count + 1
                is_sound &= card < SPOTS
        indices[row] = -1
        if is_sound and count_bits(every) == count and (count == 2 or 5 <= count <= 7):
            one, other = word(cards[row, 0]), word(cards[row, 1])
            board = every - spread_card(one) - spread_card(other)
            first, pattern, order = locate(numbering, board)
            spots = spot_of(one, board, order), spot_of(other, board, order)
            indices[row] = first + numbering.hands[pattern, spots[0], spots[1]]


@kernel
def first_indices(numbering: Numbering, boards: Keys, firsts: Keys) -> None:
    for at in range(len(boards)):
        firsts[at] = locate(numbering, spread(word(boards[at])))[0]
