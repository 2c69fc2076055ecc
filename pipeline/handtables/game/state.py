"""The table as one record, which kernels change and Python reads.

A row of counts has each kind, and then how many of each suit's fives are red.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.encoding import FIVES, RED, TILES, kind_of
from handtables.tiles.hand import Tiles
from handtables.tiles.rules import COPIES, KINDS, MAX_TURNS, MELDS
from handtables.tiles.scoring.rule_sets import RULES
from handtables.tiles.scoring.situation import MOST_INDICATORS

# One of the records below, or an array of them. A kernel reads their fields as attributes.
Record = Any
Counts = NDArray[np.uint8]

# The draws of a round, by the number of players.
WALLS = (0, 0, 0, 55, MAX_TURNS)
STARTING_SCORES = {4: 25_000, 3: 35_000}
# A game is called after its last wind.
LENGTHS = ("east", "south")
HALF_GAME = LENGTHS.index("south")
# Calls can give one seat more turns than its share of the wall.
MOST_TURNS = 40
MOST_KANS = 4

DISCARDED = np.dtype(
    [
        ("seat", "i1"),
        ("tile", "i1"),
        ("how", "i1"),  # FROM_HAND, TSUMOGIRI or NOT_TOLD
        ("declares", "?"),
        ("is_called", "?"),
    ]
)

PLAYER = np.dtype(
    [
        ("melds", "i8", MELDS),  # the moves that made them; an added kan has all four tiles
        ("discarded", "i8"),  # a mask of kinds
        ("passed", "i8"),  # the kinds that it let go by since its last discard, or since riichi
        ("score", "i4"),  # less its stick, from the discard that declares riichi
        ("held", "u1", TILES),  # the concealed tiles; none while it is hidden
        ("laid", "u1", TILES),  # its melds and its river
        ("meld_count", "i1"),
        ("calls", "i1"),  # the melds that open its hand
        ("norths", "i1"),
        ("turns", "i1"),  # the discards that it has made
        ("riichi_turn", "i1"),
        ("declares", "?"),  # between its call of riichi and the discard
        ("double_riichi", "?"),
        ("ippatsu", "?"),
        ("is_hidden", "?"),
        ("has_won", "?"),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("seats", PLAYER, 4),
        ("last", "i8"),  # the latest draw, discard, meld or north
        ("counters", "i2"),
        ("sticks", "i2"),  # those left from earlier rounds
        ("steps", "i2"),  # the discards that are listed
        ("discards", DISCARDED, COPIES * KINDS),
        ("face_up", "u1", TILES),  # all that everyone sees
        ("indicators", "u1", MOST_INDICATORS),
        ("indicator_count", "i1"),
        ("rules", RULES),
        ("players", "i1"),
        ("dealer", "i1"),
        ("round_wind", "i1"),  # from 0 for East
        ("last_wind", "i1"),  # of the game: a place in LENGTHS
        ("wall", "i1"),  # the draws that are left
        ("kans", "i1"),
        ("has_scores", "?"),
        ("has_number", "?"),  # whether `dealer` tells which hand of the wind this is
        ("is_interrupted", "?"),  # by a meld or a north, which ends the first go-round
        ("is_replacement", "?"),  # whether the latest draw was one
        ("is_over", "?"),
        ("is_won", "?"),
    ],
    align=True,
)


def counts_of(tiles: Iterable[int]) -> list[int]:
    counts = [0] * TILES
    for tile in tiles:
        counts[kind_of(tile)] += 1
        counts[tile] += tile >= RED
    return counts


def tiles_in(counts: Counts) -> Tiles:
    copies = counts.tolist()
    for red, five in enumerate(FIVES, RED):
        copies[five] -= copies[red]
    return tuple(tile for tile, count in enumerate(copies) if count for _ in range(count))
