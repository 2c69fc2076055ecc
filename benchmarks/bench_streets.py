"""The whole build of the streets, and the index of random seven-card hands."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget, run_process, seconds
from handtables import poker

HANDS = 1_000_000


def measure() -> Iterator[Budget]:
    for _ in ("to compile", "to time"):
        with tempfile.TemporaryDirectory() as out:
            words = "streets", "build", "--tables", out
            elapsed, megabytes = run_process([sys.executable, "-m", "handtables", *words])
            size = sum(file.stat().st_size for file in Path(out).rglob("*.parquet"))
    yield Budget(
        f"streets build ({elapsed:.1f} s)", elapsed / xiangting_call() / 1e6, 55, "million calls"
    )
    yield Budget("streets build, memory", megabytes, 2000, "MB")
    yield Budget("streets build, disk", size / 1e6, 1000, "MB")
    random, times = np.random.default_rng(1), []
    for _ in range(4):
        hands = random.permuted(np.tile(np.arange(52, dtype=np.int8), (HANDS, 1)), axis=1)
        hands = hands[:, :7].astype(np.int64)
        times.append(seconds(lambda own=hands: poker.hand_index(own), 1))
    yield Budget(
        "hand_index of 100 hands in a batch",
        100 * min(times) / HANDS / xiangting_call(),
        7,
        "calls",
    )
