"""What one way to play a pay table returns, and the pay that brings it to a target."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import polars as pl

from handtables.cards.video.finishes import Pays
from handtables.cards.video.pays import MAX_PAY
from handtables.errors import InputError


@dataclass(frozen=True)
class Play:
    # Of the pay table's lines and those that it leaves unpaid, best first. They are out of all
    # deals times the common number of draws.
    combinations: dict[str, int]
    pays: Pays

    @property
    def total(self) -> int:
        return sum(self.combinations.values())

    def lines(self) -> pl.DataFrame:
        rows = [
            (line, float(pay), count, count / self.total, float(pay * count / self.total))
            for line, count in self.combinations.items()
            for pay in [self.pays.get(line, Fraction(0))]
        ]
        columns = ["line", "pay", "combinations", "probability", "contribution"]
        return pl.DataFrame(rows, columns, orient="row")

    def _moment(self, power: int) -> Fraction:
        paid = (self.pays.get(line, 0) ** power * n for line, n in self.combinations.items())
        return Fraction(sum(paid), self.total)

    @property
    def expected_return(self) -> Fraction:
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2


def solve(best_play: Callable[[Pays], Play], pays: Pays, line: str, target: Fraction) -> Fraction:
    """The pay of a line at which best play returns exactly the target.

    The return is convex and piecewise linear in that pay, so Newton's steps from above end on the
    root itself.
    """
    words, goal = line.replace("_", " "), f"{float(target):g}"
    if best_play({**pays, line: Fraction(0)}).expected_return > target:
        raise InputError(f"this game returns more than {goal} even if a {words} pays nothing")
    pay = Fraction(MAX_PAY)
    if (play := best_play({**pays, line: pay})).expected_return < target:
        raise InputError(f"this game returns less than {goal} even if a {words} pays {MAX_PAY:,}")
    while play.expected_return != target:
        pay -= (play.expected_return - target) * play.total / play.combinations[line]
        play = best_play({**pays, line: pay})
    return pay
