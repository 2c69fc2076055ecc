"""Playing one move of a round. An impossible one is refused with its cause."""

import numpy as np

from handtables.logs import events
from handtables.logs.events import (
    ADDED_KAN,
    CHI,
    CLOSED_KAN,
    DEALT,
    DISCARD,
    DRAW,
    HIDDEN,
    INDICATOR,
    NO_WIN,
    NORTH,
    NORTH_TILE,
    OPEN_KAN,
    PON,
    RED,
    RIICHI,
    TILE_MASK,
    WIN,
)
from handtables.logs.mat import Mat, Records
from handtables.logs.texts_kernel import Bytes
from handtables.support.bits import has_bit, word
from handtables.support.jit import routine, step
from handtables.tiles.rules import COPIES, KINDS, MAX_TURNS, MELDS
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.shanten.lookup_kernel import Summaries, keys_of, shanten_of

# Each completes a sentence that starts with the move.
CAUSES = (
    "",
    " out of turn",
    " after the round has ended",
    ", but does not hold the tiles",
    ", which shows a fifth copy of a tile",
    ", which shows a tile that is hidden here or not in this game",
    ", but the wall is empty",
    ", but that is not the last discard",
    ", which is no such meld",
    ", but has no pon of it",
    " a second time",
    ", but the hand is not complete",
    ", which is one too many",
    ", but there are three players",
)
OUT_OF_TURN, TOO_LATE, NOT_HELD, FIFTH, NO_TILE, NO_WALL, NOT_OFFERED, NO_MELD = range(1, 9)
NO_PON, TWICE, INCOMPLETE, TOO_MANY, NO_SEAT = range(9, len(CAUSES))

WALLS = (0, 0, 0, 55, MAX_TURNS)
KIND_OF = np.array(events.KIND_OF, np.int64)


@step
def kind_of(move: int) -> int:
    return move & events.KIND_MASK


@step
def seat_of(move: int) -> int:
    return move >> events.SEAT & events.SEAT_MASK


@step
def other_of(move: int) -> int:
    return move >> events.OTHER & events.SEAT_MASK


@step
def tile_of(move: int, which: int) -> int:
    return move >> events.TILE + events.TILE_BITS * which & TILE_MASK


@step
def _add(counts: Bytes, tile: int, copies: int) -> None:
    counts[KIND_OF[tile]] += copies
    if tile >= RED:
        counts[tile] += copies


@step
def clear(counts: Bytes) -> None:
    for at in range(len(counts)):
        counts[at] = 0


@step
def _leave_wall(mat: Mat, tile: int, players: int) -> int:
    if tile == HIDDEN or (players == 3 and 0 < KIND_OF[tile] < 8):
        return NO_TILE
    mat.known[KIND_OF[tile]] += 1
    return FIFTH if mat.known[KIND_OF[tile]] > COPIES else 0


