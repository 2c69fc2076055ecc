"""All that one seat sees."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from handtables.errors import InputError
from handtables.game import moves
from handtables.game.details import DETAILS, needed_details
from handtables.game.moves import CHI, DISCARD, DRAW, NORTH, PON, TSUMOGIRI
from handtables.game.state import LENGTHS, TABLE, Record, counts_of, tiles_in
from handtables.tiles.encoding import NAMES, NORTH_TILE
from handtables.tiles.hand import Hand, Meld, Tiles, mpsz
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.situation import WIND_LETTERS

# The other seats, by the number of players, in the order of play.
SIDES = {4: ("right", "across", "left"), 3: ("right", "left")}
# What may follow a tile in a river.
RIICHI_MARK, TSUMOGIRI_MARK, CALLED_MARK = "*", "_", "^"
OFFERS = {
    "discard": DISCARD,
    "added_kan": moves.ADDED_KAN,
    "closed_kan": moves.CLOSED_KAN,
    "north": NORTH,
}
NORTH_TEXT = f"[{NAMES[NORTH_TILE]}]"


def _detail(name: str) -> property:
    return property(lambda position: position._details[name], doc="Empty if the rest implies it.")


@dataclass(frozen=True, repr=False)
class Position:
    """Its properties are named and written like the arguments of `mahjong.position`."""

    _memory: bytes
    _number: int

    @cached_property
    def _table(self) -> Record:
        return np.frombuffer(self._memory, TABLE)[0]

    @property
    def _own(self) -> Record:
        return self._table["seats"][self._number]

    def __reduce__(self) -> tuple[type, tuple[bytes, int]]:
        return Position, (self._memory, self._number)

    def __repr__(self) -> str:
        told = self.arguments().items()
        shown = (f"{name}={value!r}" for name, value in told if value != "" and value is not False)
        return f"position({', '.join(shown)})"

    def _plain_arguments(self) -> dict[str, Any]:
        names = (name for name, value in vars(Position).items() if isinstance(value, property))
        return {
            name: getattr(self, name) for name in names if name[0] != "_" and name not in DETAILS
        }

    @cached_property
    def _details(self) -> dict[str, str]:
        # The reader makes positions, and so imports this module.
        from handtables.game.typed import read_position

        try:
            plain = read_position(self._plain_arguments() | dict.fromkeys(DETAILS, ""))
        except InputError:
            # A game may break the rules that its seat was given, as with a red five too many.
            return {name: detail.write(self._table) for name, detail in DETAILS.items()}
        return needed_details(self._table, np.frombuffer(bytearray(plain._memory), TABLE)[0])

    def arguments(self) -> dict[str, Any]:
        """`mahjong.position(**arguments)` is this very position."""
        return self._plain_arguments() | {"rules": str(self.rules)} | self._details

    def _latest(self, is_own: bool, *types: int) -> str:
        last = int(self._table["last"])
        is_due = moves.type_of(last) in types and (moves.seat_of(last) == self._number) == is_own
        return NAMES[moves.tile_of(last)] if is_due else ""

    def _side(self, side: str) -> str:
        if side not in SIDES[self.players]:
            return ""
        seat = (self._number + 1 + SIDES[self.players].index(side)) % self.players
        other = self._table["seats"][seat]
        laid = [*map(str, melds_of(other)), *[NORTH_TEXT] * int(other["norths"])]
        return " ".join([river_of(self._table, seat), *laid]).strip()

    @property
    def hand(self) -> str:
        return " ".join([mpsz(tiles_in(self._own["held"])), *map(str, melds_of(self._own))])

    @property
    def drawn(self) -> str:
        return self._latest(True, DRAW)

    @property
    def called(self) -> str:
        return self._latest(True, CHI, PON)

    @property
    def offered(self) -> str:
        """Another seat's discard, kan or north, which this one may win on or call."""
        return self._latest(False, *OFFERS.values())

    @property
    def offered_as(self) -> str:
        return next((name for name, type in OFFERS.items() if self._latest(False, type)), "discard")

    @property
    def offered_by(self) -> str:
        after = (moves.seat_of(int(self._table["last"])) - self._number) % self.players
        return SIDES[self.players][after - 1 if self.offered else -1]

    @property
    def indicators(self) -> str:
        return "".join(NAMES[tile] for tile in indicators_of(self._table))

    @property
    def seat(self) -> str:
        return WIND_LETTERS[(self._number - int(self._table["dealer"])) % self.players]

    @property
    def round(self) -> str:
        number = int(self._table["dealer"]) + 1 if self._table["has_number"] else ""
        return f"{WIND_LETTERS[self._table['round_wind']]}{number}"

    @property
    def turn(self) -> int:
        """The seat's discards, with the one that it is about to make."""
        return int(self._own["turns"]) + (len(tiles_in(self._own["held"])) % 3 == 2)

    @property
    def wall(self) -> int:
        return int(self._table["wall"])

    @property
    def river(self) -> str:
        return river_of(self._table, self._number)

    @property
    def right(self) -> str:
        return self._side("right")

    @property
    def across(self) -> str:
        return self._side("across")

    @property
    def left(self) -> str:
        return self._side("left")

    @property
    def seen(self) -> str:
        """The face-up tiles that no river or meld lists."""
        seats, listed = self._table["seats"], self._table["discards"][: self._table["steps"]]
        tiles = [*indicators_of(self._table), *listed["tile"][~listed["is_called"]].tolist()]
        tiles += [tile for own in seats for meld in melds_of(own) for tile in meld.tiles]
        tiles += [NORTH_TILE] * int(seats["norths"].sum())
        return mpsz(tiles_in((self._table["face_up"] - np.array(counts_of(tiles))).clip(0)))

    @property
    def norths(self) -> int:
        return int(self._own["norths"])

    @property
    def scores(self) -> list[int] | None:
        """By seat wind, from East."""
        by_seat = self._table["seats"]["score"][: self.players]
        by_wind: list[int] = np.roll(by_seat, -self._table["dealer"]).tolist()
        return by_wind if self._table["has_scores"] else None

    @property
    def counters(self) -> int:
        return int(self._table["counters"])

    @property
    def sticks(self) -> int:
        return int(self._table["sticks"])

    @property
    def players(self) -> int:
        return int(self._table["players"])

    @property
    def rules(self) -> Rules:
        pairs = zip(Rules(), self._table["rules"].tolist(), strict=True)
        return Rules._make(type(usual)(value) for usual, value in pairs)

    @property
    def length(self) -> str:
        return LENGTHS[self._table["last_wind"]]

    @property
    def declares(self) -> bool:
        return bool(self._own["declares"])

    @property
    def rinshan(self) -> bool:
        return bool(self._table["is_replacement"])

    @property
    def over(self) -> bool:
        return bool(self._table["is_over"])

    order, turns, passed, calls, ippatsu, double_riichi = map(_detail, DETAILS)


