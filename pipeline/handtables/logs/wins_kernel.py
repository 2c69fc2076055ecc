"""Scoring the wins of replayed rounds."""

import numpy as np

from handtables.game.moves import DRAW
from handtables.game.state import Counts, Record
from handtables.game.state_kernel import add, tile_of, type_of, wind_of
from handtables.game.wins_kernel import bonuses_of, owned, value_of
from handtables.logs.texts_kernel import Texts, put_hand
from handtables.support.bits import word
from handtables.support.jit import kernel, step
from handtables.tiles.encoding import HIDDEN
from handtables.tiles.rules import COPIES, FULL_HAND, KINDS
from handtables.tiles.scoring.kernel import payments
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.scoring.yaku import BONUSES

# `tile` is told by the log where the replay does not know it. The kernel fills what follows it.
WIN = np.dtype(
    [(name, "i8") for name in ("round", "seat", "tile", "han", "fu", "yakuman", "yaku", "points")]
    + [("bonuses", "i8", len(BONUSES)), ("is_known", "?")],
    align=True,
)


@step
def _length(tiles: Counts) -> int:
    """Of a list that is filled up with hidden tiles."""
    count = 0
    while count < len(tiles) and tiles[count] != HIDDEN:
        count += 1
    return count


@step
def _take_up(table: Record, own: Record, tile: int, shown: Counts) -> bool:
    """Give the hand its winning tile, and a hidden one the tiles shown. Whether it is now known."""
    if not own.is_hidden:
        add(own.held, tile, type_of(table.last) != DRAW)
        return True
    count = _length(shown)
    if count == 0 or tile == HIDDEN:
        return False
    for at in range(count):
        add(own.held, word(shown[at]), 1)
    add(own.held, tile, count % 3 == 1)
    return True


@step
def _is_whole(own: Record) -> bool:
    """A log may show any tiles."""
    size, fits = 3 * word(own.meld_count), True
    for kind in range(KINDS):
        size, fits = size + word(own.held[kind]), fits and owned(own, kind) <= COPIES
    return fits and size == FULL_HAND


@kernel
def score_wins(
    tables: Record, wins: Record, shown: Counts, ura: Counts, hands: Texts, spare: Counts
) -> None:
    """A win that cannot be scored keeps its 0 points."""
    for row in range(len(wins)):
        win = wins[row]
        table, seat = tables[win.round], word(win.seat)
        own, ura_count = table.seats[seat], _length(ura[row])
        if tile_of(table.last) != HIDDEN:
            win.tile = tile_of(table.last)
        win.is_known = _take_up(table, own, win.tile, shown[row])
        is_whole = win.is_known and (not own.is_hidden or _is_whole(own))
        put_hand(hands, 0, row, own, spare)
        if not is_whole or ura_count > MOST_INDICATORS:
            continue
        bonuses = bonuses_of(table, own, ura[row], ura_count)
        value = value_of(table, seat, win.tile, sum(bonuses))
        if value.base > 0:
            is_dealer, is_tsumo = wind_of(table, seat) == 0, type_of(table.last) == DRAW
            win.points = payments(value.base, is_dealer, is_tsumo, word(table.players), 0)[0]
            win.han, win.fu, win.yakuman, win.yaku = value.han, value.fu, value.yakuman, value.yaku
            for place, han in enumerate(bonuses):
                win.bonuses[place] = 0 if value.yakuman else han
