"""CSV, TSV, fields between spaces, and one hand a line. Every cell is text."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

from handtables.annotate import headers
from handtables.annotate.grid import read_grid
from handtables.annotate.source import Layout, Source, Wanted, is_empty
from handtables.annotate.text import blocks, lines_of
from handtables.errors import InputError
from handtables.support.separators import SEPARATORS, Rows, records, sniff

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def _separators(layout: Layout) -> str:
    if layout.separator is None:
        return SEPARATORS
    separator = SEPARATOR_NAMES.get(layout.separator.lower(), layout.separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InputError(f"--separator {separator!r} must be one ASCII character, tab or space.")
    return separator


def _width(rows: Rows) -> int:
    """The commonest width of the rows that are not empty."""
    widths = [len(row) for row in rows if not is_empty(row)]
    return max(widths, key=widths.count, default=1)


def _hand_list(text: Iterable[str], wanted: Wanted) -> Source:
    return read_grid(([line.rstrip("\r\n")] for line in lines_of(text)), wanted.usual_names[:1], 0)


def read_lines(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    return _hand_list(blocks(file, layout.encoding), wanted)


def read_delimited(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    def merit(rows: Rows) -> tuple[object, ...]:
        header = headers.find_header(rows, wanted, layout)
        return (True, header.merit) if header else (False, _width(rows))

    separators, rest = _separators(layout), blocks(file, layout.encoding)
    top = next(rest, "")
    if top.lstrip().startswith('{"'):
        raise InputError("this looks like JSON Lines. Pass --from jsonl.")
    count = (layout.header_row or 0) + headers.PREVIEW_ROWS
    separator, preview = sniff(top, merit, separators, count)
    first_lines, lines = list(islice(lines_of([top]), count)), lines_of(chain([top], rest))
    if header := headers.find_header(preview, wanted, layout):
        # A title need not keep the rules of quoting.
        list(islice(records(lines, separator), header.row))
    elif headers.is_positional(wanted.column):
        if _width(preview) == 1 and wanted.column != "1" and layout.separator is None:
            separator, preview = " ", list(records(first_lines, " "))
        header = headers.numbered(_width(preview))
    elif headers.is_hand_list(first_lines, wanted):
        return replace(_hand_list(chain([top], rest), wanted), may_hold_more=True)
    else:
        raise headers.no_hands(
            headers.likely_header(preview),
            wanted,
            " With no header, give its number, or a range of fields such as --column 1..14; "
            "for one hand a line, pass --from lines.",
        )
    advice = (
        f"Mend the row: a cell that holds {separator!r} needs quotes, with no space before them. "
        "If that is not the separator, pass --separator."
    )
    # Between spaces, nothing tells which cells a short row lacks.
    rows = records(lines, separator, strict=True)
    source = read_grid(rows, header.names, header.row, advice, fills=separator != " ")
    source.notes += headers.title_notes(preview, header)
    return source
