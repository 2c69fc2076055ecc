"""The moves that the table's rules allow a seat whose hand is known.

Each step adds moves to `out` from `end` on, and returns the new end.
"""

import numpy as np
from numpy.typing import NDArray

from handtables.game import aborts
from handtables.game.moves import (
    ABORT,
    ADDED_KAN,
    CHI,
    CLOSED_KAN,
    DISCARD,
    DRAW,
    FROM_HAND,
    NORTH,
    OPEN_KAN,
    PASS,
    PON,
    RIICHI,
    TSUMOGIRI,
    WIN,
)
from handtables.game.state import MOST_KANS, Counts, Record
from handtables.game.state_kernel import (
    add,
    copies_in,
    is_five,
    is_furiten,
    is_offer,
    kan_keeps_waits,
    kind_of,
    plain_move,
    red_of,
    seat_of,
    shanten_in,
    swaps_of,
    tile_at,
    tile_of,
    type_of,
    waits_of,
    with_tile,
)
from handtables.game.wins_kernel import value_of
from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import routine, step
from handtables.tiles.encoding import HIDDEN, NORTH_TILE, TILES
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.scoring.points import STICK
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import ORPHANS
from handtables.tiles.shanten.ukeire_kernel import copies_of

Moves = NDArray[np.int64]

MOST_LEGAL = 32

_may_abort, _ends_for_kans = step(aborts.may_abort), step(aborts.ends_for_kans)


@step
def _put(out: Moves, end: int, move: int) -> int:
    out[end] = move
    return end + 1


@step
def _with_copies(move: int, first: int, kind: int, count: int, reds: int) -> int:
    """The move with `count` of a kind from its tile `first` on. The last `reds` are red."""
    for at in range(count):
        move = with_tile(move, first + at, red_of(kind) if at >= count - reds else kind)
    return move


@step
def _reds_in(held: Counts, kind: int) -> int:
    return word(held[kind]) - copies_in(held, kind)


@step
def _may_kan(table: Record) -> bool:
    return bool(table.wall > 0 and table.kans < MOST_KANS)


@routine
def _has_run_reading(held: Counts, kind: int, lookups: Lookups) -> bool:
    """Whether some win of a hand about to draw has one of this kind in a run."""
    waits, found = waits_of(held, lookups), False
    for wait in range(KINDS):
        for first in range(max(kind - 2, 0), kind + 1):
            if not has_bit(waits, wait) or first >= 27 or first % 9 > 6:
                continue
            held[wait] += 1
            if min(held[first], held[first + 1], held[first + 2]) > 0:
                for member in range(first, first + 3):
                    held[member] -= 1
                found |= shanten_in(held, lookups) == -1
                for member in range(first, first + 3):
                    held[member] += 1
            held[wait] -= 1
    return found


@step
def _may_kan_in_riichi(table: Record, held: Counts, kind: int, lookups: Lookups) -> bool:
    if kind != kind_of(tile_of(table.last)) or not kan_keeps_waits(held, kind, lookups):
        return False
    held[kind] -= 1
    changes_reading = table.rules.strict_riichi_kan and _has_run_reading(held, kind, lookups)
    held[kind] += 1
    return not changes_reading


@step
def _own_kans(table: Record, seat: int, lookups: Lookups, out: Moves, end: int) -> int:
    own = table.seats[seat]
    for kind in range(KINDS):
        if own.held[kind] != COPIES:
            continue
        if not own.riichi_turn or _may_kan_in_riichi(table, own.held, kind, lookups):
            kan, reds = plain_move(CLOSED_KAN, seat, 0, 0), _reds_in(own.held, kind)
            end = _put(out, end, _with_copies(kan, 0, kind, COPIES, reds))
    for at in range(own.meld_count):
        pon = word(own.melds[at])
        kind = kind_of(tile_of(pon))
        if type_of(pon) == PON and own.held[kind]:
            tile = red_of(kind) if _reds_in(own.held, kind) else kind
            kan = plain_move(ADDED_KAN, seat, tile, 0)
            for which in range(3):
                kan = with_tile(kan, which + 1, tile_at(pon, which))
            end = _put(out, end, kan)
    return end


@routine
def kans_and_north(table: Record, seat: int, lookups: Lookups, out: Moves, end: int) -> int:
    """For a seat that has drawn."""
    own = table.seats[seat]
    if _may_kan(table):
        end = _own_kans(table, seat, lookups, out, end)
    has_north = tile_of(table.last) == NORTH_TILE if own.riichi_turn else own.held[NORTH_TILE] > 0
    if table.players == 3 and table.wall > 0 and has_north:
        end = _put(out, end, plain_move(NORTH, seat, NORTH_TILE, 0))
    return end


@step
def _may_declare(table: Record, own: Record, lookups: Lookups) -> bool:
    is_poor = table.rules.riichi_needs_points and table.has_scores and own.score < STICK
    is_late = table.wall < (table.players if table.rules.riichi_needs_draw else 1)
    is_free = not (own.calls or own.riichi_turn or is_poor or is_late)
    return is_free and shanten_in(own.held, lookups) <= 0


@step
def _has_yaku(table: Record, seat: int, tile: int) -> bool:
    return value_of(table, seat, tile, 0).base > 0


