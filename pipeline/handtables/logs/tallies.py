"""Tallying the rounds of imported games, for the measures of play."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from handtables.game.opponents import measures, waits
from handtables.game.opponents.measures import (
    CALLED,
    ENDINGS,
    MOVES,
    PERIOD,
    POINTS,
    READY,
    TENPAI,
    TURN,
    Measure,
)
from handtables.game.opponents.reading import IN_RIICHI, STATES, Seen, dora_tiles
from handtables.game.opponents.waits import Floats, Words
from handtables.tiles.encoding import NORTH_TILE
from handtables.tiles.hand import MELD, Meld, Tiles, read_meld, read_tiles

# Each ready hand is a sample of waits at one discard in so many, by its state.
EVERY = (2, 3, 5)


class Discard(NamedTuple):
    """A row of `positions`. `winning` masks the waits that have a yaku."""

    row: int
    seat: int
    kind: int
    drawn: int  # -1 after a call
    tsumogiri: bool
    riichi: bool
    melds: str
    indicators: str
    winning: int
    furiten: bool
    norths: int


class Ending(NamedTuple):
    """Of a round. A win is its seat, the seat that it is from, its kind of tile and its points."""

    dealer: int
    wind: int
    indicators: str
    wins: Sequence[tuple[int, int, int, int]]
    # Each seat's, at an exhaustive draw.
    tenpai: Sequence[bool]


class Tally:
    """Each cell's total, the weight that it is a total over, and its samples."""

    def __init__(self, measure: Measure) -> None:
        self.totals, self.weights = np.zeros((2, *measure.shape))
        self.samples = np.zeros(measure.shape, np.int64)

    def add(self, cells: Words, totals: Floats, weights: Floats | float = 1.0) -> None:
        """`cells` has a row for each axis."""
        places = np.ravel_multi_index(tuple(cells), self.totals.shape).ravel()
        weights = np.broadcast_to(weights, totals.shape).ravel()
        for grid, more in ((self.totals, totals.ravel()), (self.weights, weights)):
            grid += np.bincount(places, more, grid.size).reshape(grid.shape)
        self.samples += np.bincount(places[weights > 0], None, grid.size).reshape(grid.shape)


@lru_cache(maxsize=1 << 14)
def _melds(text: str) -> tuple[Meld, ...]:
    return tuple(map(read_meld, MELD.findall(text)))


@lru_cache(maxsize=1 << 10)
def _dora(indicators: str, players: int) -> Tiles:
    return dora_tiles(read_tiles(indicators), players)


class Notes:
    """What the rounds show. A `row` is that of a discard, and stands for its unseen tiles."""

    def __init__(self) -> None:
        # A cell and a value.
        self.events: Mapping[Measure, list[tuple[int, ...]]] = defaultdict(list)
        # By state: row, the real waits, and the facts.
        self.waits: list[list[tuple[int, ...]]] = [[] for _ in STATES]
        # The row of the seat that is offered a tile, its state, period and safe kinds, those of a
        # third seat in riichi or -1, and the kind.
        self.offers: list[tuple[int, ...]] = []
        # Row, period and the kind drawn next.
        self.draws: list[tuple[int, ...]] = []


