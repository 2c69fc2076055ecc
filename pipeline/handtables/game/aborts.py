"""What ends a round early, with no win.

A table is read by its fields' names, which Python and kernels both can.
"""

from handtables.game.moves import OPEN_KAN, TYPE_MASK
from handtables.game.state import MOST_KANS, Record
from handtables.tiles.scoring.yaku import WINDS

NINE_TERMINALS, FOUR_WINDS, FOUR_RIICHI = "nine_terminals", "four_winds", "four_riichi"
FOUR_KANS, TRIPLE_RON = "four_kans", "triple_ron"
TERMINALS_TO_ABORT, RIICHI_TO_ABORT = 9, 4


def may_abort(table: Record, seat: int, terminals: int) -> bool:
    """For a seat that has drawn, and holds so many kinds of terminals and honours."""
    is_first_draw = table["seats"][seat]["turns"] == 0 and not table["is_interrupted"]
    return bool(table["rules"]["aborts"] and is_first_draw and terminals >= TERMINALS_TO_ABORT)


def ends_for_kans(table: Record) -> bool:
    """Four kans end the round at the next discard, unless one seat has them all."""
    if table["kans"] < MOST_KANS or not table["rules"]["aborts"]:
        return False
    for seat in range(4):
        player, kans = table["seats"][seat], 0
        for meld in range(player["meld_count"]):
            kans += player["melds"][meld] & TYPE_MASK >= OPEN_KAN
        if kans == MOST_KANS:
            return False
    return True


def has_four_winds(table: Record) -> bool:
    first = table["seats"][0]["discarded"]
    is_alike = first & WINDS != 0
    for seat in range(4):
        is_alike &= table["seats"][seat]["discarded"] == first
    is_first_go_round = table["steps"] == 4 and not table["is_interrupted"]
    return bool(table["rules"]["aborts"] and is_first_go_round and is_alike)


def has_four_riichi(table: Record) -> bool:
    declared = 0
    for seat in range(4):
        declared += table["seats"][seat]["riichi_turn"] > 0
    return bool(table["rules"]["aborts"] and declared == RIICHI_TO_ABORT)


def abort_after(table: Record, claims: int) -> str | None:
    """The abort that follows the latest discard, which so many seats claim for a win."""
    if claims:
        return TRIPLE_RON if claims == 3 and table["rules"]["triple_ron_aborts"] else None
    if has_four_winds(table):
        return FOUR_WINDS
    if has_four_riichi(table):
        return FOUR_RIICHI
    return FOUR_KANS if ends_for_kans(table) else None
