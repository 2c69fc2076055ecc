"""Counts to shanten, accepted tiles and the best discard, by look-ups in the built tables."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles import rules
from handtables.tiles.rules import COPIES, FULL_HAND, KINDS, MELDS, SHARES
from handtables.tiles.shanten import forms, summaries
from handtables.tiles.shanten.answers import REFUSED
from handtables.tiles.shanten.patterns import LEVELS
from handtables.tiles.shanten.summaries import distance_class

Counts = NDArray[np.uint8]
# One number for each suit: m, p, s and z.
Suits = tuple[int, int, int, int]
# Each tile's live copies in binary: a mask of tiles for each digit.
Live = tuple[int, int, int]

ORPHANS = sum(1 << tile for tile in rules.ORPHANS)
PLACES = tuple(LEVELS**rank for rank in range(9))
SHARE_COUNT = len(SHARES)

# For eight counts in one word, a byte each.
THREE_IN_EACH, ABOVE_SEVEN = 0x0303030303030303, ~0x0707070707070707
EVEN_BYTES, EVEN_BYTE_PAIRS = 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF

# The columns that `analyze` fills.
REGULAR, SEVEN_PAIRS, THIRTEEN_ORPHANS, DISCARD, ACCEPTED, UKEIRE = range(6)


class Summaries(NamedTuple):
    """What shanten takes. The first three are indexed by key."""

    characters: NDArray[np.uint32]
    numbers: NDArray[np.uint32]
    honors: NDArray[np.uint32]
    merged: NDArray[np.uint8]  # [left, right]
    shanten: NDArray[np.int8]  # [melds, left, right]


class Masks(NamedTuple):
    """What accepted tiles take beside the summaries."""

    first_keys: NDArray[np.int64]  # by suit: where its keys begin in `rows`
    rows: NDArray[np.int32]
    accepted: NDArray[np.int16]  # [row, share]
    shares: NDArray[np.int16]  # [melds, own class, class of the rest]
    in_play: int


_seven_pairs, _thirteen_orphans = step(forms.seven_pairs), step(forms.thirteen_orphans)


@step
def keys_of(hand: NDArray[Any]) -> tuple[bool, Suits]:
    """Whether every count is 0 to 4, and the four suits' keys."""
    m, p, s, z, out_of_range = 0, 0, 0, 0, False
    for tile in range(KINDS):
        out_of_range |= (hand[tile] < 0) | (hand[tile] > COPIES)
    for rank in range(8, -1, -1):
        m = LEVELS * m + word(hand[rank])
        p = LEVELS * p + word(hand[9 + rank])
        s = LEVELS * s + word(hand[18 + rank])
    for rank in range(6, -1, -1):
        z = LEVELS * z + word(hand[27 + rank])
    return not out_of_range, (m, p, s, z)


@step
def _summaries(keys: Suits, tables: Summaries) -> Suits:
    # Unsigned, which spares the test for a negative index.
    return (
        word(tables.characters[np.uint32(keys[0])]),
        word(tables.numbers[np.uint32(keys[1])]),
        word(tables.numbers[np.uint32(keys[2])]),
        word(tables.honors[np.uint32(keys[3])]),
    )


@step
def _total(suits: Suits) -> int:
    return suits[0] + suits[1] + suits[2] + suits[3]


@step
def _toward(melds: int, suits: Suits, tables: Summaries) -> tuple[int, int, int]:
    """Shanten by form, for any number of tiles that are to become so many melds and a pair."""
    m, p, s, z = suits
    left = tables.merged[distance_class(m), distance_class(p)]
    right = tables.merged[distance_class(s), distance_class(z)]
    regular, hand = word(tables.shanten[melds, left, right]), _total(suits)
    if melds < MELDS:
        return regular, REFUSED, REFUSED
    return (
        regular,
        _seven_pairs(summaries.kinds(hand), summaries.pairs(hand)),
        _thirteen_orphans(summaries.orphan_kinds(hand), summaries.orphan_pairs(hand)),
    )


