"""mpsz bytes to counts. The kernel only marks a bad row; `tiles.hand` words the cause."""

import numpy as np
from numpy.typing import NDArray

from handtables.support.jit import kernel, step

Counts = NDArray[np.uint8]

# The first count of a bad row. No look-up takes it.
BAD = 255
ZERO, LOWER_CASE = ord("0"), 32
OPEN, CLOSE, OPEN_KAN, CLOSE_KAN = b"[]()"
M, P, S, Z = b"mpsz"
SPACE, TAB, RETURN, NEWLINE = b" \t\r\n"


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
def _read(text: Counts, concealed: Counts, called: Counts, is_hand: bool) -> int:
    """Add up the tiles. Returns the number of melds, or -1 for bad text.

    The text is read backwards, so that each digit comes after its suit.
    """
    # Inside a meld, `opener` is the bracket that must begin it.
    suit, has_digit, opener, melds = -1, True, 0, 0
    size, kinds, lowest = 0, 0, 0
    for position in range(len(text) - 1, -1, -1):
        byte = int(np.int64(text[position]))
        if ZERO <= byte <= ZERO + 9:
            digit = byte - ZERO
            if suit < 0 or (suit == 3 and not 1 <= digit <= 7):
                return -1
            tile, has_digit = 9 * suit + (digit - 1 if digit else 4), True
            held = called if opener else concealed
            if held[tile] == 4:
                return -1
            held[tile] += 1
            if opener:
                size, kinds, lowest = size + 1, kinds | 1 << tile, min(lowest, tile)
        elif byte in (SPACE, TAB, RETURN, NEWLINE):
            continue
        elif not has_digit:
            return -1
        elif _suit(byte) >= 0:
            suit, has_digit = _suit(byte), False
        elif byte in (CLOSE, CLOSE_KAN) and not opener:
            opener = OPEN if byte == CLOSE else OPEN_KAN
            suit, size, kinds, lowest = -1, 0, 0, 34
        elif opener and byte == opener and size:
            if is_hand and not (_is_meld(size, kinds, lowest) and (byte == OPEN or size == 4)):
                return -1
            suit, opener, melds = -1, 0, melds + 1
        else:
            return -1
    return melds if has_digit and not opener else -1


@step
def _fits_the_set(concealed: Counts, outside: Counts, players: int) -> bool:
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
        melds = _read(text, concealed[row], outside[row], True) if len(text) <= limit else -1
        if melds > 0:
            size = 3 * melds
            for tile in range(34):
                size += concealed[row, tile]
            if size > 14 or not _fits_the_set(concealed[row], outside[row], players):
                melds = -1
        if melds < 0:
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
            or _read(text, outside[row], outside[row], False) < 0
            or not _fits_the_set(concealed[row], outside[row], players)
        ):
            concealed[row, 0] = BAD
