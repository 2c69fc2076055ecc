"""What each player of a match achieved, with standard errors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from handtables.game.endings import ranks_of
from handtables.game.mjai import Event

# Each is a mean over the tally beside it.
FIGURES = {"rank": "games", "score": "games"}
FIGURES |= dict.fromkeys(("wins", "deal_ins", "riichi", "calls"), "rounds")
COLUMNS = ("player", "games", *(name + end for name in FIGURES for end in ("", "_error")), "faults")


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
    """From each independent group's total and count. One group gives no error."""
    mean, groups = totals.sum() / counts.sum(), len(counts)
    if groups < 2:
        return float(mean), None
    spread = np.square(totals - mean * counts).sum() * groups / (groups - 1)
    return float(mean), float(np.sqrt(spread) / counts.sum())


def rows(results: Sequence[Result], sharing: int) -> Iterator[tuple[object, ...]]:
    """A row for each name. `sharing` games in a row have the same walls, so they are one group."""
    for player in dict.fromkeys(name for name, _ in results[0].seats):
        groups = np.zeros((-(-len(results) // sharing), len(Tally._fields)), np.int64)
        for number, result in enumerate(results):
            groups[number // sharing] += np.sum(
                [t for name, t in result.seats if name == player], 0
            )
        sums = dict(zip(Tally._fields, groups.T, strict=True))
        means = (mean_and_error(sums[name], sums[over]) for name, over in FIGURES.items())
        figures = (figure for pair in means for figure in pair)
        yield player, len(results), *figures, int(sums["faults"].sum())
