"""The whole build of the three-way table, and equilibria at random stacks."""

import sys
import tempfile
from collections.abc import Iterator
from statistics import median

import numpy as np

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget, run_process, seconds
from handtables import poker


def measure() -> Iterator[Budget]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "handtables", "--tables", out]
        elapsed, megabytes = run_process([*command, "three-way", "build"])
        calls = elapsed / xiangting_call() / 1e6
        yield Budget(f"three-way build ({elapsed:.0f} s)", calls, 1100, "million calls")
        yield Budget("three-way build, memory", megabytes, 2000, "MB")
        first, *others = np.random.default_rng(1).uniform(3, 20, (10, 3)).round(1)
        asked = "push-fold", "--stacks", ",".join(map(str, first))
        yield Budget("the command push-fold --stacks", run_process([*command, *asked])[0], 10, "s")
        poker.push_fold_three(first, tables=out)
        times = [
            seconds(lambda own=own: poker.push_fold_three(own, tables=out), 1) for own in others
        ]
        yield Budget("poker.push_fold_three, the median of 9", median(times), 1, "s")
        yield Budget("poker.push_fold_three, the slowest", max(times), 10, "s")
