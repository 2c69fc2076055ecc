"""Advice as rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import NamedTuple

from handtables.advice.actions import POINT_DECIMALS, RANK_DECIMALS, Action, Weighed
from handtables.advice.model import Model
from handtables.advice.notes import Notes
from handtables.advice.outlook import DEAL_IN, POINTS, RANK, WIN
from handtables.advice.placement import Placement
from handtables.advice.weighing import EFFORTS, scales
from handtables.errors import InputError
from handtables.game import moves
from handtables.game.moves import ABORT, DISCARD, MELD_NAMES, PASS, RIICHI
from handtables.game.position import Position
from handtables.game.table import legal_of
from handtables.mahjong import lookups
from handtables.mahjong.models import checked_position, model_in
from handtables.store.folder import Location
from handtables.tiles.encoding import NAMES
from handtables.tiles.hand import mpsz

ACTIONS = MELD_NAMES | {
    DISCARD: "discard",
    RIICHI: "riichi",
    moves.WIN: "win",
    PASS: "pass",
    ABORT: "abort",
}


class Row(NamedTuple):
    action: str
    tile: str | None
    consumed: str | None
    value: float
    rank: float | None
    win: float
    score: float
    deal_in: float
    risk: float
    shanten: int
    ukeire: int
    note: str | None
    placement: float | None = None


OVER = Row("pass", None, None, 0.0, None, 0.0, 0.0, 0.0, 0.0, -1, 0, "The round is over.")


@dataclass(frozen=True)
class Adviser:
    folder: str
    effort: str = "normal"
    opponents: Location = None
    placement: Placement | None = None

    def __post_init__(self) -> None:
        if self.effort not in [*EFFORTS]:
            raise InputError(f"effort is {self.effort!r:.40}; it must be {' or '.join(EFFORTS)}")

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of a `Row` that an answer has, which are its first."""
        return Row._fields if self.placement else Row._fields[:-1]

    def model(self, players: int) -> Model:
        return model_in(self.opponents, players)

    def best(self, position: Position, legal: Sequence[int]) -> tuple[int, int]:
        """The type and the move of the best action. A riichi's move is its discard."""
        players = position.players
        tables = lookups.both(self.folder, players)
        if self.placement:
            self.placement.check(players)
        model = self.model(players)
        return scales().weigh(position, legal, model, self.effort, tables, self.placement)

    def weighed(self, position: Position, legal: Sequence[int]) -> Weighed:
        self.best(position, legal)
        placement = self.placement if position.scores else None
        return Weighed(scales().decisions, scales().options_features, placement)

    def rows(self, position: Position, notes: bool = True) -> Iterator[Row]:
        legal = legal_of(position, lookups.both(self.folder, checked_position(position).players))
        if self.placement and not position.scores:
            raise InputError("placement needs the scores, and the position has none")
        return iter([OVER]) if position.over else rows_of(self.weighed(position, legal), notes)


def rows_of(weighed: Weighed, notes: bool = True) -> Iterator[Row]:
    """A row's note is made only when the row is taken."""
    return map(partial(_row, weighed), weighed.actions, Notes(weighed) if notes else repeat(None))


def _row(weighed: Weighed, action: Action, note: str | None) -> Row:
    outlook = action.outlook
    rank = weighed.rank_now and weighed.rank_now + round(outlook[RANK], RANK_DECIMALS)
    if rank and abs(rank - round(rank)) < 10**-RANK_DECIMALS:
        rank = float(round(rank))  # a place that is certain
    return Row(
        ACTIONS[action.type],
        None if action.type in (PASS, ABORT) else NAMES[moves.tile_of(action.move)],
        mpsz(moves.consumed_by(action.move)) if action.type in MELD_NAMES else None,
        round(outlook[POINTS], POINT_DECIMALS),
        min(max(rank, 1.0), weighed.players) if rank else None,
        min(max(outlook[WIN], 0.0), 1.0),
        action.mean_win,
        min(max(outlook[DEAL_IN], action.risk), 1.0),
        action.risk,
        action.shanten,
        action.ukeire,
        note,
        weighed.placement_after(action),
    )
