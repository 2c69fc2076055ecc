"""What the other seats will do at each step that is left."""

from math import expm1

from handtables.advice.opponents.cells_kernel import turn_place
from handtables.advice.opponents.forecast import (
    ANY_KIND,
    DEVELOPED,
    DISCARDS,
    FORCED,
    NEWLY_DECLARED,
    ON_A_THIRD_SEAT,
    OTHERS,
    SELF_DRAWN,
    THEIR_HANDS,
    THIRDS,
    THROWS,
)
from handtables.advice.opponents.measures import FORCED_DISCARD, FREE_DISCARD, SELF_DRAW
from handtables.advice.opponents.threats_kernel import win_of
from handtables.advice.opponents.view import OPEN_STATE, QUIET_STATE, RIICHI_STATE
from handtables.advice.opponents.waits import Floats
from handtables.advice.outlook import AS_IT_IS, CASES, DECLARED, NEW_RIICHI, UNDECLARED
from handtables.advice.payoffs_kernel import exhaustive_draw
from handtables.game.aborts import RIICHI_TO_ABORT
from handtables.game.state import Record
from handtables.support.bits import has_bit, word
from handtables.support.jit import routine, step
from handtables.support.lanes import LANES, add_to_row, plus, row_of, set_row, times

CASE_COUNT = len(CASES)


@step
def riichi_aborts(view: Record, declared: int, case: int) -> bool:
    """Whether the seat's own riichi, and another's new one, would make four."""
    count = declared + case
    for place in range(1, view.players):
        count += view.seats[place].state == RIICHI_STATE
    return bool(view.rules.aborts and declared and view.players == 4 and count >= RIICHI_TO_ABORT)


@step
def _wins(
    view: Record, model: Record, ready: Floats, parts: Floats, hand: int, k: int
) -> tuple[float, float]:
    """In one go-round, by self-draw and from a third seat, which in riichi keeps no tile back."""
    seat, forced = view.seats[hand % OTHERS + 1], 0.0
    is_declared = seat.state == RIICHI_STATE or (
        hand // OTHERS == NEWLY_DECLARED and not seat.calls
    )
    state, turn = RIICHI_STATE if is_declared else OPEN_STATE, turn_place(seat.turns + 1)
    for third in range(view.players - 1):
        if third != hand % OTHERS:
            new = ready[NEWLY_DECLARED * OTHERS + third]
            if hand // OTHERS == NEWLY_DECLARED:
                # This hand has made the new riichi, so the third seat's would be a second one.
                new = max(new - parts[third], 0.0) / max(1 - parts[third], 1e-9)
            forced += 1.0 if view.seats[third + 1].state == RIICHI_STATE else new
    ron = (view.players - 2 - forced) * model.later_wins[FREE_DISCARD, state, turn, k]
    ron += forced * model.later_wins[FORCED_DISCARD, state, turn, k]
    return ready[hand] * model.later_wins[SELF_DRAW, state, turn, k], ready[hand] * ron


@step
def _add_endings(
    view: Record, model: Record, threats: Record, turns: float, cell: int, forecast: Record
) -> None:
    """`cell` is the row of a step, the seat's riichi and a case."""
    k, declared, case = cell // 4, cell // 2 % 2, cell % 2
    ready, total, ended = (
        threats.ready[k, declared, case],
        1e-12,
        times(0.0, row_of(threats.wins, 0)),
    )
    for hand in range(DEVELOPED * OTHERS, THEIR_HANDS):
        if hand % OTHERS < view.players - 1 and ready[hand]:
            tsumo, ron = _wins(view, model, ready, threats.parts, hand, k)
            total += turns * (tsumo + ron)
            ended = plus(ended, times(turns * tsumo, win_of(threats, declared, hand, SELF_DRAWN)))
            ended = plus(
                ended, times(turns * ron, win_of(threats, declared, hand, ON_A_THIRD_SEAT))
            )
    forecast.ends[k, declared, case] = -expm1(-total)
    set_row(forecast.ended, cell, times(forecast.ends[k, declared, case] / total, ended))


