"""How likely each opponent is to be ready at each later step, and what a deal-in then costs."""

from handtables.advice.opponents import measures
from handtables.advice.opponents.cells_kernel import (
    hand_place,
    is_surely_ready,
    points_cell,
    turn_place,
)
from handtables.advice.opponents.danger_kernel import weigh_danger
from handtables.advice.opponents.forecast import (
    ANY_KIND,
    DEVELOPED,
    DISCARDS,
    FORCED,
    NEWLY_DECLARED,
    NOW,
    ON_DORA,
    ON_PLAIN,
    OTHERS,
    SELF_DRAWN,
    THEIR_HANDS,
    THIRDS,
    THROWS,
    WAYS,
)
from handtables.advice.opponents.measures import RIICHI_HAND
from handtables.advice.opponents.supply_kernel import weigh_supply
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.opponents.waits import Words
from handtables.advice.opponents.waits_kernel import weigh_waits
from handtables.advice.outlook import AS_IT_IS, DECLARED, NEW_RIICHI, UNDECLARED
from handtables.advice.payoffs import FROM_A_THIRD, FROM_ALL, FROM_THE_SEAT
from handtables.advice.payoffs_kernel import their_win
from handtables.game.state import Record
from handtables.support.bits import word
from handtables.support.jit import routine, step
from handtables.support.lanes import Lanes, add_to_row, row_of, set_row, times
from handtables.tiles.rules import KINDS

# By the way in which an opponent wins.
PAYERS = (FROM_THE_SEAT, FROM_THE_SEAT, FROM_ALL, FROM_A_THIRD)
# Risks that differ by less are the same but for rounding.
LEAST_RISK = 1e-10


@step
def _share(chance: float) -> float:
    return min(max(chance, 0.0), 1.0)


@step
def win_of(threats: Record, declared: int, hand: int, way: int) -> Lanes:
    return row_of(threats.wins, (declared * THEIR_HANDS + hand) * WAYS + way)


@step
def _weigh_waits(view: Record, model: Record, other: int, threats: Record) -> None:
    seat, danger = view.seats[other + 1], threats.danger
    for sort in (NOW, DEVELOPED, NEWLY_DECLARED):
        hand, state = sort * OTHERS + other, word(seat.state)
        if sort == NEWLY_DECLARED and not seat.calls:
            state = RIICHI_STATE
        if sort == NOW or seat.state == RIICHI_STATE:
            for kind in range(KINDS):
                threats.waits[hand, kind] = danger.if_ready[other, kind]
        else:
            weights = model.waits[state]
            weigh_waits(seat, 1, view.unseen, weights, danger.masses, threats.waits[hand])


@step
def _price_wins(
    view: Record, model: Record, payoffs: Record, has_kan: int, hand: int, threats: Record
) -> None:
    sort, other = hand // OTHERS, hand % OTHERS
    seat = view.seats[other + 1]
    shows = hand_place(seat) if sort == NOW else min(hand_place(seat), RIICHI_HAND)
    shows = RIICHI_HAND if sort == NEWLY_DECLARED and not seat.calls else shows
    for way in range(WAYS):
        won_on = measures.ON_DORA if way == ON_DORA else measures.ON_PLAIN
        won_on = measures.ON_SELF_DRAW if way == SELF_DRAWN else won_on
        points = model.points[points_cell(seat, shows, has_kan, won_on)]
        if way >= SELF_DRAWN:
            points = max(points, threats.danger.counted[other, KINDS])
        threats.points[hand, way] = points
        for declared in (UNDECLARED, DECLARED):
            outlook = their_win(view, model, payoffs, declared, other, PAYERS[way], points)
            set_row(threats.wins, (declared * THEIR_HANDS + hand) * WAYS + way, outlook)


@step
def _declares(model: Record, seat: Record, is_facing: int, k: int) -> float:
    chance = model.later_riichi[is_facing, seat.calls, turn_place(seat.turns + 1), k]
    return 0.0 if seat.state == RIICHI_STATE else float(chance)


@step
def _part_in_next_riichi(view: Record, model: Record, other: int) -> float:
    """Any closed hand has some."""
    seat = view.seats[other + 1]
    is_closed = not (seat.state == RIICHI_STATE or seat.calls)
    return _declares(model, seat, view.has_riichi, 0) + 1e-9 * is_closed


@step
def _follow(view: Record, model: Record, other: int, steps: int, threats: Record) -> None:
    seat, parameters, part = view.seats[other + 1], model.parameters, threats.parts[other]
    least = 1.0 if is_surely_ready(seat) else parameters.feared_ready * view.may_win
    turn = turn_place(seat.turns + 1)
    usual = model.later_ready[view.has_riichi, seat.calls, turn_place(seat.turns), 0]
    surprise = threats.danger.ready[other] - usual
    for k in range(steps):
        surprise *= parameters.fading
        for declared in (UNDECLARED, DECLARED):
            for case in (AS_IT_IS, NEW_RIICHI):
                is_facing = view.has_riichi | declared | case
                cell, declares = (
                    (is_facing, seat.calls, turn, k),
                    _declares(model, seat, is_facing, k),
                )
                second = _share(parameters.further_riichi * declares) * case
                new = (part + (1 - part) * second) * case
                ready = max(_share(model.later_ready[cell] + surprise), least)
                tenpai = second + model.later_tenpai[cell] * (1 - second)
                threats.ready[k, declared, case, DEVELOPED * OTHERS + other] = ready * (1 - new)
                threats.ready[k, declared, case, NEWLY_DECLARED * OTHERS + other] = new
                threats.tenpai[k, declared, case, other] = max(tenpai, least)
                threats.declaring[k, declared] += declares * (1 - case)


