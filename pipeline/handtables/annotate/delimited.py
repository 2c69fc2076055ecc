"""CSV, TSV, fields between spaces, and one hand a line. Every cell is text."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.csv

from handtables.annotate import headers
from handtables.annotate.source import (
    BATCH_CELLS,
    Batch,
    Layout,
    Source,
    Wanted,
    is_empty,
    text_schema,
)
from handtables.annotate.text import LINE_LIMIT, blocks, lines_of
from handtables.errors import InputError

SEPARATORS = ",\t;|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def _separators(layout: Layout) -> str:
    if layout.separator is None:
        return SEPARATORS
    separator = SEPARATOR_NAMES.get(layout.separator.lower(), layout.separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InputError(f"--separator {separator!r} must be one ASCII character, tab or space.")
    return separator


def _records(text: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(2 * LINE_LIMIT + 2)
    if separator == " ":
        return (line.split() for line in text)
    return csv.reader(text, delimiter=separator, strict=strict)


def _lines(block: str) -> io.StringIO:
    return io.StringIO(block, newline="")


def _read_regular(block: str, separator: str, width: int, first_row: int) -> Batch | None:
    """A block read at Arrow's speed, or None unless its quotes and widths are all in order."""
    if separator == " " or max(map(block.count, "\r\n")) * width > BATCH_CELLS:
        return None
    if '"' in block:
        # Arrow reads on past a stray quote, and would swallow rows or change a value.
        ends = rf"\x{ord(separator):02x}\r\n"
        cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}]*)'
        if not pl.Series([block]).str.contains(f"^{cell}(?:[{ends}]{cell})*$").item():
            return None
    schema, data = text_schema(headers.numbered_names(width)), block.encode()
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(block_size=len(data) + 1, column_names=schema.names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=schema),
        )
        rows = pl.int_range(first_row, first_row + len(table), eager=True)
        return Batch([column.combine_chunks() for column in table.columns], rows)
    return None


def _read_irregular(
    block: str, later: Iterator[str], separator: str, width: int, first_row: int
) -> tuple[Batch, str]:
    """A block read row by row, and the text left over. A quoted cell may run into later blocks."""
    opened = [_lines(block)]

    def lines() -> Iterator[str]:
        yield from iter(opened[0].readline, "")
        for text in later:
            opened.append(_lines(text))
            yield from iter(opened[-1].readline, "")

    records: list[list[str]] = []
    most = BATCH_CELLS // width
    try:
        for cells in _records(lines(), separator, strict=True):
            # A short row lacks its last cells. Between spaces, nothing tells which it lacks.
            fits = len(cells) == width or (separator != " " and is_empty(cells[width:]))
            if not fits and not is_empty(cells):
                raise InputError(
                    f"row {first_row + len(records)} has {len(cells)} cells and the table has "
                    f"{width} columns. Mend the row: a cell that holds {separator!r} needs "
                    "quotes, with no space before them. If that is not the separator, pass "
                    "--separator."
                )
            records.append(cells[:width])
            if len(opened) > 1 or opened[0].tell() == len(block) or len(records) == most:
                break
    except csv.Error as error:
        raise InputError(
            f"row {first_row + len(records)} has a quote that does not close its cell ({error}). "
            "Close it, and write a quote inside a quoted cell twice."
        ) from None
    rows = range(first_row, first_row + len(records))
    return Batch.of_cells(records, rows, width), opened[-1].read()


def _table_batches(text: Iterator[str], separator: str, width: int, row: int) -> Iterator[Batch]:
    for block in text:
        while block:
            batch = _read_regular(block, separator, width, row)
            if batch is None:
                batch, block = _read_irregular(block, text, separator, width, row)
            else:
                block = ""
            row += len(batch)
            yield batch.without_empty_rows()


def _hand_list(text: Iterable[str], wanted: Wanted) -> Source:
    def batches() -> Iterator[Batch]:
        row = 1
        for block in text:
            lines = pa.array(lines_of(block), pa.string())
            rows = pl.int_range(row, row + len(lines), eager=True)
            yield Batch([lines], rows).without_empty_rows()
            row += len(lines)

    return Source(text_schema(wanted.usual_names[:1]), batches(), headerless=True)


def _width(rows: headers.Rows) -> int:
    """The commonest width of the rows that are not empty."""
    widths = [len(row) for row in rows if not is_empty(row)]
    return max(widths, key=widths.count, default=1)


def read_lines(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    return _hand_list(blocks(file, layout.encoding), wanted)


def read_delimited(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    separators = _separators(layout)
    text = blocks(file, layout.encoding)
    top = next(text, "")
    if top.lstrip().startswith('{"'):
        raise InputError("this looks like JSON Lines. Pass --from jsonl.")
    count = (layout.header_row or 0) + headers.PREVIEW_ROWS
    previews = {mark: list(islice(_records(_lines(top), mark), count)) for mark in separators}
    found = {
        mark: header
        for mark, rows in previews.items()
        if (header := headers.find_header(rows, wanted, layout))
    }
    if found:
        separator = max(found, key=lambda mark: found[mark].merit)
        header, rest = found[separator], _lines(top)
        list(islice(_records(rest, separator), header.row))
        body = chain([rest.read()], text)
        batches = _table_batches(body, separator, len(header.names), header.row + 1)
        notes = headers.title_notes(previews[separator], header)
        return Source(text_schema(header.names), batches, notes=notes)

    separator = max(separators, key=lambda mark: _width(previews[mark]))
    rows, lines = previews[separator], lines_of(top)[:count]
    if headers.is_positional(wanted.column):
        if _width(rows) == 1 and wanted.column != "1" and layout.separator is None:
            separator, rows = " ", [line.split() for line in lines]
        names = headers.numbered_names(_width(rows))
        batches = _table_batches(chain([top], text), separator, len(names), 1)
        return Source(text_schema(names), batches, headerless=True)
    if headers.is_hand_list(lines, wanted):
        return _hand_list(chain([top], text), wanted)
    raise headers.no_hands(
        headers.likely_header(rows),
        wanted,
        " With no header, give its number, or a range of fields such as --column 1..14; "
        "for one hand a line, pass --from lines.",
    )
