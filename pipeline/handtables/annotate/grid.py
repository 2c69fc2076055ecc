"""Rows of text cells, from a text file or a sheet, as a source of batches."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import polars as pl
import pyarrow as pa

from handtables.annotate.source import Batch, Source, check_width, is_empty
from handtables.errors import InputError

BATCH_CHARACTERS = 1 << 20

Cells = Iterator[list[str]]


def _fitted(rows: Iterator[list[str]], width: int, row: int, advice: str, fills: bool) -> Cells:
    """The cells of a few rows at a time, `width` for each. `row` is the first one's number."""
    while True:
        some: list[list[str]] = []
        try:
            some += islice(rows, 128)
        except csv.Error as error:
            raise InputError(
                f"row {row + len(some)} has a quote that does not close its cell ({error}). "
                "Close it, and write a quote inside a quoted cell twice."
            ) from None
        if not some:
            return
        for number, cells in enumerate(some if set(map(len, some)) != {width} else (), row):
            if len(cells) != width and not is_empty(cells[width:] if fills else cells):
                found = f"row {number} has {len(cells)} cells and the table has {width} columns"
                raise InputError(f"{found}. {advice}")
            cells[:] = cells[:width] + [""] * (width - len(cells))
        row += len(some)
        yield list(chain.from_iterable(some))


def _next_batch(pieces: Cells) -> list[str]:
    # One flat list, because many small ones would keep the garbage collector busy.
    cells, characters = [], 0
    for piece in pieces:
        cells += piece
        characters += len(",".join(piece))
        if characters >= BATCH_CHARACTERS:
            break
    return cells


def _without_empty_rows(columns: list[pa.Array], numbers: pl.Series) -> Batch:
    filled = pl.repeat(False, len(numbers), eager=True)
    for column in columns:
        filled |= pl.Series(column).str.strip_chars() != ""
        if filled.all():
            return Batch(columns, numbers)
    return Batch([column.filter(filled.to_arrow()) for column in columns], numbers.filter(filled))


def read_grid(
    rows: Iterator[list[str]],
    names: Sequence[str],
    header_row: int,
    advice: str = "",
    fills: bool = True,
) -> Source:
    """`rows` follow the header, whose number is 0 if there is none.

    A short row lacks its last cells if it `fills`. `advice` is for a row that does not fit.
    """
    width = len(names)
    check_width(width)

    def batches() -> Iterator[Batch]:
        first = header_row + 1
        pieces = _fitted(rows, width, first, advice, fills)
        while cells := _next_batch(pieces):
            columns = [pa.array(cells[at::width], pa.string()) for at in range(width)]
            end = first + len(cells) // width
            yield _without_empty_rows(columns, pl.int_range(first, end, eager=True))
            first = end

    schema = pa.schema([(name, pa.string()) for name in names])
    return Source(schema, batches(), headerless=not header_row)
