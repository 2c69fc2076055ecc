"""`logs review`, the whole command, for one seat each of some self-play half-games."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget, seconds
from generators.log_writers import mjai_text
from handtables import play

GAMES = 5


def measure() -> Iterator[Budget]:
    calls, sizes = [], []
    with tempfile.TemporaryDirectory() as scratch:
        log, page = Path(scratch, "game.jsonl"), Path(scratch, "review.html")
        command = [sys.executable, "-m", "handtables", "logs", "review", log, "-o", page]
        for events in map(play.Match(["thumb"] * 4, seed=3).play, range(GAMES)):
            log.write_text(mjai_text(events))
            run = partial(subprocess.run, command, check=True, capture_output=True)
            calls.append(seconds(run, 2) / xiangting_call.__wrapped__() / 1e6)
            sizes.append(page.stat().st_size / 1e6)
    yield Budget("logs review, mean", sum(calls) / GAMES, 5, "million calls")
    yield Budget("logs review, slowest", max(calls), 5, "million calls")
    yield Budget("logs review, largest page", max(sizes), 2, "MB")
