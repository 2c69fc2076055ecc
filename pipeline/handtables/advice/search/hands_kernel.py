"""Changing a hand of the search, and judging it at a glance."""

from handtables.advice.outlook import AS_IT_IS, NEW_RIICHI, USUAL
from handtables.game.safety import NUMBERS
from handtables.game.state import Record
from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import routine, step
from handtables.support.lanes import Floats
from handtables.tiles import melds
from handtables.tiles.melds import RUN, TRIPLET
from handtables.tiles.rules import KINDS, MELDS
from handtables.tiles.scoring.yaku import CHARACTERS, HONORS, ONES, ORPHANS
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.held_kernel import Held, with_kind, without_kind
from handtables.tiles.shanten.lookup_kernel import Suits, forms_toward, summaries_of
from handtables.tiles.shanten.ukeire_kernel import shanten_and_accepted, ukeire_of

_with_meld = step(melds.with_meld)
# The tiles of a straight, or of one run in three colours.
NINE = 9
# From so many of its kinds on, a hand may go for thirteen orphans.
NINE_KINDS = 9
RUN_STARTS = ONES * 0b1111111


@step
def held_of(hand: Record) -> Held:
    return Held(
        (hand.m, hand.p, hand.s, hand.z), hand.once, hand.twice, hand.thrice, hand.four_times
    )


@step
def hold(hand: Record, held: Held) -> None:
    (hand.m, hand.p, hand.s, hand.z), hand.once, hand.twice, hand.thrice, hand.four_times = held


@step
def live_of(view: Record, hand: Record, kind: int) -> int:
    return word(view.unseen[kind]) - has_bit(hand.gained, kind) - has_bit(hand.again, kind)


@step
def _gain(hand: Record, kind: int) -> None:
    bit, hand.depth = 1 << kind, hand.depth + 1
    if hand.dropped & bit:
        hand.dropped ^= bit & ~hand.dropped_again
        hand.dropped_again &= ~bit
    else:
        hand.again, hand.gained = hand.again | hand.gained & bit, hand.gained | bit


@step
def _drop(hand: Record, kind: int) -> None:
    bit = 1 << kind
    if hand.gained & bit:
        hand.gained ^= bit & ~hand.again
        hand.again &= ~bit
    else:
        hand.dropped_again |= hand.dropped & bit
        hand.dropped |= bit


@step
def draw(hand: Record, kind: int) -> None:
    hold(hand, with_kind(held_of(hand), kind))
    _gain(hand, kind)


@step
def discard(hand: Record, kind: int, red_first: bool) -> None:
    is_red = has_bit(hand.reds if red_first else hand.reds & ~hand.twice, kind)
    hand.reds, hand.han = hand.reds & ~(is_red << kind), hand.han - is_red
    hold(hand, without_kind(held_of(hand), kind))
    _drop(hand, kind)


@step
def call(view: Record, hand: Record, kind: int, one: int, other: int) -> None:
    """With two tiles of the hand."""
    hold(hand, without_kind(without_kind(held_of(hand), one), other))
    _gain(hand, kind)
    hand.melds = _with_meld(hand.melds, TRIPLET if one == other else RUN, min(kind, one, other))
    hand.melded |= 1 << kind | 1 << one | 1 << other
    hand.has_run, hand.is_open, hand.sets = hand.has_run | (one != other), 1, hand.sets - 1
    hand.reds &= hand.once
    hand.han += view.dora[kind] + view.dora[one] + view.dora[other]


@step
def copies_among(hand: Record, kinds: int) -> int:
    return (
        count_bits(hand.once & kinds)
        + count_bits(hand.twice & kinds)
        + count_bits(hand.thrice & kinds)
        + count_bits(hand.four_times & kinds)
    )


@step
def beside(kinds: int) -> int:
    """The numbers that lie next to these."""
    numbers = kinds & NUMBERS
    return (numbers & ~ONES) >> 1 | (numbers & ~(ONES << 8)) << 1


@step
def in_touch(hand: Record) -> int:
    """The kinds that make a pair or a part of a run with one of its tiles."""
    near = hand.once | beside(hand.once)
    return word(near | beside(near))


@step
def of_three_colours(kinds: int) -> int:
    """The most that these have of the nine tiles of that yaku."""
    most = 0
    for first in range(7):
        most = max(most, count_bits(kinds & ONES * 0b111 << first))
    return most


@step
def of_a_straight(kinds: int) -> int:
    most = 0
    for suit in range(3):
        most = max(most, count_bits(kinds & CHARACTERS << 9 * suit))
    return most


@step
def _lacks_of_nine(hand: Record) -> int:
    kinds = hand.once | hand.melded
    return NINE - max(of_three_colours(kinds), of_a_straight(kinds))


