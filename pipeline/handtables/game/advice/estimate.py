"""The outlook of a hand that is too far from ready to search.

Each way of winning has its reach, from `counting_kernel.py`, and its han. The reach puts it between
two rungs of a ladder of typical hands, which the recurrence solves for this very table. The figures
here were fitted to the search, on hands near enough for it, and to what came of them in self-play.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from handtables.game.advice import counting_kernel as counting
from handtables.game.advice.counting_kernel import CLOSED, OPEN, SIMPLES, SORTS, TRIPLETS
from handtables.game.advice.graph import MERIT, SILENT, Forecast
from handtables.game.advice.sketch import Sketch, Sketched, prize
from handtables.game.state import Counts, Record
from handtables.support.jit import directly
from handtables.support.lanes import LANES, Floats
from handtables.tiles.rules import DEALT, KINDS
from handtables.tiles.scoring.yaku import CHARACTERS, HONORS, ORPHANS, YAKUMAN

# The chance x of each copy; the factors on a hand for each han, and for a triplet to call.
CHANCE, FOR_A_HAN, FOR_A_PON, FOR_AN_HONOUR_PON = 0.011, 1.3, 1.5, 2.5
# The share of the reach of seven pairs and of all triplets that counts.
PAIRS_SHARE, TRIPLETS_SHARE = 0.25, 0.4
# The ways' gains add up as a norm of this order.
ORDER = 4
# A typical hand's ukeire from ready on, the copies that an open one can call for each root of
# that, and those of a wait that are discarded for each drawn: in riichi, and to an open hand.
UKEIRE = (5.8, 22, 38, 52, 62, 70, 76)
CALLABLE, RON_IN_RIICHI, RON_WHEN_OPEN = 3.2, 1.2, 1.55
HAN_STEPS = np.array([0, 1, 2, 3, 5, YAKUMAN])
RUNGS = len(UKEIRE) + 1
WAYS = ("closed", "orphans", "value", "simples", "triplets", "flush")
# For each way: the logarithm of a typical ready hand's reach, and its fall for each shanten;
READY = np.array([-1.36, -1.36, -2.0, -1.85, -2.8, -2.75])
FALL = np.array([1.77, 1.77, 2.0, 2.0, 2.0, 2.0])
# the han that it brings beside dora and value triplets;
OWN_HAN = np.array([0.55, YAKUMAN, 0.5, 1.25, 2.4, 2.8])
# and the power of its share of any open hand's reach that counts, since it has fewer upgrades.
NARROWING = np.array([0, 0, 0.26, 0.08, 0.12, 0.17])
# The factor on an open way's reach for each meld that is made.
FOR_A_MELD = 0.32
IS_OPEN = np.array([0, 0, 1, 1, 1, 1])
_KINDS = np.arange(KINDS)
_SUITS = np.array([~(HONORS | CHARACTERS << 9 * suit) for suit in range(3)])


@lru_cache(maxsize=1)
def _ladder() -> Sketched:
    """Its nodes go by open, han and rung. The last rung never wins."""
    sketch, wait = Sketch(), UKEIRE[0]
    for is_open in (False, True):
        for han in HAN_STEPS.tolist():
            drawn = min(han + 1, YAKUMAN)
            if is_open:
                ways = ((True, wait), (False, wait * RON_WHEN_OPEN))
                tsumo, ron = ([(sketch.win(prize(0, own, han, 30)), n)] for own, n in ways)
                node = sketch.hand(tsumo, ron, is_ready=True)
            else:
                ways = ((True, wait), (False, wait * RON_IN_RIICHI))
                riichi = [
                    (n, prize(mode, own, drawn if own else han, 30 if own else 40))
                    for mode in (1, 2)
                    for own, n in ways
                ]
                node = sketch.hand(
                    [(sketch.win(prize(0, True, drawn, 30)), wait)], (), True, riichi
                )
            for ukeire in UKEIRE[1:]:
                nearer = sketch.meeting([node])
                node = sketch.hand(
                    [(nearer, ukeire)],
                    [(nearer, CALLABLE * ukeire**0.5)] * is_open,
                )
            sketch.hand()
    return Sketched(sketch)


@lru_cache(maxsize=32)
def _factors(dora: bytes, values: int) -> Floats:
    """The rows that `counting_kernel` multiplies by."""
    copies, found = (
        np.arange(counting.LEVELS),
        np.ones((counting.ONE + 1, 2, len(SORTS)), np.float32),
    )
    by_kind = found[: counting.RUNS].reshape(KINDS, counting.LEVELS, 2, len(SORTS))
    han = np.frombuffer(dora, np.int64)[:, None] * copies + (values >> _KINDS & 1)[:, None] * (
        copies > 2
    )
    by_kind[:, :, 1] = FOR_A_HAN ** han[..., None]
    by_kind[ORPHANS >> _KINDS & 1 > 0, 1:, :, SIMPLES] = 0
    found[counting.RUNS, :, TRIPLETS], found[counting.PON, :, OPEN:] = 0, FOR_A_PON
    found[counting.HONOUR_PON, :, OPEN:] = FOR_AN_HONOUR_PON
    found[counting.RED, 0], found[counting.RED, 1] = 0, FOR_A_HAN - 1
    return found.ravel()


def reaches(
    settings: Record, told: NDArray[np.int64], counts: Counts
) -> tuple[Floats, Floats, Floats]:
    """Each hand's reach, han and narrowing, as [hand, way]."""
    setting, (_, melded, runs, is_open, reds, han, *_) = settings[0], told.T
    rows, values = (
        np.zeros((len(told), counting.FOUND, 2, len(SORTS)), np.float32),
        int(setting["values"]),
    )
    factors, room = (
        _factors(setting["dora"].tobytes(), values),
        np.empty(counting.ROOM * LANES, np.float32),
    )
    directly(counting.count, settings, factors, CHANCE, counts, reds.copy(), room, rows.ravel())
    every, pairs = rows[:, counting.ANY].astype(float), rows[:, counting.SEVEN_PAIRS, :, CLOSED]
    has_value, is_simple = (melded & values != 0)[:, None], (melded & ORPHANS == 0)[:, None]
    simples = every[..., SIMPLES] * is_simple
    closed = (
        every[..., CLOSED]
        + PAIRS_SHARE * pairs * [1, FOR_A_HAN**1.3]
        + simples * [0, FOR_A_HAN - 1]
    )
    flushes = (
        rows[:, counting.FLUSHES : counting.SEVEN_PAIRS, :, OPEN]
        * (melded[:, None] & _SUITS == 0)[..., None]
    )
    found = np.stack(
        [
            closed * (1 - is_open[:, None]),
            rows[:, counting.THIRTEEN_ORPHANS, :, CLOSED],
            (every[..., OPEN] - rows[:, counting.NO_VALUE, :, OPEN] * ~has_value),
            simples * setting["open_tanyao"],
            every[..., TRIPLETS] * (1 - runs[:, None]) * TRIPLETS_SHARE,
            flushes.sum(1),
        ],
        -1,
    ).clip(1e-30)
    # The concealed red fives are in the reach.
    laid = han - np.bitwise_count(reds) + np.bitwise_count(melded & values)
    more = np.log(found[:, 1] / found[:, 0]) / np.log(FOR_A_HAN)
    narrowing = (found[:, 0] / every[:, :1, OPEN].clip(1e-30)).clip(0, 1) ** NARROWING
    made = (DEALT - counts.sum(1, keepdims=True, dtype=int)) // 3
    return found[:, 0] * FOR_A_MELD ** (made * IS_OPEN), more + laid[:, None] + OWN_HAN, narrowing


