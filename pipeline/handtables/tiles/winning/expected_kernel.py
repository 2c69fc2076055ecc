"""The chance and the expected score of every hand in play, turn by turn from the last.

A hand's draw leads to a hand that must discard, which all its in-play discards share. Its value is
the best of theirs, and it gets a place of its own only where three or more meet.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import has_bit, lowest_index, without_lowest
from handtables.support.jit import kernel, step
from handtables.tiles.winning.in_play import (
    ALL_KINDS,
    Counts,
    Given,
    Words,
    add_difference,
    key_after,
)
from handtables.tiles.winning.prizes import Stakes, prizes
from handtables.tiles.winning.workspace import mixed

Places = NDArray[np.uint32]
Values = NDArray[np.float64]

WIN, SCORE, RIICHI = range(3)
# A meeting's tally: how many hands draw into it, above their numbers' XOR or else its own place.
KEY, TALLY = range(2)
ONE_HAND = 1 << 32
HAS_PLACE = -1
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
    ready: Places
    riichi: Values  # by ready hand


@step
def _meet(meetings: Words, key: int, hand: int) -> int:
    slot = (mixed(key + 1) & ONE_HAND - 1) * len(meetings) >> 32
    while meetings[slot, TALLY] != 0 and meetings[slot, KEY] != key:
        slot = slot + 1 if slot + 1 < len(meetings) else 0
    meetings[slot, KEY] = key
    meetings[slot, TALLY] = meetings[slot, TALLY] + ONE_HAND ^ hand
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
    room: Words,
    tiles: Counts,
) -> tuple[int, int]:
    """Fill the graph, from zeroed `meetings` and `room`. Returns how many places and choices."""
    held, live, worth = room[0], room[1], room[2, :5]
    for kind in range(ALL_KINDS):
        live[kind] = given.spare[kind]
    for kind in given.kinds:
        held[kind] += 1
    draw = wins = ready = 0
    for hand, key in enumerate(keys):
        add_difference(given, key, live, -1)
        kinds = draws[hand]
        while kinds:
            kind, kinds = lowest_index(kinds), without_lowest(kinds)
            graph.targets[draw] = _meet(meetings, key_after(given, key, kind), hand)
            graph.copies[draw], draw = live[kind], draw + 1
        if waits[hand]:
            add_difference(given, key, held, 1)
            kinds, waiting, at_stake = waits[hand], 0, 0.0
            while kinds:
                kind, kinds = lowest_index(kinds), without_lowest(kinds)
                plain, in_riichi, copies = 0.0, 0.0, live[kind]
                if copies:
                    held[kind], live[kind] = held[kind] + 1, copies - 1
                    plain, in_riichi = prizes(stakes, held, live, kind, tiles, worth)
                    held[kind], live[kind] = held[kind] - 1, copies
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
        kinds = draws[hand]
        while kinds:
            kind, kinds = lowest_index(kinds), without_lowest(kinds)
            slot, copies, draw = graph.targets[draw], graph.copies[draw], draw + 1
            hands, target = meetings[slot, TALLY] >> 32, meetings[slot, TALLY] & ONE_HAND - 1
            if hands > 2:
                hands, target, places = HAS_PLACE, places, places + 1
                meetings[slot, TALLY] = HAS_PLACE * ONE_HAND | target
            if hands == HAS_PLACE:
                graph.choosers[choice], graph.choices[choice], choice = target, hand, choice + 1
            elif hands == 2:
                target ^= hand
            if has_bit(waits[hand], kind):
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


@kernel
def solve(
    graph: Graph, reached: Words, unseen: int, later: Values, now: Values, out: Values
) -> None:
    """Fill `out[turn, hand]` for the first hands. Only `reached[turn]` can be held by then."""
    hands, wins = len(graph.ends), len(graph.points)
    for turn in range(len(out) - 1, -1, -1):
        for win in range(wins):
            later[hands + win, WIN], later[hands + win, SCORE] = (
                graph.points[win] > 0,
                graph.points[win],
            )
        for place in range(hands + wins, len(later)):
            later[place, WIN] = later[place, SCORE] = 0
        for choice in range(len(graph.choices)):
            place, source = graph.choosers[choice], graph.choices[choice]
            later[place, WIN] = _larger(later[place, WIN], later[source, WIN])
            later[place, SCORE] = _larger(later[place, SCORE], later[source, SCORE])

        share, draw = 1 / (unseen - turn), np.uint32(0)
        for hand in range(reached[turn]):
            chance, score = later[hand, WIN], later[hand, SCORE]
            more_chance = more_score = 0.0
            for at in range(np.uint64(draw), np.uint64(graph.ends[hand])):
                target, copies = graph.targets[at], float(graph.copies[at])
                more_chance += copies * (_larger(later[target, WIN], chance) - chance)
                more_score += copies * (_larger(later[target, SCORE], score) - score)
            now[hand, WIN] = min(chance + more_chance * share, 1.0)
            now[hand, SCORE], draw = score + more_score * share, graph.ends[hand]

        for ready, hand in enumerate(graph.ready):
            waiting, at_stake, fixed = (
                graph.riichi[ready, WAITING],
                graph.riichi[ready, AT_STAKE],
                graph.riichi[ready, FIXED],
            )
            graph.riichi[ready, FIXED] = fixed = fixed + (at_stake - waiting * fixed) * share
            if hand < out.shape[1]:
                out[turn, hand, RIICHI] = fixed >= now[hand, SCORE] * (1 - ROUNDING) > 0
            now[hand, SCORE] = _larger(now[hand, SCORE], fixed)
        for hand in range(out.shape[1]):
            out[turn, hand, WIN], out[turn, hand, SCORE] = now[hand, WIN], now[hand, SCORE]
        later, now = now, later
