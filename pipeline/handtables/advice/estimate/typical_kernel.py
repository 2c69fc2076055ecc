"""Hands that are known only by a few figures: their ukeire, their han and whether they are open."""

import numpy as np

from handtables.advice.estimate.network import SERIES, SHANTENS
from handtables.advice.opponents.forecast import ANY_KIND
from handtables.advice.opponents.measures import AS_OF_EARLIER
from handtables.advice.opponents.view import OPEN_STATE, QUIET_STATE, RIICHI_STATE
from handtables.advice.outlook import IN_RIICHI, SILENT, WITH_IPPATSU
from handtables.advice.payoffs_kernel import own_win
from handtables.advice.search import graph_kernel as graphs
from handtables.advice.search.graph import (
    IPPATSU_TSUMO,
    LUCKY,
    LUCKY_ROWS,
    TSUMO,
    WIN_TARGETS,
    Graph,
)
from handtables.game.state import Record
from handtables.support.bits import word
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import row_of, set_row, times
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.yaku import YAKUMAN

# `han` is without riichi, and `fu` that of a ron. The copies are weighted by how readily they come.
READY_HAND = np.dtype(
    [(name, "i8") for name in ("han", "fu", "is_open", "may_declare")]
    + [(name, "f8") for name in ("drawn", "offered", "offered_in_riichi")]
)


@routine
def add_ready_hand(decision: Record, hand: Record, graph: Graph) -> None:
    node, unseen = graphs.add_node(graph, decision.exposure), decision.in_view.unseen_total
    payoffs, target = decision.payoffs[decision.in_view.seat], graph.sizes[0].targets
    graph.sizes[0].targets += WIN_TARGETS
    graphs.add_edge(graph, target, hand.drawn, ANY_KIND)
    node.is_ready, node.claims = True, graph.sizes[0].edges
    graphs.add_edge(
        graph, target + 1, hand.offered * graphs.first_only(hand.offered / unseen), ANY_KIND
    )
    node.end, rows = (
        graph.sizes[0].edges,
        graphs.add_riichi(graph, node) if hand.may_declare else -1,
    )
    rons = hand.offered_in_riichi * graphs.first_only(hand.offered_in_riichi / unseen)
    node.tsumo, node.ron = hand.drawn, rons
    for luck in range(2):
        for is_ron in range(2):
            is_closed_tsumo, copies = not (is_ron or hand.is_open), rons if is_ron else hand.drawn
            han, fu = (
                min(hand.han + is_closed_tsumo + luck, YAKUMAN),
                hand.fu // 10 - is_closed_tsumo,
            )
            silent = (
                own_win(payoffs, SILENT, 1 - is_ron, han, fu) if han else row_of(graph.targets, 0)
            )
            graphs.set_win(graph, payoffs, target + is_ron + LUCKY * luck, silent)
            for hold, row in ((IN_RIICHI, TSUMO), (WITH_IPPATSU, IPPATSU_TSUMO)):
                if rows >= 0:
                    paid = times(copies, own_win(payoffs, hold, 1 - is_ron, han, fu))
                    set_row(graph.riichis, rows + row + is_ron + LUCKY_ROWS * luck, paid)


@step
def _mean_offered(decision: Record, state: int) -> float:
    total = 0.0
    for kind in range(KINDS):
        offered = decision.threats.offered[AS_OF_EARLIER, state, 0, kind]
        total += decision.threats.shares[kind] * offered
    return total


@step
def _turn_to(graph: Graph, node: int) -> int:
    graphs.add_choice(graph, node, ANY_KIND)
    return graphs.add_turn(graph, graph.sizes[0].choices - 1, 0)


@routine
def add_typical_hands(decision: Record, graph: Graph) -> None:
    """In the order of the network's outputs. A closed one may also call, into the first series."""
    parameters, sizes, hand = decision.parameters, graph.sizes[0], decision.ready_hand
    sizes.typical, wait = sizes.nodes, parameters.typical_wait
    hand.drawn, hand.offered_in_riichi = (
        wait,
        wait * _mean_offered(decision, RIICHI_STATE) * parameters.typical_rons,
    )
    for is_open, han in SERIES:
        hand.han, hand.fu, hand.is_open = han, 30 if is_open else 40, is_open
        hand.may_declare = decision.in_view.may_declare and not is_open
        hand.offered = (
            wait
            * _mean_offered(decision, OPEN_STATE if is_open else QUIET_STATE)
            * parameters.typical_rons
        )
        add_ready_hand(decision, hand, graph)
        for shanten in range(1, SHANTENS):
            ukeire, nearer = (
                wait + parameters.typical_step * shanten,
                _turn_to(graph, sizes.nodes - 1),
            )
            node = graphs.add_node(graph, decision.exposure)
            graphs.add_edge(graph, nearer, ukeire, -1)
            node.claims = sizes.edges
            called = nearer if is_open else _turn_to(graph, word(sizes.typical) + shanten - 1)
            graphs.add_edge(graph, called, parameters.typical_calls * ukeire, -1)
            node.end = sizes.edges
    graphs.add_node(graph, decision.exposure)


@kernel
def plant_ready_hands(decisions: Record, hands: Record, graph: Graph) -> None:
    """A graph whose roots are these, and then a hand that never wins."""
    graphs.clear(graph, 0)
    for number in range(len(hands)):
        add_ready_hand(decisions[0], hands[number], graph)
    graphs.add_node(graph, decisions[0].exposure)
    graph.sizes[0].roots = graph.sizes[0].nodes
