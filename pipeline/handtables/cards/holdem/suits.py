"""Renaming suits, which spares the work on boards that play alike."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np

from handtables.cards.decks import STANDARD, SUITS
from handtables.cards.holdem.hands import MASKS
from handtables.cards.keys import CLUBS, Keys, hand_of
from handtables.cards.video.deals import numbered_sets

Naming = tuple[int, ...]

# The first changes nothing.
NAMINGS = list(permutations(range(len(SUITS))))


def renamed(cards: Keys, naming: Naming) -> Keys:
    return sum(((cards >> old & CLUBS) << new for old, new in enumerate(naming)), 0 * cards)


@cache
def renamed_hands(naming: Naming) -> Keys:
    """The place in `HANDS` that each hand gets."""
    order = MASKS.argsort()
    return order[np.searchsorted(MASKS[order], renamed(MASKS, naming))]


def keeping(*sets: int) -> list[Naming]:
    """The namings that leave each of these sets of cards as it is."""
    suits = [[cards >> suit & CLUBS for cards in sets] for suit in range(len(SUITS))]
    return [own for own in NAMINGS if [suits[new] for new in own] == suits]


@cache
def sets_of(size: int) -> Keys:
    return numbered_sets(STANDARD, size)


def runouts(gone: int, size: int, namings: Sequence[Naming] = NAMINGS) -> tuple[Keys, Keys]:
    """One set of live cards from each class that the namings make, and the size of that class."""
    sets = sets_of(size)[sets_of(size) & (gone & hand_of(STANDARD.cards)) == 0]
    unchanged = np.ones_like(sets)
    for naming in namings[1:]:
        others = renamed(sets, naming)
        sets, unchanged = sets[sets >= others], (unchanged + (sets == others))[sets >= others]
    return sets, len(namings) // unchanged