@step
def _after_draw(table: Record, seat: int, lookups: Lookups, out: Moves, end: int) -> int:
    """All but the discards."""
    own, drawn = table.seats[seat], tile_of(table.last)
    if shanten_in(own.held, lookups) == -1 and _has_yaku(table, seat, drawn):
        end = _put(out, end, plain_move(WIN, seat, drawn, seat))
    if _may_declare(table, own, lookups):
        end = _put(out, end, plain_move(RIICHI, seat, 0, 0))
    end = kans_and_north(table, seat, lookups, out, end)
    if _may_abort(table, seat, count_bits(copies_of(own.held)[1] & ORPHANS)):
        end = _put(out, end, plain_move(ABORT, seat, 0, 0))
    return end


@step
def _keeps_ready(held: Counts, kind: int, lookups: Lookups) -> bool:
    held[kind] -= 1
    is_ready = shanten_in(held, lookups) == 0
    held[kind] += 1
    return is_ready


@step
def _discards(table: Record, seat: int, lookups: Lookups, out: Moves, end: int) -> int:
    own, barred = table.seats[seat], swaps_of(table, table.last)
    drawn = tile_of(table.last) if type_of(table.last) == DRAW else HIDDEN
    for tile in range(TILES):
        copies = copies_in(own.held, tile)
        if copies == 0 or has_bit(barred, kind_of(tile)):
            continue
        if own.declares and not _keeps_ready(own.held, kind_of(tile), lookups):
            continue
        if tile == drawn:
            end = _put(out, end, plain_move(DISCARD, seat, tile, TSUMOGIRI))
        if copies > (tile == drawn) and not own.riichi_turn:
            end = _put(out, end, plain_move(DISCARD, seat, tile, FROM_HAND))
    return end


@step
def _may_ron(table: Record, seat: int, lookups: Lookups) -> bool:
    own, tile = table.seats[seat], tile_of(table.last)
    waits = waits_of(own.held, lookups)
    if not has_bit(waits, kind_of(tile)) or is_furiten(own, waits):
        return False
    if type_of(table.last) == CLOSED_KAN:
        return bool(table.rules.rob_closed_kan and copies_of(own.held)[1] | waits == ORPHANS)
    add(own.held, tile, 1)
    has_yaku = _has_yaku(table, seat, tile)
    add(own.held, tile, -1)
    return has_yaku


@routine
def _put_call(table: Record, held: Counts, call: int, out: Moves, end: int) -> int:
    """A chi or pon must leave a tile that may be discarded."""
    barred, free = swaps_of(table, call), 0
    for kind in range(KINDS):
        used = (kind == kind_of(tile_at(call, 1))) + (kind == kind_of(tile_at(call, 2)))
        free += 0 if has_bit(barred, kind) else word(held[kind]) - used
    return _put(out, end, call) if free else end


@step
def _chis(table: Record, held: Counts, call: int, out: Moves, end: int) -> int:
    called = kind_of(tile_of(call))
    for first in range(max(called - 2, called - called % 9), called + 1):
        if first >= 27 or first % 9 > 6:
            break
        low, high = first + (first == called), first + 2 - (first + 2 == called)
        if copies_in(held, low) and copies_in(held, high):
            end = _put_call(table, held, with_tile(with_tile(call, 1, low), 2, high), out, end)
        five, other = (low, high) if is_five(low) else (high, low)
        if _reds_in(held, five) and held[other]:
            red_chi = with_tile(with_tile(call, 1, other), 2, red_of(five))
            end = _put_call(table, held, red_chi, out, end)
    return end


@routine
def calls(table: Record, seat: int, out: Moves, end: int) -> int:
    """On another seat's discard."""
    if table.wall == 0 or table.seats[seat].riichi_turn or _ends_for_kans(table):
        return end
    held, tile, giver = table.seats[seat].held, tile_of(table.last), seat_of(table.last)
    kind = kind_of(tile)
    if table.players == 4 and seat == (giver + 1) % 4:
        end = _chis(table, held, plain_move(CHI, seat, tile, giver), out, end)
    for reds in range(_reds_in(held, kind) + 1):
        if 0 <= 2 - reds <= copies_in(held, kind):
            pon = _with_copies(plain_move(PON, seat, tile, giver), 1, kind, 2, reds)
            end = _put_call(table, held, pon, out, end)
    if held[kind] == 3 and _may_kan(table):
        kan = plain_move(OPEN_KAN, seat, tile, giver)
        end = _put(out, end, _with_copies(kan, 1, kind, 3, _reds_in(held, kind)))
    return end


@routine
def legal_moves(table: Record, seat: int, lookups: Lookups, out: Moves) -> int:
    """Returns how many there are: none where the seat has nothing to decide."""
    own, last, end = table.seats[seat], type_of(table.last), 0
    if table.is_over or own.is_hidden:
        return 0
    if seat_of(table.last) == seat:
        if last == DRAW and not own.declares:
            end = _after_draw(table, seat, lookups, out, end)
        return _discards(table, seat, lookups, out, end) if last in (DRAW, CHI, PON) else 0
    if is_offer(table.last) and _may_ron(table, seat, lookups):
        end = _put(out, end, plain_move(WIN, seat, tile_of(table.last), seat_of(table.last)))
    if last == DISCARD:
        end = calls(table, seat, out, end)
    return _put(out, end, plain_move(PASS, seat, 0, 0)) if end else 0
