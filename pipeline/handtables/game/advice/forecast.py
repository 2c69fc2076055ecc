"""What the other seats will do for the rest of the round, from what they show and the measures.

Each is a source of danger twice: with its hand as it develops, and in a riichi that it has not yet
declared. A weight says how likely each source is to be ready, at each step, stance and table.
"""

from copy import copy
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from handtables.game.advice.graph import DEAL_IN, DECLARED, FREE, THIRDS, THREATENED, Forecast
from handtables.game.advice.payoffs import MEAN_BASES, Payoffs
from handtables.game.opponents import measures, waits
from handtables.game.opponents.danger import is_facing
from handtables.game.opponents.measures import (
    DRAWS,
    ENDINGS,
    MOVES,
    OFFERS,
    PERIOD,
    POINTS,
    READY,
    TENPAI,
    TILE_CLASSES,
    TURN,
    WAIT_WEIGHTS,
    Measured,
)
from handtables.game.opponents.reading import IN_RIICHI, OPEN, QUIET, Seen, Sight
from handtables.game.opponents.waits import Floats
from handtables.support.lanes import LANES
from handtables.tiles.rules import KINDS, MELDS, TURNS

MOST_STEPS = 26
# What is known of a hand beyond its melds and turn fades by so much in a turn.
FADING = 0.75
# A second further riichi is not followed; so many turns' chance of one count as there already.
LATER_TURNS = 2.5
# The share of tiles that is safe against a riichi that has not yet come.
SAFE_SHARE = 0.3
# A fold needs its safest held tile with the first chance, and each next with the second.
NEEDED = (0.7, 0.63)
_KINDS, _STEPS = np.arange(KINDS), np.arange(MOST_STEPS)


class Timeline(NamedTuple):
    """The seat's draws, and the other seats' turns before the first and after the last."""

    draws: int
    before: int
    after: int

    @staticmethod
    def of(wall: int, before: int, players: int) -> "Timeline":
        if wall <= before:
            return Timeline(0, wall, wall)
        draws, after = divmod(wall - before - 1, players)
        return Timeline(draws + 1, before, after)


class Course(NamedTuple):
    """Of a seat that does not declare riichi, as [facing one, melds now, turn now, step]."""

    ready: Floats
    declares: Floats
    tenpai: Floats
    # If ready, its chance to win by self-draw and from one third seat: [way, state, turn, step].
    wins: Floats


@lru_cache(maxsize=8)
def course_of(measured: Measured) -> Course:
    values, samples = measured.grids[READY]
    ready = np.average(values, 2, samples + 0.01).transpose(1, 2, 0)
    declares, calls = measured[MOVES].transpose(0, 2, 3, 1)
    wins = measured[ENDINGS].transpose(1, 0, 2)[: measures.FORCED_DISCARD]
    turns = np.minimum(np.arange(TURNS)[:, None] + _STEPS, TURNS - 1)
    # As [facing, melds now, turn now, melds then].
    melds = np.broadcast_to(np.eye(MELDS + 1)[:, None], (2, MELDS + 1, TURNS, MELDS + 1))
    found = np.zeros((3, 2, MELDS + 1, TURNS, MOST_STEPS))
    for step, then in enumerate(turns.T):
        figures = (
            ready[:, None, then],
            declares[:, None, then] * (np.arange(MELDS + 1) == 0),
            measured[TENPAI][:, None, None],
        )
        found[..., step] = [(melds * figure).sum(-1) for figure in figures]
        staying = melds * (1 - figures[1] - figures[0] * wins[:, OPEN, then].sum(0)[:, None])
        calling = staying * calls[:, None, then] * (np.arange(MELDS + 1) < MELDS)
        melds = staying - calling + np.roll(calling, 1, -1)
        melds = melds / melds.sum(-1, keepdims=True)
    return Course(found[0], found[1], found[2], wins[:, :, turns])


def _later(seat: Seen, declares: bool) -> Seen:
    """What it has let go by tells nothing once its hand has changed."""
    later = copy(seat)
    later.ippatsu = False
    if not seat.in_riichi:
        later.passed = later.stale = later.last = later.before = 0
        later.in_riichi = declares and not seat.calls
    return later


