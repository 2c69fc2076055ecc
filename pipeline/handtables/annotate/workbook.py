"""One sheet of an xlsx workbook. Every cell is text."""

import datetime
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from handtables.annotate import headers
from handtables.annotate.grid import read_grid
from handtables.annotate.source import Layout, Source, Wanted
from handtables.errors import InputError
from handtables.support.names import unknown

# Only what XML cannot hold. openpyxl has already undone the escapes of `_` in shared strings.
ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])_")


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str) and "_x" in value:
        # A character beyond 16 bits is escaped as two halves.
        return (
            ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
            .encode("utf-16", "surrogatepass")
            .decode("utf-16")
        )
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return f"{value:0{len(cell.number_format)}}"
    if isinstance(value, datetime.datetime) and "h" not in cell.number_format.lower():
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _formula_cells(file: BinaryIO, title: str) -> Iterator[tuple[Any, ...]]:
    yield from _cells(openpyxl.load_workbook(file, read_only=True)[title])


def _rows(sheet: Any, file: BinaryIO, unsaved: list[Any]) -> Iterator[list[str]]:
    """`unsaved` gets the formulas that have no saved result."""
    # Such a cell looks like one that has only a style. A second reading tells, if there is need.
    formulas = enumerate(_formula_cells(file, sheet.title))
    for number, row in enumerate(_cells(sheet)):
        blanks = [at for at, c in enumerate(row) if c.value is None and c is not EMPTY_CELL]
        if blanks := [at for at in blanks if row[at].data_type == "n"]:
            written = next(cells for at, cells in formulas if at == number)
            unsaved += (written[at] for at in blanks if written[at].data_type == "f")
        cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


class Sheet:
    """A sheet with its first rows read."""

    def __init__(self, sheet: Any, file: BinaryIO, layout: Layout, wanted: Wanted) -> None:
        self.title: str = sheet.title
        self.height: int | None = sheet.max_row
        self.unsaved: list[Any] = []
        self.row, self.rest = 0, _rows(sheet, file, self.unsaved)
        top = list(islice(self.rest, (layout.header_row or 0) + headers.PREVIEW_ROWS))
        self.width = max([1, *map(len, top)])
        self.top = [cells + [""] * (self.width - len(cells)) for cells in top]
        self.header = headers.find_header(self.top, wanted, layout)

    def rows_after(self, header_row: int) -> Iterator[list[str]]:
        for cells in chain(self.top[header_row:], self.rest):
            for cell in (cell for cell in self.unsaved if cell.row > header_row):
                raise InputError(
                    f"the cell {cell.coordinate} has a formula with no saved result. Open the "
                    "workbook in a spreadsheet and save it, which works the formulas out."
                )
            self.row += 1
            yield cells

    def share_read(self) -> float | None:
        return min(1, self.row / self.height) if self.height else None


def _choose(book: Any, file: BinaryIO, layout: Layout, wanted: Wanted) -> Sheet:
    """The named sheet, else the first that has the hands' column, else the first."""
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if layout.sheet is not None:
        if layout.sheet not in sheets:
            raise unknown("sheet", layout.sheet, sheets)
        return Sheet(sheets[layout.sheet], file, layout, wanted)
    shown = [sheet for sheet in sheets.values() if sheet.sheet_state == "visible"]
    opened = (Sheet(sheet, file, layout, wanted) for sheet in shown or sheets.values())
    first = next(opened)
    return next((sheet for sheet in chain([first], opened) if sheet.header), first)


def read_workbook(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    sheet = _choose(book, file, layout, wanted)
    if sheet.header:
        header = sheet.header
    elif headers.is_positional(wanted.column):
        header = headers.numbered(sheet.width)
    elif sheet.width == 1 and headers.is_hand_list([row[0] for row in sheet.top], wanted):
        header = headers.Header(0, wanted.usual_names[:1])
    else:
        raise headers.no_hands(headers.likely_header(sheet.top), wanted)
    advice = "Give the column of its last cell a name in the header."
    source = read_grid(sheet.rows_after(header.row), header.names, header.row, advice)
    source.may_hold_more = not sheet.header and wanted.column is None
    source.share_read = sheet.share_read
    if layout.sheet is None and len(book.worksheets) > 1:
        source.notes.append(f"only the sheet {sheet.title!r} is read; pass --sheet for another")
    source.notes += headers.title_notes(sheet.top, header)
    return source
