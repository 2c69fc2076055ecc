"""Malmuth and Harville's model: the next place goes to a player by his share of the chips left."""

from collections.abc import Sequence

import numpy as np

from handtables.cards.holdem.hands import Weights
from handtables.cards.keys import Keys


def _of_the_living(stacks: Weights, prizes: Weights) -> Weights:
    """A state is the set of players who have taken the places so far, as bits."""
    bits, worth = 1 << np.arange(len(stacks)), np.zeros(len(stacks))
    states: Keys = np.zeros(1, np.int64)
    chances: Weights = np.ones(1)
    for prize in np.trim_zeros(prizes, "b"):
        left = stacks * (states[:, None] & bits == 0)
        steps = left * (chances / left.sum(axis=1))[:, None]
        worth += prize * steps.sum(axis=0)
        reached = np.bincount((states[:, None] | bits).ravel(), steps.ravel())
        states = np.flatnonzero(reached)
        chances = reached[states].astype(float)
    return worth


def prize_shares(
    stacks: Sequence[float], prizes: Sequence[float], before: Sequence[float] | None = None
) -> Weights:
    """Those with no chips take the last places, by the stacks that they had `before`, or share."""
    chips, by_place = np.array(stacks, float), np.zeros(len(stacks))
    by_place[: len(prizes)] = prizes
    is_out, worth = chips <= 0, np.zeros(len(chips))
    living = len(chips) - int(is_out.sum())
    worth[~is_out] = _of_the_living(chips[~is_out], by_place[:living])
    had = np.array(before or stacks)[is_out]
    firsts, ends = living + (had[:, None] < had).sum(1), living + (had[:, None] <= had).sum(1)
    worth[is_out] = [by_place[first:end].mean() for first, end in zip(firsts, ends, strict=True)]
    return worth
