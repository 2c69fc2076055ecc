"""Replaying rounds on their tables, and noting each discard's position, threats and calls."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.moves import (
    ADDED_KAN,
    DISCARD,
    DRAW,
    INDICATOR,
    OPEN_KAN,
    RIICHI,
    WIN,
)
from handtables.game.play_kernel import deal, play_move
from handtables.game.state import Counts, Record
from handtables.game.state_kernel import (
    add,
    copies_in,
    how_discarded,
    is_furiten,
    kind_of,
    seat_of,
    shanten_in,
    swaps_of,
    tile_of,
    type_of,
    waits_of,
)
from handtables.game.waits_kernel import shape_of
from handtables.game.wins_kernel import least_ron
from handtables.logs.calls_kernel import note_open, note_taken
from handtables.logs.texts_kernel import Texts, put_counts, put_hand, put_list
from handtables.logs.threats_kernel import note_deal_in, note_threats
from handtables.support.bits import has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.encoding import FIVES, HIDDEN, TILES
from handtables.tiles.rules import FULL_HAND
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import keys_of, shanten_of
from handtables.tiles.shanten.ukeire_kernel import as_discarded, best_discard

Moves = NDArray[np.int64]

# What is noted of a round beside its table. Each seat has its `waits` at the end, and the row of
# its `latest` position.
ROUND = np.dtype(
    [(name, "i8") for name in ("first_move", "end_move", "fault", "culprit")]
    + [("waits", "i8", 4), ("latest", "i8", 4), ("deal_shanten", "i1", 4)],
    align=True,
)
POSITION = np.dtype(
    [
        ("round", "i4"),
        ("wait_points", "i4"),
        ("step", "i2"),
        ("ukeire", "i2"),
        ("best_ukeire", "i2"),
    ]
    + [(name, "i1") for name in ("seat", "turn", "wall", "shanten", "best_shanten", "tsumogiri")]
    + [(name, "i1") for name in ("discard", "drawn", "best_discard", "riichi_seats", "wait_shape")]
    + [(name, "?") for name in ("hidden", "riichi", "in_riichi", "furiten", "dealt_in")]
)
# The columns of text for each position.
POSITION_TEXTS = ("hand", "seen", "river", "indicators", "waits", "after")
HAND, SEEN, RIVER, INDICATORS, WAITS, AFTER = range(len(POSITION_TEXTS))


class Notes(NamedTuple):
    """Zeroed room for what a replay notes."""

    rounds: Record
    deals: Texts  # four rows for each round
    indicators: Texts  # a row for each round
    positions: Record
    texts: Texts
    threats: Record
    calls: Record
    spare: Counts  # room for a row of counts, or a river
    legal: Moves  # room for a seat's moves


@kernel
def order_as_seen(moves: Moves) -> None:
    """An open kan's indicator is told before the next discard, but turned once that is chosen."""
    before = last = 0
    for at in range(len(moves) - 1):
        is_owed = last == DRAW and before in (OPEN_KAN, ADDED_KAN)
        is_choice_next = type_of(moves[at + 1]) in (RIICHI, DISCARD)
        if is_owed and type_of(moves[at]) == INDICATOR and is_choice_next:
            moves[at], moves[at + 1] = moves[at + 1], moves[at]
        if type_of(moves[at]) < RIICHI:
            before, last = last, type_of(moves[at])


@routine
def _analyze(table: Record, held: Counts, lookups: Lookups) -> tuple[int, int, int, int]:
    """Shanten, the best discard, the accepted tiles after it and their ukeire."""
    only_red, keys, (tables, masks) = 0, keys_of(held)[1], lookups
    for five in FIVES:
        only_red |= (held[five] > 0 and copies_in(held, five) == 0) << five
    kind, accepted, ukeire = best_discard(keys, held, table.face_up, only_red, tables, masks)
    return shanten_of(keys, tables), as_discarded(max(kind, 0), only_red), accepted, ukeire


@routine
def _best_but(
    table: Record, held: Counts, barred: int, lookups: Lookups
) -> tuple[int, int, int, int]:
    """As `_analyze`, of the discards that are not barred."""
    best = (FULL_HAND, HIDDEN, 0, 0)
    for tile in range(TILES):
        if copies_in(held, tile) and not has_bit(barred, kind_of(tile)):
            add(held, tile, -1)
            add(table.face_up, tile, 1)
            shanten, _, accepted, ukeire = _analyze(table, held, lookups)
            add(held, tile, 1)
            add(table.face_up, tile, -1)
            if (shanten, -ukeire) < (best[0], -best[3]):
                best = (shanten, tile, accepted, ukeire)
    return best


