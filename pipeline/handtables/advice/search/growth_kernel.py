"""Growing the graph from the hands that the options leave, breadth first.

A hand draws or calls its accepted tiles, and keeps its new shanten. It may also take an upgrade: a
draw after which it has more ukeire or more promise, at the same shanten.

A far hand is followed only one step ahead. An upgrade then costs it no later one, and if it is
nearest to another form it also takes what brings a regular hand nearer.
"""

from typing import NamedTuple

from handtables.advice.decision import ONE_STEP, TO_THE_END
from handtables.advice.opponents.supply_kernel import offered_to
from handtables.advice.opponents.view import OPEN_STATE, QUIET_STATE
from handtables.advice.outlook import NEW_RIICHI
from handtables.advice.search import graph_kernel as graphs
from handtables.advice.search import hands_kernel as hands
from handtables.advice.search.graph import MARGIN, WIN_TARGETS, Graph, Hands
from handtables.advice.search.hands import ESTIMATED, LEFT_OUT, SEARCHED
from handtables.advice.search.hands_kernel import held_of, live_of
from handtables.game import safety
from handtables.game.state import Record
from handtables.support.bits import has_bit, low_bits, lowest_index, without_lowest, word
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import LANES
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import KINDS, MAX_TURNS, MELDS
from handtables.tiles.scoring.yaku import ORPHANS
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import shanten_toward, with_copies
from handtables.tiles.shanten.ukeire_kernel import REGULAR
from handtables.tiles.winning.workspace import mixed

# The columns of the memo. An entry is its search's number above the node or target that it recalls.
MARK, ENTRY = range(2)
NUMBER_BITS = 32
NODES, TURNS = range(2)
# The first of a decision's trials is a hand that must discard, and its discards follow.
FULL = 0

_shut_off = step(safety.shut_off)


class Search(NamedTuple):
    decision: Record
    graph: Graph
    hands: Hands
    lookups: Lookups


@step
def _slot(search: Search, hand: Record, sort: int) -> int:
    """Where the hand is, or now goes. Its mark is a hash of 64 bits, so no two share one."""
    memo, serial = search.hands.memo, search.graph.sizes[0].searches
    rest = hand.z | hand.melds << 17 | hand.upgrades << 56 | sort << 60
    bonus = hand.han | hand.reds << 8
    mark = mixed(mixed(mixed(hand.m | hand.p << 21 | hand.s << 42) ^ rest) ^ bonus)
    slot = mark & len(memo) - 1
    while memo[slot, ENTRY] >> NUMBER_BITS == serial and memo[slot, MARK] != mark:
        slot = slot + 1 & len(memo) - 1
    memo[slot, MARK] = mark
    return slot


@step
def _recalled(search: Search, slot: int) -> int:
    """-1 for a new hand."""
    entry = word(search.hands.memo[slot, ENTRY])
    is_known = entry >> NUMBER_BITS == search.graph.sizes[0].searches
    return low_bits(entry, NUMBER_BITS) if is_known else -1


@step
def _remember(search: Search, slot: int, number: int) -> None:
    search.hands.memo[slot, ENTRY] = search.graph.sizes[0].searches << NUMBER_BITS | number


@step
def _add_choice(search: Search, trial: int, kind: int) -> None:
    sizes, slot = search.graph.sizes[0], _slot(search, search.decision.trials[trial], NODES)
    if _recalled(search, slot) < 0:
        _remember(search, slot, sizes.nodes)
        search.hands.by_node[sizes.nodes] = search.decision.trials[trial]
        if search.decision.looks_ahead != TO_THE_END:
            search.hands.by_node[sizes.nodes].role = ESTIMATED
        sizes.nodes += 1
    graphs.add_choice(search.graph, _recalled(search, slot), kind)


@step
def _discards_to_try(decision: Record, hand: Record) -> int:
    """Toward thirteen orphans all other tiles are alike, so the riskiest goes first."""
    for place in range(KINDS if hands.has_nine_kinds(hand) else 0):
        kind = decision.threats.safest[NEW_RIICHI, KINDS - 1 - place]
        if has_bit(hand.once & ~ORPHANS, kind):
            return 1 << word(kind)
    return word(hand.once)


