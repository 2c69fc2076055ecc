"""Hands in blocks, and the key that numbers each class of hands once.

A block holds the hands with given numbers of honours and of tiles in each suit. It is a matrix: a
column is a class of the longest suit, and a row is the rest of the hand. Of two suits that are as
long, the earlier has the higher class, so a row of such a block may own only its first columns.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations_with_replacement
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import DRAWING_SIZES, SUITS_BY_PLAYERS
from handtables.tiles.tablebase import parts
from handtables.tiles.tablebase.parts import Part

Classes = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Block:
    """The sizes of the parts. With three players the short suit is absent, and so always empty."""

    players: int
    honors: int
    short: int
    middle: int
    long: int

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        return self.honors, self.short, self.middle, self.long

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return parts.honors(self.honors, self.players), *map(parts.suit, self.sizes[1:])

    @property
    def axes(self) -> tuple[int, ...]:
        """The parts that are in play: 0 for the honours, 3 for the longest suit."""
        return 0, *range(4 - parts.real_suits(self.players), 4)

    @property
    def ties(self) -> int:
        """The suits that are as long as the longest, itself among them."""
        return sum(self.sizes[axis] == self.long for axis in self.axes[1:])

    @property
    def width(self) -> int:
        return len(self.parts[3])

    def row(self, honors: Classes, short: Classes, middle: Classes) -> Classes:
        shorts, middles = len(self.parts[1]), len(self.parts[2])
        if self.short < self.middle:
            return (honors * shorts + short) * middles + middle
        high, low = np.maximum(short, middle), np.minimum(short, middle)
        return np.asarray(honors * comb(shorts + 1, 2) + high * (high + 1) // 2 + low)

    @cached_property
    def rest(self) -> Classes:
        """Each row's classes: [axis, row]."""
        classes = np.indices([len(part) for part in self.parts[:3]], np.int32).reshape(3, -1)
        return classes if self.short < self.middle else classes[:, classes[1] >= classes[2]]

    @property
    def height(self) -> int:
        return int(self.rest.shape[1])

    @cached_property
    def owned(self) -> Classes:
        """How many of each row's columns have a key."""
        return self.rest[2] + 1 if self.middle == self.long else np.full(self.height, self.width)

    def _choices(self, shortest: int) -> int:
        """The classes of the suits that have at least this many tiles, taken together."""
        sizes = [size for size in self.sizes[1:] if size >= shortest]
        equal = ((len(parts.suit(size)), sizes.count(size)) for size in set(sizes))
        return prod(comb(classes + suits - 1, suits) for classes, suits in equal)

    @property
    def steps(self) -> tuple[int, int, int]:
        """What the rank of the honours, of the short suit and of the middle one count in a key."""
        return self._choices(0), self._choices(self.short + 1), self._choices(self.middle + 1)

    @property
    def hands(self) -> int:
        return len(self.parts[0]) * self._choices(0)


@cache
def blocks(players: int, tiles: int) -> tuple[Block, ...]:
    sizes = combinations_with_replacement(range(tiles + 1), parts.real_suits(players))
    suits = ((0, *own)[-3:] for own in sizes if sum(own) <= tiles)
    return tuple(Block(players, tiles - sum(three), *three) for three in suits)


@cache
def first_keys() -> dict[Block, int]:
    """The blocks of every game and size share one run of keys."""
    found, key = {}, 0
    for players in SUITS_BY_PLAYERS:
        for tiles in DRAWING_SIZES:
            for block in blocks(players, tiles):
                found[block], key = key, key + block.hands
    return found


def keys(players: int, tiles: int) -> range:
    first, *_, last = blocks(players, tiles)
    return range(first_keys()[first], first_keys()[last] + last.hands)


def rows_with(block: Block, wanted: range) -> tuple[slice, Classes]:
    """The rows that own any of these keys, and the place of each one's first among the keys."""
    ends = np.cumsum(block.owned) + (first_keys()[block] - wanted.start)
    starts = ends - block.owned
    rows = slice(int(np.searchsorted(ends, 0, "right")), int(np.searchsorted(starts, len(wanted))))
    return rows, starts[rows]


def blocks_with(players: int, tiles: int, wanted: range) -> list[Block]:
    first = first_keys()
    own = blocks(players, tiles)
    return [b for b in own if first[b] < wanted.stop and first[b] + b.hands > wanted.start]
