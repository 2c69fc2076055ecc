"""The equilibrium of push or fold at three seats, by predictive regret matching.

All that a seat needs is sums of the table over the range of one other seat. Few classes change
from one step to the next, so those sums are kept and corrected.
"""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.holdem.hands import Weights
from handtables.cards.keys import Keys
from handtables.cards.three_way.orders import ORDERS, reseated
from handtables.cards.three_way.stakes import (
    BIG,
    BUTTON,
    ENDS,
    SEATS,
    SMALL,
    SPOTS,
    WALK,
    Actions,
    Stakes,
)
from handtables.support.jit import kernel

# Every showdown, as [first class, order, second class, third class].
Showdowns = NDArray[np.float32]
Shares = dict[Actions, Weights]
MOST_STEPS, STEPS_A_CHECK = 1000, 10
# It stops when no seat could gain so many big blinds a hand.
CLOSE_ENOUGH = 1e-5
# Each action is taken this often at least, so that a spot which never comes has an answer too.
TREMBLE = 1e-9
RARE = 0.05
SHARE_DECIMALS = 4


def showdowns_of(rows: Keys, counts: Keys) -> Showdowns:
    """From the table's rows of three class numbers, and their counts by order."""
    size, by_order = int(rows.max()) + 1, counts.T.astype(np.float32)
    found = np.zeros((size, len(ORDERS), size, size), np.float32)
    for seats in permutations(SEATS):
        _spread(np.ascontiguousarray(rows.T[list(seats)]), by_order[reseated(seats)].copy(), found)
    return found


@kernel
def _spread(rows: Keys, counts: Showdowns, found: Showdowns) -> None:
    for order in range(len(counts)):
        for row in range(rows.shape[1]):
            found[rows[0, row], order, rows[1, row], rows[2, row]] = counts[order, row]


@kernel
def _add(weights: Weights, parts: Showdowns, total: Weights) -> None:
    for part in range(len(weights)):
        weight, own = weights[part], parts[part]
        for at in range(len(total) * int(weight != 0)):
            total[at] += weight * own[at]


class _Sum:
    """Of the showdowns over the first seat's range, as [order, second class, third class]."""

    def __init__(self, showdowns: Showdowns) -> None:
        self._parts, self._shares = showdowns.reshape(len(showdowns), -1), np.zeros(len(showdowns))
        self._total = np.zeros(showdowns.shape[1:])

    def over(self, shares: Weights) -> Weights:
        _add(shares - self._shares, self._parts, self._total.reshape(-1))
        self._shares = shares
        return self._total


class Equilibrium(NamedTuple):
    """By spot and class; then by seat, its mean result and what it could gain by changing alone."""

    shares: Shares
    gains: Shares
    values: list[float]
    still_to_gain: list[float]
    # The most of those, or of a part of what could be gained once in a spot, however rare.
    error: float


class _Game:
    def __init__(self, showdowns: Showdowns, stakes: Stakes) -> None:
        self._every = _Sum(showdowns).over(np.ones(len(showdowns)))
        self._total = self._every.sum()
        self._sums = {spot: _Sum(showdowns) for spot in SPOTS.values() if len(spot) < BIG}
        # The last row counts the showdowns themselves.
        self._payoffs = {
            end: np.vstack([stakes.payoffs(end), np.ones(len(ORDERS))]) for end in ENDS
        }

    def _reach(self, shares: Shares, end: Actions, seat: int) -> Weights:
        if end[:seat] == WALK:
            return np.ones(len(shares[()]))
        own = shares[end[:seat]]
        return TREMBLE + (own if end[seat] else 1 - own)

    def _summed(
        self, shares: Shares, spot: Actions, action: int, vector: Weights, axis: int
    ) -> Weights:
        """Over the range that takes this action, and over another seat's: [order, class]."""

        def over_vector(sums: Weights) -> Weights:
            return sums @ vector if axis else vector @ sums

        pushed, every = over_vector(self._sums[spot].over(shares[spot])), over_vector(self._every)
        return TREMBLE * every + (pushed if action else every - pushed)

    def met(self, shares: Shares, seat: int, end: Actions) -> Weights:
        """The seat's payoff and its showdowns, by class, where the others play toward this end."""
        if seat == BUTTON:
            swapped = self._summed(
                shares, end[:SMALL], end[SMALL], self._reach(shares, end, BIG), 1
            )
            by_order = swapped[reseated((SMALL, BUTTON, BIG))]
        else:
            other = self._reach(shares, end, SMALL + BIG - seat)
            by_order = self._summed(shares, (), end[BUTTON], other, int(seat == SMALL))
        found: Weights = self._payoffs[end][[seat, -1]] @ by_order / self._total
        return found

    def results(self, shares: Shares, spot: Actions) -> tuple[Weights, Weights, Weights]:
        """By class: the chance of the spot, and times that, the results of folding and going in."""
        ends = [
            [end for end in ENDS if end[: len(spot) + 1] == (*spot, action)] for action in (0, 1)
        ]
        (folds, chance), (pushes, _) = (
            np.sum([self.met(shares, len(spot), end) for end in own], axis=0) for own in ends
        )
        return chance, folds, pushes

    def judged(self, shares: Shares, free: list[Actions]) -> Equilibrium:
        gains, values, open_to, in_a_spot = {}, [0.0] * len(SEATS), [0.0] * len(SEATS), 0.0
        values[BIG] = float(self.met(shares, BIG, (*WALK, 1))[0].sum())
        for spot, own in shares.items():
            chance, folds, pushes = self.results(shares, spot)
            gains[spot], played = (pushes - folds) / chance, folds + own * (pushes - folds)
            values[len(spot)] += float(played.sum())
            missed = float((np.maximum(folds, pushes) - played).clip(0).sum()) * (spot in free)
            open_to[len(spot)] += missed
            in_a_spot = max(in_a_spot, missed / chance.sum())
        return Equilibrium(shares, gains, values, open_to, max(*open_to, RARE * in_a_spot))


def solve(showdowns: Showdowns, stakes: Stakes) -> Equilibrium:
    """The best that it meets, among its own steps and their mean."""
    game, size = _Game(showdowns, stakes), len(showdowns)
    forced = {spot: stakes.forced(spot) for spot in SPOTS.values()}
    shares = {spot: np.full(size, float(own or 0)) for spot, own in forced.items()}
    free = [spot for spot, own in forced.items() if own is None]
    regrets, mean = {spot: np.zeros((2, size)) for spot in free}, dict(shares)
    best = game.judged(dict(shares), free)
    for number in range(1, MOST_STEPS + 1):
        if best.error < CLOSE_ENOUGH * stakes.a_big_blind:
            break
        for spot in free:
            chance, folds, pushes = game.results(shares, spot)
            latest = (pushes - folds) / chance * np.array([-shares[spot], 1 - shares[spot]])
            regrets[spot] = np.maximum(regrets[spot] + latest, 0)
            to_fold, to_push = np.maximum(regrets[spot] + latest, 0)
            total = to_fold + to_push
            shares[spot] = np.divide(to_push, total, out=shares[spot].copy(), where=total > 0)
            mean[spot] = mean[spot] + (shares[spot] - mean[spot]) * 4 / (number + 3)
        if number % STEPS_A_CHECK == 0:
            trials = [shares, mean] if number % (10 * STEPS_A_CHECK) == 0 else [shares]
            for trial in trials:
                found = game.judged(
                    {k: own.round(SHARE_DECIMALS) for k, own in trial.items()}, free
                )
                best = min(best, found, key=lambda own: own.error)
    return best
