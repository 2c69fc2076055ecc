"""A table as a page shows it. Tiles are names with the marks of a river, between spaces."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from handtables.game import moves
from handtables.game.moves import CLOSED_KAN
from handtables.game.needs import unpaid_stick
from handtables.game.position import (
    RIICHI_MARK,
    SIDES,
    Position,
    indicators_of,
    record_of,
    river_of,
)
from handtables.game.state import Record
from handtables.tiles.encoding import HIDDEN, NAMES, NORTH_TILE, kind_of
from handtables.tiles.hand import Tiles
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.yaku import dora_of

WINDS = ("East", "South", "West", "North")
# A tile that lies on its side, and the one that is on offer.
TURNED_MARK, OFFERED_MARK = RIICHI_MARK, "!"


class Place(NamedTuple):
    seat: int
    side: str
    wind: str
    score: int | None
    in_riichi: bool
    river: str
    melds: list[str]
    hand: str


class Board(NamedTuple):
    """The places start at the seat's own."""

    counters: int
    sticks: int
    wall: int
    dora: str
    indicators: str
    places: list[Place]


def in_order(tiles: Iterable[int]) -> list[int]:
    return sorted(tiles, key=kind_of)


def text_of(tiles: Iterable[int]) -> str:
    return " ".join(NAMES[tile] for tile in tiles)


def _meld(move: int, players: int) -> str:
    """The called tile lies on the side of the seat that gave it."""
    first, *others = moves.tiles_of(move)
    if moves.type_of(move) == CLOSED_KAN:
        return text_of([HIDDEN, *others[-2:], HIDDEN])
    names, after = text_of(in_order(others)).split(), moves.other_of(move) - moves.seat_of(move)
    side = SIDES[players][after % players - 1]
    names.insert({"left": 0, "across": 1, "right": len(names)}[side], NAMES[first] + TURNED_MARK)
    return " ".join(names)


def _melds(own: Record, players: int) -> list[str]:
    melds = [_meld(move, players) for move in own["melds"][: own["meld_count"]].tolist()]
    return melds + [text_of([NORTH_TILE] * int(own["norths"]))] * bool(own["norths"])


def board_of(position: Position, hands: Sequence[Tiles]) -> Board:
    (table, first), players, places = record_of(position), position.players, []
    is_discard = position.offered and position.offered_as == "discard"
    unpaid = unpaid_stick(position)
    for after, side in enumerate(("own", *SIDES[players])):
        own = table["seats"][seat := (first + after) % players]
        is_offering = bool(is_discard and side == position.offered_by)
        has_yet_to_pay = side == unpaid
        places.append(
            Place(
                seat,
                side,
                WINDS[(seat - int(table["dealer"])) % players],
                int(own["score"]) + STICK * has_yet_to_pay if table["has_scores"] else None,
                bool(own["riichi_turn"]),
                river_of(table, seat) + OFFERED_MARK * is_offering,
                _melds(own, players),
                text_of(in_order(hands[seat])),
            )
        )
    indicators = indicators_of(table)
    return Board(
        position.counters,
        position.sticks + sum(place.in_riichi for place in places) - bool(unpaid),
        position.wall,
        text_of(dora_of(kind_of(tile), players) for tile in indicators),
        text_of(indicators),
        places,
    )
