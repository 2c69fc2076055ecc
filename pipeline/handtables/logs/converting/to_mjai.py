"""A game as mjai JSON Lines, with the fields of both Mortal's dialect and the original one."""

import json
from collections.abc import Iterator, Sequence
from operator import add

from handtables.game import mjai, moves
from handtables.game.aborts import TRIPLE_RON
from handtables.game.mjai import Event
from handtables.logs.converting.told import Told, deltas_of, with_pons
from handtables.logs.events import Game, Round, Win
from handtables.logs.ledger import UNFINISHED
from handtables.tiles.encoding import MJAI_NAMES
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.situation import WIND_LETTERS

REASONS = {ending: reasons[0] for ending, reasons in mjai.REASONS.items()}
REASONS |= {"exhaustive": "fanpai", "abort": "penalty"}


def lacks(game: Game) -> Iterator[str]:
    if game.red_fives not in (0, 3) or not game.open_tanyao:
        yield f"the rules {game.rules}"


def _names(tiles: Sequence[int] | bytes) -> list[str]:
    return [MJAI_NAMES[tile] for tile in tiles]


def _win(played: Round, win: Win, told: Told) -> Event:
    event = {"type": "hora", "actor": win.seat, "target": win.from_seat, "pai": told.tile}
    event |= dict.fromkeys(("ura_markers", "uradora_markers"), _names(win.ura))
    event |= {"fu": told.fu, "fan": told.han, "hora_points": told.points}
    event["deltas"] = deltas_of(played, win)
    return event | {"hora_tehais": _names(win.shown) or None}


def _events(played: Round, wins: Sequence[Told]) -> Iterator[Event]:
    marker, *words = with_pons(played)
    start: Event = {"type": "start_kyoku", "bakaze": WIND_LETTERS[played.number.wind]}
    start |= {"kyoku": played.number.dealer + 1, "honba": played.counters, "kyotaku": played.sticks}
    start |= {"oya": played.dealer, "dora_marker": MJAI_NAMES[moves.tile_of(marker)]}
    yield start | {"scores": played.scores, "tehais": list(map(_names, played.deal))}
    unwritten, declarer = zip(played.wins, wins, strict=True), None
    for word in words:
        type = moves.type_of(word)
        is_claimed = type == moves.WIN or (type == moves.NO_WIN and played.ending == TRIPLE_RON)
        if declarer is not None and type not in (moves.DISCARD, moves.INDICATOR):
            paid = [-STICK * (seat == declarer) for seat in range(len(played.deal))]
            if not is_claimed:
                yield {"type": "reach_accepted", "actor": declarer, "deltas": paid}
            declarer = None
        if type == moves.WIN:
            yield _win(played, *next(unwritten))
        elif type == moves.NO_WIN:
            reason = REASONS.get(str(played.ending))
            is_told = {*played.outcomes} <= {"tenpai", "noten"}
            tenpais = [outcome == "tenpai" for outcome in played.outcomes] if is_told else None
            yield {
                "type": "ryukyoku",
                "reason": reason,
                "tenpais": tenpais,
                "deltas": played.deltas,
            }
        elif type == moves.INDICATOR:
            yield {"type": "dora", "dora_marker": MJAI_NAMES[moves.tile_of(word)]}
        else:
            is_untold = type == moves.DISCARD and moves.other_of(word) == moves.NOT_TOLD
            yield mjai.action_of(word) | ({"tsumogiri": None} if is_untold else {})
            declarer = moves.seat_of(word) if type == moves.RIICHI else declarer
    if played.ending != UNFINISHED:
        yield {"type": "end_kyoku"}


def _with_scores(events: Iterator[Event], scores: list[int] | None) -> Iterator[Event]:
    for event in events:
        if "deltas" in event:
            scores = scores and event["deltas"] and list(map(add, scores, event["deltas"]))
            event["scores"] = scores
        yield event


def written(game: Game, wins: Sequence[Sequence[Told]]) -> str:
    """`wins` has those of each round. What the log did not tell is left out."""
    start = {"type": "start_game", "names": list(game.names[: game.players]) or None}
    first = mjai.KYOKU_FIRST.get(str(game.length))
    events: list[Event] = [start | {"kyoku_first": first, "aka_flag": game.red_fives > 0}]
    for pair in zip(game.rounds, wins, strict=True):
        events += _with_scores(_events(*pair), pair[0].scores)
    if game.finished:
        events.append({"type": "end_game", "scores": game.final_scores})
    told = ({key: value for key, value in event.items() if value is not None} for event in events)
    return "".join(
        json.dumps(event, ensure_ascii=False, separators=(",", ":")) + "\n" for event in told
    )
