"""For one group of options: what lies ahead, which are searched, and how the two scales meet."""

from handtables.advice.decision import NEAR, NO_DISCARD
from handtables.advice.estimate.network import NEVER
from handtables.advice.opponents.forecast import DISCARDS, OTHERS
from handtables.advice.opponents.forecast_kernel import make_forecast
from handtables.advice.opponents.threats_kernel import weigh_threats
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.outlook import DEAL_IN, HOPELESS, MERIT
from handtables.advice.payoffs_kernel import price_endings
from handtables.advice.search.graph import Graph
from handtables.advice.search.hands import ESTIMATED, LEFT_OUT, SEARCHED
from handtables.advice.search.hands_kernel import has_nine_kinds, note_exposure
from handtables.advice.search.recurrence_kernel import HOLD_COUNT, thrown
from handtables.game.state import Record
from handtables.game.state_kernel import kind_of
from handtables.support.bits import word
from handtables.support.jit import kernel, step
from handtables.support.lanes import LANES, Floats, add_to_row, minus, plus, row_of, set_row, times
from handtables.tiles.rules import FULL_HAND, KINDS

# The first of the harms that are summed over the opponents.
ANY_OPPONENT = OTHERS * KINDS
# A search that outgrows its bound is tried again with no upgrades, and then on ready hands alone.
WHOLE, NO_UPGRADES, ONLY_READY = ATTEMPTS = range(3)


@step
def _note_harms(decision: Record) -> None:
    threats = decision.threats
    for kind in range(KINDS):
        passes = 1.0
        set_row(decision.harms, ANY_OPPONENT + kind, times(0.0, row_of(threats.harms, 0)))
        for other in range(decision.in_view.players - 1):
            harm = times(
                threats.danger.ready[other], row_of(threats.harms, other * DISCARDS + kind)
            )
            set_row(decision.harms, other * KINDS + kind, harm)
            add_to_row(decision.harms, ANY_OPPONENT + kind, 1.0, harm)
            passes *= 1 - threats.danger.ready[other] * threats.waits[other, kind]
        # Two opponents may wait on it, and the seat deals in once.
        summed = decision.harms[LANES * (ANY_OPPONENT + kind) + DEAL_IN]
        once = times((1 - passes) / max(summed, 1e-30), row_of(decision.harms, ANY_OPPONENT + kind))
        set_row(decision.harms, ANY_OPPONENT + kind, once)


@step
def _allot_upgrades(decision: Record, group: Record) -> bool:
    """Going back a shanten is much like taking an upgrade, so it uses one up.

    Calls are valued like their pass, and those of a far hand use none up. Returns whether any hand
    is not ready.
    """
    least, is_free, has_far_hand = FULL_HAND, decision.in_view.seats[0].state != RIICHI_STATE, False
    for place in range(group.first, group.end):
        least = min(least, decision.options[place].distance)
    least = least if group.against < 0 else max(min(least, group.against - 1), 0)
    to_spare = decision.farthest - max(least, group.against)
    most = min(max(to_spare, 1), int(decision.parameters.most_upgrades))
    for place in range(group.first, group.end):
        option, hand = decision.options[place], decision.options[place].hand
        upgrades = most if group.against > NEAR else min(most + least - hand.shanten, most)
        is_in_reach = is_free and to_spare >= 0
        is_near = is_in_reach and option.distance <= min(hand.shanten, decision.farthest)
        is_near = is_near and (upgrades >= 0 or option.distance < hand.shanten)
        option.is_near, hand.role = (
            is_near or not hand.shanten,
            ESTIMATED if hand.shanten else LEFT_OUT,
        )
        hand.upgrades = max(upgrades, 0) if is_in_reach or hand.shanten else 0
        has_far_hand |= hand.shanten > 0
    return has_far_hand


@kernel
def foresee(decisions: Record, models: Record, number: int) -> bool:
    """Make this group the present one. Returns whether it has a hand to estimate."""
    decision, model, view = decisions[0], models[0], decisions[0].in_view
    group, payoffs, decision.group = decision.groups[number], decision.payoffs[view.seat], number
    if decision.unturned != group.unturned or decision.is_double != group.is_double:
        has_kan, steps = (
            word(view.indicators > 1 or group.unturned),
            decision.wall // view.players + 3,
        )
        price_endings(view, model, group.unturned, group.is_double, payoffs)
        weigh_threats(view, model, payoffs, has_kan, steps, decision.kind_order, decision.threats)
        if decision.unturned < 0:
            _note_harms(decision)
        decision.unturned, decision.is_double = group.unturned, group.is_double
        note_exposure(decision, decision.hand, decision.exposure)
    wall = 1 if group.aborts else decision.wall
    make_forecast(view, model, payoffs, decision.threats, wall, group, decision.forecast)
    return _allot_upgrades(decision, group)


