"""mjai JSON Lines, in the dialects of the original server, Mortal, RiichiEnv and jansou."""

import json
import re
from collections.abc import Iterator

from handtables.game import fields, mjai
from handtables.game.fields import BrokenError
from handtables.game.mjai import Event
from handtables.game.moves import INDICATOR
from handtables.logs.events import Game, Round, Win
from handtables.logs.formats import json_stream, runs
from handtables.logs.formats.json_stream import Broken
from handtables.tiles.encoding import BY_MJAI_NAME

# The first line leaves a value open, or the text is a list of games.
SPREAD = re.compile(r"\s*+(?:\[\s*+\[|[^\n]*?[,\[{][ \t\r]*+\n)")
PENALTY = re.compile("error|chombo|illegal|penalty", re.IGNORECASE)
# The original server counts a yakuman as this many han.
YAKUMAN_FAN = 100

_moves_by_line = dict.fromkeys(("", "\r"), runs.NOTHING)


def _start_round(game: Game, event: Event, place: int) -> None:
    if not game.rounds:
        game.players = mjai.players_in(event)
    new = Round(**vars(mjai.start_of(event, game.players)), place=place)
    new.add(mjai.move_of(INDICATOR, event), place)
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
        mjai.seat_in(event, "actor"),
        mjai.seat_in(event, "target"),
        _deltas(game, event),
        fields.tiles("ura_markers", ura, BY_MJAI_NAME),
        han if han and han < YAKUMAN_FAN else None,
        told("fu", 1000),
        told("hora_points", fields.MOST_POINTS),
        shown=fields.tiles("hora_tehais", event.get("hora_tehais") or [], BY_MJAI_NAME),
        tile=fields.tile("pai", event.get("pai") or "?", BY_MJAI_NAME),
    )


def _apply(game: Game, kind: str, event: Event, place: int) -> int:
    """Returns the word that may stand for the event wherever it comes again, or 0."""
    match kind:
        case "start_game":
            game.names = fields.texts(event.get("names"))
            game.length = mjai.length_of(event)
            game.red_fives = 0 if event.get("aka_flag") is False else 3
        case "start_kyoku":
            _start_round(game, event, place)
        case "haipai":
            seat = fields.number("actor", event.get("actor"), 0, game.players - 1)
            game.round.deal[seat] = fields.dealt("pais", event.get("pais"), BY_MJAI_NAME)
        case "hora":
            game.round.add_win(_win(game, event), place)
        case "ryukyoku":
            reason = fields.text(event.get("reason"))
            ending = "abort" if PENALTY.search(reason) else mjai.ENDINGS.get(reason)
            game.round.end_in_draw(ending, _deltas(game, event), place)
        case "end_kyoku":
            for last in game.rounds[-1:]:
                last.is_closed = True
        case "end_game":
            game.finished, game.final_place = True, place
            if event.get("scores") is not None:
                game.final_scores = fields.scores("scores", event["scores"], game.players)
        case _ if kind in mjai.MOVES:
            word = mjai.move_of(mjai.MOVES[kind], event)
            game.round.add(word, place)
            return word
        case _:
            return runs.NOTHING
    return 0


def _events(line: str, is_last: bool) -> list[Event]:
    try:
        values = list(fields.json_values(line))
    except BrokenError as error:
        # A last line with no end is where the log stops.
        if is_last:
            return []
        raise BrokenError(error.cause) from None
    return mjai.events_in(values)


def _starts_a_game(game: Game, kind: str, event: Event) -> bool:
    """After a broken line, its end or the next one's start may be lost."""
    if kind != "start_kyoku":
        return kind == "start_game"
    is_first = [event.get(key) for key in ("bakaze", "kyoku", "honba")] == ["E", 1, 0]
    return game.finished or (is_first and bool(game.fault and game.rounds))


def _lines(text: str) -> tuple[str, list[str]]:
    """How to word a place, and the text with an event or a list of them on each line."""
    if not SPREAD.match(text):
        return "line {}", text.split("\n")
    found = json_stream.values(text)
    return "event {}", [own.text if type(own) is Broken else json.dumps(own) for own in found]


def games(text: str) -> Iterator[Game]:
    places, lines = _lines(text)
    game = Game("mjai", places)
    for run, index in runs.runs(runs.look_up(lines, _moves_by_line), 1):
        line, place = lines[index] if index < len(lines) else "", index + 1
        runs.add_run(game, run)
        was_finished = game.finished
        try:
            found = _events(line, 1 < place == len(lines))
            for event in found:
                kind = mjai.type_of(event)
                if _starts_a_game(game, kind, event):
                    yield game
                    game, was_finished = Game("mjai", places), False
                if game.fault:
                    game.finished |= kind == "end_game"
                elif (word := _apply(game, kind, event, place)) and len(found) == 1:
                    runs.learn(_moves_by_line, line, word)
        except BrokenError as error:
            if was_finished:
                # It stands between two games, and is the fault of neither.
                between = Game("mjai", places)
                between.refuse(error, place)
                yield between
            elif not game.fault:
                game.refuse(error, place)
    yield game
