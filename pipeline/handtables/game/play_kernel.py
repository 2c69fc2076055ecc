"""Playing one move. One that no rule set allows is refused with its cause.

A refused move may leave the table half changed. What one rule set allows is in `legal_kernel`.
"""

from handtables.game.moves import (
    ADDED_KAN,
    CHI,
    CLOSED_KAN,
    DISCARD,
    DRAW,
    INDICATOR,
    NO_WIN,
    NORTH,
    OPEN_KAN,
    PON,
    RIICHI,
    TYPE_MASK,
    WIN,
    WITHOUT_PLACE,
)
from handtables.game.state import MOST_KANS, WALLS, Counts, Record
from handtables.game.state_kernel import (
    add,
    copies_in,
    how_discarded,
    is_offer,
    kan_keeps_waits,
    kind_of,
    meld_size,
    other_of,
    seat_of,
    shanten_in,
    tile_at,
    tile_of,
    type_of,
    waits_of,
    with_tile,
)
from handtables.game.sticks import is_riichi_tile
from handtables.support.bits import has_bit, word
from handtables.support.jit import routine, step
from handtables.tiles.encoding import HIDDEN, NORTH_TILE
from handtables.tiles.rules import COPIES, DEALT, KINDS, MELDS
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import ORPHANS
from handtables.tiles.shanten.ukeire_kernel import copies_of

_is_riichi_tile = step(is_riichi_tile)

# Each completes a sentence that starts with the move. The first is no fault.
CAUSES = [""]


def _fault(cause: str) -> int:
    CAUSES.append(cause)
    return len(CAUSES) - 1


OUT_OF_TURN = _fault(" out of turn")
TOO_LATE = _fault(" after the round has ended")
NOT_HELD = _fault(", but does not hold the tiles")
FIFTH = _fault(", which shows a fifth copy of a tile")
NO_TILE = _fault(", which shows a tile that is hidden here or not in this game")
NO_WALL = _fault(", but the wall is empty")
NOT_OFFERED = _fault(", but that is not the last discard")
NO_MELD = _fault(", which is no such meld")
NO_PON = _fault(", but has no pon of it")
TWICE = _fault(" a second time")
INCOMPLETE = _fault(", but the hand is not complete")
TOO_MANY = _fault(", which is one too many")
THREE_PLAYERS = _fault(", but there are three players")
BREAKS_RIICHI = _fault(", which changes a hand that is in riichi")
OPEN_RIICHI = _fault(" with an open hand")
NOT_READY = _fault(" for riichi, but the hand is not ready")
TOO_FAR = _fault(", but no discard leaves the hand ready")
FURITEN = _fault(", but is furiten")
NO_DRAW = _fault(" straight after a call")
NO_ORPHANS = _fault(" on a closed kan, which only thirteen orphans may rob")


@step
def _check_copies(table: Record, tile: int) -> int:
    """Of a tile that has just come to light."""
    if tile == HIDDEN or (table.players == 3 and 0 < kind_of(tile) < 8):
        return NO_TILE
    copies = word(table.face_up[kind_of(tile)])
    for seat in range(4):
        copies += word(table.seats[seat].held[kind_of(tile)])
    return FIFTH if copies > COPIES else 0


@step
def _take(table: Record, own: Record, tile: int) -> int:
    if tile != HIDDEN:
        add(own.held, tile, 1)
    return _check_copies(table, tile)


@routine
def _show(table: Record, own: Record, tile: int) -> int:
    """A tile goes from a hand onto the table."""
    if tile == HIDDEN:
        return NO_TILE
    add(table.face_up, tile, 1)
    if own.is_hidden:
        return _check_copies(table, tile)
    if copies_in(own.held, tile) == 0:
        return NOT_HELD
    add(own.held, tile, -1)
    return 0


@routine
def deal(table: Record, hands: Counts) -> int:
    """`hands` is [seat, tile]. One with any hidden tile is hidden."""
    table.wall = WALLS[table.players]
    for seat in range(4):
        own = table.seats[seat]
        for at in range(DEALT):
            own.is_hidden |= hands[seat, at] == HIDDEN
        for at in range(0 if own.is_hidden else DEALT):
            fault = _take(table, own, word(hands[seat, at]))
            if fault:
                return fault
    return 0


@step
def _turn_indicator(table: Record, tile: int) -> int:
    if tile == HIDDEN:
        return NO_TILE
    if table.indicator_count == MOST_INDICATORS:
        return TOO_MANY
    table.indicators[table.indicator_count] = tile
    table.indicator_count += 1
    add(table.face_up, tile, 1)
    return _check_copies(table, tile)


