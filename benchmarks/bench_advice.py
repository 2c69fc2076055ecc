"""Danger and advice, on the positions of self-play games, each asked once."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget
from handtables import logs, mahjong, play

GAMES = 4


def _calls(ask: Callable[[mahjong.Position], object], positions: Sequence[mahjong.Position]):
    """Each position's. The machine's speed wanders, so a call is timed anew for each hundred."""
    ask(positions[0])
    for number, position in enumerate(positions[1:]):
        if number % 100 == 0:
            call = xiangting_call.__wrapped__()
        started = time.perf_counter()
        ask(position)
        yield (time.perf_counter() - started) / call


def _decisions(games: Sequence[list[dict]], policy: str) -> Iterator[float]:
    """The calls that each free decision of a seat takes, without following the events."""
    for events, number in product(games, range(4)):
        seat, call = play.Seat(number, policy=policy), xiangting_call.__wrapped__()
        for event in events:
            seat.see(event)
            if len(seat.legal) > 1:
                started = time.perf_counter()
                seat.decide()
                yield (time.perf_counter() - started) / call


def measure() -> Iterator[Budget]:
    first, *games = map(play.Match(["handtables:quick"] * 4, seed=2036).play, range(GAMES + 1))
    positions = [each.position for each in logs.decisions(games) if len(each.legal) > 1]
    yield Budget("mahjong.danger", np.mean([*_calls(mahjong.danger, positions)]), 500, "calls")
    for effort, most in (("quick", 500), ("normal", 5000)):
        list(_decisions([first], f"handtables:{effort}"))
        calls = np.array([*_decisions(games, f"handtables:{effort}")])
        yield Budget(f"a seat's decision at {effort}, mean", calls.mean(), most, "calls")
        yield Budget(f"a seat's decision at {effort}, worst", calls.max(), 400_000, "calls")
        for notes in (False, True):
            calls = np.array(
                [*_calls(partial(mahjong.advise, effort=effort, notes=notes), positions)]
            )
            name = f"mahjong.advise at {effort}, {'with' if notes else 'without'} notes"
            yield Budget(name, calls.mean(), 5000, "calls")
