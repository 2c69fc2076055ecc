"""The outlook of each way in which a round can end. Seats count from the seat itself.

The expected final rank is 1 plus the chance that each other seat finishes higher. That chance is a
logistic curve in the gap between their scores, as wide as the measured changes to the game's end.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import comb, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.advice.graph import (
    DEAL_IN,
    FU_PLACES,
    HANS,
    MERIT,
    POINTS,
    RANK,
    TENPAI,
    WIN,
    WON,
)
from handtables.game.opponents.measures import CHANGES, HANDS_LEFT, Measured
from handtables.game.opponents.waits import Floats
from handtables.game.state import STARTING_SCORES, STICK
from handtables.support.lanes import LANES
from handtables.tiles.rules import FULL_HAND, KINDS
from handtables.tiles.scoring.fu import SEVEN_PAIRS_FU
from handtables.tiles.scoring.points import MANGAN, base_points, payments
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import YAKUMAN

# The share of riichi whose go-round no call breaks.
UNBROKEN = 0.85
# The merit of a rank is about that of the points that it takes. Points settle a tie in rank.
POINTS_A_RANK, TIE = 16_000, 0.002
# What is paid in all at an exhaustive draw, for each seat but one; and how far above the start the
# leader must be to end the game.
FOR_TENPAI, TO_END = 1000, 5000
# Another's win has one of these base points, around its mean with this spread of their logarithms.
USUAL_BASES, SPREAD = np.array([240, 320, 480, 640, 960, 1280, 1920, MANGAN, 3000, 4000, 8000]), 0.6
_SPREADS = np.exp(
    -np.square(np.log(USUAL_BASES / np.geomspace(100, 12_000, 96)[:, None]) / SPREAD) / 2
)
_SPREADS /= _SPREADS.sum(1, keepdims=True)
MEAN_BASES = _SPREADS @ USUAL_BASES


class Standing(NamedTuple):
    """What the end of the round depends on. Without `scores`, only points count."""

    players: int
    dealer: int
    scores: tuple[int, ...] | None
    # The seats' numbers, of which the lower wins a tie.
    numbers: tuple[int, ...]
    hands_left: int
    counters: int
    sticks: int
    in_riichi: bool
    rules: Rules


@lru_cache(maxsize=16)
def _bases(rules: Rules) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The different base points, and the place among them of each han and fu."""
    values = product(range(HANS), [SEVEN_PAIRS_FU, *range(10, 10 * FU_PLACES, 10)])
    every = [base_points(han, fu, max(han - YAKUMAN, 0), rules) for han, fu in values]
    bases = np.unique([*every, *USUAL_BASES])
    return bases, bases.searchsorted(every).reshape(HANS, FU_PLACES)


@lru_cache(maxsize=64)
def _transfers(players: int, dealer: int, counters: int, rules: Rules) -> Floats:
    """As [winner, payer, base, seat]. A winner who is the payer has drawn the tile."""
    bases = _bases(rules)[0]
    found = np.zeros((players, players, len(bases), players))
    for winner, payer in product(range(players), repeat=2):
        paid = payments(bases, winner == dealer, winner == payer, players, counters)  # type: ignore[arg-type]
        for seat in range(players):
            share = 0 if seat == winner else 1 if seat == payer else 2 if seat == dealer else 3
            found[winner, payer, :, seat] = paid[share] * (1 if seat == winner else -1)
    return found


@lru_cache(maxsize=64)
def more_han(indicators: int, han: int = 0) -> Floats:
    """As [han, han after]: so many more, and the dora of indicators that are not yet seen."""
    found, each = np.eye(HANS), min(indicators / KINDS, 1)
    found[: YAKUMAN + 1] = 0
    for dora in range(FULL_HAND + 1):
        chance = comb(FULL_HAND, dora) * each**dora * (1 - each) ** (FULL_HAND - dora)
        plain = np.arange(YAKUMAN + 1)
        found[plain, np.minimum(plain + han + dora, YAKUMAN)] += chance
    return found


