"""Video poker for any pay table: pricing it, its strategy chart, its bankroll, and mistakes."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import Budget, run_process
from handtables.cards.decks import FIVE, STANDARD
from handtables.cards.video.shipped import SHIPPED
from handtables.poker.draw import spelled

HANDTABLES = (sys.executable, "-m", "handtables")
JACKS = "jacks_or_better_9_6"
# In a new process, so that the deck's deals are not yet worked out.
PRICE = """
import sys, time
from handtables import poker
from handtables.cards.video.shipped import SHIPPED
deck, pays = SHIPPED[sys.argv[1]]
for royal in (801, 802):
    started = time.perf_counter()
    poker.analyze_paytable({**pays, "royal_flush": royal}, deck.name)
    print(time.perf_counter() - started)
"""


def _pricing() -> Iterator[Budget]:
    for name in ("aces_and_eights_8_5", "deuces_and_joker"):
        runs = [subprocess.check_output([sys.executable, "-c", PRICE, name]).split() for _ in "123"]
        first, later = np.array(runs, float).min(axis=0) * 1000
        yield Budget(f"price a variant of {name}, first in a process", first, 500, "ms")
        yield Budget(f"price a variant of {name}, later", later, 500, "ms")


def _mistakes(count: int) -> Budget:
    random = np.random.default_rng(17)
    decks = np.tile(np.array(STANDARD.cards, np.int8), (count, 1))
    cards = random.permuted(decks, axis=1)[:, :FIVE].T.astype(np.int64)
    held = spelled(cards[::-1], random.random(cards.shape) < 0.5)
    with tempfile.TemporaryDirectory() as folder:
        given, out = Path(folder, "deals.csv"), Path(folder, "out.csv")
        pl.DataFrame({"cards": spelled(cards, True), "held": held}).write_csv(given)
        options = ("--paytable", JACKS, "--held-column", "held", "-o", out)
        command = (*HANDTABLES, "annotate", "poker", given, *options)
        took = min(run_process(command)[0] for _ in "12")
    return Budget(f"annotate poker --held-column, {count:,} deals", took, count / 100_000, "s")


def measure() -> Iterator[Budget]:
    yield from _pricing()
    slowest = max(run_process((*HANDTABLES, "strategy", name))[0] for name in SHIPPED)
    yield Budget("handtables strategy, the slowest shipped pay table", slowest, 10, "s")
    took = run_process((*HANDTABLES, "bankroll", JACKS, "--hands", 100_000))[0]
    yield Budget("handtables bankroll, 100,000 hands", took, 10, "s")
    yield _mistakes(1_000_000)
