"""Each decision of a seat beside the advice: what it cost, and what kind of slip it was.

A verdict uses only what the seat saw, so how the round went plays no part.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from handtables.advice.actions import Action, Weighed
from handtables.advice.notes import NEAR_TIE, THREAT
from handtables.advice.outlook import DEAL_IN, MERIT, WIN
from handtables.game import moves
from handtables.game.moves import ABORT, DISCARD, MELD_NAMES, RIICHI
from handtables.game.position import Position
from handtables.game.state import tiles_in
from handtables.logs.choices import Choice, choices
from handtables.logs.events import Game
from handtables.mahjong.advising import Adviser, Row, rows_of
from handtables.tiles.hand import Tiles

# A smaller cost is within the model's own error. A cost is about a point.
LEAST_MISTAKE = 200
GRADES = BEST, TIE, SMALL_LOSS, MISTAKE = "best", "near tie", "small loss", "mistake"
GROUPS = EFFICIENCY, DEFENCE, CALLS, DECLARING = "efficiency", "defence", "calls", "riichi"
# It is a matter of defence if two risks differ by so much, or explain this share of the cost.
CLEARLY_SAFER, DEFENSIVE = 0.02, 0.3


class Habit(NamedTuple):
    group: str
    words: str


SLOWER = Habit(EFFICIENCY, "a slower hand")
CHEAPER = Habit(EFFICIENCY, "a cheaper or less safe hand")
BOLD, TIMID = Habit(DEFENCE, "too bold"), Habit(DEFENCE, "too careful")
EAGER = Habit(CALLS, "a call too many")
MISSED_CALL, WRONG_CALL = Habit(CALLS, "a missed call"), Habit(CALLS, "the wrong call")
MISSED_END = Habit(CALLS, "a missed win or abort")
EARLY_END = Habit(CALLS, "a win or abort to let go")
HASTY, SILENT = Habit(DECLARING, "a riichi too many"), Habit(DECLARING, "a missed riichi")


@dataclass(frozen=True)
class Verdict:
    """`number` counts the seat's decisions in the game from 1, and `played` is among `options`."""

    number: int
    round: int
    step: int
    position: Position
    options: list[Row]
    played: int
    cost: float
    habit: Habit | None
    # Against a threat, each kind's chance to deal in.
    risks: list[float] | None
    # Every seat's concealed tiles; none where the log hides them.
    hands: list[Tiles]

    @property
    def grade(self) -> str:
        if not self.played:
            return BEST
        return TIE if self.cost < NEAR_TIE else SMALL_LOSS if self.cost < LEAST_MISTAKE else MISTAKE


def _habit(weighed: Weighed, played: Action, best: Action, cost: float) -> Habit:
    if best.type in (moves.WIN, ABORT):
        return MISSED_END
    if played.type in (moves.WIN, ABORT):
        return EARLY_END
    if played.type in MELD_NAMES:
        return WRONG_CALL if best.type in MELD_NAMES else EAGER
    if best.type in MELD_NAMES:
        return MISSED_CALL
    if played.type == RIICHI != best.type:
        return HASTY
    if best.type == RIICHI != played.type and played.shanten == 0:
        return SILENT
    more_risk = played.risk - best.risk
    if more_risk >= CLEARLY_SAFER or more_risk * weighed.usual_loss >= DEFENSIVE * cost:
        return BOLD
    if -more_risk >= CLEARLY_SAFER:
        return TIMID
    return SLOWER if played.outlook[WIN] < best.outlook[WIN] else CHEAPER


def _is_played(row: Action, move: int, discard: int | None) -> bool:
    if row.type in (DISCARD, RIICHI):
        return (row.type, row.discard) == (moves.type_of(move), discard)
    return row.type == moves.type_of(move) and (row.type not in MELD_NAMES or row.move == move)


def _decisions(every: Iterator[Choice]) -> Iterator[tuple[Choice, int | None, list[Tiles]]]:
    """Each with its discard and all hands. A riichi and its discard are one decision."""
    for choice in every:
        seats = choice.table.record["seats"][: choice.table.players]
        hands, last = list(map(tiles_in, seats["held"])), choice
        if moves.type_of(choice.move) == RIICHI:
            last = next(every, choice)
        is_discard = moves.type_of(last.move) == DISCARD and last.round == choice.round
        if len(choice.legal) > 1:
            yield choice, moves.tile_of(last.move) if is_discard else None, hands


def verdicts(game: Game, seat: int, adviser: Adviser) -> Sequence[Verdict]:
    """A forced move has none, nor has one that only the game's own lobby allows."""
    found: list[Verdict] = []
    for choice, discard, hands in _decisions(choices(game, [seat], adviser.folder)):
        weighed = adviser.weighed(choice.position, choice.legal)
        rows = weighed.actions
        at = next((n for n, row in enumerate(rows) if _is_played(row, choice.move, discard)), None)
        if at is None or len(rows) < 2:
            continue
        cost = max(float(rows[0].outlook[MERIT] - rows[at].outlook[MERIT]), 0.0)
        habit = _habit(weighed, rows[at], rows[0], cost) if cost >= NEAR_TIE else None
        risks = weighed.harms[-1, :, DEAL_IN].tolist() if max(weighed.ready) >= THREAT else None
        where = len(found) + 1, choice.round, choice.step, choice.position
        found.append(Verdict(*where, [*rows_of(weighed)], at, cost, habit, risks, hands))
    return found
