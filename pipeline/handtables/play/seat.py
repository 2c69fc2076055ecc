"""One player's seat at a game that is told in mjai's events."""

from copy import copy
from dataclasses import dataclass
from functools import cache
from operator import add
from typing import Any

from handtables.errors import InputError
from handtables.game import fields, mjai, moves
from handtables.game.aborts import TRIPLE_RON
from handtables.game.endings import RoundNumber
from handtables.game.fields import BrokenError
from handtables.game.mjai import Event
from handtables.game.position import Position
from handtables.game.start import HIDDEN_HAND
from handtables.game.state import LENGTHS, STARTING_SCORES
from handtables.game.sticks import sticks_paid
from handtables.game.table import Table
from handtables.mahjong import lookups
from handtables.mahjong.advising import Adviser
from handtables.mahjong.models import model_in
from handtables.play import policies
from handtables.store.folder import Location, folder_path
from handtables.support.numbers import whole_number
from handtables.tiles.encoding import HIDDEN
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.rule_sets import Rules, rules_named

# These change nothing. A riichi's stick is counted from its discard.
IDLE = {"hello", "join", "none", "reach_accepted", "end_kyoku", "end_game"}

_action_of = cache(mjai.action_of)


@dataclass
class _Game:
    """What a seat knows beside its table. `scores` and `sticks` are what the last round left."""

    table: Table | None = None
    scores: list[int] | None = None
    sticks: int = 0
    north: str = mjai.TYPE_NAMES[moves.NORTH]
    length: str = LENGTHS[-1]