@step
def _let_pass(table: Record) -> None:
    """Play goes on, so nobody has won on the tile that was offered. A closed kan offers none."""
    if is_offer(table.last) and type_of(table.last) != CLOSED_KAN:
        for seat in range(table.players):
            is_other = seat != seat_of(table.last)
            table.seats[seat].passed |= is_other << kind_of(tile_of(table.last))


@step
def _end_ippatsu(table: Record) -> None:
    for seat in range(4):
        table.seats[seat].ippatsu = False


@step
def _draw(table: Record, seat: int, tile: int) -> int:
    before, last = type_of(table.last), seat_of(table.last)
    table.is_replacement = OPEN_KAN <= before <= NORTH
    due = last if table.is_replacement else (last + 1) % table.players if before == DISCARD else -1
    if seat != (due if before else table.dealer):
        return OUT_OF_TURN
    if table.wall == 0:
        return NO_WALL
    table.wall -= 1
    if table.is_replacement:
        _end_ippatsu(table)
    return 0 if table.seats[seat].is_hidden else _take(table, table.seats[seat], tile)


@step
def _is_drawn(table: Record, own: Record, tile: int) -> bool:
    """As far as anyone can tell."""
    return bool(own.is_hidden or tile == tile_of(table.last))


@step
def _may_be_ready(held: Counts, lookups: Lookups) -> bool:
    """Some rules take a wait on a fifth copy as ready."""
    holds_four = False
    for kind in range(KINDS):
        holds_four |= held[kind] == COPIES
    return shanten_in(held, lookups) <= holds_four


@step
def _discard(table: Record, own: Record, move: int, lookups: Lookups) -> int:
    tile = tile_of(move)
    fault = _show(table, own, tile)
    if fault:
        return fault
    if own.riichi_turn and not _is_drawn(table, own, tile):
        return BREAKS_RIICHI
    listed = table.discards[table.steps]
    listed.seat, listed.tile, listed.how = seat_of(move), tile, how_discarded(table, move)
    listed.declares = own.ippatsu = own.declares
    table.steps += 1
    own.turns += 1
    add(own.laid, tile, 1)
    own.discarded |= 1 << kind_of(tile)
    if not own.riichi_turn:
        own.passed = 0
    if not own.declares:
        return 0
    own.riichi_turn, own.double_riichi = own.turns, own.turns == 1 and not table.is_interrupted
    own.declares = False
    own.score -= STICK * table.has_scores
    return 0 if own.is_hidden or _may_be_ready(own.held, lookups) else NOT_READY


@step
def _is_meld(move: int) -> bool:
    lowest, kinds = KINDS, 0
    for which in range(meld_size(move)):
        kind = kind_of(tile_at(move, which))
        lowest, kinds = min(lowest, kind), kinds | 1 << kind
    if type_of(move) == CHI:
        return kinds == 0b111 << lowest and lowest < 27 and lowest % 9 < 7
    return kinds == 1 << lowest and lowest < KINDS


@routine
def _lay_meld(table: Record, own: Record, move: int) -> int:
    if own.meld_count == MELDS:
        return TOO_MANY
    for which in range(meld_size(move)):
        tile, is_called = tile_at(move, which), which == 0 and type_of(move) != CLOSED_KAN
        fault = 0 if is_called else _show(table, own, tile)
        if fault:
            return fault
        add(own.laid, tile, 1)
    own.melds[own.meld_count] = move
    own.meld_count += 1
    return 0


@step
def _call(table: Record, own: Record, move: int) -> int:
    seat, giver = seat_of(move), seat_of(table.last)
    is_last = (giver, tile_of(table.last)) == (other_of(move), tile_of(move))
    if type_of(table.last) != DISCARD or not is_last:
        return NOT_OFFERED
    if giver == seat or (type_of(move) == CHI and seat != (giver + 1) % table.players):
        return OUT_OF_TURN
    if not _is_meld(move):
        return NO_MELD
    if type_of(move) == CHI and table.players == 3:
        return THREE_PLAYERS
    if own.riichi_turn:
        return BREAKS_RIICHI
    table.discards[table.steps - 1].is_called = True
    own.calls += 1
    _end_ippatsu(table)
    return _lay_meld(table, own, move)


@step
def _close_kan(table: Record, own: Record, move: int, lookups: Lookups) -> int:
    kind = kind_of(tile_of(move))
    if not _is_meld(move):
        return NO_MELD
    is_fixed, drawn = own.riichi_turn > 0 and own.held[kind] == COPIES, kind_of(tile_of(table.last))
    if is_fixed and not (kind == drawn and kan_keeps_waits(own.held, kind, lookups)):
        return BREAKS_RIICHI
    return _lay_meld(table, own, move)


