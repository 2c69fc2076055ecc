"""How near a hand is to each way of winning.

    reach = sum over the complete hands t of prod over the kinds k of C(live_k, lack_k) x^lack_k

t lacks lack_k copies of kind k, and x is a small chance for each. So the nearest hands count most,
and those that need an upgrade count a little. The sum splits by suit, and within a suit by rank.
"""

from handtables.advice.estimate.reach import (
    ALL_RUNS,
    ALL_TRIPLETS,
    ANY,
    BEGUN,
    CHANCE,
    CLOSED_HAN,
    FLUSH,
    HONOUR_PON,
    KNOWN_SUITS,
    LEVELS,
    NO_VALUE,
    ONE,
    OPEN,
    OPEN_HAN,
    OUTSIDE,
    PON,
    RED,
    RUN,
    SEVEN_PAIRS,
    SHARES,
    SIMPLES,
    STATES,
    STRAIGHT,
    THIRTEEN_ORPHANS,
    THREE_COLOURS,
    TRIPLET,
    TWIN_RUNS,
    WIDE,
)
from handtables.advice.opponents.view import SUITS
from handtables.advice.search.hands_kernel import copies_among, held_of, live_of, strays
from handtables.game.safety import NUMBERS
from handtables.game.state import Record
from handtables.support.bits import count_bits, has_bit, low_bits, word, zero
from handtables.support.jit import routine, step
from handtables.support.lanes import LANES, Floats, Lanes, plus, product, row_of, set_row, times
from handtables.tiles import rules
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import COPIES, KINDS, MELDS
from handtables.tiles.scoring.yaku import ONES, ORPHANS
from handtables.tiles.winning.workspace import mixed

HONOURS, TWO_SUITS, THREE_SUITS = range(3, 6)
# A suit's shape masks the ranks at which it must start a run, or is one of these two.
NO_VALUE_TRIPLET, ALL_OUTSIDE, STRAIGHT_RUNS = 1 << 7, 1 << 8, 0b1001001
# A yaku is counted with so many of its nine tiles, or with so few of the 4 to 6 that break it.
NEAR_NINE, NEAR_OUTSIDE, MIDDLES = 6, 2, ONES * 0b111 << 3
SEVEN = 7


@routine
def set_factors(decision: Record) -> None:
    """For a new decision."""
    view, parameters, factors = decision.in_view, decision.parameters, decision.reach.factors
    decision.reach.serial += 1
    for place in range(len(factors)):
        factors[place] = 1
    for kind in range(KINDS):
        is_value = has_bit(view.seats[0].values, kind)
        for copies in range(1, LEVELS):
            row, han = (
                LANES * (LEVELS * kind + copies),
                view.dora[kind] * copies + is_value * (copies > 2),
            )
            factors[row + CLOSED_HAN] = factors[row + OPEN_HAN] = parameters.han_factor**han
            factors[row + SIMPLES], factors[row + ALL_RUNS] = (
                1 - has_bit(ORPHANS, kind),
                1 - is_value,
            )
    factors[LANES * TWIN_RUNS + CLOSED_HAN], factors[LANES * TWIN_RUNS + ALL_TRIPLETS] = (
        parameters.han_factor,
        0,
    )
    factors[LANES * RUN + ALL_TRIPLETS] = factors[LANES * TRIPLET + ALL_RUNS] = 0
    for lane in range(LANES):
        factors[LANES * RED + lane] = (parameters.han_factor - 1) * (lane in (CLOSED_HAN, OPEN_HAN))
        factors[LANES * CHANCE + lane] = (
            parameters.wide_chance if lane == WIDE else parameters.copy_chance
        )
    for lane in range(OPEN, LANES):
        factors[LANES * PON + lane] = parameters.pon_factor
        factors[LANES * HONOUR_PON + lane] = parameters.honour_pon_factor


