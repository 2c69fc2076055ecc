"""Counts as bots and training loops hold them: any container, any shape, any type of number."""

from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from handtables.errors import InputError
from handtables.support.columns import array_of
from handtables.tiles.rules import COPIES, KINDS

Array = NDArray[Any]


def _from_arrow(column: pa.Array | pa.ChunkedArray) -> Any:
    """Sound rows of integers are left to the reader of columns, which copies nothing."""
    if pa.types.is_primitive(column.type) and not pa.types.is_null(column.type):
        return column.to_numpy(zero_copy_only=False)
    inner = (
        None if pa.types.is_dictionary(column.type) else getattr(column.type, "value_type", None)
    )
    if inner is not None and (column.null_count or pa.types.is_floating(inner)):
        return column.to_pylist()
    return None


def _from_lists(rows: list[Any] | tuple[Any, ...]) -> Array | None:
    first = next((row for row in rows if row is not None), "")
    if isinstance(first, str):
        return None
    with suppress(ValueError, TypeError, OverflowError):
        missing = np.full(np.shape(first), np.nan)
        found = np.array([missing if row is None else row for row in rows])
        return found.astype(float) if found.dtype == object else found
    return None


def numbers_in(given: Any) -> Array | None:
    """An array, with NaN for what is missing. None if this does not hold numbers."""
    if isinstance(given, pl.DataFrame):
        given = array_of(given)
    if isinstance(given, pl.Series):
        if given.dtype == pl.String:
            return None
        given = given.to_arrow(compat_level=pl.CompatLevel.oldest())
    if isinstance(given, pa.Array | pa.ChunkedArray):
        given = _from_arrow(given)
    if isinstance(given, list | tuple):
        given = _from_lists(given)
    if given is None or isinstance(given, str | bytes):
        return None
    # A pandas column of texts would be copied for nothing.
    if (
        getattr(given, "ndim", 0) == 1
        and getattr(getattr(given, "dtype", 0), "kind", "i") not in "iufb"
    ):
        return None
    found = np.asanyarray(given)
    if found.dtype == object and hasattr(given, "to_numpy"):
        with suppress(ValueError, TypeError):
            found = given.to_numpy(float, na_value=np.nan)
    return found if found.dtype.kind in "iufb" and found.shape not in ((), (0,)) else None


def whole_counts(name: str, numbers: Array, marks: bool) -> Array:
    """Integers, 34 to a row. What is not whole is refused, or with `marks` made impossible."""
    if numbers.shape[-1] != KINDS:
        raise InputError(f"an array of {name} has {KINDS} counts a row, not {numbers.shape[-1]}")
    if np.ma.is_masked(numbers):
        raise InputError(f"the array of {name} has masked entries; drop those rows")
    if numbers.dtype.kind != "f":
        return numbers.view(np.uint8) if numbers.dtype == bool else numbers
    is_count = (numbers == np.floor(numbers)) & (abs(numbers) < 1000)
    if not (marks or is_count.all()):
        place = np.argwhere(~is_count)[0].tolist()
        shown = "missing" if np.isnan(value := numbers[tuple(place)]) else value
        raise InputError(f"{name}{place} is {shown}; a count is 0 to {COPIES}")
    return np.where(is_count, numbers, -1).astype(np.int16)
