"""Sums over showdowns, for each card that can come next."""

import numpy as np

from handtables.cards.decks import STANDARD
from handtables.cards.holdem.hands import Weights
from handtables.cards.keys import Keys, sizes

CARDS = len(STANDARD.cards)


def by_card(runouts: Keys, figures: Weights) -> Weights:
    """From [figure, runout] to [figure, card]. Either card of a runout may come first."""
    found = np.zeros((len(figures), CARDS))
    while runouts.any():
        lowest = runouts & -runouts
        found += [np.bincount(sizes(lowest - 1), own, CARDS) for own in figures]
        runouts = runouts ^ lowest
    return found


def sums_by_card(runouts: Keys, shares: Weights) -> Weights:
    """As [sum, player, card]: the showdowns, the shares of the pot, and their squares."""
    return np.array([by_card(runouts, shares**power) for power in range(3)])
