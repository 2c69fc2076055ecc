"""mjai's events as moves, and moves as its actions."""

from typing import Any

from handtables.game import aborts, fields, moves
from handtables.game.moves import (
    ABORT,
    ADDED_KAN,
    CHI,
    CLOSED_KAN,
    DISCARD,
    DRAW,
    INDICATOR,
    NORTH,
    OPEN_KAN,
    PASS,
    PON,
    RIICHI,
    WIN,
    move,
)
from handtables.game.start import Start
from handtables.tiles.encoding import BY_MJAI_NAME, MJAI_NAMES, NORTH_TILE
from handtables.tiles.scoring.situation import MOST_COUNTERS, WIND_LETTERS

Event = dict[str, Any]

TYPE_NAMES = {
    DRAW: "tsumo",
    DISCARD: "dahai",
    CHI: "chi",
    PON: "pon",
    OPEN_KAN: "daiminkan",
    ADDED_KAN: "kakan",
    CLOSED_KAN: "ankan",
    NORTH: "kita",
    RIICHI: "reach",
    WIN: "hora",
    INDICATOR: "dora",
    PASS: "none",
    ABORT: "ryukyoku",
}
# The events that are one move and no more.
MOVES = {name: type for type, name in TYPE_NAMES.items() if type < WIN or type == INDICATOR}
MOVES["nukidora"] = NORTH
WINDS = {letter: wind for wind, letter in enumerate(WIND_LETTERS)}
NAMING_A_TILE = ("dahai", "chi", "pon", "daiminkan", "kakan")
# The `reason` of a `ryukyoku`, with the original server's word first.
REASONS = {
    "nagashi_mangan": ("nagashimangan", "nm"),
    aborts.NINE_TERMINALS: ("kyushukyuhai", "kyushu_kyuhai", "yao9"),
    aborts.FOUR_WINDS: ("sufonrenta", "sufuurenta", "kaze4"),
    aborts.FOUR_RIICHI: ("suchareach", "suucha_riichi", "reach4"),
    aborts.FOUR_KANS: ("sukaikan", "suukansansen", "kan4"),
    aborts.TRIPLE_RON: ("sanchaho", "ron3"),
}
ENDINGS = {reason: ending for ending, reasons in REASONS.items() for reason in reasons}
# The `kyoku_first` of a `start_game`, by the game's length.
KYOKU_FIRST = {"south": 0, "east": 4}


def events_in(values: list[Any]) -> list[Event]:
    """Each of the values is an event, or a list of them."""
    found = [event for value in values for event in (value if type(value) is list else [value])]
    for event in found:
        if not isinstance(event, dict) or type(event.get("type")) is not str:
            raise fields.wrong("the event", event, 'an object with a "type"')
    return found


def type_of(event: Event) -> str:
    name: str = event["type"]
    return name.strip().lower()


def tile_in(event: Event, key: str) -> int:
    return fields.tile(key, event.get(key), BY_MJAI_NAME)


def seat_in(event: Event, key: str) -> int:
    return fields.seat(key, event.get(key))


def move_of(type: int, event: Event) -> int:
    """`type` is one of MOVES."""
    if type == INDICATOR:
        return move(type, 0, tile_in(event, "dora_marker"))
    actor = seat_in(event, "actor")
    if type == DISCARD:
        told = event.get("tsumogiri")
        how = moves.NOT_TOLD if told is None else int(bool(told))
        return moves.plain_move(type, actor, tile_in(event, "pai"), how)
    if type in (DRAW, ADDED_KAN):
        return moves.plain_move(type, actor, tile_in(event, "pai"), 0)
    if type in (NORTH, RIICHI):
        return move(type, actor, NORTH_TILE if type == NORTH else 0)
    size = moves.meld_size(type) - (type != CLOSED_KAN)
    consumed = fields.tiles("consumed", event.get("consumed"), BY_MJAI_NAME, size)
    if type == CLOSED_KAN:
        return moves.closed_kan(actor, consumed)
    return move(type, actor, tile_in(event, "pai"), seat_in(event, "target"), consumed)


def length_of(event: Event) -> str | None:
    """Of a `start_game`."""
    lengths = {str(first): length for length, first in KYOKU_FIRST.items()}
    lengths |= {"tonnan": "south", "tonpu": "east"}
    return lengths.get(str(event.get("kyoku_first", event.get("gametype"))))


def players_in(event: Event) -> int:
    """Of a `start_kyoku`. Some writers give three players a dummy fourth, with no points."""
    if event.get("tehais") is None:
        return 4
    hands, scores = fields.items("tehais", event["tehais"], 3, 4), event.get("scores")
    if len(hands) == 4 and isinstance(scores, list) and scores[3:] == [0]:
        known = b"".join(fields.dealt("tehais", hand, BY_MJAI_NAME) for hand in hands[:3])
        return 4 if any(0 < tile < 8 for tile in known) else 3
    return len(hands)


def start_of(event: Event, players: int) -> Start:
    """Of a `start_kyoku`. The oldest logs deal later, so `deal` may be empty for each seat."""

    def told(key: str, lowest: int = 0, highest: int = 3) -> int | None:
        return None if event.get(key) is None else fields.number(key, event[key], lowest, highest)

    hands, scores = event.get("tehais"), event.get("scores")
    hands = [] if hands is None else fields.items("tehais", hands, players)[:players]
    wind, dealer, kyoku = event.get("bakaze"), told("oya"), told("kyoku", 1, 4)
    if wind is not None and str(wind) not in WINDS:
        raise fields.wrong("bakaze", wind, "E, S, W or N")
    return Start(
        WINDS.get(str(wind)),
        kyoku - 1 if dealer is None and kyoku else dealer,
        told("honba", 0, MOST_COUNTERS),
        told("kyoutaku" if "kyoutaku" in event else "kyotaku", 0, MOST_COUNTERS),
        None if scores is None else fields.scores("scores", scores, players),
        [fields.dealt("tehais", hand, BY_MJAI_NAME) for hand in hands] or [b""] * players,
    )


def action_of(move: int) -> Event:
    """One of a seat's legal moves. An added kan has its pon as its three more tiles."""
    type = moves.type_of(move)
    action: Event = {"type": TYPE_NAMES[type]}
    if type == PASS:
        return action
    action["actor"] = moves.seat_of(move)
    if type in (CHI, PON, OPEN_KAN, WIN):
        action["target"] = moves.other_of(move)
    if type not in (CLOSED_KAN, RIICHI, ABORT):
        action["pai"] = MJAI_NAMES[moves.tile_of(move)]
    if type == DISCARD:
        action["tsumogiri"] = moves.other_of(move) == moves.TSUMOGIRI
    if CHI <= type <= CLOSED_KAN:
        tiles = moves.tiles_of(move)[type != CLOSED_KAN :]
        action["consumed"] = [MJAI_NAMES[tile] for tile in tiles]
    if type == ABORT:
        action["reason"] = REASONS[aborts.NINE_TERMINALS][0]
    return action


def gist(action: Event) -> tuple[str, ...]:
    """What two spellings of an action share."""
    type = action["type"]
    consumed = action.get("consumed", ()) if type in ("chi", "pon", "daiminkan", "ankan") else ()
    tile = action["pai"] if type in NAMING_A_TILE else ""
    return "kita" if type == "nukidora" else type, tile, *sorted(consumed)
