"""The peers' loops. Their inputs are prepared outside the timing."""

from functools import cache

from mahjong.tile import TilesConverter
from xiangting import PlayerCount, calculate_necessary_tiles, calculate_replacement_number

from benchmarks.timing import seconds
from generators.hands import WALLS, deal

# A peer is timed on this many hands, and its time scaled to the benchmark's size.
SAMPLE = 100_000


def xiangting_loop(hands: list[list[int]]) -> float:
    """Seconds a hand."""
    four = PlayerCount.FOUR
    return seconds(lambda: [calculate_replacement_number(h, four) for h in hands]) / len(hands)


def parser_loop(texts: list[str], with_tiles: bool = False) -> float:
    """Seconds a hand for the `mahjong` package's parser feeding xiangting."""
    four, parse = PlayerCount.FOUR, TilesConverter.one_line_string_to_34_array
    answer = calculate_necessary_tiles if with_tiles else calculate_replacement_number
    return seconds(lambda: [answer(parse(text), four) for text in texts]) / len(texts)


@cache
def xiangting_call() -> float:
    """The seconds of one look-up on a random hand."""
    return xiangting_loop(deal(SAMPLE, 14, WALLS["random"]).tolist())
