"""The hands in play. With h0 the given hand, they are the hands h about to draw that have

    gained(h) + shanten(h) <= reach,    reach = max(shanten(h0), 0) + upgrades

where gained(h) counts the tiles of h beyond h0.

A hand's key says how it differs from h0: a mask of the places that it has dropped, and above that
a list of the tiles that it has gained, whose head is the highest. A set of tiles is a mask.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import (
    bits_from,
    count_bits,
    has_bit,
    low_bits,
    lowest_index,
    without_lowest,
    zero,
)
from handtables.support.jit import kernel, routine, step
from handtables.tiles import encoding
from handtables.tiles.encoding import FIVES, RED, TILES
from handtables.tiles.rules import FULL_HAND
from handtables.tiles.shanten.held_kernel import Held, with_kind, without_kind
from handtables.tiles.shanten.lookup_kernel import Summaries, shanten_toward
from handtables.tiles.shanten.ukeire_kernel import Masks, accepted_by

Words = NDArray[np.int64]
Counts = NDArray[np.uint8]

# Of an entry in a list of tiles. It holds the tile plus one, so that the empty list is 0.
ENTRY_BITS = 6
# As many as fit in a key.
MOST_GAINED = 8
EVERY_TILE = -1

kind_of = step(encoding.kind_of)


class Given(NamedTuple):
    tiles: Words  # by place, in rising order
    places: Words  # by tile, a mask
    spare: Words  # by tile: the live copies while the given hand is held
    melds: int  # that the concealed tiles must make
    must_discard: int
    reach: int  # the most that gained tiles and shanten add up to


@step
def _head(tiles: int) -> int:
    """Of a list. -1 if it is empty."""
    return low_bits(tiles, ENTRY_BITS) - 1


@step
def _popped(tiles: int) -> tuple[int, int]:
    return _head(tiles), tiles >> ENTRY_BITS


@step
def _pushed(tiles: int, tile: int) -> int:
    return tiles << ENTRY_BITS | tile + 1


@step
def _inserted(tiles: int, length: int, tile: int) -> int:
    """Into a list, behind the tiles that are higher."""
    higher = 0
    for at in range(length):
        higher += ENTRY_BITS * (_head(tiles >> ENTRY_BITS * at) > tile)
    return _pushed(tiles >> higher, tile) << higher | low_bits(tiles, higher)


@step
def _copies_at_head(tiles: int, tile: int) -> int:
    copies = 0
    while _head(tiles) == tile:
        copies, tiles = copies + 1, tiles >> ENTRY_BITS
    return copies


@step
def _key(dropped: int, gained: int) -> int:
    return gained << FULL_HAND | dropped


@step
def dropped_of(key: int) -> int:
    return low_bits(key, FULL_HAND)


@step
def _gained(key: int) -> int:
    return key >> FULL_HAND


@step
def after_gain(key: int, gains: int, tile: int) -> int:
    """Of a hand that has gained so many tiles, and draws one that it has not dropped."""
    return _key(dropped_of(key), _inserted(_gained(key), gains, tile))


def discard_of(given: Given, key: int) -> int | None:
    """The tile that leads to a hand that has gained nothing. None for the given hand itself."""
    return int(given.tiles[key.bit_length() - 1]) if key else None


@step
def add_difference(given: Given, key: int, counts: Words, sign: int) -> None:
    """Change counts by tile from those of the given hand to this one's, or with -1 back."""
    dropped, gained = dropped_of(key), _gained(key)
    while dropped:
        counts[given.tiles[lowest_index(dropped)]] -= sign
        dropped = without_lowest(dropped)
    while gained:
        tile, gained = _popped(gained)
        counts[tile] += sign


@step
def _drawn(held: Held, tile: int) -> Held:
    return with_kind(held, kind_of(tile))


@step
def _discarded(held: Held, tile: int) -> Held:
    return without_kind(held, kind_of(tile))


@step
def _tiles_of(kinds: int) -> int:
    """A red five goes with its plain five."""
    m, p, s = FIVES
    return kinds | (has_bit(kinds, m) | has_bit(kinds, p) << 1 | has_bit(kinds, s) << 2) << RED


@step
def _accepted(given: Given, held: Held, tables: Summaries, masks: Masks) -> int:
    return _tiles_of(accepted_by(given.melds, held.keys, held.once, held.twice, tables, masks))


