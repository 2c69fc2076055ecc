"""Every legal action of a position, with its outlook, best first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from handtables.game import moves
from handtables.game.advice import prizes_kernel
from handtables.game.advice.forecast import Horizon, Timeline
from handtables.game.advice.graph import DEAL_IN, DECLARING, IN_RIICHI, MERIT, POINTS, RANK, SILENT
from handtables.game.advice.options import Holding, Option, after_call
from handtables.game.advice.payoffs import Payoffs, Standing, payoffs_of
from handtables.game.advice.search import Effort, Found, Searcher
from handtables.game.moves import (
    ABORT,
    ADDED_KAN,
    CHI,
    CLOSED_KAN,
    DISCARD,
    NORTH,
    OPEN_KAN,
    PASS,
    PON,
    RIICHI,
    WIN,
)
from handtables.game.opponents.measures import Measured
from handtables.game.opponents.reading import sight_of
from handtables.game.opponents.waits import Floats
from handtables.game.position import Position, record_of
from handtables.game.state import TABLE
from handtables.support.jit import directly
from handtables.support.lanes import LANES
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.shanten.arrays_kernel import Lookups

# Ranks that agree to so many decimals are a tie, which the points settle.
RANK_DECIMALS = 6


class Weighed(NamedTuple):
    """`discard` is the tile that goes, also after a call. A riichi's `move` is its discard."""

    type: int
    move: int
    discard: int | None
    outlook: Floats
    risk: float = 0.0
    shanten: int = -1
    accepted: int = 0
    # The place in `estimate.WAYS` of its likeliest way to win.
    way: int = 0
    lacks_yaku: bool = False


def standing_of(position: Position, last_wind: int) -> Standing:
    table, seat = record_of(position)
    players, dealer, wind = int(table["players"]), int(table["dealer"]), int(table["round_wind"])
    numbers = tuple((seat + place) % players for place in range(players))
    scores, turns = (table["seats"][name].tolist() for name in ("score", "riichi_turn"))
    return Standing(
        players,
        (dealer - seat) % players,
        tuple(scores[number] for number in numbers) if table["has_scores"] else None,
        numbers,
        max((last_wind + 1 - wind) * players - dealer, 1),
        int(table["counters"]),
        int(table["sticks"]) + sum(map(bool, turns)),
        bool(turns[seat]),
        position.rules,
    )


