"""Adding to a graph."""

from handtables.advice.outlook import EXPOSURES
from handtables.advice.search.graph import RIICHI_ROWS, Graph
from handtables.game.state import Record
from handtables.support.bits import word
from handtables.support.jit import step
from handtables.support.lanes import Lanes, plus, row_of, set_row, times


@step
def first_only(expected: float) -> float:
    """Of the tiles that are offered in one step, the share that comes first: (1 - e^-x) / x."""
    return 1 / (1 + expected / 2 + expected * expected / 6)


@step
def clear(graph: Graph, roots: int) -> None:
    sizes = graph.sizes[0]
    sizes.nodes, sizes.roots, sizes.targets = roots, roots, 1
    sizes.edges = sizes.turns = sizes.choices = sizes.riichis = sizes.typical = 0


@step
def start_node(graph: Graph, number: int, first_step: int) -> Record:
    """As a hand that never wins. Its edges are the next ones."""
    node = graph.nodes[number]
    node.first = node.claims = node.end = graph.sizes[0].edges
    node.first_step, node.riichi, node.is_ready, node.is_blend = first_step, -1, False, False
    return node


@step
def add_node(graph: Graph, exposure: Record) -> Record:
    node = start_node(graph, graph.sizes[0].nodes, 0)
    for which in range(EXPOSURES):
        node.exposure[which] = exposure[which]
    graph.sizes[0].nodes += 1
    return node


@step
def add_edge(graph: Graph, target: int, copies: float, kind: int) -> None:
    edge = graph.edges[graph.sizes[0].edges]
    edge.target, edge.copies, edge.kind = target, copies, kind
    graph.sizes[0].edges += 1


@step
def add_choice(graph: Graph, node: int, kind: int) -> None:
    choice = graph.choices[graph.sizes[0].choices]
    choice.node, choice.kind = node, kind
    graph.sizes[0].choices += 1


@step
def add_turn(graph: Graph, first: int, first_step: int) -> int:
    """The target that has the choices from `first` on; the hopeless one if there are none."""
    sizes = graph.sizes[0]
    if sizes.choices == first:
        return 0
    turn = graph.turns[sizes.turns]
    turn.target, turn.first, turn.end = sizes.targets, first, sizes.choices
    turn.first_step = first_step
    sizes.turns += 1
    sizes.targets += 1
    return word(turn.target)


@step
def set_win(graph: Graph, payoffs: Record, target: int, outlook: Lanes) -> None:
    """After a new riichi it takes that stick too."""
    set_row(graph.targets, 2 * target, outlook)
    set_row(graph.targets, 2 * target + 1, plus(outlook, row_of(payoffs.stick, 0)))


@step
def add_riichi(graph: Graph, node: Record) -> int:
    """Returns the first of its rows, which are zeroed."""
    node.riichi, node.tsumo, node.ron = graph.sizes[0].riichis, 0, 0
    graph.sizes[0].riichis += 1
    first = RIICHI_ROWS * word(node.riichi)
    for row in range(first, first + RIICHI_ROWS):
        set_row(graph.riichis, row, times(0.0, row_of(graph.targets, 0)))
    return first
