"""Noting each chi, pon, kan and north that is open to a seat, and whether it is taken."""

import numpy as np

from handtables.game import moves
from handtables.game.legal_kernel import Moves, calls, kans_and_north
from handtables.game.moves import ADDED_KAN, CHI, DISCARD, DRAW, MORE, NORTH, PLACE
from handtables.game.state import Record
from handtables.game.state_kernel import seat_of, type_of
from handtables.support.bits import low_bits
from handtables.support.jit import routine, step
from handtables.tiles.shanten.arrays_kernel import Lookups

CALL = np.dtype(
    [("move", "i8"), ("round", "i4"), ("step", "i2"), ("taken", "?"), ("overruled", "?")]
)
# After one move: five chi, two pon and a kan, and one that the rules do not foresee.
MOST_CALLS = 9

_is_overruled = step(moves.is_overruled)


@step
def _as_logged(move: int) -> int:
    """A log names only the added tile of an added kan."""
    return low_bits(move, MORE if type_of(move) == ADDED_KAN else PLACE)


@step
def _put(rows: Record, end: int, round: int, table: Record, move: int) -> int:
    """Until the next move tells, it counts as overruled."""
    row = rows[end]
    row.move, row.round, row.overruled = _as_logged(move), round, True
    row.step = table.steps - (type_of(table.last) == DISCARD)
    return end + 1


@routine
def note_open(
    rows: Record, end: int, round: int, table: Record, lookups: Lookups, legal: Moves
) -> int:
    """After a move. Returns the new end of the rows."""
    count, mover = 0, seat_of(table.last)
    if type_of(table.last) == DRAW:
        count = kans_and_north(table, mover, lookups, legal, count)
    for seat in range(table.players if type_of(table.last) == DISCARD else 0):
        if seat != mover:
            count = calls(table, seat, legal, count)
    for at in range(count):
        end = _put(rows, end, round, table, legal[at])
    return end


@step
def note_taken(rows: Record, first: int, end: int, round: int, table: Record, move: int) -> int:
    """Before a move, for the rows that are open. A hidden hand's call gets its row only now."""
    is_listed = False
    for at in range(first, end):
        row = rows[at]
        row.taken, row.overruled = row.move == _as_logged(move), _is_overruled(row.move, move)
        is_listed |= row.taken
    if CHI <= type_of(move) <= NORTH and not is_listed:
        end = _put(rows, end, round, table, move)
        rows[end - 1].taken, rows[end - 1].overruled = True, False
    return end
