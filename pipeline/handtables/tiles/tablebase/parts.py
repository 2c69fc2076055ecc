"""The parts of a hand, up to what cannot matter: a suit's mirror image, and which honour is which.

With three players 1m and 9m make no runs, so they are two more honours.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import COPIES, FULL_HAND, NUMBERS, suits
from handtables.tiles.shanten.patterns import LEVELS, WAYS, pattern_counts, suit_keys
from handtables.tiles.shanten.targets import pattern_keys, place_values, targets

# A hand is complete when all its parts have one of these bits.
REGULAR, SEVEN_PAIRS, THIRTEEN_ORPHANS = 1, 2, 4
# An honours' signature counts the kinds that are held once, twice, and so on, a decimal digit each.
SIGNS = (0, *(10**place for place in range(COPIES)))

Counts = NDArray[np.int8]


@dataclass(frozen=True)
class Part:
    """The classes of one size. The first axis of each array is the class."""

    counts: Counts  # of one pattern of the class
    deals: NDArray[np.float64]  # the ways to deal any pattern of it
    forms: NDArray[np.uint8]
    drawn: NDArray[np.int32]  # by tile: the class after a draw, or 0 if there is no copy left
    live: NDArray[np.float32]  # by tile
    discarded: NDArray[np.int32]  # by tile: the class after a discard, or -1

    def __len__(self) -> int:
        return len(self.counts)


def real_suits(players: int) -> int:
    return suits(players).count(NUMBERS)


def honor_kinds(players: int) -> int:
    return sum(len(suit.ranks) for suit in suits(players) if not suit.has_runs)


def _numbered(sizes: NDArray[Any]) -> NDArray[np.int32]:
    """Each one's place among those of its size."""
    numbers = np.zeros(len(sizes), np.int32)
    for size in range(FULL_HAND + 1):
        numbers[sizes == size] = np.arange(np.count_nonzero(sizes == size))
    return numbers


@cache
def _suit_patterns() -> tuple[Counts, NDArray[np.int32]]:
    """One pattern of each class, and the class of every key."""
    counts = pattern_counts(suit_keys(NUMBERS), NUMBERS).T
    keys, mirrored = pattern_keys(counts), pattern_keys(counts[:, ::-1])
    first = keys <= mirrored
    by_key = np.zeros(LEVELS**NUMBERS.width, np.int32)
    by_key[keys[first]] = by_key[mirrored[first]] = _numbered(counts[first].sum(axis=1))
    return counts[first], by_key


def signatures(counts: Counts) -> NDArray[Any]:
    found: NDArray[Any] = np.array(SIGNS)[counts].sum(axis=-1)
    return found


@cache
def _honor_patterns() -> tuple[Counts, NDArray[np.int32]]:
    """Fewest kinds first, so that seven honours and nine number their classes alike."""
    falling = combinations_with_replacement(range(COPIES, -1, -1), honor_kinds(3))
    held = (counts for counts in falling if sum(counts) <= FULL_HAND)
    counts = np.array(sorted(held, key=lambda counts: -counts.count(0)), np.int8)
    by_signature = np.zeros(10 * SIGNS[-1], np.int32)
    by_signature[signatures(counts)] = _numbered(counts.sum(axis=1))
    return counts, by_signature


def suit_classes() -> NDArray[np.int32]:
    """By a pattern's key: its class among those of its size."""
    return _suit_patterns()[1]


def honor_classes() -> NDArray[np.int32]:
    """The same by signature."""
    return _honor_patterns()[1]


def _forms(counts: Counts, is_regular: Any, orphans: NDArray[np.bool_]) -> NDArray[np.uint8]:
    is_pairs = np.isin(counts, (0, 2)).all(axis=1)
    is_orphans = ((counts > 0) == orphans).all(axis=1)
    bits = REGULAR * is_regular + SEVEN_PAIRS * is_pairs + THIRTEEN_ORPHANS * is_orphans
    return np.asarray(bits, np.uint8)


@cache
def suit(size: int) -> Part:
    patterns, by_key = _suit_patterns()
    counts = patterns[patterns.sum(axis=1) == size]
    keys, places = pattern_keys(counts), place_values(NUMBERS.width)
    complete = pattern_keys(np.concatenate(targets(NUMBERS)))
    images = np.where((counts == counts[:, ::-1]).all(axis=1), 1.0, 2.0)
    return Part(
        counts,
        WAYS[counts].prod(axis=1) * images,
        _forms(counts, np.isin(keys, complete), np.isin(NUMBERS.ranks, NUMBERS.orphans)),
        by_key[(keys[:, None] + places) * (counts < COPIES)],
        (COPIES - counts).astype(np.float32),
        np.where(counts > 0, by_key[(keys[:, None] - places) * (counts > 0)], -1),
    )


@cache
def honors(size: int, players: int) -> Part:
    (patterns, by_signature), kinds = _honor_patterns(), honor_kinds(players)
    counts = patterns[patterns[:, :kinds].sum(axis=1) == size]
    counts = counts[~counts[:, kinds:].any(axis=1), :kinds]
    # Kinds that are held equally often are one move, and the first stands for them all.
    alike = (counts[:, :, None] == counts[:, None, :]).sum(axis=2)
    leads = np.diff(counts, axis=1, prepend=-1) != 0
    orders = [
        factorial(kinds) / prod(map(factorial, own[at]))
        for own, at in zip(alike, leads, strict=True)
    ]
    one = np.eye(kinds, dtype=np.int8)
    more, fewer = (np.clip(counts[:, None] + step, 0, COPIES) for step in (one, -one))
    is_regular = np.isin(counts, (0, 2, 3)).all(axis=1) & ((counts == 2).sum(axis=1) <= 1)
    return Part(
        counts,
        WAYS[counts].prod(axis=1) * np.array(orders),
        _forms(counts, is_regular, np.ones(kinds, np.bool_)),
        by_signature[signatures(more)] * (counts < COPIES),
        ((COPIES - counts) * alike * leads).astype(np.float32),
        np.where(leads & (counts > 0), by_signature[signatures(fewer)], -1),
    )
