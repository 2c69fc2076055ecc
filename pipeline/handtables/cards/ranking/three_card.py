"""Hands of three cards of the standard deck, as Three Card Poker ranks them."""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import ACE, DEUCE, RANKS, STANDARD
from handtables.cards.keys import Keys, hand_of, one_of_each, rank_counts, rank_keys, suit_keys

THREE = 3
CATEGORIES = ("straight_flush", "three_of_a_kind", "straight", "flush", "pair", "high_card")
LADDER = [ACE, *range(DEUCE, len(RANKS))]
# As rank keys, from A23 to QKA.
STRAIGHTS = [one_of_each(LADDER[low : low + THREE]).sum() for low in range(len(LADDER) - THREE + 1)]


@cache
def every_hand() -> Keys:
    """Sorted."""
    return np.sort([hand_of(cards) for cards in combinations(STANDARD.cards, THREE)])


def made(hands: Keys) -> dict[str, NDArray[np.bool_]]:
    """The hands that make each category, best first. A hand may make several."""
    ranks = rank_keys(hands)
    most, straight = rank_counts(ranks).max(axis=0), np.isin(ranks, STRAIGHTS)
    flush = (np.array(suit_keys(hands)) == ranks).any(axis=0)
    found = straight & flush, most == THREE, straight, flush, most >= 2, most >= 1
    return dict(zip(CATEGORIES, found, strict=True))


def places(hands: Keys) -> Keys:
    """Of each hand's best category in `CATEGORIES`."""
    found: Keys = np.argmax([*made(hands).values()], axis=0)
    return found


@cache
def _every_rank() -> NDArray[np.int16]:
    keys = rank_keys(every_hand())
    paired = np.arange(len(RANKS)) @ (rank_counts(keys) == 2)
    # Rank keys compare as their highest cards do, but the ace of A23 is low.
    merits = np.transpose([places(every_hand()), -paired, -keys * (keys != STRAIGHTS[0])])
    return (np.unique(merits, axis=0, return_inverse=True)[1].ravel() + 1).astype(np.int16)


def ranks(hands: Keys) -> NDArray[np.int16]:
    """From 1, for AKQ in one suit."""
    return _every_rank()[every_hand().searchsorted(hands)]