def ladder_of(ahead: Forecast, wins: Floats, exposure: Floats) -> tuple[Floats, Floats]:
    """The gains over a hand that never wins, as [open, han, rung, lane]; and its outlook."""
    found = _ladder().solved(ahead, wins, exposure)
    best = found[np.arange(len(found)), found[:, :2, MERIT].argmax(1)]
    return (best - found[-1, SILENT]).reshape(2, len(HAN_STEPS), RUNGS, LANES), found[-1, SILENT]


def gains(
    reach: Floats, han: Floats, narrowing: Floats, ladder: Floats
) -> tuple[Floats, NDArray[np.int64]]:
    """Each hand's gain over one that never wins, and its best way."""
    rung = ((READY - np.log(reach)) / FALL).clip(0, RUNGS - 1.001)
    level = np.interp(han, HAN_STEPS, np.arange(len(HAN_STEPS))).clip(0, len(HAN_STEPS) - 1.001)
    (down, rung), (up, level) = np.modf(rung), np.modf(level)
    first = ((IS_OPEN * len(HAN_STEPS) + level) * RUNGS + rung).astype(int)
    corners = ladder.reshape(-1, LANES)[first[..., None] + [0, 1, RUNGS, RUNGS + 1]]
    shares = np.stack([(1 - down) * (1 - up), down * (1 - up), (1 - down) * up, down * up], -1)
    by_way = (shares[:, :, None] @ corners)[:, :, 0] * narrowing[..., None]
    merits = by_way[..., MERIT].clip(1e-9)
    norm = (merits**ORDER).sum(1, keepdims=True) ** (1 / ORDER)
    return (((merits / norm) ** (ORDER - 1))[:, None] @ by_way)[:, 0], merits.argmax(1)
