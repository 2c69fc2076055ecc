"""A graph that is written down, not grown: for hands that are known only by a few figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from handtables.game.advice import solve_kernel
from handtables.game.advice.graph import (
    ANY_KIND,
    CHOICE,
    EDGE,
    FINDINGS,
    FOLDS,
    FU_PLACES,
    HANS,
    HOPELESS,
    MEETING,
    NODE,
    RIICHI_ROWS,
    SIZES,
    Forecast,
    Graph,
)
from handtables.support.jit import directly
from handtables.support.lanes import LANES, Floats

_FOLDING = np.eye(LANES, dtype=np.float32)[FOLDS]

# An edge is its place and its copies. A prize is the share of each row of `Payoffs.wins`.
Edges = Sequence[tuple[int, float]]
Prize = dict[int, float]


def solved(graph: Graph, ahead: Forecast, first: int) -> Floats:
    """The outlooks of the first nodes, as [node, finding, lane]."""
    out = np.empty((first, len(FINDINGS), LANES), np.float32)
    directly(solve_kernel.solve, graph, ahead, _FOLDING, out.ravel())
    return out


def prize(mode: int, tsumo: bool, han: float, fu: int) -> Prize:
    """A part of a han is that chance of one more."""
    whole, part = divmod(han, 1)
    row = ((2 * mode + tsumo) * HANS + int(whole)) * FU_PLACES + fu // 10
    return {row: 1 - part, row + FU_PLACES: part} if part else {row: 1.0}


@dataclass
class Sketch:
    nodes: list[tuple[object, ...]] = field(default_factory=list)
    edges: list[tuple[int, float, int]] = field(default_factory=list)
    meetings: list[tuple[int, int, int, int]] = field(default_factory=list)
    choices: list[tuple[int, int]] = field(default_factory=list)
    places: list[Prize] = field(default_factory=lambda: [{}])
    riichis: list[Prize] = field(default_factory=list)

    def win(self, paid: Prize) -> int:
        self.places.append(paid)
        return len(self.places) - 1

    def meeting(self, nodes: Sequence[int], start: int = 0) -> int:
        first = len(self.choices)
        self.choices += [(node, ANY_KIND) for node in nodes]
        self.meetings.append((self.win({}), start, first, len(self.choices)))
        return len(self.places) - 1

    def hand(
        self,
        draws: Edges = (),
        claims: Edges = (),
        is_ready: bool = False,
        riichi: Sequence[tuple[float, Prize]] = (),
        exposure: float = 1.0,
    ) -> int:
        """`riichi` has the copies and the prize of each way to win in it, in the graph's order."""
        first, place = len(self.edges), len(self.riichis) // RIICHI_ROWS if riichi else -1
        self.edges += [(*edge, -1) for edge in (*draws, *claims)]
        copies = [own for own, _ in riichi[:2]] or [0, 0]
        self.nodes.append(
            (first, first + len(draws), len(self.edges), exposure, *copies, place, is_ready)
        )
        self.riichis += [{row: n * share for row, share in paid.items()} for n, paid in riichi]
        self.riichis += [{}] * (-len(self.riichis) % RIICHI_ROWS)
        return len(self.nodes) - 1


class Sketched:
    """A finished sketch, to be solved for any forecast and payoffs."""

    def __init__(self, sketch: Sketch) -> None:
        rows: Sequence[Sequence[object]] = (
            sketch.nodes,
            sketch.edges,
            sketch.meetings,
            sketch.choices,
        )
        sizes = np.array(
            [(*map(len, rows), len(sketch.places), len(sketch.riichis) // RIICHI_ROWS)], SIZES
        )
        self._rows = sizes, *map(np.array, rows, (NODE, EDGE, MEETING, CHOICE))
        prizes = [paid for paid in sketch.places for _ in range(2)] + sketch.riichis
        self._used, self._places = (
            sorted({row for paid in prizes for row in paid}),
            2 * len(sketch.places),
        )
        self._shares = np.zeros((len(prizes), len(self._used)), np.float32)
        columns = {row: column for column, row in enumerate(self._used)}
        shares = [
            (at, columns[row], n) for at, paid in enumerate(prizes) for row, n in paid.items()
        ]
        places, used, values = zip(*shares, strict=True)
        self._shares[places, used] = values

    def solved(self, ahead: Forecast, wins: Floats, exposure: Floats | None = None) -> Floats:
        """`exposure` is a factor on every hand's, for each table."""
        sizes, nodes, *rest = self._rows
        paid = self._shares @ wins.reshape(-1, LANES)[self._used]
        paid[:2, 0] = HOPELESS
        if exposure is not None:
            nodes = nodes.copy()
            nodes["exposure"] *= exposure
        floats = (
            paid[: self._places].ravel(),
            paid[self._places :].ravel(),
            np.empty(4 * LANES * len(nodes), np.float32),
        )
        return solved(Graph._make((sizes, nodes, *rest, *floats)), ahead, len(nodes))
