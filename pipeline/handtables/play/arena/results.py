"""What each player of a match achieved, with standard errors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from handtables.game.endings import ranks_of
from handtables.game.mjai import Event

# Each is a mean over the tally beside it.
FIGURES = {"rank": "games", "score": "games"}
FIGURES |= dict.fromkeys(("wins", "deal_ins", "riichi", "calls"), "rounds")
COLUMNS = (
    *("player", "games"),
    *(name + end for name in FIGURES for end in ("", "_error")),
    *("faults", "behind", "behind_error"),
)
# Fewer say too little of the spread.
FEWEST_SAMPLES = 10


class Tally(NamedTuple):
    """Of one seat in one game. The last four count rounds."""

    games: int
    rounds: int
    faults: int
    rank: int
    score: int
    wins: int
    deal_ins: int
    riichi: int
    calls: int


class Result(NamedTuple):
    seats: list[tuple[str, Tally]]
    faults: list[str]


def result_of(events: Sequence[Event]) -> Result:
    names, scores, faults = events[0]["names"], events[-1]["scores"], events[-1].get("faults", [])
    rounds, deeds = 0, set()
    for event in events:
        type = event["type"]
        rounds += type == "start_kyoku"
        if type in ("hora", "reach", "chi", "pon", "daiminkan"):
            deeds.add((type if type in ("hora", "reach") else "call", event["actor"], rounds))
        if type == "hora" and event["target"] != event["actor"]:
            deeds.add(("deal_in", event["target"], rounds))
    ranks, seats = ranks_of(scores[: len(names)]), []
    for seat, name in enumerate(names):
        own = [deed for deed, actor, _ in deeds if actor == seat]
        counts = map(own.count, ("hora", "deal_in", "reach", "call"))
        failed = sum(fault["seat"] == seat for fault in faults)
        seats.append((name, Tally(1, rounds, failed, ranks[seat], scores[seat], *counts)))
    return Result(seats, [fault["fault"] for fault in faults])


def mean_and_error(totals: np.ndarray, counts: np.ndarray) -> tuple[float, float | None]:
    """From each independent group's total and count. No error if they are few, or all alike."""
    mean, groups = totals.sum() / counts.sum(), len(counts)
    strays = totals - mean * counts
    if groups < FEWEST_SAMPLES or np.allclose(strays, 0):
        return float(mean), None
    spread = np.square(strays).sum() * groups / (groups - 1)
    return float(mean), float(np.sqrt(spread) / counts.sum())


def verdict(one: str, other: str, gain: float, error: float | None) -> str:
    """`gain` is how much lower the rank of `one` is."""
    if error is None:
        return f"{one} cannot be told from {other}: the games are too few, or all alike."
    if abs(gain) <= 2 * error:
        return f"No difference between {one} and {other} is shown: it is within two errors of 0."
    better, worse = (one, other) if gain > 0 else (other, one)
    return f"{better} is shown to be better than {worse}, by {abs(gain) / error:.1f} errors."


class Standings:
    """`sharing` games in a row have the same walls, so they are one sample."""

    def __init__(self, results: Sequence[Result], sharing: int) -> None:
        shape = -(-len(results) // sharing), len(Tally._fields)
        sums = {name: np.zeros(shape, np.int64) for name, _ in results[0].seats}
        for number, result in enumerate(results):
            for name, tally in result.seats:
                sums[name][number // sharing] += tally
        self.games = len(results)
        self.sums = {
            name: dict(zip(Tally._fields, each.T, strict=True)) for name, each in sums.items()
        }
        self._sizes = np.bincount(np.arange(len(results)) // sharing)

    def lead(self, one: str, other: str) -> tuple[float, float | None]:
        """How much lower the mean rank of `one` is, paired wall by wall."""
        ours, theirs = (self.sums[name]["rank"] / self.sums[name]["games"] for name in (one, other))
        return mean_and_error((theirs - ours) * self._sizes, self._sizes)

    def rows(self) -> Iterator[tuple[object, ...]]:
        """One for each name. It is `behind` the first."""
        for player, sums in self.sums.items():
            means = (mean_and_error(sums[name], sums[over]) for name, over in FIGURES.items())
            figures = (figure for pair in means for figure in pair)
            behind = self.lead(next(iter(self.sums)), player)
            yield player, self.games, *figures, int(sums["faults"].sum()), *behind
