"""Decisions of played games, for fitting."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from handtables.game.position import Position
from handtables.support.jit import in_parallel
from handtables.tiles.shanten.arrays_kernel import Lookups

Result = TypeVar("Result")


class Sample(NamedTuple):
    """`move` is the one that was played, and `outcome` how the round ended for the seat."""

    position: Position
    legal: list[int]
    move: int
    outcome: str | None
    lookups: Lookups


def for_each(samples: Sequence[Sample], work: Callable[[int, Sample], Result]) -> list[Result]:
    """On every core. `work` gets each sample with its number."""
    results: dict[int, list[Result]] = {}

    def work_on(some: slice) -> None:
        results[some.start] = [work(*pair) for pair in enumerate(samples[some], some.start)]

    in_parallel(work_on, len(samples), 100)
    return [result for start in sorted(results) for result in results[start]]
