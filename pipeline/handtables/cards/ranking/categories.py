"""The rules of each category, given the natural cards and the number of wild ones."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import ACE, HAND_SIZES, JACK, SUITS, Deck
from handtables.cards.keys import Keys, multisets, rank_counts
from handtables.cards.ranking.evaluator import Evaluator, entries

Counts = NDArray[np.int8]
Made = Mapping[str, NDArray[np.bool_] | bool]


def _lacking_from_straights(deck: Deck, counts: Counts) -> Keys:
    """One row a straight, the royal one last."""
    return np.array([(counts[ranks] == 0).sum(axis=0) for ranks in deck.straights])


def made_by_ranks(deck: Deck, counts: Counts, wilds: Counts | int) -> Made:
    straight = _lacking_from_straights(deck, counts).min(axis=0) <= wilds
    if deck.bug:
        counts = counts.copy()
        counts[ACE] += wilds
        wilds = 0
    second, most = np.sort(counts, axis=0)[-2:]
    lacking_from_second_pair = np.maximum(2 - second, 0)
    return {
        deck.wild_four_category: bool(deck.wild_four) and wilds == len(deck.wild_cards),
        "five_of_a_kind": most + wilds >= 5,
        "four_of_a_kind": most + wilds >= 4,
        "full_house": np.maximum(3 - most, 0) + lacking_from_second_pair <= wilds,
        "straight": straight,
        "three_of_a_kind": most + wilds >= 3,
        "two_pair": np.maximum(2 - most, 0) + lacking_from_second_pair <= wilds,
        "jacks_or_better": counts[JACK:].max(axis=0) + wilds >= 2,
        "low_pair": most >= 2,
        "joker_anything": wilds > 0,
        "high_card": True,
    }


def _made_by_one_suit(deck: Deck, counts: Counts, wilds: int) -> Made:
    lacking = _lacking_from_straights(deck, counts)
    return {
        "royal_flush": lacking[-1] == 0,
        "wild_royal_flush": lacking[-1] <= wilds,
        "straight_flush": lacking.min(axis=0) <= wilds,
        "flush": True,
    }


def _strengths(deck: Deck) -> Iterator[tuple[Keys, Keys]]:
    for suited, rules in ((False, made_by_ranks), (True, _made_by_one_suit)):
        for wilds in range(len(deck.wild_cards) + 1):
            for size in HAND_SIZES:
                keys = multisets(deck.natural_ranks, size - wilds, 1 if suited else len(SUITS))
                best = np.zeros_like(keys)
                for category, made in rules(deck, rank_counts(keys), wilds).items():
                    best = np.maximum(best, made * deck.strengths[category])
                yield entries(keys, wilds, suited), best


@cache
def category_evaluator(deck: Deck) -> Evaluator:
    """Scores a hand with the strength of its best category."""
    return Evaluator.of(deck, _strengths(deck))
