"""Seeded hands to measure and test with."""

import re
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.hand import counts, read_kinds
from handtables.tiles.hand import mpsz as tiles_text
from handtables.tiles.rules import COPIES, KINDS, TILE_NAMES, tiles_in_play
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


def unsorted(texts: list[str], by_tile: bool = False, seed: int = 1) -> list[str]:
    """With each suit's digits shuffled, or as single tiles in the order of the draw."""
    random = Random(seed)

    def shuffled(items: Sequence[str]) -> str:
        return "".join(random.sample(items, len(items)))

    if by_tile:
        return [shuffled([TILE_NAMES[tile] for tile in read_kinds(text)]) for text in texts]
    return [re.sub(r"\d+", lambda digits: shuffled(digits[0]), text) for text in texts]


def with_melds(count: int, seed: int = 1) -> list[str]:
    """Hands that must discard, with one to three called runs and triplets."""
    runs = [(tile, tile + 1, tile + 2) for tile in range(27) if tile % 9 < 7]
    melds = runs + [(tile,) * 3 for tile in range(KINDS)]
    names = np.array([f" [{tiles_text(meld)}]" for meld in melds], object)
    tiles, texts = np.array([counts(meld) for meld in melds]), []
    for called in (1, 2, 3):
        hands = deal(count, 14 - 3 * called, WALLS["random"], seed + called)
        chosen = np.random.default_rng(seed).integers(len(melds), size=(count, called))
        fits = (hands + sum(tiles[one] for one in chosen.T)).max(axis=1) <= COPIES
        texts += list(np.array(mpsz(hands[fits]), object) + names[chosen[fits]].sum(axis=1))
    return Random(seed).sample(texts, count)
