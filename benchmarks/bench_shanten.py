"""Shanten and ukeire of a million hands: in SQL, and through the kernels."""

from collections.abc import Iterator
from functools import partial

import polars as pl

import handtables
from benchmarks.hands import WALLS, deal, mpsz
from benchmarks.peers import SAMPLE, parser_loop, xiangting_loop
from benchmarks.timing import Ratio, seconds
from handtables import mahjong

HANDS = 1_000_000
PARSER = "mahjong + xiangting"


def _sql(macro: str, size: int, target: float) -> Ratio:
    texts = mpsz(deal(HANDS, size, WALLS["random"]))
    with handtables.connect() as connection:
        connection.from_arrow(pl.DataFrame({"hand": texts}).to_arrow()).create("hands")
        ours = seconds(
            lambda: connection.sql(f"SELECT {macro}(hand) FROM hands").to_arrow_table()
        )
    baseline = HANDS * parser_loop(texts[:SAMPLE], with_tiles=macro == "ukeire")
    return Ratio(f"SQL {macro}, 1M strings", ours, PARSER, baseline, target)


def measure() -> Iterator[Ratio]:
    yield _sql("shanten", 14, 10)
    yield _sql("ukeire", 13, 4)
    for name, wall in WALLS.items():
        hands = deal(HANDS, 14, wall)
        ours = seconds(partial(mahjong.shanten, hands), repeats=7)
        baseline = HANDS * xiangting_loop(hands[:SAMPLE].tolist())
        yield Ratio(f"mahjong.shanten, 1M {name} arrays", ours, "xiangting", baseline, 40)
        texts = mpsz(hands)
        ours = seconds(partial(mahjong.shanten, pl.Series(texts)), repeats=7)
        baseline = HANDS * parser_loop(texts[:SAMPLE])
        yield Ratio(f"mahjong.shanten, 1M {name} strings", ours, PARSER, baseline, 100)
