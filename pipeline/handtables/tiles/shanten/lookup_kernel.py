"""Counts to shanten, accepted tiles and the best discard, by look-ups in the built tables."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.jit import kernel, step

Counts = NDArray[np.uint8]
Keys = tuple[int, int, int, int]

REFUSED = 127

# A pattern's summary is one 32-bit word. These are its fields' lowest bits; adding the four suits'
# words adds every field below the class.
TILES, KINDS, PAIRS, ORPHAN_KINDS, ORPHAN_PAIR, CLASS = 0, 6, 12, 17, 21, 24
# The summary of a key that is no pattern.
TOO_MANY_TILES = 15
ORPHANS = sum(1 << tile for tile in (0, 8, 9, 17, 18, 26, *range(27, 34)))
PLACES = tuple(5**rank for rank in range(9))
THREES, ABOVE_SEVEN = 0x0303030303030303, ~0x0707070707070707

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


@step
def _keys(hands: NDArray[Any], row: int) -> tuple[bool, Keys]:
    """Whether every count is 0 to 4, and the four suits' keys."""
    m, p, s, z, out_of_range = 0, 0, 0, 0, False
    for tile in range(34):
        out_of_range |= (hands[row, tile] < 0) | (hands[row, tile] > 4)
    for rank in range(8, -1, -1):
        m = 5 * m + int(np.int64(hands[row, rank]))
        p = 5 * p + int(np.int64(hands[row, 9 + rank]))
        s = 5 * s + int(np.int64(hands[row, 18 + rank]))
    for rank in range(6, -1, -1):
        z = 5 * z + int(np.int64(hands[row, 27 + rank]))
    return not out_of_range, (m, p, s, z)


@step
def _words(keys: Keys, tables: Summaries) -> Keys:
    return (
        int(np.int64(tables.characters[np.uint32(keys[0])])),
        int(np.int64(tables.numbers[np.uint32(keys[1])])),
        int(np.int64(tables.numbers[np.uint32(keys[2])])),
        int(np.int64(tables.honors[np.uint32(keys[3])])),
    )