@step
def _weight(decision: Record, hand: Record, kind: int, copies: int) -> Lanes:
    """Of a complete hand's having so many copies of a kind."""
    factors, live = decision.reach.factors, live_of(decision.in_view, hand, kind)
    lack, weight = (
        max(copies - copies_among(hand, 1 << kind), 0),
        row_of(factors, LEVELS * kind + copies),
    )
    for taken in range(lack):
        ways = max(live - taken, 0) * decision.threats.drawn[kind] / (taken + 1)
        weight = product(weight, times(ways, row_of(factors, CHANCE)))
    red = has_bit(hand.reds, kind) * (copies > 0) + lack * decision.in_view.red[kind]
    return plus(weight, times(red, product(weight, row_of(factors, RED))))


@step
def _clear(rows: Floats, first: int, count: int) -> None:
    for place in range(count):
        set_row(rows, first + place, times(0.0, row_of(rows, first + place)))


@step
def _add(rows: Floats, row: int, more: Lanes) -> None:
    set_row(rows, row, plus(row_of(rows, row), more))


@step
def _add_kind(decision: Record, hand: Record, shape: int, kind: int, now: int, later: int) -> None:
    """From the states at `now` to those at `later`, with the runs and the pair or triplet begun."""
    reach, held, is_number = decision.reach, copies_among(hand, 1 << kind), kind < EAST_TILE
    is_barred = shape == NO_VALUE_TRIPLET and has_bit(decision.in_view.seats[0].values, kind)
    may_run = is_number and kind % 9 < 7 and not (shape == ALL_OUTSIDE and 0 < kind % 9 < 6)
    most_alike = 0 if shape == ALL_OUTSIDE and not has_bit(ORPHANS, kind) else 2 if is_barred else 3
    for copies in range(LEVELS):
        set_row(reach.weights, copies, _weight(decision, hand, kind, copies))
    for begun in range(BEGUN * BEGUN if is_number and kind % 9 else 1):
        one_back, owed = begun // BEGUN, begun // BEGUN + begun % BEGUN
        for runs in range(has_bit(low_bits(shape, 7), kind % 9), BEGUN if may_run else 1):
            for alike in (0, 2, 3):
                if owed + runs + alike > COPIES or alike > most_alike:
                    continue
                weight = row_of(reach.weights, owed + runs + alike)
                weight = product(weight, row_of(reach.factors, RUN + runs - 1)) if runs else weight
                weight = product(weight, row_of(reach.factors, TRIPLET)) if alike == 3 else weight
                if alike == 3 and held < owed + runs + alike:
                    weight = product(
                        weight, row_of(reach.factors, PON if is_number else HONOUR_PON)
                    )
                more, source = 2 * runs + max(alike - 1, 0), now + begun * SHARES
                target = later + (BEGUN * runs + one_back) * SHARES + more
                # A pair joins only the even shares, which have none.
                for share in range(2 * owed, SHARES - more, 1 + (alike == 2)):
                    ways = product(weight, row_of(reach.states, source + share))
                    _add(reach.states, target + share, ways)


@routine
def _count_suit(decision: Record, hand: Record, suit: int, shape: int) -> None:
    """Into that suit's rows of `reach.suits`."""
    reach, first, now, later = decision.reach, 9 * suit, 0, STATES
    changes = low_bits(hand.gained >> first, 9) << 9 | low_bits(hand.again >> first, 9)
    key = held_of(hand).keys[suit] << 21 | changes << 3 | has_bit(hand.reds, first + 4) << 2 | suit
    mark = mixed(mixed(key << 9 | shape) + reach.serial)
    slot, states = mark & KNOWN_SUITS - 1, STATES if suit < HONOURS else SHARES
    if reach.marks[slot] != mark:
        _clear(reach.states, now, states)
        set_row(reach.states, now, row_of(reach.factors, ONE))
        for kind in range(first, min(first + 9, KINDS)):
            _clear(reach.states, later, states)
            _add_kind(decision, hand, shape, kind, now, later)
            now, later = later, now
        reach.marks[slot] = mark
        for share in range(SHARES):
            set_row(reach.known, slot * SHARES + share, row_of(reach.states, now + share))
    for share in range(SHARES):
        set_row(reach.suits, suit * SHARES + share, row_of(reach.known, slot * SHARES + share))


