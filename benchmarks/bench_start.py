"""How long a person waits for a short command, against the imports that it cannot do without."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Ratio, seconds

RUNS = 7
COMMANDS = [
    ("mahjong 234578m1689p357s1z", "numpy", 4),
    ("mahjong 123m456p789x", "numpy", 4),
    ("build", "numpy", 4),
    ("win 258m12355p567789s", "numba", 2.5),
    ("discard 258m12355p567789s", "numba", 2.5),
]


def _seconds(*words: str) -> float:
    # With bytecode, as an installed package and the baseline have it.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    run = partial(subprocess.run, [sys.executable, *words], capture_output=True, env=env)
    if run().returncode != words[-1].endswith("x"):
        raise RuntimeError(f"{words} did not end as it should")
    return seconds(run, RUNS)


def measure() -> Iterator[Ratio]:
    for command, library, times in COMMANDS:
        ours = _seconds("-m", "handtables", *command.split())
        baseline = _seconds("-c", f"import {library}")
        yield Ratio(f"handtables {command}", ours, f"import {library}", baseline, 1 / times)
