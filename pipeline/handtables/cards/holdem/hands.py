"""The 1,326 hands of two cards, and their 169 classes."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

from handtables.cards.decks import CARD_NAMES, FIVE, STANDARD

HOLE_CARDS = 2
# The higher card first.
HANDS = [(high, low) for low, high in combinations(STANDARD.cards, HOLE_CARDS)]
HEADS_UP_BOARDS = comb(len(STANDARD.cards) - 2 * HOLE_CARDS, FIVE)
OPPONENTS = comb(len(STANDARD.cards) - HOLE_CARDS, HOLE_CARDS)


def hand_name(cards: Iterable[int]) -> str:
    return "".join(CARD_NAMES[card] for card in cards)


def class_name(hand: tuple[int, int]) -> str:
    """Such as AA, AKs or AKo."""
    high, suit, low, other = list(hand_name(hand))
    return high + low + ("" if high == low else "s" if suit == other else "o")
