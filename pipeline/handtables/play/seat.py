"""One player's seat at a game that is told in mjai's events."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from operator import add
from typing import Any

from handtables.advice.placement import read_placement
from handtables.errors import InputError
from handtables.game import fields, mjai, moves
from handtables.game.aborts import TRIPLE_RON
from handtables.game.endings import RoundNumber
from handtables.game.fields import BrokenError
from handtables.game.mjai import Event
from handtables.game.position import Position, last_wind_named
from handtables.game.start import HIDDEN_HAND
from handtables.game.state import STARTING_SCORES
from handtables.game.sticks import sticks_paid
from handtables.game.table import Table
from handtables.mahjong import lookups
from handtables.play import functions, policies
from handtables.play.functions import Function
from handtables.play.policies import BuiltIn, Player
from handtables.store.folder import Location, folder_path
from handtables.support.numbers import whole_number
from handtables.tiles.encoding import BY_MJAI_NAME, HIDDEN
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.rule_sets import Rules, rules_named

# These change nothing. A riichi's stick is counted from its discard.
IDLE = {"hello", "join", "none", "reach_accepted", "end_kyoku", "end_game"}

_action_of = cache(mjai.action_of)


@dataclass
class _Game:
    """What a seat knows beside its table. `scores` and `sticks` are what the last round left."""

    seat: int | None
    last_wind: int
    table: Table | None = None
    scores: list[int] | None = None
    sticks: int = 0
    north: str = mjai.TYPE_NAMES[moves.NORTH]
    # What the host allows after the latest move, if it says: its `possible_actions`, and the
    # tiles of its `cannot_dahai`.
    possible: set[tuple[str, ...]] | None = None
    barred: Sequence[int] = ()


class Seat:
    """Follows a game from one seat, which counts from 0 for the first dealer.

    It may be shown everyone's tiles, and uses only its own. With no `number`, it takes the `id` of
    each `start_game`. `policy` is a name, or a function `choose(position, legal)`. `length` is for
    games whose `start_game` does not tell it, and `placement` is that of `advise`.
    """

    def __init__(
        self,
        number: int | None = None,
        rules: str | Rules = "tenhou",
        tables: Location = None,
        policy: Player = policies.DEFAULT,
        opponents: Location = None,
        *,
        length: str = "south",
        placement: Iterable[float] | str | None = None,
    ) -> None:
        number = None if number is None else whole_number("the seat", number, 0, 3)
        self.rules, self._folder = rules_named(rules), folder_path(tables)
        self._chooser = policies.chooser_of(policy, tables, opponents, read_placement(placement))
        self._game = self._default = _Game(number, last_wind_named(length))
        policies.check_model(self._chooser, 4 if number == 3 else None)

    def __copy__(self) -> "Seat":
        """One that goes on by itself."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._change(table=self._game.table and self._game.table.copy())
        return twin

    @property
    def number(self) -> int | None:
        """None until it is told."""
        return self._game.seat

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
        return self._game.table.position(self._game.seat or 0) if self._game.table else None

    @property
    def legal(self) -> list[Event]:
        """The mjai actions that are open to the seat. Empty when it has nothing to decide."""
        return list(map(self._action, self._legal_moves()))

    def decide(self) -> Event:
        """The legal action that the seat's policy takes; `none` if there is nothing to decide."""
        return self._decided_by(self._chooser)

    def _decided_by(self, chooser: BuiltIn | Function) -> Event:
        legal = self._legal_moves()
        if len(legal) < 2 or (position := self.position) is None:
            return self._action(legal[0] if legal else moves.move(moves.PASS, 0))
        if isinstance(chooser, BuiltIn):
            return self._action(chooser.policy(position, legal, chooser.adviser))
        return self._action(legal[functions.choice_of(chooser, position, legal, self._action)])

    def _legal_moves(self) -> list[int]:
        game = self._game
        legal = game.table.legal(game.seat or 0) if game.table else []
        if game.possible is None and not game.barred:
            return legal
        allowed = list(filter(self._host_allows, legal))
        return allowed if any(moves.type_of(move) != moves.PASS for move in allowed) else []

    def _host_allows(self, move: int) -> bool:
        possible, type = self._game.possible, moves.type_of(move)
        if type == moves.DISCARD:
            return moves.tile_of(move) not in self._game.barred
        return possible is None or type == moves.PASS or mjai.gist(_action_of(move)) in possible

    def _note_limits(self, event: Event) -> None:
        possible, barred = event.get("possible_actions"), event.get("cannot_dahai")
        if (possible, barred, self._game.possible) == (None, None, None) and not self._game.barred:
            return
        try:
            gists = None if possible is None else set(map(mjai.gist, possible))
        except (KeyError, TypeError):
            raise fields.wrong("possible_actions", possible, "a list of actions") from None
        self._change(
            possible=gists, barred=fields.tiles("cannot_dahai", barred or [], BY_MJAI_NAME)
        )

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
            if type != moves.INDICATOR:
                self._note_limits(event)
        elif name == "start_game":
            self._start_game(event)
        elif name == "error":
            raise BrokenError(f"the host reports an error: {event.get('message', event)!s:.2000}")
        elif name == "start_kyoku":
            if self._game.table is None:
                policies.check_model(self._chooser, mjai.players_in(event))
            self._start(event)
        elif name in ("hora", "ryukyoku"):
            self._end(name == "hora", event)
        elif name not in IDLE:
            raise BrokenError(f"type is {name!r:.60}, which is no event of mjai")

    def _start_game(self, event: Event) -> None:
        seat, length = self._default.seat, mjai.length_of(event)
        if seat is None:
            seat = self.number if event.get("id") is None else mjai.seat_in(event, "id")
        self._game = _Game(seat, last_wind_named(length) if length else self._default.last_wind)

    def _start(self, event: Event) -> None:
        before, number = self._game, self.number
        if number is None:
            raise BrokenError("no start_game has told the seat as its id, so it must be given")
        # A score of 0 at the fourth seat looks like a dummy, so the first round decides.
        is_known = before.table and len(fields.items("tehais", event.get("tehais"), 3, 4)) == 4
        players = before.table.players if before.table and is_known else mjai.players_in(event)
        start = mjai.start_of(event, players)
        if number >= players:
            raise BrokenError(f"the game has three players, so there is no seat {number}")
        if start.dealer is None or start.dealer >= players:
            raise fields.wrong("oya", start.dealer, f"a whole number from 0 to {players - 1}")
        hand = start.deal[number]
        if not hand or HIDDEN in hand:
            raise BrokenError(f"tehais does not show the hand of seat {number}")
        start.deal = [hand if seat == number else HIDDEN_HAND for seat in range(players)]
        if start.scores is None:
            start.scores = before.scores if before.table else [STARTING_SCORES[players]] * players
        start.sticks = before.sticks if start.sticks is None else start.sticks
        if before.table:
            ended = before.table.record
            last_round = RoundNumber(*ended[["round_wind", "dealer", "counters"]].item())
            start.follow(players, last_round, bool(ended["is_won"]))
        tables = lookups.both(self._folder, players)
        table = Table(start, players, self.rules, tables, before.last_wind)
        table.play(mjai.move_of(moves.INDICATOR, event))
        has_dummy = len(event["tehais"]) > players
        north = "nukidora" if has_dummy else before.north
        self._game = _Game(number, before.last_wind, table, north=north)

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
