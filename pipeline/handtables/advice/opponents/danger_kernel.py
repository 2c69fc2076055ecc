"""Each opponent's chance to be ready and to win on each kind, and what that would cost."""

from handtables.advice.opponents.cells_kernel import (
    hand_place,
    is_surely_ready,
    points_cell,
    ready_cell,
    yaku_cell,
)
from handtables.advice.opponents.measures import ON_DORA, ON_PLAIN
from handtables.advice.opponents.melds_kernel import count_points
from handtables.advice.opponents.waits_kernel import weigh_waits
from handtables.game.state import Record
from handtables.support.bits import word
from handtables.support.jit import kernel, routine
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.points import COUNTER


@routine
def weigh_danger(view: Record, model: Record, danger: Record) -> None:
    has_kan, counters = word(view.indicators > 1), COUNTER * (view.players - 1) * view.counters
    for other in range(view.players - 1):
        seat = view.seats[other + 1]
        usual = model.ready[ready_cell(seat, view.has_riichi)]
        raised = usual * model.ready_odds[yaku_cell(seat, view.has_riichi)]
        danger.ready[other] = 1 if is_surely_ready(seat) else raised / (raised + 1 - usual)
        weights = model.waits[seat.state]
        weigh_waits(seat, 0, view.unseen, weights, danger.masses, danger.if_ready[other])
        counted = danger.counted[other]
        for kind in range(len(counted)):
            counted[kind] = 0
        if seat.melds:
            counted[KINDS] = count_points(seat, view.dora, danger.masses, counted)
        for kind in range(KINDS):
            won_on = ON_DORA if view.dora[kind] else ON_PLAIN
            points = model.points[points_cell(seat, hand_place(seat), has_kan, won_on)]
            danger.points[other, kind] = max(points, counted[kind]) + counters


@kernel
def weigh(views: Record, models: Record, dangers: Record) -> None:
    weigh_danger(views[0], models[0], dangers[0])
