"""What hands and rivers leave open in a position, such as the order of the discards.

Each detail is an argument of `mahjong.position`. Where it is not given, it follows from the rest.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from handtables.errors import InputError
from handtables.game import moves
from handtables.game.moves import ADDED_KAN, CHI, CLOSED_KAN, DISCARD, OPEN_KAN, PON
from handtables.game.state import MOST_TURNS, Record
from handtables.support.numbers import whole_number
from handtables.tiles.encoding import BY_NAME, NAMES, kind_of
from handtables.tiles.hand import mpsz, read_tiles, spelling_cause
from handtables.tiles.rules import COPIES, KINDS, MAX_SEEN_TEXT
from handtables.tiles.scoring.situation import WIND_LETTERS

NOBODY = "none"
SEAT_LABEL = re.compile(r"\b([eswn]) ?:")
# The called tile, the wind of the seat that gave it, and any tile that made the pon a kan.
CALL = re.compile(r"([0-9][mpsz])-([eswn])(?:\+([0-9][mpsz]))?")


class Detail(NamedTuple):
    """`read` changes the table, and raises `InputError` with a cause that follows the text."""

    write: Callable[[Record], str]
    read: Callable[[Record, str], None]


def _seats(table: Record) -> dict[str, int]:
    """By the letter of each one's wind, from East."""
    players, dealer = int(table["players"]), int(table["dealer"])
    return {WIND_LETTERS[wind]: (dealer + wind) % players for wind in range(players)}


def _letters(table: Record) -> dict[int, str]:
    return {seat: letter for letter, seat in _seats(table).items()}


def _named(table: Record, text: str) -> list[int]:
    seats, letters = _seats(table), re.sub("[ ,]", "", text.upper())
    if not set(letters) <= seats.keys():
        raise InputError(f"must name seats by their winds, {''.join(seats)}")
    return [seats[letter] for letter in letters]


def _by_seat(table: Record, write: Callable[[Record], object]) -> str:
    return " ".join(f"{wind}:{write(table['seats'][seat])}" for wind, seat in _seats(table).items())


def _of_each_seat(table: Record, text: str, example: str) -> Iterator[tuple[int, str]]:
    before, *pieces = SEAT_LABEL.split(text)
    seats = _named(table, "".join(pieces[::2]))
    if before.strip() or len(set(seats)) < len(seats):
        raise InputError(f"must name each seat once, before what is told of it, as in {example}")
    return zip(seats, (piece.strip(" ,") for piece in pieces[1::2]), strict=True)


def _write_order(table: Record) -> str:
    letters = _letters(table)
    return "".join(letters[seat] for seat in table["discards"]["seat"][: table["steps"]].tolist())


def _read_order(table: Record, text: str) -> None:
    listed, order = table["discards"][: table["steps"]], _named(table, text)
    for wind, seat in _seats(table).items():
        if (count := np.count_nonzero(listed["seat"] == seat)) != order.count(seat):
            raise InputError(f"has {order.count(seat)} discards of {wind}, whose river has {count}")
    is_offered = moves.type_of(int(table["last"])) == DISCARD
    if is_offered and order[-1] != moves.seat_of(int(table["last"])):
        raise InputError("must end with the seat whose discard is offered")
    listed[np.argsort(order, kind="stable")] = listed[np.argsort(listed["seat"], kind="stable")]
    passed, in_riichi = [0] * len(table["seats"]), set[int]()
    for step, (seat, tile, _, declares, _) in enumerate(listed.tolist(), 1):
        passed[seat] *= seat in in_riichi
        in_riichi |= {seat} if declares else set()
        for other in set(_seats(table).values()) - {seat}:
            passed[other] |= (step < len(order) or not is_offered) << kind_of(tile)
    table["seats"]["passed"] = passed


def _write_turns(table: Record) -> str:
    return _by_seat(table, lambda player: player["turns"])


def _read_turns(table: Record, text: str) -> None:
    listed = table["discards"]["seat"][: table["steps"]].tolist()
    for seat, number in _of_each_seat(table, text, "E:5 W:4"):
        player, cause = table["seats"][seat], f"has a count for {_letters(table)[seat]} that"
        turns = whole_number(cause, number, listed.count(seat), MOST_TURNS)
        if not player["is_hidden"] and turns != player["turns"]:
            raise InputError(f"{cause} does not fit your turn")
        if player["riichi_turn"]:
            player["riichi_turn"] += turns - player["turns"]
            player["double_riichi"] = player["riichi_turn"] == 1 and not table["is_interrupted"]
        player["turns"] = turns


def _write_passed(table: Record) -> str:
    return _by_seat(
        table, lambda player: mpsz(k for k in range(KINDS) if player["passed"] >> k & 1)
    )


