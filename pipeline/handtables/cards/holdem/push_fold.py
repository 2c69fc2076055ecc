"""Heads-up push or fold, in big blinds: the small blind goes all in or folds, and the big blind
calls or folds.

With x the shares of the classes that push, a class b of the big blind gains
sum_a loss[a, b] x[a] by calling rather than folding, and calls if that is above 0. So the small
blind maximises its gain from folds less the sum of t[b] >= max(that gain, 0). That is a linear
programme, and the prices of its rows are the shares that call.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import highspy
import numpy as np

from handtables.cards.holdem.hands import Weights
from handtables.errors import HandtablesError

SMALL_BLIND, BIG_BLIND = 0.5, 1.0


class Equilibrium(NamedTuple):
    """`value` is the small blind's mean gain."""

    push: Weights
    call: Weights
    value: float


class PushOrFold:
    """`deals` and `equity` are by the classes of the small and of the big blind."""

    def __init__(self, deals: Weights, equity: Weights) -> None:
        self.deals, self.equity, self._basis = deals / deals.mean(), equity, None
        self._solver = highspy.Highs()
        self._solver.setOptionValue("output_flag", False)
        self._solver.setOptionValue("threads", 1)

    def _programme(self, gains: Weights, losses: Weights) -> highspy.HighsLp:
        count, found = len(gains), highspy.HighsLp()
        found.num_col_, found.num_row_ = 2 * count, count
        found.col_cost_ = np.append(-gains, np.ones(count))
        found.col_lower_ = np.zeros(2 * count)
        found.col_upper_ = np.repeat([1, np.inf], count)
        found.row_lower_, found.row_upper_ = np.full(count, -np.inf), np.zeros(count)
        found.a_matrix_.start_ = [
            *range(0, count**2, count),
            *range(count**2, count**2 + count + 1),
        ]
        found.a_matrix_.index_ = [*range(count)] * (count + 1)
        found.a_matrix_.value_ = [*losses.ravel().tolist(), *[-1] * count]
        return found

    def solved(self, stack: float, ante: float) -> Equilibrium:
        """It starts from the last solution, so near stacks are quick."""
        folded, stolen = (min(blind + ante, stack) for blind in (SMALL_BLIND, BIG_BLIND))
        gains = self.deals.sum(axis=1) * (folded + stolen)
        losses = self.deals * (stolen - stack * (2 * self.equity - 1))
        self._solver.passModel(self._programme(gains, losses))
        if self._basis is not None:
            self._solver.setBasis(self._basis)
        # A thread's first solve fixes the `threads` of its later ones, so ours gets its own.
        with ThreadPoolExecutor(1) as apart:
            apart.submit(self._solver.run).result()
        if (status := self._solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            cause = self._solver.modelStatusToString(status)
            raise HandtablesError(f"HiGHS found no equilibrium for a stack of {stack:g}: {cause}")
        solution, self._basis = self._solver.getSolution(), self._solver.getBasis()
        push = np.array(solution.col_value[: len(gains)]).clip(0, 1)
        call = (-np.array(solution.row_dual)).clip(0, 1)
        value = (push @ gains - (push @ losses).clip(0).sum()) / self.deals.sum() - folded
        return Equilibrium(push, call, float(value))
