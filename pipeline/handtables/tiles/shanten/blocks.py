"""The block formula: regular shanten is 8 - 2a - b - c for a best split of the hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, product
from typing import NamedTuple

from handtables.tiles.hand import Hand, Tiles, mpsz
from handtables.tiles.rules import COPIES, MELDS, suits
from handtables.tiles.shanten.targets import melds


@dataclass(frozen=True)
class Blocks:
    """`melds`, `partials` and `pair` are the formula's a, b and c; the rest are tiles in mpsz.

    `melds` counts called melds too, written or implied. `pair` is 1 with a pair, 0 with a spare
    tile that can still become the pair, and -1 with neither.
    """

    melds: int
    partials: int
    pair: int
    meld_tiles: tuple[str, ...]
    called_tiles: tuple[str, ...]
    partial_tiles: tuple[str, ...]
    pair_tiles: str
    spare_tiles: str

    @property
    def shanten(self) -> int:
        return 8 - 2 * self.melds - self.partials - self.pair

    @property
    def formula(self) -> str:
        pair = self.pair if self.pair >= 0 else f"({self.pair})"
        return f"8 - 2*{self.melds} - {self.partials} - {pair} = {self.shanten}"


class Split(NamedTuple):
    melds: tuple[Tiles, ...] = ()
    partials: tuple[Tiles, ...] = ()
    pair: Tiles = ()
    spare: Tiles = ()


@cache
def _completions(players: int) -> dict[Tiles, list[Tiles]]:
    """The melds that one, two or three tiles can grow into."""
    found: dict[Tiles, list[Tiles]] = {}
    for index, suit in enumerate(suits(players)):
        for ranks in melds(suit):
            meld = tuple(9 * index + rank for rank in ranks)
            for part in {part for size in (1, 2, 3) for part in combinations(meld, size)}:
                found.setdefault(part, []).append(meld)
    return found


def _without(tiles: Tiles, block: Tiles) -> Tiles:
    left = list(tiles)
    for tile in block:
        left.remove(tile)
    return tuple(left)


def _splits(tiles: Tiles, room: int, split: Split, players: int) -> Iterator[Split]:
    """Every way to add up to `room` melds and partial melds, and one pair, to a split."""
    if not tiles:
        yield split
        return
    first = tiles[0]
    near = [tile for tile in tiles[1:] if tile <= first + 2]
    for others in dict.fromkeys([*combinations(near, 2), *combinations(near, 1)]):
        block = (first, *others)
        if block not in _completions(players):
            continue
        left = _without(tiles, block)
        if block == (first, first) and not split.pair:
            yield from _splits(left, room, split._replace(pair=block), players)
        if room and len(block) == 3:
            yield from _splits(left, room - 1, split._replace(melds=(*split.melds, block)), players)
        elif room:
            grown = split._replace(partials=(*split.partials, block))
            yield from _splits(left, room - 1, grown, players)
    copies = tiles[: tiles.count(first)]
    yield from _splits(
        tiles[len(copies) :], room, split._replace(spare=split.spare + copies), players
    )


def _can_complete(split: Split, pair: int, room: int, players: int) -> bool:
    """Whether the blocks grow into a hand with no fifth copy.

    The formula takes for granted that a spare tile starts each missing meld, and with c = 0 the
    pair too.
    """
    missing = room - len(split.melds) - len(split.partials)
    heads = [(tile,) for tile in set(split.spare)] if pair == 0 else [()]
    for head in heads:
        for seeds in combinations(_without(split.spare, head), missing):
            parts = (*split.partials, *((seed,) for seed in seeds))
            for grown in product(*(_completions(players)[part] for part in parts)):
                used = Counter(chain(*split.melds, *grown, split.pair, 2 * head))
                if max(used.values(), default=0) <= COPIES:
                    return True
    return False


def best_split(hand: Hand, players: int) -> Blocks:
    """The split with the least shanten; then the most melds, a pair, and two-sided waits."""
    room = len(hand.concealed) // 3
    candidates = [
        (split, pair)
        for split in _splits(hand.concealed, room, Split(), players)
        for pair in ((1,) if split.pair else (0, -1))
    ]

    def merit(candidate: tuple[Split, int]) -> tuple[int, ...]:
        split, pair = candidate
        waits = sum(len(_completions(players)[partial]) for partial in split.partials)
        return 2 * len(split.melds) + len(split.partials) + pair, len(split.melds), pair > 0, waits

    candidates.sort(key=merit, reverse=True)
    split, pair = next(c for c in candidates if _can_complete(*c, room, players))
    return Blocks(
        melds=MELDS - room + len(split.melds),
        partials=len(split.partials),
        pair=pair,
        meld_tiles=tuple(map(mpsz, split.melds)),
        called_tiles=tuple(mpsz(meld.kinds) for meld in hand.melds),
        partial_tiles=tuple(map(mpsz, split.partials)),
        pair_tiles=mpsz(split.pair),
        spare_tiles=mpsz(split.spare),
    )
