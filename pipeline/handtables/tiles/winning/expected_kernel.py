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

A draw leads to a *meeting*: a hand that must discard, shared by all the hands in play that draw
into it. Its value is the best of theirs. It gets a place of its own only where three or more meet.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import has_bit, low_bits, lowest_index, without_lowest
from handtables.support.jit import kernel, step
from handtables.tiles.encoding import TILES
from handtables.tiles.winning.in_play import Counts, Given, Words, add_difference, key_after
from handtables.tiles.winning.prizes import Counted, Stakes, prizes
from handtables.tiles.winning.workspace import mixed

Places = NDArray[np.uint32]
Values = NDArray[np.float64]

# A place's values are the first two.
WIN, SCORE, RIICHI = range(3)
# The columns of `meetings`, a hash table.
KEY, TALLY = range(2)
# A tally is how many hands draw into the meeting, above the XOR of their numbers. So where two
# meet, each can find the other. Once the meeting has a place, it is HAS_PLACE above that place.
PLACE_BITS = 32
HAS_PLACE = -1
HASH_BITS = 32
# Of a ready hand in riichi: its live winning tiles, their points in all, and its value so far.
WAITING, AT_STAKE, FIXED = range(3)
# Values that are equal, as those of a yakuman with riichi and without, may differ by this share.
ROUNDING = 1e-12


class Graph(NamedTuple):
    """Values have a place for each hand, then for each win, then for each meeting."""

    ends: Places  # by hand: where its draws end
    targets: Places  # by draw: the place of its value
    copies: Counts  # by draw
    # Each place in `choosers` takes the value of that in `choices`, if that is better.
    choosers: Places
    choices: Places
    points: Values  # by win
    ready: Places  # the hands that have waits
    riichi: Values  # [ready hand, WAITING or AT_STAKE or FIXED]


@step
def _tally(hands: int, place: int) -> int:
    return hands << PLACE_BITS | place


@step
def _hands_and_place(tally: int) -> tuple[int, int]:
    return tally >> PLACE_BITS, low_bits(tally, PLACE_BITS)


@step
def _with_hand(tally: int, hand: int) -> int:
    return (tally + _tally(1, 0)) ^ hand


@step
def _first_slot(key: int, slots: int) -> int:
    """A hash as a fraction of the slots, which spares a division."""
    return low_bits(mixed(key + 1), HASH_BITS) * slots >> HASH_BITS


@step
def _meet(meetings: Words, key: int, hand: int) -> int:
    """Count the hand into the meeting with this key. Returns its slot."""
    slot = _first_slot(key, len(meetings))
    while meetings[slot, TALLY] != 0 and meetings[slot, KEY] != key:
        slot = slot + 1 if slot + 1 < len(meetings) else 0
    meetings[slot, KEY] = key
    meetings[slot, TALLY] = _with_hand(meetings[slot, TALLY], hand)
    return slot


@kernel
def link(
    given: Given,
    stakes: Stakes,
    keys: Words,
    draws: Words,
    waits: Words,
    meetings: Words,
    graph: Graph,
    counted: Counted,
) -> tuple[int, int]:
    """Fill the graph, from zeroed `meetings` and `counted`. Returns its places and choices."""
    held, live = counted.held, counted.live
    for tile in range(TILES):
        live[tile] = given.spare[tile]
    for tile in given.tiles:
        held[tile] += 1
    draw = wins = ready = 0
    for hand, key in enumerate(keys):
        add_difference(given, key, live, -1)
        tiles = draws[hand]
        while tiles:
            tile, tiles = lowest_index(tiles), without_lowest(tiles)
            graph.targets[draw] = _meet(meetings, key_after(given, key, tile), hand)
            graph.copies[draw], draw = live[tile], draw + 1
        if waits[hand]:
            add_difference(given, key, held, 1)
            tiles, waiting, at_stake = waits[hand], 0, 0.0
            while tiles:
                tile, tiles = lowest_index(tiles), without_lowest(tiles)
                plain, in_riichi, copies = 0.0, 0.0, live[tile]
                if copies:
                    held[tile], live[tile] = held[tile] + 1, copies - 1
                    plain, in_riichi = prizes(stakes, counted, tile)
                    held[tile], live[tile] = held[tile] - 1, copies
                graph.points[wins], wins = plain, wins + 1
                waiting, at_stake = waiting + copies, at_stake + copies * in_riichi
            graph.ready[ready] = hand
            graph.riichi[ready, WAITING], graph.riichi[ready, AT_STAKE] = waiting, at_stake
            ready += 1
            add_difference(given, key, held, -1)
        add_difference(given, key, live, 1)
    return _shorten(draws, waits, meetings, graph)


