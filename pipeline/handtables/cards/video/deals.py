"""Every deal of a deck, and sums over the draws to each of its holds.

Sets of cards that differ only in the names of their suits, or in which wild cards of a group they
hold, play alike. Each such class is worked on once, as its canonical member. A final hand is five
cards too, so the classes of deals are also those of final hands.
"""

from functools import cache, cached_property, reduce
from math import comb, factorial, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import CARD_NAMES, FIVE, SUITS, Deck
from handtables.cards.keys import Keys, hand_of, sizes, suit_keys
from handtables.cards.ranking.choosing import card_sets

# Bit i of a hold keeps the deal's card i, in the order of card ids.
HOLDS = range(1 << FIVE)
KEEPS = np.array([[hold >> card & 1 for card in range(FIVE)] for hold in HOLDS])
KEPT = KEEPS.sum(axis=1)
# So many deals at a time fit the processor's cache.
BATCH = 4096
SORTING_NETWORK = ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2))
# Rising ids c1 < c2 < ... are set number C(c1, 1) + C(c2, 2) + ... among the sets of their size.
BINOMIALS = np.array([[comb(n, k) for n in range(len(CARD_NAMES))] for k in range(FIVE + 1)])

Counts = NDArray[Any]
# Some of the deals, by their numbers.
Some = Keys | slice
EVERY = slice(None)


def canonical(deck: Deck, hands: Keys) -> Keys:
    """The suits renamed so that their keys fall from clubs to spades, and the first wild cards."""
    suits = suit_keys(hands & ~hand_of(deck.wild_cards))
    for one, other in SORTING_NETWORK:
        pair = suits[one], suits[other]
        suits[one], suits[other] = np.maximum(*pair), np.minimum(*pair)
    found = suits[0]
    for suit in range(1, len(SUITS)):
        found |= suits[suit] << suit
    for group in deck.wild_groups:
        found |= (1 << sizes(hands & hand_of(group))) - 1 << group.start
    return found


def card_ids(hands: Keys) -> Keys:
    """The five ids of each hand, lowest first. Each row is one place."""
    cards = []
    for _ in range(FIVE):
        lowest = hands & -hands
        cards.append(sizes(lowest - 1))
        hands = hands ^ lowest
    return np.array(cards)


def numbered_sets(deck: Deck, size: int) -> Keys:
    """Every set of so many cards, in the order of their numbers."""
    return card_sets(deck.cards, size)


def exclude_discards(containing: Counts) -> Counts:
    """Inclusion-exclusion along the first axis: leave the hands that hold no discarded card."""
    for card in range(FIVE):
        for hold in HOLDS:
            if not hold >> card & 1:
                containing[hold] -= containing[hold | 1 << card]
    return containing


class Deals:
    """`keys` has the canonical deals, sorted, and `weights` the number of deals like each."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.draws = np.array([comb(len(deck.cards) - FIVE, FIVE - kept) for kept in KEPT])
        # Every hold's number of draws divides this, so that holds of different sizes compare.
        self.common_draws = lcm(*self.draws.tolist())
        cards = np.array([1 << card for card in deck.cards])
        # By size: the classes, and those that each becomes with one more card.
        self._classes, self._successors = [np.zeros(1, np.int64)], []
        self.weights: Keys = np.ones(1, np.int64)
        for size in range(1, FIVE + 1):
            smaller = self._classes[-1][:, None]
            larger = canonical(deck, (smaller | cards)[smaller & cards == 0])
            found, places = np.unique(larger, return_inverse=True)
            self._classes.append(found)
            self._successors.append(places.reshape(len(smaller), -1))
            self.weights = self._spread(size - 1, self.weights) // size
        self.keys: Keys = self._classes[FIVE]
        self._starts = np.cumsum([0, *map(len, self._classes)])

    def _spread(self, size: int, amounts: Keys) -> Keys:
        """Hand each class's amount to every class that one more card makes of it."""
        places, found = self._successors[size], np.zeros_like(self._classes[size + 1])
        np.add.at(found, places.ravel(), amounts.repeat(places.shape[1]))
        return found

    @property
    def held(self) -> Keys:
        """The classes of 0 to 5 cards, the smaller first."""
        return np.concatenate(self._classes)

    @cached_property
    def subsets(self) -> Keys:
        """For each hold and deal, the kept cards' place in `held`."""
        places = [
            start + np.searchsorted(classes, canonical(self.deck, numbered_sets(self.deck, size)))
            for size, (start, classes) in enumerate(
                zip(self._starts, self._classes[:FIVE], strict=False)
            )
        ]
        cards, found = card_ids(self.keys), np.zeros((len(HOLDS), len(self.keys)), np.int64)
        for hold in HOLDS[1:-1]:
            last = hold.bit_length() - 1
            found[hold] = found[hold ^ 1 << last] + BINOMIALS[KEPT[hold]][cards[last]]
        for hold in HOLDS[:-1]:
            found[hold] = places[KEPT[hold]][found[hold]]
        found[-1] = np.arange(*self._starts[FIVE:])
        return found

    def completions(self, values: Counts) -> Counts:
        """For each class in `held`, the sum of the values of all final hands that contain it."""
        sums = [values]
        for lacking, places in enumerate(reversed(self._successors), 1):
            sums.insert(0, reduce(np.add, (sums[0].take(at, 0) for at in places.T)) // lacking)
        return np.concatenate(sums)

    def drawn(self, completions: Counts, deals: Some = EVERY) -> Counts:
        """For each hold and deal, the sum of those values over its draws."""
        return exclude_discards(completions.take(self.subsets[:, deals], 0))

    def endings(self, holds: Keys) -> Keys:
        """The combinations that end on each final hand, given a hold for each deal.

        This is `completions` and `drawn` run backwards.
        """
        amounts = np.zeros(self._starts[-1], np.int64)
        combinations = self.weights * (self.common_draws // self.draws)[holds]
        for hold in HOLDS:
            deals = np.flatnonzero(holds == hold)
            for larger in (larger for larger in HOLDS if larger & hold == hold):
                sign = (-1) ** (larger ^ hold).bit_count()
                np.add.at(amounts, self.subsets[larger, deals], sign * combinations[deals])
        # Spreading reaches a final hand once for each order of the cards that it adds.
        found = np.zeros(1, np.int64)
        for size, part in enumerate(np.split(amounts, self._starts[1:-1])):
            found = self._spread(size - 1, found) if size else found
            found += part * (factorial(FIVE) // factorial(FIVE - size))
        return found // factorial(FIVE)

    def locate(self, cards: Keys) -> tuple[Keys, Keys]:
        """The number of each deal, and the bit that keeps each card in a hold of that number.

        `cards` has five rows of ids, in any order, and a column for each deal.
        """
        suits = cards % len(SUITS)
        keys = np.array(suit_keys((1 << cards).sum(axis=0) & ~hand_of(self.deck.wild_cards)))
        # Of two equal suits, the lower comes first.
        keys = keys * len(SUITS) - np.arange(len(SUITS))[:, None]
        renamed = (keys[:, None] > keys).sum(axis=0)
        twins = cards - suits + np.take_along_axis(renamed, suits, 0)
        for group in self.deck.wild_groups:
            is_wild = (group.start <= cards) & (cards < group.stop)
            twins = np.where(is_wild, group.start - 1 + is_wild.cumsum(axis=0), twins)
        canonical_keys = (1 << twins).sum(axis=0)
        bits: Keys = 1 << sizes(canonical_keys & (1 << twins) - 1)
        return np.searchsorted(self.keys, canonical_keys), bits


@cache
def deals_of(deck: Deck) -> Deals:
    return Deals(deck)
