"""Seeded hands, and xiangting's answers for them."""

from functools import cache

import numpy as np
import xiangting

from generators.hands import WALLS, deal
from handtables.tiles.rules import HAND_SIZES, TILE_NAMES, tiles_in_play

PLAYERS = {4: xiangting.PlayerCount.FOUR, 3: xiangting.PlayerCount.THREE}


@cache
def awkward_hands(players, each=12):
    """Hands of every size. Most come from a few kinds, so they are rich in four copies."""
    in_play, random = tiles_in_play(players), np.random.default_rng(players)
    walls = [[tile for tile in wall if tile in in_play] for wall in WALLS.values()]
    walls += [in_play[start : start + 5] for start in range(0, len(in_play) - 4, 3)]
    walls += [random.choice(in_play, kinds, replace=False).tolist() for kinds in (4, 4, 5, 6, 7, 8)]
    walls += [[0, 8, 27, 28], [9, 27, 28, 29], [27, 28, 29, 30]]
    hands = [
        deal(each, size, wall, seed=size + index)
        for size in HAND_SIZES
        for index, wall in enumerate(walls)
        if 4 * len(wall) >= size
    ]
    return np.unique(np.vstack(hands), axis=0)


def peer_shanten(counts, players=4):
    return xiangting.calculate_replacement_number(list(counts), PLAYERS[players]) - 1


def _tiles(flags):
    return [tile for tile in range(34) if flags >> tile & 1]


def peer_accepted(counts, players=4):
    return _tiles(xiangting.calculate_necessary_tiles(list(counts), PLAYERS[players])[1])


def peer_spare(counts, players=4):
    return _tiles(xiangting.calculate_unnecessary_tiles(list(counts), PLAYERS[players])[1])


def changed(counts, tile, by):
    return (*counts[:tile], counts[tile] + by, *counts[tile + 1 :])


def peer_discards(counts, players=4):
    """(discard, shanten, accepted tiles, ukeire), best first."""
    options = []
    for tile in np.flatnonzero(counts):
        left = changed(counts, tile, -1)
        accepted = peer_accepted(left, players)
        ukeire = sum(4 - counts[drawn] for drawn in accepted)
        options.append((TILE_NAMES[tile], peer_shanten(left, players), accepted, ukeire))
    return sorted(options, key=lambda option: (option[1], -option[3]))
