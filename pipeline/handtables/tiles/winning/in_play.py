"""The hands in play: those about to draw whose gained tiles and shanten together stay in reach.

A red five is a kind of its own, after the 34. A hand is known by how it differs from the given one:
a mask of the places that it has dropped, and above that its gained kinds in rising order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import count_bits, has_bit, lowest_bit, lowest_index, without_lowest
from handtables.support.jit import kernel, routine, step
from handtables.tiles.rules import FULL_HAND, KINDS
from handtables.tiles.shanten.lookup_kernel import Suits, Summaries, shanten_toward, with_copies
from handtables.tiles.shanten.ukeire_kernel import Masks, accepted_by

Words = NDArray[np.int64]
Counts = NDArray[np.uint8]

ALL_KINDS = KINDS + 3
PLACES, KIND_BITS = (1 << FULL_HAND) - 1, 6
LAST_KIND = (1 << KIND_BITS) - 1
# As many as fit in a key.
MOST_GAINED = 8


class Held(NamedTuple):
    """What the shanten tables need of some tiles."""

    keys: Suits
    once: int
    twice: int
    thrice: int
    four_times: int


class Given(NamedTuple):
    kinds: Words  # by place, in rising order
    places: Words  # by kind, a mask
    spare: Words  # by kind: the live copies while the given hand is held
    melds: int  # that the concealed tiles must make
    must_discard: int
    reach: int  # the most that gained tiles and shanten add up to


@step
def tile_of(kind: int) -> int:
    return kind if kind < KINDS else 9 * (kind - KINDS) + 4


@step
def _with_reds(tiles: int) -> int:
    return tiles | (has_bit(tiles, 4) | has_bit(tiles, 13) << 1 | has_bit(tiles, 22) << 2) << KINDS


@step
def _drawn(held: Held, kind: int) -> Held:
    tile = tile_of(kind)
    bit = 1 << tile
    return Held(
        with_copies(held.keys, tile, 1),
        held.once | bit,
        held.twice | held.once & bit,
        held.thrice | held.twice & bit,
        held.four_times | held.thrice & bit,
    )


@step
def _discarded(held: Held, kind: int) -> Held:
    tile = tile_of(kind)
    others = ~(1 << tile)
    return Held(
        with_copies(held.keys, tile, -1),
        held.once & (others | held.twice),
        held.twice & (others | held.thrice),
        held.thrice & (others | held.four_times),
        held.four_times & others,
    )


@step
def _accepted(given: Given, held: Held, tables: Summaries, masks: Masks) -> int:
    return _with_reds(accepted_by(given.melds, held.keys, held.once, held.twice, tables, masks))


@step
def gained_kinds(key: int) -> int:
    """A list that `next_kind` takes apart, the highest kind first. Each is one above itself."""
    return key >> FULL_HAND


@step
def next_kind(gained: int) -> tuple[int, int]:
    return (gained & LAST_KIND) - 1, gained >> KIND_BITS


@step
def key_after(given: Given, key: int, kind: int) -> int:
    """After a draw. A kind that was dropped takes its place back."""
    dropped = key & given.places[kind]
    if dropped:
        return key ^ lowest_bit(dropped)
    gained, shift = gained_kinds(key), 0
    while gained >> shift & LAST_KIND > kind + 1:
        shift += KIND_BITS
    higher = gained & (1 << shift) - 1
    return ((gained >> shift << KIND_BITS | kind + 1) << shift | higher) << FULL_HAND | key & PLACES


@step
def add_difference(given: Given, key: int, counts: Words, sign: int) -> None:
    """Change counts by kind from those of the given hand to this one's, or with -1 back."""
    dropped, gained = key & PLACES, gained_kinds(key)
    while dropped:
        counts[given.kinds[lowest_index(dropped)]] -= sign
        dropped = without_lowest(dropped)
    while gained:
        kind, gained = next_kind(gained)
        counts[kind] += sign