class Horizon:
    """`unturned` counts the indicators that a kan of the seat's own would add."""

    def __init__(self, sight: Sight, payoffs: Payoffs, unturned: int = 0) -> None:
        self.sight, self.payoffs, self.measured = sight, payoffs, payoffs.measured
        self.others, self.unturned = sight.seats[1:], unturned
        self.sources = [_later(own, declares) for declares in (False, True) for own in self.others]
        self.period = PERIOD.place(sight.seats[0].turns + 2)
        self.ready = np.array([self._ready_now(other) for other in self.others])
        seats = [*self.others, *self.sources]
        facts = np.array([waits.facts_of(seat, sight.dora) for seat in seats])
        chances = waits.chances(
            facts, sight.unseen[None], self.measured[WAIT_WEIGHTS][[s.state for s in seats]]
        )
        # As [stance, seat, way, lane]: on a plain tile, on a dora, by self-draw, from a third.
        self.outcomes = np.stack(
            [self._outcomes(seat, at % len(self.others)) for at, seat in enumerate(seats)], 1
        )
        is_dora = np.bincount(sight.dora, minlength=KINDS).clip(0, 1)
        harms = chances[..., None] * self.outcomes[:, :, is_dora]
        self.now = (self.ready[:, None, None] * harms[FREE, : len(self.others)]).sum(0)
        self.harms = harms[:, len(self.others) :]
        self.outcomes = self.outcomes[:, len(self.others) :]

    def _ready_now(self, other: Seen) -> float:
        cell = measures.ready_cell(other, is_facing(self.sight, other))
        return 1.0 if other.in_riichi else float(self.measured[READY][cell])

    def _outcomes(self, seat: Seen, other: int) -> Floats:
        hand, dealer, kans, _, shown = measures.points_cell(seat, self.sight.dora, 0)
        plain, dora, drawn = self.measured[POINTS][
            hand, dealer, kans or self.unturned, :, shown
        ].tolist()
        players = len(self.sight.seats)
        ron, tsumo = (6, 2 * players - 2) if dealer else (4, players)
        places = MEAN_BASES[:-1].searchsorted([plain / ron, dora / ron, drawn / tsumo, plain / ron])
        return self.payoffs.by_mean[:, other, [0, 0, 1, 2], places]

    @cached_property
    def drawn(self) -> Floats:
        """The weight of each unseen copy as a draw. They add up to the unseen tiles."""
        unseen = self.sight.unseen
        rates = self.measured[DRAWS][self.period, np.maximum(unseen - 1, 0), TILE_CLASSES]
        found: Floats = rates * (unseen.sum() / (rates @ unseen))
        return found

    @cached_property
    def offered(self) -> tuple[Floats, Floats]:
        """Each copy's weight among a step's discards, as [state, suji, kind]; and by state, the
        factor on it after a further riichi."""
        by_third = self.measured[OFFERS][:, :, :, self.period][..., TILE_CLASSES]
        declared = [other for other in self.others if other.in_riichi]
        free, rates = len(self.others) - len(declared), by_third[:, measures.NO_THIRD]
        _, safe, unsafe = by_third.transpose(1, 0, 2, 3)
        if declared:
            rates = np.where(declared[0].safe >> _KINDS & 1, safe, unsafe)
        found = free * rates + len(declared) * self.drawn
        further = (
            max(free - 1, 0) * (SAFE_SHARE * safe + (1 - SAFE_SHARE) * unsafe)
            + (len(declared) + 1) * self.drawn
        )
        return found, further[:, 0].sum(1) / found[:, 0].sum(1)

    @cached_property
    def _course(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The sources' weights, as [step, stance, table, source]; their chances to win if ready,
        as [step, way, source]; the chance of a further riichi; each seat's chance of tenpai."""
        course, count = course_of(self.measured), len(self.others)
        calls, turns = (
            [own.calls for own in self.others],
            [TURN.place(own.turns + 1) for own in self.others],
        )
        is_fixed = np.array([own.in_riichi for own in self.others])
        # The seat's own stance decides, with the other seats and the table, who faces a riichi.
        facing = np.array([[is_fixed.any() or self.sight.seats[0].in_riichi, 1], [1, 1]])
        ready, declares, tenpai = (
            own[:, calls, turns][facing].transpose(3, 0, 1, 2) for own in course[:3]
        )
        before = course.ready[
            facing[0, 0], calls, [TURN.place(own.turns) for own in self.others], 0
        ]
        ready = (ready + (self.ready - before) * FADING ** (_STEPS[:, None, None, None] + 1)).clip(
            0, 1
        )
        declares = declares * ~is_fixed
        first = declares[0, FREE, 0] + 1e-9 * ~is_fixed * np.logical_not(calls)
        new = np.zeros(ready.shape)
        new[:, :, THREATENED] = (
            first / max(first.sum(), 1e-12) + LATER_TURNS * declares[:, :, THREATENED]
        ).clip(0, 1)
        weights = np.concatenate([np.where(is_fixed, 1, ready * (1 - new)), new], -1)
        states = [IN_RIICHI if own.in_riichi else OPEN for own in self.sources]
        wins = course.wins[:, states, turns * 2].transpose(2, 0, 1) * np.array([[1], [count - 1]])
        return (
            weights,
            wins,
            declares[:, :, 0].sum(-1),
            np.where(is_fixed, 1, new + tenpai * (1 - new)),
        )

    def _at_the_draw(self, tenpai: Floats) -> Floats:
        """From each other seat's chance to be ready, as [stance, table, seat]."""
        is_ready = np.array(list(product((False, True), repeat=len(self.others))))
        chances = np.where(is_ready, tenpai[:, :, None], 1 - tenpai[:, :, None]).prod(-1)
        found = chances[:, None] @ self.payoffs.exhaustive
        return np.array([found[FREE, 0], found[FREE, 1], found[DECLARED, 1]])

    @cached_property
    def _risks(self) -> tuple[Floats, Floats]:
        """Each kind's share of the draws; and a turn from now its risk, from today's opponents and
        from a new riichi."""
        weights, count = self._course[0][1, FREE], len(self.others)
        risks = self.harms[FREE, ..., DEAL_IN]
        shares = self.sight.unseen * self.drawn / self.sight.unseen.sum()
        return shares, np.array([weights[0] @ risks, weights[THREATENED, count:] @ risks[count:]])

    @property
    def relative_risks(self) -> Floats:
        """As [table, kind], over that of a mean throw."""
        shares, risks = self._risks
        found: Floats = risks / np.maximum(risks @ shares, 1e-12)[:, None]
        return found

    def _thirds(self) -> Floats:
        """As [table, third, kind]: each kind's share of the draws in that third of them by risk."""
        (shares, risks), found = self._risks, np.zeros((2, THIRDS, KINDS))
        for table, order in enumerate(risks.cumsum(0).argsort(1)):
            reached = (
                THIRDS * np.append(0, shares[order].cumsum()) - np.arange(THIRDS)[:, None]
            ).clip(0, 1)
            found[table][:, order] = np.diff(reached)
        return found

    def forecast(self, time: Timeline) -> Forecast:
        steps, count, shares = time.draws + 1, len(self.others), self._risks[0]
        weights, wins, threats, tenpai = (own[:steps] for own in self._course)
        turns = np.full(steps, 1.0)
        turns[0], turns[-1] = time.before / count, time.after / count
        unseen, has_draw = self.sight.unseen.sum() - _STEPS[:steps], _STEPS[:steps] < time.draws
        winning = (weights[:, :, :, None] * (wins * turns[:, None, None])[:, None, None]).reshape(
            steps, 2, 2, -1
        )
        ends = winning.sum(-1)
        spread = -np.expm1(-ends) / np.maximum(ends, 1e-12)
        outcomes = self.outcomes[:, :, 2:].transpose(0, 2, 1, 3).reshape(2, -1, LANES)
        ended, ends = winning @ outcomes * spread[..., None], ends * spread
        weights = weights * has_draw[:, None, None, None]
        harms = (weights[:, FREE] @ self.harms[FREE].reshape(2 * count, -1)).reshape(
            steps, 2, KINDS, LANES
        )
        means = shares @ self.harms
        thrown = np.concatenate(
            [self._thirds() @ harms, (weights[:, DECLARED] @ means[DECLARED])[:, :, None]], 2
        )
        exposed = weights[:, FREE] * [[1] * 2 * count, [0] * count + [1] * count] @ means[FREE]
        further = np.array([[1, self.offered[1][QUIET]], [1, self.offered[1][IN_RIICHI]]])
        # The seat's own win comes before another's half of the time.
        claims = (turns / unseen)[:, None, None] * further * (1 + ends / 2)
        parts = (
            has_draw / unseen,
            claims,
            -np.expm1(-threats * turns[:, None]),
            ends,
            1 - NEEDED[1] ** (time.draws - _STEPS[:steps]),
            ended,
            np.concatenate([harms, (shares @ harms)[:, :, None]], 2),
            thrown,
            exposed,
            self._at_the_draw(tenpai[-1]),
        )
        return Forecast(*(own.astype(np.float32).ravel() for own in parts))