def _read_passed(table: Record, text: str) -> None:
    for seat, tiles in _of_each_seat(table, text, "E:1z9m W:4p"):
        if cause := spelling_cause(tiles.replace(",", " "), MAX_SEEN_TEXT):
            raise InputError(cause)
        kinds = set(map(kind_of, read_tiles(tiles)))
        for kind in (kind for kind in kinds if not table["face_up"][kind]):
            raise InputError(f"has {NAMES[kind]}, which is nowhere face up")
        table["seats"][seat]["passed"] = sum(1 << kind for kind in kinds)


def _open_melds(player: Record) -> dict[int, int]:
    melds = enumerate(player["melds"][: player["meld_count"]].tolist())
    return {place: meld for place, meld in melds if moves.type_of(meld) != CLOSED_KAN}


def _write_calls(table: Record) -> str:
    letters = _letters(table)

    def call(meld: int) -> str:
        added = f"+{NAMES[moves.tile_of(meld, 3)]}" * (moves.type_of(meld) == ADDED_KAN)
        return f"{NAMES[moves.tile_of(meld)]}-{letters[moves.other_of(meld)]}{added}"

    return _by_seat(table, lambda player: ",".join(map(call, _open_melds(player).values())))


def _as_called(table: Record, meld: int, text: str) -> int:
    seat, tiles, told = moves.seat_of(meld), moves.tiles_of(meld), CALL.fullmatch(text)
    if not told:
        raise InputError("must give each call as its tile and its giver's wind, as in S:3m-E")
    [giver], names = _named(table, told[2]), [name for name in (told[1], told[3]) if name]
    for name in names:
        if BY_NAME.get(name) not in tiles or (told[3] and moves.meld_size(meld) < COPIES):
            raise InputError(f"has {text}, which does not fit [{mpsz(moves.tiles_of(meld))}]")
        tiles.remove(BY_NAME[name])
    is_chi = moves.type_of(meld) == CHI
    if giver == seat or (is_chi and (giver + 1) % table["players"] != seat):
        raise InputError(f"has {text}, and that seat cannot give the tile")
    type = CHI if is_chi else ADDED_KAN if told[3] else OPEN_KAN if tiles[2:] else PON
    call = moves.move(type, seat, BY_NAME[told[1]], giver, tiles)
    return moves.with_tile(call, 3, BY_NAME[told[3]]) if told[3] else call


def _read_calls(table: Record, text: str) -> None:
    for seat, told in _of_each_seat(table, text, "S:3m-E,5z-W+5z"):
        melds, calls = _open_melds(table["seats"][seat]), told.replace(",", " ").split()
        if len(calls) != len(melds):
            wind = _letters(table)[seat]
            raise InputError(f"has {len(calls)} calls of {wind}, who has made {len(melds)}")
        for (place, meld), call in zip(melds.items(), calls, strict=True):
            table["seats"][seat]["melds"][place] = made = _as_called(table, meld, call)
            if meld == table["last"] and place == table["seats"][seat]["meld_count"] - 1:
                if moves.tile_of(made) != moves.tile_of(meld):
                    raise InputError(f"has {call}, and called is another tile")
                table["last"] = made


def _of_riichi(field: str, turn: Callable[[Record], int], cause: str) -> Detail:
    """The seats that have this yaku in hand. It takes a riichi that was declared on that turn."""

    def write(table: Record) -> str:
        winds = (wind for wind, seat in _seats(table).items() if table["seats"][seat][field])
        return "".join(winds) or NOBODY

    def read(table: Record, text: str) -> None:
        table["seats"][field] = False
        for seat in [] if text in (NOBODY, "false", "no", "0") else _named(table, text):
            player = table["seats"][seat]
            if not 0 < player["riichi_turn"] == turn(player):
                raise InputError(f"has {_letters(table)[seat]}, whose {cause} is no riichi tile")
            player[field] = True

    return Detail(write, read)


# Each may change what follows for the later ones.
DETAILS = {
    "order": Detail(_write_order, _read_order),
    "turns": Detail(_write_turns, _read_turns),
    "passed": Detail(_write_passed, _read_passed),
    "calls": Detail(_write_calls, _read_calls),
    "ippatsu": _of_riichi("ippatsu", lambda player: player["turns"], "latest discard"),
    "double_riichi": _of_riichi("double_riichi", lambda player: 1, "first discard"),
}


def read_details(table: Record, given: Mapping[str, str]) -> None:
    for name, detail in DETAILS.items():
        if not (text := given.get(name, "").strip().lower()):
            continue
        try:
            if len(text) > MAX_SEEN_TEXT:
                raise InputError(f"is longer than {MAX_SEEN_TEXT} characters")
            detail.read(table, text)
        except InputError as error:
            raise InputError(f"{name}: {given[name]!r:.80} {error}") from None


def needed_details(table: Record, plain: Record) -> dict[str, str]:
    """Those that make the table of `plain`, which has the same hands and rivers, and is changed."""
    needed = dict.fromkeys(DETAILS, "")
    for name, detail in DETAILS.items():
        pairs = zip(detail.write(table).split(), detail.write(plain).split(), strict=True)
        if text := " ".join(part for part, usual in pairs if part != usual):
            needed[name] = text
            detail.read(plain, text.lower())
    return needed
