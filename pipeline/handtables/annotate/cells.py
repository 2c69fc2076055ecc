"""Columns of any Arrow type as plain text, as JSON and as a sheet's values."""

from collections.abc import Callable
from decimal import Decimal

import polars as pl
import pyarrow as pa
from pyarrow import types

from handtables.support.json_text import json_text


def _decoded(column: pa.Array) -> pa.Array:
    return column.dictionary_decode() if types.is_dictionary(column.type) else column


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _is_flat_list(kind: pa.DataType) -> bool:
    is_list = types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind)
    return bool(is_list and (_is_text(kind.value_type) or types.is_integer(kind.value_type)))


def _encoded(values: pl.Series) -> pl.Series:
    objects = pl.DataFrame({"v": values}).to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}")


def _spelled(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return json_text(value)
    return None if value is None else str(value)


def as_text(column: pa.Array) -> pl.Series:
    """Lists and structures become JSON. Null stays null."""
    column = _decoded(column)
    kind = column.type
    if _is_flat_list(kind):
        return _encoded(pl.Series(column)).replace("null", None)
    castable = types.is_primitive(kind) or types.is_decimal(kind) or _is_text(kind)
    if castable and not types.is_duration(kind):
        return pl.Series(column if _is_text(kind) else column.cast(pa.string()))
    return pl.Series([_spelled(value) for value in column.to_pylist()], dtype=pl.String)


def as_values(column: pa.Array, kind: pa.DataType) -> list[object]:
    """Numbers and booleans as such, and all else as text. `column` may only spell its `kind`."""
    kind = kind.value_type if types.is_dictionary(kind) else kind
    readers: dict[Callable[[pa.DataType], bool], Callable[[str], object]] = {
        types.is_integer: int,
        types.is_floating: float,
        types.is_decimal: Decimal,
        types.is_boolean: "true".__eq__,
    }
    read = next((read for fits, read in readers.items() if fits(kind)), str)
    return [None if text is None else read(text) for text in as_text(column)]


def as_json(column: pa.Array) -> pl.Series:
    column = _decoded(column)
    kind, text = column.type, as_text(column)
    if types.is_floating(kind):
        return text.replace(["nan", "-nan", "inf", "-inf"], None).fill_null("null")
    bare = (types.is_integer, types.is_decimal, types.is_boolean, types.is_nested)
    return text.fill_null("null") if any(test(kind) for test in bare) else _encoded(text)
