"""Games in which the choice of five cards must be tried out: lowball, and Omaha's two and three."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, HAND_SIZES
from handtables.cards.games import Ranking
from handtables.cards.keys import Keys, sizes
from handtables.cards.ranking.classes import RANK_CEILING, hand_classes

Score = Callable[[Keys], NDArray[Any]]


def card_sets(cards: Sequence[int], size: int) -> Keys:
    """Every set of so many of these rising cards, in the order of their keys."""
    sets = np.zeros(1, np.int64)
    for smaller in range(size):
        parts = (sets[: comb(at, smaller)] | 1 << card for at, card in enumerate(cards))
        sets = np.concatenate(list(parts))
    return sets


def subsets(hands: Keys, size: int, chosen: int) -> Keys:
    """Of hands of one size: each way to choose so many of their cards, as [way, hand]."""
    cards = []
    for _ in range(size):
        cards.append(hands & -hands)
        hands = hands ^ cards[-1]
    return np.array([sum(own, 0 * hands) for own in combinations(cards, chosen)])


def low_scores(ranking: Ranking, high: Score, hands: Keys) -> Keys:
    """RANK_CEILING less each hand's rank, and 0 for the empty hand. `high` scores five cards."""
    found, worst = np.zeros_like(hands), RANK_CEILING - len(hand_classes(ranking))
    for size in HAND_SIZES:
        rows = np.flatnonzero(sizes(hands) == size)
        above_worst = high(subsets(hands[rows], size, FIVE)).min(axis=0) - worst
        found[rows] = RANK_CEILING - 1 - above_worst
    return found
