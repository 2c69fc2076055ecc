"""Playing a round's moves: it refuses an impossible one, and notes each discard's position."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
from handtables.logs.texts_kernel import Bytes, Texts, put, put_in_order, put_sorted
from handtables.support.bits import has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.rules import COPIES, KINDS, MAX_TURNS, MELDS
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.shanten.lookup_kernel import (
    Masks,
    Summaries,
    best_discard,
    keys_of,
    shanten_of,
)

# Arrays of these records, whose fields a kernel reads as attributes.
Records = Any

ROUND = np.dtype(
    [(name, "i8") for name in ("first_move", "end_move", "last", "culprit")]
    + [
        (name, "i2")
        for name in ("players", "dealer", "wall", "steps", "kans", "indicators", "fault")
    ]
    + [(name, "?") for name in ("is_over", "is_won")]
    + [(name, "?") for name in ("interrupted", "replacement", "owes", "withheld")]
)
SEAT = np.dtype(
    [("waits", "i8")]
    + [
        (name, "i1")
        for name in ("turns", "melds", "calls", "norths", "riichi_turn", "deal_shanten")
    ]
    + [(name, "?") for name in ("hidden", "declares", "double", "ippatsu", "passed", "won")]
)
POSITION = np.dtype(
    [("round", "i4"), ("step", "i2"), ("ukeire", "i2"), ("best_ukeire", "i2")]
    + [(name, "i1") for name in ("seat", "turn", "wall", "shanten", "best_shanten", "tsumogiri")]
    + [(name, "i1") for name in ("discard", "drawn", "best_discard", "riichi_seats")]
    + [(name, "?") for name in ("hidden", "riichi", "in_riichi", "furiten", "dealt_in")]
)
# The columns of text: for each position, and for each seat of a round.
POSITION_TEXTS = ("hand", "seen", "river", "indicators", "waits")
SEAT_TEXTS = ("hand", "deal", "indicators")
HAND, SEEN, RIVER, INDICATORS, WAITS = range(len(POSITION_TEXTS))
DEAL, LAST_INDICATORS = 1, 2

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
SPACE, OPEN, CLOSED = ord(" "), (ord("["), ord("]")), (ord("("), ord(")"))


class Mat(NamedTuple):
    """The tiles in play. A row of counts has each kind, and then how many of the fives are red."""

    held: Bytes  # [seat, counts]
    seen: Bytes  # [seat, counts]: face up, and not the seat's own melds or river, nor indicators
    melds: Bytes  # [seat, meld, counts]; its last place says whether it is a closed kan
    rivers: Bytes  # [seat, turn]
    indicators: Bytes
    face_up: Bytes
    known: Bytes  # the tiles that have left the wall, as far as the log shows
    spare: Bytes

    @staticmethod
    def empty() -> "Mat":
        width = HIDDEN + 1
        shapes = (4, width), (4, width), (4, MELDS, width), (4, 2 * MAX_TURNS), *[width] * 4
        return Mat(*(np.zeros(shape, np.uint8) for shape in shapes))


@step
def _kind(move: int) -> int:
    return move & events.KIND_MASK


@step
def _seat(move: int) -> int:
    return move >> events.SEAT & events.SEAT_MASK


@step
def _other(move: int) -> int:
    return move >> events.OTHER & events.SEAT_MASK


@step
def _tile(move: int, which: int) -> int:
    return move >> events.TILE + events.TILE_BITS * which & TILE_MASK


@step
def _add(counts: Bytes, tile: int, copies: int) -> None:
    counts[KIND_OF[tile]] += copies
    if tile >= RED:
        counts[tile] += copies


@step
def _clear(counts: Bytes) -> None:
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


@routine
def _deal(mat: Mat, now: Records, seats: Records, deal: Bytes) -> int:
    now.wall = WALLS[now.players]
    _clear(mat.known)
    _clear(mat.face_up)
    for seat in range(4):
        _clear(mat.held[seat])
        _clear(mat.seen[seat])
        for at in range(DEALT):
            seats[seat].hidden |= deal[seat, at] == HIDDEN
        for at in range(0 if seats[seat].hidden else DEALT):
            fault = _leave_wall(mat, deal[seat, at], now.players)
            if fault:
                return fault
            _add(mat.held[seat], deal[seat, at], 1)
    return 0


@step
def _release(mat: Mat, now: Records) -> None:
    """An open kan's indicator is turned only once the next move is chosen."""
    if now.withheld:
        mat.face_up[KIND_OF[mat.indicators[now.indicators - 1]]] += 1
    now.withheld = False


@step
def _turn_indicator(mat: Mat, now: Records, tile: int) -> int:
    if now.indicators == MOST_INDICATORS:
        return TOO_MANY
    _release(mat, now)
    mat.indicators[now.indicators], now.withheld = tile, True
    now.indicators += 1
    if not (now.owes and _kind(now.last) == DRAW):
        _release(mat, now)
    return _leave_wall(mat, tile, now.players)


@step
def _draw(mat: Mat, now: Records, seats: Records, seat: int, tile: int) -> int:
    before, last = _kind(now.last), _seat(now.last)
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
        kind = word(KIND_OF[_tile(move, which)])
        lowest, kinds = min(lowest, kind), kinds | 1 << kind
    if _kind(move) == CHI:
        return kinds == 7 << lowest and lowest < 27 and lowest % 9 < 7
    return kinds == 1 << lowest


