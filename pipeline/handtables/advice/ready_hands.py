"""The recurrence on a ready hand that is known only by its wait, its live tiles and its han."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from handtables.advice.estimate import typical_kernel
from handtables.advice.estimate.typical_kernel import READY_HAND
from handtables.advice.model import Model
from handtables.advice.opponents.forecast import OTHERS
from handtables.advice.opponents.measures import AS_OF_NOW
from handtables.advice.opponents.view import (
    ALWAYS,
    OPEN_STATE,
    QUIET_STATE,
    RIICHI_STATE,
    SCARCE,
    SHOWN,
)
from handtables.advice.outlook import DEAL_IN, HOLDS, POINTS, SILENT, USUAL, WIN, WITH_IPPATSU
from handtables.advice.search import recurrence_kernel
from handtables.advice.search.graph import room_for
from handtables.advice.weighing import Scales
from handtables.game.state import WALLS, Record
from handtables.support.jit import directly
from handtables.support.lanes import LANES
from handtables.tiles.hand import read_kinds, read_tiles
from handtables.tiles.rules import COPIES, DEALT, KINDS, tiles_in_play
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
THREAT_NAMES = ("none", "riichi", "dealer's riichi")
HAN = range(7)
RISKS = (2, 5, 10, 15)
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


READY_HANDS = [
    Hand(wait, live, han, is_open)
    for (wait, (*_, lives)), han, is_open in product(WAITS.items(), HAN, (False, True))
    for live in lives
    if han or not is_open
]


def _set_table(decisions: Record, players: int, dealer: bool, threat: str, turn: int) -> None:
    """The seat is number 0, and has just discarded.

    The tiles in sight are spread evenly. No river counts as listed, so they tell nothing more.
    """
    decisions["in_view"] = np.zeros(1, decisions.dtype["in_view"])
    decision, view, place = decisions[0], decisions[0]["in_view"], 0 if dealer else players - 1
    kinds, seats = np.array(tiles_in_play(players)), view["seats"]
    view["unseen"][kinds] = COPIES
    np.subtract.at(view["unseen"], np.resize(kinds, DEALT + 1 + players * turn), 1)
    view["players"], view["dealer"], view["rules"] = players, place, Rules()
    view["unseen_total"], seats["turns"], seats["is_dealer"][place] = view["unseen"].sum(), turn, 1
    for clue, most in ((SHOWN, COPIES - 1), (SCARCE, COPIES - 2)):
        seats["clues"][:, clue] = (view["unseen"] <= most) @ (1 << np.arange(KINDS))
    seats["clues"][:, ALWAYS] = 1
    if threat != "none":
        other, view["sticks"], view["has_riichi"] = (
            place if threat == "dealer's riichi" else 1,
            1,
            1,
        )
        seats["state"][other], seats["river"][other] = (
            RIICHI_STATE,
            sum(1 << k for k in RIVER[:turn]),
        )
    decision["wall"], decision["unturned"] = WALLS[players] - players * (turn - 1) - 2 + dealer, -1
    decision["groups"][0]["before"], decision["kind_order"] = players - 1, np.arange(KINDS)


def _hands(threats: Record) -> Record:
    """Each of READY_HANDS, first as it may declare and then as it may not."""
    rows = []
    for hand in READY_HANDS:
        kinds, is_suji = list(read_kinds(WAITS[hand.wait][0])), int(WAITS[hand.wait][1])
        states = [OPEN_STATE if hand.is_open else QUIET_STATE, RIICHI_STATE]
        rates = (
            threats["drawn"][kinds].mean(),
            *threats["offered"][AS_OF_NOW][states, is_suji][:, kinds].mean(1),
        )
        for may_declare in (not hand.is_open, False):
            rows.append(
                (hand.han, hand.fu, hand.is_open, may_declare, *np.multiply(hand.live, rates))
            )
    return np.array(rows, READY_HAND)


def turns_of(players: int) -> range:
    """Those after which a draw is left."""
    return range(1, min((WALLS[players] - 2) // players, len(RIVER) + 1))


class ReadyHands:
    def __init__(self, model: Model, players: int) -> None:
        self.players, self._scales, self._graph = players, Scales(), room_for(0)[0]
        self._scales.models = model.record(players)
        self._scales.decision["parameters"] = self._scales.models[0]["parameters"]

    def values(self, dealer: bool, threat: str, turn: int) -> Iterator[tuple[Hand, Values]]:
        """A silent hand stays silent. It may fold later, and takes no upgrade."""
        decisions, decision = self._scales.decisions, self._scales.decision
        _set_table(decisions, self.players, dealer, threat, turn)
        self._scales.foresee(0)
        decision["exposure"] = decision["parameters"]["usual_exposure"]
        decision["exposure"][USUAL] = 1
        hands = _hands(decision["threats"])
        directly(typical_kernel.plant_ready_hands, decisions, hands, self._graph)
        solved = np.zeros((len(hands) + 1, len(HOLDS), LANES), np.float32)
        directly(recurrence_kernel.solve, decisions, self._graph, solved.ravel())
        harm = decision["harms"].reshape(-1, KINDS, LANES)[OTHERS].sum(0)
        fold, loss = float(solved[-1, SILENT, POINTS]), float(harm[POINTS] / harm[DEAL_IN])
        pairs = zip(
            solved[:-1:2, WITH_IPPATSU].tolist(), solved[1::2, SILENT].tolist(), strict=True
        )
        for hand, (one, other) in zip(READY_HANDS, pairs, strict=True):
            yield hand, Values((one[POINTS], one[WIN]), (other[POINTS], other[WIN]), fold, loss)
