"""Seeded hands to measure and test with."""

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import COPIES, KINDS, tiles_in_play
from handtables.tiles.shanten.targets import hand_keys
from handtables.tiles.text.writing import hand_texts

HONOURS = list(range(27, KINDS))
WALLS = {
    "random": tiles_in_play(4),
    "half-flush": [*range(9), *HONOURS],
    "full-flush": list(range(9)),
    "orphan": [0, 8, 9, 17, 18, 26, *HONOURS],
}


def deal(count: int, size: int, kinds: list[int], seed: int = 1) -> NDArray[np.uint8]:
    """Count arrays of hands dealt from a wall of these kinds of tile."""
    wall = np.repeat(np.array(kinds, np.uint8), COPIES)
    dealt = np.random.default_rng(seed).permuted(np.tile(wall, (count, 1)), axis=1)[:, :size]
    hands = np.zeros((count, KINDS), np.uint8)
    for tiles in dealt.T:
        hands[np.arange(count), tiles] += 1
    return hands


def mpsz(hands: NDArray[np.uint8]) -> list[str]:
    return hand_texts(hand_keys(hands)).to_list()