@routine
def _make_meld(mat: Mat, now: Records, seats: Records, move: int) -> int:
    kind, seat, tile = _kind(move), _seat(move), _tile(move, 0)
    own, size, is_call = seats[seat], 3 if kind <= PON else 4, kind != CLOSED_KAN
    if is_call:
        giver = _seat(now.last)
        if _kind(now.last) != DISCARD or (giver, _tile(now.last, 0)) != (_other(move), tile):
            return NOT_OFFERED
        if giver == seat or (kind == CHI and seat != (giver + 1) % now.players):
            return OUT_OF_TURN
        _add(mat.seen[seat], tile, -1)
    if not _is_meld(move, size):
        return NO_MELD
    if own.melds == MELDS:
        return TOO_MANY
    meld = mat.melds[seat, own.melds]
    _clear(meld)
    for which in range(size):
        fault = _show(mat, now, own, seat, _tile(move, which)) if which >= is_call else 0
        if fault:
            return fault
        _add(meld, _tile(move, which), 1)
    meld[HIDDEN] = not is_call
    own.melds += 1
    own.calls += is_call
    for other in range(4):
        seats[other].ippatsu &= not is_call
    return 0


@step
def _set_aside(mat: Mat, now: Records, own: Records, move: int) -> int:
    """The tile of an added kan, or a north."""
    seat, tile = _seat(move), _tile(move, 0)
    if _kind(move) == NORTH:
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
    seat, before = _seat(move), _kind(now.last)
    is_open_to_ron = before == DISCARD or ADDED_KAN <= before <= NORTH
    is_due = before == DRAW if _other(move) == seat else is_open_to_ron
    if _other(move) != _seat(now.last) or not is_due:
        return OUT_OF_TURN
    if own.won:
        return TWICE
    own.won = True
    if own.hidden:
        return 0
    if before != DRAW:
        _add(mat.held[seat], _tile(now.last, 0), 1)
    in_range, keys = keys_of(mat.held[seat])
    return 0 if in_range and shanten_of(keys, tables) == -1 else INCOMPLETE


@routine
def _play(mat: Mat, now: Records, seats: Records, move: int, tables: Summaries) -> int:
    kind, seat, tile = _kind(move), _seat(move), _tile(move, 0)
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
    is_own_turn = _seat(now.last) == seat and _kind(now.last) in (DRAW, CHI, PON)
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


@step
def _note_choice(
    at: Records, texts: Texts, row: int, mat: Mat, now: Records, seats: Records, move: int
) -> None:
    """What the player has before the discard."""
    seat, tile = _seat(move), _tile(move, 0)
    own, has_drawn = seats[seat], _kind(now.last) == DRAW
    at.step, at.seat, at.turn, at.wall = now.steps, seat, own.turns + 1, now.wall
    at.discard, at.drawn = tile, _tile(now.last, 0) if has_drawn else HIDDEN
    at.hidden, at.riichi, at.in_riichi = own.hidden, own.declares, own.riichi_turn > 0
    if not has_drawn or at.drawn not in (tile, HIDDEN):
        at.tsumogiri = events.FROM_HAND
    elif at.drawn == tile and _other(move) == events.NOT_TOLD:
        at.tsumogiri = events.TSUMOGIRI
    else:
        at.tsumogiri = _other(move)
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
    seat, accepted = _seat(move), 0
    _note_choice(at, texts, row, mat, now, seats, move)
    if not at.hidden:
        shanten, at.best_discard, accepted, at.best_ukeire = _analyze(mat, seat, tables, masks)
        at.best_shanten = max(shanten, 0)
    at.shanten, at.ukeire = at.best_shanten, at.best_ukeire
    _play(mat, now, seats, move, tables)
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
        now.fault = _deal(mat, now, seats, deals[number])
        for seat in range(4):
            _put_counts(seat_texts, DEAL, 4 * number + seat, mat.held[seat])
            if not now.fault:
                seats[seat].deal_shanten = shanten_of(keys_of(mat.held[seat])[1], tables)
        for index in range(now.first_move, now.end_move):
            if now.fault:
                break
            move = now.culprit = moves[index]
            if _kind(move) == DISCARD and row < len(positions):
                positions[row].round = number
                _play_noted(positions[row], texts, row, mat, now, seats, move, tables, masks)
                row += 1
            else:
                now.fault = _play(mat, now, seats, move, tables)
            if _kind(move) < RIICHI:
                _release(mat, now)
            elif _kind(move) == WIN and _kind(now.last) == DISCARD and row:
                positions[row - 1].dealt_in = True
        for seat in range(4):
            if not (now.fault or now.is_won or seats[seat].hidden):
                shanten, _, accepted, _ = _analyze(mat, seat, tables, masks)
                seats[seat].waits = accepted if shanten == 0 else 0
            if now.fault:
                _clear(mat.held[seat])
                now.indicators = 0
            _put_hand(seat_texts, HAND, 4 * number + seat, mat, seats[seat], seat)
            _put_list(
                seat_texts, LAST_INDICATORS, 4 * number + seat, mat.indicators, now.indicators
            )
