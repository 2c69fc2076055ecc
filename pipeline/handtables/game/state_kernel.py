"""Reading the table inside a kernel: tiles, moves, waits and furiten."""

from handtables.game import moves
from handtables.game.moves import (
    ADDED_KAN,
    CHI,
    DISCARD,
    DRAW,
    FROM_HAND,
    NORTH,
    NOT_TOLD,
    PON,
    TSUMOGIRI,
)
from handtables.game.state import Counts, Record
from handtables.support.bits import word
from handtables.support.jit import routine, step
from handtables.tiles import encoding
from handtables.tiles.encoding import HIDDEN, RED
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import keys_of, shanten_of
from handtables.tiles.shanten.ukeire_kernel import accepted_by, copies_of

kind_of = step(encoding.kind_of)
type_of, seat_of, other_of = step(moves.type_of), step(moves.seat_of), step(moves.other_of)
tile_at, meld_size = step(moves.tile_of), step(moves.meld_size)
_swaps = step(moves.swaps)
plain_move, with_tile = step(moves.plain_move), step(moves.with_tile)


@step
def tile_of(move: int) -> int:
    return tile_at(move, 0)


@step
def is_five(kind: int) -> bool:
    return kind < 27 and kind % 9 == 4


@step
def red_of(five: int) -> int:
    return RED + five // 9


@step
def add(counts: Counts, tile: int, copies: int) -> None:
    counts[kind_of(tile)] += copies
    if tile >= RED:
        counts[tile] += copies


@step
def copies_in(counts: Counts, tile: int) -> int:
    """Of this very tile, so a red five is no copy of a plain one."""
    return word(counts[tile]) - (word(counts[red_of(tile)]) if is_five(tile) else 0)


@step
def is_offer(move: int) -> bool:
    """Whether others may win on the move's tile."""
    return type_of(move) == DISCARD or ADDED_KAN <= type_of(move) <= NORTH


@step
def wind_of(table: Record, seat: int) -> int:
    return word((seat + table.players - table.dealer) % table.players)


@step
def how_discarded(table: Record, discard: int) -> int:
    """The tiles themselves may tell what a log does not, or tells wrongly."""
    drawn, told = tile_of(table.last), other_of(discard)
    if type_of(table.last) != DRAW or drawn not in (tile_of(discard), HIDDEN):
        return FROM_HAND
    return TSUMOGIRI if drawn != HIDDEN and told == NOT_TOLD else told


@step
def swaps_of(table: Record, call: int) -> int:
    """The kinds that may not go after this move: those that make a meld with the same two tiles."""
    if table.rules.swap_calls or type_of(call) not in (CHI, PON):
        return 0
    return _swaps(kind_of(tile_of(call)), kind_of(tile_at(call, 1)), kind_of(tile_at(call, 2)))


@routine
def shanten_in(held: Counts, lookups: Lookups) -> int:
    return shanten_of(keys_of(held)[1], lookups.summaries)


@routine
def waits_of(held: Counts, lookups: Lookups) -> int:
    """The mask of the kinds that complete a hand about to draw."""
    keys = keys_of(held)[1]
    if shanten_of(keys, lookups.summaries) != 0:
        return 0
    size, once, twice = copies_of(held)
    return accepted_by(size // 3, keys, once, twice, lookups.summaries, lookups.masks)


@step
def is_furiten(own: Record, waits: int) -> bool:
    return bool(waits & (own.discarded | own.passed))


@routine
def kan_keeps_waits(held: Counts, kind: int, lookups: Lookups) -> bool:
    """For a hand in riichi that has drawn the fourth of a kind."""
    held[kind] -= 1
    before = waits_of(held, lookups)
    held[kind] -= 3
    after = waits_of(held, lookups)
    held[kind] += 4
    return before == after