@step
def _whole(given: Given) -> tuple[Held, int]:
    """The given hand, and the tiles that it can draw."""
    none, live = zero(), 0
    held = Held((none, none, none, none), none, none, none, none)
    for tile in given.tiles:
        held = _drawn(held, tile)
    for tile in range(TILES):
        live |= (given.spare[tile] > 0) << tile
    return held, live


@step
def _without(given: Given, whole: Held, dropped: int) -> tuple[Held, int]:
    """The rest of the hand, and the tiles that it has dropped."""
    tiles = 0
    while dropped:
        tile, dropped = given.tiles[lowest_index(dropped)], without_lowest(dropped)
        whole, tiles = _discarded(whole, tile), tiles | 1 << tile
    return whole, tiles


@step
def twins_of(given: Given) -> int:
    """The places that hold the same tile as the next."""
    twins = 0
    for place in range(len(given.tiles) - 1):
        twins |= (given.tiles[place] == given.tiles[place + 1]) << place
    return twins


@step
def keeps_later_twin(dropped: int, twins: int) -> bool:
    """Of equal tiles the later places must go first, or one hand would have several keys."""
    next_is_kept = ~(dropped >> 1)
    return dropped & twins & next_is_kept != 0


@routine
def _gain(
    given: Given,
    tables: Summaries,
    masks: Masks,
    held: Held,
    key: int,
    tiles: int,
    left: int,
    slack: int,
    out: Words,
    end: int,
) -> int:
    """Add every way to gain `left` more of `tiles`, of which at most `slack` lower no shanten."""
    accepted = _accepted(given, held, tables, masks)
    choices = tiles if slack else tiles & accepted
    while choices and end < len(out):
        tile, choices = lowest_index(choices), without_lowest(choices)
        after = _key(dropped_of(key), _pushed(_gained(key), tile))
        if left == 1:
            out[end], end = after, end + 1
            continue
        # Tiles are gained in rising order, so that each hand is listed once.
        is_used_up = _copies_at_head(_gained(after), tile) == given.spare[tile]
        later = bits_from(tiles, tile + is_used_up)
        spent = 1 - has_bit(accepted, tile)
        drawn = _drawn(held, tile)
        end = _gain(given, tables, masks, drawn, after, later, left - 1, slack - spent, out, end)
    return end


@kernel
def list_hands(given: Given, tables: Summaries, masks: Masks, out: Words, ends: Words) -> None:
    """Fill `out` with their keys, until it is full. Those with g gained tiles end at `ends[g]`."""
    (whole, live), twins, end = _whole(given), twins_of(given), zero()
    for gains in range(len(ends)):
        drops = gains + given.must_discard
        for dropped in range(1 << len(given.tiles)):
            if count_bits(dropped) != drops or keeps_later_twin(dropped, twins):
                continue
            held, missing = _without(given, whole, dropped)
            key, new = _key(dropped, 0), live & ~missing
            slack = given.reach - shanten_toward(given.melds, held.keys, tables)
            if slack >= 0 and gains:
                end = _gain(given, tables, masks, held, key, new, gains, slack, out, end)
            elif slack >= 0 and end < len(out):
                out[end], end = key, end + 1
        ends[gains] = end


@kernel
def find_draws(
    given: Given, tables: Summaries, masks: Masks, keys: Words, draws: Words, waits: Words
) -> None:
    """For each hand, the tiles that win, and those after which it may become another in play."""
    whole, live = _whole(given)
    for hand, key in enumerate(keys):
        (held, missing), gained, gains = _without(given, whole, dropped_of(key)), _gained(key), 0
        while gained:
            tile, gained = _popped(gained)
            held, gains = _drawn(held, tile), gains + 1
        shanten = shanten_toward(given.melds, held.keys, tables)
        accepted = _accepted(given, held, tables, masks)
        useful = accepted | missing if gains + shanten == given.reach else EVERY_TILE
        # At the edge of reach, any other draw must take a gained tile's place and keep shanten.
        gained = _gained(key)
        while gained and useful != EVERY_TILE:
            tile, gained = _popped(gained)
            rest = _discarded(held, tile)
            if shanten_toward(given.melds, rest.keys, tables) == shanten:
                useful = EVERY_TILE
            else:
                useful |= _accepted(given, rest, tables, masks) & ~(1 << tile)
        draws[hand] = useful & (live | missing)
        waits[hand] = accepted & draws[hand] if shanten == 0 else 0