class Weighing:
    def __init__(
        self,
        position: Position,
        measured: Measured,
        effort: Effort,
        lookups: Lookups,
        last_wind: int = 1,
    ) -> None:
        self.position, self.effort, self.lookups = position, effort, lookups
        self.payoffs: Payoffs = payoffs_of(standing_of(position, last_wind), measured)
        self.sight, self.holding = sight_of(position), Holding.of(position)
        self.horizon = Horizon(self.sight, self.payoffs)
        self.searcher = Searcher(position, self.horizon, effort, lookups)
        (self.table, self.seat), self.players = record_of(position), len(self.sight.seats)
        # The kinds that have at least one copy unseen, at least two, and so on.
        self._unseen = (
            (self.sight.unseen > np.arange(COPIES)[:, None]) @ (1 << np.arange(KINDS))
        ).tolist()
        self.wall, self.last = int(self.table["wall"]), int(self.table["last"])

    def _row(
        self, type: int, option: Option, found: Found, at: int, finding: int = SILENT
    ) -> Weighed:
        own, harm = self.sight.seats[0], np.zeros(LANES)
        if own.in_riichi and found.shanten[at] == 0:
            finding = DECLARING if own.ippatsu and type == PASS else IN_RIICHI
        offered = moves.tile_of(option.move) if type in (ADDED_KAN, NORTH) else option.discard
        if offered is not None:
            harm = self.horizon.now[kind_of(offered)]
        outlook = found.outlooks[at, finding] * (1 - harm[DEAL_IN]) + harm
        facts = found.shanten[at], found.accepted[at], found.ways[at], found.lacks_yaku[at]
        return Weighed(type, option.move, option.discard, outlook, float(harm[DEAL_IN]), *facts)

    def _after_discard(self) -> Timeline:
        return Timeline.of(self.wall, self.players - 1, self.players)

    def _discards(self, legal: Sequence[int]) -> Iterator[Weighed]:
        """Of a tile that is both drawn and held, the drawn one goes."""
        by_tile = {
            moves.tile_of(move): move for move in legal[::-1] if moves.type_of(move) == DISCARD
        }
        options = [
            Option(move, self.holding, tile)
            for tile, move in sorted(by_tile.items(), key=lambda pair: kind_of(pair[0]))
        ]
        found = self.searcher.found(options, self._after_discard())
        is_declaring = self.table["seats"]["declares"][self.seat]
        may_declare = is_declaring or any(moves.type_of(move) == RIICHI for move in legal)
        for at, option in enumerate(options):
            if not is_declaring:
                yield self._row(DISCARD, option, found, at)
            if may_declare and found.shanten[at] == 0:
                yield self._row(RIICHI, option, found, at, DECLARING)

    def _passing(self, may_win: bool) -> Weighed:
        giver = (moves.seat_of(self.last) - self.seat) % self.players if self.last else 0
        is_offered = moves.type_of(self.last) == DISCARD
        time = Timeline.of(
            self.wall,
            self.players - giver - is_offered if giver else self.players - 1,
            self.players,
        )
        missed = (may_win and self.sight.seats[0].in_riichi) << kind_of(moves.tile_of(self.last))
        option = Option(moves.move(PASS, self.seat), self.holding, None)
        return self._row(PASS, option, self.searcher.found([option], time, missed=missed), 0)

    def _calls(self, calls: Sequence[int], against: int) -> Iterator[Weighed]:
        """Each with its best discard."""
        may_swap = self.payoffs.standing.rules.swap_calls
        options = [own for call in calls for own in after_call(self.holding, call, may_swap)]
        found = self.searcher.found(options, self._after_discard(), against)
        rows = [
            self._row(moves.type_of(own.move), own, found, at) for at, own in enumerate(options)
        ]
        for call in calls:
            yield max((row for row in rows if row.move == call), key=lambda row: row.outlook[MERIT])

    def _with_a_draw(self, move: int) -> Weighed:
        """A kan or a north."""
        searcher, option = self.searcher, Option(move, self.holding.after(move), None)
        if moves.type_of(move) != NORTH:
            searcher = Searcher(
                self.position, Horizon(self.sight, self.payoffs, 1), self.effort, self.lookups
            )
        found = searcher.found([option], Timeline.of(self.wall, 0, self.players))
        return self._row(moves.type_of(move), option, found, 0)

    def _win(self, move: int) -> Weighed:
        tables = np.frombuffer(bytearray(self.table.tobytes()), TABLE)
        han, fu = directly(prizes_kernel.win_on_offer, tables, self.seat)
        payer = (moves.other_of(move) - self.seat) % self.players
        hidden = max(len(self.sight.dora), 1) * self.sight.seats[0].in_riichi
        return Weighed(WIN, move, None, self.payoffs.won(payer, han, fu, hidden))

    def ukeire_of(self, row: Weighed) -> int:
        return sum((row.accepted & kinds).bit_count() for kinds in self._unseen)

    @property
    def usual_loss(self) -> float:
        harm = self.horizon.now.sum(0)
        return float(-harm[POINTS] / max(harm[DEAL_IN], 1e-12))

    def _order(self, row: Weighed) -> tuple[float, ...]:
        rank, value = (
            round(float(row.outlook[RANK]), RANK_DECIMALS),
            round(float(row.outlook[POINTS]), 2),
        )
        return rank, -value, row.type != PASS, row.shanten, -self.ukeire_of(row), row.discard or 0

    def rows(self, legal: Sequence[int]) -> list[Weighed]:
        """With no legal move, the one row is a pass."""
        of = {
            type: [move for move in legal if moves.type_of(move) == type]
            for type in range(ABORT + 1)
        }
        rows = list(self._discards(legal)) if of[DISCARD] else [self._passing(bool(of[WIN]))]
        least = min(row.shanten for row in rows)
        if of[CHI] or of[PON]:
            rows += self._calls(of[CHI] + of[PON], least)
        for move in (
            move for type in (OPEN_KAN, ADDED_KAN, CLOSED_KAN, NORTH) for move in of[type]
        ):
            rows.append(self._with_a_draw(move))
        rows += map(self._win, of[WIN])
        rows += [Weighed(ABORT, move, None, self.payoffs.aborted, 0.0, least) for move in of[ABORT]]
        return sorted(rows, key=self._order)