@step
def _add_to_pon(table: Record, own: Record, tile: int) -> int:
    for at in range(own.meld_count):
        pon = word(own.melds[at])
        if type_of(pon) == PON and kind_of(tile_of(pon)) == kind_of(tile):
            own.melds[at] = with_tile(pon & ~TYPE_MASK | ADDED_KAN, COPIES - 1, tile)
            add(own.laid, tile, 1)
            return _show(table, own, tile)
    return NO_PON


@step
def _extract(table: Record, own: Record, tile: int) -> int:
    if table.players == 4 or tile != NORTH_TILE:
        return NO_MELD
    own.norths += 1
    fault = _show(table, own, tile)
    return fault or (BREAKS_RIICHI if own.riichi_turn and not _is_drawn(table, own, tile) else 0)


@step
def _ron_fault(table: Record, own: Record, lookups: Lookups) -> int:
    waits = waits_of(own.held, lookups)
    if not has_bit(waits, kind_of(tile_of(table.last))):
        return INCOMPLETE
    # Sites differ on a north that was let go by, and on when a passed tile is forgotten.
    passed = own.passed & ~(1 << NORTH_TILE) if own.riichi_turn else 0
    if waits & (own.discarded | passed):
        return FURITEN
    is_robbed = type_of(table.last) == CLOSED_KAN
    return NO_ORPHANS if is_robbed and copies_of(own.held)[1] | waits != ORPHANS else 0


@step
def _win(table: Record, own: Record, move: int, lookups: Lookups) -> int:
    is_tsumo, giver = other_of(move) == seat_of(move), table.seats[other_of(move)]
    is_due = type_of(table.last) == DRAW if is_tsumo else is_offer(table.last)
    if other_of(move) != seat_of(table.last) or not is_due:
        return OUT_OF_TURN
    if own.has_won:
        return TWICE
    if _is_riichi_tile(table.last, giver.riichi_turn, giver.turns) and not table.is_won:
        giver.score += STICK * table.has_scores
    own.has_won = table.is_won = True
    if own.is_hidden:
        return 0
    if is_tsumo:
        return 0 if shanten_in(own.held, lookups) == -1 else INCOMPLETE
    return _ron_fault(table, own, lookups)


@step
def _meld_fault(table: Record, own: Record, type: int) -> int:
    """What stands in the way of any meld or north."""
    is_kan = OPEN_KAN <= type <= CLOSED_KAN
    if own.declares:
        return BREAKS_RIICHI
    if is_kan and type != OPEN_KAN and type_of(table.last) != DRAW:
        return NO_DRAW
    if is_kan and table.kans == MOST_KANS:
        return TOO_MANY
    return NO_WALL if table.wall == 0 else 0


@routine
def _meld(table: Record, own: Record, move: int, lookups: Lookups) -> int:
    type = type_of(move)
    in_the_way = _meld_fault(table, own, type)
    if type <= OPEN_KAN:
        fault = _call(table, own, move)
    elif type == CLOSED_KAN:
        fault = _close_kan(table, own, move, lookups)
    elif type == ADDED_KAN:
        fault = _add_to_pon(table, own, tile_of(move))
    else:
        fault = _extract(table, own, tile_of(move))
    table.is_interrupted = True
    table.kans += OPEN_KAN <= type <= CLOSED_KAN
    return fault or in_the_way


@routine
def play_move(table: Record, move: int, lookups: Lookups) -> int:
    """Returns the place of its fault in CAUSES, or 0."""
    move &= WITHOUT_PLACE
    type, seat = type_of(move), seat_of(move)
    own = table.seats[seat]
    if type == INDICATOR:
        return _turn_indicator(table, tile_of(move))
    if seat >= table.players:
        return THREE_PLAYERS
    if table.is_over and not (type == WIN and table.is_won):
        return TOO_LATE
    if type >= WIN:
        table.is_over = True
        return 0 if type == NO_WIN else _win(table, own, move, lookups)
    is_own_turn = seat_of(table.last) == seat and type_of(table.last) in (DRAW, CHI, PON)
    if not is_own_turn and (type == DISCARD or type >= ADDED_KAN):
        return OUT_OF_TURN
    if type == RIICHI:
        own.declares = True
        is_ready = own.is_hidden or _may_be_ready(own.held, lookups)
        return (
            TWICE if own.riichi_turn else OPEN_RIICHI if own.calls else 0 if is_ready else TOO_FAR
        )
    _let_pass(table)
    if type == DRAW:
        fault = _draw(table, seat, tile_of(move))
    elif type == DISCARD:
        fault = _discard(table, own, move, lookups)
    else:
        fault = _meld(table, own, move, lookups)
    table.last = move
    return fault
