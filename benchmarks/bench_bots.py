"""What a bot asks: one hand at a time, and every discard of a batch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from xiangting import PlayerCount, calculate_necessary_tiles

from benchmarks.peers import SAMPLE, xiangting_loop
from benchmarks.timing import Ratio, seconds
from generators.hands import WALLS, deal
from handtables import mahjong

HANDS = 1_000_000
PEER = "xiangting's loop over the tiles"


def _peer_discards(hand: list[int], four: PlayerCount = PlayerCount.FOUR) -> None:
    """Shanten and accepted tiles only: counting the ukeire would slow the peer further."""
    for tile, copies in enumerate(hand):
        if copies:
            hand[tile] -= 1
            calculate_necessary_tiles(hand, four)
            hand[tile] += 1


def _each(ask: Callable[[Any], object], hands: Sequence[Any]) -> float:
    def loop() -> None:
        for hand in hands:
            ask(hand)

    return seconds(loop, repeats=5) / len(hands)


def measure() -> Iterator[Ratio]:
    dealt = deal(HANDS, 14, WALLS["random"])
    arrays, lists = list(dealt[:SAMPLE]), dealt[:SAMPLE].tolist()
    for name, hands in (("array", arrays), ("list", lists)):
        ours, call = _each(mahjong.shanten, hands), xiangting_loop(lists)
        yield Ratio(f"mahjong.shanten, one {name}", ours, "xiangting", call, 1 / 1.5)
    loop = _each(_peer_discards, lists[: SAMPLE // 5])
    yield Ratio("mahjong.discards, one array", _each(mahjong.discards, arrays), PEER, loop, 3)
    ours = seconds(partial(mahjong.discards, dealt))
    yield Ratio("mahjong.discards, 1M arrays", ours, PEER, HANDS * loop, 30)
