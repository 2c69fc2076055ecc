"""Writing columns of mpsz inside a kernel."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from handtables.logs.events import HIDDEN, NAMES, RED
from handtables.support.bits import word
from handtables.support.jit import routine, step
from handtables.tiles.rules import KINDS

Bytes = NDArray[np.uint8]

DIGITS, LETTERS = (np.array([ord(name[at]) for name in NAMES[:HIDDEN]], np.uint8) for at in (0, 1))
# No river or list of seen tiles is longer.
LONGEST = 200


class Texts(NamedTuple):
    """Each column's rows are written in order."""

    data: Bytes  # [column, byte]
    offsets: NDArray[np.int32]  # [column, row]

    @staticmethod
    def room(columns: int, rows: int) -> "Texts":
        offsets = np.zeros((columns, rows + 1), np.int32)
        return Texts(np.empty((columns, LONGEST * rows), np.uint8), offsets)

    def column(self, number: int, is_known: NDArray[np.bool_] | None = None) -> pa.Array:
        offsets = self.offsets[number]
        buffers = map(pa.py_buffer, (offsets, self.data[number, : offsets[-1]].copy()))
        known = None if is_known is None else pa.array(is_known).buffers()[1]
        return pa.StringArray.from_buffers(len(offsets) - 1, *buffers, known)


@step
def put(text: Bytes, end: int, byte: int) -> int:
    """Like the others here, it returns the new end."""
    text[end] = byte
    return end + 1


@routine
def put_sorted(text: Bytes, end: int, counts: Bytes) -> int:
    """`counts` has each kind's tiles, and then how many of each suit's fives are red."""
    for suit in range(4):
        start = end
        for tile in range(9 * suit, min(9 * suit + 9, KINDS)):
            # Always four, of which only so many count: that spares an unforeseeable branch.
            text[end] = text[end + 1] = text[end + 2] = text[end + 3] = DIGITS[tile]
            if tile % 9 == 4 and suit < 3:
                for red in range(counts[RED + suit]):
                    text[end + red] = DIGITS[RED]
            end += word(counts[tile])
        text[end] = LETTERS[9 * suit]
        end += end > start
    return end


@step
def put_in_order(text: Bytes, end: int, tiles: Bytes, count: int) -> int:
    for at in range(count):
        end = put(text, put(text, end, DIGITS[tiles[at]]), LETTERS[tiles[at]])
    return end
