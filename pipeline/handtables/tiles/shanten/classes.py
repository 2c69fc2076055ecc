"""Distance classes. Few distance vectors occur, so merging two suits is one look-up."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import HONORS, MELDS, NUMBERS, SHARES, TERMINALS, Suit
from handtables.tiles.shanten.patterns import UNREACHABLE, Grid, patterns

# The ways in which two suits make a share together, as (left, right, both).
SPLITS = [
    (left, right, SHARES.index(both))
    for left, (left_melds, left_pair) in enumerate(SHARES)
    for right, (right_melds, right_pair) in enumerate(SHARES)
    if (both := (left_melds + right_melds, left_pair + right_pair)) in SHARES
]


@dataclass(frozen=True)
class Classes:
    distances: Grid  # [share, class]
    merged: NDArray[np.int16]  # [left, right]: the class of both together
    # [melds, left, right]: the shares that `left` takes in the nearest hands with that many melds
    shares: NDArray[np.int16]

    def of(self, distances: Grid) -> NDArray[np.int16]:
        return np.searchsorted(_codes(self.distances), _codes(distances)).astype(np.int16)

    def regular_shanten(self) -> Grid:
        """As [melds, class], for a hand that needs that many melds and a pair."""
        shanten: Grid = self.distances[SHARES.index((0, 1)) :] - 1
        return shanten


def _codes(distances: Grid) -> NDArray[np.int64]:
    codes = np.zeros(distances.shape[1:], np.int64)
    for distance in distances:
        codes = codes * (UNREACHABLE + 1) + distance
    return codes


def _distinct(distances: Grid) -> Grid:
    codes = np.unique(_codes(distances))
    places = (UNREACHABLE + 1) ** np.arange(len(SHARES))[::-1, None]
    return (codes // places % (UNREACHABLE + 1)).astype(np.int8)


def merge_all(distances: Grid) -> Grid:
    """The min-plus convolution of every pair of vectors, as [share, left, right]."""
    count = distances.shape[1]
    merged = np.full((len(SHARES), count, count), UNREACHABLE, np.int8)
    for left, right, both in SPLITS:
        np.minimum(merged[both], distances[left][:, None] + distances[right], out=merged[both])
    return merged


@cache
def classes() -> Classes:
    """The vectors of all suits and of all their merges."""
    found = [patterns(suit).distances for suit in (NUMBERS, HONORS, TERMINALS)]
    distances = _distinct(np.hstack(found))
    while True:
        merged = merge_all(distances)
        wider = _distinct(np.hstack([distances, merged.reshape(len(SHARES), -1)]))
        if wider.shape == distances.shape:
            break
        distances = wider
    shares = np.zeros((MELDS + 1, *merged.shape[1:]), np.int16)
    for left, right, both in SPLITS:
        melds, pair = SHARES[both]
        if pair:
            is_nearest = distances[left][:, None] + distances[right] == merged[both]
            shares[melds] |= is_nearest * np.int16(1 << left)
    merged_classes = np.searchsorted(_codes(distances), _codes(merged)).astype(np.int16)
    return Classes(distances, merged_classes, shares)


@cache
def pattern_classes(suit: Suit) -> NDArray[np.int16]:
    return classes().of(patterns(suit).distances)