@step
def _merit_now(decision: Record, option: Record, outlook: Floats) -> float:
    """With the risk of its discard."""
    lanes, spare = row_of(outlook, 0), decision.units[0]
    if option.discard != NO_DISCARD:
        lanes = thrown(lanes, decision.harms, ANY_OPPONENT + kind_of(option.discard))
    set_row(spare, 0, lanes)
    return float(spare[MERIT])


@kernel
def keep_estimates(decisions: Record, graph: Graph, solved: Floats) -> None:
    decision, group = decisions[0], decisions[0].groups[decisions[0].group]
    for root in range(group.end - group.first):
        option, estimate = decision.options[group.first + root], row_of(solved, HOLD_COUNT * root)
        set_row(option.estimate, 0, estimate)
        for hold in range(HOLD_COUNT):
            set_row(option.outlooks, hold, estimate)
    set_row(decision.never, 0, row_of(graph.values, 2 * (graph.sizes[0].typical + NEVER)))


@step
def _is_well_estimated(option: Record) -> bool:
    """A ready hand has no estimate, and few lessons are of thirteen orphans."""
    return option.hand.shanten > 0 and not has_nine_kinds(option.hand)


@kernel
def choose_searches(decisions: Record, attempt: int) -> bool:
    """Those that are near enough, and whose estimates are near the best. False if there are none.

    The margin is a share of what the best gains over a hand that never wins, and grows with effort.
    """
    decision, group = decisions[0], decisions[0].groups[decisions[0].group]
    best, gain, has_any = HOPELESS, 0.0, False
    for place in range(group.first, group.end):
        option = decision.options[place]
        is_searched = option.is_near and not (attempt == ONLY_READY and option.hand.shanten)
        option.hand.role = SEARCHED if is_searched else LEFT_OUT
        option.hand.upgrades *= attempt == WHOLE
        if is_searched and _is_well_estimated(option):
            best = max(best, _merit_now(decision, option, option.estimate))
            gain = max(gain, option.estimate[MERIT] - decision.never[MERIT])
    margin = decision.parameters.search_margin * decision.farthest * gain
    for place in range(group.first, group.end):
        option = decision.options[place]
        is_behind = _merit_now(decision, option, option.estimate) < best - margin
        if is_behind and _is_well_estimated(option):
            option.hand.role = LEFT_OUT
        has_any |= option.hand.role == SEARCHED
    return has_any


@step
def _lacks_yaku(graph: Graph, node: Record) -> bool:
    """Whether a ready hand that is not furiten can win on no discard without riichi."""
    best = HOPELESS
    for edge in range(node.claims, node.end):
        best = max(best, graph.targets[2 * LANES * word(graph.edges[edge].target) + MERIT])
    return bool(node.is_ready and node.end > node.claims and best < HOPELESS / 2)


@step
def _standing(option: Record) -> float:
    """The estimate settles a tie, which would otherwise go by the names of the suits."""
    return float(option.outlooks[MERIT] + option.estimate[MERIT] / 1000)


@kernel
def keep_searches(decisions: Record, graph: Graph, solved: Floats) -> None:
    """The estimates move as the search has moved the best of them, the smaller gains by less."""
    decision, group, best = decisions[0], decisions[0].groups[decisions[0].group], -1
    for place in range(group.first, group.end):
        option, root = decision.options[place], place - group.first
        if option.hand.role != SEARCHED:
            continue
        option.lacks_yaku = _lacks_yaku(graph, graph.nodes[root])
        for hold in range(HOLD_COUNT):
            set_row(option.outlooks, hold, row_of(solved, HOLD_COUNT * root + hold))
        is_better = best < 0 or _standing(option) > _standing(decision.options[best])
        best = place if is_better and _is_well_estimated(option) else best
    for place in range(group.first, group.end if best >= 0 else 0):
        option, anchor = decision.options[place], decision.options[best]
        if option.hand.role != SEARCHED:
            gain = max(option.estimate[MERIT] - decision.never[MERIT], 0.0)
            share = gain / max(anchor.estimate[MERIT] - decision.never[MERIT], gain, 1.0)
            move = minus(row_of(anchor.outlooks, 0), row_of(anchor.estimate, 0))
            for hold in range(HOLD_COUNT):
                set_row(option.outlooks, hold, plus(row_of(option.estimate, 0), times(share, move)))
