"""expected_scores with one upgrade, on one core. The baseline is mahjong-cpp in xiangting calls."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np

from benchmarks.peers import xiangting_call
from benchmarks.timing import Ratio, seconds
from generators.hands import WALLS, deal, mpsz
from handtables import mahjong

# What the median random hand costs that solver, by shanten, and the ratio that we want.
SOLVER_CALLS = {1: (2_100, 1), 2: (27_000, 5), 3: (660_000, 10)}
HANDS = 41


def _hand_seconds(hand: str, indicator: str) -> float:
    return seconds(partial(mahjong.expected_scores, hand, indicators=indicator))


def measure() -> Iterator[Ratio]:
    dealt = deal(20_000, 14, WALLS["random"])
    for shanten, (calls, target) in SOLVER_CALLS.items():
        chosen = dealt[np.flatnonzero(mahjong.shanten(dealt) == shanten)[:HANDS]]
        # Each hand's indicator is a tile that it does not hold.
        indicators = mpsz(np.eye(34, dtype=np.uint8)[chosen.argmin(axis=1)])
        ours = median(map(_hand_seconds, mpsz(chosen), indicators))
        name = f"expected_scores, {shanten}-shanten ({ours / xiangting_call():,.0f} calls)"
        yield Ratio(name, ours, f"{calls:,} xiangting calls", calls * xiangting_call(), target)
