"""What a bot asks: one hand at a time, and every discard of a batch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from xiangting import PlayerCount, calculate_necessary_tiles

from benchmarks.peers import SAMPLE, xiangting_call, xiangting_loop
from benchmarks.timing import Budget, Ratio, seconds
from generators.hands import WALLS, deal
from generators.selfplay import play
from handtables import mahjong
from handtables.play import Seat

HANDS, GAMES = 1_000_000, 50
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


def _seat() -> Budget:
    events = [event for seed in range(GAMES) for event in play(seed)]
    seat = Seat(0)
    each = _each(lambda event: (seat.see(event), seat.legal), events)
    return Budget("play.Seat, an event and its legal moves", each / xiangting_call(), 20, "calls")


def measure() -> Iterator[Ratio | Budget]:
    yield _seat()
    dealt = deal(HANDS, 14, WALLS["random"])
    arrays, lists = list(dealt[:SAMPLE]), dealt[:SAMPLE].tolist()
    for name, hands in (("array", arrays), ("list", lists)):
        ours, call = _each(mahjong.shanten, hands), xiangting_loop(lists)
        yield Ratio(f"mahjong.shanten, one {name}", ours, "xiangting", call, 1 / 1.5)
    loop = _each(_peer_discards, lists[: SAMPLE // 5])
    yield Ratio("mahjong.discards, one array", _each(mahjong.discards, arrays), PEER, loop, 3)
    ours = seconds(partial(mahjong.discards, dealt))
    yield Ratio("mahjong.discards, 1M arrays", ours, PEER, HANDS * loop, 30)
