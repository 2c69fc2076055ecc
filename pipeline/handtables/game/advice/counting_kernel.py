"""How near a hand is to each way of winning, for one that is too far to search.

    reach = sum over the complete hands t of prod over the kinds k of C(live_k, lack_k) x^lack_k

t lacks lack_k copies of kind k, and x is a small chance for each. So the nearest hands count most,
and those that need an upgrade count a little. The sum splits by suit, and within a suit by rank.
Its eight lanes are four sorts of hand, each plain and with a factor for every han.
"""

import numpy as np
from numpy.typing import NDArray

from handtables.game.state import Counts, Record
from handtables.support.bits import has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import LANES, Floats, Lanes, plus, product, row_of, set_row, times
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import COPIES, KINDS, MELDS, ORPHANS

# The sorts, which are the lanes; the same with han follow.
CLOSED, OPEN, SIMPLES, TRIPLETS = SORTS = range(4)
# The rows that are found for a hand.
ANY, NO_VALUE, FLUSHES, SEVEN_PAIRS, THIRTEEN_ORPHANS, FOUND = 0, 1, 2, 5, 6, 7
# The rows of `factors`, after one for each kind and number of copies.
LEVELS = COPIES + 1
RUNS, RED, PON, HONOUR_PON, ONE = range(KINDS * LEVELS, KINDS * LEVELS + 5)
# A suit has a row for each share: 2 * melds + pair. A state adds the runs begun one and two back.
SHARES, BEGUN = 2 * (MELDS + 1), 3
STATES = BEGUN * BEGUN * SHARES
# Room for five suits (the honours again with no value triplet), three sums and two sets of states.
SUMS = 5 * SHARES
STEPS = SUMS + 3 * SHARES
ROOM = STEPS + 2 * STATES
SEVEN = 7


@step
def _weight(
    setting: Record, factors: Floats, chance: float, held: int, reds: int, kind: int, copies: int
) -> Lanes:
    """Of a complete hand's having so many copies of a kind."""
    lack, ways, found = max(copies - held, 0), 1.0, row_of(factors, LEVELS * kind + copies)
    for taken in range(lack):
        ways *= max(setting.unseen[kind] - taken, 0) * chance / (taken + 1)
    red = has_bit(reds, kind) * (copies > 0) + lack * setting.red[kind]
    found = plus(found, times(red, product(found, row_of(factors, RED))))
    return times(ways, found)


@step
def _clear(room: Floats, first: int, count: int) -> None:
    for at in range(LANES * first, LANES * (first + count)):
        room[at] = 0


@step
def _add(room: Floats, row: int, more: Lanes) -> None:
    set_row(room, row, plus(row_of(room, row), more))


@routine
def _suit(
    setting: Record,
    factors: Floats,
    chance: float,
    held: Counts,
    reds: int,
    suit: int,
    room: Floats,
) -> None:
    """Suit 4 is the honours with no triplet of value."""
    first, now, later = 9 * min(suit, 3), STEPS, STEPS + STATES
    _clear(room, now, STATES)
    set_row(room, now, row_of(factors, ONE))
    for kind in range(first, min(first + 9, KINDS)):
        _clear(room, later, STATES)
        for copies in range(LEVELS):
            weight = _weight(setting, factors, chance, word(held[kind]), reds, kind, copies)
            set_row(room, SUMS + copies, weight)
        may_run, may_triple = (
            suit < 3 and kind % 9 < 7,
            not (suit == 4 and has_bit(setting.values, kind)),
        )
        for begun in range(BEGUN * BEGUN if suit < 3 else 1):
            one_back = begun // BEGUN
            owed = one_back + begun % BEGUN
            for runs in range(BEGUN if may_run else 1):
                for alike in (0, 2, 3):
                    if owed + runs + alike > COPIES or (alike == 3 and not may_triple):
                        continue
                    weight = row_of(room, SUMS + owed + runs + alike)
                    weight = product(weight, row_of(factors, RUNS)) if runs else weight
                    if alike == 3 and held[kind] < owed + runs + alike:
                        weight = product(weight, row_of(factors, PON + (kind >= EAST_TILE)))
                    more = 2 * runs + (alike - 1 if alike else 0)
                    source, target = (
                        now + begun * SHARES,
                        later + (BEGUN * runs + one_back) * SHARES + more,
                    )
                    # A pair joins only the even shares, which have none.
                    for share in range(2 * owed, SHARES - more, 1 + (alike == 2)):
                        _add(room, target + share, product(weight, row_of(room, source + share)))
        now, later = later, now
    for share in range(SHARES):
        set_row(room, suit * SHARES + share, row_of(room, now + share))


