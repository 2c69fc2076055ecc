"""win_chances on one core. The baseline is mahjong-win-prob (C++), in xiangting calls."""

from collections.abc import Iterator

import numpy as np

from benchmarks.peers import xiangting_call
from benchmarks.timing import Ratio, seconds
from generators.hands import WALLS, deal, mpsz
from handtables import mahjong

# What an average random hand costs that solver, by shanten, and the ratio that we want.
SOLVER_CALLS = {3: (2_000, 1), 4: (42_000, 3), 5: (1_100_000, 3)}
HANDS = 200


def measure() -> Iterator[Ratio]:
    dealt = deal(20_000, 14, WALLS["random"])
    for shanten, (calls, target) in SOLVER_CALLS.items():
        hands = mpsz(dealt[np.flatnonzero(mahjong.shanten(dealt) == shanten)[:HANDS]])
        ours = seconds(lambda hands=hands: [mahjong.win_chances(h) for h in hands]) / len(hands)
        name = f"win_chances, {shanten}-shanten ({ours / xiangting_call():,.0f} calls)"
        yield Ratio(name, ours, f"{calls:,} xiangting calls", calls * xiangting_call(), target)
