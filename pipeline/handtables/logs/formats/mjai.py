"""mjai JSON Lines, in the dialects of the original server, Mortal, RiichiEnv and jansou."""

import json
import re
from collections.abc import Iterator
from typing import Any

from handtables.logs import events
from handtables.logs.events import HIDDEN, NAMES, BrokenError, Game, Round, Win, move
from handtables.logs.formats import fields, runs
from handtables.tiles.scoring.situation import MOST_COUNTERS, WIND_LETTERS

Event = dict[str, Any]

TILES = {
    name: tile
    for tile, name in enumerate((*NAMES[:27], *"ESWNPFC", "5mr", "5pr", "5sr", NAMES[HIDDEN]))
}
WINDS = {letter: wind for wind, letter in enumerate(WIND_LETTERS)}
CALLS = {"chi": (events.CHI, 2), "pon": (events.PON, 2), "daiminkan": (events.OPEN_KAN, 3)}
ENDINGS = {
    reason: ending
    for ending, reasons in {
        "nagashi_mangan": "nagashimangan nm",
        "nine_terminals": "kyushukyuhai kyushu_kyuhai yao9",
        "four_winds": "sufonrenta sufuurenta kaze4",
        "four_riichi": "suchareach suucha_riichi reach4",
        "four_kans": "sukaikan suukansansen kan4",
        "triple_ron": "sanchaho ron3",
    }.items()
    for reason in reasons.split()
}
SPREAD_ARRAY = re.compile(r"\s*\[[ \r]*\n|\[\{.*\},\r?\n")
# The original server counts a yakuman as this many han.
YAKUMAN_FAN = 100

_moves_by_line = dict.fromkeys(("", "\r"), runs.NOTHING)


def _move(kind: str, event: Event) -> int | None:
    def actor() -> int:
        return fields.seat("actor", event.get("actor"))

    def tile(key: str = "pai") -> int:
        return fields.tile(key, event.get(key), TILES)

    match kind:
        case "tsumo":
            return move(events.DRAW, actor(), tile())
        case "dahai":
            told = event.get("tsumogiri")
            how = events.NOT_TOLD if told is None else int(bool(told))
            return move(events.DISCARD, actor(), tile(), how)
        case "chi" | "pon" | "daiminkan":
            call, size = CALLS[kind]
            more = fields.tiles("consumed", event.get("consumed"), TILES, size)
            return move(call, actor(), tile(), fields.seat("target", event.get("target")), more)
        case "kakan":
            return move(events.ADDED_KAN, actor(), tile())
        case "ankan":
            kan = fields.tiles("consumed", event.get("consumed"), TILES, 4)
            return events.closed_kan(actor(), kan)
        case "nukidora" | "kita":
            return move(events.NORTH, actor(), events.NORTH_TILE)
        case "reach":
            return move(events.RIICHI, actor())
        case "dora":
            return move(events.INDICATOR, 0, tile("dora_marker"))
    return None


def _players(hands: list[Any], scores: object) -> int:
    """Some writers give three players a dummy fourth, with no points."""
    if len(hands) == 4 and isinstance(scores, list) and scores[3:] == [0]:
        known = b"".join(fields.dealt("tehais", hand, TILES) for hand in hands[:3])
        return 4 if any(0 < tile < 8 for tile in known) else 3
    return len(hands)


def _start_round(game: Game, event: Event, place: int) -> None:
    def told(key: str, lowest: int = 0, highest: int = 3) -> int | None:
        return None if event.get(key) is None else fields.number(key, event[key], lowest, highest)

    hands, scores = event.get("tehais"), event.get("scores")
    if hands is not None and not game.rounds:
        game.players = _players(fields.items("tehais", hands, 3, 4), scores)
    hands = [] if hands is None else fields.items("tehais", hands, game.players)[: game.players]
    wind, dealer, kyoku = event.get("bakaze"), told("oya"), told("kyoku", 1, 4)
    if wind is not None and str(wind) not in WINDS:
        raise fields.wrong("bakaze", wind, "E, S, W or N")
    new = Round(
        place,
        WINDS.get(str(wind)),
        kyoku - 1 if dealer is None and kyoku else dealer,
        told("honba", 0, MOST_COUNTERS),
        told("kyoutaku" if "kyoutaku" in event else "kyotaku", 0, MOST_COUNTERS),
        None if scores is None else fields.scores("scores", scores, game.players),
        [fields.dealt("tehais", hand, TILES) for hand in hands] or [b""] * game.players,
    )
    new.add(_move("dora", event) or 0, place)
    game.start(new)


