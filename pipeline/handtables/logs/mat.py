"""The state of a round as the replay's kernels hold it: its records, and the tiles in play."""

from typing import Any, NamedTuple

import numpy as np

from handtables.logs.events import HIDDEN
from handtables.logs.texts_kernel import Bytes
from handtables.tiles.rules import MAX_TURNS, MELDS

# Arrays of these records, whose fields a kernel reads as attributes.
Records = Any

ROUND = np.dtype(
    [(name, "i8") for name in ("first_move", "end_move", "last", "culprit")]
    + [
        (name, "i2")
        for name in ("players", "dealer", "wall", "steps", "kans", "indicators", "fault")
    ]
    + [(name, "?") for name in ("is_over", "is_won")]
    + [(name, "?") for name in ("interrupted", "replacement", "owes", "withheld")]
)
SEAT = np.dtype(
    [("waits", "i8")]
    + [
        (name, "i1")
        for name in ("turns", "melds", "calls", "norths", "riichi_turn", "deal_shanten")
    ]
    + [(name, "?") for name in ("hidden", "declares", "double", "ippatsu", "passed", "won")]
)
POSITION = np.dtype(
    [("round", "i4"), ("step", "i2"), ("ukeire", "i2"), ("best_ukeire", "i2")]
    + [(name, "i1") for name in ("seat", "turn", "wall", "shanten", "best_shanten", "tsumogiri")]
    + [(name, "i1") for name in ("discard", "drawn", "best_discard", "riichi_seats")]
    + [(name, "?") for name in ("hidden", "riichi", "in_riichi", "furiten", "dealt_in")]
)
# The columns of text: for each position, and for each seat of a round.
POSITION_TEXTS = ("hand", "seen", "river", "indicators", "waits")
SEAT_TEXTS = ("hand", "deal", "indicators")
HAND, SEEN, RIVER, INDICATORS, WAITS = range(len(POSITION_TEXTS))
DEAL, LAST_INDICATORS = 1, 2


class Mat(NamedTuple):
    """The tiles in play. A row of counts has each kind, and then how many of the fives are red."""

    held: Bytes  # [seat, counts]
    seen: Bytes  # [seat, counts]: face up, and not the seat's own melds or river, nor indicators
    melds: Bytes  # [seat, meld, counts]; its last place says whether it is a closed kan
    rivers: Bytes  # [seat, turn]
    indicators: Bytes
    face_up: Bytes
    known: Bytes  # the tiles that have left the wall, as far as the log shows
    spare: Bytes

    @staticmethod
    def empty() -> "Mat":
        width = HIDDEN + 1
        shapes = (4, width), (4, width), (4, MELDS, width), (4, 2 * MAX_TURNS), *[width] * 4
        return Mat(*(np.zeros(shape, np.uint8) for shape in shapes))
