"""Noting a discard against each opponent who is in riichi or has melds."""

import numpy as np

from handtables.game import safety
from handtables.game.safety import SUJI
from handtables.game.state import Record
from handtables.support.bits import count_bits, word
from handtables.support.jit import step
from handtables.tiles.rules import COPIES, KINDS

# `position` is the discard's row, and `before` that of the opponent's last discard.
THREAT = np.dtype(
    [("position", "i4"), ("before", "i4")]
    + [(name, "i1") for name in ("opponent", "melds", "safety", "live_suji")]
    + [("riichi", "?"), ("dealt_in", "?")]
)
UNKNOWN = len(safety.SAFETIES)

_safety_of, _live_suji = step(safety.safety_of), step(safety.live_suji)


@step
def _safety(table: Record, own: Record, other: Record, kind: int) -> int:
    gone = 0
    for near in range(max(kind - 2, 0), min(kind + 3, KINDS)):
        gone |= (table.face_up[near] + own.held[near] == COPIES) << near
    seen = word(table.face_up[kind]) + word(own.held[kind]) - 1
    found = _safety_of(kind, other.discarded, other.passed, gone, max(seen, 0))
    return UNKNOWN if own.is_hidden and found > SUJI else found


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
            row.live_suji = count_bits(_live_suji(other.discarded | other.passed))
    return end


@step
def note_deal_in(rows: Record, end: int, position: int, winner: int) -> None:
    for at in range(max(end - 3, 0), end):
        rows[at].dealt_in |= rows[at].position == position and rows[at].opponent == winner
