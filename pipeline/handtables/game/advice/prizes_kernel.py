"""Scoring the wins of a graph's ready hands, and a win that is on offer."""

from handtables.game import safety
from handtables.game.advice.graph import (
    FU_PLACES,
    HANS,
    IPPATSU_TSUMO,
    MODES,
    RIICHI_ROWS,
    RON,
    TSUMO,
    Graph,
    first_only,
)
from handtables.game.advice.hands_kernel import copies_among, live_of
from handtables.game.moves import DRAW
from handtables.game.opponents.reading import IN_RIICHI
from handtables.game.state import Record
from handtables.game.state_kernel import add, tile_of, type_of
from handtables.game.wins_kernel import bonuses_of, value_of
from handtables.support.bits import has_bit, lowest_index, without_lowest, word
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import Floats, Lanes, add_to_row, minus, plus, row_of, set_row, times
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.kernel import Value, best_reading
from handtables.tiles.scoring.yaku import NO_LUCK, YAKUMAN, Win

_shut_off, _first_only = step(safety.shut_off), step(first_only)
PLAIN, DECLARED, IPPATSU = range(MODES)


@step
def place_of(value: Value, dora: int) -> tuple[int, int]:
    """Its han and its fu, as places in `Payoffs.wins`."""
    han = YAKUMAN + min(value.yakuman, 2) if value.yakuman else min(value.han + dora, YAKUMAN)
    return han, 0 if value.fu == 25 else min(value.fu // 10, FU_PLACES - 1)


@step
def _paid(wins: Floats, mode: int, tsumo: bool, value: Value, dora: int, red: float) -> Lanes:
    """`red` is the chance of one more han, for a five that is yet to come."""
    (han, fu), first = place_of(value, dora), (2 * mode + tsumo) * HANS
    least = row_of(wins, (first + han) * FU_PLACES + fu)
    more = row_of(wins, (first + place_of(value, dora + 1)[0]) * FU_PLACES + fu)
    return plus(least, times(min(red, 1.0), minus(more, least)))


@routine
def _price(
    setting: Record, table: Record, hand: Record, node: Record, graph: Graph, wins: Floats
) -> None:
    """`table` lends its rules, and its first seat's counts."""
    held, dora, red, fives = table.seats[0].held, word(hand.han), 0.0, hand.gained & ~hand.dropped
    for kind in range(KINDS):
        held[kind] = has_bit(hand.once, kind) + has_bit(hand.twice, kind)
        held[kind] += has_bit(hand.thrice, kind) + has_bit(hand.four_times, kind)
    kinds = setting.dora_kinds & hand.once
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        dora += setting.dora[kind] * copies_among(hand, 1 << kind)
    while fives:
        red, fives = red + setting.red[lowest_index(fives)], without_lowest(fives)
    furiten, rows = setting.furiten | hand.dropped, RIICHI_ROWS * word(node.riichi)
    for at in range(node.first, node.end):
        edge, tsumo, kind = graph.edges[at], at < node.claims, word(graph.edges[at].kind)
        if kind < 0:
            continue
        held[kind] += 1
        value = best_reading(
            held,
            hand.melds,
            Win(kind, setting.seat, setting.round, tsumo, *NO_LUCK),
            0,
            table.rules,
        )
        held[kind] -= 1
        bonus, chance = dora + setting.dora[kind], red + setting.red[kind]
        plain = (
            _paid(wins, PLAIN, tsumo, value, bonus, chance)
            if value.base > 0
            else row_of(graph.places, 0)
        )
        set_row(graph.places, 2 * word(edge.place), plain)
        set_row(graph.places, 2 * word(edge.place) + 1, plain)
        if node.riichi >= 0:
            offered = setting.offered[IN_RIICHI, has_bit(_shut_off(furiten, 0), kind), kind]
            copies = edge.copies if tsumo else live_of(setting, hand, kind) * offered
            way = rows + (TSUMO if tsumo else RON)
            add_to_row(
                graph.riichis, way, copies, _paid(wins, DECLARED, tsumo, value, bonus, chance)
            )
            add_to_row(
                graph.riichis,
                way + IPPATSU_TSUMO,
                copies,
                _paid(wins, IPPATSU, tsumo, value, bonus, chance),
            )
            node.tsumo, node.ron = node.tsumo + copies * tsumo, node.ron + copies * (not tsumo)


@kernel
def price(settings: Record, tables: Record, hands: Record, graph: Graph, wins: Floats) -> None:
    """`tables` has one spare table with the rules."""
    setting, sizes = settings[0], graph.sizes[0]
    for number in range(sizes.nodes):
        node, hand = graph.nodes[number], hands[number]
        if not node.is_ready:
            continue
        rows, node.tsumo, node.ron = RIICHI_ROWS * sizes.riichis, 0, 0
        if setting.may_declare and not hand.is_open:
            node.riichi = sizes.riichis
            sizes.riichis += 1
            for row in range(rows, rows + RIICHI_ROWS):
                set_row(graph.riichis, row, times(0.0, row_of(wins, 0)))
        _price(setting, tables[0], hand, node, graph, wins)
        if node.riichi >= 0:
            share = _first_only(node.ron / setting.unseen_total)
            node.ron *= share
            for row in (rows + RON, rows + RON + IPPATSU_TSUMO):
                set_row(graph.riichis, row, times(share, row_of(graph.riichis, row)))


@kernel
def win_on_offer(tables: Record, seat: int) -> tuple[int, int]:
    """The seat's win on the latest tile, as places in `Payoffs.wins`. It spoils the table."""
    table, own = tables[0], tables[0].seats[seat]
    add(own.held, tile_of(table.last), type_of(table.last) != DRAW)
    bonus = sum(bonuses_of(table, own, table.indicators, 0))
    return place_of(value_of(table, seat, tile_of(table.last), bonus), 0)
