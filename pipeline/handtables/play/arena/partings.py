"""One game of a duel: where the challenger would first play otherwise, and what comes of it."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

from handtables.advice.ranks import fill_odds, mean_rank
from handtables.errors import InputError
from handtables.game.endings import hands_left, rank_of
from handtables.game.mjai import Event, gist
from handtables.game.state import LENGTHS
from handtables.mahjong.models import model_in
from handtables.play.arena import referee
from handtables.play.arena.match import names_of
from handtables.play.arena.players import show
from handtables.play.functions import Function, PlayerError
from handtables.play.policies import BuiltIn, Player, chooser_of
from handtables.play.seat import Seat
from handtables.store.folder import Location
from handtables.tiles.encoding import BY_MJAI_NAME, NAMES
from handtables.tiles.hand import mpsz

A, B = range(2)
ACTIONS = {"dahai": "discard", "reach": "riichi", "hora": "win", "none": "pass", "kita": "north"}
ACTIONS |= {"ryukyoku": "abort", **dict.fromkeys(("daiminkan", "kakan", "ankan"), "kan")}


class Ending(NamedTuple):
    """Of a round, for one seat. `rank` is the mean final one from there."""

    outcome: str
    points: int
    rank: float


class Parting(NamedTuple):
    """`moves` and `endings` are a's and then b's. `arguments` are those of the position."""

    round: int
    seat: int
    moves: tuple[str, str]
    endings: tuple[Ending, Ending]
    arguments: dict[str, Any]


class DuelGame(NamedTuple):
    rounds: int
    partings: list[Parting]


def _worded(action: Event) -> str:
    """As the advice prints it."""
    type, tile, *consumed = gist(action)
    used = mpsz(tuple(sorted(BY_MJAI_NAME[each] for each in consumed)))
    words = ACTIONS.get(type, type), tile and NAMES[BY_MJAI_NAME[tile]], used and f"({used})"
    return " ".join(filter(None, words))


def _outcome(log: list[Event], seat: int) -> str:
    end = next(at for at in reversed(range(len(log))) if log[at]["type"] == "end_kyoku")
    wins = [
        (each["actor"], each["target"]) for each in log[end - 3 : end] if each["type"] == "hora"
    ]
    if not wins:
        return "draw"
    winners, payer = [winner for winner, _ in wins], wins[0][1]
    if seat in (*winners, payer):
        return "win" if seat in winners else "deal_in"
    return "paid" if payer in winners else "bystander"


@dataclass
class _Line:
    """A game as it goes one way: the referee, its views of those who may act, and the seats."""

    game: Any
    views: Mapping[int, Any]
    seats: list[Seat]

    @property
    def round(self) -> tuple[int, int, int] | None:
        """Its wind, dealer and counters. None after the last."""
        return None if self.game.done() else (self.game.round_wind, self.game.oya, self.game.honba)

    def branch(self) -> "_Line":
        return _Line(self.game.clone(), self.views, list(map(copy, self.seats)))

    def play(self, actions: Mapping[int, Event]) -> None:
        allowed = {seat: referee.allowed(self.views[seat], actions[seat]) for seat in actions}
        self.views = self.game.step(allowed)


@dataclass(frozen=True)
class Duellists:
    """`pair` has a and b."""

    pair: tuple[Player, Player]
    seed: int
    players: int
    length: str
    tables: Location
    opponents: Location

    def play(self, number: int) -> DuelGame:
        return _Duelling(self, number).played()


class _Duelling:
    def __init__(self, terms: Duellists, number: int) -> None:
        self.terms, self.number, self.last_wind = terms, number, LENGTHS.index(terms.length)
        self.choosers: list[BuiltIn | Function] = [
            chooser_of(player, terms.tables, terms.opponents) for player in terms.pair
        ]
        self.model = model_in(None).record(terms.players)[0]

    def _choice(self, side: int, seat: Seat) -> Event:
        try:
            return seat._decided_by(self.choosers[side])
        except PlayerError as error:
            who = f"game {self.number}: {names_of(self.terms.pair)[side]!r} in seat {seat.number}"
            raise InputError(f"{who} {error.fault}, at {seat.position}{error.trace}") from None

    def _choices(self, line: _Line, challenger: int | None) -> dict[int, Event]:
        for seat, view in line.views.items():
            show(line.seats[seat], referee.news(view, self.terms.length))
        return {
            seat: self._choice(A if seat == challenger else B, line.seats[seat])
            for seat in sorted(line.views)
        }

    def _ending(self, line: _Line, seat: int, before: list[int]) -> Ending:
        players, scores = self.terms.players, line.game.scores()
        rank: float = rank_of(scores, players, seat)
        if coming := line.round:
            left = hands_left(players, self.last_wind, *coming[:2])
            fill_odds(self.model, players, left, coming[1], scores, seat, odds := [0.0] * players)
            rank = mean_rank(players, odds)
        return Ending(_outcome(line.game.mjai_log, seat), scores[seat] - before[seat], float(rank))

    def _played_out(self, line: _Line, actions: Mapping[int, Event], challenger: int) -> _Line:
        branch, present = line.branch(), line.round
        branch.play(actions)
        while branch.round == present:
            branch.play(self._choices(branch, challenger))
        return branch

    def _round(self, line: _Line, number: int) -> Iterator[Parting]:
        """Each seat in turn stands for the challenger, beside three of b."""
        present, before = line.round, line.game.scores()
        parted: dict[int, tuple[tuple[str, str], Ending, dict[str, Any]]] = {}
        is_itself = self.terms.pair[A] == self.terms.pair[B]
        while line.round == present:
            actions = self._choices(line, None)
            for seat in () if is_itself else sorted(actions.keys() - parted.keys()):
                other = self._choice(A, line.seats[seat])
                if gist(other) != gist(actions[seat]) and (position := line.seats[seat].position):
                    branch = self._played_out(line, actions | {seat: other}, seat)
                    moves = _worded(other), _worded(actions[seat])
                    parted[seat] = moves, self._ending(branch, seat, before), position.arguments()
            line.play(actions)
        for seat, (moves, ending, arguments) in parted.items():
            yield Parting(
                number, seat, moves, (ending, self._ending(line, seat, before)), arguments
            )

    def played(self) -> DuelGame:
        terms = self.terms
        game = referee.new_game(
            terms.players, referee.walls_of(terms.seed, self.number), terms.length
        )
        seats = [Seat(seat, tables=terms.tables) for seat in range(terms.players)]
        line, rounds, partings = _Line(game, game.reset(), seats), 0, list[Parting]()
        while line.round:
            partings += self._round(line, rounds)
            rounds += 1
        return DuelGame(rounds, partings)