@routine
def _show(mat: Mat, now: Records, own: Records, seat: int, tile: int) -> int:
    """A tile goes from a hand onto the table."""
    held = mat.held[seat]
    if own.hidden or tile == HIDDEN:
        fault = _leave_wall(mat, tile, now.players)
        if fault:
            return fault
    elif held[tile] == (held[RED + tile // 9] if tile < 27 and tile % 9 == 4 else 0):
        return NOT_HELD
    else:
        _add(held, tile, -1)
    mat.face_up[KIND_OF[tile]] += 1
    for other in range(4):
        _add(mat.seen[other], tile, other != seat)
    return 0


@routine
def deal_tiles(mat: Mat, now: Records, seats: Records, deal: Bytes) -> int:
    now.wall = WALLS[now.players]
    clear(mat.known)
    clear(mat.face_up)
    for seat in range(4):
        clear(mat.held[seat])
        clear(mat.seen[seat])
        for at in range(DEALT):
            seats[seat].hidden |= deal[seat, at] == HIDDEN
        for at in range(0 if seats[seat].hidden else DEALT):
            fault = _leave_wall(mat, deal[seat, at], now.players)
            if fault:
                return fault
            _add(mat.held[seat], deal[seat, at], 1)
    return 0


@step
def release(mat: Mat, now: Records) -> None:
    """An open kan's indicator is turned only once the next move is chosen."""
    if now.withheld:
        mat.face_up[KIND_OF[mat.indicators[now.indicators - 1]]] += 1
    now.withheld = False


@step
def _turn_indicator(mat: Mat, now: Records, tile: int) -> int:
    if now.indicators == MOST_INDICATORS:
        return TOO_MANY
    release(mat, now)
    mat.indicators[now.indicators], now.withheld = tile, True
    now.indicators += 1
    if not (now.owes and kind_of(now.last) == DRAW):
        release(mat, now)
    return _leave_wall(mat, tile, now.players)


@step
def _draw(mat: Mat, now: Records, seats: Records, seat: int, tile: int) -> int:
    before, last = kind_of(now.last), seat_of(now.last)
    now.replacement = OPEN_KAN <= before <= NORTH
    due = last if now.replacement else (last + 1) % now.players if before == DISCARD else -1
    if seat != (due if before else now.dealer):
        return OUT_OF_TURN
    if now.wall == 0:
        return NO_WALL
    now.wall -= 1
    now.owes = before in (OPEN_KAN, ADDED_KAN)
    for other in range(4):
        seats[other].ippatsu &= not now.replacement
    if seats[seat].hidden:
        return 0
    _add(mat.held[seat], tile, 1)
    return _leave_wall(mat, tile, now.players)


@step
def _is_meld(move: int, size: int) -> bool:
    lowest, kinds = KINDS, 0
    for which in range(size):
        kind = word(KIND_OF[tile_of(move, which)])
        lowest, kinds = min(lowest, kind), kinds | 1 << kind
    if kind_of(move) == CHI:
        return kinds == 7 << lowest and lowest < 27 and lowest % 9 < 7
    return kinds == 1 << lowest


@routine
def _make_meld(mat: Mat, now: Records, seats: Records, move: int) -> int:
    kind, seat, tile = kind_of(move), seat_of(move), tile_of(move, 0)
    own, size, is_call = seats[seat], 3 if kind <= PON else 4, kind != CLOSED_KAN
    if is_call:
        giver = seat_of(now.last)
        if kind_of(now.last) != DISCARD or (giver, tile_of(now.last, 0)) != (other_of(move), tile):
            return NOT_OFFERED
        if giver == seat or (kind == CHI and seat != (giver + 1) % now.players):
            return OUT_OF_TURN
        _add(mat.seen[seat], tile, -1)
    if not _is_meld(move, size):
        return NO_MELD
    if own.melds == MELDS:
        return TOO_MANY
    meld = mat.melds[seat, own.melds]
    clear(meld)
    for which in range(size):
        fault = _show(mat, now, own, seat, tile_of(move, which)) if which >= is_call else 0
        if fault:
            return fault
        _add(meld, tile_of(move, which), 1)
    meld[HIDDEN] = not is_call
    own.melds += 1
    own.calls += is_call
    for other in range(4):
        seats[other].ippatsu &= not is_call
    return 0


@step
def _set_aside(mat: Mat, now: Records, own: Records, move: int) -> int:
    """The tile of an added kan, or a north."""
    seat, tile = seat_of(move), tile_of(move, 0)
    if kind_of(move) == NORTH:
        if now.players == 4 or tile != NORTH_TILE:
            return NO_MELD
        own.norths += 1
        mat.seen[seat, tile] += 1
        return _show(mat, now, own, seat, tile)
    for meld in range(own.melds):
        if mat.melds[seat, meld, KIND_OF[tile]] == 3:
            _add(mat.melds[seat, meld], tile, 1)
            return _show(mat, now, own, seat, tile)
    return NO_PON


@step
def _discard(mat: Mat, now: Records, own: Records, seat: int, tile: int) -> int:
    mat.rivers[seat, own.turns] = tile
    own.turns += 1
    now.steps += 1
    own.ippatsu = own.declares
    if own.declares:
        own.riichi_turn, own.double = own.turns, own.turns == 1 and not now.interrupted
    own.declares = False
    return _show(mat, now, own, seat, tile)


@step
def _win(mat: Mat, now: Records, own: Records, move: int, tables: Summaries) -> int:
    seat, before = seat_of(move), kind_of(now.last)
    is_open_to_ron = before == DISCARD or ADDED_KAN <= before <= NORTH
    is_due = before == DRAW if other_of(move) == seat else is_open_to_ron
    if other_of(move) != seat_of(now.last) or not is_due:
        return OUT_OF_TURN
    if own.won:
        return TWICE
    own.won = True
    if own.hidden:
        return 0
    if before != DRAW:
        _add(mat.held[seat], tile_of(now.last, 0), 1)
    in_range, keys = keys_of(mat.held[seat])
    return 0 if in_range and shanten_of(keys, tables) == -1 else INCOMPLETE


@routine
def play_move(mat: Mat, now: Records, seats: Records, move: int, tables: Summaries) -> int:
    kind, seat, tile = kind_of(move), seat_of(move), tile_of(move, 0)
    own = seats[seat]
    if kind == INDICATOR:
        return _turn_indicator(mat, now, tile)
    if seat >= now.players:
        return NO_SEAT
    if now.is_over and not (kind == WIN and now.is_won):
        return TOO_LATE
    if kind >= WIN:
        now.is_over, now.is_won = True, kind == WIN
        return 0 if kind == NO_WIN else _win(mat, now, own, move, tables)
    is_own_turn = seat_of(now.last) == seat and kind_of(now.last) in (DRAW, CHI, PON)
    if not is_own_turn and (kind == DISCARD or kind >= ADDED_KAN):
        return OUT_OF_TURN
    if kind == RIICHI:
        own.declares = True
        return TWICE if own.riichi_turn else 0
    if kind == DRAW:
        fault = _draw(mat, now, seats, seat, tile)
    elif kind == DISCARD:
        fault = _discard(mat, now, own, seat, tile)
    elif kind in (ADDED_KAN, NORTH):
        fault = _set_aside(mat, now, own, move)
    else:
        fault = _make_meld(mat, now, seats, move)
    now.interrupted |= kind > DISCARD
    now.kans += OPEN_KAN <= kind <= CLOSED_KAN
    now.last = move
    if kind in (DISCARD, ADDED_KAN, NORTH):
        for other in range(4):
            is_waiting = seats[other].riichi_turn and has_bit(seats[other].waits, KIND_OF[tile])
            seats[other].passed |= other != seat and is_waiting != 0
    return fault
