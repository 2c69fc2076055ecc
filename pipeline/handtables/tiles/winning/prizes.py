"""What a self-draw is worth, without riichi and with it.

    plain  = points(dora)
    riichi = sum_k prod_n C(L_n, k_n) points(dora + 1 + sum_n n k_n) / C(sum_n L_n, indicators)

points(han) is for the best reading with so many han beside its yaku. L_n live tiles would give n
han as an ura indicator, and k runs over the ways to split the indicators among n = 0 to 4.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import word
from handtables.support.jit import routine, step
from handtables.tiles.encoding import RED, TILES
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.scoring.kernel import Value, base_points, best_reading, payments
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import EAST, NO_LUCK, Win
from handtables.tiles.winning.in_play import Counts, Words, kind_of

# With this many dora every reading is at the limit, so the one with the most han is best.
MANY_DORA = 13


class Stakes(NamedTuple):
    rules: Rules
    players: int
    seat: int
    round: int
    melds: int
    is_closed: bool
    indicators: int
    called: Words  # by kind, the copies in melds, and the norths set aside
    called_dora: int
    dora: Words  # by tile, the han of each copy
    points_to: Words  # by kind, the dora that it indicates
    choose: NDArray[np.float64]  # [n, k]


class Counted(NamedTuple):
    """The hand that is being priced. `prizes` reads the first two fields, and fills the rest."""

    held: Words  # by tile
    live: Words  # by tile
    concealed: Counts  # `held`, by kind
    live_by_ura: Words  # by han: the live tiles that give so many as an ura indicator

    @staticmethod
    def empty() -> "Counted":
        held, live = np.zeros((2, TILES), np.int64)
        return Counted(held, live, np.zeros(KINDS, np.uint8), np.zeros(COPIES + 1, np.int64))


@step
def _points(stakes: Stakes, one: Value, other: Value, dora: int) -> int:
    """For the better of two readings, whose han are without dora."""
    base = max(
        base_points(one.han + dora, one.fu, one.yakuman, stakes.rules),
        base_points(other.han + dora, other.fu, other.yakuman, stakes.rules),
    )
    return payments(base, stakes.seat == EAST, True, stakes.players, 0)[0]


@step
def _without_dora(value: Value, dora: int) -> Value:
    return Value(value.base, value.yakuman, value.han - dora, value.fu, value.yaku, 0, 0, 0, 0, 0)


@step
def _with_ura(stakes: Stakes, one: Value, other: Value, han: int, counted: Counted) -> float:
    """The mean over the ura indicators."""
    choose, hidden, giving, every = stakes.choose, stakes.indicators, counted.live_by_ura, 0
    for ura in range(len(giving)):
        giving[ura] = 0
    for tile in range(TILES):
        every += counted.live[tile]
        shown = stakes.points_to[kind_of(tile)]
        giving[word(counted.concealed[shown]) + stakes.called[shown]] += counted.live[tile]
    total = 0.0
    for ones in range(hidden + 1):
        for twos in range(hidden - ones + 1):
            for threes in range(hidden - ones - twos + 1):
                for fours in range(hidden - ones - twos - threes + 1):
                    ways = choose[giving[0], hidden - ones - twos - threes - fours]
                    ways *= choose[giving[1], ones] * choose[giving[2], twos]
                    ways *= choose[giving[3], threes] * choose[giving[4], fours]
                    if ways:
                        ura = ones + 2 * twos + 3 * threes + 4 * fours
                        total += ways * _points(stakes, one, other, han + ura)
    return total / choose[every, hidden] if total else float(_points(stakes, one, other, han))


@routine
def prizes(stakes: Stakes, counted: Counted, winning: int) -> tuple[float, float]:
    """The tiles are counted after the winning draw."""
    held, concealed, dora, triplets = counted.held, counted.concealed, stakes.called_dora, 0
    for kind in range(KINDS):
        concealed[kind] = held[kind]
    for tile in range(TILES):
        dora += held[tile] * stakes.dora[tile]
    for tile in range(RED, TILES):
        concealed[kind_of(tile)] += held[tile]
    for kind in range(KINDS):
        triplets += concealed[kind] >= 3
    win, many = Win(kind_of(winning), stakes.seat, stakes.round, True, *NO_LUCK), dora + MANY_DORA
    most_han = other = _without_dora(
        best_reading(concealed, stakes.melds, win, many, stakes.rules), many
    )
    if most_han.base <= 0:
        return 0.0, 0.0
    # A reading with fewer han pays more only with over twice the fu, which takes triplets.
    if triplets >= 2:
        other = _without_dora(best_reading(concealed, stakes.melds, win, dora, stakes.rules), dora)
    plain = float(_points(stakes, most_han, other, dora))
    if not stakes.is_closed:
        return plain, 0.0
    if not stakes.indicators:
        return plain, float(_points(stakes, most_han, other, dora + 1))
    return plain, _with_ura(stakes, most_han, other, dora + 1, counted)
