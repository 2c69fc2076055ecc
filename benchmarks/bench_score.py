"""Scoring a million rows of text, beside the peers' loops over inputs that are already prepared."""

from collections.abc import Iterator
from itertools import islice

import polars as pl
from mahjong.hand_calculating.hand import HandCalculator
from riichienv._riichienv import HandEvaluator

from benchmarks.peers import SAMPLE
from benchmarks.timing import Ratio, seconds
from generators.wins import wins
from handtables import mahjong
from handtables.tiles.scoring.rule_sets import Rules

ROWS = 1_000_000


def measure() -> Iterator[Ratio]:
    dealt = wins(ROWS)
    sample = list(islice(dealt, SAMPLE))
    frames = [pl.DataFrame([win.row() for win in sample])]
    while some := [win.row() for win in islice(dealt, SAMPLE)]:
        frames.append(pl.DataFrame(some))
    frame, name = pl.concat(frames, rechunk=True), f"mahjong.scores, {ROWS:,} rows of text"
    ours = seconds(lambda: mahjong.scores(frame), repeats=5)

    prepared = [win.for_riichienv() for win in sample]
    peer = seconds(lambda: [HandEvaluator(*hand).calc(*win).han for hand, win in prepared])
    yield Ratio(name, ours, "riichienv", peer * ROWS / SAMPLE, 2)

    given = [win.for_mahjong(Rules()) for win in sample[: SAMPLE // 10]]
    peer = seconds(lambda: [HandCalculator.estimate_hand_value(**win).han for win in given])
    yield Ratio(name, ours, "mahjong", peer * ROWS / len(given), 80)
