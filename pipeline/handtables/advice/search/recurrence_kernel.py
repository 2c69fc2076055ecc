"""The outlook of every hand in a graph, step by step from the end of the round.

For a hand h that has discarded, before step k, in each of the two cases:

    K = mean over the thirds of max(throw(V(k+1)), F)       the draw is of no use
    S = K + sum_i d_i max(B_i - K, 0)                       over its draws
    T = S + sum_j c_j max(B_j - S, 0)                       over its wins and calls on discards
    A(k) = e C + (1 - e) T, with T mixed over the cases by the chance of a new riichi
    V(k) = max(A(k), R(k))

B is a win, or the best throw(V(k+1)) over the discards, and throw(x) = (1 - risk) x + harm. e is
the chance that another seat ends the round, and C its outlook. R is the same in riichi, with no
choice left. F is a fold: a hand that never wins, and risks as many mean draws as its exposure.
With the steps that tends to the usual exposure, since the hand and the rivers will have changed.
A win on the last tile or on a replacement has a han more, and the last discard cannot be called.
A blend's V(k) is the weighted sum of its parts'.
"""

import numpy as np

from handtables.advice.opponents.forecast import DISCARDS, FORCED, THIRDS, THROWS
from handtables.advice.outlook import (
    AS_IT_IS,
    DEAL_IN,
    DECLARED,
    FOLDS,
    HOLDS,
    IN_RIICHI,
    NEW_RIICHI,
    SILENT,
    UNDECLARED,
    USUAL,
    WITH_IPPATSU,
)
from handtables.advice.search.graph import (
    IPPATSU_TSUMO,
    LUCKY,
    LUCKY_ROWS,
    RIICHI_ROWS,
    TSUMO,
    WAITING,
    Graph,
)
from handtables.game.state import Record
from handtables.support.bits import not_negative, word
from handtables.support.jit import kernel, step
from handtables.support.lanes import (
    LANES,
    Floats,
    Lanes,
    better,
    minus,
    plus,
    row_of,
    set_row,
    times,
)

# One outlook for each case.
Pair = tuple[Lanes, Lanes]

HOLD_COUNT = len(HOLDS)
FOLDING = np.eye(LANES, dtype=np.float32)[FOLDS].copy()


@step
def _pair(rows: Floats, number: int) -> Pair:
    return row_of(rows, 2 * word(number)), row_of(rows, 2 * word(number) + 1)


@step
def _set_pair(rows: Floats, number: int, pair: Pair) -> None:
    set_row(rows, 2 * word(number), pair[0])
    set_row(rows, 2 * word(number) + 1, pair[1])


@step
def _moved(start: Lanes, chance: float, other: Lanes) -> Lanes:
    return plus(start, times(chance, minus(other, start)))


@step
def _added_harm(outlook: Lanes, harms: Floats, harm: int) -> Lanes:
    """What a throw changes."""
    return minus(row_of(harms, harm), times(harms[not_negative(LANES * harm + DEAL_IN)], outlook))


@step
def thrown(outlook: Lanes, harms: Floats, harm: int) -> Lanes:
    return plus(outlook, _added_harm(outlook, harms, harm))


@step
def _before_others(forecast: Record, k: int, declared: int, surviving: Pair) -> Pair:
    """A(k) from T."""
    ended, (as_it_is, later) = _pair(forecast.ended, 2 * k + declared), surviving
    mixed = _moved(as_it_is, forecast.new_riichi[k, declared], later)
    return (
        plus(ended[0], times(1 - forecast.ends[k, declared, AS_IT_IS], mixed)),
        plus(ended[1], times(1 - forecast.ends[k, declared, NEW_RIICHI], later)),
    )


@step
def _choose_discards(graph: Graph, forecast: Record, k: int, later: int) -> None:
    """B for the turns. `later` is the first place of V(k+1) in `values`."""
    for number in range(graph.sizes[0].turns):
        turn = graph.turns[not_negative(number)]
        if turn.first_step > k:
            continue
        one, other = _pair(graph.targets, 0)
        for place in range(turn.first, turn.end):
            choice = graph.choices[place]
            left = _pair(graph.values, later + word(choice.node))
            harm = 2 * k * DISCARDS + word(choice.kind)
            one = better(thrown(left[0], forecast.harms, harm), one)
            other = better(thrown(left[1], forecast.harms, harm + DISCARDS), other)
        _set_pair(graph.targets, turn.target, (one, other))


