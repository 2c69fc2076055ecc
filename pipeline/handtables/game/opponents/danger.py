"""Each tile's chance to deal in against each opponent, what that would cost, and why."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from handtables.game.opponents import measures, waits
from handtables.game.opponents.measures import POINTS, READY, WAIT_WEIGHTS, Measured
from handtables.game.opponents.reading import Seen, Sight, whole_set
from handtables.game.opponents.waits import Floats, Words
from handtables.game.safety import NUMBERS, half_suji, shut_off
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.points import COUNTER
from handtables.tiles.scoring.yaku import CHARACTERS, HONORS

_BITS, _FEW = 1 << np.arange(KINDS), np.arange(3)[:, None]


class Danger(NamedTuple):
    """A row for each opponent in the order of play, and a column for each kind."""

    ready: Floats  # one for each opponent
    if_ready: Floats
    points: Floats

    @property
    def deal_in(self) -> Floats:
        return self.ready[:, None] * self.if_ready

    @property
    def total(self) -> Floats:
        """By kind: the chance to deal in to any opponent."""
        found: Floats = 1 - (1 - self.deal_in).prod(0)
        return found


def ready_of(sight: Sight, seat: Seen, measured: Measured) -> float:
    if seat.in_riichi:
        return 1.0
    is_facing = any(other.in_riichi for other in sight.seats)
    return measured[READY].item(measures.ready_cell(seat, is_facing))


def danger_of(sight: Sight, measured: Measured) -> Danger:
    others, dora = sight.seats[1:], sight.dora
    facts = np.array([waits.facts_of(other, dora) for other in others])
    weights = measured[WAIT_WEIGHTS].take([other.state for other in others], 0)
    ready, costs, counters = [], [], COUNTER * len(others) * sight.counters
    for other in others:
        ready.append(ready_of(sight, other, measured))
        hand, dealer, kans, _, shown = measures.points_cell(other, dora, measures.ON_PLAIN)
        costs.append(measured[POINTS][hand, dealer, kans, :, shown])
    won_on = np.full(KINDS, measures.ON_PLAIN)
    won_on.put(dora, measures.ON_DORA)
    points = np.array(costs).take(won_on, 1) + counters
    return Danger(np.array(ready), waits.chances(facts, sight.unseen[None], weights), points)


def _reasons(other: Seen, by_unseen: list[int], absent: int) -> dict[str, int]:
    """Each with the kinds that it holds for. A kind takes the first."""
    safe, flush, (gone, last, two, *_) = other.safe, other.flush, by_unseen
    suji = shut_off(safe, 0)
    return {
        "not in this game": absent,
        "in their river": other.river,
        "passed since the riichi": other.passed * other.in_riichi,
        "passed since their last discard": other.passed,
        "passed since their hand changed": other.stale * (not other.in_riichi),
        "the last honour": HONORS & gone,
        "an honour, one unseen": HONORS & last,
        "an honour, two unseen": HONORS & two,
        "a live honour": HONORS,
        "in no run": CHARACTERS * bool(absent),
        "outside a flush": ~flush * bool(flush),
        "suji of the riichi tile": suji & half_suji(other.last) * other.in_riichi,
        "suji": suji,
        "behind a wall": shut_off(safe, gone),
        "one-chance": shut_off(safe, gone | last),
        "half suji": half_suji(safe),
        "in their flush": flush,
        "outside an early discard": _outside(other.early),
        "not suji": NUMBERS,
    }


def _outside(discards: int) -> int:
    """The 1 to 3 that lie one or two below these numbers, and the 7 to 9 that lie above."""
    return _LOW & (discards >> 1 | discards >> 2) | _LOW << 6 & (discards << 1 | discards << 2)


_LOW = sum(0b111 << 9 * suit for suit in range(3))
_PLAIN = list(_reasons(Seen(0, 0), [0] * 3, 0))
REASONS = (*_PLAIN, *(f"{reason}; dora" for reason in _PLAIN))
_PROVED = _PLAIN.index("passed since their last discard")


def reasons_of(sight: Sight) -> Words:
    """Places in REASONS, as [opponent, kind]."""
    by_unseen, absent = ((sight.unseen == _FEW) @ _BITS).tolist(), _absent(len(sight.seats))
    masks = np.array([[*_reasons(other, by_unseen, absent).values()] for other in sight.seats[1:]])
    places: Words = (masks[:, None] & _BITS[:, None]).astype(bool).argmax(2)
    for row, kind in product(range(len(places)), set(sight.dora)):
        places[row, kind] += len(_PLAIN) * (places.item(row, kind) > _PROVED)
    return places


@cache
def _absent(players: int) -> int:
    return int((whole_set(players) == 0) @ _BITS)
