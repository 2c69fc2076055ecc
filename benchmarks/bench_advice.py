"""Danger and advice, on the positions of self-play games, each asked once."""

import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget
from handtables import logs, mahjong, play

GAMES = 2


def _calls(ask: Callable[[mahjong.Position], object], positions: Sequence[mahjong.Position]):
    """Each position's. The machine's speed wanders, so a call is timed anew for each hundred."""
    ask(positions[0])
    for number, position in enumerate(positions[1:]):
        if number % 100 == 0:
            call = xiangting_call.__wrapped__()
        started = time.perf_counter()
        ask(position)
        yield (time.perf_counter() - started) / call


def measure() -> Iterator[Budget]:
    games = map(play.Match(["thumb"] * 4, seed=2).play, range(GAMES))
    positions = [own.position for own in logs.decisions(games) if len(own.legal) > 1]
    yield Budget("mahjong.danger", np.mean([*_calls(mahjong.danger, positions)]), 500, "calls")
    advice = np.array([*_calls(mahjong.advise, positions)])
    yield Budget("mahjong.advise, mean", advice.mean(), 8000, "calls")
    yield Budget("mahjong.advise, worst", advice.max(), 400_000, "calls")
