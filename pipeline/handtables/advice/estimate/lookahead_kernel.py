"""What a hand's ukeire becomes, if each draw is followed by the widest discard."""

from math import log

from handtables.advice.opponents.measures import AS_OF_EARLIER
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.search.hands_kernel import held_of, in_touch, live_of
from handtables.game.state import Record
from handtables.support.bits import has_bit, lowest_index, without_lowest, zero
from handtables.support.jit import routine, step
from handtables.tiles.rules import KINDS
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.held_kernel import Held, with_kind, without_kind
from handtables.tiles.shanten.lookup_kernel import shanten_toward, with_copies
from handtables.tiles.shanten.ukeire_kernel import shanten_and_accepted, ukeire_of


@routine
def _widest(
    decision: Record, sets: int, held: Held, drawn: int, shanten: int, lookups: Lookups
) -> tuple[int, int, int]:
    """The ukeire, the accepted kinds and the discard. Of equals, one that is no dora goes."""
    if has_bit(held.four_times, drawn) or not decision.in_view.unseen[drawn]:
        return zero(), zero(), drawn
    full, live = with_kind(held, drawn), (decision.live[0], decision.live[1], decision.live[2])
    kinds, best, merit = full.once & ~(1 << drawn), (0, 0, drawn), -1
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        if shanten_toward(sets, with_copies(full.keys, kind, -1), lookups.summaries) == shanten:
            left = without_kind(full, kind)
            accepted = shanten_and_accepted(
                sets, left.keys, left.once, left.twice, lookups.summaries, lookups.masks
            )[1]
            ukeire = max(ukeire_of(accepted, live) - has_bit(accepted, drawn), 0)
            width = 2 * ukeire + 2 - has_bit(decision.in_view.dora_kinds, kind)
            if KINDS * width - decision.kind_order[kind] > merit:
                best, merit = (ukeire, accepted, kind), KINDS * width - decision.kind_order[kind]
    return best


@step
def _offered(decision: Record, kinds: int) -> float:
    """The weighted copies of a wait, as the others discard them to a riichi."""
    total = 0.0
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        offered = decision.threats.offered[AS_OF_EARLIER, RIICHI_STATE, 0, kind]
        total += decision.in_view.unseen[kind] * offered
    return total


@step
def _waits_after(
    decision: Record, sets: int, held: Held, kinds: int, lookups: Lookups
) -> tuple[float, float]:
    """At 1-shanten: the mean logarithms of its waits' copies, as drawn and as offered."""
    copies, drawn, offered = 1e-9, 0.0, 0.0
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        live, (ukeire, waits, _) = (
            decision.in_view.unseen[kind],
            _widest(decision, sets, held, kind, 0, lookups),
        )
        copies, drawn = copies + live, drawn + live * log(1 + ukeire)
        offered += live * log(1 + _offered(decision, waits))
    return drawn / copies, offered / copies


@step
def _see_progress(decision: Record, hand: Record, seen: Record, lookups: Lookups) -> None:
    held, kinds, total = held_of(hand), hand.accepted, 1e-9
    ukeires = logs = waits = rons = 0.0
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        copies = live_of(decision.in_view, hand, kind) * decision.threats.drawn[kind]
        ukeire, accepted, discard = _widest(
            decision, hand.sets, held, kind, hand.shanten - 1, lookups
        )
        total, ukeires, logs = (
            total + copies,
            ukeires + copies * ukeire,
            logs + copies * log(1 + ukeire),
        )
        if hand.shanten == 1:
            waits, rons = logs, rons + copies * log(1 + _offered(decision, accepted))
        elif hand.shanten == 2 and copies > 0:
            left = without_kind(with_kind(held, kind), discard)
            wait, ron = _waits_after(decision, hand.sets, left, accepted, lookups)
            waits, rons = waits + copies * ukeire * wait, rons + copies * ukeire * ron
    seen.next_ukeire, seen.least_next = log(1 + ukeires / total), logs / total
    paths = total if hand.shanten == 1 else ukeires + 1e-9
    seen.wait, seen.wait_offered = waits / paths, rons / paths


@step
def _see_upgrades(decision: Record, hand: Record, seen: Record, lookups: Lookups) -> None:
    kinds, gain = in_touch(hand) & ~hand.accepted if hand.upgrades and hand.shanten <= 2 else 0, 0.0
    while kinds:
        kind, kinds = lowest_index(kinds), without_lowest(kinds)
        wider = _widest(decision, hand.sets, held_of(hand), kind, hand.shanten, lookups)[0]
        gain += live_of(decision.in_view, hand, kind) * max(
            1 - (hand.ukeire + 1) / (wider + 1), 0.0
        )
    seen.upgrades = log(1 + gain)


@routine
def look_ahead(decision: Record, hand: Record, seen: Record, lookups: Lookups) -> None:
    _see_progress(decision, hand, seen, lookups)
    _see_upgrades(decision, hand, seen, lookups)