@step
def _forms(words: Keys, tables: Summaries) -> tuple[int, int, int]:
    """Shanten by form. REFUSED for a form that does not apply, and for all if the size is wrong."""
    m, p, s, z = words
    total = m + p + s + z
    tiles = total >> TILES & 63
    if tiles > 14 or tiles % 3 == 0:
        return REFUSED, REFUSED, REFUSED
    left, right = tables.merged[m >> CLASS, p >> CLASS], tables.merged[s >> CLASS, z >> CLASS]
    regular = int(np.int64(tables.shanten[tiles // 3, left, right]))
    if tiles < 13:
        return regular, REFUSED, REFUSED
    seven_pairs = 13 - (total >> PAIRS & 31) - min(total >> KINDS & 63, 7)
    thirteen_orphans = 13 - (total >> ORPHAN_KINDS & 15) - min(total >> ORPHAN_PAIR & 7, 1)
    return regular, seven_pairs, thirteen_orphans


@kernel
def shanten(hands: NDArray[Any], tables: Summaries, out: NDArray[np.int8]) -> None:
    for row in range(len(hands)):
        in_range, keys = _keys(hands, row)
        out[row] = min(_forms(_words(keys, tables), tables)) if in_range else REFUSED


@step
def _key_of_bytes(eight: int) -> int:
    """The key of eight counts in one little-endian word: by twos, by fours, then all."""
    twos = eight * (5 + (1 << 8)) >> 8 & 0x00FF00FF00FF00FF
    fours = twos * (25 + (1 << 16)) >> 16 & 0x0000FFFF0000FFFF
    return fours * (625 + (1 << 32)) >> 32


@kernel
def shanten_of_bytes(
    hands: Counts, eights: NDArray[np.int64], tables: Summaries, out: NDArray[np.int8]
) -> None:
    """`shanten` for rows of 34 adjacent bytes. `eights[row, i]` is the word at byte i of a row."""
    for row in range(len(hands)):
        m, p, s, z = eights[row, 0], eights[row, 9], eights[row, 18], eights[row, 26]
        nine_m, nine_p, nine_s = hands[row, 8], hands[row, 17], hands[row, 26]
        # Adding 3 carries a count of 5 to 7 into the bits that a count of 8 or more has.
        spilled = m | p | s | z | m + THREES | p + THREES | s + THREES | z + THREES
        if spilled & ABOVE_SEVEN or max(nine_m, nine_p) > 4:
            out[row] = REFUSED
            continue
        keys = (
            _key_of_bytes(m) + PLACES[8] * nine_m,
            _key_of_bytes(p) + PLACES[8] * nine_p,
            _key_of_bytes(s) + PLACES[8] * nine_s,
            _key_of_bytes(z >> 8),
        )
        out[row] = min(_forms(_words(keys, tables), tables))


@step
def _regular_accepted(keys: Keys, words: Keys, tables: Summaries, masks: Masks) -> int:
    melds = ((words[0] + words[1] + words[2] + words[3]) >> TILES & 63) // 3
    accepted = 0
    for suit in range(4):
        rest = words[(suit + 1) & 3] >> CLASS
        rest = tables.merged[rest, words[(suit + 2) & 3] >> CLASS]
        rest = tables.merged[rest, words[(suit + 3) & 3] >> CLASS]
        shares = masks.shares[melds, words[suit] >> CLASS, rest]
        row = masks.rows[masks.first_keys[suit] + keys[suit]]
        for share in range(10):
            accepted |= (shares >> share & 1) * masks.accepted[row, share] << 9 * suit
    return accepted


@step
def _accepted(keys: Keys, held: int, twice: int, tables: Summaries, masks: Masks) -> int:
    """For a hand about to draw. `held` and `twice` mask its tiles with one and two copies."""
    words = _words(keys, tables)
    forms = _forms(words, tables)
    least, accepted = min(forms), 0
    if forms[REGULAR] == least:
        accepted |= _regular_accepted(keys, words, tables, masks)
    if forms[SEVEN_PAIRS] == least:
        kinds = (words[0] + words[1] + words[2] + words[3]) >> KINDS & 63
        accepted |= (masks.in_play if kinds < 7 else held) & ~twice
    if forms[THIRTEEN_ORPHANS] == least:
        accepted |= ORPHANS & ~held if twice & ORPHANS else ORPHANS
    return accepted


@step
def _without(keys: Keys, tile: int) -> Keys:
    suit, place = tile // 9, PLACES[tile % 9]
    m, p, s, z = keys
    return (
        m - place * (suit == 0),
        p - place * (suit == 1),
        s - place * (suit == 2),
        z - place * (suit == 3),
    )


@step
def _ukeire(accepted: int, concealed: Counts, outside: Counts) -> int:
    live = 0
    for tile in range(34):
        live += (accepted >> tile & 1) * (4 - int(np.int64(concealed[tile] + outside[tile])))
    return live


@kernel
def analyze(
    hands: Counts, outside: Counts, tables: Summaries, masks: Masks, out: NDArray[np.int64]
) -> None:
    """Fill `out`, one row for each column above. DISCARD is -1 for a hand about to draw."""
    for row in range(len(hands)):
        in_range, keys = _keys(hands, row)
        forms = _forms(_words(keys, tables), tables) if in_range else (REFUSED, REFUSED, REFUSED)
        best, best_accepted, best_ukeire = -1, 0, -1
        if forms[REGULAR] != REFUSED:
            size, held, twice = 0, 0, 0
            for tile in range(34):
                size += hands[row, tile]
                held |= (hands[row, tile] >= 1) << tile
                twice |= (hands[row, tile] >= 2) << tile
            if size % 3 == 1:
                best_accepted = _accepted(keys, held, twice, tables, masks)
                best_ukeire = _ukeire(best_accepted, hands[row], outside[row])
            for tile in range(34 if size % 3 == 2 else 0):
                count = hands[row, tile]
                if count == 0:
                    continue
                after = _without(keys, tile)
                if min(_forms(_words(after, tables), tables)) > max(min(forms), 0):
                    continue
                once_left, twice_left = held ^ (count == 1) << tile, twice ^ (count == 2) << tile
                accepted = _accepted(after, once_left, twice_left, tables, masks)
                # The discard is still counted in the hand, so it is not live.
                ukeire = _ukeire(accepted, hands[row], outside[row])
                if ukeire > best_ukeire:
                    best, best_accepted, best_ukeire = tile, accepted, ukeire
        out[REGULAR, row], out[SEVEN_PAIRS, row], out[THIRTEEN_ORPHANS, row] = forms
        out[DISCARD, row], out[ACCEPTED, row], out[UKEIRE, row] = best, best_accepted, best_ukeire
