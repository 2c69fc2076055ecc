"""What the other seats will do for the rest of the round.

Each is a source of danger twice: with its hand as it develops, and in a riichi that it has not yet
declared. A weight says how likely each source is to be ready, at each step, stance and table.
"""

from math import expm1
from typing import NamedTuple

import numpy as np

from handtables.game.advice.course import Course
from handtables.game.advice.graph import (
    ANY_KIND,
    AS_IT_IS,
    DECLARED,
    FREE,
    THIRDS,
    THREATENED,
    Forecast,
)
from handtables.game.opponents import waits
from handtables.game.opponents.measures import FORCED_DISCARD, FREE_DISCARD, SELF_DRAW
from handtables.game.opponents.reading import IN_RIICHI, OPEN
from handtables.game.state import Record
from handtables.support.bits import has_bit
from handtables.support.jit import kernel, step
from handtables.support.lanes import Floats, Lanes, add_to_row, row_of, times
from handtables.tiles.rules import KINDS

# What is known of a hand beyond its melds and turn fades by so much in a turn.
FADING = 0.75
# A second further riichi is not followed; so many turns' chance of one count as there already.
LATER_TURNS = 2.5
# A fold needs its safest held tile with the first chance, and each next with the second.
NEEDED = (0.75, 0.58)
# A riichi that is yet to come will have a longer river, which leaves so much of a fold's risk.
LONGER_RIVER = 0.75
# A hand that is not in riichi can at times keep a drawn tile and throw a safer one, which leaves
# so much of the risk.
SWAPPING = 0.85
# Late in a round the others guard their tiles. A seat that is not in riichi is offered the first
# share of them after its last draw, and the second more for each draw that is left.
GUARDED = (0.55, 0.035)
# A riichi is offered this share at any turn: a seat that has kept its tile back goes on doing so.
KEPT_BACK = 0.88
# How a source wins: on the seat's plain tile or dora, by self-draw, or from a third seat.
ON_PLAIN, ON_DORA, DRAWN, FROM_A_THIRD = range(4)
WAYS = FROM_A_THIRD + 1

# `turn` and `next_turn` are places in the measures, and `ready` is its chance now.
OTHER = np.dtype(
    [(name, "i8") for name in ("calls", "turn", "next_turn", "in_riichi")] + [("ready", "f8")]
)


class Sources(NamedTuple):
    """The other seats as they develop, and then the same in a new riichi."""

    others: Record
    is_facing: bool  # whether any seat is in riichi
    dora_kinds: int
    shares: waits.Floats  # [kind]: of the draws
    chances: waits.Floats  # [source, kind]: to win on it, if ready
    outcomes: Floats  # [stance, source, way]


class Weights(NamedTuple):
    ready: waits.Floats  # [step, stance, table, source]
    tenpai: waits.Floats  # [step, stance, table, other seat]: at an exhaustive draw
    threats: waits.Floats  # [step, stance]: the chances of a further riichi, added up
    risks: waits.Floats  # [table, kind]: a turn from now, from today's opponents and a new riichi
    thirds: waits.Floats  # [table, third, kind]: its share of that third of the draws by risk


@step
def _share(chance: float) -> float:
    return min(max(chance, 0.0), 1.0)


@step
def _declares(course: Course, other: Record, is_facing: int, k: int) -> float:
    return (
        0.0
        if other.in_riichi
        else float(course.declares[is_facing, other.calls, other.next_turn, k])
    )


@step
def _soon(course: Course, sources: Sources, other: Record) -> float:
    """Its part in the next riichi. Any closed hand has some."""
    is_closed = not (other.in_riichi or other.calls)
    return _declares(course, other, int(sources.is_facing), 0) + 1e-9 * is_closed