@step
def _by_form(suits: Suits, tables: Summaries) -> tuple[int, int, int]:
    """REFUSED for a form that does not apply, and for all if the size is wrong."""
    tiles = summaries.tiles(_total(suits))
    if tiles > FULL_HAND or tiles % 3 == 0:
        return REFUSED, REFUSED, REFUSED
    return _toward(tiles // 3, suits, tables)


@step
def shanten_toward(melds: int, keys: Suits, tables: Summaries) -> int:
    return min(_toward(melds, _summaries(keys, tables), tables))


@step
def shanten_of(keys: Suits, tables: Summaries) -> int:
    return min(_by_form(_summaries(keys, tables), tables))


@kernel
def shanten(hands: NDArray[Any], tables: Summaries, out: NDArray[np.int8]) -> None:
    for row in range(len(hands)):
        in_range, keys = keys_of(hands[row])
        out[row] = shanten_of(keys, tables) if in_range else REFUSED


@step
def _joined(lanes: int, place: int, width: int) -> int:
    """Each lane of `width` bits plus `place` times the next."""
    return lanes * (place + (1 << width)) >> width


@step
def _key_of_bytes(eight: int) -> int:
    """The key of eight counts in one little-endian word: by twos, by fours, then all."""
    twos = _joined(eight, PLACES[1], 8) & EVEN_BYTES
    fours = _joined(twos, PLACES[2], 16) & EVEN_BYTE_PAIRS
    return _joined(fours, PLACES[4], 32)


@step
def _above_four(eight: int) -> int:
    """Adding 3 carries a count of 5 to 7 into the bits that a count of 8 or more has."""
    return (eight | eight + THREE_IN_EACH) & ABOVE_SEVEN


@kernel
def shanten_of_bytes(
    hands: Counts, eights: NDArray[np.int64], tables: Summaries, out: NDArray[np.int8]
) -> None:
    """`shanten` for rows of 34 adjacent bytes. `eights[row, i]` is the word at byte i of a row."""
    for row in range(len(hands)):
        # The honours' word starts a byte early, at 9s, to stay inside the row.
        m, p, s, z = eights[row, 0], eights[row, 9], eights[row, 18], eights[row, 26]
        nine_m, nine_p, nine_s = hands[row, 8], hands[row, 17], hands[row, 26]
        too_many = _above_four(m) | _above_four(p) | _above_four(s) | _above_four(z)
        if too_many or max(nine_m, nine_p) > COPIES:
            out[row] = REFUSED
            continue
        keys = (
            _key_of_bytes(m) + PLACES[8] * nine_m,
            _key_of_bytes(p) + PLACES[8] * nine_p,
            _key_of_bytes(s) + PLACES[8] * nine_s,
            _key_of_bytes(z >> 8),
        )
        out[row] = shanten_of(keys, tables)


@step
def _suit_accepted(melds: int, suit: int, key: int, own: int, rest: int, masks: Masks) -> int:
    """`own` is the suit's class, and `rest` that of the three others together."""
    shares = masks.shares[np.uint8(melds), np.uint8(own), np.uint8(rest)]
    row, accepted = np.uint32(masks.rows[np.uint32(masks.first_keys[suit] + key)]), np.int16(0)
    for share in range(SHARE_COUNT):
        accepted |= masks.accepted[row, share] & np.int16(-has_bit(shares, share))
    return word(accepted) << 9 * suit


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
    suits = _summaries(keys, tables)
    by_form = _toward(melds, suits, tables)
    least, accepted = min(by_form), 0
    if by_form[REGULAR] == least:
        accepted |= _regular_accepted(melds, keys, suits, tables, masks)
    if by_form[SEVEN_PAIRS] == least:
        lacks_kinds = summaries.kinds(_total(suits)) < forms.PAIRS_NEEDED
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
def with_copies(keys: Suits, tile: int, more: int) -> Suits:
    """The keys after drawing (1) or discarding (-1) a tile."""
    suit, change = tile // 9, more * PLACES[tile % 9]
    m, p, s, z = keys
    return (
        m + change * (suit == 0),
        p + change * (suit == 1),
        s + change * (suit == 2),
        z + change * (suit == 3),
    )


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

    Of two that are as good, one in the mask `red` is kept.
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
        if ukeire > best[2] or (ukeire == best[2] and has_bit(red, best[0]) > has_bit(red, tile)):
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
            by_form = _by_form(_summaries(keys, tables), tables)
        if by_form[REGULAR] != REFUSED:
            best = best_discard(keys, hands[row], outside[row], reds[row], tables, masks)
        out[REGULAR, row], out[SEVEN_PAIRS, row], out[THIRTEEN_ORPHANS, row] = by_form
        out[DISCARD, row], out[ACCEPTED, row], out[UKEIRE, row] = best
