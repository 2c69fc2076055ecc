"""Writing columns of mpsz inside a kernel."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from handtables.game.moves import CLOSED_KAN
from handtables.game.state import Record
from handtables.game.state_kernel import add, kind_of, meld_size, tile_at, type_of
from handtables.support.bits import not_negative, word
from handtables.support.jit import routine, step
from handtables.tiles.encoding import HIDDEN, NAMES, RED, TILES
from handtables.tiles.rules import COPIES

Bytes = NDArray[np.uint8]

ONE, SPACE, OPEN, CLOSED = ord("1"), ord(" "), (ord("["), ord("]")), (ord("("), ord(")"))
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
def _put(text: Bytes, end: int, byte: int) -> int:
    """Like `_put_suit`, it returns the new end."""
    text[not_negative(end)] = byte
    return end + 1


@step
def _put_suit(text: Bytes, start: int, counts: Bytes, suit: int) -> int:
    """`counts` has each kind's tiles, and then how many of each suit's fives are red."""
    end = start
    for rank in range(9 if suit < 3 else 7):
        at, digit = not_negative(end), ONE + rank
        # Always four, of which only so many count: that spares an unforeseeable branch.
        text[at] = text[at + 1] = text[at + 2] = text[at + 3] = digit
        for red in range(min(word(counts[RED + suit]), COPIES) if rank == 4 and suit < 3 else 0):
            text[at + red] = DIGITS[RED]
        end += min(word(counts[9 * suit + rank]), COPIES)
    text[end] = LETTERS[9 * suit]
    return end + (end > start)


@routine
def _put_sorted(text: Bytes, end: int, counts: Bytes) -> int:
    end = _put_suit(text, _put_suit(text, end, counts, 0), counts, 1)
    return _put_suit(text, _put_suit(text, end, counts, 2), counts, 3)


@step
def put_counts(texts: Texts, column: int, row: int, counts: Bytes) -> None:
    start = word(texts.offsets[column, row])
    texts.offsets[column, row + 1] = _put_sorted(texts.data[column], start, counts)


@step
def put_list(texts: Texts, column: int, row: int, tiles: Bytes, count: int) -> None:
    text, end = texts.data[column], word(texts.offsets[column, row])
    for at in range(count):
        end = _put(text, _put(text, end, DIGITS[tiles[at]]), LETTERS[tiles[at]])
    texts.offsets[column, row + 1] = end


@routine
def put_hand(texts: Texts, column: int, row: int, own: Record, spare: Bytes) -> None:
    """A player's concealed tiles and melds. `spare` is room for a row of counts."""
    text = texts.data[column]
    end = _put_sorted(text, word(texts.offsets[column, row]), own.held)
    for at in range(own.meld_count):
        meld = word(own.melds[at])
        for tile in range(TILES):
            spare[tile] = 0
        for which in range(meld_size(meld)):
            add(spare, tile_at(meld, which), 1)
        opening, closing = CLOSED if type_of(meld) == CLOSED_KAN else OPEN
        end = _put(text, _put(text, end, SPACE), opening)
        end = _put(text, _put_suit(text, end, spare, kind_of(tile_at(meld, 0)) // 9), closing)
    texts.offsets[column, row + 1] = end
