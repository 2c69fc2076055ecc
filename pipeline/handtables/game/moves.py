"""What a seat does, as one word. Game ids are hashes of these words, so their layout is fixed."""

from collections.abc import Sequence

from handtables.tiles.encoding import NAMES
from handtables.tiles.hand import Meld

# The types before WIN are the play, which every format of logs tells alike.
DRAW, DISCARD, CHI, PON, OPEN_KAN, ADDED_KAN, CLOSED_KAN, NORTH, RIICHI = range(1, 10)
WIN, NO_WIN, INDICATOR, PASS, ABORT = range(RIICHI + 1, RIICHI + 6)
# What a discard has in place of another seat.
FROM_HAND, TSUMOGIRI, NOT_TOLD = range(3)

# A move has its type, seat, other seat and tile, three more tiles, and its place in a log.
SEAT, OTHER, TILE, MORE, PLACE = 4, 6, 8, 14, 32
TILE_BITS = MORE - TILE
TYPE_MASK, SEAT_MASK, TILE_MASK = (1 << SEAT) - 1, 3, (1 << TILE_BITS) - 1
WITHOUT_PLACE = (1 << PLACE) - 1

# What players call a meld, or a north that is set aside.
MELD_NAMES = {CHI: "chi", PON: "pon", NORTH: "north"}
MELD_NAMES |= dict.fromkeys((OPEN_KAN, ADDED_KAN, CLOSED_KAN), "kan")

DOINGS = {
    DRAW: "seat {seat} draws {tile}",
    DISCARD: "seat {seat} discards {tile}",
    CHI: "seat {seat} calls chi on {tile} from seat {other}",
    PON: "seat {seat} calls pon on {tile} from seat {other}",
    OPEN_KAN: "seat {seat} calls kan on {tile} from seat {other}",
    ADDED_KAN: "seat {seat} adds {tile} to a kan",
    CLOSED_KAN: "seat {seat} makes a closed kan of {tile}",
    NORTH: "seat {seat} extracts {tile} as a north",
    RIICHI: "seat {seat} declares riichi",
    WIN: "seat {seat} wins from seat {other}",
    NO_WIN: "a draw is declared",
    INDICATOR: "the indicator {tile} is turned",
    PASS: "seat {seat} passes",
    ABORT: "seat {seat} declares nine terminals",
}


def plain_move(type: int, seat: int, tile: int, other: int) -> int:
    return type | seat << SEAT | other << OTHER | tile << TILE


def with_tile(move: int, which: int, tile: int) -> int:
    shift = TILE + TILE_BITS * which
    return move & ~(TILE_MASK << shift) | tile << shift


def move(type: int, seat: int, tile: int = 0, other: int = 0, more: Sequence[int] = ()) -> int:
    """A call's `tile` is the called one, and `more` are those from the hand."""
    word = plain_move(type, seat, tile, other)
    for which, own in enumerate(sorted(more), 1):
        word = with_tile(word, which, own)
    return word


def closed_kan(seat: int, tiles: Sequence[int]) -> int:
    first, *more = sorted(tiles)
    return move(CLOSED_KAN, seat, first, more=more)


def type_of(move: int) -> int:
    return move & TYPE_MASK


def seat_of(move: int) -> int:
    return move >> SEAT & SEAT_MASK


def other_of(move: int) -> int:
    return move >> OTHER & SEAT_MASK


def tile_of(move: int, which: int = 0) -> int:
    return move >> TILE + TILE_BITS * which & TILE_MASK


def meld_size(move: int) -> int:
    return 3 if move & TYPE_MASK <= PON else 4


def tiles_of(move: int) -> list[int]:
    """Those of a meld, the called one first."""
    return [tile_of(move, which) for which in range(meld_size(move))]


def consumed_by(move: int) -> list[int]:
    """The tiles that a meld or a north takes from the hand."""
    if type_of(move) in (ADDED_KAN, NORTH):
        return [tile_of(move)]
    return tiles_of(move)[type_of(move) != CLOSED_KAN :]


def swaps(called: int, one: int, other: int) -> int:
    """The mask of the kinds that make a meld with the same two kinds as the called one."""
    far = called + 3 * (called < min(one, other)) - 3 * (called > max(one, other))
    return 1 << called | (1 << far if far // 9 == called // 9 else 0)


def is_overruled(own: int, made: int) -> bool:
    """Whether the next move hides if a seat wanted this call: another's win or higher call."""
    is_other = made >> SEAT & SEAT_MASK != own >> SEAT & SEAT_MASK
    is_higher = own & TYPE_MASK == CHI and PON <= made & TYPE_MASK <= OPEN_KAN
    is_ended = made & TYPE_MASK == NO_WIN and own & TYPE_MASK <= OPEN_KAN
    return is_ended or (is_other and (is_higher or made & TYPE_MASK == WIN))


def meld_of(move: int) -> Meld:
    return Meld(tuple(sorted(tiles_of(move))), type_of(move) == CLOSED_KAN)


def first_of(legal: Sequence[int], *types: int) -> int | None:
    """A move of the earliest of these types that is legal."""
    return next((move for type in types for move in legal if type_of(move) == type), None)


def describe(move: int) -> str:
    doing = DOINGS[type_of(move)]
    return doing.format(seat=seat_of(move), other=other_of(move), tile=NAMES[tile_of(move)])
