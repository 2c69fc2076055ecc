"""The exact outcomes of every hold of every deal.

Sets of cards that differ only in the names of their suits, or in which wild cards they hold, play
alike. Each such class is worked on once, as its canonical member.
"""

from dataclasses import dataclass
from functools import reduce
from math import comb, lcm

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, SUITS, Deck
from handtables.cards.keys import Keys, hand_of, sizes, suit_keys
from handtables.cards.video.lines import OUTCOMES, outcomes_of

# Bit i of a hold keeps the deal's card i, in the order of card ids.
HOLDS = range(1 << FIVE)
SORTING_NETWORK = ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2))

Numbers = NDArray[np.int32]


@dataclass(frozen=True)
class Draws:
    """Hold h of deal d has the outcome counts `vectors[holds[d, h]]`."""

    deals: Keys
    weights: Keys
    holds: Numbers
    vectors: Numbers

    @property
    def outcomes(self) -> dict[str, int]:
        """The outcomes that can occur, with their columns in `vectors`."""
        return {OUTCOMES[c]: c for c in np.flatnonzero(self.vectors.any(axis=0)).tolist()}


def common_draws(deck: Deck) -> int:
    """The least number that the number of draws to any hold divides."""
    return lcm(*(comb(len(deck.cards) - FIVE, drawn) for drawn in range(FIVE + 1)))


def canonical(deck: Deck, hands: Keys) -> Keys:
    """The suits renamed so that their keys fall from clubs to spades, and the first wild cards."""
    wild_cards = hand_of(deck.wild_cards)
    suits = suit_keys(hands & ~wild_cards)
    for one, other in SORTING_NETWORK:
        pair = suits[one], suits[other]
        suits[one], suits[other] = np.maximum(*pair), np.minimum(*pair)
    found: Keys = (1 << sizes(hands & wild_cards)) - 1 << deck.wild_cards.start
    for suit, keys in enumerate(suits):
        found |= keys << suit
    return found


def canonical_cards(deck: Deck, cards: list[int]) -> list[int]:
    """What each card of one hand becomes in the canonical hand."""
    keys = suit_keys(np.array(hand_of(cards) & ~hand_of(deck.wild_cards)))
    suits = sorted(range(len(SUITS)), key=lambda suit: -keys[suit])
    wilds = iter(deck.wild_cards)
    return [
        next(wilds) if card in deck.wild_cards else card - suit + suits.index(suit)
        for card, suit in ((card, card % len(SUITS)) for card in cards)
    ]


def single_cards(deals: Keys) -> list[Keys]:
    """The five cards of each deal as hands of one card, lowest id first."""
    cards = []
    for _ in range(FIVE):
        cards.append(deals & -deals)
        deals = deals ^ cards[-1]
    return cards


def _classes(deck: Deck) -> tuple[list[Keys], list[Keys], Keys]:
    """By size, the classes and those that each becomes with one more card; the deals' weights."""
    cards = np.array([1 << card for card in deck.cards])
    classes, successors, weights = [np.zeros(1, np.int64)], [], np.ones(1, np.int64)
    for size in range(1, FIVE + 1):
        smaller = classes[-1][:, None]
        larger = canonical(deck, (smaller | cards)[smaller & cards == 0])
        found, places = np.unique(larger, return_inverse=True)
        classes.append(found)
        successors.append(places.reshape(len(smaller), -1))
        ways = np.zeros_like(found)
        np.add.at(ways, places, weights.repeat(successors[-1].shape[1]))
        weights = ways // size
    return classes, successors, weights


def _completions(deck: Deck, deals: Keys, successors: list[Keys]) -> list[Numbers]:
    """By size, the outcomes of all five-card hands that contain each class."""
    counts = [np.eye(len(OUTCOMES), dtype=np.int32)[outcomes_of(deck, deals)]]
    for lacking, places in enumerate(reversed(successors), 1):
        counts.insert(0, reduce(np.add, (counts[0][column] for column in places.T)) // lacking)
    return counts


def _subsets(deck: Deck, deals: Keys, classes: list[Keys]) -> Numbers:
    """For each hold and deal, the kept cards' place among the classes of all sizes."""
    cards, starts = single_cards(deals), np.cumsum([0, *map(len, classes)])
    places = np.empty((len(HOLDS), len(deals)), np.int32)
    for hold in HOLDS:
        kept = sum((cards[i] for i in range(FIVE) if hold >> i & 1), np.zeros_like(deals))
        size = hold.bit_count()
        places[hold] = starts[size] + np.searchsorted(classes[size], canonical(deck, kept))
    return places


def _exclude_discards(containing: NDArray[np.integer]) -> None:
    """Inclusion-exclusion along the first axis: leave the hands that hold no discarded card."""
    for card in range(FIVE):
        for hold in HOLDS:
            if not hold >> card & 1:
                containing[hold] -= containing[hold | 1 << card]


def _distinct_vectors(subsets: Numbers, completions: Numbers) -> tuple[Numbers, Numbers]:
    """A number for each hold and deal, and the outcome counts that each number stands for.

    Inclusion-exclusion is linear, so it runs on a linear 64-bit digest of the counts. Only the
    holds with a new digest need their counts worked out.
    """
    factors = np.random.PCG64(0).random_raw(len(OUTCOMES))
    digests = (completions.astype(np.uint64) @ factors)[subsets]
    _exclude_discards(digests)
    numbers: Numbers = (pl.Series(digests.ravel()).rank("dense") - 1).cast(pl.Int32).to_numpy()
    samples = np.empty(numbers.max() + 1, np.int32)
    samples[numbers] = np.arange(len(numbers), dtype=np.int32)
    holds, deals = np.divmod(samples, subsets.shape[1])
    vectors = np.empty((len(samples), len(OUTCOMES)), np.int32)
    for part in np.array_split(np.arange(len(samples)), 64):
        counts = completions[subsets[:, deals[part]]]
        _exclude_discards(counts)
        vectors[part] = counts[holds[part], np.arange(len(part))]
    return numbers.reshape(subsets.shape), vectors


def _tie_order(vectors: Numbers) -> Keys:
    """Of holds that are worth the same, the one to play comes first."""
    return np.lexsort((*-vectors.T[::-1], vectors.sum(axis=1)))


def draws(deck: Deck) -> Draws:
    classes, successors, weights = _classes(deck)
    deals = classes[FIVE]
    completions = np.concatenate(_completions(deck, deals, successors))
    numbers, vectors = _distinct_vectors(_subsets(deck, deals, classes), completions)
    order = _tie_order(vectors)
    return Draws(deals, weights, order.argsort().astype(np.int32)[numbers.T], vectors[order])
