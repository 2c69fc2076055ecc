"""What one way to play a pay table returns, and the pay that brings it to a target."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import polars as pl

from handtables.cards.keys import Keys
from handtables.cards.video.finishes import place_of
from handtables.cards.video.payout import Payout, Pays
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
    def hit_rate(self) -> Fraction:
        paid = (count for line, count in self.combinations.items() if self.pays.get(line))
        return Fraction(sum(paid), self.total)

    @property
    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2


def play_of(payout: Payout, endings: Keys, combinations: Keys) -> Play:
    """Of so many combinations that end on each of these endings."""
    by_ending, found = np.zeros(len(payout.lines), np.int64), dict.fromkeys(payout.pays, 0)
    np.add.at(by_ending, endings, combinations)
    for line, count in zip(payout.lines, by_ending.tolist(), strict=True):
        found[line] = found.get(line, 0) + count

    def place(line: str) -> tuple[bool, int, Fraction]:
        return line == "nothing", place_of(payout.finals, line), -payout.pays.get(line, Fraction(0))

    return Play({line: found[line] for line in sorted(found, key=place)}, payout.pays)


def as_dealt(payout: Payout) -> Play:
    """With no draw."""
    return play_of(payout, payout.endings, payout.finals.weights)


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