@routine
def _add_choices(search: Search, shanten: int, kept: int, ukeire: int, promise: int) -> None:
    """The discards of the full trial that leave this shanten, but for the kind `kept`.

    For an upgrade, `ukeire` and `promise` are those to beat; else they are -1.
    """
    trials, parameters = search.decision.trials, search.decision.parameters
    full, count, kinds = trials[FULL], 0, 0
    if full.depth >= search.decision.farthest:
        full.upgrades = 0
    rest, widest, its_promise = _discards_to_try(search.decision, full) & ~(1 << kept), -1, -1
    while rest:
        kind, rest = lowest_index(rest), without_lowest(rest)
        keys = with_copies(held_of(full).keys, kind, -1)
        if shanten_toward(full.sets, keys, search.lookups.summaries) == shanten:
            count, kinds = count + 1, kinds | 1 << kind
            trials[count] = trials[FULL]
            hands.discard(trials[count], kind, False)
            hands.survey(search.decision, trials[count], search.lookups)
            if (trials[count].ukeire, trials[count].promise) > (widest, its_promise):
                widest, its_promise = trials[count].ukeire, trials[count].promise
    for trial in range(1, count + 1):
        left, kind, kinds = trials[trial], lowest_index(kinds), without_lowest(kinds)
        is_fair = left.ukeire >= parameters.narrow_choice * widest or left.promise > its_promise
        is_richer = left.promise > promise and left.ukeire >= parameters.narrow_upgrade * ukeire
        if is_fair and (left.ukeire > parameters.upgrade_gain * ukeire or is_richer):
            _add_choice(search, trial, kind)


@routine
def _after_draw(search: Search, number: int, kind: int) -> int:
    graph, trials, hand = search.graph, search.decision.trials, search.hands.by_node[number]
    first, trials[FULL] = graph.sizes[0].choices, search.hands.by_node[number]
    hands.draw(trials[FULL], kind)
    if not has_bit(hand.accepted, kind):
        trials[FULL].upgrades -= search.decision.looks_ahead == TO_THE_END
        _add_choices(search, hand.shanten, kind, hand.ukeire, hand.promise)
        return graphs.add_turn(graph, first, hand.depth)
    slot = _slot(search, trials[FULL], TURNS)
    if _recalled(search, slot) < 0:
        _remember(search, slot, 0)
        _add_choices(search, hand.shanten - 1, kind, -1, -1)
        _remember(search, slot, graphs.add_turn(graph, first, hand.depth))
    return _recalled(search, slot)


@routine
def _after_regular_draw(search: Search, number: int, kind: int, distance: int) -> int:
    trials, first = search.decision.trials, search.graph.sizes[0].choices
    trials[FULL] = search.hands.by_node[number]
    hands.draw(trials[FULL], kind)
    rest = trials[FULL].once
    while rest:
        discard, rest = lowest_index(rest), without_lowest(rest)
        keys = with_copies(held_of(trials[FULL]).keys, discard, -1)
        if hands.by_form(MELDS, keys, search.lookups)[REGULAR] < distance:
            trials[1] = trials[FULL]
            hands.discard(trials[1], discard, False)
            hands.survey(search.decision, trials[1], search.lookups)
            _add_choice(search, 1, discard)
    return graphs.add_turn(search.graph, first, search.hands.by_node[number].depth)


@step
def _distance(search: Search, hand: Record) -> int:
    if search.decision.looks_ahead == TO_THE_END:
        return word(hand.shanten)
    return hands.distance_of(search.decision, hand, search.lookups)


@routine
def _try_call(search: Search, number: int, kind: int, one: int, other: int) -> None:
    decision, shanten = search.decision, _distance(search, search.hands.by_node[number]) - 1
    decision.trials[FULL] = search.hands.by_node[number]
    full = decision.trials[FULL]
    # A hand that opens takes no upgrade: those would be most of the graph.
    full.upgrades *= full.is_open
    hands.call(decision.in_view, full, kind, one, other)
    is_nearer = shanten_toward(full.sets, held_of(full).keys, search.lookups.summaries) == shanten
    is_late = decision.forecast.steps - 1 <= decision.parameters.late_draws
    if is_nearer and (is_late or hands.may_have_yaku(decision.in_view, full, shanten)):
        _add_choices(search, shanten, kind, -1, -1)


@step
def _add_call(search: Search, number: int, kind: int, copies: float) -> None:
    """A pon, or else the best chi, which only one of the three others can give."""
    hand, graph, first = search.hands.by_node[number], search.graph, search.graph.sizes[0].choices
    if has_bit(hand.twice, kind):
        _try_call(search, number, kind, kind, kind)
    if (
        graph.sizes[0].choices == first
        and search.decision.in_view.players == 4
        and kind < EAST_TILE
    ):
        copies /= 3
        for low in range(kind - min(kind % 9, 2), kind - max(kind % 9 - 6, 0) + 1):
            one, other = low + (low == kind), low + 2 - (low + 2 == kind)
            if has_bit(hand.once, one) and has_bit(hand.once, other):
                _try_call(search, number, kind, one, other)
    target = graphs.add_turn(graph, first, hand.depth)
    if target:
        graphs.add_edge(graph, target, copies, -1)


