"""What the network sees of a hand."""

from math import log, sqrt

import numpy as np

from handtables.advice.estimate import reach as sorts
from handtables.advice.estimate.lookahead_kernel import look_ahead
from handtables.advice.estimate.reach import (
    ANY,
    CLOSED,
    CLOSED_HAN,
    OPEN,
    OPEN_HAN,
    STRAIGHT,
    THREE_COLOURS,
    WIDE,
)
from handtables.advice.estimate.reach_kernel import MIDDLES, count_reach
from handtables.advice.opponents.measures import AS_OF_NOW
from handtables.advice.opponents.view import OPEN_STATE
from handtables.advice.outlook import AS_IT_IS, NEW_RIICHI, USUAL
from handtables.advice.search import hands_kernel as hands
from handtables.advice.search.hands_kernel import beside, copies_among, live_of
from handtables.game.safety import NUMBERS
from handtables.game.state import Record
from handtables.support.bits import count_bits, lowest_index, without_lowest
from handtables.support.jit import routine, step
from handtables.support.lanes import LANES
from handtables.tiles.rules import MELDS
from handtables.tiles.scoring.yaku import HONORS, ONES, ORPHANS, TERMINALS
from handtables.tiles.shanten.arrays_kernel import Lookups

AIMS = (
    "",
    "thirteen orphans",
    "a value triplet",
    "all simples",
    "all triplets",
    "a flush",
    "three colours",
    "a straight",
)
NO_AIM, ORPHANS_AIM, VALUE_AIM = range(3)
# A smaller reach, or share of one, is as good as none.
LEAST_REACH, LEAST_SHARE = 1e-14, 1e-3
# Counts are cut where more makes no difference.
MOST_STRAYS, MOST_SPARE_DRAWS = 6, 5
TWOS = ONES << 1 | ONES << 7


@step
def _sum(decision: Record, row: int, lane: int) -> float:
    return float(np.float64(decision.reach.sums[LANES * row + lane]))


@step
def _share(part: float, whole: float) -> float:
    return sqrt(min(max(part, 0.0) / (whole + LEAST_REACH), 2.0))


@step
def _gain(more: float, plain: float) -> float:
    return log((max(more, 0.0) + LEAST_REACH) / (max(plain, 0.0) + LEAST_REACH))


@step
def _see_closed_ways(decision: Record, hand: Record, seen: Record) -> None:
    every, is_closed, han = (
        _sum(decision, ANY, OPEN),
        1 - hand.is_open,
        decision.parameters.han_factor,
    )
    closed, pairs = _sum(decision, ANY, CLOSED), _sum(decision, sorts.SEVEN_PAIRS, CLOSED)
    with_han, both = _sum(decision, ANY, CLOSED_HAN), closed + pairs
    seen.reach, seen.closed = log(every + LEAST_REACH), _gain(closed, every)
    seen.closed_han, seen.wide = _gain(with_han, closed), _gain(_sum(decision, ANY, WIDE), closed)
    seen.all_runs = _share(_sum(decision, ANY, sorts.ALL_RUNS), closed) * is_closed
    seen.closed_or_pairs, seen.seven_pairs = _gain(both, every) * is_closed, _share(pairs, both)
    seen.pairs_han = _gain(_sum(decision, sorts.SEVEN_PAIRS, CLOSED_HAN), pairs) * seen.seven_pairs
    seen.pairs_wide = _share(_sum(decision, sorts.SEVEN_PAIRS, WIDE), _sum(decision, ANY, WIDE))
    seen.orphans = _share(_sum(decision, sorts.THIRTEEN_ORPHANS, CLOSED), both)
    colours, straight = (
        _sum(decision, THREE_COLOURS, CLOSED_HAN),
        _sum(decision, STRAIGHT, CLOSED_HAN),
    )
    flush, outside = (
        _sum(decision, sorts.FLUSH, CLOSED_HAN),
        _sum(decision, sorts.OUTSIDE, CLOSED_HAN),
    )
    seen.three_colours, seen.straight = _share(colours, with_han), _share(straight, with_han)
    seen.closed_flush, seen.outside = _share(flush, with_han), _share(outside, with_han)
    worth = with_han + (han**2 - 1) * (colours + straight + outside) + (han**3 - 1) * flush
    worth += (han - 1) * _sum(decision, ANY, sorts.ALL_RUNS) * with_han / (closed + LEAST_REACH)
    worth += han**2 * _sum(decision, sorts.SEVEN_PAIRS, CLOSED_HAN)
    seen.closed_worth = _gain(worth, both) * is_closed


@step
def _see_open_ways(decision: Record, hand: Record, seen: Record) -> int:
    """Returns the one that is most in reach."""
    every, with_han, han = (
        _sum(decision, ANY, OPEN),
        _sum(decision, ANY, OPEN_HAN),
        decision.parameters.han_factor,
    )
    value, flush = every - _sum(decision, sorts.NO_VALUE, OPEN), _sum(decision, sorts.FLUSH, OPEN)
    may_be_simple = not hand.melded & ORPHANS and (
        decision.in_view.rules.open_tanyao or not hand.is_open
    )
    simples = _sum(decision, ANY, sorts.SIMPLES) * may_be_simple
    triplets = _sum(decision, ANY, sorts.ALL_TRIPLETS) * (1 - hand.has_run)
    colours, straight = _sum(decision, THREE_COLOURS, OPEN), _sum(decision, STRAIGHT, OPEN)
    seen.open_han, least = _gain(with_han, every), LEAST_SHARE * every
    seen.value_han = _gain(
        with_han - _sum(decision, sorts.NO_VALUE, OPEN_HAN) + least, value + least
    )
    seen.flush_han = _gain(_sum(decision, sorts.FLUSH, OPEN_HAN) + least, flush + least)
    seen.value_triplet, seen.simples = _share(value, every), _share(simples, every)
    seen.all_triplets, seen.flush = _share(triplets, every), _share(flush, every)
    seen.open_three_colours, seen.open_straight = _share(colours, every), _share(straight, every)
    plain = value + simples + colours + straight + _sum(decision, sorts.OUTSIDE, OPEN) + least
    seen.open_yaku = _gain(min(plain + triplets + flush, every), every)
    # An open flush and all triplets have one han more than the others.
    seen.open_worth = _gain(plain + han**2 * (triplets + flush), every)
    most, aim = least, NO_AIM
    for number, reach in enumerate(
        (value, simples, han * triplets, han * flush, colours, straight)
    ):
        most, aim = (reach, VALUE_AIM + number) if reach > most else (most, aim)
    return aim


