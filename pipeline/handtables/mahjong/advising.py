"""Advice as rows."""

from dataclasses import dataclass
from typing import NamedTuple

from handtables.errors import InputError
from handtables.game import moves
from handtables.game.advice.graph import DEAL_IN, POINTS, RANK, WIN
from handtables.game.advice.notes import Notes, mean_win
from handtables.game.advice.search import EFFORTS
from handtables.game.advice.weighing import RANK_DECIMALS, Weighed, Weighing
from handtables.game.moves import ABORT, DISCARD, MELD_NAMES, PASS, RIICHI
from handtables.game.position import Position
from handtables.game.state import LENGTHS
from handtables.game.table import legal_of
from handtables.mahjong import lookups
from handtables.mahjong.opponents import checked_position, measured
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
    note: str


@dataclass(frozen=True)
class Adviser:
    folder: str
    effort: str = "normal"
    opponents: Location = None
    length: str = "south"

    def __post_init__(self) -> None:
        for name, value, known in (
            ("effort", self.effort, [*EFFORTS]),
            ("length", self.length, LENGTHS),
        ):
            if value not in known:
                raise InputError(f"{name} is {value!r:.40}; it must be {' or '.join(known)}")

    def weighing(self, position: Position) -> Weighing:
        players, last_wind = checked_position(position).players, LENGTHS.index(self.length)
        tables = lookups.both(self.folder, players)
        return Weighing(
            position, measured(self.opponents, players), EFFORTS[self.effort], tables, last_wind
        )

    def rows(self, position: Position) -> list[Row]:
        weighing = self.weighing(position)
        return rows_of(weighing, weighing.rows(legal_of(position, weighing.lookups)))


def rows_of(weighing: Weighing, found: list[Weighed]) -> list[Row]:
    return [_row(weighing, *pair) for pair in zip(found, Notes(weighing).of(found), strict=True)]


def _row(weighing: Weighing, row: Weighed, note: str) -> Row:
    outlook, payoffs = row.outlook.tolist(), weighing.payoffs
    rank = payoffs.standing.scores and payoffs.rank_now + round(outlook[RANK], RANK_DECIMALS)
    return Row(
        ACTIONS[row.type],
        None if row.type in (PASS, ABORT) else NAMES[moves.tile_of(row.move)],
        mpsz(moves.consumed_by(row.move)) if row.type in MELD_NAMES else None,
        round(outlook[POINTS], 2),
        min(max(rank, 1.0), payoffs.standing.players) if rank else None,
        min(max(outlook[WIN], 0.0), 1.0),
        mean_win(row),
        min(max(outlook[DEAL_IN], row.risk), 1.0),
        row.risk,
        row.shanten,
        weighing.ukeire_of(row),
        note,
    )
