"""The graph of the hands in play: where each draw leads, and what each win pays.

A draw leads to a *meeting*: a hand that must discard, shared by all the hands in play that draw
into it. Its value is the best of theirs. It gets a place of its own only where three or more meet.
Meetings are found for one set of dropped places at a time, so that their table stays in the cache.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import (
    count_bits,
    has_bit,
    low_bits,
    lowest_index,
    not_negative,
    without_lowest,
    word,
    wrapping_product,
)
from handtables.support.jit import kernel, step
from handtables.support.lanes import Doubles
from handtables.tiles.encoding import TILES
from handtables.tiles.rules import FULL_HAND
from handtables.tiles.winning.in_play import (
    Counts,
    Given,
    Words,
    add_difference,
    after_gain,
    dropped_of,
    keeps_later_twin,
    twins_of,
)
from handtables.tiles.winning.prizes import Counted, Stakes, prizes

Places = NDArray[np.uint32]

# The columns of `slots`, a hash table. One that holds other dropped places is free.
KEY, TALLY = range(2)
# A tally is how many hands draw into the meeting, above the XOR of their numbers. So where two
# meet, each can find the other. Once the meeting has a place, it is HAS_PLACE above that place.
PLACE_BITS = 32
HAS_PLACE = -1
# The columns of `arrivals`.
HAND, DRAW, SLOT = range(3)
# The slots for each draw.
SPARSE = 2
GOLDEN_RATIO = 0x61C8864680B583EB
# Of a ready hand in riichi: its live winning tiles, their points in all, and its value so far.
WAITING, AT_STAKE, FIXED = range(3)


class Graph(NamedTuple):
    """Values have a place for each hand, then for each win, then for each meeting."""

    ends: Places  # by hand: where its draws end
    targets: Places  # by draw: the place of its value
    copies: Counts  # by draw
    # Each place in `choosers` takes the value of that in `choices`, if that is better.
    choosers: Places
    choices: Places
    points: Doubles  # by win
    ready: Places  # the hands that have waits
    riichi: Doubles  # [ready hand, WAITING or AT_STAKE or FIXED]


class Hands(NamedTuple):
    keys: Words
    draws: Words
    waits: Words
    firsts: Places  # by hand: its first draw; and then the end of all
    groups: Places  # [dropped places, first or end]: the hands, which lie together


class Meetings(NamedTuple):
    slots: Words
    arrivals: Places

    @staticmethod
    def room(draws: int) -> "Meetings":
        return Meetings(np.full((SPARSE * draws + 1, 2), -1), np.empty((draws, 3), np.uint32))


@step
def _arriving(given: Given, hands: Hands, dropped: int) -> int:
    """At least the draws into the meetings that have dropped these places."""
    first, end = hands.groups[dropped]
    count = word(hands.firsts[end]) - word(hands.firsts[first])
    for place in range(len(given.tiles) if count_bits(dropped) <= given.reach + 1 else 0):
        first, end = hands.groups[dropped | 1 << place]
        count += (word(end) - word(first)) * (1 - has_bit(dropped, place))
    return count


@kernel
def group(given: Given, hands: Hands) -> int:
    """Fill `firsts` and `groups`, which are zeroed. Returns the room that meetings need."""
    for hand, key in enumerate(hands.keys):
        hands.firsts[hand + 1] = hands.firsts[hand] + count_bits(hands.draws[hand])
        if hands.groups[dropped_of(key), 1] == 0:
            hands.groups[dropped_of(key), 0] = hand
        hands.groups[dropped_of(key), 1] = hand + 1
    most = 0
    for dropped in range(len(hands.groups)):
        most = max(most, _arriving(given, hands, dropped))
    return most


@step
def _meet(
    hands: Hands, meetings: Meetings, size: int, at: int, hand: int, tile: int, key: int
) -> None:
    """Count the hand into the meeting with this key, among the first `size` slots."""
    slots = meetings.slots
    # The hash is a fraction of the slots, which spares a division.
    slot = not_negative(
        not_negative(wrapping_product(key >> FULL_HAND, GOLDEN_RATIO) >> 32) * size >> 32
    )
    while (dropped_of(slots[slot, KEY] ^ key) == 0) & (slots[slot, KEY] != key):
        slot = not_negative(slot + 1 if slot + 1 < size else 0)
    tally = slots[slot, TALLY] * (slots[slot, KEY] == key)
    slots[slot, KEY], slots[slot, TALLY] = key, (tally + (1 << PLACE_BITS)) ^ hand
    draw = word(hands.firsts[hand]) + count_bits(low_bits(hands.draws[hand], tile))
    arrival = meetings.arrivals[not_negative(at)]
    arrival[HAND], arrival[DRAW], arrival[SLOT] = hand, draw, slot


@step
def _arrive(given: Given, hands: Hands, meetings: Meetings, dropped: int, size: int) -> int:
    """A hand gains a tile, or a tile that it has dropped takes its place back. Counts the draws."""
    count, missing, gains = 0, 0, count_bits(dropped) - given.must_discard
    for place, tile in enumerate(given.tiles):
        missing |= has_bit(dropped, place) << tile
        first, end = hands.groups[dropped | 1 << place]
        for hand in range(word(first), 0 if has_bit(dropped, place) else word(end)):
            _meet(hands, meetings, size, count, hand, tile, hands.keys[hand] ^ 1 << place)
            count += 1
    for hand in range(word(hands.groups[dropped, 0]), word(hands.groups[dropped, 1])):
        key, tiles = hands.keys[hand], hands.draws[hand] & ~missing
        while tiles:
            tile, tiles = lowest_index(tiles), without_lowest(tiles)
            _meet(
                hands, meetings, size, count, not_negative(hand), tile, after_gain(key, gains, tile)
            )
            count += 1
    return count


@step
def _find_targets(given: Given, hands: Hands, meetings: Meetings, graph: Graph) -> tuple[int, int]:
    """Point each draw at the place of its value. Returns the places and the choices."""
    places, choice, twins = len(hands.keys) + len(graph.points), 0, twins_of(given)
    for dropped in range(len(hands.groups)):
        size = SPARSE * _arriving(given, hands, dropped)
        if size == 0 or keeps_later_twin(dropped, twins):
            continue
        for at in range(_arrive(given, hands, meetings, dropped, size)):
            hand, draw, slot = (
                meetings.arrivals[at, HAND],
                meetings.arrivals[at, DRAW],
                meetings.arrivals[at, SLOT],
            )
            tally = meetings.slots[slot, TALLY]
            met, is_new = tally >> PLACE_BITS, tally >> PLACE_BITS > 2
            tally, places = HAS_PLACE << PLACE_BITS | places if is_new else tally, places + is_new
            meetings.slots[slot, TALLY], target = tally, low_bits(tally, PLACE_BITS)
            graph.targets[draw] = target ^ word(hand) * (met == 2)
            # Written in any case, and kept only for a place: that spares an unforeseeable branch.
            graph.choosers[choice], graph.choices[choice] = target, hand
            choice = not_negative(choice + (tally < 0))
    return places, choice


@step
def _price(
    stakes: Stakes, counted: Counted, waits: int, graph: Graph, win: int, ready: int
) -> None:
    held, live = counted.held, counted.live
    while waits:
        tile, waits = lowest_index(waits), without_lowest(waits)
        plain, in_riichi, copies = 0.0, 0.0, live[tile]
        if copies:
            held[tile], live[tile] = held[tile] + 1, copies - 1
            plain, in_riichi = prizes(stakes, counted, tile)
            held[tile], live[tile] = held[tile] - 1, copies
        graph.points[win], win = plain, win + 1
        graph.riichi[ready, WAITING] += copies
        graph.riichi[ready, AT_STAKE] += copies * in_riichi


@kernel
def link(
    given: Given, stakes: Stakes, hands: Hands, meetings: Meetings, graph: Graph, counted: Counted
) -> tuple[int, int]:
    """Fill the graph, from zeroed `counted`. Returns its places and choices."""
    places, choice = _find_targets(given, hands, meetings, graph)
    for tile in range(TILES):
        counted.live[tile] = given.spare[tile]
    for tile in given.tiles:
        counted.held[tile] += 1
    draw = kept = win = ready = 0
    for hand, key in enumerate(hands.keys):
        tiles, waits = hands.draws[hand], hands.waits[hand]
        add_difference(given, key, counted.live, -1)
        if waits:
            add_difference(given, key, counted.held, 1)
            _price(stakes, counted, waits, graph, win, ready)
            add_difference(given, key, counted.held, -1)
            graph.ready[ready], ready = hand, ready + 1
        while tiles:
            tile, tiles = not_negative(lowest_index(tiles)), without_lowest(tiles)
            target, copies, draw = (
                word(graph.targets[draw]),
                counted.live[tile],
                not_negative(draw + 1),
            )
            if has_bit(waits, tile):
                # The wins choose last, since they choose from meetings.
                graph.choosers[choice], graph.choices[choice] = len(hands.keys) + win, target
                target, win, choice = len(hands.keys) + win, win + 1, choice + 1
            # A draw that can only be thrown back is dropped.
            graph.targets[kept], graph.copies[kept] = target, copies
            kept = not_negative(kept + ((copies > 0) & (target != hand)))
        graph.ends[hand] = kept
        add_difference(given, key, counted.live, 1)
    return places, choice
