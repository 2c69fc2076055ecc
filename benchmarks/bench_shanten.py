"""Shanten and ukeire of a million hands: in SQL, and through the kernels."""

from collections.abc import Iterator
from functools import partial

import polars as pl

import handtables
from benchmarks.peers import SAMPLE, parser_loop, xiangting_loop
from benchmarks.timing import Ratio, seconds
from generators.hands import WALLS, deal, mpsz, unsorted, with_melds
from handtables import mahjong

HANDS = 1_000_000
PARSER = "mahjong + xiangting"


def _sql(macro: str, kind: str, texts: list[str], target: float) -> Ratio:
    with handtables.connect() as connection:
        connection.from_arrow(pl.DataFrame({"hand": texts}).to_arrow()).create("hands")
        ours = seconds(connection.sql(f"SELECT {macro}(hand) FROM hands").to_arrow_table)
    # The parser knows no melds, so it is spared them.
    concealed = [text.partition(" ")[0] for text in texts[:SAMPLE]]
    baseline = HANDS * parser_loop(concealed, with_tiles=macro == "ukeire")
    return Ratio(f"SQL {macro}, 1M {kind} strings", ours, PARSER, baseline, target)


def measure() -> Iterator[Ratio]:
    dealt = deal(HANDS, 14, WALLS["random"])
    texts = mpsz(dealt)
    yield _sql("shanten", "sorted", texts, 10)
    yield _sql("shanten", "unsorted", unsorted(texts), 10)
    yield _sql("shanten", "tile-by-tile", unsorted(texts, by_tile=True), 10)
    yield _sql("shanten", "melded", with_melds(HANDS), 10)
    yield _sql("ukeire", "sorted", mpsz(deal(HANDS, 13, WALLS["random"])), 4)
    ours = seconds(partial(mahjong.shanten, dealt.astype("int64")), repeats=7)
    baseline = HANDS * xiangting_loop(dealt[:SAMPLE].tolist())
    yield Ratio("mahjong.shanten, 1M random int64 arrays", ours, "xiangting", baseline, 40)
    for name, wall in WALLS.items():
        hands = deal(HANDS, 14, wall)
        ours = seconds(partial(mahjong.shanten, hands), repeats=7)
        baseline = HANDS * xiangting_loop(hands[:SAMPLE].tolist())
        yield Ratio(f"mahjong.shanten, 1M {name} uint8 arrays", ours, "xiangting", baseline, 40)
        texts = mpsz(hands)
        ours = seconds(partial(mahjong.shanten, pl.Series(texts)), repeats=7)
        baseline = HANDS * parser_loop(texts[:SAMPLE])
        yield Ratio(f"mahjong.shanten, 1M {name} strings", ours, PARSER, baseline, 100)
