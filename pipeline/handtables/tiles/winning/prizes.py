"""What a self-draw is worth, without riichi and with it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import word
from handtables.support.jit import routine, step
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.kernel import Value, base_points, best_reading, payments
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import EAST, Win
from handtables.tiles.winning.in_play import ALL_KINDS, Counts, Words, tile_of

# With this many dora every reading is at the limit, so the one with the most han is best.
MANY_DORA = 13
# No riichi, ippatsu, haitei and so on.
NO_LUCK = (False, False, False, False, False, False, False)


class Stakes(NamedTuple):
    rules: Rules
    players: int
    seat: int
    round: int
    melds: int
    is_closed: bool
    indicators: int
    called: Words  # by tile, the copies in melds
    called_dora: int
    dora: Words  # by kind, the han of each copy
    points_to: Words  # by tile, the dora that it indicates
    choose: NDArray[np.float64]  # [n, k]


@step
def _points(stakes: Stakes, one: Value, other: Value, dora: int) -> int:
    """For the better of two readings, whose han are without dora."""
    base = max(
        base_points(one.han + dora, one.fu, one.yakuman, stakes.rules),
        base_points(other.han + dora, other.fu, other.yakuman, stakes.rules),
    )
    return payments(base, stakes.seat == EAST, True, stakes.players, 0)[0]


@step
def _less(value: Value, dora: int) -> Value:
    return Value(value.base, value.yakuman, value.han - dora, value.fu, value.yaku, 0, 0, 0, 0, 0)


@step
def _with_ura(
    stakes: Stakes, one: Value, other: Value, han: int, tiles: Counts, live: Words, worth: Words
) -> float:
    """The mean over the ura indicators. `worth[n]` will count the live ones that give n han."""
    choose, hidden, every = stakes.choose, stakes.indicators, 0
    for ura in range(len(worth)):
        worth[ura] = 0
    for kind in range(ALL_KINDS):
        every += live[kind]
        shown = stakes.points_to[tile_of(kind)]
        worth[word(tiles[shown]) + stakes.called[shown]] += live[kind]
    total = 0.0
    for ones in range(hidden + 1):
        for twos in range(hidden - ones + 1):
            for threes in range(hidden - ones - twos + 1):
                for fours in range(hidden - ones - twos - threes + 1):
                    ways = choose[worth[0], hidden - ones - twos - threes - fours]
                    ways *= choose[worth[1], ones] * choose[worth[2], twos]
                    ways *= choose[worth[3], threes] * choose[worth[4], fours]
                    if ways:
                        ura = ones + 2 * twos + 3 * threes + 4 * fours
                        total += ways * _points(stakes, one, other, han + ura)
    return total / choose[every, hidden] if total else float(_points(stakes, one, other, han))


@routine
def prizes(
    stakes: Stakes, held: Words, live: Words, winning: int, tiles: Counts, worth: Words
) -> tuple[float, float]:
    """`held` and `live` count kinds after the winning draw. `tiles` and `worth` are room."""
    dora, triplets = stakes.called_dora, 0
    for kind in range(KINDS):
        tiles[kind] = held[kind]
    for kind in range(ALL_KINDS):
        dora += held[kind] * stakes.dora[kind]
    for kind in range(KINDS, ALL_KINDS):
        tiles[tile_of(kind)] += held[kind]
    for tile in range(KINDS):
        triplets += tiles[tile] >= 3
    win = Win(tile_of(winning), stakes.seat, stakes.round, True, *NO_LUCK)
    most_han = other = _less(
        best_reading(tiles, stakes.melds, win, dora + MANY_DORA, stakes.rules), dora + MANY_DORA
    )
    if most_han.base <= 0:
        return 0.0, 0.0
    # A reading with fewer han pays more only with over twice the fu, which takes triplets.
    if triplets >= 2:
        other = _less(best_reading(tiles, stakes.melds, win, dora, stakes.rules), dora)
    plain = float(_points(stakes, most_han, other, dora))
    if not stakes.is_closed:
        return plain, 0.0
    if not stakes.indicators:
        return plain, float(_points(stakes, most_han, other, dora + 1))
    return plain, _with_ura(stakes, most_han, other, dora + 1, tiles, live, worth)
