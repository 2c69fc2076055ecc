"""Noting a discard against each opponent who is in riichi or has melds."""

import numpy as np

from handtables.game import safety
from handtables.game.state import Record
from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import step
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import COPIES
from handtables.tiles.scoring.yaku import CHARACTERS, TERMINALS

# `position` is the discard's row, and `before` that of the opponent's last discard.
THREAT = np.dtype(
    [("position", "i4"), ("before", "i4")]
    + [(name, "i1") for name in ("opponent", "melds", "safety", "live_suji")]
    + [("riichi", "?"), ("dealt_in", "?")]
)
SAFETIES = ["in river", "passed", "suji", "behind a wall", "half suji", "none"]
SAFETIES += [f"honour, {copies} seen" for copies in range(COPIES)]
IN_RIVER, PASSED, SUJI, WALLED, HALF_SUJI, NO_SIGN, HONOUR = range(7)
UNKNOWN = len(SAFETIES)

_live_suji, _half_suji = step(safety.live_suji), step(safety.half_suji)
_shut_off = step(safety.shut_off)


@step
def _absent(table: Record) -> int:
    """Three players have no 2m to 8m."""
    return CHARACTERS & ~TERMINALS if table.players == 3 else 0


@step
def _safety(table: Record, own: Record, other: Record, kind: int) -> int:
    safe, gone = other.discarded | other.passed, _absent(table)
    if has_bit(safe, kind):
        return IN_RIVER if has_bit(other.discarded, kind) else PASSED
    if has_bit(_shut_off(safe, 0), kind):
        return SUJI
    if own.is_hidden:
        return UNKNOWN
    if kind >= EAST_TILE:
        return HONOUR + word(table.face_up[kind]) + word(own.held[kind]) - 1
    for near in range(max(kind - 2, 0), kind + 3):
        gone |= (table.face_up[near] + own.held[near] == COPIES) << near
    if has_bit(_shut_off(safe, gone), kind):
        return WALLED
    return HALF_SUJI if has_bit(_half_suji(safe), kind) else NO_SIGN


@step
def note_threats(
    rows: Record, end: int, position: int, table: Record, seat: int, kind: int, latest: Record
) -> int:
    """Before the discard. `latest` has each seat's last position. Returns the rows' new end."""
    for opponent in range(table.players):
        other = table.seats[opponent]
        if opponent != seat and (other.riichi_turn or other.meld_count):
            row, end = rows[end], end + 1
            row.position, row.before, row.opponent = position, latest[opponent], opponent
            row.riichi, row.melds = other.riichi_turn > 0, other.meld_count
            row.safety = _safety(table, table.seats[seat], other, kind)
            row.live_suji = count_bits(_live_suji(other.discarded | other.passed | _absent(table)))
    return end


@step
def note_deal_in(rows: Record, end: int, position: int, winner: int) -> None:
    for at in range(max(end - 3, 0), end):
        rows[at].dealt_in |= rows[at].position == position and rows[at].opponent == winner