@step
def _kept(forecast: Record, k: int, case: int, later: Lanes, fold: Lanes) -> Lanes:
    """K"""
    first = (2 * k + case) * THROWS
    total = better(fold, thrown(later, forecast.thrown, first))
    for third in range(1, THIRDS):
        total = plus(total, better(fold, thrown(later, forecast.thrown, first + third)))
    return times(1 / THIRDS, total)


@step
def _gained(
    graph: Graph, first: int, end: int, start: Pair, one: float, other: float, is_lucky: bool
) -> Pair:
    """S or T. `one` and `other` are a copy's chance in each case."""
    gain = more = minus(start[0], start[0])
    for place in range(first, end):
        edge = graph.edges[not_negative(place)]
        offered = _pair(graph.targets, word(edge.target) + LUCKY * (is_lucky and edge.kind >= 0))
        gain = plus(gain, times(edge.copies, minus(better(offered[0], start[0]), start[0])))
        more = plus(more, times(edge.copies, minus(better(offered[1], start[1]), start[1])))
    return plus(start[0], times(one, gain)), plus(start[1], times(other, more))


@step
def _waiting(graph: Graph, forecast: Record, k: int, node: Record, wins: int, case: int) -> Lanes:
    """T in riichi. `wins` is the row of its self-draws, which that of its rons follows."""
    rows = RIICHI_ROWS * word(node.riichi)
    tsumo, ron = row_of(graph.riichis, rows + wins), row_of(graph.riichis, rows + wins + 1)
    if forecast.luck[k, 0] or forecast.luck[k, 1]:
        lucky = rows + wins + LUCKY_ROWS
        tsumo = _moved(tsumo, forecast.luck[k, 0], row_of(graph.riichis, lucky))
        ron = _moved(ron, forecast.luck[k, 1], row_of(graph.riichis, lucky + 1))
    if case == NEW_RIICHI:
        tsumo = plus(tsumo, times(node.tsumo, row_of(forecast.stick, 0)))
        ron = plus(ron, times(node.ron, row_of(forecast.stick, 0)))
    later = row_of(graph.riichis, rows + WAITING + case)
    missed = thrown(later, forecast.thrown, (2 * k + case) * THROWS + FORCED)
    drawn = plus(missed, times(forecast.draws[k], minus(tsumo, times(node.tsumo, missed))))
    return plus(
        drawn, times(forecast.claims[k, DECLARED, case], minus(ron, times(node.ron, drawn)))
    )


@step
def _in_riichi(graph: Graph, forecast: Record, k: int, node: Record, wins: int) -> Pair:
    """R(k)"""
    one = _waiting(graph, forecast, k, node, wins, AS_IT_IS)
    other = _waiting(graph, forecast, k, node, wins, NEW_RIICHI)
    return _before_others(forecast, k, DECLARED, (one, other))


@step
def _set_waiting(graph: Graph, node: Record, pair: Pair) -> None:
    set_row(graph.riichis, RIICHI_ROWS * word(node.riichi) + WAITING, pair[0])
    set_row(graph.riichis, RIICHI_ROWS * word(node.riichi) + WAITING + 1, pair[1])


@step
def _exposed(forecast: Record, k: int, case: int, safely: Lanes) -> Pair:
    """What these opponents add to a fold, for a unit of a hand's own exposure and of its usual."""
    harm = times(forecast.lasting[k], _added_harm(safely, forecast.exposed, 2 * k + case))
    return times(forecast.kept[k, case], harm), times(forecast.usual[k, case], harm)


@step
def _fold(node: Record, safely: Lanes, present: Lanes, further: Lanes, usual: Lanes) -> Lanes:
    """F"""
    own = plus(times(node.exposure[AS_IT_IS], present), times(node.exposure[NEW_RIICHI], further))
    return plus(plus(safely, own), times(node.exposure[USUAL], usual))


