"""The hands that a seat may come to hold, and what the rest of the round may bring them.

An *outlook* is a row of eight figures, all of them means over the ways in which the round can end.
Every choice takes the outlook with the higher merit.
"""

from typing import NamedTuple

import numpy as np

from handtables.game.state import Record
from handtables.support.lanes import LANES, Floats
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.yaku import YAKUMAN

# The changes of the final rank and of the score; the chance to win, and the points won; the chances
# to deal in, to fold, and to be ready at an exhaustive draw.
MERIT, RANK, POINTS, WIN, WON, DEAL_IN, FOLDS, TENPAI = range(LANES)
HOPELESS = -1e12

# Each figure has a value for the table as it is, and one for after a further riichi.
AS_IT_IS, THREATENED = TABLES = range(2)
# And some have one for the seat's own riichi.
FREE, DECLARED = STANCES = range(2)
# A drawn tile that is thrown back is among the safest third of the unseen tiles, and so on.
THIRDS = 3
# Stands for a discard that the model does not name.
ANY_KIND = KINDS

# The seat's wins go by mode: plain, in riichi, or within a go-round of declaring it. Their han go
# up to a counted yakuman, then one and two real ones. Their fu go by tens, seven pairs first.
MODES, HANS, FU_PLACES = 3, YAKUMAN + 3, 12

# A hand that has discarded. Its edges are draws from `first`, and claims on discards from `claims`.
NODE = np.dtype(
    [(name, "u4") for name in ("first", "claims", "end")]
    + [("exposure", "f4", len(TABLES)), ("tsumo", "f4"), ("ron", "f4")]
    + [("riichi", "i4"), ("is_ready", "?")],
    align=True,
)
# `copies` are weighted by how readily they come. A win has its `kind`, and any other edge -1.
EDGE = np.dtype([("place", "u4"), ("copies", "f4"), ("kind", "i4")])
# A hand that must discard. Its place takes the best of its choices, and of the place `start`.
MEETING = np.dtype([(name, "u4") for name in ("place", "start", "first", "end")])
CHOICE = np.dtype([("node", "u4"), ("kind", "u4")])
SIZES = np.dtype(
    [(name, "i8") for name in ("nodes", "edges", "meetings", "choices", "places", "riichis")]
)
# The rows of a hand that may declare riichi: the sums of copies times outlook for each way to win,
# and its outlook in riichi at each table.
TSUMO, RON, IPPATSU_TSUMO, IPPATSU_RON, FIXED = range(5)
RIICHI_ROWS = FIXED + len(TABLES)
# What is found of a first node: with no riichi yet, declaring it, and in it past ippatsu.
SILENT, DECLARING, IN_RIICHI = FINDINGS = range(3)


def first_only(expected: float) -> float:
    """Of the tiles that are offered in one step, the share that comes first: (1 - e^-x) / x."""
    return 1 / (1 + expected / 2 + expected * expected / 6)


class Graph(NamedTuple):
    sizes: Record  # one row
    nodes: Record
    edges: Record
    meetings: Record
    choices: Record
    places: Floats  # [place, table]; the first is hopeless
    riichis: Floats  # [riichi, row]
    values: Floats  # [even or odd step, node, table]

    @staticmethod
    def room(nodes: int) -> "Graph":
        rows = (
            np.zeros(n * nodes, kind)
            for n, kind in ((1, NODE), (8, EDGE), (3, MEETING), (6, CHOICE))
        )
        floats = (np.zeros(n * nodes * LANES, np.float32) for n in (12, RIICHI_ROWS, 4))
        graph = Graph._make((np.zeros(1, SIZES), *rows, *floats))
        graph.places[: len(TABLES) * LANES : LANES] = HOPELESS
        return graph


class Forecast(NamedTuple):
    """A step is the other seats' turns and then a draw. The last step has no draw.

    A harm is the chance to deal in times the outlook of doing so, so it holds that chance too.
    """

    draws: Floats  # [step]: the chance of one copy
    claims: Floats  # [step, stance, table]: that of one weighted copy among the others' discards
    threats: Floats  # [step, stance]: the chance of a further riichi
    ends: Floats  # [step, stance, table]: the chance that another seat wins from elsewhere
    lasting: Floats  # [step]: the share of a fold's exposure that the round lasts for
    ended: Floats  # [step, stance, table]: `ends` times its outlook
    harms: Floats  # [step, table, kind or ANY_KIND]
    thrown: Floats  # [step, table, third; then any tile, in riichi]
    exposed: Floats  # [step, table]: the mean harm from today's opponents, and from a new riichi
    drawn: Floats  # [not ready, ready or in riichi, table]: at an exhaustive draw

    @staticmethod
    def zeros(steps: int) -> "Forecast":
        rows = (4, 2 * (ANY_KIND + 1), 2 * (THIRDS + 1), 2)
        sizes = (steps * own for own in (1, 4, 2, 4, 1, *(LANES * count for count in rows)))
        return Forecast._make(np.zeros(size, np.float32) for size in (*sizes, 6 * LANES))