@dataclass(frozen=True)
class Payoffs:
    standing: Standing
    measured: Measured

    def _rank(self, after: Floats, stays: NDArray[np.bool_]) -> Floats:
        """From each seat's score as the last axis, and whether the dealer deals again."""
        at, (gains, losses) = self.standing, self.measured[CHANGES]
        left, is_decided = (
            at.hands_left - 1 + stays,
            after.max(-1) >= STARTING_SCORES[at.players] + TO_END,
        )
        leads = stays & (at.hands_left == 1) & (after.argmax(-1) == at.dealer)
        is_over = (after.min(-1) < 0) | is_decided & ((left == 0) | leads)
        sizes = (gains + losses).mean(0) * (2 * at.players / (at.players - 1)) ** 0.5 / (2 * log(2))
        width = np.where(is_over, 1e-3, sizes[np.clip(left, 1, len(HANDS_LEFT.levels)) - 1])
        # Each turn as the dealer that is still to come is worth what the last two show.
        edge = np.diff((gains - losses)[:, :2].mean(1)).item()
        waits = (np.arange(at.players) - at.dealer - 1 + stays[..., None]) % at.players
        deals = np.maximum(-((waits - left[..., None]) // at.players), 0) * ~is_over[..., None]
        ahead = after + edge * deals - np.array(at.numbers)
        found: Floats = (
            1 + (1 + np.tanh((ahead[..., 1:] - ahead[..., :1]) / width[..., None] / 2)).sum(-1) / 2
        )
        return found

    @cached_property
    def rank_now(self) -> float:
        return float(self._rank(np.array(self.standing.scores, float), np.array(True)))

    def _outlooks(self, changes: Floats, stays: NDArray[np.bool_]) -> Floats:
        found = np.zeros((*changes.shape[:-1], LANES))
        found[..., MERIT] = found[..., POINTS] = changes[..., 0]
        if self.standing.scores:
            stays = np.broadcast_to(stays, changes.shape[:-1])
            found[..., RANK] = self._rank(changes + self.standing.scores, stays) - self.rank_now
            found[..., MERIT] = TIE * found[..., POINTS] - POINTS_A_RANK * found[..., RANK]
        return found

    @cached_property
    def _stakes(self) -> Floats:
        """What the seat pays in each stance. A riichi that is declared has been paid for."""
        return np.array([0, STICK * (not self.standing.in_riichi)])

    @cached_property
    def endings(self) -> Floats:
        """As [stance, winner, payer, base, lane]."""
        at, seats = self.standing, np.arange(self.standing.players)
        changes = np.array([_transfers(at.players, at.dealer, at.counters, at.rules)] * 2)
        changes[:, seats, :, :, seats] += (STICK * at.sticks + self._stakes)[:, None, None]
        changes[..., 0] -= self._stakes[:, None, None, None]
        found = self._outlooks(changes, (seats == at.dealer)[:, None, None])
        found[:, 0, ..., WON] = _transfers(at.players, at.dealer, 0, at.rules)[0, ..., 0]
        found[:, 0, ..., WIN] = found[:, 1:, 0, :, DEAL_IN] = 1
        return found

    @cached_property
    def by_mean(self) -> Floats:
        """Another seat's win, as [stance, other seat, way, place in MEAN_BASES, lane].

        The ways are from the seat itself, by self-draw, and from a third seat.
        """
        bases, others = _bases(self.standing.rules)[0], range(1, self.standing.players)
        spread = _SPREADS @ self.endings[..., bases.searchsorted(USUAL_BASES), :]
        thirds = ([third for third in others if third != own] for own in others)
        ways = [
            [spread[:, own, 0], spread[:, own, own], spread[:, own, payers].mean(1)]
            for own, payers in zip(others, thirds, strict=True)
        ]
        return np.moveaxis(np.array(ways), 2, 0)

    @cached_property
    def exhaustive(self) -> NDArray[np.float32]:
        """As [stance, whether the seat is ready, whether each other is, lane]."""
        at = self.standing
        ready = np.array(list(product((0, 1), repeat=at.players)))
        count, pot = ready.sum(1, keepdims=True), FOR_TENPAI * (at.players - 1)
        shares = np.where(ready, pot / count.clip(1), -pot / (at.players - count).clip(1))
        changes = np.array([shares * (count % at.players > 0)] * 2)
        changes[..., 0] -= self._stakes[:, None]
        found = self._outlooks(changes, ready[:, at.dealer] > 0)
        found[..., TENPAI] = ready[:, 0]
        return found.astype(np.float32).ravel()

    @property
    def aborted(self) -> Floats:
        return np.zeros(LANES)

    def won(self, payer: int, han: int, fu: int, hidden: int) -> Floats:
        """A win that is on offer. `hidden` is its ura indicators."""
        places = _bases(self.standing.rules)[1][:, fu]
        found: Floats = more_han(hidden)[han] @ self.endings[0, 0, payer, places]
        return found

    @lru_cache(maxsize=32)  # noqa: B019
    def wins(self, indicators: int, unturned: int) -> NDArray[np.float32]:
        """The seat's own, as [mode, self-draw, han, fu, lane]. Its han leave out riichi and ura."""
        own = self.endings[:, 0]
        ways = np.stack([own[:, 1:].mean(1), own[:, 0]], 1)[:, :, _bases(self.standing.rules)[1]]
        hidden, ways = indicators + 2 * unturned, ways.reshape(2, 2, HANS, -1)
        declared = more_han(hidden, 1)
        ippatsu = UNBROKEN * more_han(hidden, 2) + (1 - UNBROKEN) * declared
        found = [more_han(unturned) @ ways[0], declared @ ways[1], ippatsu @ ways[1]]
        return np.array(found, np.float32).ravel()


payoffs_of = lru_cache(maxsize=16)(Payoffs)
