"""What each final place is worth to a player."""

import math
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from handtables.errors import InputError, UnfitError
from handtables.game.state import Record

# As kernels take it. `ranks` are the places' *weighted ranks*, which go from 1 to the number of
# players as the worths fall. The others are their first, second and third differences at each end.
PLACEMENT = np.dtype([(name, "f8", 4) for name in ("ranks", "from_first", "from_last")])
LEAST_SPAN, MOST_WORTH, LONGEST_TEXT = 1e-6, 1e12, 200


@dataclass(frozen=True)
class Placement:
    """`worths` go from the first place."""

    worths: tuple[float, ...]

    def __str__(self) -> str:
        return ",".join(f"{worth:g}" for worth in self.worths)

    @property
    def _step(self) -> float:
        return (self.worths[0] - self.worths[-1]) / (len(self.worths) - 1)

    def worth_of(self, weighted_rank: float) -> float:
        worth = round(self.worths[0] - (weighted_rank - 1) * self._step, self._decimals + 3) + 0.0
        return min(max(worth, self.worths[-1]), self.worths[0])

    @property
    def _decimals(self) -> int:
        """They show a thousandth of a step, as those of a rank do."""
        return 3 - math.floor(math.log10(self._step))

    def printed(self, worth: float) -> str:
        return f"{worth:z,.{max(self._decimals, 0)}f}"

    @cached_property
    def record(self) -> Record:
        record, places = np.zeros(1, PLACEMENT)[0], len(self.worths)
        record["ranks"][:places] = ranks = 1 + (self.worths[0] - np.array(self.worths)) / self._step
        for name, from_the_end in (("from_first", ranks), ("from_last", ranks[::-1])):
            record[name][:places] = [np.diff(from_the_end, order)[0] for order in range(places)]
        return record

    def check(self, players: int) -> None:
        if len(self.worths) != players:
            raise UnfitError(f"placement has {len(self.worths)} places, for {players} players")


def read_placement(given: str | Iterable[float] | None) -> Placement | None:
    """From numbers, or text such as `90,45,0,-135` or `+90 / +45 / 0 / -135`."""
    if given is None:
        return None
    try:
        if isinstance(given, str):
            words = re.findall(
                r"[^\s,;/()\[\]]+", given[:LONGEST_TEXT].replace("\N{MINUS SIGN}", "-")
            )
            worths = tuple(map(float, words))
        else:
            worths = () if isinstance(given, bytes | Mapping | Set) else tuple(map(float, given))
    except (TypeError, ValueError, OverflowError):
        worths = (math.nan,)
    if len(worths) not in (3, 4) or not all(abs(worth) <= MOST_WORTH for worth in worths):
        raise InputError(
            f"placement is {given!r:.60}; it must be a number for each place, as in 90,45,0,-135"
        )
    if list(worths) != sorted(worths, reverse=True) or worths[0] - worths[-1] < LEAST_SPAN:
        raise InputError(
            f"placement is {given!r:.60}; it must fall from the first place to the last"
        )
    return Placement(worths)