@step
def _blend(graph: Graph, k: int, now: int, out: Floats) -> None:
    """No other hand leads to a root, so only the first step needs those."""
    sizes = graph.sizes[0]
    for number in range(sizes.roots if k else 0, sizes.typical):
        node = graph.nodes[number]
        if node.is_blend:
            one = other = times(0.0, row_of(graph.targets, 0))
            for place in range(node.first, node.end):
                part = _pair(graph.values, now + word(graph.edges[place].target))
                one = plus(one, times(graph.edges[place].copies, part[0]))
                other = plus(other, times(graph.edges[place].copies, part[1]))
            _set_pair(graph.values, now + number, (one, other))
            for hold in range(HOLD_COUNT if number < sizes.roots else 0):
                set_row(out, HOLD_COUNT * number + hold, one)


@kernel
def solve(decisions: Record, graph: Graph, out: Floats) -> None:
    """Fill `out[root, hold]`. In the end, `values` starts with every node's V(0)."""
    forecast = decisions[0].forecast
    count, steps, exhausted = graph.sizes[0].nodes, forecast.steps, forecast.exhausted
    for number in range(count):
        node = graph.nodes[number]
        _set_pair(graph.values, steps % 2 * count + number, _pair(exhausted, word(node.is_ready)))
        if node.riichi >= 0:
            _set_waiting(graph, node, _pair(exhausted, 2))
    # A fold with nothing but safe tiles, and what a later riichi adds to it, as in `_exposed`.
    safely = _pair(exhausted, 0)
    further = further_usual = minus(safely[0], safely[0])
    for back in range(steps):
        k = not_negative(steps - 1 - back)
        now, later = k % 2 * count, (k + 1) % 2 * count
        _choose_discards(graph, forecast, k, later)
        folds = plus(safely[0], row_of(FOLDING, 0)), plus(safely[1], row_of(FOLDING, 0))
        present, present_usual = _exposed(forecast, k, AS_IT_IS, safely[0])
        at_once, at_once_usual = _exposed(forecast, k, NEW_RIICHI, safely[1])
        usual = plus(present_usual, further_usual), plus(present_usual, at_once_usual)
        draw, claims = forecast.draws[k], forecast.claims[k, UNDECLARED]
        is_lucky, last = forecast.luck[k, 0] > 0, forecast.luck[k, 1]
        earlier = (1 - last) * claims[AS_IT_IS], (1 - last) * claims[NEW_RIICHI]
        for number in range(count):
            node, left = graph.nodes[not_negative(number)], _pair(graph.values, later + number)
            if node.first_step > k or node.is_blend:
                continue
            best = (
                _kept(
                    forecast,
                    k,
                    AS_IT_IS,
                    left[0],
                    _fold(node, folds[0], present, further, usual[0]),
                ),
                _kept(
                    forecast,
                    k,
                    NEW_RIICHI,
                    left[1],
                    _fold(node, folds[1], present, at_once, usual[1]),
                ),
            )
            best = _gained(graph, node.first, node.claims, best, draw, draw, is_lucky)
            if last and node.is_ready:
                at_last = last * claims[AS_IT_IS], last * claims[NEW_RIICHI]
                best = _gained(graph, node.claims, node.end, best, at_last[0], at_last[1], True)
            best = _gained(graph, node.claims, node.end, best, earlier[0], earlier[1], False)
            best = silent = declaring = waiting = _before_others(forecast, k, UNDECLARED, best)
            if node.riichi >= 0:
                declaring = _in_riichi(graph, forecast, k, node, IPPATSU_TSUMO)
                waiting = _in_riichi(graph, forecast, k, node, TSUMO)
                _set_waiting(graph, node, waiting)
                if back:
                    best = better(declaring[0], best[0]), better(declaring[1], best[1])
            _set_pair(graph.values, now + number, best)
            if k == 0 and number < graph.sizes[0].roots:
                set_row(out, HOLD_COUNT * number + SILENT, silent[0])
                set_row(out, HOLD_COUNT * number + IN_RIICHI, waiting[0])
                set_row(out, HOLD_COUNT * number + WITH_IPPATSU, declaring[0])
        _blend(graph, k, now, out)
        declares, lasts = (
            forecast.new_riichi[k, UNDECLARED],
            1 - forecast.ends[k, UNDECLARED, AS_IT_IS],
        )
        further = times(lasts, _moved(further, declares, at_once))
        further_usual = times(lasts, _moved(further_usual, declares, at_once_usual))
        safely = _before_others(forecast, k, UNDECLARED, safely)
