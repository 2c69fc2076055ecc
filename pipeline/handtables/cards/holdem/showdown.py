"""Sharing out the pots, given each hand's merits in some cases."""

from collections.abc import Sequence
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.holdem.hands import Weights
from handtables.cards.holdem.judging import Merits
from handtables.cards.holdem.pots import side_pots
from handtables.cards.keys import Keys

PLAYERS = range(2, 10)
# Any number of players can share either half of a pot of so many chips.
POT = 2 * lcm(*PLAYERS)


class Showdown(NamedTuple):
    """For each hand: the boards on which it wins all, a part or nothing, and its mean share."""

    wins: Keys
    ties: Keys
    losses: Keys
    equity: Weights
    variance: Weights


def _winners(merits: Merits) -> NDArray[Any]:
    """For each case, a bit for each side and player that wins it."""
    sides, players, cases = merits.shape
    found = np.zeros(cases, np.min_scalar_type((1 << sides * players) - 1))
    for side in merits[::-1]:
        best = np.maximum(side.max(axis=0), 1)
        for own in side[::-1]:
            found += found + (own == best)
    return found


def _shares(winners: NDArray[Any], sides: int, players: int) -> Keys:
    """Of `POT`, as [player, case]. A side that nobody wins goes to the other."""
    won = (winners >> np.arange(sides * players)[:, None] & 1).reshape(sides, players, -1)
    sharers = won.sum(axis=1, keepdims=True)
    shares: Keys = (won * (POT // (sharers > 0).sum(axis=0) // sharers.clip(1))).sum(axis=0)
    return shares


def shares_of(merits: Merits) -> Weights:
    """Of the pot, as [player, case]."""
    return _shares(_winners(merits), *merits.shape[:2]) / POT


def showdown(merits: Merits, weights: Keys | None = None) -> Showdown:
    counts = np.bincount(_winners(merits), weights).astype(np.int64)
    shares, counts = _shares(np.flatnonzero(counts), *merits.shape[:2]), counts[counts != 0]
    wins, losses, total = (shares == POT) @ counts, (shares == 0) @ counts, int(counts.sum())
    equity = shares @ counts / (POT * total)
    variance = (shares / POT - equity[:, None]) ** 2 @ counts / total
    return Showdown(wins, total - wins - losses, losses, equity, variance)


def chips(
    merits: Merits, weights: Keys | None, stacks: Sequence[float], dead: float
) -> tuple[Weights, Weights]:
    """Each player's expected stack after all go in, and the part of it that nobody matched."""
    expected = np.zeros(len(stacks))
    for size, players in side_pots(stacks, dead):
        expected[players] += size * showdown(merits[:, players], weights).equity
    return expected, np.maximum(np.array(stacks) - sorted(stacks)[-2], 0)
