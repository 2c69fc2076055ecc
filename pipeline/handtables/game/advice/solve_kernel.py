"""The outlook of every hand in a graph, step by step from the end of the round.

For a hand h that has discarded, before step k, at each of the two tables:

    K = mean over the thirds of max(throw(V(k+1)), F)       the draw is of no use
    S = K + sum_i d_i max(B_i - K, 0)                       over its draws
    T = S + sum_j c_j max(B_j - S, 0)                       over its wins and calls on discards
    A(k) = e C + (1 - e) T, with T mixed over the tables by the chance of a further riichi
    V(k) = max(A(k), R(k))

B is a win, or the best throw(V(k+1)) over the discards, and throw(x) = (1 - risk) x + harm. e is
the chance that another seat ends the round, and C its outlook. R is the same in riichi, with no
choice left. F is a fold: a hand that never wins, and risks as many mean throws as its exposure.
"""

from handtables.game.advice.graph import (
    ANY_KIND,
    AS_IT_IS,
    DEAL_IN,
    DECLARED,
    DECLARING,
    FINDINGS,
    FIXED,
    FREE,
    IN_RIICHI,
    IPPATSU_TSUMO,
    RIICHI_ROWS,
    SILENT,
    THIRDS,
    THREATENED,
    TSUMO,
    Forecast,
    Graph,
)
from handtables.game.state import Record
from handtables.support.bits import word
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

# One outlook for each table.
Pair = tuple[Lanes, Lanes]

FOUND = len(FINDINGS)
# A hand that folds early collects safe tiles: so much of its exposure is left a turn later.
COLLECTING = 0.8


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
    return minus(row_of(harms, harm), times(harms[LANES * harm + DEAL_IN], outlook))


@step
def _thrown(outlook: Lanes, harms: Floats, harm: int) -> Lanes:
    return plus(outlook, _added_harm(outlook, harms, harm))


@step
def _before_others(ahead: Forecast, k: int, stance: int, surviving: Pair) -> Pair:
    """A(k) from T."""
    at, (as_it_is, threatened) = 2 * k + stance, surviving
    ended, mixed = _pair(ahead.ended, at), _moved(as_it_is, ahead.threats[at], threatened)
    return (
        plus(ended[0], times(1 - ahead.ends[2 * at], mixed)),
        plus(ended[1], times(1 - ahead.ends[2 * at + 1], threatened)),
    )


@step
def _meet(graph: Graph, ahead: Forecast, k: int, later: int) -> None:
    """B for the meetings. `later` is the first place of V(k+1) in `values`."""
    kinds = ANY_KIND + 1
    for number in range(graph.sizes[0].meetings):
        meeting = graph.meetings[number]
        one, other = _pair(graph.places, meeting.start)
        for at in range(meeting.first, meeting.end):
            choice = graph.choices[at]
            left, harm = (
                _pair(graph.values, later + word(choice.node)),
                2 * k * kinds + word(choice.kind),
            )
            one = better(_thrown(left[0], ahead.harms, harm), one)
            other = better(_thrown(left[1], ahead.harms, harm + kinds), other)
        _set_pair(graph.places, meeting.place, (one, other))


@step
def _kept(ahead: Forecast, k: int, table: int, later: Lanes, fold: Lanes) -> Lanes:
    """K"""
    first = (2 * k + table) * (THIRDS + 1)
    total = better(fold, _thrown(later, ahead.thrown, first))
    for third in range(1, THIRDS):
        total = plus(total, better(fold, _thrown(later, ahead.thrown, first + third)))
    return times(1 / THIRDS, total)


@step
def _gained(graph: Graph, first: int, end: int, start: Pair, one: float, other: float) -> Pair:
    """S or T. `one` and `other` are a copy's chance at each table."""
    gain = more = minus(start[0], start[0])
    for at in range(first, end):
        edge = graph.edges[at]
        offered = _pair(graph.places, edge.place)
        gain = plus(gain, times(edge.copies, minus(better(offered[0], start[0]), start[0])))
        more = plus(more, times(edge.copies, minus(better(offered[1], start[1]), start[1])))
    return plus(start[0], times(one, gain)), plus(start[1], times(other, more))


