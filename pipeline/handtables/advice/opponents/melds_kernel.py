"""What a hand's melds say of the rest of it, by counting the hands that fit them.

The unseen tiles can complete a wait in so many ways, and a share of those follows each *plan*, such
as a flush. A player keeps a hand in proportion to what it is worth, and none that has no yaku.
"""

import numpy as np

from handtables.advice.opponents.view import SUITS
from handtables.advice.opponents.waits import (
    PAIR,
    PLAN_ROOM,
    SINGLE,
    WAIT_COUNT,
    WAITS,
    WINNING,
    Floats,
    Words,
)
from handtables.game.safety import NUMBERS
from handtables.game.state import Record
from handtables.support.bits import count_bits, has_bit, lowest_index, without_lowest, word
from handtables.support.jit import routine, step
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import KINDS, MELDS
from handtables.tiles.scoring.points import base_points, payments
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import (
    ALL_GREEN,
    DRAGONS,
    HONORS,
    ORPHANS,
    TERMINALS,
    WINDS,
    YAKUMAN,
)

# The kinds that each plan may use. The last three are yakuman.
PLANS = np.array(
    [
        *(suit | HONORS for suit in SUITS),
        *SUITS,
        *(NUMBERS | HONORS, NUMBERS & ~ORPHANS),
        *(HONORS, TERMINALS, ALL_GREEN),
    ]
)
ANY_FLUSH, FULL_FLUSH, ALL_TRIPLETS, ALL_SIMPLES, LIMIT_HANDS = 0, 3, 6, 7, 8
HALF_FLUSH_HAN, FULL_FLUSH_HAN, TRIPLETS_HAN, LITTLE_DRAGONS_HAN = 2, 5, 2, 2
# A yaku that no plan has, such as a straight, needs about one given run of the 21.
OTHER_YAKU = 1 / 21
# Of a ron with 30 fu, as [dealer, han].
RONS = np.array(
    [
        [
            payments(base_points(han, 30, 0, Rules()), dealer, False, 4, 0)[0]
            for han in range(YAKUMAN + 1)
        ]
        for dealer in (False, True)
    ],
    float,
)
USES = np.array([wait.holds | wait.wins for wait in WAITS])
IS_PAIR, IS_SINGLE = (np.array([wait.shape == shape for wait in WAITS]) for shape in (PAIR, SINGLE))


@step
def _ways(unseen: Words, kinds: int, has_runs: bool) -> tuple[float, float]:
    """To make a set, and a pair."""
    sets = pairs = 0.0
    for kind in range(KINDS):
        copies = unseen[kind] * has_bit(kinds, kind)
        pairs += copies * (copies - 1) / 2
        sets += copies * (copies - 1) * (copies - 2) / 6
        if has_runs and kind < EAST_TILE and kind % 9 < 7 and kinds >> kind & 0b111 == 0b111:
            sets += copies * unseen[kind + 1] * unseen[kind + 2]
    return sets, pairs


@routine
def count_plans(seat: Record, unseen: Words, masses: Floats) -> None:
    """Each plan's share of the rest of the hand: beside any other wait, and beside a single one."""
    (sets, pairs), lacking = _ways(unseen, -1, True), MELDS - word(seat.melds)
    for plan in range(len(PLANS)):
        has_runs, place = plan != ALL_TRIPLETS, PLAN_ROOM + 2 * plan
        masses[place] = masses[place + 1] = 0
        fits = not seat.melded & ~PLANS[plan] and (
            has_runs or count_bits(seat.triplets) == seat.melds
        )
        # All green alone tells the suits apart, so it counts only where it is all but in sight.
        if fits and (PLANS[plan] != ALL_GREEN or lacking <= 1):
            its_sets, its_pairs = _ways(unseen, word(PLANS[plan]), has_runs)
            share = its_sets / max(sets, 1)
            masses[place] = share ** max(lacking - 1, 0) * its_pairs / max(pairs, 1)
            masses[place + 1] = share**lacking


