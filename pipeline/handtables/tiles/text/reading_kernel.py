"""mpsz bytes to counts. The kernel only marks a bad row; `tiles.hand` words the cause."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.jit import kernel, step
from handtables.tiles.melds import CLOSED_KAN, OPEN_KAN, RUN, TRIPLET, with_meld

Counts = NDArray[np.uint8]

# The first count of a bad row. No look-up takes it.
BAD = 255
ZERO, LOWER_CASE = ord("0"), 32
SQUARE, SQUARE_END, ROUND, ROUND_END = b"[]()"
M, P, S, Z = b"mpsz"
SPACE, TAB, RETURN, NEWLINE = b" \t\r\n"
RED_BITS = 8

_with_meld = step(with_meld)


class Read(NamedTuple):
    meld_count: int  # -1 for bad text
    melds: int
    # Red fives, concealed and in melds: see `reds_of`.
    reds: int
    called_reds: int


@step
def _suit(byte: int) -> int:
    letter = byte | LOWER_CASE
    return (
        0 if letter == M else 1 if letter == P else 2 if letter == S else 3 if letter == Z else -1
    )


@step
def _is_meld(size: int, kinds: int, lowest: int) -> bool:
    """`kinds` is the mask of the meld's tiles."""
    if kinds == 1 << lowest:
        return size == 3 or size == 4
    return size == 3 and kinds == 7 << lowest and lowest < 27 and lowest % 9 < 7


@step
def reds_of(reds: int, suit: int) -> int:
    """From a word that counts red fives by suit."""
    return reds >> RED_BITS * suit & (1 << RED_BITS) - 1


@step
def read_text(text: Counts, concealed: Counts, called: Counts, is_hand: bool) -> Read:
    """Add up the tiles. The text is read backwards, so that each digit comes after its suit."""
    bad = Read(-1, 0, 0, 0)
    # Inside a meld, `opener` is the bracket that must begin it.
    suit, has_digit, opener, count, melds = -1, True, 0, 0, 0
    size, kinds, lowest, reds, called_reds = 0, 0, 0, 0, 0
    for position in range(len(text) - 1, -1, -1):
        byte = int(np.int64(text[position]))
        if ZERO <= byte <= ZERO + 9:
            digit = byte - ZERO
            if suit < 0 or (suit == 3 and not 1 <= digit <= 7):
                return bad
            tile, has_digit = 9 * suit + (digit - 1 if digit else 4), True
            held, red = called if opener else concealed, (digit == 0) << RED_BITS * suit
            if held[tile] == 4:
                return bad
            held[tile] += 1
            if opener:
                size, kinds, lowest = size + 1, kinds | 1 << tile, min(lowest, tile)
                called_reds += red
            else:
                reds += red
        elif byte in (SPACE, TAB, RETURN, NEWLINE):
            continue
        elif not has_digit:
            return bad
        elif _suit(byte) >= 0:
            suit, has_digit = _suit(byte), False
        elif byte in (SQUARE_END, ROUND_END) and not opener:
            opener = SQUARE if byte == SQUARE_END else ROUND
            suit, size, kinds, lowest = -1, 0, 0, 34
        elif opener and byte == opener and size:
            if is_hand and not (_is_meld(size, kinds, lowest) and (byte == SQUARE or size == 4)):
                return bad
            kan = OPEN_KAN if byte == SQUARE else CLOSED_KAN
            kind = kan if size == 4 else TRIPLET if kinds == 1 << lowest else RUN
            suit, opener, count, melds = -1, 0, count + 1, _with_meld(melds, kind, lowest)
        else:
            return bad
    return Read(count, melds, reds, called_reds) if has_digit and not opener else bad


@step
def fits_the_set(concealed: Counts, outside: Counts, players: int) -> bool:
    for tile in range(34):
        limit = 0 if players == 3 and 1 <= tile <= 7 else 4
        if concealed[tile] + outside[tile] > limit:
            return False
    return True


@kernel
def read_hands(
    data: Counts,
    offsets: NDArray[np.int64],
    limit: int,
    players: int,
    concealed: Counts,
    outside: Counts,
) -> None:
    """Fill zeroed rows of counts: the concealed tiles, and those of the melds."""
    for row in range(len(concealed)):
        text = data[offsets[row] : offsets[row + 1]]
        melds = read_text(text[:limit], concealed[row], outside[row], True).meld_count
        if melds > 0:
            size = 3 * melds
            for tile in range(34):
                size += concealed[row, tile]
            if size > 14 or not fits_the_set(concealed[row], outside[row], players):
                melds = -1
        if melds < 0 or len(text) > limit:
            concealed[row, 0] = BAD


@kernel
def add_seen(
    data: Counts,
    offsets: NDArray[np.int64],
    limit: int,
    players: int,
    concealed: Counts,
    outside: Counts,
) -> None:
    """Add each row's seen tiles, or its river, to `outside`."""
    for row in range(len(concealed)):
        text = data[offsets[row] : offsets[row + 1]]
        if len(text) and (
            len(text) > limit
            or read_text(text, outside[row], outside[row], False).meld_count < 0
            or not fits_the_set(concealed[row], outside[row], players)
        ):
            concealed[row, 0] = BAD


@kernel
def red_discards(
    data: Counts, offsets: NDArray[np.int64], limit: int, counts: Counts, out: NDArray[np.int64]
) -> None:
    """For each hand, a mask of the fives that it holds only red. `counts` is zeroed room."""
    for row in range(len(out)):
        text = data[offsets[row] : offsets[row + 1]][:limit]
        reds = read_text(text, counts[0, row], counts[1, row], True).reds
        out[row] = 0
        for suit in range(3):
            five = 9 * suit + 4
            out[row] |= (0 < reds_of(reds, suit) == counts[0, row, five]) << five
