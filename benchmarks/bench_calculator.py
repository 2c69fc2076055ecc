"""Omaha before the flop, the next card beside one equity, and a file of all-ins."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

from benchmarks.peers import xiangting_call
from benchmarks.timing import Budget, Ratio, run_process, seconds
from handtables import poker
from handtables.cards.decks import CARD_NAMES

NAMES = np.array(CARD_NAMES[:52])
ROWS = 1_000_000


def _median(work, cases) -> float:
    work(*cases[0])
    return median(seconds(partial(work, *case), 1) for case in cases[1:])


def measure() -> Iterator[Budget | Ratio]:
    decks = np.random.default_rng(1).permuted(
        np.tile(np.arange(52, dtype=np.int8), (ROWS, 1)), axis=1
    )
    texts = ["".join(NAMES[deck]) for deck in decks[:42]]
    for game, size in (("omaha", 4), ("omaha", 6), ("omaha_hi_lo", 4)):
        cases = [([own[: 2 * size], own[2 * size : 4 * size]],) for own in texts]
        calls = _median(partial(poker.equity, game=game), cases) / xiangting_call()
        yield Budget(f"{game}, {size} cards, heads-up before the flop", calls, 60_000, "calls")
    known = [([own[:4], own[4:8]], own[8:14]) for own in texts]
    ranges = [(["15%", "40%"], own[:6]) for own in texts]
    for name, cases, one in (
        ("hands", known, poker.equity),
        ("ranges", ranges, poker.range_equity),
    ):
        times = _median(poker.next_cards, cases), "one equity", _median(one, cases)
        yield Ratio(f"next_cards of two {name} on a flop", *times, 0.5)
    with tempfile.TemporaryDirectory() as out:
        file, cards = Path(out, "all_ins.csv"), [pl.Series(NAMES)[own] for own in decks.T[:4]]
        pl.DataFrame({"hand_1": cards[0] + cards[1], "hand_2": cards[2] + cards[3]}).write_csv(file)
        command = [
            sys.executable,
            "-m",
            "handtables",
            "annotate",
            "equity",
            file,
            "-o",
            f"{out}/out.csv",
        ]
        yield Budget(f"annotate equity, {ROWS:,} heads-up rows", run_process(command)[0], 5, "s")
