"""The classes of equally good hands under a ranking, from the royal flush down."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from handtables.cards.decks import (
    ACE,
    CARD_NAMES,
    FIVE,
    HAND_SIZES,
    JACK,
    RANK_WORDS,
    RANKS,
    SUITS,
    Deck,
)
from handtables.cards.games import HIGH, Ranking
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
    category: str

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


def _keys(deck: Deck, cards: int, suited: bool) -> Keys:
    return multisets(deck.natural_ranks, cards, 1 if suited else len(SUITS))


def _five_card_classes(ranking: Ranking, suited: bool) -> Iterator[HandClass]:
    deck, ace = ranking.deck, -1 if ranking.ace_is_lowest else ACE
    keys, wheel = _keys(deck, FIVE, suited), deck.straights[0]
    strengths = category_evaluator(deck).look_up(keys, 0, suited).tolist()
    names, strength_of = deck.categories, deck.strengths
    for key, counts, strength in zip(keys, rank_counts(keys).T.tolist(), strengths, strict=True):
        groups = sorted(zip(counts, [*range(ACE), ace], strict=True), reverse=True)
        ranks, category = [rank for count, rank in groups for _ in range(count)], names[strength]
        is_wheel = set(ranks) == set(wheel)
        if "straight" in category and (
            not ranking.has_straights_and_flushes or (is_wheel and not ranking.has_wheel)
        ):
            category = "flush" if suited else "high_card"
        elif is_wheel:
            ranks = wheel[::-1]
        elif category == "jacks_or_better" and ranks[0] < JACK:
            category = "low_pair"
        yield HandClass(strength_of[category], tuple(ranks), suited, int(key), category)


def _sorts(ranking: Ranking) -> list[bool]:
    """The values that `suited` takes."""
    return [False, True] if ranking.has_straights_and_flushes else [False]


@cache
def hand_classes(ranking: Ranking = HIGH) -> list[HandClass]:
    """Highest first, so that a class's rank is its place; in a low ranking, from the end."""
    classes = (own for suited in _sorts(ranking) for own in _five_card_classes(ranking, suited))
    return sorted(classes, reverse=True)


def _scores(ranking: Ranking, suited: bool) -> Iterator[tuple[Keys, Keys]]:
    classes = enumerate(hand_classes(ranking), 1)
    keys, ranks = np.array(sorted((c.key, rank) for rank, c in classes if c.suited == suited)).T
    scores = RANK_CEILING - ranks
    yield entries(keys, 0, suited), scores
    for size in () if ranking.is_low else HAND_SIZES[1:]:
        # A larger hand is as good as the best of those that lack one of its cards.
        larger = _keys(ranking.deck, size, suited)
        places = np.searchsorted(keys[:-1], larger - one_of_each(range(len(RANKS)))[:, None])
        keys, scores = larger, np.where(rank_counts(larger) > 0, scores[places], 0).max(axis=0)
        yield entries(keys, 0, suited), scores


@cache
def rank_evaluator(ranking: Ranking = HIGH) -> Evaluator:
    """Scores a hand with RANK_CEILING less its place among the classes.

    For a low ranking it knows only five cards, and `choosing.low_scores` does the rest.
    """
    parts = (part for suited in _sorts(ranking) for part in _scores(ranking, suited))
    return Evaluator.of(ranking.deck, parts)
