"""The whole tablebase: its build, and look-ups in it. It needs 11 GB of temporary disk."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget, Ratio, run_process, seconds
from generators.hands import WALLS, deal, mpsz
from handtables import mahjong

BUILD_CALLS, HANDS = 400_000_000, 1_000_000


def measure() -> Iterator[Ratio | Budget]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "handtables", "tablebase", "build", "--tables", folder]
        elapsed, megabytes = run_process(command)
        calls = f"{BUILD_CALLS:,} xiangting calls"
        yield Ratio("tablebase, whole build", elapsed, calls, BUILD_CALLS * xiangting_call(), 1)
        yield Budget("tablebase, memory", megabytes / 1000, 6, "GB")
        size = sum(file.stat().st_size for file in Path(folder).rglob("*.parquet"))
        yield Budget("tablebase, disk", size / 1e9, 12, "GB")
        times = [
            seconds(lambda hand=hand: mahjong.tablebase_chances(hand, tables=folder), 1)
            for hand in mpsz(deal(21, 14, WALLS["random"]))
        ]
        yield Budget("tablebase_chances, one hand", 1000 * median(times), 300, "ms")
        batches = [deal(HANDS, 14, WALLS["random"], seed) for seed in range(3)]
        ours = seconds(lambda: mahjong.tablebase_best(batches.pop(), 6, tables=folder))
        name = f"tablebase_best, 1M hands ({ours / HANDS / xiangting_call():.1f} calls each)"
        yield Ratio(name, ours, "10 xiangting calls a hand", 10 * HANDS * xiangting_call(), 1)
