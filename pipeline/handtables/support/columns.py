"""Columns of hands from lists, NumPy, Polars, pandas or Arrow, in the form that kernels read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from handtables.errors import InputError

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Texts:
    """Row i is the UTF-8 in `data[offsets[i] : offsets[i + 1]]`. A missing row is empty."""

    array: pa.LargeStringArray
    offsets: NDArray[np.int64]
    data: NDArray[np.uint8]

    @staticmethod
    def of(column: pa.Array | pa.ChunkedArray) -> "Texts":
        if isinstance(column, pa.ChunkedArray):
            column = column.cast(pa.large_string())
            column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        array = column.cast(pa.large_string())
        filled = array.fill_null("") if array.null_count else array
        _, offsets, data = filled.buffers()
        ends = np.frombuffer(offsets or bytes(8), np.int64)[filled.offset :][: len(filled) + 1]
        text = np.frombuffer(data or b"", np.uint8)
        # One signature, so one compilation.
        ends.flags.writeable = text.flags.writeable = False
        return Texts(array, ends, text)

    @staticmethod
    def buffers_of(text: str) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        """The data and offsets of one row, without the cost of making a column."""
        data = np.frombuffer(text.encode(errors="replace"), np.uint8)
        offsets = np.array((0, len(data)), np.int64)
        offsets.flags.writeable = False
        return data, offsets

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, row: int) -> str | None:
        text: str | None = self.array[int(row)].as_py()
        return text

    def missing(self) -> NDArray[np.bool_]:
        nulls: NDArray[np.bool_] = self.array.is_null().to_numpy(zero_copy_only=False)
        return nulls


def _integers(hands: NDArray[Any]) -> Integers:
    if hands.dtype.kind not in "iu":
        raise InputError(f"an array of hands holds integers, not {hands.dtype}")
    if np.ma.is_masked(hands):
        raise InputError("the array of hands has masked entries; drop those rows")
    return np.asarray(hands, hands.dtype.newbyteorder("="))


def _rows_of_integers(column: pa.Array | pa.ChunkedArray) -> Integers:
    rows = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    widths, entries = pc.list_value_length(rows).fill_null(-1).to_numpy(), rows.flatten()
    for row in np.flatnonzero(widths < 0):
        raise InputError(f"row {row} is missing")
    for row in np.flatnonzero(widths != widths[0]):
        raise InputError(f"row {row} has {widths[row]} entries and row 0 has {widths[0]}")
    if entries.null_count:
        raise InputError(
            f"row {pc.index(entries.is_null(), True).as_py() // widths[0]} has a missing entry"
        )
    return _integers(entries.to_numpy(zero_copy_only=False).reshape(len(rows), widths[0]))


def array_of(frame: pl.DataFrame) -> NDArray[Any]:
    # By column, which needs none of Polars' threads.
    return np.array([column.to_numpy() for column in frame], ndmin=2).T


def read_hands(hands: object) -> Texts | Integers:
    """A column of strings as `Texts`, or rows of integers as a two-dimensional array."""
    if isinstance(hands, pl.DataFrame):
        return _integers(array_of(hands))
    if getattr(hands, "ndim", 1) == 2:
        return _integers(np.asanyarray(hands))
    if isinstance(hands, pl.Series):
        column = hands.to_arrow(compat_level=pl.CompatLevel.oldest())
    elif isinstance(hands, pa.Array | pa.ChunkedArray):
        column = hands
    elif isinstance(hands, Iterable) and not isinstance(hands, bytes):
        try:
            column = pa.array(hands, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise InputError(
                f"hands must be all strings or all rows of integers: {error}"
            ) from None
    else:
        raise InputError(f"hands must be a string, a column or an array, not {hands!r}")
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if len(column) == column.null_count:
        return Texts.of(pa.nulls(len(column)))
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return Texts.of(column)
    if hasattr(kind, "value_type"):
        return _rows_of_integers(column)
    raise InputError(
        f"hands must be strings or rows of integers, not single values of type {kind}. "
        "Pass one hand of integers as [hand]."
    )
