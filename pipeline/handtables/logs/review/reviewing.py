"""One seat's game, round by round: its verdicts, and how each round ended."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from handtables.game.position import last_wind_named
from handtables.game.state import LENGTHS, tiles_in
from handtables.game.table import Table
from handtables.logs.events import Game, Round
from handtables.logs.replay import moves_as_seen
from handtables.logs.review.boards import WINDS, Board, board_of
from handtables.logs.review.verdicts import MISTAKE, Verdict, verdicts
from handtables.logs.rows import tables_of
from handtables.mahjong import lookups
from handtables.mahjong.advising import Adviser
from handtables.support.printing import counted
from handtables.tiles.scoring.rule_sets import rules_named

# Of one of the tables of logs.
Stored = Mapping[str, Any]


class PlayedRound(NamedTuple):
    """A round. `changes` are those of the scores, with the sticks paid."""

    number: int
    title: str
    verdicts: list[Verdict]
    ending: str
    board: Board
    seats: list[Stored]
    wins: list[Stored]
    changes: list[int | None]


@dataclass(frozen=True)
class Review:
    """`course` has the scores before each round and at the end, as far as they are known."""

    game: Stored
    seats: list[Stored]
    seat: int
    adviser: Adviser
    length: str
    verdicts: Sequence[Verdict]
    rounds: list[PlayedRound]
    course: list[list[int]]

    @property
    def names(self) -> list[str]:
        return [(own["name"] or "").strip() or f"seat {own['seat']}" for own in self.seats]

    @property
    def source(self) -> str:
        return str(self.game["source"]).rpartition("/")[2]

    def when(self, verdict: Verdict) -> str:
        turn = verdict.position.turn
        return f"{self.rounds[verdict.round].title}, {f'turn {turn}' if turn else 'before turn 1'}"

    @property
    def mistakes(self) -> list[Verdict]:
        """The costliest first."""
        found = (verdict for verdict in self.verdicts if verdict.grade == MISTAKE)
        return sorted(found, key=lambda verdict: -verdict.cost)


def _last_board(game: Game, own: Round, seat: int, folder: str) -> Board:
    table = Table(own, game.players, rules_named(game.rules), lookups.both(folder, game.players))
    for move in moves_as_seen([own]).tolist():
        table.play(move)
    hands = list(map(tiles_in, table.record["seats"]["held"]))
    return board_of(table.position(seat), hands)


def _title(own: Stored) -> str:
    counters = f", {counted(own['counters'], 'counter')}" * (own["counters"] > 0)
    return f"{WINDS['ESWN'.index(own['round_wind'])]} {own['number']}{counters}"


def _changes(seats: list[Stored], after: list[int | None]) -> Iterator[int | None]:
    for own, score in zip(seats, after, strict=True):
        yield own["delta"] if None in (score, own["score"]) else score - own["score"]


def review_of(game: Game, seat: int, adviser: Adviser, length: str | None = None) -> Review:
    """`length` overrules the log's."""
    length = LENGTHS[game.likely_last_wind if length is None else last_wind_named(length)]
    names = ("games", "seats", "rounds", "round_seats", "wins")
    tables = tables_of([game], adviser.folder)
    [told], seats, rounds, round_seats, wins = (tables[name].to_pylist() for name in names)
    by_round = [
        round_seats[at : at + game.players] for at in range(0, len(round_seats), len(seats))
    ]
    course = [[own["score"] for own in rows] for rows in by_round]
    course.append([own["final_score"] for own in seats])
    found = verdicts(replace(game, length=length), seat, adviser)
    played = [
        PlayedRound(
            number + 1,
            _title(own),
            [verdict for verdict in found if verdict.round == number],
            own["ending"],
            _last_board(game, game.rounds[number], seat, adviser.folder),
            by_round[number],
            [win for win in wins if win["round"] == number],
            list(_changes(by_round[number], course[number + 1])),
        )
        for number, own in enumerate(rounds)
    ]
    known = [scores for scores in course if None not in scores]
    return Review(told, seats, seat, adviser, length, found, played, known)
