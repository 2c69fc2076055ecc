"""Scoring the wins of a graph's ready hands."""

from handtables.advice.opponents.supply_kernel import offered_to
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.outlook import FU_PLACES, IN_RIICHI, SILENT, WITH_IPPATSU
from handtables.advice.payoffs_kernel import own_win
from handtables.advice.search import graph_kernel as graphs
from handtables.advice.search.graph import (
    IPPATSU_TSUMO,
    LUCKY,
    LUCKY_ROWS,
    RON,
    TSUMO,
    WAITING,
    Graph,
    Hands,
)
from handtables.advice.search.hands_kernel import copies_among, live_of
from handtables.game import safety
from handtables.game.state import Record
from handtables.support.bits import has_bit, lowest_index, without_lowest, word
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import Lanes, add_to_row, minus, plus, row_of, set_row, times
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.fu import SEVEN_PAIRS_FU
from handtables.tiles.scoring.kernel import Value, best_reading
from handtables.tiles.scoring.yaku import EAST, NO_LUCK, YAKUMAN, Win

_shut_off = step(safety.shut_off)


@step
def han_and_fu(value: Value, dora: int) -> tuple[int, int]:
    """As the payoffs go by them."""
    han = YAKUMAN + min(value.yakuman, 2) if value.yakuman else min(value.han + dora, YAKUMAN)
    return han, 0 if value.fu == SEVEN_PAIRS_FU else min(value.fu // 10, FU_PLACES - 1)


@step
def _paid(payoffs: Record, hold: int, is_tsumo: int, value: Value, dora: int, red: float) -> Lanes:
    """`red` is the chance of one more han, for a five that is yet to come."""
    least = own_win(payoffs, hold, is_tsumo, *han_and_fu(value, dora))
    more = own_win(payoffs, hold, is_tsumo, *han_and_fu(value, dora + 1))
    return plus(least, times(min(red, 1.0), minus(more, least)))


@step
def _bonus_of(view: Record, hand: Record) -> tuple[int, float]:
    """Its han that are no yaku, and the chance that a five which it has gained is red."""
    dora, red, kinds = word(hand.han), 0.0, view.dora_kinds & hand.once
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        dora += view.dora[kind] * copies_among(hand, 1 << kind)
    kinds = hand.gained & ~hand.dropped
    while kinds:
        red, kinds = red + view.red[lowest_index(kinds)], without_lowest(kinds)
    return dora, red


@routine
def _price(decision: Record, hand: Record, node: Record, rows: int, graph: Graph) -> bool:
    """`rows` are those of its riichi, or -1. Returns whether that would add to any of its wins."""
    may_gain = False
    view, held, payoffs = decision.in_view, decision.counts, decision.payoffs[decision.in_view.seat]
    for kind in range(KINDS):
        held[kind] = has_bit(hand.once, kind) + has_bit(hand.twice, kind)
        held[kind] += has_bit(hand.thrice, kind) + has_bit(hand.four_times, kind)
    (dora, red), suji = _bonus_of(view, hand), _shut_off(decision.furiten | hand.dropped, 0)
    winds = EAST << (view.seat - view.dealer) % view.players, EAST << view.round_wind
    for number in range(node.first, node.end):
        edge, is_tsumo = graph.edges[number], word(number < node.claims)
        kind = word(edge.kind)
        if kind < 0:
            continue
        held[kind] += 1
        value = best_reading(
            held, hand.melds, Win(kind, *winds, is_tsumo > 0, *NO_LUCK), 0, view.rules
        )
        held[kind] -= 1
        may_gain |= han_and_fu(value, dora + view.dora[kind])[0] < YAKUMAN or not value.base
        offered = offered_to(decision.threats, hand, RIICHI_STATE, has_bit(suji, kind), kind)
        copies = edge.copies if is_tsumo else live_of(view, hand, kind) * offered
        for luck in range(2):
            bonus = dora + view.dora[kind] + luck, red + view.red[kind]
            silent = _paid(payoffs, SILENT, is_tsumo, value, *bonus)
            silent = silent if value.base > 0 or luck else row_of(graph.targets, 0)
            graphs.set_win(graph, payoffs, word(edge.target) + LUCKY * luck, silent)
            if rows >= 0:
                row = rows + (TSUMO if is_tsumo else RON) + LUCKY_ROWS * luck
                for hold, more in ((IN_RIICHI, 0), (WITH_IPPATSU, IPPATSU_TSUMO)):
                    paid = _paid(payoffs, hold, is_tsumo, value, *bonus)
                    add_to_row(graph.riichis, row + more, copies, paid)
        if rows >= 0:
            node.tsumo, node.ron = (
                node.tsumo + copies * is_tsumo,
                node.ron + copies * (1 - is_tsumo),
            )
    return may_gain


@kernel
def price(decisions: Record, graph: Graph, grown: Hands) -> None:
    decision = decisions[0]
    for number in range(graph.sizes[0].nodes):
        node, hand = graph.nodes[number], grown.by_node[number]
        if not node.is_ready:
            continue
        rows = (
            graphs.add_riichi(graph, node)
            if decision.in_view.may_declare and not hand.is_open
            else -1
        )
        may_gain = _price(decision, hand, node, rows, graph)
        if rows >= 0:
            share = graphs.first_only(node.ron / decision.in_view.unseen_total)
            # It could only make the others fold, and bots that fold throw honours more than people.
            if not (may_gain or decision.in_view.seats[0].state == RIICHI_STATE):
                share *= decision.parameters.feared_offers
            node.ron *= share
            for row in range(rows + RON, rows + WAITING, IPPATSU_TSUMO):
                set_row(graph.riichis, row, times(share, row_of(graph.riichis, row)))