@step
def _note_tiles(notes: Notes, row: int, table: Record, seat: int) -> None:
    own, spare, listed = table.seats[seat], notes.spare, 0
    put_hand(notes.texts, HAND, row, own, spare)
    for tile in range(TILES):
        spare[tile] = table.face_up[tile] - own.laid[tile]
    for at in range(table.indicator_count):
        add(spare, word(table.indicators[at]), -1)
    put_counts(notes.texts, SEEN, row, spare)
    for at in range(table.steps):
        spare[listed] = table.discards[at].tile
        listed += table.discards[at].seat == seat
    put_list(notes.texts, RIVER, row, spare, listed)
    put_list(notes.texts, INDICATORS, row, table.indicators, table.indicator_count)


@step
def _note_choice(at: Record, table: Record, move: int) -> None:
    """What the player has before the discard."""
    seat, own = seat_of(move), table.seats[seat_of(move)]
    at.step, at.seat, at.turn, at.wall = table.steps, seat, own.turns + 1, table.wall
    at.discard = tile_of(move)
    at.drawn = tile_of(table.last) if type_of(table.last) == DRAW else HIDDEN
    at.hidden, at.riichi, at.in_riichi = own.is_hidden, own.declares, own.riichi_turn > 0
    at.tsumogiri = how_discarded(table, move)
    for other in range(4):
        at.riichi_seats |= (other != seat and table.seats[other].riichi_turn > 0) << other


@step
def _note_waits(notes: Notes, row: int, waits: int) -> None:
    notes.texts.offsets[WAITS, row + 1] = notes.texts.offsets[WAITS, row]
    if waits:
        for tile in range(TILES):
            notes.spare[tile] = has_bit(waits, tile)
        put_counts(notes.texts, WAITS, row, notes.spare)


@step
def _play_noted(notes: Notes, row: int, table: Record, move: int, lookups: Lookups) -> None:
    at, own, accepted = notes.positions[row], table.seats[seat_of(move)], 0
    _note_choice(at, table, move)
    _note_tiles(notes, row, table, seat_of(move))
    if not at.hidden:
        best, swaps = _analyze(table, own.held, lookups), swaps_of(table, table.last)
        # A player who swaps is in a lobby that allows it.
        if has_bit(swaps, kind_of(best[1])) and not has_bit(swaps, kind_of(tile_of(move))):
            best = _best_but(table, own.held, swaps, lookups)
        shanten, at.best_discard, accepted, at.best_ukeire = best
        at.best_shanten = max(shanten, 0)
    at.shanten, at.ukeire = at.best_shanten, at.best_ukeire
    play_move(table, move, lookups)
    if not at.hidden and at.discard != at.best_discard:
        at.shanten, _, accepted, at.ukeire = _analyze(table, own.held, lookups)
    waits = accepted if at.shanten == 0 else 0
    at.furiten = is_furiten(own, waits)
    _note_waits(notes, row, waits)
    put_hand(notes.texts, AFTER, row, own, notes.spare)
    if waits:
        at.wait_shape = shape_of(own.held, waits, lookups)
        at.wait_points = least_ron(table, seat_of(move), waits)


@step
def _deal(table: Record, hands: Counts, number: int, lookups: Lookups, notes: Notes) -> None:
    noted = notes.rounds[number]
    noted.fault = deal(table, hands)
    for seat in range(0 if noted.fault or not len(notes.calls) else 4):
        noted.deal_shanten[seat] = shanten_in(table.seats[seat].held, lookups)
    for seat in range(4):
        put_counts(notes.deals, 0, 4 * number + seat, table.seats[seat].held)


@kernel
def replay(
    tables: Record, hands: Counts, moves: Moves, lookups: Lookups, notes: Notes
) -> tuple[int, int]:
    """Rows are noted only if there is room, and need sound rounds. Counts the threats and calls."""
    row, threats, calls, has_room = 0, 0, 0, len(notes.calls) > 0
    for number in range(len(tables)):
        table, noted, undecided = tables[number], notes.rounds[number], calls
        _deal(table, hands[number], number, lookups, notes)
        for index in range(noted.first_move, noted.end_move):
            if noted.fault:
                break
            move = noted.culprit = word(moves[index])
            type, seat = type_of(move), seat_of(move)
            if has_room and type != INDICATOR:
                undecided = calls = note_taken(notes.calls, undecided, calls, number, table, move)
            if has_room and type == DISCARD:
                kind = kind_of(tile_of(move))
                threats = note_threats(notes.threats, threats, row, table, seat, kind, noted.latest)
                notes.positions[row].round, noted.latest[seat] = number, row
                _play_noted(notes, row, table, move, lookups)
                row += 1
            else:
                noted.fault = play_move(table, move, lookups)
            if has_room and type <= DISCARD:
                calls = note_open(notes.calls, calls, number, table, lookups, notes.legal)
            if type == WIN and type_of(table.last) == DISCARD and row:
                notes.positions[row - 1].dealt_in = True
                note_deal_in(notes.threats, threats, row - 1, seat)
        for seat in range(0 if noted.fault or table.is_won else 4):
            noted.waits[seat] = waits_of(table.seats[seat].held, lookups)
        put_list(notes.indicators, 0, number, table.indicators, table.indicator_count)
    return threats, calls
