"""What a player's reviews add up to. It keeps a few figures of each, so any number will do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from handtables.logs.review.reviewing import Review
from handtables.logs.review.slips import GROUPS, Habit


class Example(NamedTuple):
    cost: float
    page: str
    number: int
    when: str
    cause: str


@dataclass
class Total:
    """Of some mistakes."""

    count: int = 0
    cost: float = 0.0
    worst: Example = field(default=Example(0.0, "", 0, "", ""))
    causes: Counter[str] = field(default_factory=Counter)

    def add(self, example: Example) -> None:
        self.count, self.cost = self.count + 1, self.cost + example.cost
        self.worst = max(self.worst, example)
        self.causes[example.cause] += round(example.cost)

    @property
    def main_cause(self) -> str:
        return self.causes.most_common(1)[0][0]


class Listed(NamedTuple):
    page: str
    source: str
    name: str
    seat: int
    rank: int | None
    score: int | None
    total: Total


@dataclass
class Habits:
    games: list[Listed] = field(default_factory=list)
    groups: dict[str, Total] = field(default_factory=lambda: {own: Total() for own in GROUPS})
    habits: dict[Habit, Total] = field(default_factory=dict)
    grades: Counter[str] = field(default_factory=Counter)
    # The rounds, and those with a win, a deal-in, a riichi and a call.
    rounds: Counter[str] = field(default_factory=Counter)

    def add(self, review: Review, page: str = "") -> "Habits":
        total, seat = Total(), review.seats[review.seat]
        for verdict in review.mistakes:
            assert verdict.habit and verdict.cause
            example = verdict.cost, page, verdict.number, review.when(verdict), verdict.cause
            habit = self.habits.setdefault(verdict.habit, Total())
            for own in (total, habit, self.groups[verdict.habit.group]):
                own.add(Example(*example))
        self.grades.update(verdict.grade for verdict in review.verdicts)
        for row in (played.seats[review.seat] for played in review.rounds):
            self.rounds.update(["all", row["outcome"]])
            self.rounds.update(riichi=int(bool(row["riichi_turn"])), calls=int(bool(row["calls"])))
        who = review.names[review.seat], review.seat, seat["rank"], seat["final_score"]
        self.games.append(Listed(page, review.source, *who, total))
        return self

    @property
    def costliest_first(self) -> list[tuple[Habit, Total]]:
        return sorted(self.habits.items(), key=lambda pair: -pair[1].cost)
