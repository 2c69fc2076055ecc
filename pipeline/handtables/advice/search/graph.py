"""The hands that a seat may come to hold, and the draws and calls that lead from one to another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.advice.outlook import CASES, EXPOSURES, HOPELESS
from handtables.advice.search.hands import HAND
from handtables.game.state import Record
from handtables.support.lanes import LANES, Floats

# A hand that has discarded. Its edges are draws from `first`, and claims on discards from `claims`.
# Those of a blend lead to nodes, and have their weights for copies.
NODE = np.dtype(
    [
        *((name, "u4") for name in ("first", "claims", "end")),
        ("first_step", "u4"),  # at which it can be held
        ("exposure", "f4", EXPOSURES),
        ("tsumo", "f4"),  # its weighted winning copies in riichi
        ("ron", "f4"),
        ("riichi", "i4"),  # its number among those that may declare, or -1
        ("is_ready", "?"),
        ("is_blend", "?"),
    ],
    align=True,
)
# `copies` are weighted by how readily they come. A win has its `kind`, and any other edge -1.
EDGE = np.dtype([("target", "u4"), ("copies", "f4"), ("kind", "i4")])
# A hand that must discard. It is a target, whose outlook is the best of its choices.
TURN = np.dtype([(name, "u4") for name in ("target", "first", "end", "first_step")])
CHOICE = np.dtype([("node", "u4"), ("kind", "u4")])
SIZES = np.dtype(
    [
        *((name, "i8") for name in ("nodes", "edges", "turns", "choices", "targets", "riichis")),
        ("roots", "i8"),  # the first nodes, which are the options' hands
        ("typical", "i8"),  # the first of the typical hands, or 0
        ("searches", "i8"),  # it counts up, which spares clearing the memo
    ]
)
# A win has a target for its self-draw and one for its ron, and then both with the han of the last
# tile or a replacement.
LUCKY, WIN_TARGETS = 2, 4
# The rows of a hand that may declare riichi: the sums of copies times outlook for each way to win,
# the same with that han, and its outlook in riichi in each case.
TSUMO, RON, IPPATSU_TSUMO, LUCKY_ROWS = 0, 1, 2, 4
WAITING = 2 * LUCKY_ROWS
RIICHI_ROWS = WAITING + len(CASES)
# No one hand adds more rows to any array.
MARGIN = 1500


class Graph(NamedTuple):
    sizes: Record  # one row
    nodes: Record
    edges: Record
    turns: Record
    choices: Record
    targets: Floats  # [target, case]: a win or a turn; the first is hopeless
    riichis: Floats  # [riichi, row]
    values: Floats  # [even or odd step, node, case]


class Hands(NamedTuple):
    """What growing a graph takes beside it."""

    by_node: Record
    memo: NDArray[np.int64]


def room_for(hands: int) -> tuple[Graph, Hands]:
    nodes = hands + 2 * MARGIN
    rows = (np.zeros(n * nodes, kind) for n, kind in ((1, NODE), (8, EDGE), (3, TURN), (6, CHOICE)))
    floats = (np.zeros(n * nodes * LANES, np.float32) for n in (20, RIICHI_ROWS, 4))
    graph = Graph._make((np.zeros(1, SIZES), *rows, *floats))
    graph.targets[: len(CASES) * LANES : LANES] = HOPELESS
    memo = np.zeros((1 << (4 * nodes).bit_length(), 2), np.int64)
    return graph, Hands(np.zeros(nodes, HAND), memo)
