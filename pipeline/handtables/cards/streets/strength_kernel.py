"""River strengths board by board, and their sums and histograms over a board's runouts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.holdem import sweep_kernel
from handtables.cards.holdem.sweep_kernel import ALL, ROW, Boards, Floats, Hands, Room
from handtables.cards.keys import Keys
from handtables.cards.streets.index_kernel import locate, spot_of, spread
from handtables.cards.streets.numbering import SPOTS, Numbering
from handtables.support.bits import has_bit, not_negative, word
from handtables.support.jit import kernel, step

# In halves of the 990 showdowns: two for a win, and one for a tie.
River = NDArray[np.int16]


class Group(NamedTuple):
    """Hands on one board, and all sets of as many cards as are added to it."""

    board: int
    holes: Keys  # [hand, 2]
    runouts: Keys
    spots: Keys  # room for each card's spot; -1 for one on the board


@step
def _laid(numbering: Numbering, board: int, spots: Keys) -> tuple[int, int]:
    """The board's first index and its pattern."""
    own = spread(board)
    first, pattern, order = locate(numbering, own)
    for card in range(SPOTS):
        spots[card] = spot_of(card, own, order) | -has_bit(board, card)
    return first, pattern


@step
def _place(places: NDArray[np.int16], spots: Keys, one: int, other: int) -> int:
    """Among the board's hands; -1 if the board has one of the cards."""
    high, low = spots[not_negative(one)], spots[not_negative(other)]
    return -1 if high | low < 0 else word(places[not_negative(high), not_negative(low)])


@kernel
def sweep_rivers(
    numbering: Numbering, hands: Hands, boards: Boards, room: Room, spots: Keys, river: River
) -> None:
    """`hands` is one range of all hands."""
    below = room.below
    for board in range(len(boards.masks)):
        sweep_kernel.score(hands, boards, board, room.scores)
        sweep_kernel.pile_up(hands, room)
        first, pattern = _laid(numbering, word(boards.masks[board]), spots)
        places = numbering.hands[pattern]
        for hand in range(len(hands.masks)):
            high, low = hands.highs[hand], hands.lows[hand]
            place = _place(places, spots, high, low)
            if place >= 0:
                under = sweep_kernel.level(room, room.scores[hand]) * ROW
                worse = below[under + ALL] - sweep_kernel.blocked(below, under, high, low)
                upto = below[under + ROW + ALL] - sweep_kernel.blocked(
                    below, under + ROW, high, low
                )
                # The hand itself was taken off twice.
                river[not_negative(first + place)] = int(worse + upto + 1)


@kernel
def add_up(
    numbering: Numbering, group: Group, values: NDArray[Any], squares: Floats, sums: Floats
) -> None:
    """Add a later street's values and their squares to `sums[hand]`. The river has no `squares`."""
    for runout in group.runouts:
        if runout & group.board == 0:
            first, pattern = _laid(numbering, word(runout | group.board), group.spots)
            places = numbering.hands[pattern]
            for hand in range(len(sums)):
                place = _place(places, group.spots, group.holes[hand, 0], group.holes[hand, 1])
                if place >= 0:
                    value = float(values[not_negative(first + place)])
                    sums[hand, 0] += value
                    sums[hand, 1] += squares[first + place] if len(squares) else value * value


@kernel
def count_runouts(
    numbering: Numbering, group: Group, river: River, bins: Keys, counts: NDArray[np.int32]
) -> None:
    """`bins` has the bin of each river strength."""
    for runout in group.runouts:
        if runout & group.board == 0:
            first, pattern = _laid(numbering, word(runout | group.board), group.spots)
            places = numbering.hands[pattern]
            for hand in range(len(counts)):
                place = _place(places, group.spots, group.holes[hand, 0], group.holes[hand, 1])
                if place >= 0:
                    strength = word(river[not_negative(first + place)])
                    counts[hand, not_negative(bins[not_negative(strength)])] += 1