def record_of(position: Position) -> tuple[Record, int]:
    """The table with the other hands hidden, which is read-only, and the seat's number."""
    return position._table, position._number


def tables_of(position: Position) -> tuple[Record, int]:
    """The same as an array of one, which is how kernels take it."""
    return np.frombuffer(position._memory, TABLE), position._number


def without_scores(position: Position) -> Position:
    tables = np.frombuffer(bytearray(position._memory), TABLE)
    tables["has_scores"], tables["seats"]["score"] = False, 0
    return Position(tables.view("u1").tobytes(), position._number)


def without_rivers(position: Position) -> Position:
    """As a player would type it, with no discard but the latest. A riichi needs its river."""
    tables = np.frombuffer(bytearray(position._memory), TABLE)
    table = tables[0]
    if table["steps"] < 2 or table["seats"]["riichi_turn"].any():
        return position
    earlier = table["discards"][: table["steps"] - 1]
    lying = earlier["tile"][~earlier["is_called"]].tolist()
    table["face_up"] -= np.array(counts_of(lying), np.uint8)
    table["discards"][0], table["steps"] = table["discards"][len(earlier)], 1
    table["seats"]["discarded"] = table["seats"]["passed"] = 0
    return Position(tables.view("u1").tobytes(), position._number)


def last_wind_named(length: object) -> int:
    if (name := str(length).strip().lower()) not in LENGTHS:
        raise InputError(f"length is {length!r:.40}; it must be {' or '.join(LENGTHS)}")
    return LENGTHS.index(name)


def with_length(position: Position, length: object) -> Position:
    tables = np.frombuffer(bytearray(position._memory), TABLE)
    tables["last_wind"] = last_wind_named(length)
    return Position(tables.view("u1").tobytes(), position._number)


def river_of(table: Record, seat: int) -> str:
    listed = table["discards"][: table["steps"]]
    return " ".join(
        NAMES[tile]
        + RIICHI_MARK * declares
        + TSUMOGIRI_MARK * (how == TSUMOGIRI)
        + CALLED_MARK * is_called
        for _, tile, how, declares, is_called in listed[listed["seat"] == seat].tolist()
    )


def melds_of(own: Record) -> tuple[Meld, ...]:
    return tuple(map(moves.meld_of, own["melds"][: own["meld_count"]].tolist()))


def indicators_of(table: Record) -> Tiles:
    return tuple(table["indicators"][: table["indicator_count"]].tolist())


def hand_of(position: Position) -> Hand:
    """Its `seen` is all that is face up, but for its own melds and river."""
    table, seat = record_of(position)
    own, listed = table["seats"][seat], table["discards"][: table["steps"]]
    river = tuple(listed["tile"][listed["seat"] == seat].tolist())
    seen = tiles_in(table["face_up"] - own["laid"])
    return Hand(tiles_in(own["held"]), melds_of(own), seen, river)


def typed_arguments(position: Position) -> dict[str, str]:
    """As the fields of a form or an address hold them, without the empty ones."""
    given = position.arguments() | {"scores": ",".join(map(str, position.scores or ()))}
    return {name: str(own) for name, own in given.items() if own != "" and own is not False}
