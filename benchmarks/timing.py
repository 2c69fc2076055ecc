"""Timing, and the rows of the report."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run_process(command: Sequence[object]) -> tuple[float, float]:
    """The seconds and peak megabytes of a command."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([str(word) for word in command], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def _time(value: float) -> str:
    if value < 1e-3:
        return f"{value * 1e6:.3g} µs"
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


def _row(*cells: object, met: bool) -> str:
    return "| " + " | ".join(map(str, (*cells, "yes" if met else "NO"))) + " |"


@dataclass(frozen=True)
class Ratio:
    """How many times as fast as the baseline we are, against the least that we want."""

    name: str
    ours: float
    baseline_name: str
    baseline: float
    target: float

    def row(self) -> str:
        ratio, baseline = self.baseline / self.ours, f"{self.baseline_name}: {_time(self.baseline)}"
        cells = (
            self.name,
            _time(self.ours),
            baseline,
            f"{ratio:.{1 + (ratio < 2)}f}×",
            f"≥ {self.target:.3g}×",
        )
        return _row(*cells, met=ratio >= self.target)


@dataclass(frozen=True)
class Budget:
    """A figure with an upper limit."""

    name: str
    value: float
    limit: float
    unit: str

    def row(self) -> str:
        figure = f"{self.value:.1f} {self.unit}"
        limit = f"≤ {self.limit:g} {self.unit}"
        return _row(self.name, figure, "", "", limit, met=self.value <= self.limit)
