"""One decision: the kernels in their order. Python adds nothing to what they find."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from handtables.advice import options_kernel, planning_kernel, rows_kernel
from handtables.advice.decision import DECISION, MOST_OPTIONS, NEAR
from handtables.advice.estimate import blend_kernel
from handtables.advice.estimate.network import FEATURES, TYPICAL
from handtables.advice.model import Model
from handtables.advice.outlook import HOLDS
from handtables.advice.placement import PLACEMENT, Placement
from handtables.advice.search import growth_kernel, recurrence_kernel, wins_kernel
from handtables.advice.search.graph import MARGIN, room_for
from handtables.game import moves
from handtables.game.position import Position, tables_of
from handtables.support.jit import directly
from handtables.support.lanes import LANES
from handtables.tiles.shanten.arrays_kernel import Lookups

# Each searches hands of up to this shanten, and takes upgrades within as many draws.
EFFORTS = {"quick": 1, "normal": NEAR, "deep": 3}


class Scales:
    """The memory in which decisions are weighed, one after another.

    Each thread keeps its own, since fresh memory is slow to touch.
    """

    def __init__(self) -> None:
        # As bytes, so that the gaps between the fields are zero too.
        self.decisions = np.zeros(DECISION.itemsize, np.uint8).view(DECISION)
        self.decision, self._legal = self.decisions[0], self.decisions["legal"][0]
        self.features = np.zeros(MOST_OPTIONS + 1, FEATURES)
        self.inputs = self.features.view(np.float32)
        # The same by option, since `features` holds only the present group's.
        self.options_features = np.zeros(MOST_OPTIONS, FEATURES)
        self._by_root = self.inputs.reshape(len(self.features), -1)
        self._by_option = self.options_features.view(np.float32).reshape(MOST_OPTIONS, -1)
        self._firsts = self.decisions["groups"]["first"][0]
        self.solved = np.zeros(MOST_OPTIONS * len(HOLDS) * LANES, np.float32)
        self._room_for = cache(room_for)
        self._placement: Placement | None = None

    def begin(
        self,
        position: Position,
        legal: Sequence[int],
        model: Model,
        effort: str,
        lookups: Lookups,
        placement: Placement | None = None,
    ) -> int:
        """Returns the number of groups of options."""
        decision, most_hands = self.decision, int(model.parameters[f"{effort}_hands"])
        self._legal[: len(legal)], decision["legal_count"] = legal, len(legal)
        decision["farthest"], decision["most_hands"] = EFFORTS[effort], most_hands
        if placement is not self._placement:
            record = placement.record if placement else np.zeros(1, PLACEMENT)[0]
            decision["in_view"]["placement"], self._placement = record, placement
        (self.tables, seat), self.models = tables_of(position), model.record(position.players)
        (self.graph, self.hands), self.lookups = self._room_for(most_hands), lookups
        arguments = self.tables, seat, self.models, self.decisions, lookups
        groups: int = directly(options_kernel.list_options, *arguments)
        return groups

    def foresee(self, group: int) -> bool:
        return bool(directly(planning_kernel.foresee, self.decisions, self.models, group))

    def grow(self) -> bool:
        return bool(
            directly(growth_kernel.grow, self.decisions, self.graph, self.hands, self.lookups)
        )

    def estimate(self) -> None:
        """Solve the graph that has been grown, with blends for the hands that it did not search."""
        rooms = self.features, self.inputs, self.graph, self.hands, self.lookups
        directly(blend_kernel.blend, self.decisions, self.models, *rooms)
        directly(recurrence_kernel.solve, self.decisions, self.graph, self.solved)

    def search(self) -> None:
        """Solve the graph that has been grown, with its wins scored."""
        directly(wins_kernel.price, self.decisions, self.graph, self.hands)
        directly(recurrence_kernel.solve, self.decisions, self.graph, self.solved)

    def has_room_to_estimate(self) -> bool:
        """For a graph that has more than its roots to estimate."""
        nodes, edges = self.graph.sizes[["nodes", "edges"]][0].tolist()
        return bool(edges + MARGIN + nodes * (TYPICAL + 1) < len(self.graph.edges))

    def value(self, group: int, estimates: bool = True) -> None:
        """A group of one hand that is near needs no estimates."""
        if self.foresee(group) and estimates:
            self.grow()
            self.estimate()
            first = self._firsts[group]
            self._by_option[first:] = self._by_root[: MOST_OPTIONS - first]
            directly(planning_kernel.keep_estimates, self.decisions, self.graph, self.solved)
        for attempt in planning_kernel.ATTEMPTS:
            if not directly(planning_kernel.choose_searches, self.decisions, attempt):
                return
            if self.grow():
                self.search()
                directly(planning_kernel.keep_searches, self.decisions, self.graph, self.solved)
                return

    def weigh(
        self,
        position: Position,
        legal: Sequence[int],
        model: Model,
        effort: str,
        lookups: Lookups,
        placement: Placement | None = None,
    ) -> tuple[int, int]:
        """Returns the type and the move of the best action. `decision` then has all the rows."""
        for group in range(self.begin(position, legal, model, effort, lookups, placement)):
            self.value(group)
        if win := moves.first_of(legal, moves.WIN):
            directly(rows_kernel.add_win, self.tables, self.models, self.decisions, win)
        return self.rank()

    def rank(self) -> tuple[int, int]:
        best: tuple[int, int] = directly(rows_kernel.rank_rows, self.decisions)
        return best


_threads = threading.local()


def scales() -> Scales:
    if not hasattr(_threads, "scales"):
        _threads.scales = Scales()
    kept: Scales = _threads.scales
    return kept
