"""Counting every hand of a deck by its score, without dealing them one by one."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, SUITS
from handtables.cards.keys import Keys, hand_of, multisets, rank_counts, rank_keys, sizes, suit_keys
from handtables.cards.ranking.evaluator import Evaluator


class Traits(NamedTuple):
    """All that the scores of some hands depend on."""

    ranks: Keys  # of the natural cards
    wilds: Keys | int
    suited: Keys | int = 0  # the best score of one suit
    has_wild_four: NDArray[np.bool_] | bool = False


# A weight may be negative, to take back hands that were counted before.
Weighted = Iterator[tuple[Traits, Keys | int]]


def traits_of(evaluator: Evaluator, hands: Keys) -> Traits:
    wild_cards, four = hand_of(evaluator.deck.wild_cards), evaluator.wild_four[0]
    naturals, wilds = hands & ~wild_cards, sizes(hands & wild_cards)
    suited = np.max([evaluator.look_up(keys, wilds, True) for keys in suit_keys(naturals)], axis=0)
    return Traits(rank_keys(naturals), wilds, suited, (hands & four == four) & (four > 0))


def _suitings(keys: Keys, suits: int) -> Keys:
    """The ways to give each card of a rank key one of so many suits."""
    ways = np.array([comb(suits, copies) for copies in range(len(SUITS) + 1)])
    product: Keys = ways[rank_counts(keys)].prod(axis=0)
    return product


def _with_one_flush_at_most(evaluator: Evaluator, naturals: int, wilds: int) -> Weighted:
    """Count every hand by its ranks, then move those with a flush to where they belong."""
    ranks, other_suits = evaluator.deck.natural_ranks, len(SUITS) - 1
    keys = multisets(ranks, naturals, len(SUITS))
    choices = comb(len(evaluator.deck.wild_cards), wilds)
    yield Traits(keys, wilds), choices * _suitings(keys, len(SUITS))
    for suited in range(FIVE - wilds, naturals + 1):
        flushes = multisets(ranks, suited, 1)[:, None]
        others = multisets(ranks, naturals - suited, other_suits)
        weights = choices * len(SUITS) * _suitings(others, other_suits)
        yield Traits(flushes + others, wilds), -weights
        yield Traits(flushes + others, wilds, evaluator.look_up(flushes, wilds, True)), weights


def _one_by_one(evaluator: Evaluator, naturals: int, wilds: int) -> Weighted:
    deck = evaluator.deck
    cards = np.array([1 << card for card in deck.cards if card not in deck.wild_cards])
    hands = np.zeros((1, 1), np.int64)
    for _ in range(naturals):
        hands = (hands | cards)[cards > hands][:, None]
    choices = [hand_of(chosen) for chosen in combinations(deck.wild_cards, wilds)]
    if wilds < len(SUITS):
        yield traits_of(evaluator, hands | choices[0]), len(choices)
    else:
        yield traits_of(evaluator, hands | np.array(choices)), 1


def weighted_traits(evaluator: Evaluator, size: int, wilds: int) -> Weighted:
    """Of all hands of `size` cards with `wilds` wild ones."""
    naturals = size - wilds
    # Two suits make a flush at once only with three wild cards or more, which leaves few hands.
    two_flushes = naturals >= 2 * (FIVE - wilds)
    method = _one_by_one if two_flushes or wilds >= len(SUITS) else _with_one_flush_at_most
    return method(evaluator, naturals, wilds)


def count_hands(evaluator: Evaluator, size: int, wilds: int) -> Keys:
    """The number of those hands that have each score."""
    totals = np.zeros(evaluator.scores.max() + 1, np.int64)
    for traits, weights in weighted_traits(evaluator, size, wilds):
        scores = np.maximum(evaluator.look_up(traits.ranks, wilds, False), traits.suited)
        scores = np.maximum(scores, traits.has_wild_four * evaluator.wild_four[1])
        np.add.at(totals, scores.ravel(), np.broadcast_to(weights, scores.shape).ravel())
    return totals