@step
def _add_draws(search: Search, number: int) -> None:
    """`wins_kernel` fills the targets of a win."""
    decision, graph, hand = search.decision, search.graph, search.hands.by_node[number]
    kinds, distance = word(hand.accepted), _distance(search, hand)
    if distance > hand.shanten or (hand.upgrades and decision.looks_ahead != ONE_STEP):
        kinds |= hands.in_touch(hand) | decision.in_view.dora_kinds
    # The forecast lets a hand improve with the turns, which thirteen orphans cannot.
    is_fixed = hand.shanten > 0 and hands.has_nine_kinds(hand)
    rate = 1 / (1 + is_fixed * decision.parameters.thinning * decision.forecast.steps / 2)
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        copies = live_of(decision.in_view, hand, kind) * decision.threats.drawn[kind] * rate
        if copies > 0 and hand.shanten == 0 and has_bit(hand.accepted, kind):
            graphs.add_edge(graph, graph.sizes[0].targets, copies, kind)
            graph.sizes[0].targets += WIN_TARGETS
        elif copies > 0:
            if distance > hand.shanten and not has_bit(hand.accepted, kind):
                target = _after_regular_draw(search, number, kind, distance)
            else:
                target = _after_draw(search, number, kind)
            if target:
                graphs.add_edge(graph, target, copies, -1)


@step
def _add_rons(decision: Record, hand: Record, node: Record, graph: Graph) -> None:
    furiten, state = decision.furiten | hand.dropped, OPEN_STATE if hand.is_open else QUIET_STATE
    unguarded = 1 - decision.parameters.wary * (MELDS - hand.sets) * hand.is_open
    for number in range(node.first, node.first if hand.accepted & furiten else node.claims):
        kind, target = word(graph.edges[number].kind), word(graph.edges[number].target)
        if kind >= 0:
            offered = offered_to(
                decision.threats, hand, state, has_bit(_shut_off(furiten, 0), kind), kind
            )
            copies = live_of(decision.in_view, hand, kind) * offered * unguarded
            graphs.add_edge(graph, target + 1, copies, kind)


@step
def _add_claims(search: Search, number: int) -> None:
    decision, graph, hand = search.decision, search.graph, search.hands.by_node[number]
    node, state = graph.nodes[number], OPEN_STATE if hand.is_open else QUIET_STATE
    if hand.shanten == 0:
        _add_rons(decision, hand, node, graph)
    kinds = hand.accepted if hand.shanten else 0
    kinds = hands.in_touch(hand) if _distance(search, hand) > hand.shanten else kinds
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        copies = live_of(decision.in_view, hand, kind) * offered_to(
            decision.threats, hand, state, 0, kind
        )
        if copies > 0:
            _add_call(search, number, kind, copies)
    total = 0.0
    for edge in range(node.claims, graph.sizes[0].edges):
        total += graph.edges[edge].copies
    for edge in range(node.claims, graph.sizes[0].edges):
        graph.edges[edge].copies *= graphs.first_only(total / decision.in_view.unseen_total)


@step
def _has_room(graph: Graph, most_hands: int) -> bool:
    sizes, targets = graph.sizes[0], len(graph.targets) // (2 * LANES)
    spare = min(len(graph.edges) - sizes.edges, targets - sizes.targets)
    spare = min(spare, len(graph.turns) - sizes.turns, len(graph.choices) - sizes.choices)
    return bool(min(spare, len(graph.nodes) - sizes.nodes) > MARGIN and sizes.nodes < most_hands)


@kernel
def grow(decisions: Record, graph: Graph, grown: Hands, lookups: Lookups) -> bool:
    """From the options of the present group. False if the graph outgrows its bound."""
    decision, sizes, number = decisions[0], graph.sizes[0], 0
    search, group = Search(decision, graph, grown, lookups), decision.groups[decision.group]
    graphs.clear(graph, group.end - group.first)
    sizes.searches += 1
    for root in range(sizes.roots):
        grown.by_node[root] = decision.options[group.first + root].hand
    while number < sizes.nodes:
        if not _has_room(graph, decision.most_hands):
            return False
        hand = grown.by_node[number]
        node = graphs.start_node(graph, number, MAX_TURNS if hand.role == LEFT_OUT else hand.depth)
        node.is_ready = hand.shanten == 0 and hand.role == SEARCHED
        hands.note_exposure(decision, hand, node.exposure)
        if hand.role == SEARCHED and hand.depth < decision.forecast.steps:
            _add_draws(search, number)
            node.claims = sizes.edges
            _add_claims(search, number)
        node.end, number = sizes.edges, number + 1
    return True