@step
def _weigh_seat(course: Course, sources: Sources, at: int, part: float, found: Weights) -> None:
    other, count, now = sources.others[at], len(sources.others), int(sources.is_facing)
    surprise = other.ready - course.ready[now, other.calls, other.turn, 0]
    for k in range(len(found.ready)):
        surprise *= FADING
        for stance in (FREE, DECLARED):
            for table in (AS_IT_IS, THREATENED):
                facing = now | stance | table
                cell, declares = (
                    (facing, other.calls, other.next_turn, k),
                    _declares(course, other, facing, k),
                )
                new = _share(part + LATER_TURNS * declares) * table
                ready = _share(course.ready[cell] + surprise) * (1 - new)
                tenpai = new + course.tenpai[cell] * (1 - new)
                found.ready[k, stance, table, at] = max(ready, other.in_riichi)
                found.ready[k, stance, table, count + at] = new
                found.tenpai[k, stance, table, at] = max(tenpai, other.in_riichi)
                found.threats[k, stance] += declares * (1 - table)


@step
def _sort_into_thirds(shares: waits.Floats, table: int, found: Weights) -> None:
    for kind in range(KINDS):
        own, safer = found.risks[0, kind] + table * found.risks[1, kind], 0.0
        for other in range(KINDS):
            risk = found.risks[0, other] + table * found.risks[1, other]
            safer += shares[other] * ((risk < own) | (risk == own) & (other < kind))
        for third in range(THIRDS):
            start, end = THIRDS * safer - third, THIRDS * (safer + shares[kind]) - third
            found.thirds[table, third, kind] = _share(end) - _share(start)


@kernel
def weigh(course: Course, sources: Sources, found: Weights) -> None:
    """`found` is zeroed."""
    count, total = len(sources.others), 1e-300
    for at in range(count):
        total += _soon(course, sources, sources.others[at])
    for at in range(count):
        _weigh_seat(course, sources, at, _soon(course, sources, sources.others[at]) / total, found)
    for source in range(2 * count):
        table = THREATENED if source >= count else AS_IT_IS
        for kind in range(KINDS):
            found.risks[table, kind] += (
                found.ready[1, FREE, table, source] * sources.chances[source, kind]
            )
    for table in (AS_IT_IS, THREATENED):
        _sort_into_thirds(sources.shares, table, found)


@step
def _outcome(sources: Sources, stance: int, source: int, way: int) -> Lanes:
    return row_of(sources.outcomes, (stance * len(sources.chances) + source) * WAYS + way)


@step
def _wins(
    course: Course, sources: Sources, ready: waits.Floats, source: int, way: int, k: int
) -> float:
    """In one go-round. A third seat that is in riichi cannot keep a tile back.

    The seats count as independent, though only one makes the further riichi. So that riichi
    wins somewhat too often, and the shares above were fitted with this in place.
    """
    count, forced = len(sources.others), 0.0
    other = sources.others[source % count]
    state = IN_RIICHI if other.in_riichi or (source >= count and not other.calls) else OPEN
    rates = course.wins[:, state, other.next_turn, k]
    if way == DRAWN:
        return float(ready[source] * rates[SELF_DRAW])
    for third in range(count):
        if third != source % count:
            forced += max(ready[count + third], sources.others[third].in_riichi)
    chosen = count - 1 - forced
    return float(ready[source] * (chosen * rates[FREE_DISCARD] + forced * rates[FORCED_DISCARD]))


@step
def _add_endings(
    course: Course, sources: Sources, ready: waits.Floats, turns: float, cell: int, ahead: Forecast
) -> None:
    """`cell` is the place of a step, a stance and a table."""
    k, stance, total = cell // 4, cell // 2 % 2, 1e-12
    for source in range(len(ready)):
        for way in (DRAWN, FROM_A_THIRD):
            total += turns * _wins(course, sources, ready, source, way, k)
    ahead.ends[cell] = -expm1(-total)
    for source in range(len(ready)):
        for way in (DRAWN, FROM_A_THIRD):
            part = turns * _wins(course, sources, ready, source, way, k) / total
            add_to_row(
                ahead.ended, cell, part * ahead.ends[cell], _outcome(sources, stance, source, way)
            )


