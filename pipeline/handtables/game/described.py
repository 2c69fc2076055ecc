"""A position that is described, not played: its parts, and the table that they make."""

from dataclasses import dataclass, field
from typing import NamedTuple

from handtables.game import moves
from handtables.game.details import read_details
from handtables.game.moves import CHI, DISCARD, DRAW, OPEN_KAN, PON
from handtables.game.position import Position
from handtables.game.start import Start, new_tables
from handtables.game.state import Record, counts_of
from handtables.tiles.encoding import NORTH_TILE, kind_of
from handtables.tiles.hand import Meld, Tiles
from handtables.tiles.rules import COPIES
from handtables.tiles.scoring.rule_sets import Rules


class Discard(NamedTuple):
    tile: int
    declares: bool = False
    is_tsumogiri: bool = False
    is_called: bool = False


@dataclass
class Player:
    river: list[Discard] = field(default_factory=list)
    melds: tuple[Meld, ...] = ()
    norths: int = 0
    # Its called discards that are in no described meld.
    loose: list[int] = field(default_factory=list)
    # Whether the offered tile was left out of its river, and now ends it.
    is_offer_added: bool = False
    # By a meld's place: the place of the seat whose marked discard it took, and that tile.
    taken: dict[int, tuple[int, int]] = field(default_factory=dict)

    @property
    def face_up(self) -> list[int]:
        melded = [tile for meld in self.melds for tile in meld.tiles]
        lying = [discard.tile for discard in self.river if not discard.is_called]
        return melded + lying + self.loose + [NORTH_TILE] * self.norths

    @property
    def calls(self) -> int:
        return sum(not meld.is_closed for meld in self.melds)

    @property
    def fewest_turns(self) -> int:
        """A discard follows each chi and pon."""
        return sum(len(meld.tiles) < COPIES for meld in self.melds)


@dataclass
class Described:
    """`seats` are in the order of play from the seat itself, and `giver` is a place among them.

    The giver made the latest discard, which is on offer unless something is `robbed`.
    """

    seats: list[Player]
    tiles: Tiles
    indicators: Tiles
    seen: Tiles
    wind: int
    round_wind: int
    round_number: int | None
    rules: Rules
    drawn: int | None = None
    called: int | None = None
    giver: int | None = None
    scores: list[int] | None = None
    counters: int = 0
    sticks: int = 0
    # A kan or north that may be won on: its type of move, its seat's place and its tile.
    robbed: tuple[int, int, int] | None = None
    declares: bool = False
    rinshan: bool = False
    is_over: bool = False
    details: dict[str, str] = field(default_factory=dict)

    @property
    def must_discard(self) -> bool:
        return len(self.tiles) % 3 == 2

    @property
    def calls(self) -> int:
        return sum(own.calls for own in self.seats)

    def wind_of(self, place: int) -> int:
        return (self.wind + place) % len(self.seats)


def _meld_moves(told: Described, place: int, numbers: list[int]) -> list[int]:
    """Where no river tells, a meld took its lowest tile from the seat before."""
    player, made = told.seats[place], []
    for number, meld in enumerate(player.melds):
        giver, called = player.taken.get(number, (place - 1, meld.tiles[0]))
        if told.called is not None and (place, number) == (0, len(player.melds) - 1):
            called = told.called
        more, kinds = list(meld.tiles), meld.kinds
        more.remove(called)
        type = OPEN_KAN if len(kinds) == COPIES else PON if kinds[0] == kinds[1] else CHI
        call = moves.move(type, numbers[place], called, numbers[giver], more)
        made.append(moves.closed_kan(numbers[place], meld.tiles) if meld.is_closed else call)
    return made


def _clocks(told: Described, turns: list[int], place: int, back: int) -> tuple[int, int]:
    """When a seat's discard was made, counted from the deal and from now. `back` is 0 for its last.

    A call upsets the order of turns, so the two may disagree.
    """
    players = len(told.seats)
    latest = players - 1 if told.giver is None else told.giver
    listed = len(told.seats[place].river) or turns[place]
    from_deal = players * (listed - 1 - back) + told.wind_of(place)
    return from_deal, -(players * back + (latest - place) % players)