@step
def _share(masses: Floats, first: int, end: int, wait: int) -> float:
    """Of these plans together."""
    total = 0.0
    for plan in range(first, end):
        if not USES[wait] & ~PLANS[plan]:
            total += masses[PLAN_ROOM + 2 * plan + IS_SINGLE[wait]]
    return min(total, 1.0)


@step
def _sure_han(seat: Record, wait: int) -> int:
    """Of the yaku that the melds and the wait make."""
    triplets = seat.triplets | WINNING[wait] * IS_PAIR[wait]
    pair = WINNING[wait] * IS_SINGLE[wait]
    dragons, winds = count_bits(triplets & DRAGONS), count_bits(triplets & WINDS)
    if dragons == 3 or winds + (pair & WINDS & ~triplets != 0) == 4 or seat.kans == MELDS:
        return YAKUMAN
    # A closed hand can declare riichi.
    han = seat.value_han + seat.run_han + (not seat.calls)
    han += count_bits(triplets & ~seat.triplets & seat.values)
    return word(han + LITTLE_DRAGONS_HAN * (dragons == 2 and pair & DRAGONS & ~triplets != 0))


@routine
def _worth(seat: Record, masses: Floats, wait: int, dora: int) -> tuple[float, float]:
    """The mean points of the hands with this wait, and the mean of their squares."""
    sure, rons = _sure_han(seat, wait), RONS[seat.is_dealer]
    flush = _share(masses, ANY_FLUSH, FULL_FLUSH, wait)
    full = min(_share(masses, FULL_FLUSH, ALL_TRIPLETS, wait), flush)
    is_alike = IS_PAIR[wait] or IS_SINGLE[wait]
    triplets = _share(masses, ALL_TRIPLETS, ALL_SIMPLES, wait) * is_alike
    limit = _share(masses, LIMIT_HANDS, len(PLANS), wait)
    mean, square = limit * rons[YAKUMAN], limit * rons[YAKUMAN] ** 2
    for of_suits, flush_han in (
        (1 - flush, 0),
        (flush - full, HALF_FLUSH_HAN),
        (full, FULL_FLUSH_HAN),
    ):
        for of_sets, sets_han in ((1 - triplets, 0), (triplets, TRIPLETS_HAN)):
            chance, han = (1 - limit) * of_suits * of_sets, sure + flush_han + sets_han
            if not han:
                chance *= min(_share(masses, ALL_SIMPLES, LIMIT_HANDS, wait) + OTHER_YAKU, 1.0)
            points = rons[min(max(han, 1) + seat.dora + dora, YAKUMAN)]
            mean, square = mean + chance * points, square + chance * points * points
    return mean, square


@routine
def weigh_by_worth(seat: Record, unseen: Words, masses: Floats) -> None:
    count_plans(seat, unseen, masses)
    for wait in range(WAIT_COUNT):
        if masses[wait]:
            masses[wait] *= _worth(seat, masses, wait, 0)[0]


@routine
def count_points(seat: Record, dora: Words, masses: Floats, points: Floats) -> float:
    """Fill in what a ron on each kind is worth, with no hidden dora. Returns the mean of all.

    The waits have been weighed.
    """
    total, shares = 0.0, masses[PLAN_ROOM + 2 * len(PLANS) :]
    for kind in range(KINDS):
        points[kind] = shares[kind] = 0
    for wait in range(WAIT_COUNT):
        kinds = word(WINNING[wait]) if masses[wait] else 0
        each = masses[wait] / max(count_bits(kinds), 1)
        while kinds:
            kind, kinds = lowest_index(kinds), without_lowest(kinds)
            held = 2 * IS_PAIR[wait] + IS_SINGLE[wait]
            mean, square = _worth(seat, masses, wait, dora[kind] * (1 + held))
            points[kind] += masses[wait] * square / mean
            shares[kind], total = shares[kind] + masses[wait], total + each * square / mean
    for kind in range(KINDS):
        points[kind] /= max(shares[kind], 1e-300)
    return total