@step
def _share_of(room: Floats, one: int, other: int, share: int) -> Lanes:
    """The ways in which two suits make up a share."""
    total = times(0.0, row_of(room, one))
    for own in range(0, share + 1, 2 - share % 2):
        total = plus(total, product(row_of(room, one + own), row_of(room, other + share - own)))
    return total


@routine
def _join(room: Floats, one: int, other: int, target: int) -> None:
    for share in range(SHARES):
        set_row(room, target + share, _share_of(room, one, other, share))


@routine
def _other_forms(
    setting: Record,
    factors: Floats,
    chance: float,
    held: Counts,
    reds: int,
    room: Floats,
    out: Floats,
) -> None:
    _clear(room, STEPS, SEVEN + 1)
    set_row(room, STEPS, row_of(factors, ONE))
    for kind in range(KINDS):
        pair = _weight(setting, factors, chance, word(held[kind]), reds, kind, 2)
        for pairs in range(SEVEN, 0, -1):
            _add(room, STEPS + pairs, product(pair, row_of(room, STEPS + pairs - 1)))
    set_row(out, SEVEN_PAIRS, row_of(room, STEPS + SEVEN))
    singles = row_of(factors, ONE)
    paired = times(0.0, singles)
    for kind in ORPHANS:
        one = _weight(setting, factors, chance, word(held[kind]), reds, kind, 1)
        two = _weight(setting, factors, chance, word(held[kind]), reds, kind, 2)
        singles, paired = product(singles, one), plus(product(paired, one), product(singles, two))
    set_row(out, THIRTEEN_ORPHANS, paired)


@step
def _is_same_suit(counts: Counts, reds: NDArray[np.int64], hand: int, suit: int) -> bool:
    """As in the hand before."""
    is_same = hand > 0 and has_bit(reds[hand] ^ reds[hand - 1], 9 * suit + 4) == 0
    for kind in range(9 * min(suit, 3), min(9 * suit + 9, KINDS) if hand else 0):
        is_same &= counts[hand, kind] == counts[hand - 1, kind]
    return is_same


@kernel
def count(
    settings: Record,
    factors: Floats,
    chance: float,
    counts: Counts,
    reds: NDArray[np.int64],
    room: Floats,
    out: Floats,
) -> None:
    """Fill `out[hand, row]`, which is zeroed."""
    setting, both, numbers = settings[0], SUMS + SHARES, SUMS + 2 * SHARES
    for hand in range(len(counts)):
        held, found, tiles = counts[hand], out[hand * FOUND * LANES :], 0
        for kind in range(KINDS):
            tiles += word(held[kind])
        for suit in range(5):
            if not _is_same_suit(counts, reds, hand, suit):
                _suit(setting, factors, chance, held, reds[hand], suit, room)
        _join(room, 0, SHARES, both)
        _join(room, both, 2 * SHARES, numbers)
        whole = 2 * (tiles // 3) + 1
        set_row(found, ANY, _share_of(room, numbers, 3 * SHARES, whole))
        set_row(found, NO_VALUE, _share_of(room, numbers, 4 * SHARES, whole))
        for suit in range(3):
            set_row(found, FLUSHES + suit, _share_of(room, suit * SHARES, 3 * SHARES, whole))
        if whole == SHARES - 1:
            _other_forms(setting, factors, chance, held, reds[hand], room, found)
