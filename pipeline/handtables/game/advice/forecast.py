"""The other seats as `forecast_kernel.py` takes them, from what they show and the measures."""

from typing import NamedTuple

import numpy as np

from handtables.game.advice import forecast_kernel
from handtables.game.advice.course import MOST_STEPS, course_of
from handtables.game.advice.forecast_kernel import OTHER, Sources, Weights
from handtables.game.advice.graph import FREE, THIRDS, Forecast
from handtables.game.advice.payoffs import MEAN_BASES, Payoffs
from handtables.game.opponents import measures, waits
from handtables.game.opponents.danger import ready_of
from handtables.game.opponents.measures import (
    DRAWS,
    HANDS,
    OFFERS,
    PERIOD,
    POINTS,
    TILE_CLASSES,
    TURN,
    WAIT_WEIGHTS,
)
from handtables.game.opponents.reading import IN_RIICHI, QUIET, Sight
from handtables.game.opponents.waits import Floats
from handtables.support.jit import directly
from handtables.tiles.rules import KINDS

# The share of tiles that is safe against a riichi that has not yet come.
SAFE_SHARE = 0.3
RIICHI_HAND = HANDS.index("riichi")
_KINDS = np.arange(KINDS)
# For each way of the kernel: its place in the measured points, and in `Payoffs.by_mean`.
_WON_ON = np.array([measures.ON_PLAIN, measures.ON_DORA, measures.ON_SELF_DRAW, measures.ON_PLAIN])
_PAID_BY = np.array([0, 0, 1, 2])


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


class Horizon:
    """`unturned` counts the indicators that a kan of the seat's own would add.

    `harms` has those of a discard now, as [other seat, kind], and `now` their sums.
    """

    def __init__(self, sight: Sight, payoffs: Payoffs, unturned: int = 0) -> None:
        self.sight, self.payoffs, self.measured = sight, payoffs, payoffs.measured
        self.others, self.unturned, count = sight.seats[1:], unturned, len(sight.seats) - 1
        self.period = PERIOD.place(sight.seats[0].turns + 2)
        self.ready = np.array([ready_of(sight, other, self.measured) for other in self.others])
        self.drawn = self._drawn()
        self.offered = self._offered()
        chances, outcomes = self._chances(), self._outcomes()
        is_dora, risks = (
            np.bincount(sight.dora, minlength=KINDS) > 0,
            self.ready[:, None] * chances[:count],
        )
        self.harms = risks[..., None] * outcomes[FREE, :count].take(is_dora, 1)
        self.now = self.harms.sum(0)
        seats = [
            (own.calls, TURN.place(own.turns), TURN.place(own.turns + 1), own.in_riichi, ready)
            for own, ready in zip(self.others, self.ready.tolist(), strict=True)
        ]
        self._sources = Sources(
            np.array(seats, OTHER),
            any(own.in_riichi for own in sight.seats),
            waits.mask_of(sight.dora),
            sight.unseen * self.drawn / sight.unseen.sum(),
            chances[count:],
            outcomes[:, count:].astype(np.float32).ravel(),
        )
        by_step = ((MOST_STEPS, 2, *own) for own in ((2, 2 * count), (2, count), ()))
        self._weights = Weights(*map(np.zeros, (*by_step, (2, KINDS), (2, THIRDS, KINDS))))
        directly(forecast_kernel.weigh, course_of(self.measured), self._sources, self._weights)

    def _chances(self) -> Floats:
        """As [seat now and then source, kind]."""
        pairs = [waits.facts_now_and_later(own, self.sight.dora) for own in self.others]
        now, later = zip(*pairs, strict=True)
        states = [own.state for own in self.others] * 2
        states += [own.state if own.calls else IN_RIICHI for own in self.others]
        weights = self.measured[WAIT_WEIGHTS].take(states, 0)
        return waits.chances(np.array(now + later + later), self.sight.unseen[None], weights)

    def _outcomes(self) -> Floats:
        """As [stance, seat now and then source, way, lane]."""
        cells = [measures.points_cell(own, self.sight.dora, 0) for own in self.others]
        hands = [hand for hand, *_ in cells]
        later = [min(hand, RIICHI_HAND) for hand in hands]
        hands += later + [
            h if own.calls else RIICHI_HAND for h, own in zip(later, self.others, strict=True)
        ]
        _, dealer, kans, _, shown = np.array(cells * 3).T[..., None]
        points = self.measured[POINTS][
            np.array(hands)[:, None], dealer, kans | self.unturned, _WON_ON, shown
        ]
        count = len(self.others)
        in_bases = np.array([[4, 4, count + 1, 4], [6, 6, 2 * count, 6]])[dealer[:, 0]]
        places = MEAN_BASES[:-1].searchsorted(points / in_bases)
        return self.payoffs.by_mean[:, np.arange(3 * count)[:, None] % count, _PAID_BY, places]

    def _drawn(self) -> Floats:
        """The weight of each unseen copy as a draw. They add up to the unseen tiles."""
        unseen = self.sight.unseen
        rates = self.measured[DRAWS][self.period, np.maximum(unseen - 1, 0), TILE_CLASSES]
        found: Floats = rates * (unseen.sum() / (rates @ unseen))
        return found

    def _offered(self) -> tuple[Floats, Floats]:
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

    @property
    def relative_risks(self) -> Floats:
        """As [table, kind], over that of a mean throw."""
        risks = self._weights.risks
        found: Floats = risks / np.maximum(risks @ self._sources.shares, 1e-12)[:, None]
        return found

    def forecast(self, time: Timeline) -> Forecast:
        ahead, further = Forecast.zeros(time.draws + 1), self.offered[1].tolist()
        directly(
            forecast_kernel.forecast,
            course_of(self.measured),
            self._sources,
            self._weights,
            (*time, int(self.sight.unseen.sum())),
            (further[QUIET], further[IN_RIICHI]),
            self.payoffs.exhaustive,
            ahead,
        )
        return ahead
