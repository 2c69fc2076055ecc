"""JSON Lines, or one JSON array. Rows are gone through twice, since any may bring a new key."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import BinaryIO

import polars as pl
import pyarrow as pa

from handtables.annotate.source import Batch, Layout, Source, Wanted, check_width
from handtables.annotate.text import LINE_LIMIT, blocks, decoded, lines_of
from handtables.errors import InputError
from handtables.support.json_text import Number, json_text

# An object's missing keys are filled out, so a block of text can hold more cells than bytes.
BATCH_CELLS = 2_000_000
ARRAY_LIMIT = 100_000_000
DOUBLE_DIGITS = 15
INT64_DIGITS = 18


class Small(Number):
    """An integer that a double holds too."""


class Large(Number):
    """An integer that needs 64 bits."""


class Real(Number):
    """A fraction that comes back from a double with the same value."""


def _integer(text: str) -> Number:
    if len(text) <= DOUBLE_DIGITS:
        return Small(text)
    return Large(text) if len(text) <= INT64_DIGITS else Number(text)


def _fraction(text: str) -> Number:
    short = len(text) <= DOUBLE_DIGITS and not re.search("[eE]", text)
    return Real(text) if short or repr(float(text)) == text else Number(text)


_decode = json.JSONDecoder(parse_int=_integer, parse_float=_fraction, parse_constant=Real).decode
TYPES: tuple[tuple[set[type], pa.DataType], ...] = (
    ({Small, Large}, pa.int64()),
    ({Small, Real}, pa.float64()),
    ({bool}, pa.bool_()),
)


# Some rows: their numbers, their text and their objects.
Block = tuple[Sequence[int], list[str], list[dict[str, object]]]


def _objects(file: BinaryIO, encoding: str) -> Iterator[Block]:
    file.seek(0)
    row = 0
    for block in blocks(file, encoding):
        rows, lines, objects = [], [], []
        for line in map(str.strip, lines_of([block])):
            row += 1
            if not line:
                continue
            try:
                value = _decode(line)
            except json.JSONDecodeError as error:
                raise InputError(
                    f"row {row} is not JSON ({error.msg}, at character {error.colno}). "
                    "JSON Lines has one whole object on each line."
                ) from None
            if not isinstance(value, dict):
                raise InputError(
                    f"row {row} is not a JSON object. Put one object on each line, or, for one "
                    "hand a line, pass --from lines."
                )
            rows.append(row)
            lines.append(line)
            objects.append(value)
        yield rows, lines, objects


def _type(kinds: set[type]) -> pa.DataType:
    kinds = kinds - {type(None)}
    return next((kind for held, kind in TYPES if kinds and kinds <= held), pa.string())


def _column(objects: list[dict[str, object]], key: str) -> pa.Array:
    values = (row.get(key) for row in objects)
    texts = [cell if isinstance(cell, str | None) else json_text(cell, "") for cell in values]
    return pa.array(texts, pa.string())


def _source(read: Callable[[], Iterable[Block]], wanted: Wanted) -> Source:
    kinds: dict[str, set[type]] = {}
    for _, _, objects in read():
        pairs = ((key, type(value)) for row in objects for key, value in row.items())
        for key, kind in dict.fromkeys(pairs):
            kinds.setdefault(key, set()).add(kind)
        check_width(len(kinds))
    kinds = kinds or {wanted.usual_names[0]: set()}

    def batches() -> Iterator[Batch]:
        step = BATCH_CELLS // len(kinds)
        for rows, lines, objects in read():
            for start in range(0, len(rows), step):
                some = slice(start, start + step)
                columns = [_column(objects[some], key) for key in kinds]
                yield Batch(columns, pl.Series(rows[some], dtype=pl.Int64), pl.Series(lines[some]))

    return Source(pa.schema([(key, _type(held)) for key, held in kinds.items()]), batches())


def read_json_lines(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    return _source(lambda: _objects(file, layout.encoding), wanted)


def read_json(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    """An array's items are objects, or else hands. A file that is no array is JSON Lines."""
    with decoded(file, layout.encoding) as stream:
        text = stream.read(LINE_LIMIT).removeprefix("\ufeff")
        if is_array := text.lstrip().startswith("["):
            text += stream.read(ARRAY_LIMIT + 1 - len(text))
    if not is_array:
        return read_json_lines(file, layout, wanted)
    if len(text) > ARRAY_LIMIT:
        raise InputError(f"the array is over {ARRAY_LIMIT:,} characters. Save it as JSON Lines.")
    try:
        items = _decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not one JSON array ({error}). For one hand a line, pass --from lines."
        ) from None
    name = wanted.column or wanted.usual_names[0]
    objects = [item if isinstance(item, dict) else {name: item} for item in items]
    block = range(1, len(objects) + 1), [json_text(row, "") for row in objects], objects
    return _source(lambda: [block], wanted)
