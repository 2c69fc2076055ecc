"""A hold'em hand's index and strength on each street.

`cards` is the two hole cards and then the board: one text, a column of texts, or ids in an array
of the shape (..., 2, 5, 6 or 7).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.store.folder import Folder, Location
from handtables.support.names import unknown
from handtables.support.numbers import whole_number

MOST_BINS = 2000


def hand_index(cards: object) -> Any:
    """The hand's class on its street, from 0: an int, or an array. It needs no tables.

    Hands that differ only in the names of suits and the order of the board share an index.
    """
    from handtables.poker.streets.hands import indexed

    hands = indexed(cards).checked()
    return hands.shaped(hands.indices)


def hand_at(index: object, street: str) -> NDArray[np.int8]:
    """The card ids of one hand with each index. `street` is preflop, flop, turn or river."""
    from handtables.cards.streets.numbering import STREETS
    from handtables.poker.streets.hands import cards_at

    if str(street).lower() not in STREETS:
        raise unknown("street", street, STREETS)
    return cards_at(index, STREETS[street.lower()])


def strength(cards: object, tables: Location = None) -> Any:
    """The equity against one random hand: a float, or an array. It needs `streets build`."""
    from handtables.poker.streets.hands import indexed, strengths

    hands = indexed(cards).checked()
    return hands.shaped(strengths(hands, Folder.locate(tables)))


def strength_histogram(cards: object, bins: int = 50, tables: Location = None) -> NDArray[np.int32]:
    """How many of a hand's runouts end with a river strength in each of so many equal bins.

    The bins are the last axis, and a strength of 1 is in the last. It needs `streets build`.
    """
    from handtables.poker.streets.hands import histograms, indexed

    bins, hands = whole_number("bins", bins, 1, MOST_BINS), indexed(cards).checked()
    found: NDArray[np.int32] = hands.shaped(histograms(hands, bins, Folder.locate(tables)))
    return found
