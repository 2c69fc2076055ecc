"""Changing a hand of the search, and judging it at a glance."""

from handtables.game.state import Record
from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import routine, step
from handtables.tiles import melds
from handtables.tiles.melds import RUN, TRIPLET
from handtables.tiles.rules import KINDS, MELDS
from handtables.tiles.scoring.yaku import CHARACTERS, HONORS, ONES, ORPHANS
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.held_kernel import Held, with_kind, without_kind
from handtables.tiles.shanten.ukeire_kernel import Live, shanten_and_accepted, ukeire_of

_with_meld = step(melds.with_meld)
# A kind that has just been discarded keeps so much of its risk.
REPEATED = 0.15


@step
def held_of(hand: Record) -> Held:
    return Held(
        (hand.m, hand.p, hand.s, hand.z), hand.once, hand.twice, hand.thrice, hand.four_times
    )


@step
def hold(hand: Record, held: Held) -> None:
    (hand.m, hand.p, hand.s, hand.z), hand.once, hand.twice, hand.thrice, hand.four_times = held


@step
def live_of(setting: Record, hand: Record, kind: int) -> int:
    return word(setting.unseen[kind]) - has_bit(hand.gained, kind) - has_bit(hand.again, kind)


@step
def _gain(hand: Record, kind: int) -> None:
    hand.again |= hand.gained & 1 << kind
    hand.gained |= 1 << kind
    hand.depth += 1


@step
def draw(hand: Record, kind: int) -> None:
    hold(hand, with_kind(held_of(hand), kind))
    _gain(hand, kind)


@step
def discard(hand: Record, kind: int) -> None:
    """A red five goes last."""
    is_red = has_bit(hand.reds & ~hand.twice, kind)
    hand.reds, hand.han = hand.reds & ~(is_red << kind), hand.han - is_red
    hold(hand, without_kind(held_of(hand), kind))
    hand.dropped |= 1 << kind


@step
def call(setting: Record, hand: Record, kind: int, one: int, other: int) -> None:
    """With two of its own."""
    hold(hand, without_kind(without_kind(held_of(hand), one), other))
    _gain(hand, kind)
    hand.melds = _with_meld(hand.melds, TRIPLET if one == other else RUN, min(kind, one, other))
    hand.melded |= 1 << kind | 1 << one | 1 << other
    hand.runs, hand.is_open, hand.sets = hand.runs | (one != other), 1, hand.sets - 1
    hand.reds &= hand.once
    hand.han += setting.dora[kind] + setting.dora[one] + setting.dora[other]


@step
def copies_among(hand: Record, kinds: int) -> int:
    return (
        count_bits(hand.once & kinds)
        + count_bits(hand.twice & kinds)
        + count_bits(hand.thrice & kinds)
        + count_bits(hand.four_times & kinds)
    )


@step
def _of_nine(hand: Record) -> int:
    """The most that it has of the nine tiles of a straight, or of one run in three colours."""
    owned, most = hand.once | hand.melded, 0
    for first in range(7):
        most = max(most, count_bits(owned & ONES * 0b111 << first))
    for suit in range(3):
        most = max(most, count_bits(owned & CHARACTERS << 9 * suit))
    return most


@step
def _strays(hand: Record, kinds: int) -> int:
    """Its tiles of these kinds. One in a meld can never go."""
    return KINDS if hand.melded & kinds else copies_among(hand, kinds)


@step
def _off_suit(hand: Record) -> int:
    least = KINDS
    for suit in range(3):
        least = min(least, _strays(hand, ~(HONORS | CHARACTERS << 9 * suit)))
    return least


@step
def _promise(setting: Record, hand: Record) -> int:
    """It rises with a dora, and with a step toward a yaku that is near."""
    dora = word(hand.han) + copies_among(hand, setting.dora_kinds)
    near = (
        max(3 - _strays(hand, ORPHANS), 0)
        + max(_of_nine(hand) - 6, 0)
        + max(3 - _off_suit(hand), 0)
    )
    values = count_bits(setting.values & hand.twice) + count_bits(setting.values & hand.thrice)
    twins = hand.twice & hand.twice >> 1 & hand.twice >> 2 & ~HONORS != 0
    return 2 * dora + near + values + word(twins)


@step
def may_have_yaku(setting: Record, hand: Record, shanten: int) -> bool:
    """Of a hand that has just called. It will discard so many tiles before it wins."""
    spare, pairs = shanten + 1, count_bits(hand.twice) + MELDS - word(hand.sets)
    return bool(
        setting.values & (hand.twice | hand.melded)
        or (setting.open_tanyao and _strays(hand, ORPHANS) <= spare)
        or _off_suit(hand) <= spare
        or (not hand.runs and pairs > MELDS)
        or _of_nine(hand) >= 8
    )


@routine
def survey(setting: Record, hand: Record, live: Live, lookups: Lookups) -> None:
    """A furiten wait counts half."""
    keys = held_of(hand).keys
    hand.shanten, hand.accepted = shanten_and_accepted(
        hand.sets, keys, hand.once, hand.twice, lookups.summaries, lookups.masks
    )
    taken = count_bits(hand.accepted & hand.gained) + count_bits(hand.accepted & hand.again)
    is_furiten = hand.shanten == 0 and hand.accepted & (setting.furiten | hand.dropped) != 0
    hand.ukeire, hand.promise = (
        ukeire_of(hand.accepted, live) - taken >> is_furiten,
        _promise(setting, hand),
    )


@step
def exposure_of(setting: Record, hand: Record, table: int) -> float:
    """How many mean throws a fold risks, if it goes from the safest tile on."""
    total, needed, each = 0.0, setting.needed[0], setting.needed[1]
    for at in range(KINDS):
        kind = word(setting.safest[table, at])
        if has_bit(hand.once, kind):
            is_repeated = table == 0 and has_bit(hand.dropped, kind)
            total += needed * setting.risks[table, kind] * (REPEATED if is_repeated else 1)
            for _ in range(copies_among(hand, 1 << kind)):
                needed *= each
    return total
