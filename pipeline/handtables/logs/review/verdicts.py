"""Each decision of a seat beside the advice: what it cost, and what kind of slip it was.

A verdict uses only what the seat saw, so how the round went plays no part.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from handtables.advice.actions import Action, Weighed
from handtables.advice.causes import SAFETY, largest, split
from handtables.advice.notes import NEAR_TIE, THREAT, Notes
from handtables.advice.outlook import DEAL_IN, MERIT
from handtables.advice.weighing import EFFORTS
from handtables.game import moves
from handtables.game.moves import DISCARD, MELD_NAMES, RIICHI
from handtables.game.position import Position
from handtables.game.state import tiles_in
from handtables.logs.choices import Choice, choices
from handtables.logs.events import Game
from handtables.logs.review.slips import Habit, habit_of
from handtables.mahjong.advising import Adviser, Row, rows_of
from handtables.mahjong.needing import needs_grid
from handtables.tiles.hand import Tiles

GRADES = BEST, TIE, SMALL_LOSS, MISTAKE = "best", "near tie", "small loss", "mistake"
# A mistake costs this much beyond the model's error. A cost is about a point.
LEAST_MISTAKE = 200
# By stage: how far a cost may be too high, as tools/calibrate_costs.py measures it.
ERRORS = {"ready": 68, "1-shanten": 104, "2-shanten": 105, "further": 189, "against a threat": 171}


@dataclass(frozen=True)
class Verdict:
    """`number` counts the seat's decisions in the game from 1, and `played` is among `options`."""

    number: int
    round: int
    step: int
    position: Position
    effort: str
    stage: str
    options: list[Row]
    costs: list[float]
    played: int
    # The cost by cause, and what the best action has in the largest of them.
    parts: dict[str, float]
    reason: str
    habit: Habit | None
    # Where it matters, each kind's chance to deal in, and what the seat needs.
    risks: list[float] | None
    needs: list[list[str]]
    # Every seat's concealed tiles; none where the log hides them.
    hands: list[Tiles]

    @property
    def cost(self) -> float:
        return self.costs[self.played]

    @property
    def cause(self) -> str | None:
        return largest(self.parts) if self.habit else None

    def grade_of(self, option: int) -> str:
        if not option or self.costs[option] < NEAR_TIE:
            return TIE if option else BEST
        return SMALL_LOSS if self.costs[option] < LEAST_MISTAKE + ERRORS[self.stage] else MISTAKE

    @property
    def grade(self) -> str:
        return self.grade_of(self.played)


def stage_of(weighed: Weighed) -> str:
    *by_shanten, against_a_threat = ERRORS
    shanten = min(max(weighed.actions[0].shanten, 0), len(by_shanten) - 1)
    return against_a_threat if max(weighed.ready) >= THREAT else by_shanten[shanten]


def _is_played(row: Action, move: int, discard: int | None) -> bool:
    if row.type in (DISCARD, RIICHI):
        return (row.type, row.discard) == (moves.type_of(move), discard)
    return row.type == moves.type_of(move) and (row.type not in MELD_NAMES or row.move == move)


def decisions(every: Iterator[Choice]) -> Iterator[tuple[Choice, int | None, list[Tiles]]]:
    """Each with its discard and all hands. A riichi and its discard are one decision."""
    for choice in every:
        seats = choice.table.record["seats"][: choice.table.players]
        hands, last = list(map(tiles_in, seats["held"])), choice
        if moves.type_of(choice.move) == RIICHI:
            last = next(every, choice)
        is_discard = moves.type_of(last.move) == DISCARD and last.round == choice.round
        if len(choice.legal) > 1:
            yield choice, moves.tile_of(last.move) if is_discard else None, hands


def costs_of(weighed: Weighed) -> list[float]:
    best = weighed.actions[0].outlook[MERIT]
    return [max(best - row.outlook[MERIT], 0.0) for row in weighed.actions]


def weighed_with_played(
    choice: Choice, discard: int | None, adviser: Adviser
) -> tuple[Weighed, int] | None:
    """With the row that was played. None for a forced move, or one that only its lobby allows."""
    weighed = adviser.weighed(choice.position, choice.legal)
    rows = enumerate(weighed.actions if weighed.actions[1:] else ())
    return next(((weighed, n) for n, row in rows if _is_played(row, choice.move, discard)), None)


def _verdict(
    number: int, choice: Choice, judged: tuple[Weighed, int], adviser: Adviser, hands: list[Tiles]
) -> Verdict:
    (weighed, at), position = judged, choice.position
    played, best, costs = weighed.actions[at], weighed.actions[0], costs_of(weighed)
    parts, is_slip = split(weighed, played, best), costs[at] >= NEAR_TIE
    is_risky = max(weighed.ready) >= THREAT or (is_slip and largest(parts) == SAFETY)
    return Verdict(
        *(number, choice.round, choice.step, position, adviser.effort, stage_of(weighed)),
        options=[*rows_of(weighed)],
        costs=costs,
        played=at,
        parts=parts,
        reason=Notes(weighed).difference(played, best) if is_slip else "",
        habit=habit_of(weighed, played, largest(parts)) if is_slip else None,
        risks=weighed.harms[-1, :, DEAL_IN].tolist() if is_risky else None,
        needs=needs_grid(position, adviser.folder) if weighed.is_near_the_end else [],
        hands=hands,
    )


def verdicts(game: Game, seat: int, adviser: Adviser) -> Sequence[Verdict]:
    """A move that may be a mistake is judged again, at the next effort."""
    found: list[Verdict] = []
    higher = (effort for effort, reach in EFFORTS.items() if reach > EFFORTS[adviser.effort])
    closer = replace(adviser, effort=next(higher, adviser.effort))
    for choice, discard, hands in decisions(choices(game, [seat], adviser.folder)):
        judge, judged = adviser, weighed_with_played(choice, discard, adviser)
        if judged and closer != adviser and costs_of(judged[0])[judged[1]] >= LEAST_MISTAKE:
            judge, judged = closer, weighed_with_played(choice, discard, closer)
        if judged:
            found.append(_verdict(len(found) + 1, choice, judged, judge, hands))
    return found