class _Round:
    def __init__(self, notes: Notes, ending: Ending, players: int) -> None:
        self.notes, self.ending, self.players = notes, ending, players
        self.seats = [
            Seen((seat - ending.dealer) % players, ending.wind) for seat in range(players)
        ]
        self.latest: dict[int, Discard] = {}
        self.faced = [False] * players

    def _can_win(self, seat: int) -> bool:
        at = self.latest.get(seat)
        return self.seats[seat].in_riichi or bool(at and at.winning and not at.furiten)

    def _is_facing(self, seat: int) -> bool:
        return sum(own.in_riichi for own in self.seats) > self.seats[seat].in_riichi

    def _chance_to_end(self, seat: int, tile: int, ends: bool) -> None:
        if self._can_win(seat):
            own = self.seats[seat]
            self.notes.events[ENDINGS].append((own.state, tile, TURN.place(own.turns), ends))

    def _offer(self, at: Discard, seat: int, winners: Sequence[int], dora: Tiles) -> None:
        own, is_forced = self.seats[seat], self.seats[at.seat].in_riichi
        tile = measures.FORCED_DISCARD if is_forced else measures.FREE_DISCARD
        self._chance_to_end(seat, tile, seat in winners)
        before, state = self.latest[seat], own.state
        if self._can_win(seat) and at.row % EVERY[state] == 0:
            winning = 0 if before.winning & own.safe else before.winning
            self.notes.waits[state].append((at.row, winning, *waits.facts_of(own, dora)))
        if not is_forced:
            thirds = (other for other in self.seats if other is not own and other.in_riichi)
            third = next((other.safe for other in thirds), -1)
            period = PERIOD.place(own.turns)
            self.notes.offers.append((before.row, state, period, own.safe, third, at.kind))

    def _moved(self, at: Discard, melds: tuple[Meld, ...]) -> None:
        """From the seat's discard before to this one."""
        own = self.seats[at.seat]
        if at.drawn >= 0:
            self._chance_to_end(at.seat, measures.SELF_DRAW, False)
        if at.drawn >= 0 and melds == own.melds and at.norths == own.norths:
            self.notes.draws.append((self.latest[at.seat].row, PERIOD.place(own.turns), at.drawn))
        elif at.norths > own.norths:
            self.notes.draws.append((self.latest[at.seat].row, PERIOD.place(own.turns), NORTH_TILE))
        if not own.in_riichi:
            cell = own.calls, self.faced[at.seat], TURN.place(own.turns)
            has_called = sum(not meld.is_closed for meld in melds) > own.calls
            self.notes.events[MOVES].append((measures.DECLARES, *cell, at.riichi))
            self.notes.events[MOVES].append((measures.CALLS, *cell, has_called))

    def play(self, at: Discard, winners: Sequence[int]) -> None:
        own, melds = self.seats[at.seat], _melds(at.melds)
        others = [seat for seat in self.latest if seat != at.seat]
        if at.seat in self.latest:
            self._moved(at, melds)
        for other in self.seats if melds != own.melds else ():
            other.ippatsu = False
        for seat in others:
            self._offer(at, seat, winners, _dora(at.indicators, self.players))
        own.melds, own.norths, self.latest[at.seat] = melds, at.norths, at
        own.discards(at.kind, at.tsumogiri, at.riichi)
        self.faced[at.seat] = self._is_facing(at.seat)
        if own.state != IN_RIICHI:
            cell = measures.ready_cell(own, self.faced[at.seat])
            self.notes.events[READY].append((*cell, self._can_win(at.seat)))
        for seat in others:
            self.seats[seat].lets_pass(at.kind)

    def end(self) -> None:
        dora = _dora(self.ending.indicators, self.players)
        for seat, giver, kind, points in self.ending.wins:
            won_on = measures.ON_DORA if kind in dora else measures.ON_PLAIN
            if seat == giver:
                won_on = measures.ON_SELF_DRAW
                self._chance_to_end(seat, measures.SELF_DRAW, True)
            self.notes.events[POINTS].append(
                (*measures.points_cell(self.seats[seat], dora, won_on), points)
            )
        for seat, is_ready in enumerate(self.ending.tenpai):
            if not self.seats[seat].in_riichi:
                cell = self._is_facing(seat), CALLED.place(self.seats[seat].calls)
                self.notes.events[TENPAI].append((*cell, is_ready))


def note_round(notes: Notes, discards: Sequence[Discard], ending: Ending, players: int) -> None:
    played = _Round(notes, ending, players)
    for at in discards:
        is_last = at is discards[-1]
        played.play(
            at, [seat for seat, giver, *_ in ending.wins if is_last and giver == at.seat != seat]
        )
    played.end()
