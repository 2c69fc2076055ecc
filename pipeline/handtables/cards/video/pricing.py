"""Best play from the draw tables, for the lines that they tell apart. It is exact, and quick."""

from collections.abc import Mapping
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.keys import Keys
from handtables.cards.video.deals import HOLDS
from handtables.cards.video.draws import Draws
from handtables.cards.video.outcomes import LINES, OUTCOMES, paying_line
from handtables.cards.video.payout import Pays
from handtables.cards.video.play import Play

Columns = Mapping[str, Any]


class Pricer:
    """A deck's draws, laid out for pricing. Its vectors are numbered from 0."""

    def __init__(self, draws: Draws) -> None:
        self._outcomes = draws.outcomes
        counts = np.ascontiguousarray(draws.vectors[:, list(self._outcomes.values())], np.int64)
        # On a common denominator, so that holds of different sizes compare.
        self._common_draws = lcm(*np.unique(counts.sum(axis=1)).tolist())
        self._counts = counts * (self._common_draws // counts.sum(axis=1, keepdims=True))
        self._weights = draws.weights.astype(np.int64)
        self._holds = np.ascontiguousarray(draws.holds.T, np.intp)

    def _merits(self, pays: Pays) -> Keys:
        """For each vector, an integer that orders them by value; ties get the same one."""
        exact = [pays.get(paying_line(outcome, pays), Fraction(0)) for outcome in self._outcomes]
        scale = lcm(*(pay.denominator for pay in exact))
        whole = [int(pay * scale) for pay in exact]
        highest = max(whole) * self._common_draws + 1
        kind = np.int64 if highest < 1 << 63 else object
        values: NDArray[Any] = self._counts.astype(kind, copy=False) @ np.array(whole, kind)
        if highest * len(values) < 1 << 63:
            return values
        return np.unique(values, return_inverse=True)[1]

    def best_play(self, pays: Pays, paid: Pays) -> Play:
        """The best play for one pay table, paid by another."""
        vectors = len(self._counts)
        # The lower vector wins a tie, and the winner can be read from the remainder.
        merits = self._merits(pays) * vectors + np.arange(vectors)[::-1]
        best, one_hold = np.zeros((2, len(self._weights)), np.int64)
        for holds in self._holds:
            np.maximum(best, merits.take(holds, out=one_hold, mode="clip"), out=best)
        deals = np.bincount(vectors - 1 - best % vectors, self._weights).astype(np.int64)
        played = np.flatnonzero(deals)
        combinations = (deals[played] @ self._counts[played]).tolist()
        found = dict.fromkeys(paid, 0)
        for outcome, count in zip(self._outcomes, combinations, strict=True):
            line = paying_line(outcome, paid)
            found[line] = found.get(line, 0) + count
        return Play({line: found[line] for line in LINES if line in found}, paid)


def pricer_of(deals: Columns, holds: NDArray[Any], vectors: Columns) -> Pricer:
    """From one deck's rows of the draw tables. `holds` is their column of vector numbers."""
    numbers = (holds - vectors["vector"][0]).reshape(-1, len(HOLDS))
    counts = np.column_stack([vectors[outcome] for outcome in OUTCOMES])
    return Pricer(Draws(np.asarray(deals["key"]), np.asarray(deals["weight"]), numbers, counts))
