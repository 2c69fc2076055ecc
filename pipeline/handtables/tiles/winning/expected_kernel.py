"""The chance and the expected score of every hand in play, turn by turn from the last.

    D(t) = V(t+1) + sum_i w_i (B_i(t+1) - V(t+1)) / U(t)       playing on
    R(t) = R(t+1) + sum_i w_i (P_i - R(t+1)) / U(t)            in riichi, over the waits
    V(t) = max(D(t), R(t)),    V(turns) = R(turns) = 0

Tile i has w_i live copies, and U(t) tiles are unseen. B_i is the best of winning on i and of each
discard that leaves a hand in play, and P_i is what winning on i pays in riichi. The chance is the
same with every win worth 1, and no R.

The live copies can outnumber U(t). A hand whose chance would then pass 1 has a chance of 1, and
a D of at most its best B_i. No D passes the best prize, and R divides by its winning copies if
those are more than U(t).
"""

import numpy as np

from handtables.support.bits import not_negative, word
from handtables.support.jit import kernel, step
from handtables.support.lanes import (
    Doubles,
    Lanes,
    higher,
    load,
    minus,
    plus,
    product,
    store,
    times,
)
from handtables.tiles.rules import COPIES
from handtables.tiles.winning.in_play import Words
from handtables.tiles.winning.link_kernel import AT_STAKE, FIXED, WAITING, Graph

# A place's values are the first two.
WIN, SCORE, RIICHI = range(3)
# Values that are equal, as those of a yakuman with riichi and without, may differ by this share.
ROUNDING = 1e-12
# Looking a number up is quicker than converting it.
COPIES_TWICE = np.arange(COPIES + 1.0).repeat(2)


@step
def _larger(one: float, other: float) -> float:
    """Unlike `max`, one instruction."""
    return one if one > other else other


@step
def _best_prize(graph: Graph) -> float:
    best = 0.0
    for win in range(len(graph.points)):
        best = _larger(best, graph.points[win])
    for ready in range(len(graph.ready)):
        best = _larger(best, graph.riichi[ready, AT_STAKE] / max(graph.riichi[ready, WAITING], 1.0))
    return best


@step
def _at(values: Doubles, place: int) -> Lanes:
    return load(values, 2 * word(place))


@step
def _choose(graph: Graph, later: Doubles) -> None:
    """B(t+1), for the wins and the meetings."""
    hands, wins = len(graph.ends), len(graph.points)
    for win in range(wins):
        at, points = 2 * (hands + win), graph.points[win]
        later[at + WIN], later[at + SCORE] = points > 0, points
    for at in range(np.uint64(2 * (hands + wins)), np.uint64(len(later))):
        later[at] = 0
    for choice in range(len(graph.choices)):
        place = graph.choosers[choice]
        store(later, 2 * word(place), higher(_at(later, place), _at(later, graph.choices[choice])))


@step
def _gain(graph: Graph, later: Doubles, kept: Lanes, draw: int) -> Lanes:
    gain = minus(higher(_at(later, graph.targets[draw]), kept), kept)
    return product(load(COPIES_TWICE, 2 * word(graph.copies[draw])), gain)


@step
def _play_on(
    graph: Graph, hands: int, share: float, best_prize: float, later: Doubles, now: Doubles
) -> None:
    """D(t). Indices are unsigned, which spares the test for a negative one."""
    first = np.uint64(0)
    for hand in range(hands):
        kept, end, most = _at(later, hand), np.uint64(graph.ends[hand]), best_prize
        more = minus(kept, kept)
        # Two at a time, since each sum must wait for the one before.
        for pair in range(word(end - first) >> 1):
            at = not_negative(word(first) + 2 * pair)
            more = plus(
                more, plus(_gain(graph, later, kept, at), _gain(graph, later, kept, at + 1))
            )
        if word(end - first) & 1:
            more = plus(more, _gain(graph, later, kept, word(end) - 1))
        store(now, 2 * hand, plus(kept, times(share, more)))
        if now[2 * hand + WIN] >= 1:
            now[2 * hand + WIN], most = 1, later[2 * hand + SCORE]
            for at in range(first, end):
                most = _larger(later[2 * word(graph.targets[at]) + SCORE], most)
        if now[2 * hand + SCORE] > most:
            now[2 * hand + SCORE] = most
        first = end


@kernel
def solve(
    graph: Graph, reached: Words, unseen: int, later: Doubles, now: Doubles, out: Doubles
) -> None:
    """Fill `out[turn, hand]` for the first hands. Only `reached[turn]` can be held by then."""
    best_prize = _best_prize(graph)
    for turn in range(len(out) - 1, -1, -1):
        share = 1 / (unseen - turn)
        _choose(graph, later)
        _play_on(graph, reached[turn], share, best_prize, later, now)
        # R(t), and then V(t).
        for ready, hand in enumerate(graph.ready):
            waiting, at_stake = graph.riichi[ready, WAITING], graph.riichi[ready, AT_STAKE]
            fixed, score = graph.riichi[ready, FIXED], 2 * word(hand) + SCORE
            fixed += (at_stake - waiting * fixed) * (1 / waiting if waiting * share > 1 else share)
            graph.riichi[ready, FIXED] = fixed
            if hand < out.shape[1]:
                out[turn, hand, RIICHI] = fixed >= now[score] * (1 - ROUNDING) > 0
            now[score] = _larger(now[score], fixed)
        for hand in range(out.shape[1]):
            out[turn, hand, WIN], out[turn, hand, SCORE] = (
                now[2 * hand + WIN],
                now[2 * hand + SCORE],
            )
        later, now = now, later
