"""Sets of cards as integers.

A hand has bit `id` set for each card, so each rank has one hexadecimal digit. A rank key holds in
that digit the number of cards of the rank. One suit of a hand, shifted down, is a rank key too.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import RANKS, SUITS

Keys = NDArray[np.int64]

DIGIT_BITS = len(SUITS)
CLUBS = sum(1 << DIGIT_BITS * rank for rank in range(len(RANKS)))


def hand_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def one_of_each(ranks: Iterable[int]) -> Keys:
    """The rank key of a single card of each rank."""
    return np.array([1 << DIGIT_BITS * rank for rank in ranks], np.int64)


def sizes(hands: Keys) -> Keys:
    return np.bitwise_count(hands).astype(np.int64)


def suit_keys(hands: Keys) -> list[Keys]:
    return [hands >> suit & CLUBS for suit in range(len(SUITS))]


def rank_keys(hands: Keys) -> Keys:
    clubs, diamonds, hearts, spades = suit_keys(hands)
    return clubs + diamonds + hearts + spades


def rank_counts(keys: Keys) -> NDArray[np.int8]:
    """The digits of rank keys: one row a rank, deuces first."""
    return np.array([keys >> DIGIT_BITS * rank & 15 for rank in range(len(RANKS))], np.int8)


def multisets(ranks: Iterable[int], cards: int, copies: int) -> Keys:
    """The sorted rank keys of every choice of `cards` cards, with at most `copies` of a rank."""
    keys, held = np.zeros(1, np.int64), np.zeros(1, np.int64)
    taken = np.arange(copies + 1)[:, None]
    for one in one_of_each(ranks):
        keys, held = (keys + taken * one).ravel(), (held + taken).ravel()
        keys, held = keys[held <= cards], held[held <= cards]
    return keys.compress(held == cards)