@step
def _together(suits: Floats, one: int, other: int, share: int) -> Lanes:
    """The ways in which two suits make up a share."""
    total = times(0.0, row_of(suits, 0))
    for part in range(0, share + 1, 2 - share % 2):
        rest = row_of(suits, other * SHARES + share - part)
        total = plus(total, product(row_of(suits, one * SHARES + part), rest))
    return total


@step
def _count_other_forms(decision: Record, hand: Record) -> None:
    reach = decision.reach
    _clear(reach.states, 0, SEVEN + 1)
    set_row(reach.states, 0, row_of(reach.factors, ONE))
    for kind in range(KINDS):
        pair = _weight(decision, hand, kind, 2)
        for pairs in range(SEVEN, 0, -1):
            _add(reach.states, pairs, product(pair, row_of(reach.states, pairs - 1)))
    set_row(reach.sums, SEVEN_PAIRS, row_of(reach.states, SEVEN))
    singles = row_of(reach.factors, ONE)
    paired = times(0.0, singles)
    for kind in rules.ORPHANS:
        one, two = _weight(decision, hand, kind, 1), _weight(decision, hand, kind, 2)
        singles, paired = product(singles, one), plus(product(paired, one), product(singles, two))
    set_row(reach.sums, THIRTEEN_ORPHANS, paired)


@routine
def _add_hands(decision: Record, hand: Record, shapes: tuple[int, int, int, int], row: int) -> None:
    """Those whose suits have these shapes."""
    suits = decision.reach.suits
    for suit in range(HONOURS + 1):
        _count_suit(decision, hand, suit, shapes[suit])
    for one, other, both in ((0, 1, TWO_SUITS), (TWO_SUITS, 2, THREE_SUITS)):
        for share in range(SHARES):
            set_row(suits, both * SHARES + share, _together(suits, one, other, share))
    _add(decision.reach.sums, row, _together(suits, THREE_SUITS, HONOURS, 2 * hand.sets + 1))


@step
def _runs_to_make(hand: Record, suit: int, firsts: int) -> int:
    """As a shape, without those that it has melded."""
    melded = word(hand.melded) >> 9 * suit
    return firsts & ~(melded & melded >> 1 & melded >> 2)


@step
def _count_run_yaku(decision: Record, hand: Record) -> None:
    kinds, free = hand.once | hand.melded, zero()
    for first in range(7):
        if count_bits(kinds & ONES * 0b111 << first) >= NEAR_NINE:
            m, p = _runs_to_make(hand, 0, 1 << first), _runs_to_make(hand, 1, 1 << first)
            _add_hands(
                decision, hand, (m, p, _runs_to_make(hand, 2, 1 << first), free), THREE_COLOURS
            )
    for suit in range(HONOURS):
        if count_bits(kinds & SUITS[suit]) >= NEAR_NINE:
            runs = _runs_to_make(hand, suit, STRAIGHT_RUNS)
            _add_hands(
                decision,
                hand,
                (runs * (suit == 0), runs * (suit == 1), runs * (suit == 2), free),
                STRAIGHT,
            )
    if strays(hand, MIDDLES) <= NEAR_OUTSIDE:
        outside = word(ALL_OUTSIDE)
        _add_hands(decision, hand, (outside, outside, outside, free), OUTSIDE)


@routine
def count_reach(decision: Record, hand: Record) -> None:
    """Fill `reach.sums`."""
    suits, sums, whole, free = decision.reach.suits, decision.reach.sums, 2 * hand.sets + 1, zero()
    _clear(sums, 0, THIRTEEN_ORPHANS + 1)
    _add_hands(decision, hand, (free, free, free, free), ANY)
    for suit in range(HONOURS):
        if not hand.melded & NUMBERS & ~SUITS[suit]:
            _add(sums, FLUSH, _together(suits, suit, HONOURS, whole))
    if not hand.melded & decision.in_view.seats[0].values:
        _count_suit(decision, hand, HONOURS, NO_VALUE_TRIPLET)
        set_row(sums, NO_VALUE, _together(suits, THREE_SUITS, HONOURS, whole))
    _count_run_yaku(decision, hand)
    if hand.sets == MELDS:
        _count_other_forms(decision, hand)
