"""Counting every hand of a deck by its score, without dealing them one by one."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np

from handtables.cards.decks import FIVE, SUITS
from handtables.cards.keys import Keys, hand_of, multisets, rank_counts
from handtables.cards.ranking.evaluator import Evaluator

Weighted = Iterator[tuple[Keys, Keys | int]]


def _suitings(keys: Keys, suits: int) -> Keys:
    """The ways to give each card of a rank key one of so many suits."""
    ways = np.array([comb(suits, copies) for copies in range(len(SUITS) + 1)])
    product: Keys = ways[rank_counts(keys)].prod(axis=0)
    return product


def _with_one_flush_at_most(evaluator: Evaluator, naturals: int, wilds: int) -> Weighted:
    """Score every hand by its ranks, then move those with a flush to their real score."""
    ranks, other_suits = evaluator.deck.natural_ranks, len(SUITS) - 1
    keys = multisets(ranks, naturals, len(SUITS))
    choices = comb(len(evaluator.deck.wild_cards), wilds)
    yield evaluator.look_up(keys, wilds, suited=False), choices * _suitings(keys, len(SUITS))
    for suited in range(FIVE - wilds, naturals + 1):
        flushes = multisets(ranks, suited, 1)[:, None]
        others = multisets(ranks, naturals - suited, other_suits)
        weights = choices * len(SUITS) * _suitings(others, other_suits)
        by_ranks = evaluator.look_up(flushes + others, wilds, suited=False)
        yield by_ranks, -weights
        yield np.maximum(by_ranks, evaluator.look_up(flushes, wilds, suited=True)), weights


def _one_by_one(evaluator: Evaluator, naturals: int, wilds: int) -> Weighted:
    deck = evaluator.deck
    cards = np.array([1 << card for card in deck.cards if card not in deck.wild_cards])
    hands = np.zeros((1, 1), np.int64)
    for _ in range(naturals):
        hands = (hands | cards)[cards > hands][:, None]
    choices = [hand_of(chosen) for chosen in combinations(deck.wild_cards, wilds)]
    if wilds < len(SUITS):
        yield evaluator.score(hands | choices[0]), len(choices)
    else:
        yield evaluator.score(hands | np.array(choices)), 1


def count_hands(evaluator: Evaluator, size: int, wilds: int) -> Keys:
    """The number of hands of each score, among those of `size` cards with `wilds` wild ones."""
    naturals = size - wilds
    # Two suits make a flush at once only with three wild cards or more, which leaves few hands.
    two_flushes = naturals >= 2 * (FIVE - wilds)
    method = _one_by_one if two_flushes or wilds >= len(SUITS) else _with_one_flush_at_most
    totals = np.zeros(evaluator.scores.max() + 1, np.int64)
    for scores, weights in method(evaluator, naturals, wilds):
        np.add.at(totals, scores.ravel(), np.broadcast_to(weights, scores.shape).ravel())
    return totals
