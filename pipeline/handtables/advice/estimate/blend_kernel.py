"""Making each hand that is to be estimated a blend of the typical hands."""

from math import exp

from handtables.advice.estimate.features_kernel import NO_AIM, ORPHANS_AIM, see_hand
from handtables.advice.estimate.network import (
    INPUTS,
    NEVER,
    OWN_SAFETY,
    SERIES,
    SHANTENS,
    TYPICAL,
    WIDTHS,
)
from handtables.advice.estimate.reach_kernel import set_factors
from handtables.advice.estimate.typical_kernel import add_typical_hands
from handtables.advice.search import graph_kernel as graphs
from handtables.advice.search.graph import Graph, Hands
from handtables.advice.search.hands import ESTIMATED
from handtables.advice.search.hands_kernel import has_nine_kinds
from handtables.game.state import Record
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import LANES, Floats, higher, plus, row_of, set_row, times
from handtables.tiles.shanten.arrays_kernel import Lookups


@step
def _layer(
    weights: Floats,
    inputs: Floats,
    first: int,
    count: int,
    out: Floats,
    width: int,
    is_hidden: bool,
) -> None:
    for part in range(width // LANES):
        total = row_of(weights, count * width // LANES + part)
        for number in range(count):
            total = plus(
                total,
                times(inputs[first + number], row_of(weights, number * width // LANES + part)),
            )
        set_row(out, part, higher(total, times(0.0, total)) if is_hidden else total)


@routine
def _weigh(decision: Record, model: Record, inputs: Floats, row: int) -> None:
    """Leave the network's outputs in the first of `decision.units`, with the softmax taken."""
    one, other = decision.units[0], decision.units[1]
    _layer(model.layer_1, inputs, row * INPUTS, INPUTS, one, WIDTHS[1], True)
    _layer(model.layer_2, one, 0, WIDTHS[1], other, WIDTHS[2], True)
    _layer(model.layer_3, other, 0, WIDTHS[2], one, WIDTHS[3], False)
    highest, total = one[0], 0.0
    for typical in range(TYPICAL):
        highest = max(highest, one[typical])
    for typical in range(TYPICAL):
        one[typical] = exp(one[typical] - highest)
        total += one[typical]
    for typical in range(TYPICAL):
        one[typical] /= total


@step
def _wins_open(weights: Floats) -> bool:
    """Whether the open series with a yaku outweigh the closed ones. A nearer hand wins more."""
    balance = 0.0
    for typical in range(SHANTENS, NEVER):
        is_open = SERIES[typical // SHANTENS][0]
        balance += (2 * is_open - 1) * weights[typical] / (1 << typical % SHANTENS)
    return balance > 0


@kernel
def blend(
    decisions: Record,
    models: Record,
    features: Record,
    inputs: Floats,
    graph: Graph,
    grown: Hands,
    lookups: Lookups,
) -> None:
    """`inputs` is the memory of `features`, which keeps a row for each root and has one to spare.

    Each blend is followed by a node of its own that never wins, and has its safe tiles.
    """
    decision, sizes, weights = decisions[0], graph.sizes[0], decisions[0].units[0]
    set_factors(decision)
    add_typical_hands(decision, graph)
    for number in range(sizes.typical):
        hand, node, row = grown.by_node[number], graph.nodes[number], min(number, sizes.roots)
        if hand.role != ESTIMATED:
            continue
        aim = see_hand(decision, hand, node, features[row], lookups)
        _weigh(decision, models[0], inputs, row)
        node.is_blend, node.first = True, sizes.edges
        for typical in range(TYPICAL):
            weight = weights[typical] - weights[OWN_SAFETY] * (typical == NEVER)
            graphs.add_edge(graph, sizes.typical + typical, weight, -1)
        graphs.add_edge(graph, sizes.nodes, weights[OWN_SAFETY], -1)
        node.claims = node.end = sizes.edges
        graphs.add_node(graph, node.exposure)
        if number < sizes.roots:
            aim = aim if hand.is_open or _wins_open(weights) else NO_AIM
            option = decision.options[decision.groups[decision.group].first + number]
            option.aim = ORPHANS_AIM if option.is_near and has_nine_kinds(hand) else aim
