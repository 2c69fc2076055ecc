"""How long a person waits for a short command, against the imports that it cannot do without."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Ratio, seconds

RUNS = 9
MISTYPED = "123m456p789x"
COMMANDS = [
    ("mahjong 234578m1689p357s1z", "numpy", 4),
    (f"mahjong {MISTYPED}", "numpy", 4),
    ("build", "numpy", 4),
    ("win 258m12355p567789s", "numba", 2.5),
    ("discard 258m12355p567789s", "numba", 2.5),
]


def _run(*words: str) -> None:
    # With bytecode, as an installed package and the baseline have it.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run([sys.executable, *words], capture_output=True, env=env)
    if done.returncode != (words[-1] == MISTYPED):
        raise RuntimeError(f"{words} ended with {done.returncode}")


def measure() -> Iterator[Ratio]:
    for command, library, times in COMMANDS:
        ours = partial(_run, "-m", "handtables", *command.split())
        baseline = partial(_run, "-c", f"import {library}")
        # In turn, so that a slow spell of the machine falls on both.
        turns = [(seconds(ours, 1), seconds(baseline, 1)) for _ in range(RUNS)]
        best, floor = map(min, zip(*turns, strict=True))
        yield Ratio(f"handtables {command}", best, f"import {library}", floor, 1 / times)