def _passed(told: Described, turns: list[int], place: int) -> int:
    """The kinds that a seat has surely let go by, since its riichi or else its last discard."""
    river = told.seats[place].river[::-1]
    back = next((back for back, discard in enumerate(river) if discard.declares), 0)
    since, passed = _clocks(told, turns, place, back), 0
    # Both clocks are wrong the same way only with calls on both sides of the moment.
    doubt = len(told.seats) * (told.calls // 2)
    for other, own in enumerate(told.seats):
        for back, discard in enumerate(own.river[::-1] if other != place else ()):
            clocks = zip(_clocks(told, turns, other, back), since, strict=True)
            is_offered = (other, back) == (told.giver, 0)
            if all(now > then + doubt for now, then in clocks) and not is_offered:
                passed |= 1 << kind_of(discard.tile)
    return passed


def _lay_out(table: Record, seat: int, own: Player, turns: int) -> None:
    record = table["seats"][seat]
    tiles = [discard.tile for discard in own.river]
    record["laid"] = counts_of(tiles + [tile for meld in own.melds for tile in meld.tiles])
    record["discarded"] = sum(1 << kind for kind in set(map(kind_of, tiles)))
    record["meld_count"], record["calls"] = len(own.melds), own.calls
    record["norths"], record["turns"] = own.norths, turns
    for back, discard in enumerate(own.river[::-1]):
        if discard.declares:
            record["riichi_turn"] = turns - back
            record["double_riichi"] = turns - back == 1 and not table["is_interrupted"]
            record["ippatsu"] = back == 0 and not discard.is_called


def _list_discards(table: Record, told: Described, turns: list[int], numbers: list[int]) -> None:
    timed = [
        (_clocks(told, turns, place, back)[1], numbers[place], discard)
        for place, own in enumerate(told.seats)
        for back, discard in enumerate(own.river[::-1])
    ]
    table["steps"] = len(timed)
    table["discards"][: len(timed)] = [
        (seat, own.tile, moves.TSUMOGIRI * own.is_tsumogiri, own.declares, own.is_called)
        for _, seat, own in sorted(timed)
    ]


def _last_move(told: Described, numbers: list[int]) -> int:
    if told.drawn is not None:
        return moves.move(DRAW, numbers[0], told.drawn)
    if told.called is not None:
        return _meld_moves(told, 0, numbers)[-1]
    if told.robbed:
        type, place, tile = told.robbed
        return moves.move(type, numbers[place], tile)
    if told.giver is not None:
        offer = told.seats[told.giver].river[-1]
        return moves.move(DISCARD, numbers[told.giver], offer.tile, int(offer.is_tsumogiri))
    return 0


def position_of(told: Described, turns: list[int], wall: int) -> Position:
    """`turns` has the discards that each of the seats has made, listed or not."""
    players, dealer = len(told.seats), (told.round_number or 1) - 1
    numbers = [(dealer + told.wind_of(place)) % players for place in range(players)]
    scores = told.scores and told.scores[-dealer:] + told.scores[:-dealer]
    start = Start(told.round_wind, dealer, told.counters, told.sticks, scores, [])
    tables = new_tables([start], players, [told.rules])
    table, melds = tables[0], [meld for own in told.seats for meld in own.melds]
    table["has_number"], table["wall"] = told.round_number is not None, wall
    table["kans"] = sum(len(meld.tiles) == COPIES for meld in melds)
    table["is_interrupted"] = bool(melds) or any(own.norths for own in told.seats)
    table["indicators"][: len(told.indicators)] = told.indicators
    table["indicator_count"], table["last"] = len(told.indicators), _last_move(told, numbers)
    face_up = [tile for own in told.seats for tile in own.face_up]
    table["face_up"] = counts_of([*face_up, *told.indicators, *told.seen])
    table["seats"]["is_hidden"] = [seat != numbers[0] for seat in range(4)]
    table["seats"][numbers[0]]["held"] = counts_of(told.tiles)
    for place, (seat, own) in enumerate(zip(numbers, told.seats, strict=True)):
        _lay_out(table, seat, own, turns[place])
        table["seats"][seat]["melds"][: len(own.melds)] = _meld_moves(told, place, numbers)
        table["seats"][seat]["passed"] = _passed(told, turns, place)
    _list_discards(table, told, turns, numbers)
    table["seats"][numbers[0]]["declares"] = told.declares
    table["is_replacement"], table["is_over"] = told.rinshan, told.is_over
    read_details(table, told.details)
    return Position(tables.view("u1").tobytes(), numbers[0])