@step
def _copies(decision: Record, hand: Record, kinds: int, as_offered: bool) -> float:
    threats, total = decision.threats, 0.0
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        rate = (
            threats.offered[AS_OF_NOW, OPEN_STATE, 0, kind] if as_offered else threats.drawn[kind]
        )
        total += rate * live_of(decision.in_view, hand, kind)
    return total


@step
def _see_speed(decision: Record, hand: Record, seen: Record) -> None:
    shanten, draws, values = (
        hand.shanten,
        decision.forecast.steps - 1 - hand.depth,
        decision.in_view.seats[0].values,
    )
    seen.shanten, seen.one_shanten = shanten, shanten == 1
    seen.two_shanten, seen.three_shanten = shanten == 2, shanten == 3
    seen.ukeire = log(1 + _copies(decision, hand, hand.accepted, False))
    seen.pon_copies = log(1 + _copies(decision, hand, hand.accepted & hand.twice, True))
    ends = beside(hand.once & beside(hand.once)) | hand.once << 1 & hand.once >> 1 & ~ORPHANS
    seen.chi_copies = log(1 + _copies(decision, hand, hand.accepted & ends & NUMBERS, True))
    furiten = hand.accepted & (decision.furiten | hand.dropped) & ends
    seen.furiten_copies = _copies(decision, hand, furiten, False)
    seen.live_value_pons = _copies(decision, hand, values & hand.twice & ~hand.thrice, True)
    seen.may_upgrade = hand.upgrades > 0
    seen.draws, seen.spare_draws = draws, min(draws - shanten, MOST_SPARE_DRAWS)
    seen.three_players, seen.is_facing = decision.in_view.players == 3, decision.in_view.has_riichi


@step
def _see_shape(decision: Record, hand: Record, seen: Record) -> None:
    view, values, near = decision.in_view, decision.in_view.seats[0].values, beside(hand.once)
    two_away = (hand.once & NUMBERS & ~(ONES * 3)) >> 2 | (
        hand.once & NUMBERS & ~(ONES * 3 << 7)
    ) << 2
    lone, pairs = hand.once & ~hand.twice & ~near & ~two_away, hand.twice & ~hand.thrice
    seen.melds, seen.is_open = MELDS - hand.sets, hand.is_open
    seen.has_value_triplet = count_bits(values & (hand.thrice | hand.melded))
    dora, kinds = hand.han, view.dora_kinds & hand.once
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        dora += view.dora[kind] * copies_among(hand, 1 << kind)
    seen.dora, seen.lone_dora = dora, count_bits(lone & (view.dora_kinds | hand.reds))
    seen.beside_dora = _copies(decision, hand, view.dora_kinds & hand.accepted, False)
    seen.pairs, seen.honour_pairs = count_bits(pairs), count_bits(pairs & HONORS)
    seen.value_pairs = count_bits(pairs & values)
    seen.lone_values = _copies(decision, hand, lone & values, False)
    seen.lone_honours = count_bits(lone & HONORS)
    seen.lone_terminals, seen.lone_twos = count_bits(lone & TERMINALS), count_bits(lone & TWOS)
    seen.lone_middles = count_bits(lone & NUMBERS & ~TERMINALS & ~TWOS)
    inner = hand.once & NUMBERS & ~TERMINALS
    seen.two_sided = count_bits(inner & inner >> 1 & (hand.accepted << 1 | hand.accepted >> 2))


@step
def _see_strays(hand: Record, seen: Record) -> None:
    seen.twin_runs = hands.has_twin_runs(hand)
    seen.orphan_tiles = min(hands.strays(hand, ORPHANS), MOST_STRAYS)
    seen.off_suit = min(hands.off_suit(hand), MOST_STRAYS)
    seen.outside_strays = min(hands.strays(hand, MIDDLES), MOST_STRAYS)


@routine
def see_hand(decision: Record, hand: Record, node: Record, seen: Record, lookups: Lookups) -> int:
    """Fill `seen`, which has the network's features. Returns its aim, if it is to open."""
    count_reach(decision, hand)
    _see_closed_ways(decision, hand, seen)
    _see_speed(decision, hand, seen)
    _see_shape(decision, hand, seen)
    _see_strays(hand, seen)
    look_ahead(decision, hand, seen, lookups)
    # Only so much of its own safe tiles is left for a riichi that is yet to come.
    kept, usual = decision.forecast.kept[0, NEW_RIICHI], decision.forecast.usual[0, NEW_RIICHI]
    seen.exposure = node.exposure[AS_IT_IS]
    seen.later_exposure = kept * node.exposure[NEW_RIICHI] + usual * node.exposure[USUAL]
    return _see_open_ways(decision, hand, seen)
