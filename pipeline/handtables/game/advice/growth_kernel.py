"""Growing the graph from the hands that the options leave, breadth first.

A hand draws or calls its accepted tiles, and keeps its new shanten. With slack it also takes an
upgrade: a draw after which it has more ukeire or more promise, at the same shanten.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game import safety
from handtables.game.advice import hands_kernel as hands
from handtables.game.advice.graph import Graph, first_only
from handtables.game.advice.hands import HAND
from handtables.game.advice.hands_kernel import held_of, live_of
from handtables.game.opponents.reading import OPEN, QUIET
from handtables.game.safety import NUMBERS
from handtables.game.state import Counts, Record
from handtables.support.bits import has_bit, low_bits, lowest_index, without_lowest, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import FULL_HAND, KINDS, MELDS
from handtables.tiles.scoring.yaku import ONES
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.held_kernel import with_kind
from handtables.tiles.shanten.lookup_kernel import shanten_toward, with_copies
from handtables.tiles.shanten.ukeire_kernel import Live
from handtables.tiles.winning.workspace import mixed

# No one hand adds more rows to any array.
MARGIN = 1500
# A discard with less than this share of the widest's ukeire needs more promise to be a choice.
NARROW, NARROW_UPGRADE = 0.7, 0.5
# An upgrade that brings no promise must add this share of ukeire.
WORTH_IT = 1.1
# Later upgrades do no more for a hand with less ukeire than this.
FEW = 6
# The others keep back an open hand's waits: so many fewer come for each of its melds.
WARY = 0.1
# The columns of the memo. An entry is its search's number above the place that it recalls.
MARK, ENTRY = range(2)
PLACE_BITS = 32
NODES, MEETINGS = range(2)
# The first trial is a hand that must discard, and its discards follow.
FULL = 0

_shut_off, _first_only = step(safety.shut_off), step(first_only)


class Work(NamedTuple):
    hands: Record  # by node
    trials: Record
    memo: NDArray[np.int64]
    searches: NDArray[np.int64]  # one number, which spares clearing the memo

    @staticmethod
    def room(nodes: int) -> "Work":
        memo = np.zeros((1 << (4 * nodes).bit_length(), 2), np.int64)
        return Work(
            np.zeros(nodes, HAND), np.zeros(FULL_HAND + 1, HAND), memo, np.zeros(1, np.int64)
        )


class Search(NamedTuple):
    setting: Record
    work: Work
    graph: Graph
    lookups: Lookups
    live: Live


@step
def _slot(work: Work, hand: Record, sort: int) -> int:
    """Where the hand is, or now goes. Its mark is a hash of 64 bits, so no two share one."""
    suits = mixed(hand.m | hand.p << 21 | hand.s << 42)
    mark = mixed(
        mixed(suits ^ (hand.z | hand.melds << 17 | hand.slack << 56 | sort << 60)) ^ hand.han
    )
    last = len(work.memo) - 1
    slot = mark & last
    while (
        work.memo[slot, ENTRY] >> PLACE_BITS == work.searches[0] and work.memo[slot, MARK] != mark
    ):
        slot = (slot + 1) & last
    work.memo[slot, MARK] = mark
    return slot


@step
def _recalled(work: Work, slot: int) -> int:
    """-1 for a new hand."""
    entry = word(work.memo[slot, ENTRY])
    return low_bits(entry, PLACE_BITS) if entry >> PLACE_BITS == work.searches[0] else -1


@step
def _remember(work: Work, slot: int, place: int) -> None:
    work.memo[slot, ENTRY] = work.searches[0] << PLACE_BITS | place


@step
def _add_choice(search: Search, trial: int, kind: int) -> None:
    work, sizes = search.work, search.graph.sizes[0]
    slot = _slot(work, work.trials[trial], NODES)
    if _recalled(work, slot) < 0:
        _remember(work, slot, sizes.nodes)
        work.hands[sizes.nodes] = work.trials[trial]
        sizes.nodes += 1
    choice = search.graph.choices[sizes.choices]
    choice.node, choice.kind = _recalled(work, slot), kind
    sizes.choices += 1


@routine
def _add_choices(search: Search, shanten: int, kept: int, ukeire: int, promise: int) -> None:
    """The discards of the full trial that leave this shanten, but for the kind `kept`.

    For an upgrade, `ukeire` and `promise` are those to beat; else they are -1.
    """
    trials, full, count, kinds = search.work.trials, search.work.trials[FULL], 0, 0
    if full.depth >= search.setting.upgrade_depth:
        full.slack = 0
    rest, widest, its_promise = full.once & ~(1 << kept), -1, -1
    while rest:
        kind, rest = lowest_index(rest), without_lowest(rest)
        keys = with_copies(held_of(full).keys, kind, -1)
        if shanten_toward(full.sets, keys, search.lookups.summaries) == shanten:
            count, kinds = count + 1, kinds | 1 << kind
            trials[count] = trials[FULL]
            hands.discard(trials[count], kind)
            hands.survey(search.setting, trials[count], search.live, search.lookups)
            if (trials[count].ukeire, trials[count].promise) > (widest, its_promise):
                widest, its_promise = trials[count].ukeire, trials[count].promise
    for at in range(1, count + 1):
        left, kind, kinds = trials[at], lowest_index(kinds), without_lowest(kinds)
        is_fair = left.ukeire >= NARROW * widest or left.promise > its_promise
        is_richer = left.promise > promise and left.ukeire >= NARROW_UPGRADE * ukeire
        if is_fair and (left.ukeire > WORTH_IT * ukeire or is_richer):
            _add_choice(search, at, kind)


@step
def _meeting(graph: Graph, first: int) -> int:
    """The place of the choices from `first` on; the hopeless one if there are none."""
    sizes = graph.sizes[0]
    if sizes.choices == first:
        return 0
    meeting = graph.meetings[sizes.meetings]
    meeting.place, meeting.start, meeting.first, meeting.end = sizes.places, 0, first, sizes.choices
    sizes.meetings += 1
    sizes.places += 1
    return word(meeting.place)


@step
def _add_edge(graph: Graph, place: int, copies: float, kind: int) -> None:
    if place:
        edge = graph.edges[graph.sizes[0].edges]
        edge.place, edge.copies, edge.kind = place, copies, kind
        graph.sizes[0].edges += 1


@routine
def _after_draw(search: Search, number: int, kind: int) -> int:
    work, hand, first = search.work, search.work.hands[number], search.graph.sizes[0].choices
    work.trials[FULL] = work.hands[number]
    hands.draw(work.trials[FULL], kind)
    if not has_bit(hand.accepted, kind):
        work.trials[FULL].slack -= 1
        _add_choices(search, hand.shanten, kind, hand.ukeire, hand.promise)
        return _meeting(search.graph, first)
    slot = _slot(work, work.trials[FULL], MEETINGS)
    if _recalled(work, slot) < 0:
        _remember(work, slot, 0)
        _add_choices(search, hand.shanten - 1, kind, -1, -1)
        _remember(work, slot, _meeting(search.graph, first))
    return _recalled(work, slot)


@routine
def _try_call(search: Search, number: int, kind: int, one: int, other: int) -> None:
    setting, full, shanten = (
        search.setting,
        search.work.trials[FULL],
        search.work.hands[number].shanten - 1,
    )
    search.work.trials[FULL] = search.work.hands[number]
    # A hand that opens takes no upgrade: those would be most of the graph.
    full.slack *= full.is_open
    hands.call(setting, full, kind, one, other)
    is_nearer = shanten_toward(full.sets, held_of(full).keys, search.lookups.summaries) == shanten
    if is_nearer and (setting.calls_freely or hands.may_have_yaku(setting, full, shanten)):
        _add_choices(search, shanten, kind, -1, -1)


@step
def _add_call(search: Search, number: int, kind: int, copies: float) -> None:
    """A pon, or else the best chi."""
    hand, graph, first = search.work.hands[number], search.graph, search.graph.sizes[0].choices
    if has_bit(hand.twice, kind):
        _try_call(search, number, kind, kind, kind)
    if graph.sizes[0].choices == first and search.setting.may_chi and kind < EAST_TILE:
        copies *= search.setting.from_left
        for low in range(kind - min(kind % 9, 2), kind - max(kind % 9 - 6, 0) + 1):
            one, other = low + (low == kind), low + 2 - (low + 2 == kind)
            if has_bit(hand.once, one) and has_bit(hand.once, other):
                _try_call(search, number, kind, one, other)
    _add_edge(graph, _meeting(graph, first), copies, -1)


@step
def _near(kinds: int) -> int:
    """With the numbers that lie next to them."""
    numbers = kinds & NUMBERS
    return kinds | (numbers & ~ONES) >> 1 | (numbers & ~(ONES << 8)) << 1


@step
def _widening(setting: Record, hand: Record) -> float:
    return 1 + float(setting.wider[hand.is_open, hand.shanten] / max(hand.ukeire, FEW))


@step
def _add_draws(search: Search, number: int) -> None:
    """A win has two places, for a self-draw and a ron, which `prizes_kernel` fills."""
    setting, hand, sizes = search.setting, search.work.hands[number], search.graph.sizes[0]
    kinds = hand.accepted | (_near(_near(hand.once)) | setting.dora_kinds if hand.slack else 0)
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        copies = live_of(setting, hand, kind) * setting.drawn[kind]
        if copies > 0 and hand.shanten == 0 and has_bit(hand.accepted, kind):
            _add_edge(search.graph, sizes.places, copies, kind)
            sizes.places += 2
        elif copies > 0:
            copies *= _widening(setting, hand) if has_bit(hand.accepted, kind) else 1
            _add_edge(search.graph, _after_draw(search, number, kind), copies, -1)


@step
def _add_claims(search: Search, number: int) -> None:
    setting, hand, graph = search.setting, search.work.hands[number], search.graph
    node, furiten = graph.nodes[number], setting.furiten | hand.dropped
    offered, suji = setting.offered[OPEN if hand.is_open else QUIET], _shut_off(furiten, 0)
    for at in range(
        node.first, node.claims if hand.shanten == 0 and not hand.accepted & furiten else 0
    ):
        kind = word(graph.edges[at].kind)
        if kind >= 0:
            copies = live_of(setting, hand, kind) * offered[has_bit(suji, kind), kind]
            wary = 1 - WARY * (MELDS - hand.sets) * hand.is_open
            _add_edge(graph, word(graph.edges[at].place) + 1, copies * wary, kind)
    kinds = hand.accepted if hand.shanten else 0
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        if live_of(setting, hand, kind) > 0:
            copies = live_of(setting, hand, kind) * offered[0, kind] * _widening(setting, hand)
            _add_call(search, number, kind, copies)
    total = 0.0
    for at in range(node.claims, graph.sizes[0].edges):
        total += graph.edges[at].copies
    for at in range(node.claims, graph.sizes[0].edges):
        graph.edges[at].copies *= _first_only(total / setting.unseen_total)


@step
def _has_room(search: Search) -> bool:
    sizes, graph = search.graph.sizes[0], search.graph
    # A place has a row of lanes for each table.
    spare = min(len(graph.edges) - sizes.edges, len(graph.places) // 16 - sizes.places)
    spare = min(spare, len(graph.meetings) - sizes.meetings, len(graph.choices) - sizes.choices)
    return bool(
        min(spare, len(graph.nodes) - sizes.nodes) > MARGIN
        and sizes.nodes < search.setting.most_nodes
    )


@step
def _plant(search: Search, told: NDArray[np.int64], counts: Counts, number: int) -> None:
    hand, tiles = search.work.hands[number], 0
    hand.melds, hand.melded, hand.runs, hand.is_open = told[0], told[1], told[2], told[3]
    hand.reds, hand.han, hand.dropped, hand.slack = told[4], told[5], told[6], told[7]
    hand.m = hand.p = hand.s = hand.z = hand.once = hand.twice = hand.thrice = hand.four_times = 0
    for kind in range(KINDS):
        for _ in range(counts[kind]):
            hands.hold(hand, with_kind(held_of(hand), kind))
            tiles += 1
    hand.sets, hand.gained, hand.again, hand.depth = tiles // 3, 0, 0, 0
    hands.survey(search.setting, hand, search.live, search.lookups)


@kernel
def grow(
    settings: Record,
    told: NDArray[np.int64],
    counts: Counts,
    lookups: Lookups,
    work: Work,
    graph: Graph,
) -> bool:
    """The first nodes are the given hands. False if the graph outgrows its bound."""
    setting, sizes, ones, twos, fours = settings[0], graph.sizes[0], 0, 0, 0
    for kind in range(KINDS):
        ones |= has_bit(setting.unseen[kind], 0) << kind
        twos |= has_bit(setting.unseen[kind], 1) << kind
        fours |= has_bit(setting.unseen[kind], 2) << kind
    search, number = Search(setting, work, graph, lookups, (ones, twos, fours)), 0
    sizes.nodes, sizes.places = len(told), 1
    sizes.edges = sizes.meetings = sizes.choices = sizes.riichis = 0
    work.searches[0] += 1
    for first in range(len(told)):
        _plant(search, told[first], counts[first], first)
    while number < sizes.nodes:
        if not _has_room(search):
            return False
        node, hand = graph.nodes[number], work.hands[number]
        node.is_ready, node.riichi = hand.shanten == 0 and hand.slack >= 0, -1
        for table in range(len(node.exposure)):
            node.exposure[table] = hands.exposure_of(setting, hand, table)
        node.first = node.claims = sizes.edges
        if hand.slack >= 0 and hand.depth <= setting.draws:
            _add_draws(search, number)
            node.claims = sizes.edges
            _add_claims(search, number)
        node.end, number = sizes.edges, number + 1
    return True
