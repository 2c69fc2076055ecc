"""Replaying rounds, and noting each discard's position."""

import numpy as np
from numpy.typing import NDArray

from handtables.logs import events
from handtables.logs.events import DISCARD, DRAW, HIDDEN, RED, RIICHI, WIN
from handtables.logs.mat import (
    DEAL,
    HAND,
    INDICATORS,
    LAST_INDICATORS,
    RIVER,
    SEEN,
    WAITS,
    Mat,
    Records,
)
from handtables.logs.moves_kernel import (
    KIND_OF,
    clear,
    deal_tiles,
    kind_of,
    other_of,
    play_move,
    release,
    seat_of,
    tile_of,
)
from handtables.logs.texts_kernel import Bytes, Texts, put, put_in_order, put_sorted
from handtables.support.bits import has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.shanten.lookup_kernel import Summaries, keys_of, shanten_of
from handtables.tiles.shanten.ukeire_kernel import Masks, best_discard

SPACE, OPEN, CLOSED = ord(" "), (ord("["), ord("]")), (ord("("), ord(")"))


@routine
def _analyze(mat: Mat, seat: int, tables: Summaries, masks: Masks) -> tuple[int, int, int, int]:
    """Shanten, the best discard, the accepted tiles after it and their ukeire."""
    held, only_red = mat.held[seat], 0
    for suit in range(3):
        only_red |= (0 < held[RED + suit] == held[9 * suit + 4]) << 9 * suit + 4
    keys = keys_of(mat.held[seat])[1]
    tile, accepted, ukeire = best_discard(keys, held, mat.face_up, only_red, tables, masks)
    if tile >= 0 and has_bit(only_red, tile):
        tile = RED + tile // 9
    return shanten_of(keys, tables), tile, accepted, ukeire


@routine
def _put_hand(texts: Texts, column: int, row: int, mat: Mat, own: Records, seat: int) -> None:
    text = texts.data[column]
    end = put_sorted(text, word(texts.offsets[column, row]), mat.held[seat])
    for meld in range(own.melds):
        opening, closing = CLOSED if mat.melds[seat, meld, HIDDEN] else OPEN
        end = put(text, put(text, end, SPACE), opening)
        end = put(text, put_sorted(text, end, mat.melds[seat, meld]), closing)
    texts.offsets[column, row + 1] = end


@step
def _put_counts(texts: Texts, column: int, row: int, counts: Bytes) -> None:
    start = word(texts.offsets[column, row])
    texts.offsets[column, row + 1] = put_sorted(texts.data[column], start, counts)


@step
def _put_list(texts: Texts, column: int, row: int, tiles: Bytes, count: int) -> None:
    start = word(texts.offsets[column, row])
    texts.offsets[column, row + 1] = put_in_order(texts.data[column], start, tiles, count)


@step
def _note_choice(
    at: Records, texts: Texts, row: int, mat: Mat, now: Records, seats: Records, move: int
) -> None:
    """What the player has before the discard."""
    seat, tile = seat_of(move), tile_of(move, 0)
    own, has_drawn = seats[seat], kind_of(now.last) == DRAW
    at.step, at.seat, at.turn, at.wall = now.steps, seat, own.turns + 1, now.wall
    at.discard, at.drawn = tile, tile_of(now.last, 0) if has_drawn else HIDDEN
    at.hidden, at.riichi, at.in_riichi = own.hidden, own.declares, own.riichi_turn > 0
    if not has_drawn or at.drawn not in (tile, HIDDEN):
        at.tsumogiri = events.FROM_HAND
    elif at.drawn == tile and other_of(move) == events.NOT_TOLD:
        at.tsumogiri = events.TSUMOGIRI
    else:
        at.tsumogiri = other_of(move)
    for other in range(4):
        at.riichi_seats |= (other != seat and seats[other].riichi_turn > 0) << other
    _put_hand(texts, HAND, row, mat, own, seat)
    _put_counts(texts, SEEN, row, mat.seen[seat])
    _put_list(texts, RIVER, row, mat.rivers[seat], own.turns)
    _put_list(texts, INDICATORS, row, mat.indicators, now.indicators - now.withheld)


@step
def _note_waits(at: Records, texts: Texts, row: int, mat: Mat, own: Records) -> None:
    texts.offsets[WAITS, row + 1] = texts.offsets[WAITS, row]
    if own.waits:
        for tile in range(HIDDEN):
            mat.spare[tile] = has_bit(own.waits, tile)
        _put_counts(texts, WAITS, row, mat.spare)
        at.furiten = own.passed
        for turn in range(own.turns):
            at.furiten |= has_bit(own.waits, KIND_OF[mat.rivers[at.seat, turn]]) != 0


@step
def _play_noted(
    at: Records,
    texts: Texts,
    row: int,
    mat: Mat,
    now: Records,
    seats: Records,
    move: int,
    tables: Summaries,
    masks: Masks,
) -> None:
    seat, accepted = seat_of(move), 0
    _note_choice(at, texts, row, mat, now, seats, move)
    if not at.hidden:
        shanten, at.best_discard, accepted, at.best_ukeire = _analyze(mat, seat, tables, masks)
        at.best_shanten = max(shanten, 0)
    at.shanten, at.ukeire = at.best_shanten, at.best_ukeire
    play_move(mat, now, seats, move, tables)
    if not at.hidden and at.discard != at.best_discard:
        at.shanten, _, accepted, at.ukeire = _analyze(mat, seat, tables, masks)
    seats[seat].waits = accepted if at.shanten == 0 else 0
    _note_waits(at, texts, row, mat, seats[seat])


@kernel
def replay(
    rounds: Records,
    deals: Bytes,
    moves: NDArray[np.int64],
    mat: Mat,
    tables: Summaries,
    masks: Masks,
    all_seats: Records,
    seat_texts: Texts,
    positions: Records,
    texts: Texts,
) -> None:
    """Fill zeroed records. Positions are noted only if there is room, and need sound rounds."""
    row = 0
    for number in range(len(rounds)):
        now, seats = rounds[number], all_seats[number]
        now.fault = deal_tiles(mat, now, seats, deals[number])
        for seat in range(4):
            _put_counts(seat_texts, DEAL, 4 * number + seat, mat.held[seat])
            if not now.fault:
                seats[seat].deal_shanten = shanten_of(keys_of(mat.held[seat])[1], tables)
        for index in range(now.first_move, now.end_move):
            if now.fault:
                break
            move = now.culprit = moves[index]
            if kind_of(move) == DISCARD and row < len(positions):
                positions[row].round = number
                _play_noted(positions[row], texts, row, mat, now, seats, move, tables, masks)
                row += 1
            else:
                now.fault = play_move(mat, now, seats, move, tables)
            if kind_of(move) < RIICHI:
                release(mat, now)
            elif kind_of(move) == WIN and kind_of(now.last) == DISCARD and row:
                positions[row - 1].dealt_in = True
        for seat in range(4):
            if not (now.fault or now.is_won or seats[seat].hidden):
                shanten, _, accepted, _ = _analyze(mat, seat, tables, masks)
                seats[seat].waits = accepted if shanten == 0 else 0
            if now.fault:
                clear(mat.held[seat])
                now.indicators = 0
            _put_hand(seat_texts, HAND, 4 * number + seat, mat, seats[seat], seat)
            _put_list(
                seat_texts, LAST_INDICATORS, 4 * number + seat, mat.indicators, now.indicators
            )