@step
def _add_harms(view: Record, model: Record, payoffs: Record, hand: int, threats: Record) -> None:
    mean, other = hand * DISCARDS + ANY_KIND, hand % OTHERS
    set_row(threats.harms, mean, times(0.0, row_of(threats.wins, 0)))
    for throw in range(2 * THROWS):
        set_row(threats.thrown, 2 * THROWS * hand + throw, row_of(threats.harms, mean))
    for kind in range(KINDS):
        way, chance = ON_DORA if view.dora[kind] else ON_PLAIN, threats.waits[hand, kind]
        silent, declared = (
            win_of(threats, UNDECLARED, hand, way),
            win_of(threats, DECLARED, hand, way),
        )
        points = threats.danger.counted[other, kind]
        if points > threats.points[hand, way]:
            silent = their_win(view, model, payoffs, UNDECLARED, other, FROM_THE_SEAT, points)
            declared = their_win(view, model, payoffs, DECLARED, other, FROM_THE_SEAT, points)
        harm = times(chance, silent)
        set_row(threats.harms, hand * DISCARDS + kind, harm)
        add_to_row(threats.harms, mean, threats.shares[kind], harm)
        for case in (AS_IT_IS, NEW_RIICHI):
            forced, share = (2 * hand + case) * THROWS + FORCED, threats.shares[kind] * chance
            add_to_row(threats.thrown, forced, share, declared)


@step
def _place_by_risk(threats: Record, kind_order: Words, kind: int, todays: float, new: float) -> int:
    risk = todays * threats.risks[0, kind] + new * threats.risks[1, kind]
    return word(round(risk / LEAST_RISK) * KINDS + kind_order[kind])


@step
def _sort_by_risk(threats: Record, kind_order: Words, case: int, todays: float, new: float) -> None:
    """By the risks from today's opponents and from a new riichi, with these weights."""
    order, keys = threats.safest[case], threats.keys
    for kind in range(KINDS):
        keys[kind], place = _place_by_risk(threats, kind_order, kind, todays, new), kind
        while place and keys[order[place - 1]] > keys[kind]:
            order[place], place = order[place - 1], place - 1
        order[place] = kind


@step
def _add_thirds(others: int, case: int, threats: Record) -> None:
    safer = 0.0
    for place in range(KINDS):
        kind = threats.safest[case, place]
        start, safer = THIRDS * safer, safer + threats.shares[kind]
        for third in range(int(start), min(int(THIRDS * safer) + 1, THIRDS)):
            share = _share(THIRDS * safer - third) - _share(start - third)
            for hand in range(OTHERS, THEIR_HANDS):
                if hand % OTHERS < others:
                    harm = row_of(threats.harms, hand * DISCARDS + kind)
                    add_to_row(threats.thrown, (2 * hand + case) * THROWS + third, share, harm)


@step
def _rank_tiles(others: int, kind_order: Words, threats: Record) -> None:
    for case in (AS_IT_IS, NEW_RIICHI):
        for kind in range(KINDS):
            threats.risks[case, kind] = 0
            for hand in range((DEVELOPED + case) * OTHERS, (DEVELOPED + case) * OTHERS + others):
                ready = threats.ready[1, UNDECLARED, case, hand]
                threats.risks[case, kind] += ready * threats.waits[hand, kind]
    for case in (AS_IT_IS, NEW_RIICHI):
        _sort_by_risk(threats, kind_order, case, 1.0, float(case))
        _add_thirds(others, case, threats)
    _sort_by_risk(threats, kind_order, NEW_RIICHI, 0.0, 1.0)
    for case in (AS_IT_IS, NEW_RIICHI):
        mean = 1e-12
        for kind in range(KINDS):
            mean += threats.risks[case, kind] * threats.shares[kind]
        for kind in range(KINDS):
            threats.risks[case, kind] /= mean


@routine
def weigh_threats(
    view: Record,
    model: Record,
    payoffs: Record,
    has_kan: int,
    steps: int,
    kind_order: Words,
    threats: Record,
) -> None:
    """For so many steps, which are at least two."""
    others, total = view.players - 1, 1e-300
    weigh_danger(view, model, threats.danger)
    weigh_supply(view, model, threats)
    for k in range(steps):
        threats.declaring[k, UNDECLARED] = threats.declaring[k, DECLARED] = 0
    for other in range(others):
        total += _part_in_next_riichi(view, model, other)
    for other in range(others):
        _weigh_waits(view, model, other, threats)
        threats.parts[other] = _part_in_next_riichi(view, model, other) / total
        _follow(view, model, other, steps, threats)
        for hand in range(other, THEIR_HANDS, OTHERS):
            _price_wins(view, model, payoffs, has_kan, hand, threats)
            _add_harms(view, model, payoffs, hand, threats)
    _rank_tiles(others, kind_order, threats)
