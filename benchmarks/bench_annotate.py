"""`annotate` grows in step with its file, and its memory does not."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Budget, run_process
from generators.hands import WALLS, deal, mpsz

DISTINCT_ROWS = 100_000


def _annotate(folder: Path, rows: str, copies: int) -> tuple[float, float]:
    source = folder / "hands.csv"
    with source.open("w", encoding="utf-8") as file:
        file.writelines(["id,hand\n", *[rows] * copies])
    command = [sys.executable, "-m", "handtables", "annotate", "mahjong"]
    return run_process([*command, source, "-o", folder / "answers.csv"])


def measure(copies: int = 10) -> Iterator[Budget]:
    hands = mpsz(deal(DISTINCT_ROWS, 14, WALLS["random"]))
    rows = "".join(f"{number:06},{hand}\n" for number, hand in enumerate(hands))
    with tempfile.TemporaryDirectory() as folder:
        # The first run may compile the kernels.
        _annotate(Path(folder), rows, 1)
        small, _ = _annotate(Path(folder), rows, copies)
        large, megabytes = _annotate(Path(folder), rows, 10 * copies)
    few, many = copies * DISTINCT_ROWS, 10 * copies * DISTINCT_ROWS
    name = f"annotate, {many:,} CSV rows"
    yield Budget(f"{name} ({large:.1f} s) against {few:,} ({small:.1f} s)", large / small, 11, "×")
    yield Budget(f"{name}, peak memory", megabytes, 1000, "MB")
