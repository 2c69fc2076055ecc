"""The whole build, and the stages that have a target of their own."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget, Ratio, run_process

# In a new process, so that nothing is cached; the clock starts after the imports.
STAGE = """
import importlib, sys
from handtables.store.build import run_stage
from handtables.store.folder import Folder
stage = importlib.import_module(f"handtables.stages.{sys.argv[1]}").STAGE
folder = Folder.locate(sys.argv[2])
folder.workshop.mkdir()
names = [table.name for table in stage.tables]
print(sum(written.seconds for written in run_stage(folder, stage, {}, names)))
"""


def stage_seconds(stage: str) -> float:
    def once() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return float(subprocess.check_output([sys.executable, "-c", STAGE, stage, folder]))

    return min(once() for _ in range(3))


def measure() -> Iterator[Ratio | Budget]:
    for stage, look_ups in (("mahjong_patterns", 1_500_000), ("mahjong_distribution", 5_000_000)):
        baseline = f"{look_ups:,} xiangting look-ups"
        yield Ratio(
            f"build {stage}", stage_seconds(stage), baseline, look_ups * xiangting_call(), 1
        )
    yield Budget("build the one-suit win grid", stage_seconds("mahjong_one_suit_wins"), 2, "s")
    yield Budget("build holdem", stage_seconds("holdem"), 15, "s")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "handtables", "build", "--no-compile", "--tables", folder]
        elapsed, megabytes = run_process(command)
        yield Budget("whole build, time", elapsed, 60, "s")
        yield Budget("whole build, memory", megabytes, 1000, "MB")
        size = sum(file.stat().st_size for file in Path(folder).glob("*.parquet"))
        yield Budget("whole build, Parquet", size / 1e6, 100, "MB")
        size = sum(file.stat().st_size for file in Path(folder).glob("holdem_*.parquet"))
        yield Budget("holdem, Parquet", size / 1e6, 10, "MB")
