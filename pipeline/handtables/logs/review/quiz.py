"""A player's worst decisions, from any number of reviews."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from handtables.logs.review.reviewing import Review
from handtables.logs.review.verdicts import Verdict

MOST_QUESTIONS = 50


class Question(NamedTuple):
    """`key` is the same in any quiz that has this decision."""

    key: str
    verdict: Verdict
    names: list[str]
    seat: int
    title: str
    when: str
    source: str


@dataclass
class Quiz:
    """Its questions go from the costliest."""

    questions: list[Question] = field(default_factory=list)

    def taking_from(self, reviews: Iterable[Review]) -> Iterator[Review]:
        """Passes each review on."""
        for review in reviews:
            self.questions += [
                Question(
                    f"{review.game['game']}-{review.seat}-{verdict.number}",
                    *(verdict, review.names, review.seat, review.rounds[verdict.round].title),
                    *(review.when(verdict), review.source),
                )
                for verdict in review.mistakes
            ]
            self.questions.sort(key=lambda question: -question.verdict.cost)
            del self.questions[MOST_QUESTIONS:]
            yield review
