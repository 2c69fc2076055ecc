"""Best play on a pay table, and what it returns. Everything is compared in exact integers."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.cards.decks import Deck
from handtables.cards.keys import Keys
from handtables.cards.video.draws import HOLDS, Draws, common_draws
from handtables.cards.video.lines import LINES, OUTCOMES, paying_line
from handtables.cards.video.pays import MAX_PAY, Pays, outcome_pay
from handtables.errors import InputError

# The combinations that end in each outcome, out of all deals times the common number of draws.
Combinations = dict[str, int]

Columns = Mapping[str, Any]

ROYAL = "royal_flush"


@dataclass(frozen=True)
class Play:
    """One way to play every deal, paid by a pay table."""

    combinations: Combinations
    pays: Pays

    @property
    def total(self) -> int:
        return sum(self.combinations.values())

    def by_line(self) -> Combinations:
        """The pay table's lines and those that it leaves unpaid, best first."""
        found = dict.fromkeys(self.pays, 0)
        for outcome, count in self.combinations.items():
            line = paying_line(outcome, self.pays)
            found[line] = found.get(line, 0) + count
        return {line: found[line] for line in LINES if line in found}

    def lines(self) -> pl.DataFrame:
        rows = [
            (line, float(pay), count, count / self.total, float(pay * count / self.total))
            for line, count in self.by_line().items()
            for pay in [self.pays.get(line, Fraction(0))]
        ]
        columns = ["line", "pay", "combinations", "probability", "contribution"]
        return pl.DataFrame(rows, columns, orient="row")

    def _moment(self, power: int) -> Fraction:
        paid = (self.pays.get(line, 0) ** power * count for line, count in self.by_line().items())
        return Fraction(sum(paid), self.total)

    @property
    def expected_return(self) -> Fraction:
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2


class Pricer:
    """A deck's draws, laid out for pricing. Its vectors are numbered from 0."""

    def __init__(self, deck: Deck, draws: Draws) -> None:
        self._outcomes = draws.outcomes
        self._common_draws = common_draws(deck)
        counts = np.ascontiguousarray(draws.vectors[:, list(self._outcomes.values())], np.int64)
        # On a common denominator, so that holds of different sizes compare.
        self._counts = counts * (self._common_draws // counts.sum(axis=1, keepdims=True))
        self._weights = draws.weights.astype(np.int64)
        self._holds = np.ascontiguousarray(draws.holds.T, np.intp)

    def _merits(self, pays: Pays) -> Keys:
        """For each vector, an integer that orders them by value; ties get the same one."""
        exact = [outcome_pay(outcome, pays) for outcome in self._outcomes]
        scale = lcm(*(pay.denominator for pay in exact))
        whole = [int(pay * scale) for pay in exact]
        highest = max(whole) * self._common_draws + 1
        kind = np.int64 if highest < 1 << 63 else object
        values: NDArray[Any] = self._counts.astype(kind, copy=False) @ np.array(whole, kind)
        if highest * len(values) < 1 << 63:
            return values
        return np.unique(values, return_inverse=True)[1]

    def best_play(self, pays: Pays) -> Play:
        vectors = len(self._counts)
        # The lower vector wins a tie, and the winner can be read from the remainder.
        merits = self._merits(pays) * vectors + np.arange(vectors)[::-1]
        best, one_hold = np.zeros((2, len(self._weights)), np.int64)
        for holds in self._holds:
            np.maximum(best, merits.take(holds, out=one_hold, mode="clip"), out=best)
        deals = np.bincount(vectors - 1 - best % vectors, self._weights).astype(np.int64)
        played = np.flatnonzero(deals)
        combinations = (deals[played] @ self._counts[played]).tolist()
        return Play(dict(zip(self._outcomes, combinations, strict=True)), pays)

    def break_even_royal(self, pays: Pays) -> Fraction:
        """The pay of a natural royal flush at which best play returns exactly 1.

        The return is convex and piecewise linear in that pay, so Newton's steps from above end on
        the root itself.
        """
        if self.best_play({**pays, ROYAL: Fraction(0)}).expected_return > 1:
            raise InputError("this game returns more than 1 even if a royal flush pays nothing")
        royal = Fraction(MAX_PAY)
        while (play := self.best_play({**pays, ROYAL: royal})).expected_return != 1:
            royal -= (play.expected_return - 1) * play.total / play.combinations[ROYAL]
        return royal


def pricer_of(deck: Deck, deals: Columns, holds: NDArray[Any], vectors: Columns) -> Pricer:
    """From one deck's rows of the draw tables. `holds` is their column of vector numbers."""
    numbers = (holds - vectors["vector"][0]).reshape(-1, len(HOLDS))
    counts = np.column_stack([vectors[outcome] for outcome in OUTCOMES])
    return Pricer(
        deck, Draws(np.asarray(deals["key"]), np.asarray(deals["weight"]), numbers, counts)
    )
