"""What is measured of play. Each measure is a grid with a value and its samples in every cell."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.advice.opponents.view import STATES
from handtables.advice.opponents.waits import SIGNS
from handtables.tiles.rules import COPIES, MELDS, TURNS

Level = str | int | bool


class Axis(NamedTuple):
    """Numbers are in order, and the last stands for all that are larger."""

    name: str
    levels: tuple[Level, ...]
    description: str

    @property
    def is_ordered(self) -> bool:
        return type(self.levels[0]) is int


@dataclass(frozen=True, eq=False)
class Measure:
    name: str
    description: str
    axes: tuple[Axis, ...]
    value: str
    meaning: str
    # What a sample is.
    sample: str

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.levels) for axis in self.axes)


class Grid(NamedTuple):
    values: NDArray[np.float64]
    samples: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Measured:
    """All the measures, for one number of players."""

    games: int
    grids: Mapping[Measure, Grid]

    def __getitem__(self, measure: Measure) -> NDArray[np.float64]:
        return self.grids[measure].values


def _flag(name: str, description: str) -> Axis:
    return Axis(name, (False, True), description)


CHANCE = "chance"
STATE = Axis("state", STATES, "quiet, melds or riichi.")
TURN = Axis("turn", tuple(range(1, TURNS + 1)), "The seat's discards so far; 18 is 18 or more.")
PERIOD = Axis("from_turn", (1, 7, 13), "The first of six turns.")
CALLED = Axis("melds", tuple(range(MELDS + 1)), "The seat's called melds.")
FACING = _flag("facing_riichi", "Whether another seat is in riichi.")
DEALER = _flag("dealer", "Whether the seat deals.")
SINCE = Axis("since", (0, 1, 2), "Its discards since the last from the hand; 2 is 2 or more.")
SHOWN = Axis("dora", (0, 1, 2, 3), "The dora in its melds, and its norths; 3 is 3 or more.")
YAKU_SHOWN = Axis(
    "yaku",
    ("none", "one value han", "more value han", "flush", "overflowing flush"),
    "none, one value han or more value han; else a likely flush, which overflows once the seat "
    "discards that suit.",
)
MOST_VALUE_HAN, LIKELY_FLUSH = 2, YAKU_SHOWN.levels.index("flush")
HANDS_LEFT = Axis("hands_left", tuple(range(1, 9)), "With this one; 1 is the last hand.")
TILE = Axis("tile", ("1 or 9", "2 or 8", "3 or 7", "4 to 6", "honour"), "The tile's class.")
UNSEEN = Axis("unseen", tuple(range(1, COPIES + 1)), "Its copies that the seat cannot see.")
HELD = Axis("held", (0, 1, 2, 3), "Its copies in the seat's own hand.")
IS_DORA = _flag("dora", "Whether the tile is one.")
HANDS_SHOWN = ("quiet", "one meld", "more melds", "flush", "riichi", "ippatsu")
FLUSH_HAND, RIICHI_HAND, IPPATSU_HAND = map(HANDS_SHOWN.index, ("flush", "riichi", "ippatsu"))
PERIODS, PERIOD_TURNS = len(PERIOD.levels), TURNS // len(PERIOD.levels)
MOST_THROWN_BACK, MOST_SHOWN_DORA = len(SINCE.levels) - 1, len(SHOWN.levels) - 1
ON_PLAIN, ON_DORA, ON_SELF_DRAW = range(3)
SELF_DRAW, FREE_DISCARD, FORCED_DISCARD = range(3)
DECLARES, CALLS = range(2)
NO_THIRD, SAFE_FROM_THIRD, UNSAFE_FROM_THIRD = range(3)
# When a tile's copies were counted: at the seat's latest discard, so many before, or with no river.
AS_OF_NOW, AS_OF_EARLIER, WITH_NO_RIVERS = range(3)
TURNS_EARLIER, MOST_COUNTED = 4, 2

WAIT_WEIGHTS = Measure(
    "waits",
    "How much each shape of wait is favoured, and each sign that the river and the melds give.",
    (STATE, Axis("sign", tuple(sign.name for sign in SIGNS), "From mahjong_wait_signs.")),
    "weight",
    "The factor on a wait, or a tile, that shows the sign.",
    "Ready hands, each as one discarder saw it, in which a possible wait shows the sign.",
)
READY = Measure(
    "ready",
    "The chance that a seat which is not in riichi can win on a discard.",
    (CALLED, FACING, SINCE, TURN),
    CHANCE,
    "That it is ready after its discard, with a yaku and not furiten.",
    "Discards.",
)
READY_BY_YAKU = Measure(
    "ready_by_yaku",
    "The chance that a seat can win on a discard, by what its melds show.",
    (CALLED, FACING, PERIOD, YAKU_SHOWN, SHOWN),
    CHANCE,
    "That it is ready after its discard, with a yaku and not furiten.",
    "Discards.",
)
POINTS = Measure(
    "points",
    "What a win is worth, and so what a deal-in costs.",
    (
        Axis("hand", HANDS_SHOWN, f"What the winner shows: {', '.join(HANDS_SHOWN)}."),
        DEALER,
        _flag("kans", "Whether a second dora indicator is turned."),
        Axis("won_on", ("discard", "dora", "self-draw"), "discard, dora (discarded) or self-draw."),
        SHOWN,
    ),
    "points",
    "The mean, without counters or sticks.",
    "Wins.",
)
MOVES = Measure(
    "moves",
    "The chance that a seat which is not in riichi declares it, or calls, by its next discard.",
    (Axis("move", ("riichi", "call"), "riichi or call."), CALLED, FACING, TURN),
    CHANCE,
    "Given that the round lasts until then.",
    "Discards that another follows.",
)
ENDINGS = Measure(
    "endings",
    "The chance that a seat which can win ends the round, on one draw or on one other's discard.",
    (
        STATE,
        Axis(
            "tile",
            ("drawn", "chosen", "forced"),
            "drawn, or a discard: chosen, or forced by riichi.",
        ),
        TURN,
    ),
    CHANCE,
    "That it wins on that tile.",
    "Such tiles.",
)
TENPAI = Measure(
    "tenpai",
    "The chance that a seat which is not in riichi is ready at an exhaustive draw.",
    (FACING, CALLED),
    CHANCE,
    "With a yaku or without.",
    "Seats.",
)
OFFERS = Measure(
    "offers",
    "How readily a seat that is not in riichi discards a tile to another, which has this state.",
    (
        STATE,
        Axis(
            "third",
            ("none", "safe", "unsafe"),
            "Against a third seat's riichi: none, safe or unsafe.",
        ),
        _flag("suji", "Whether it is suji against the seat that is offered it."),
        PERIOD,
        TILE,
    ),
    "rate",
    "For each copy that the seat cannot see. A tile picked at random from those has 1.",
    "Discards at which such a tile was unseen.",
)
OFFERS_BY_COPIES = Measure(
    "offers_by_copies",
    "How much more readily a tile is discarded, by where its other copies are, and as a dora.",
    (
        _flag("any_riichi", "Whether any seat is in riichi, and the tile is not safe against it."),
        Axis(
            "counted",
            ("now", "earlier", "with no rivers"),
            f"When its copies were counted: now, {TURNS_EARLIER} turns earlier, or with no rivers.",
        ),
        PERIOD,
        IS_DORA,
        Axis("held", (0, 1, 2), "Its copies in the seat's own hand; 2 is 2 or more."),
        Axis("face_up", (0, 1, 2), "Its copies on the table; 2 is 2 or more."),
        TILE,
    ),
    "factor",
    "On the rate of mahjong_measured_offers, for each copy that was unseen then.",
    "Discards at which such a tile had been unseen.",
)
DRAWS = Measure(
    "draws",
    "How likely an unseen tile is to lie in the wall, and not in another hand.",
    (PERIOD, UNSEEN, TILE),
    "rate",
    "That a copy is the seat's next draw. A tile picked at random from the unseen ones has 1.",
    "Discards at which such a tile was unseen.",
)
DRAWS_BY_HELD = Measure(
    "draws_by_held",
    "How much likelier a tile is to lie in the wall, by the copies that are held, and as a dora.",
    (PERIOD, UNSEEN, IS_DORA, HELD, TILE),
    "factor",
    "On the rate of mahjong_measured_draws.",
    "Discards at which such a tile was unseen.",
)
CHANGES = Measure(
    "changes",
    "The change of a score from the start of a round to the end of the game.",
    (Axis("side", ("gain", "loss"), "gain or loss."), DEALER, HANDS_LEFT),
    "points",
    "The mean, with 0 for a change the other way. The mean change is the gain less the loss.",
    "Seats at the start of a round.",
)
OF_FORMAT_1 = (WAIT_WEIGHTS, READY, POINTS, MOVES, ENDINGS, TENPAI, OFFERS, DRAWS, CHANGES)
MEASURES = (*OF_FORMAT_1, READY_BY_YAKU, OFFERS_BY_COPIES, DRAWS_BY_HELD)
