"""Every pattern of one suit, with its distance to each share of a complete hand."""

from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import COPIES, FULL_HAND, SHARES, Suit
from handtables.tiles.shanten.targets import pattern_keys, place_values, targets

Grid = NDArray[np.int8]
Masks = NDArray[np.int16]

# The distance to a share that a suit cannot make, such as three melds from 1m and 9m alone.
UNREACHABLE = 50
LEVELS = COPIES + 1
# To deal so many of the four copies of a tile.
WAYS = np.array([1, 4, 6, 4, 1], np.int64)


@dataclass(frozen=True)
class Patterns:
    """The patterns of up to fourteen tiles, by key. The last axis of each array is the pattern."""

    suit: Suit
    keys: NDArray[np.int32]
    counts: Grid  # by rank
    distances: Grid  # by share
    accepted: Masks  # by share: the ranks that lower the distance when drawn
    spare: Masks  # by share: the held ranks that can go without raising it

    def figures(self) -> dict[str, Grid]:
        """The size, and what seven pairs and thirteen orphans depend on. Each adds across suits."""
        orphans = self.counts[list(self.suit.orphans)]
        parts = {
            "tiles": self.counts,
            "kinds": self.counts >= 1,
            "pairs": self.counts >= 2,
            "orphan_kinds": orphans >= 1,
            "orphan_pairs": orphans >= 2,
        }
        return {name: np.add.reduce(part, dtype=np.int8) for name, part in parts.items()}

    def held(self, copies: int) -> Masks:
        """The ranks held at least `copies` times."""
        bits = np.arange(self.suit.width, dtype=np.int16)[:, None]
        mask: Masks = ((self.counts >= copies) << bits).sum(axis=0, dtype=np.int16)
        return mask

    def deals(self) -> NDArray[np.int64]:
        """The ways to deal each pattern when the four copies of a tile are told apart."""
        ways: NDArray[np.int64] = WAYS[self.counts].prod(axis=0)
        return ways


def relax_tile(distances: Grid) -> None:
    """Let hands differ from their target in the tile of axis 1.

    A missing copy costs one draw, a spare one nothing.
    """
    for count in reversed(range(COPIES)):
        np.minimum(distances[:, count], distances[:, count + 1] + 1, out=distances[:, count])
    for count in range(COPIES):
        np.minimum(distances[:, count + 1], distances[:, count], out=distances[:, count + 1])


def distance_grid(goals: Grid) -> Grid:
    """For every key, the fewest tiles that its pattern lacks from one of the goals."""
    width = goals.shape[1]
    grid = np.full(LEVELS**width, UNREACHABLE, np.int8)
    grid[pattern_keys(goals)] = 0
    # Sweep half of the tiles, then swap the halves: every sweep runs over long contiguous rows.
    for half in (width // 2, width - width // 2):
        for tile in range(half):
            relax_tile(grid.reshape(LEVELS**tile, LEVELS, -1))
        grid = grid.reshape(LEVELS**half, -1).T.ravel()
    return grid


def suit_keys(suit: Suit) -> NDArray[np.int32]:
    absent = np.array([0] + [FULL_HAND + 1] * COPIES, np.int16)
    present = np.arange(LEVELS, dtype=np.int16)
    axes = [present if rank in suit.ranks else absent for rank in reversed(range(suit.width))]
    sizes = reduce(np.add.outer, axes)
    return np.flatnonzero(sizes <= FULL_HAND).astype(np.int32)


def pattern_counts(keys: NDArray[np.int32], suit: Suit) -> Grid:
    """[rank, pattern]"""
    return np.array([keys // place % LEVELS for place in place_values(suit.width)], np.int8)


@cache
def patterns(suit: Suit) -> Patterns:
    keys = suit_keys(suit)
    places = place_values(suit.width)
    counts = pattern_counts(keys, suit)
    grid = np.stack([distance_grid(goals) for goals in targets(suit)], axis=1)
    distances = grid.take(keys, axis=0)
    accepted = np.zeros((len(keys), len(SHARES)), np.int16)
    spare = np.zeros_like(accepted)
    for rank in suit.ranks:
        bit = np.int16(1 << rank)
        drawn = grid.take(keys + places[rank] * (counts[rank] < COPIES), axis=0)
        accepted |= (drawn < distances) * bit
        discarded = grid.take(keys - places[rank] * (counts[rank] > 0), axis=0)
        spare |= (discarded == distances) * bit
    found = Patterns(suit, keys, counts, distances.T.copy(), accepted.T.copy(), spare.T.copy())
    np.bitwise_and(found.spare, found.held(1), out=found.spare)
    return found