@step
def strays(hand: Record, kinds: int) -> int:
    """Its tiles of these kinds. One in a meld can never go."""
    return KINDS if hand.melded & kinds else copies_among(hand, kinds)


@step
def off_suit(hand: Record) -> int:
    least = KINDS
    for suit in range(3):
        least = min(least, strays(hand, ~(HONORS | CHARACTERS << 9 * suit)))
    return least


@step
def has_twin_runs(hand: Record) -> int:
    return word(hand.twice & hand.twice >> 1 & hand.twice >> 2 & RUN_STARTS != 0)


@step
def _promise(decision: Record, hand: Record) -> int:
    view, near = decision.in_view, int(decision.parameters.near_yaku)
    dora = word(hand.han) + copies_among(hand, view.dora_kinds)
    steps = max(near - strays(hand, ORPHANS), 0) + max(near - off_suit(hand), 0)
    steps += max(near - _lacks_of_nine(hand), 0) + has_twin_runs(hand)
    values = view.seats[0].values
    steps += count_bits(values & hand.twice) + count_bits(values & hand.thrice)
    return int(decision.parameters.dora_promise) * dora + steps


@step
def may_have_yaku(view: Record, hand: Record, shanten: int) -> bool:
    """Of a hand that has just called. It will discard so many tiles before it wins."""
    spare, pairs = shanten + 1, count_bits(hand.twice) + MELDS - word(hand.sets)
    return bool(
        view.seats[0].values & (hand.twice | hand.melded)
        or (view.rules.open_tanyao and strays(hand, ORPHANS) <= spare)
        or off_suit(hand) <= spare
        or (not hand.has_run and pairs > MELDS)
        or _lacks_of_nine(hand) <= 1
    )


@routine
def survey(decision: Record, hand: Record, lookups: Lookups) -> None:
    """A furiten wait counts half."""
    hand.shanten, hand.accepted = shanten_and_accepted(
        hand.sets, held_of(hand).keys, hand.once, hand.twice, lookups.summaries, lookups.masks
    )
    taken = count_bits(hand.accepted & hand.gained) + count_bits(hand.accepted & hand.again)
    is_furiten = hand.shanten == 0 and hand.accepted & (decision.furiten | hand.dropped) != 0
    live = decision.live[0], decision.live[1], decision.live[2]
    hand.ukeire = ukeire_of(hand.accepted, live) - taken >> is_furiten
    hand.promise = _promise(decision, hand)


@step
def by_form(sets: int, keys: Suits, lookups: Lookups) -> tuple[int, int, int]:
    return forms_toward(sets, summaries_of(keys, lookups.summaries), lookups.summaries)


@step
def has_nine_kinds(hand: Record) -> bool:
    return count_bits(hand.once & ORPHANS) >= NINE_KINDS


@routine
def distance_of(decision: Record, hand: Record, lookups: Lookups) -> int:
    """How far the search of it is. That is its shanten, if it is nearest to a regular hand.

    Thirteen orphans is so narrow that it counts as near from nine kinds on. Any other hand that is
    two or more from ready often wins the regular way, which a search of its best form never sees.
    """
    regular, pairs, orphans = by_form(hand.sets, held_of(hand).keys, lookups)
    dead = ORPHANS & ~(hand.once | decision.live[0] | decision.live[1] | decision.live[2])
    if has_nine_kinds(hand) and orphans < min(regular, pairs) and not dead:
        return min(orphans, 1)
    return regular if 2 <= min(pairs, orphans) < regular else word(hand.shanten)


@step
def _exposure_of(decision: Record, hand: Record, case: int) -> float:
    """How many mean draws' risk a fold takes, if it goes from the safest tile on.

    A kind that has just passed is safe against today's opponents.
    """
    total, needed = 0.0, 1.0
    for place in range(KINDS):
        kind = word(decision.threats.safest[case, place])
        if has_bit(hand.once, kind):
            has_passed = case == AS_IT_IS and has_bit(hand.dropped, kind)
            total += 0 if has_passed else needed * decision.threats.risks[case, kind]
            for _ in range(copies_among(hand, 1 << kind)):
                needed *= decision.parameters.fold_next
    return total


@step
def note_exposure(decision: Record, hand: Record, exposure: Floats) -> None:
    """Each meld leaves fewer tiles to choose from."""
    for_melds = 1 + decision.parameters.meld_exposure * (MELDS - hand.sets)
    for case in (AS_IT_IS, NEW_RIICHI):
        exposure[case] = for_melds * _exposure_of(decision, hand, case)
    exposure[USUAL] = for_melds
