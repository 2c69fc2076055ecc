"""The 1,326 hands of two cards, and their 169 classes."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import CARD_NAMES, FIVE, RANKS, STANDARD
from handtables.cards.keys import Keys, hand_of

# A figure for each hand, or for each class.
Weights = NDArray[np.float64]

HOLE_CARDS = 2
# The higher card first.
HANDS = [(high, low) for low, high in combinations(STANDARD.cards, HOLE_CARDS)]
MASKS: Keys = np.array([hand_of(hand) for hand in HANDS])
# By its cards in either order.
PLACES = {cards: at for at, hand in enumerate(HANDS) for cards in (hand, hand[::-1])}
HEADS_UP_BOARDS = comb(len(STANDARD.cards) - 2 * HOLE_CARDS, FIVE)
OPPONENTS = comb(len(STANDARD.cards) - HOLE_CARDS, HOLE_CARDS)


def hand_name(cards: Iterable[int]) -> str:
    return "".join(CARD_NAMES[card] for card in cards)


def class_name(hand: tuple[int, int]) -> str:
    """Such as AA, AKs or AKo."""
    high, suit, low, other = list(hand_name(hand))
    return high + low + ("" if high == low else "s" if suit == other else "o")


HAND_NAMES = [hand_name(hand) for hand in HANDS]
# The places in HANDS of each class.
OF_CLASS: dict[str, list[int]] = {}
for _place, _hand in enumerate(HANDS):
    OF_CLASS.setdefault(class_name(_hand), []).append(_place)
# The classes as players lay them out: aces first, and suited ones above the diagonal.
GRID = [
    [b + a + "o" if row > at else a + b + "s" * (row < at) for at, b in enumerate(RANKS[::-1])]
    for row, a in enumerate(RANKS[::-1])
]


def share_of_hands(shares: Mapping[str, float]) -> float:
    """Of all hands, given that of each class."""
    return sum(share * len(OF_CLASS[name]) for name, share in shares.items()) / len(HANDS)
