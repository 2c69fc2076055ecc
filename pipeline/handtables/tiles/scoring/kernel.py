"""The scorer: every reading of a winning hand, and the one that is worth most."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import (
    count_bits,
    has_bit,
    lowest_bit,
    lowest_index,
    without_lowest,
    word,
)
from handtables.support.jit import mask_of, routine, step
from handtables.tiles.melds import CLOSED_KAN, RUN, TRIPLET, last_meld
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring import fu, points
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import (
    CHARACTERS,
    CLOSED_WAIT,
    EDGE_WAIT,
    ONES,
    ORPHANS,
    PAIR_WAIT,
    REGULAR,
    SEVEN_PAIRS,
    THIRTEEN_ORPHANS,
    TRIPLET_WAIT,
    TWO_SIDED,
    YAKU,
    YAKUMAN,
    Reading,
    Win,
)

Counts = NDArray[np.uint8]

CLOSED_HAN, OPEN_HAN = (
    tuple(han) for han in zip(*((y.closed_han, y.open_han) for y in YAKU), strict=True)
)
YAKUMANS = sum(1 << at for at, yaku in enumerate(YAKU) if yaku.closed_han == YAKUMAN)
DOUBLES = sum(1 << at for at, yaku in enumerate(YAKU) if yaku.doubles)
OPEN_YAKU = sum(1 << at for at, yaku in enumerate(YAKU) if yaku.open_han)
TANYAO = 1 << [yaku.name for yaku in YAKU].index("tanyao")
RUN_STARTS = ONES * 0b1111111

_made = mask_of([yaku.condition for yaku in YAKU if yaku.condition])
_triplet_fu, _pair_fu, _wait_fu = step(fu.triplet_fu), step(fu.pair_fu), step(fu.wait_fu)
_winning_fu, _rounded_fu = step(fu.winning_fu), step(fu.rounded_fu)
base_points, payments = step(points.base_points), step(points.payments)


class Shape(NamedTuple):
    """What every reading of a hand shares."""

    closed: bool
    tiles: int
    nine_gates: bool
    winning_copies: int
    # Of the melds.
    runs: int
    triplets: int
    closed_kans: int
    kans: int


class Split(NamedTuple):
    """The concealed tiles as blocks."""

    form: int
    pair: int
    runs: int
    twin_runs: int
    triplets: int


class Value(NamedTuple):
    """`base` is -1 for a hand that is not complete, and 0 for one with no yaku."""

    base: int
    yakuman: int
    han: int
    fu: int
    yaku: int  # a mask of places in YAKU
    pair: int
    triplets: int
    concealed: int
    kans: int
    wait: int


@step
def _shape(concealed: Counts, held: int, melds: int, winning_tile: int) -> Shape:
    closed, tiles, runs, triplets, closed_kans, kans = True, held, 0, 0, 0, 0
    first = lowest_index(held)
    nine_gates = held == CHARACTERS << first and first % 9 == 0 and melds == 0
    nine_gates = nine_gates and min(concealed[first], concealed[first + 8]) >= 3
    while melds:
        kind, tile, melds = last_meld(melds)
        closed &= kind == CLOSED_KAN
        tiles |= (0b111 if kind == RUN else 1) << tile
        runs |= (kind == RUN) << tile
        triplets |= (kind != RUN) << tile
        kans |= (kind > TRIPLET) << tile
        closed_kans |= (kind == CLOSED_KAN) << tile
    copies = word(concealed[winning_tile])
    return Shape(closed, tiles, nine_gates, copies, runs, triplets, closed_kans, kans)


@step
def _split(concealed: Counts, held: int, pair: int) -> Split:
    """Round this pair, with as many triplets as there can be. With no such split, pair is 0."""
    runs, twin_runs, triplets = 0, 0, 0
    # The copies of this tile and of the next that earlier runs take.
    owed, owed_next = 0, 0
    while held:
        tile, bit, held = lowest_index(held), lowest_bit(held), without_lowest(held)
        left = word(concealed[tile]) - owed - 2 * (bit == pair)
        started = left - 3 * (left >= 3)
        if left < 0 or (started and not (bit & RUN_STARTS and held >> tile & 0b110 == 0b110)):
            return Split(REGULAR, 0, 0, 0, 0)
        triplets |= bit * (left >= 3)
        runs, twin_runs = runs | bit * (started > 0), twin_runs + started // 2
        owed, owed_next = owed_next + started, started
    return Split(REGULAR, pair, runs, twin_runs, triplets)


@step
def _as_runs(split: Split, first: int) -> Split:
    """With three triplets in a row read as three equal runs. `first` is a mask."""
    twin_runs = split.twin_runs + (2 if split.runs & first else 1)
    return Split(
        REGULAR, split.pair, split.runs | first, twin_runs, split.triplets & ~(first * 0b111)
    )


@step
def _waits(split: Split, tile: int) -> int:
    """A mask of the waits that the winning tile can have filled."""
    bit, rank = 1 << tile, tile % 9
    waits = (split.pair == bit) << PAIR_WAIT | has_bit(split.triplets, tile) << TRIPLET_WAIT
    if split.runs & bit:
        waits |= 1 << (EDGE_WAIT if rank == 6 else TWO_SIDED)
    if split.runs & bit >> 1:
        waits |= 1 << CLOSED_WAIT
    if split.runs & bit >> 2:
        waits |= 1 << (EDGE_WAIT if rank == 2 else TWO_SIDED)
    return waits


@step
def _reading(shape: Shape, split: Split, wait: int, win: Win) -> Reading:
    claimed = 1 << win.tile if wait == TRIPLET_WAIT and not win.tsumo else 0
    triplets, concealed = (
        shape.triplets | split.triplets,
        shape.closed_kans | split.triplets & ~claimed,
    )
    suits = 0
    for suit in range(3):
        suits += shape.tiles & CHARACTERS << 9 * suit != 0
    return Reading(
        form=split.form,
        closed=shape.closed,
        tiles=shape.tiles,
        suits=suits,
        nine_gates=shape.nine_gates,
        winning_copies=shape.winning_copies,
        pair=split.pair,
        runs=shape.runs | split.runs,
        twin_runs=split.twin_runs,
        triplets=triplets,
        concealed=concealed,
        kans=shape.kans,
        triplet_count=count_bits(triplets),
        concealed_count=count_bits(concealed),
        kan_count=count_bits(shape.kans),
        wait=wait,
    )


@step
def _fu(hand: Reading, win: Win, rules: Rules) -> int:
    if hand.form != REGULAR:
        return fu.SEVEN_PAIRS_FU
    others, rest = _pair_fu(hand.pair, win, rules) + _wait_fu(hand.wait), hand.triplets
    while rest:
        others += _triplet_fu(lowest_bit(rest), hand.concealed, hand.kans)
        rest = without_lowest(rest)
    return _rounded_fu(fu.BASE_FU + others + _winning_fu(others, hand.closed, win.tsumo))


@step
def _yakuman(made: int, rules: Rules) -> int:
    doubled = made & DOUBLES if rules.double_yakuman else 0
    return count_bits(made) + count_bits(doubled) if rules.yakuman_add_up else 1 + (doubled != 0)


@routine
def _value(shape: Shape, split: Split, wait: int, win: Win, dora: int, rules: Rules) -> Value:
    hand = _reading(shape, split, wait, win)
    made = _made(hand, win)
    if not hand.closed:
        made &= OPEN_YAKU if rules.open_tanyao else OPEN_YAKU & ~TANYAO
    yakuman, han, hand_fu = 0, dora, 0
    if made & YAKUMANS:
        made &= YAKUMANS
        yakuman = _yakuman(made, rules)
        han = YAKUMAN * yakuman
    else:
        hand_fu, rest = _fu(hand, win, rules), made
        while rest:
            han += (CLOSED_HAN if hand.closed else OPEN_HAN)[lowest_index(rest)]
            rest = without_lowest(rest)
    base = base_points(han, hand_fu, yakuman, rules) if made else 0
    return Value(
        base, yakuman, han, hand_fu, made, hand.pair, hand.triplets, hand.concealed, hand.kans, wait
    )


@step
def _better(one: Value, other: Value) -> Value:
    """The most points; then a real yakuman before a counted one, the most han, the most fu."""
    is_better = (other.base, other.yakuman, other.han, other.fu) > (
        one.base,
        one.yakuman,
        one.han,
        one.fu,
    )
    return other if is_better else one


@routine
def best_reading(concealed: Counts, melds: int, win: Win, dora: int, rules: Rules) -> Value:
    """Of a hand of 14 tiles, a kan counting as three. `dora` is the han that are no yaku."""
    held, twice = 0, 0
    for tile in range(KINDS):
        held |= (concealed[tile] >= 1) << tile
        twice |= (concealed[tile] >= 2) << tile
    shape, best = _shape(concealed, held, melds, win.tile), Value(-1, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    if held == ORPHANS or count_bits(twice) == 7:
        form = THIRTEEN_ORPHANS if held == ORPHANS else SEVEN_PAIRS
        best = _value(shape, Split(form, 0, 0, 0, 0), word(PAIR_WAIT), win, dora, rules)
    while twice:
        most_triplets, twice = _split(concealed, held, lowest_bit(twice)), without_lowest(twice)
        split, triplets = most_triplets, most_triplets.triplets
        in_a_row = triplets & triplets >> 1 & triplets >> 2 & RUN_STARTS
        while split.pair:
            waits = _waits(split, win.tile)
            while waits:
                best = _better(best, _value(shape, split, lowest_index(waits), win, dora, rules))
                waits = without_lowest(waits)
            if not in_a_row:
                break
            split, in_a_row = (
                _as_runs(most_triplets, lowest_bit(in_a_row)),
                without_lowest(in_a_row),
            )
    return best
