"""Every way that the board can finish for known hands that may use any of their cards.

Boards with the same ranks are one case, with a weight, unless they give someone a flush. Those are
cases by their cards of that suit and their other ranks. No board makes flushes in two suits.
"""

from collections.abc import Iterator
from math import comb

import numpy as np

from handtables.cards.decks import FIVE, RANKS
from handtables.cards.keys import Keys, one_of_each, rank_counts, rank_keys, sizes, suit_keys
from handtables.cards.ranking.evaluator import Evaluator


def _draws(live: Keys, most: int) -> list[tuple[Keys, Keys]]:
    """For 0 to `most` cards from a rank key: their sorted rank keys, and the ways to draw each."""
    keys, ways, drawn = np.zeros(1, np.int64), np.ones(1, np.int64), np.zeros(1, np.int64)
    for one, copies in zip(one_of_each(range(len(RANKS))), rank_counts(live).tolist(), strict=True):
        taken, before = np.nonzero(np.arange(copies + 1)[:, None] + drawn <= most)
        choices = np.array([comb(copies, count) for count in range(copies + 1)])
        keys, drawn = keys[before] + taken * one, drawn[before] + taken
        ways = ways[before] * choices[taken]
    return [(keys[drawn == count], ways[drawn == count]) for count in range(most + 1)]


def cases(evaluator: Evaluator, known: Keys, live: Keys, left: int) -> Iterator[tuple[Keys, Keys]]:
    """Each hand's score in some cases, and their weights. `known` is the hands with the board."""
    ranks, weights = _draws(rank_keys(live), left)[left]
    plain = evaluator.look_up(rank_keys(known)[:, None] + ranks, 0, suited=False)
    for held, own in zip(suit_keys(known), suit_keys(live), strict=True):
        needed = range(max(FIVE - sizes(held).max(), 0), left + 1)
        if not needed:
            continue
        in_suit, off_suit = _draws(own, left), _draws(rank_keys(live) - own, left - needed[0])
        for count in needed:
            (suited, _), (others, ways) = in_suit[count], off_suit[left - count]
            flushes = evaluator.look_up(held[:, None] + suited, 0, suited=True)
            same_ranks = np.searchsorted(ranks, np.add.outer(others, suited).ravel())
            ways = ways.repeat(len(suited))
            np.subtract.at(weights, same_ranks, ways)
            yield np.maximum(plain.take(same_ranks, 1), np.tile(flushes, len(others))), ways
    yield plain, weights
