"""Targets: what one suit can hold in a complete regular hand."""

from functools import cache
from itertools import chain, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import COPIES, KINDS, SHARES, Suit

Block = tuple[int, ...]


def melds(suit: Suit) -> list[Block]:
    runs: list[Block] = [(r, r + 1, r + 2) for r in suit.ranks[:-2]] if suit.has_runs else []
    return runs + [(r, r, r) for r in suit.ranks]


@cache
def targets(suit: Suit) -> tuple[NDArray[np.int8], ...]:
    """For each share, the distinct count vectors that make it without a fifth copy."""
    single = np.eye(suit.width, dtype=np.int8)
    meld_counts = np.array([single[list(meld)].sum(axis=0) for meld in melds(suit)], np.int8)
    result = []
    for meld_count, pair in SHARES:
        choices = list(combinations_with_replacement(range(len(meld_counts)), meld_count))
        chosen = np.fromiter(chain.from_iterable(choices), int).reshape(len(choices), meld_count)
        counts = meld_counts[chosen].sum(axis=1, dtype=np.int8)
        if pair:
            counts = (counts[:, None] + 2 * single[list(suit.ranks)]).reshape(-1, suit.width)
        counts = counts[counts.max(axis=1) <= COPIES]
        result.append(counts[np.unique(pattern_keys(counts), return_index=True)[1]])
    return tuple(result)


def place_values(width: int) -> NDArray[np.int32]:
    return (COPIES + 1) ** np.arange(width, dtype=np.int32)


def pattern_keys(counts: NDArray[np.int8]) -> NDArray[np.int32]:
    """A pattern's key is its counts read in base five, rank 1 the lowest digit."""
    return counts @ place_values(counts.shape[-1])


def hand_keys(hands: NDArray[np.uint8]) -> NDArray[np.int32]:
    """The four suits' keys for each row of 34 counts."""
    suits = [hands[:, first : first + 9].view(np.int8) for first in range(0, KINDS, 9)]
    return np.stack([pattern_keys(counts) for counts in suits], axis=1)