@step
def _whole(given: Given) -> tuple[Held, int]:
    """The given hand, and the kinds that it can draw."""
    zero, live = 0 * given.reach, 0
    held = Held((zero, zero, zero, zero), zero, zero, zero, zero)
    for kind in given.kinds:
        held = _drawn(held, kind)
    for kind in range(ALL_KINDS):
        live |= (given.spare[kind] > 0) << kind
    return held, live


@step
def _without(given: Given, whole: Held, dropped: int) -> tuple[Held, int]:
    """The rest of the hand, and the kinds that it has dropped."""
    kinds = 0
    while dropped:
        kind, dropped = given.kinds[lowest_index(dropped)], without_lowest(dropped)
        whole, kinds = _discarded(whole, kind), kinds | 1 << kind
    return whole, kinds


@routine
def _gain(
    given: Given,
    tables: Summaries,
    masks: Masks,
    held: Held,
    key: int,
    kinds: int,
    left: int,
    room: int,
    out: Words,
    end: int,
) -> int:
    """Add every way to gain `left` more of `kinds`, of which at most `room` lower no shanten."""
    accepted = _accepted(given, held, tables, masks)
    choices = kinds if room else kinds & accepted
    while choices and end < len(out):
        kind, choices = lowest_index(choices), without_lowest(choices)
        after = (gained_kinds(key) << KIND_BITS | kind + 1) << FULL_HAND | key & PLACES
        if left == 1:
            out[end], end = after, end + 1
            continue
        copies, gained = 0, gained_kinds(after)
        while next_kind(gained)[0] == kind:
            copies, gained = copies + 1, next_kind(gained)[1]
        later = kinds & -1 << kind + (copies == given.spare[kind])
        spent = 1 - has_bit(accepted, kind)
        end = _gain(
            given, tables, masks, _drawn(held, kind), after, later, left - 1, room - spent, out, end
        )
    return end


@kernel
def list_hands(given: Given, tables: Summaries, masks: Masks, out: Words, ends: Words) -> None:
    """Fill `out` with their keys, until it is full. Those with g gained tiles end at `ends[g]`."""
    (whole, live), size, twins, end = _whole(given), len(given.kinds), 0, 0 * given.reach
    for place in range(size - 1):
        twins |= (given.kinds[place] == given.kinds[place + 1]) << place
    for gained in range(len(ends)):
        for dropped in range(1 << size):
            # Of equal tiles, the later places are dropped first.
            if count_bits(dropped) != gained + given.must_discard or dropped & twins & ~(
                dropped >> 1
            ):
                continue
            held, kinds = _without(given, whole, dropped)
            room = given.reach - shanten_toward(given.melds, held.keys, tables)
            if room >= 0 and gained:
                end = _gain(
                    given, tables, masks, held, dropped, live & ~kinds, gained, room, out, end
                )
            elif room >= 0 and end < len(out):
                out[end], end = dropped, end + 1
        ends[gained] = end


@kernel
def find_draws(
    given: Given, tables: Summaries, masks: Masks, keys: Words, draws: Words, waits: Words
) -> None:
    """For each hand, the kinds that win, and those after which it may become another in play."""
    whole, live = _whole(given)
    for hand, key in enumerate(keys):
        (held, missing), gained, count = _without(given, whole, key & PLACES), gained_kinds(key), 0
        while gained:
            kind, gained = next_kind(gained)
            held, count = _drawn(held, kind), count + 1
        shanten = shanten_toward(given.melds, held.keys, tables)
        accepted = _accepted(given, held, tables, masks)
        useful = accepted | missing if count + shanten == given.reach else -1
        # At the edge of reach, any other draw must take a gained tile's place and keep shanten.
        gained = gained_kinds(key)
        while gained and useful != -1:
            kind, gained = next_kind(gained)
            rest = _discarded(held, kind)
            is_spare = shanten_toward(given.melds, rest.keys, tables) == shanten
            useful |= -1 if is_spare else _accepted(given, rest, tables, masks) & ~(1 << kind)
        draws[hand] = useful & (live | missing)
        waits[hand] = accepted & draws[hand] if shanten == 0 else 0
