"""A decision that has been weighed, for Python that wants more than its best move."""

from functools import cached_property
from typing import NamedTuple

from handtables.advice.decision import NO_DISCARD
from handtables.advice.opponents.forecast import OTHERS
from handtables.advice.outlook import DEAL_IN, MERIT, POINTS, WIN, WON
from handtables.advice.placement import Placement
from handtables.game.needs import is_near_the_end
from handtables.game.state import Record
from handtables.support.lanes import LANES, Floats
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import KINDS

RANK_DECIMALS, POINT_DECIMALS = 6, 2


class Action(NamedTuple):
    """`discard` is the tile that goes, also after a call. A riichi's `move` is its discard."""

    type: int
    move: int
    discard: int | None
    shanten: int
    accepted: int
    ukeire: int
    aim: int
    lacks_yaku: bool
    is_searched: bool
    aborts: bool
    risk: float
    outlook: list[float]

    @property
    def mean_win(self) -> float:
        return self.outlook[WON] / self.outlook[WIN] if self.outlook[WIN] > 1e-6 else 0.0


class Weighed:
    """A copy, since the next decision takes the same memory."""

    def __init__(self, decisions: Record, features: Record, placement: Placement | None) -> None:
        decision, self.view = decisions[0], decisions["in_view"].copy()[0]
        rows = decision["rows"][: decision["row_count"]].tolist()
        self.actions = [
            Action._make((type, move, None if tile == NO_DISCARD else tile, *facts, lanes.tolist()))
            for type, move, tile, *facts, lanes in rows
        ]
        self.players, self.wall = int(self.view["players"]), int(decision["wall"])
        # Each opponent's chance to be ready.
        self.ready: list[float] = decision["threats"]["danger"]["ready"][
            : self.players - 1
        ].tolist()
        # Of a discard, as [opponent, kind, lane]. The last opponent stands for any.
        self.harms: Floats = decision["harms"].reshape(OTHERS + 1, KINDS, LANES).copy()
        rank = float(decision["payoffs"][self.view["seat"]]["rank_now"])
        self.rank_now = rank if self.view["has_scores"] else None
        self.placement, self._parameters = placement, decision["parameters"].copy()
        self._weighted_now = float(decision["payoffs"][self.view["seat"]]["weighted_now"])
        options = decision["options"][: decision["option_count"]]
        self._options = [*zip(options["move"].tolist(), options["discard"].tolist(), strict=True)]
        self._features = features[: len(options)].copy()

    def features_of(self, action: Action) -> Record:
        """What the estimate saw of the hand that is left, which is not ready."""
        discard = NO_DISCARD if action.discard is None else action.discard
        return self._features[self._options.index((action.move, discard))]

    def loss_now(self, action: Action) -> float:
        """The chance that its tile deals in, times the price."""
        if action.discard is None:
            return action.risk * self.usual_loss
        return -self.harms.item(OTHERS, kind_of(action.discard), POINTS)

    @cached_property
    def is_near_the_end(self) -> bool:
        return is_near_the_end(self.view)

    def placement_after(self, action: Action) -> float | None:
        """What the final place is worth on average: the part of the merit that is no points."""
        if self.placement is None:
            return None
        merit = action.outlook[MERIT] - self._parameters["tie_share"] * action.outlook[POINTS]
        weighted = self._weighted_now - merit / self._parameters["points_a_rank"]
        return self.placement.worth_of(round(float(weighted), RANK_DECIMALS))

    @cached_property
    def usual_loss(self) -> float:
        harm = self.harms[OTHERS].sum(0)
        return float(-harm[POINTS] / max(harm[DEAL_IN], 1e-12))