class Seat:
    """Follows a game from one seat, which counts from 0 for the first dealer.

    It may be shown everyone's tiles, and uses only its own.
    """

    def __init__(
        self,
        number: int,
        rules: str | Rules = "tenhou",
        tables: Location = None,
        policy: str = policies.DEFAULT,
        opponents: Location = None,
    ) -> None:
        self.number = whole_number("the seat", number, 0, 3)
        self.rules, self._folder = rules_named(rules), folder_path(tables)
        self._player, self._game = policies.player_named(policy, opponents), _Game()
        self._check_model(4 if self.number == 3 else None)
        _, effort, model = self._player
        self._advisers = {each: Adviser(self._folder, effort, model, each) for each in LENGTHS}

    def _check_model(self, players: int | None) -> None:
        model_in(self._player.model, players if self._player.uses_a_model else None)

    def see(self, events: Event | list[Any] | str | bytes) -> None:
        """One event or a list, as dicts or JSON. A bad one raises, and none of them counts."""
        game, number = self._game, 0
        memory = game.table and bytes(game.table.memory)
        try:
            found = events_of(events)
            for number, event in enumerate(found, len(found) > 1):  # noqa: B007
                self._see(mjai.type_of(event), event)
        except BrokenError as error:
            self._game = game
            if game.table and memory:
                game.table.memory[:] = memory
            raise InputError(f"event {number}: " * bool(number) + error.cause) from None

    @property
    def position(self) -> Position | None:
        """None before the first deal."""
        return self._game.table.position(self.number) if self._game.table else None

    @property
    def legal(self) -> list[Event]:
        """The mjai actions that are open to the seat. Empty when it has nothing to decide."""
        table = self._game.table
        return [self._action(move) for move in table.legal(self.number)] if table else []

    def decide(self) -> Event:
        """The legal action that the seat's policy takes; `none` if there is nothing to decide."""
        table = self._game.table
        legal = table.legal(self.number) if table else []
        if table and len(legal) > 1:
            adviser = self._advisers[self._game.length]
            return self._action(self._player.policy(table.position(self.number), legal, adviser))
        return self._action(legal[0] if legal else moves.move(moves.PASS, self.number))

    def _action(self, move: int) -> Event:
        action = _action_of(move).copy()
        if "consumed" in action:
            action["consumed"] = action["consumed"].copy()
        elif moves.type_of(move) == moves.NORTH:
            action["type"] = self._game.north
        return action

    def _change(self, **changes: Any) -> None:
        """On a copy, so that `see` can go back."""
        self._game = copy(self._game)
        vars(self._game).update(changes)

    def _table(self) -> Table:
        if self._game.table is None:
            raise BrokenError(fields.TOO_EARLY)
        return self._game.table

    def _see(self, name: str, event: Event) -> None:
        if type := mjai.MOVES.get(name):
            move = mjai.move_of(type, event)
            if type == moves.DRAW and moves.seat_of(move) != self.number:
                move = moves.with_tile(move, 0, HIDDEN)
            self._table().play(move)
            if type == moves.NORTH:
                self._change(north=name)
        elif name == "start_game":
            self._game = _Game(length=mjai.length_of(event) or _Game.length)
        elif name == "start_kyoku":
            if self._game.table is None:
                self._check_model(mjai.players_in(event))
            self._start(event)
        elif name in ("hora", "ryukyoku"):
            self._end(name == "hora", event)
        elif name not in IDLE:
            raise BrokenError(f"type is {name!r:.60}, which is no event of mjai")

    def _start(self, event: Event) -> None:
        before = self._game
        # A score of 0 at the fourth seat looks like a dummy, so the first round decides.
        is_known = before.table and len(fields.items("tehais", event.get("tehais"), 3, 4)) == 4
        players = before.table.players if before.table and is_known else mjai.players_in(event)
        start = mjai.start_of(event, players)
        if self.number >= players:
            raise BrokenError(f"the game has three players, so there is no seat {self.number}")
        if start.dealer is None or start.dealer >= players:
            raise fields.wrong("oya", start.dealer, f"a whole number from 0 to {players - 1}")
        own = start.deal[self.number]
        if not own or HIDDEN in own:
            raise BrokenError(f"tehais does not show the hand of seat {self.number}")
        start.deal = [own if seat == self.number else HIDDEN_HAND for seat in range(players)]
        if start.scores is None:
            start.scores = before.scores if before.table else [STARTING_SCORES[players]] * players
        start.sticks = before.sticks if start.sticks is None else start.sticks
        if before.table:
            ended = before.table.record
            number = RoundNumber(*ended[["round_wind", "dealer", "counters"]].item())
            start.follow(players, number, bool(ended["is_won"]))
        table = Table(start, players, self.rules, lookups.both(self._folder, players))
        table.play(mjai.move_of(moves.INDICATOR, event))
        has_dummy = len(event["tehais"]) > players
        self._game = _Game(
            table, north="nukidora" if has_dummy else before.north, length=before.length
        )

    def _end(self, is_win: bool, event: Event) -> None:
        """The original server tells the scores only here."""
        table = self._table()
        if is_win:
            seats = mjai.seat_in(event, "actor"), mjai.seat_in(event, "target")
            table.play(moves.move(moves.WIN, seats[0], other=seats[1]))
        else:
            table.play(moves.move(moves.NO_WIN, 0))
        players, scores = table.record["seats"][: table.players], None
        is_claimed = mjai.ENDINGS.get(fields.text(event.get("reason"))) == TRIPLE_RON
        riichi_turns, turns = players["riichi_turn"].tolist(), players["turns"].tolist()
        paid = sticks_paid(riichi_turns, turns, int(table.record["last"]), is_claimed)
        if event.get("scores"):
            scores = fields.scores("scores", event["scores"], table.players)
        elif event.get("deltas") and table.record["has_scores"]:
            deltas = fields.scores("deltas", event["deltas"], table.players)
            # The table has taken a stick for every riichi, and gives one back only at a win.
            left = players["score"] + STICK * ((players["riichi_turn"] > 0) - paid)
            scores = list(map(add, self._game.scores or left.tolist(), deltas))
        sticks = int(table.record["sticks"]) + sum(paid)
        self._change(scores=scores, sticks=0 if is_win else sticks)


def events_of(events: object) -> list[Event]:
    """Whatever `Seat.see` takes, as dicts."""
    return mjai.events_in(_values(events))


def _values(events: object) -> list[Any]:
    if isinstance(events, bytes):
        events = events.decode(errors="replace")
    if isinstance(events, str):
        return list(fields.json_values(events))
    if isinstance(events, list | tuple):
        return [value for own in events for value in _item(own)]
    return [events]


def _item(event: object) -> list[Any]:
    return _values(event) if isinstance(event, str | bytes) else [event]
