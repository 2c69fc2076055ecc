"""The classes of equally good hands of the standard deck, from rank 1 (royal flush) down."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from handtables.cards.decks import CARD_NAMES, FIVE, HAND_SIZES, RANK_WORDS, RANKS, STANDARD, SUITS
from handtables.cards.keys import Keys, multisets, one_of_each, rank_counts
from handtables.cards.ranking.categories import category_evaluator
from handtables.cards.ranking.evaluator import Evaluator, entries

# An evaluator keeps the highest score, and the best rank is the lowest: score = this - rank.
RANK_CEILING = 1 << 13

DESCRIPTIONS = {
    "royal_flush": "royal flush",
    "straight_flush": "straight flush, {one[0]} high",
    "four_of_a_kind": "four {many[0]}, {one[4]} kicker",
    "full_house": "full house, {many[0]} over {many[3]}",
    "flush": "flush, {one[0]} {one[1]} {one[2]} {one[3]} {one[4]}",
    "straight": "straight, {one[0]} high",
    "three_of_a_kind": "three {many[0]}, {one[3]} {one[4]} kickers",
    "two_pair": "two pair, {many[0]} and {many[2]}, {one[4]} kicker",
    **dict.fromkeys(
        ("jacks_or_better", "low_pair"), "pair of {many[0]}, {one[2]} {one[3]} {one[4]} kickers"
    ),
    "high_card": "{one[0]} high, {one[1]} {one[2]} {one[3]} {one[4]} kickers",
}


@dataclass(frozen=True, order=True)
class HandClass:
    """A better class compares greater."""

    strength: int
    # In the order in which they break ties.
    ranks: tuple[int, ...]
    suited: bool
    key: int

    @property
    def category(self) -> str:
        return STANDARD.categories[self.strength]

    @property
    def description(self) -> str:
        one = [RANK_WORDS[rank] for rank in self.ranks]
        many = [word + ("es" if word == "six" else "s") for word in one]
        return DESCRIPTIONS[self.category].format(one=one, many=many)

    @property
    def example(self) -> str:
        suits = (-1 if self.suited else -1 - place for place in range(FIVE))
        cards = (len(SUITS) * r + s % len(SUITS) for r, s in zip(self.ranks, suits, strict=True))
        return " ".join(CARD_NAMES[card] for card in cards)


def _keys(cards: int, suited: bool) -> Keys:
    return multisets(range(len(RANKS)), cards, 1 if suited else len(SUITS))


def _five_card_classes(suited: bool) -> Iterator[HandClass]:
    keys, wheel = _keys(FIVE, suited), STANDARD.straights[0]
    strengths = category_evaluator(STANDARD).look_up(keys, 0, suited).tolist()
    for key, counts, strength in zip(keys, rank_counts(keys).T.tolist(), strengths, strict=True):
        groups = sorted(((count, rank) for rank, count in enumerate(counts)), reverse=True)
        ranks = [rank for count, rank in groups for _ in range(count)]
        ranks = wheel[::-1] if set(ranks) == set(wheel) else ranks
        yield HandClass(strength, tuple(ranks), suited, int(key))


@cache
def hand_classes() -> list[HandClass]:
    """Best first, so that a class's rank is its place."""
    return sorted((*_five_card_classes(True), *_five_card_classes(False)), reverse=True)


def _scores(suited: bool) -> Iterator[tuple[Keys, Keys]]:
    ranked = ((c.key, rank) for rank, c in enumerate(hand_classes(), 1) if c.suited == suited)
    keys, ranks = np.array(sorted(ranked)).T
    scores = RANK_CEILING - ranks
    yield entries(keys, 0, suited), scores
    for size in HAND_SIZES[1:]:
        # A larger hand is as good as the best of those that lack one of its cards.
        larger = _keys(size, suited)
        places = np.searchsorted(keys[:-1], larger - one_of_each(range(len(RANKS)))[:, None])
        keys, scores = larger, np.where(rank_counts(larger) > 0, scores[places], 0).max(axis=0)
        yield entries(keys, 0, suited), scores


@cache
def rank_evaluator() -> Evaluator:
    """Scores a hand of the standard deck with RANK_CEILING less its rank."""
    return Evaluator.of(STANDARD, (*_scores(False), *_scores(True)))
