"""range_equity on flops that do not repeat. The baseline is OMPEval in xiangting calls."""

from collections.abc import Iterator
from functools import partial
from random import Random
from statistics import median

from benchmarks.peers import xiangting_call
from benchmarks.timing import Ratio, seconds
from handtables import poker
from handtables.cards.decks import CARD_NAMES, STANDARD

TIGHT = "77+,ATs+,KTs+,QJs,AJo+,KQo"
WIDE = "22-99,AQs-A8s,A5s,A4s,K9s+,Q9s+,J9s+,T8s+,97s+,87s,76s,65s,AQo,AJo,KQo"
# The ranges, what OMPEval's enumeration takes, and the ratio that we want.
CASES = {
    "two ranges": ([TIGHT, WIDE], 21_800, 3),
    "random against random": (["random"] * 2, 1_390_000, 30),
    "three ranges": ([TIGHT, WIDE, "QQ+,AK"], 755_000, 1),
}
FLOPS = 41


def measure() -> Iterator[Ratio]:
    random = Random(1)
    for name, (ranges, calls, target) in CASES.items():
        flops = (random.sample(STANDARD.cards, 3) for _ in range(FLOPS + 1))
        boards = ("".join(CARD_NAMES[card] for card in flop) for flop in flops)
        _, *times = (seconds(partial(poker.range_equity, ranges, board), 1) for board in boards)
        baseline = f"{calls:,} xiangting calls", calls * xiangting_call()
        yield Ratio(f"range_equity on a flop, {name}", median(times), *baseline, target)