def _deltas(game: Game, event: Event) -> list[int] | None:
    given = event.get("deltas")
    return None if given in (None, []) else fields.scores("deltas", given, game.players)


def _win(game: Game, event: Event) -> Win:
    def told(key: str, highest: int) -> int | None:
        return fields.number(key, event[key], 0, highest) if event.get(key) else None

    ura = event.get("ura_markers") or event.get("uradora_markers") or []
    han = told("fan", 10 * YAKUMAN_FAN)
    return Win(
        fields.seat("actor", event.get("actor")),
        fields.seat("target", event.get("target")),
        _deltas(game, event),
        fields.tiles("ura_markers", ura, TILES),
        han if han and han < YAKUMAN_FAN else None,
        told("fu", 1000),
        told("hora_points", fields.MOST_POINTS),
        shown=fields.tiles("hora_tehais", event.get("hora_tehais") or [], TILES),
        tile=fields.tile("pai", event.get("pai") or "?", TILES),
    )


def _apply(game: Game, kind: str, event: Event, place: int) -> int:
    """Returns the word that may stand for the event wherever it comes again, or 0."""
    match kind:
        case "start_game":
            game.names = fields.texts(event.get("names"))
            game.red_fives = 0 if event.get("aka_flag") is False else 3
        case "start_kyoku":
            _start_round(game, event, place)
        case "haipai":
            seat = fields.number("actor", event.get("actor"), 0, game.players - 1)
            game.round.deal[seat] = fields.dealt("pais", event.get("pais"), TILES)
        case "hora":
            game.round.add_win(_win(game, event), place)
        case "ryukyoku":
            ending = ENDINGS.get(str(event.get("reason")))
            game.round.end_in_draw(ending, _deltas(game, event), place)
        case "end_game":
            game.finished = True
            if event.get("scores") is not None:
                game.final_scores = fields.scores("scores", event["scores"], game.players)
        case _:
            if word := _move(kind, event):
                game.round.add(word, place)
            return word or runs.NOTHING
    return 0


def _events(line: str, is_last: bool) -> list[Event]:
    try:
        values = list(fields.json_values(line))
    except BrokenError as error:
        # A last line with no end is where the log stops.
        if is_last:
            return []
        raise BrokenError(error.cause) from None
    found = [event for value in values for event in (value if type(value) is list else [value])]
    for event in found:
        if type(event) is not dict or type(event.get("type")) is not str:
            raise fields.wrong("the event", event, 'an object with a "type"')
    return found


def games(text: str) -> Iterator[Game]:
    if SPREAD_ARRAY.match(text):
        listed = (fields.items("the log", own, most=len(text)) for own in fields.json_values(text))
        places, lines = "event {}", [json.dumps(event) for own in listed for event in own]
    else:
        places, lines = "line {}", text.split("\n")
    game = Game("mjai", places)
    for run, index in runs.runs(runs.look_up(lines, _moves_by_line), 1):
        line, place = lines[index] if index < len(lines) else "", index + 1
        runs.add_run(game, run)
        try:
            found = _events(line, 1 < place == len(lines))
            for event in found:
                kind = event["type"].strip().lower()
                if kind == "start_game" or (kind == "start_kyoku" and game.finished):
                    yield game
                    game = Game("mjai", places)
                if (
                    not game.fault
                    and (word := _apply(game, kind, event, place))
                    and len(found) == 1
                ):
                    runs.learn(_moves_by_line, line, word)
        except BrokenError as error:
            if not game.fault:
                game.refuse(error, place)
    yield game
