"""The recurrence on a ready hand that is known only by its wait, its live tiles and its han."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from handtables.game.advice.forecast import Horizon, Timeline
from handtables.game.advice.graph import DEAL_IN, DECLARING, MODES, POINTS, SILENT, WIN, first_only
from handtables.game.advice.payoffs import Payoffs, Standing
from handtables.game.advice.sketch import Sketch, Sketched, prize
from handtables.game.opponents.measures import Measured
from handtables.game.opponents.reading import IN_RIICHI, OPEN, QUIET, Seen, Sight, whole_set
from handtables.game.state import WALLS
from handtables.tiles.hand import read_kinds, read_tiles
from handtables.tiles.rules import DEALT
from handtables.tiles.scoring.points import base_points, payments
from handtables.tiles.scoring.rule_sets import Rules

# Each with a typical set of winning tiles, whether they are suji, and their live copies.
WAITS = {
    "two-sided": ("123456p", False, (4, 6, 8)),
    "middle": ("5p", False, (2, 3, 4)),
    "outer": ("23p", False, (2, 3, 4)),
    "suji": ("23p", True, (2, 3, 4)),
    "honour": ("3z", False, (1, 2, 3)),
}
THREATS = ("none", "riichi", "dealer's riichi")
HAN = range(7)
RISKS = (2, 5, 10, 15)
# In mean throws: that of a hand which holds about two safe tiles.
EXPOSURE = 0.4
# What a riichi is taken to have discarded, in order. It has none of the winning tiles.
RIVER = read_tiles("1z 9m 4z 1s 8s 6z 9p 5s 7z 3s 1m 2z 7s 5z 2s 9s 4s")


class Hand(NamedTuple):
    """`han` is without riichi. A closed hand of 0 han has no yaku."""

    wait: str
    live: int
    han: int
    is_open: bool

    @property
    def fu(self) -> int:
        return 30 if self.is_open or (self.wait == "two-sided" and self.han) else 40

    def points(self, dealer: bool, players: int) -> int:
        """Of its ron without riichi."""
        return payments(
            base_points(self.han, self.fu, 0, Rules()) * (self.han > 0), dealer, False, players, 0
        )[0]


class Values(NamedTuple):
    """Each as its points and its chance to win, once the hand's discard has passed."""

    riichi: tuple[float, float]
    silent: tuple[float, float]
    fold: float
    deal_in: float


HANDS = [
    Hand(wait, live, han, is_open)
    for (wait, (*_, lives)), han, is_open in product(WAITS.items(), HAN, (False, True))
    for live in lives
    if han or not is_open
]


def _horizon(measured: Measured, players: int, dealer: bool, threat: str, turn: int) -> Horizon:
    place = 0 if dealer else players - 1
    seats = [Seen((seat - place) % players, 0, turns=turn) for seat in range(players)]
    if threat != "none":
        other = seats[place if threat == "dealer's riichi" else 1]
        other.in_riichi, other.river = True, sum(1 << kind for kind in RIVER[:turn])
    # The tiles in sight are spread evenly over the kinds.
    unseen, kinds = whole_set(players).copy(), np.flatnonzero(whole_set(players))
    np.subtract.at(unseen, np.resize(kinds, DEALT + 1 + players * turn), 1)
    standing = Standing(
        players, place, None, tuple(range(players)), 1, 0, int(threat != "none"), False, Rules()
    )
    return Horizon(Sight(seats, unseen, (), 0), Payoffs(standing, measured))


def _rates(horizon: Horizon, wait: str) -> list[float]:
    """The weight of one copy as a draw, and as a discard in each state."""
    kinds, is_suji = list(read_kinds(WAITS[wait][0])), int(WAITS[wait][1])
    return [
        horizon.drawn[kinds].mean().item(),
        *horizon.offered[0][:, is_suji, kinds].mean(1).tolist(),
    ]


def _add(sketch: Sketch, hand: Hand, rates: list[float], unseen: int, may_declare: bool) -> int:
    drawn, *offered = (hand.live * rate for rate in rates)
    rons = [own * first_only(own / unseen) for own in offered]
    tsumo = (hand.han, 30) if hand.is_open else (hand.han + 1, hand.fu - 10)
    ways = [(True, *tsumo), (False, hand.han, hand.fu)]
    claims = [(sketch.win(prize(0, *ways[1])), rons[OPEN if hand.is_open else QUIET])] * (
        hand.han > 0
    )
    copies = drawn, rons[IN_RIICHI]
    riichi = [
        (n, prize(mode, *way))
        for mode in range(1, MODES)
        for n, way in zip(copies, ways, strict=True)
    ]
    return sketch.hand(
        [(sketch.win(prize(0, *ways[0])), drawn)], claims, True, riichi * may_declare, EXPOSURE
    )


def turns_of(players: int) -> range:
    """Those after which a draw is left."""
    return range(1, min((WALLS[players] - 2) // players, len(RIVER) + 1))


def values(
    measured: Measured, players: int, dealer: bool, threat: str, turn: int
) -> Iterator[tuple[Hand, Values]]:
    """A silent hand stays silent. It may fold later, and takes no upgrade."""
    horizon, sketch = _horizon(measured, players, dealer, threat, turn), Sketch()
    rates, unseen = {wait: _rates(horizon, wait) for wait in WAITS}, int(horizon.sight.unseen.sum())
    nodes = [
        [_add(sketch, hand, rates[hand.wait], unseen, own) for own in (not hand.is_open, False)]
        for hand in HANDS
    ]
    folding = sketch.hand(exposure=EXPOSURE)
    time = Timeline.of(WALLS[players] - players * (turn - 1) - 2 + dealer, players - 1, players)
    found = Sketched(sketch).solved(horizon.forecast(time), horizon.payoffs.wins(1, 0))
    harm = horizon.now.sum(0)
    for hand, (declared, silent) in zip(HANDS, nodes, strict=True):
        one, other = found[declared, DECLARING].tolist(), found[silent, SILENT].tolist()
        fold, loss = float(found[folding, SILENT, POINTS]), float(harm[POINTS] / harm[DEAL_IN])
        yield hand, Values((one[POINTS], one[WIN]), (other[POINTS], other[WIN]), fold, loss)