@step
def _fixed_at(graph: Graph, ahead: Forecast, k: int, node: Record, wins: int, table: int) -> Lanes:
    """T in riichi. `wins` is the row of its self-draws, which that of its rons follows."""
    rows, draw, claim = (
        RIICHI_ROWS * word(node.riichi),
        ahead.draws[k],
        ahead.claims[4 * k + 2 + table],
    )
    later = row_of(graph.riichis, rows + FIXED + table)
    missed = _thrown(later, ahead.thrown, (2 * k + table) * (THIRDS + 1) + THIRDS)
    drawn = plus(
        missed, times(draw, minus(row_of(graph.riichis, rows + wins), times(node.tsumo, missed)))
    )
    return plus(
        drawn, times(claim, minus(row_of(graph.riichis, rows + wins + 1), times(node.ron, drawn)))
    )


@step
def _fixed(graph: Graph, ahead: Forecast, k: int, node: Record, wins: int) -> Pair:
    """R(k)"""
    one = _fixed_at(graph, ahead, k, node, wins, AS_IT_IS)
    return _before_others(
        ahead, k, DECLARED, (one, _fixed_at(graph, ahead, k, node, wins, THREATENED))
    )


@step
def _set_fixed(graph: Graph, node: Record, pair: Pair) -> None:
    set_row(graph.riichis, RIICHI_ROWS * word(node.riichi) + FIXED, pair[0])
    set_row(graph.riichis, RIICHI_ROWS * word(node.riichi) + FIXED + 1, pair[1])


@step
def _fold(node: Record, safely: Lanes, present: Lanes, further: Lanes) -> Lanes:
    """F"""
    return plus(safely, plus(times(node.exposure[0], present), times(node.exposure[1], further)))


@kernel
def solve(graph: Graph, ahead: Forecast, folding: Floats, out: Floats) -> None:
    """Fill `out[node, finding]` for the first nodes. `folding` is 1 in the lane FOLDS."""
    count, steps = graph.sizes[0].nodes, len(ahead.draws)
    for number in range(count):
        node = graph.nodes[number]
        _set_pair(graph.values, steps % 2 * count + number, _pair(ahead.drawn, word(node.is_ready)))
        if node.riichi >= 0:
            _set_fixed(graph, node, _pair(ahead.drawn, 2))
    # A fold with nothing but safe tiles, and what an exposure of 1 to a later riichi adds to it.
    safely = _pair(ahead.drawn, 0)
    further = minus(safely[0], safely[0])
    for k in range(steps - 1, -1, -1):
        now, later, lasting = k % 2 * count, (k + 1) % 2 * count, ahead.lasting[k]
        _meet(graph, ahead, k, later)
        folds = plus(safely[0], row_of(folding, 0)), plus(safely[1], row_of(folding, 0))
        present = times(lasting, _added_harm(safely[0], ahead.exposed, 2 * k))
        at_once = times(lasting, _added_harm(safely[1], ahead.exposed, 2 * k + 1))
        for number in range(count):
            node, left = graph.nodes[number], _pair(graph.values, later + number)
            found = (
                _kept(ahead, k, AS_IT_IS, left[0], _fold(node, folds[0], present, further)),
                _kept(ahead, k, THREATENED, left[1], _fold(node, folds[1], present, at_once)),
            )
            found = _gained(graph, node.first, node.claims, found, ahead.draws[k], ahead.draws[k])
            found = _gained(
                graph, node.claims, node.end, found, ahead.claims[4 * k], ahead.claims[4 * k + 1]
            )
            found = silent = declaring = fixed = _before_others(ahead, k, FREE, found)
            if node.riichi >= 0:
                declaring = _fixed(graph, ahead, k, node, IPPATSU_TSUMO)
                fixed = _fixed(graph, ahead, k, node, TSUMO)
                _set_fixed(graph, node, fixed)
                if k < steps - 1:
                    found = better(declaring[0], found[0]), better(declaring[1], found[1])
            _set_pair(graph.values, now + number, found)
            if k == 0 and number < len(out) // (FOUND * LANES):
                set_row(out, FOUND * number + SILENT, silent[0])
                set_row(out, FOUND * number + DECLARING, declaring[0])
                set_row(out, FOUND * number + IN_RIICHI, fixed[0])
        further = _moved(times(COLLECTING, further), ahead.threats[2 * k], at_once)
        further, safely = (
            times(1 - ahead.ends[4 * k], further),
            _before_others(ahead, k, FREE, safely),
        )