@step
def _add_harms(sources: Sources, weights: Weights, k: int, table: int, ahead: Forecast) -> None:
    harms, thrown = (2 * k + table) * (ANY_KIND + 1), (2 * k + table) * (THIRDS + 1)
    for source in range(len(sources.chances)):
        free, declared = (
            weights.ready[k, FREE, table, source],
            weights.ready[k, DECLARED, table, source],
        )
        exposed = 1.0 if table == AS_IT_IS else LONGER_RIVER * (source >= len(sources.others))
        for kind in range(KINDS if free or declared else 0):
            way, chance = has_bit(sources.dora_kinds, kind), sources.chances[source, kind]
            harm, share = (
                times(free * chance, _outcome(sources, FREE, source, way)),
                sources.shares[kind],
            )
            add_to_row(ahead.harms, harms + kind, 1.0, harm)
            add_to_row(ahead.exposed, 2 * k + table, share * exposed, harm)
            forced = _outcome(sources, DECLARED, source, way)
            add_to_row(ahead.thrown, thrown + THIRDS, share * declared * chance, forced)
    for kind in range(KINDS):
        harm = row_of(ahead.harms, harms + kind)
        add_to_row(ahead.harms, harms + ANY_KIND, sources.shares[kind], harm)
        for third in range(THIRDS):
            share = SWAPPING * weights.thirds[table, third, kind]
            add_to_row(ahead.thrown, thrown + third, share, harm)


@step
def _add_the_draw(tenpai: waits.Floats, exhaustive: Floats, ahead: Forecast) -> None:
    """The bits of `ready` are the other seats, from the highest."""
    count = tenpai.shape[-1]
    for row, stance, is_ready in ((0, FREE, 0), (1, FREE, 1), (2, DECLARED, 1)):
        for table in (AS_IT_IS, THREATENED):
            for ready in range(1 << count):
                chance = 1.0
                for at in range(count):
                    own = tenpai[stance, table, at]
                    chance *= own if has_bit(ready, count - 1 - at) else 1 - own
                paid = row_of(exhaustive, (2 * stance + is_ready << count) + ready)
                add_to_row(ahead.drawn, 2 * row + table, chance, paid)


@kernel
def forecast(
    course: Course,
    sources: Sources,
    weights: Weights,
    time: tuple[int, int, int, int],
    further: tuple[float, float],
    exhaustive: Floats,
    ahead: Forecast,
) -> None:
    """Fill `ahead`, which is zeroed. `time` is a timeline and the unseen tiles, and `further` is
    the factor that a further riichi puts on the tiles offered, by stance."""
    (draws, before, after, unseen), count = time, len(sources.others)
    for k in range(draws + 1):
        turns = (after if k == draws else before if k == 0 else count) / count
        ahead.draws[k], ahead.lasting[k] = (k < draws) / (unseen - k), 1 - NEEDED[1] ** (draws - k)
        for stance in (FREE, DECLARED):
            ahead.threats[2 * k + stance] = -expm1(-weights.threats[k, stance] * turns)
            for table in (AS_IT_IS, THREATENED):
                cell = 4 * k + 2 * stance + table
                _add_endings(course, sources, weights.ready[k, stance, table], turns, cell, ahead)
                # The seat's own win comes before another's half of the time.
                offered = (further[stance] if table else 1) * (1 + ahead.ends[cell] / 2)
                late = min(GUARDED[0] + GUARDED[1] * (draws - k), 1)
                share = late if stance == FREE else KEPT_BACK
                ahead.claims[cell] = turns / (unseen - k) * offered * share
        for table in range(2 * (k < draws)):
            _add_harms(sources, weights, k, table, ahead)
    _add_the_draw(weights.tenpai[draws], exhaustive, ahead)
