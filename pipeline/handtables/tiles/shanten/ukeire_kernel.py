"""Counts to accepted tiles, their live copies and the best discard."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles import encoding
from handtables.tiles.rules import COPIES, KINDS, SHARES
from handtables.tiles.shanten import forms, summaries
from handtables.tiles.shanten.answers import REFUSED
from handtables.tiles.shanten.lookup_kernel import (
    ORPHANS,
    Counts,
    Suits,
    Summaries,
    forms_of,
    forms_toward,
    keys_of,
    shanten_of,
    summaries_of,
    total_of,
    with_copies,
)
from handtables.tiles.shanten.summaries import distance_class

# Each tile's live copies in binary: a mask of tiles for each digit.
Live = tuple[int, int, int]
# A word holds a suit's nine-bit masks for five shares: those without the pair, or those with it.
LANES, LANE = len(SHARES) // 2, 0x1FF
EVERY_EIGHTH, EVERY_NINTH = (sum(1 << gap * lane for lane in range(LANES)) for gap in (8, 9))

# The columns that `analyze` fills.
REGULAR, SEVEN_PAIRS, THIRTEEN_ORPHANS, DISCARD, ACCEPTED, UKEIRE = range(6)

as_discarded = step(encoding.as_discarded)


class Masks(NamedTuple):
    """What accepted tiles take beside the summaries."""

    first_keys: NDArray[np.int64]  # by suit: where its keys begin in `rows`
    rows: NDArray[np.int32]
    accepted: NDArray[np.int64]  # [row, pair]
    shares: NDArray[np.int16]  # [melds, own class, class of the rest]
    in_play: int


@step
def _lanes(bits: int) -> int:
    """Each of the low five bits, widened to a lane. Bit i of copy i lands at 9i."""
    return ((bits & (1 << LANES) - 1) * EVERY_EIGHTH & EVERY_NINTH) * LANE


@step
def _suit_accepted(melds: int, suit: int, key: int, own: int, rest: int, masks: Masks) -> int:
    """`own` is the suit's class, and `rest` that of the three others together."""
    shares = masks.shares[np.uint8(melds), np.uint8(own), np.uint8(rest)]
    row = np.uint32(masks.rows[np.uint32(masks.first_keys[suit] + key)])
    both = masks.accepted[row, 0] & _lanes(shares) | masks.accepted[row, 1] & _lanes(
        shares >> LANES
    )
    return word((both | both >> 9 | both >> 18 | both >> 27 | both >> 36) & LANE) << 9 * suit


@step
def _regular_accepted(
    melds: int, keys: Suits, suits: Suits, tables: Summaries, masks: Masks
) -> int:
    m, p = distance_class(suits[0]), distance_class(suits[1])
    s, z = distance_class(suits[2]), distance_class(suits[3])
    mp, sz = tables.merged[m, p], tables.merged[s, z]
    return (
        _suit_accepted(melds, 0, keys[0], m, tables.merged[p, sz], masks)
        | _suit_accepted(melds, 1, keys[1], p, tables.merged[m, sz], masks)
        | _suit_accepted(melds, 2, keys[2], s, tables.merged[mp, z], masks)
        | _suit_accepted(melds, 3, keys[3], z, tables.merged[mp, s], masks)
    )


@step
def shanten_and_accepted(
    melds: int, keys: Suits, held: int, twice: int, tables: Summaries, masks: Masks
) -> tuple[int, int]:
    """`held` and `twice` mask the tiles with at least one and two copies."""
    suits = summaries_of(keys, tables)
    by_form = forms_toward(melds, suits, tables)
    least, accepted = min(by_form), 0
    if by_form[REGULAR] == least:
        accepted |= _regular_accepted(melds, keys, suits, tables, masks)
    if by_form[SEVEN_PAIRS] == least:
        lacks_kinds = summaries.kinds(total_of(suits)) < forms.PAIRS_NEEDED
        accepted |= (masks.in_play if lacks_kinds else held) & ~twice
    if by_form[THIRTEEN_ORPHANS] == least:
        accepted |= ORPHANS & ~held if twice & ORPHANS else ORPHANS
    return least, accepted


@routine
def accepted_by(
    melds: int, keys: Suits, held: int, twice: int, tables: Summaries, masks: Masks
) -> int:
    """The tiles that lower shanten."""
    return shanten_and_accepted(melds, keys, held, twice, tables, masks)[1]


@step
def copies_of(hand: Counts) -> tuple[int, int, int]:
    """The number of tiles, and masks of those held at least once and at least twice."""
    size, held, twice = 0, 0, 0
    for tile in range(KINDS):
        size += word(hand[tile])
        held |= (hand[tile] >= 1) << tile
        twice |= (hand[tile] >= 2) << tile
    return size, held, twice


@step
def live_copies(concealed: Counts, outside: Counts) -> Live:
    ones, twos, fours = 0, 0, 0
    for tile in range(KINDS):
        live = COPIES - word(concealed[tile]) - word(outside[tile])
        ones |= has_bit(live, 0) << tile
        twos |= has_bit(live, 1) << tile
        fours |= has_bit(live, 2) << tile
    return ones, twos, fours


@step
def ukeire_of(accepted: int, live: Live) -> int:
    ones, twos, fours = live
    return (
        count_bits(accepted & ones)
        + 2 * count_bits(accepted & twos)
        + 4 * count_bits(accepted & fours)
    )


@step
def best_discard(
    keys: Suits, hand: Counts, outside: Counts, red: int, tables: Summaries, masks: Masks
) -> tuple[int, int, int]:
    """The discard, or -1 for a hand about to draw; then the accepted tiles and their ukeire.

    `red` masks the fives that are held only red, which settles a tie.
    """
    size, held, twice = copies_of(hand)
    # A discard is still counted in the hand, so it is not live.
    live = live_copies(hand, outside)
    if size % 3 == 1:
        accepted = accepted_by(size // 3, keys, held, twice, tables, masks)
        return -1, accepted, ukeire_of(accepted, live)
    best, kept = (-1, 0, -1), max(shanten_of(keys, tables), 0)
    for tile in range(KINDS):
        if hand[tile] == 0:
            continue
        after = with_copies(keys, tile, -1)
        if shanten_of(after, tables) > kept:
            continue
        once_left, twice_left = held ^ (hand[tile] == 1) << tile, twice ^ (hand[tile] == 2) << tile
        accepted = accepted_by(size // 3, after, once_left, twice_left, tables, masks)
        ukeire = ukeire_of(accepted, live)
        if ukeire > best[2] or (
            ukeire == best[2] and as_discarded(tile, red) < as_discarded(best[0], red)
        ):
            best = tile, accepted, ukeire
    return best


@kernel
def analyze(
    hands: Counts,
    outside: Counts,
    reds: NDArray[np.int64],
    tables: Summaries,
    masks: Masks,
    out: NDArray[np.int64],
) -> None:
    """Fill `out`, one row for each column above. DISCARD is -1 for a hand about to draw."""
    for row in range(len(hands)):
        in_range, keys = keys_of(hands[row])
        by_form, best = (REFUSED, REFUSED, REFUSED), (-1, 0, -1)
        if in_range:
            by_form = forms_of(summaries_of(keys, tables), tables)
        if by_form[REGULAR] != REFUSED:
            best = best_discard(keys, hands[row], outside[row], reds[row], tables, masks)
        out[REGULAR, row], out[SEVEN_PAIRS, row], out[THIRTEEN_ORPHANS, row] = by_form
        out[DISCARD, row], out[ACCEPTED, row], out[UKEIRE, row] = best