@step
def _add_harms(
    view: Record, parameters: Record, threats: Record, k: int, case: int, forecast: Record
) -> None:
    row, nothing = 2 * k + case, times(0.0, row_of(threats.wins, 0))
    set_row(forecast.exposed, row, nothing)
    for discard in range(DISCARDS):
        set_row(forecast.harms, row * DISCARDS + discard, nothing)
    for throw in range(THROWS):
        set_row(forecast.thrown, row * THROWS + throw, nothing)
    for hand in range(DEVELOPED * OTHERS, (NEWLY_DECLARED + case) * OTHERS):
        if hand % OTHERS >= view.players - 1:
            continue
        ready, throws = threats.ready[k, UNDECLARED, case, hand], (2 * hand + case) * THROWS
        # Until an opponent is ready, a spare tile may be swapped for another that is drawn.
        is_ready = threats.danger.ready[hand % OTHERS] * (hand // OTHERS == DEVELOPED)
        same = is_ready + (1 - is_ready) * parameters.spare_stays**k
        mean = row_of(threats.harms, hand * DISCARDS + ANY_KIND)
        for discard in range(DISCARDS):
            harm = times(same, row_of(threats.harms, hand * DISCARDS + discard))
            harm = plus(harm, times(1 - same, mean))
            add_to_row(forecast.harms, row * DISCARDS + discard, ready, harm)
        if k == forecast.steps - 1:
            continue  # no draw is left, so only a call leads to a discard
        for third in range(THIRDS):
            harm = row_of(threats.thrown, throws + third)
            add_to_row(forecast.thrown, row * THROWS + third, ready * parameters.swapping, harm)
        forced = row_of(threats.thrown, throws + FORCED)
        add_to_row(
            forecast.thrown, row * THROWS + FORCED, threats.ready[k, DECLARED, case, hand], forced
        )
        is_of_the_case = hand // OTHERS == DEVELOPED + case
        add_to_row(forecast.exposed, row, ready * is_of_the_case, mean)


@step
def _chance_of(view: Record, tenpai: Floats, parts: Floats, case: int, others: int) -> float:
    """That just these opponents are ready at the end. One of them has made any new riichi."""
    total, rest = 0.0, 1.0
    for declarer in range(view.players):
        chance = parts[declarer] * case if declarer < view.players - 1 else rest
        rest -= chance
        for other in range(view.players - 1):
            its = 1.0 if other == declarer else tenpai[other]
            chance *= its if has_bit(others, other) else 1 - its
        total += chance
    return total


@step
def _add_exhaustion(view: Record, payoffs: Record, threats: Record, forecast: Record) -> None:
    tenpai = threats.tenpai[forecast.steps - 1]
    for row, declared, is_ready in ((0, UNDECLARED, 0), (1, UNDECLARED, 1), (2, DECLARED, 1)):
        for case in (AS_IT_IS, NEW_RIICHI):
            total = times(0.0, exhaustive_draw(payoffs, 0, 0))
            for others in range(1 << view.players - 1):
                chance = _chance_of(view, tenpai[declared, case], threats.parts, case, others)
                paid = exhaustive_draw(payoffs, declared, others << 1 | is_ready)
                total = plus(total, times(chance, paid))
            set_row(forecast.exhausted, 2 * row + case, total)


@routine
def make_forecast(
    view: Record,
    model: Record,
    payoffs: Record,
    threats: Record,
    wall: int,
    group: Record,
    forecast: Record,
) -> None:
    """For a group of options. The last tile and a replacement are lucky: they give a han."""
    parameters, others, before = model.parameters, view.players - 1, group.before
    draws, after = (wall - before - 1) // view.players + 1, (wall - before - 1) % view.players
    draws, after = (draws, after) if wall > before else (0, wall)
    forecast.steps, readiest = draws + 1, 0.0
    for other in range(others):
        readiest = max(readiest, threats.danger.ready[other])
    set_row(forecast.stick, 0, row_of(payoffs.stick, 0))
    for k in range(draws + 1):
        turns = (after if k == draws else before if k == 0 else others) / others
        # A hand that has not got its tiles yet has seen others go, and has had time to improve.
        unseen = (view.unseen_total - k) / (1 + parameters.thinning * k)
        forecast.draws[k] = (k < draws) / unseen
        forecast.luck[k, 0] = (k == draws - 1 and not after) or (k == 0 and group.is_replaced)
        forecast.luck[k, 1] = (k == draws and after > 0 and not group.aborts) / max(after, 1)
        forecast.lasting[k] = 1 - parameters.fold_next ** (draws - k)
        # What is safe against a ready hand stays so. Unlisted discards have made other tiles safe.
        forecast.kept[k, AS_IT_IS] = readiest + (1 - readiest) * parameters.keeping**k
        unlisted = (1 - view.listed) * view.seats[0].turns
        forecast.kept[k, NEW_RIICHI] = parameters.keeping ** (k + unlisted)
        forecast.usual[k, AS_IT_IS] = (1 - forecast.kept[k, AS_IT_IS]) * parameters.quiet_exposure
        forecast.usual[k, NEW_RIICHI] = parameters.usual_exposure
        forecast.usual[k, NEW_RIICHI] *= 1 - forecast.kept[k, NEW_RIICHI]
        # Late in a round the others guard their tiles. From a riichi they do so at any turn.
        unguarded = min(parameters.offered_last + parameters.offered_per_draw * (draws - k), 1)
        for declared in (UNDECLARED, DECLARED):
            forecast.new_riichi[k, declared] = -expm1(-threats.declaring[k, declared] * turns)
            for case in (AS_IT_IS, NEW_RIICHI):
                _add_endings(view, model, threats, turns, 4 * k + 2 * declared + case, forecast)
                if riichi_aborts(view, declared, case):
                    forecast.ends[k, declared, case] = 1
                    aborted = row_of(payoffs.aborted, declared)
                    set_row(forecast.ended, 4 * k + 2 * declared + case, aborted)
                share = parameters.offered_to_riichi if declared else unguarded
                share *= (
                    threats.offered_later[RIICHI_STATE if declared else QUIET_STATE] if case else 1
                )
                # The seat's own win comes before another's half of the time.
                share *= 1 + forecast.ends[k, declared, case] / 2
                forecast.claims[k, declared, case] = turns / unseen * share
        for case in (AS_IT_IS, NEW_RIICHI):
            _add_harms(view, parameters, threats, k, case, forecast)
    _add_exhaustion(view, payoffs, threats, forecast)
    for row in range(len(forecast.exhausted) // LANES if group.aborts else 0):
        # The last of its three hands is in riichi.
        set_row(forecast.exhausted, row, row_of(payoffs.aborted, word(row >= 2 * CASE_COUNT)))