@step
def _shorten(draws: Words, waits: Words, meetings: Words, graph: Graph) -> tuple[int, int]:
    """Point each draw at the place of its value, and drop those that can only be thrown back."""
    win, places = len(draws), len(draws) + len(graph.points)
    # The wins choose last, since they choose from meetings.
    draw, kept, choice, last = 0, 0, 0, len(graph.choices)
    for hand in range(len(draws)):
        tiles = draws[hand]
        while tiles:
            tile, tiles = lowest_index(tiles), without_lowest(tiles)
            slot, copies, draw = graph.targets[draw], graph.copies[draw], draw + 1
            hands, target = _hands_and_place(meetings[slot, TALLY])
            if hands > 2:
                hands, target, places = HAS_PLACE, places, places + 1
                meetings[slot, TALLY] = _tally(HAS_PLACE, target)
            if hands == HAS_PLACE:
                graph.choosers[choice], graph.choices[choice], choice = target, hand, choice + 1
            elif hands == 2:
                target ^= hand  # the other one
            if has_bit(waits[hand], tile):
                last -= 1
                graph.choosers[last], graph.choices[last] = win, target
                target, win = win, win + 1
            if copies and target != hand:
                graph.targets[kept], graph.copies[kept], kept = target, copies, kept + 1
        graph.ends[hand] = kept
    for moved in range(last, len(graph.choices)):
        graph.choosers[choice], graph.choices[choice] = graph.choosers[moved], graph.choices[moved]
        choice += 1
    return places, choice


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


@kernel
def solve(
    graph: Graph, reached: Words, unseen: int, later: Values, now: Values, out: Values
) -> None:
    """Fill `out[turn, hand]` for the first hands. Only `reached[turn]` can be held by then."""
    hands, wins, best_prize = len(graph.ends), len(graph.points), _best_prize(graph)
    for turn in range(len(out) - 1, -1, -1):
        # B(t+1), for the wins and the meetings.
        for win in range(wins):
            points = graph.points[win]
            later[hands + win, WIN], later[hands + win, SCORE] = points > 0, points
        for place in range(hands + wins, len(later)):
            later[place, WIN] = later[place, SCORE] = 0
        for choice in range(len(graph.choices)):
            place, source = graph.choosers[choice], graph.choices[choice]
            later[place, WIN] = _larger(later[place, WIN], later[source, WIN])
            later[place, SCORE] = _larger(later[place, SCORE], later[source, SCORE])

        # D(t). Indices are unsigned, which spares the test for a negative one.
        share, draw = 1 / (unseen - turn), np.uint32(0)
        for hand in range(reached[turn]):
            chance, score = later[hand, WIN], later[hand, SCORE]
            more_chance = more_score = 0.0
            best = score
            for at in range(np.uint64(draw), np.uint64(graph.ends[hand])):
                target, copies = graph.targets[at], float(graph.copies[at])
                more_chance += copies * (_larger(later[target, WIN], chance) - chance)
                more_score += copies * (_larger(later[target, SCORE], score) - score)
                best = _larger(later[target, SCORE], best)
            chance, score = chance + more_chance * share, score + more_score * share
            now[hand, WIN], draw = min(chance, 1.0), graph.ends[hand]
            now[hand, SCORE] = min(score, best if chance >= 1 else best_prize)

        # R(t), and then V(t).
        for ready, hand in enumerate(graph.ready):
            waiting, at_stake = graph.riichi[ready, WAITING], graph.riichi[ready, AT_STAKE]
            fixed = graph.riichi[ready, FIXED]
            fixed += (at_stake - waiting * fixed) * (1 / waiting if waiting * share > 1 else share)
            graph.riichi[ready, FIXED] = fixed
            if hand < out.shape[1]:
                out[turn, hand, RIICHI] = fixed >= now[hand, SCORE] * (1 - ROUNDING) > 0
            now[hand, SCORE] = _larger(now[hand, SCORE], fixed)
        for hand in range(out.shape[1]):
            out[turn, hand, WIN], out[turn, hand, SCORE] = now[hand, WIN], now[hand, SCORE]
        later, now = now, later
