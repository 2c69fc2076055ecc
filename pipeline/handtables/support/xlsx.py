"""Rows as an xlsx workbook of one sheet, streamed. Text is never a formula, and no digit is lost.

openpyxl would round doubles to 16 digits, refuse control characters and leave temporary files.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from html import escape
from itertools import chain, islice, product
from string import ascii_uppercase
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from handtables.errors import InputError
from handtables.support.printing import Row, exact_text

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
# A larger sheet needs ZIP64, which spreadsheets read badly.
MOST_BYTES = 2_000_000_000
DIGITS = 15

# What XML cannot hold is written as _x001B_, and so is a _ that would look like such an escape.
UNFIT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SHEET = "xl/worksheets/sheet1.xml"


def _link(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{LINKS}/{kind}" Target="{target}"/></Relationships>'
    )


PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{TYPES}-package.relationships+xml"/>'
        '<Override PartName="/xl/workbook.xml" '
        f'ContentType="{TYPES}-officedocument.spreadsheetml.sheet.main+xml"/>'
        f'<Override PartName="/{SHEET}" '
        f'ContentType="{TYPES}-officedocument.spreadsheetml.worksheet+xml"/></Types>'
    ),
    "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": (
        f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
        '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/_rels/workbook.xml.rels": _link("worksheet", SHEET.removeprefix("xl/")),
}


def _too_much(most: str) -> InputError:
    return InputError(f"xlsx holds at most {most}. Write CSV or Parquet instead.")


def _is_number(value: object) -> bool:
    """Whether a spreadsheet keeps all of its digits."""
    if isinstance(value, Decimal):
        return len(f"{value:f}".replace(".", "").strip("-0")) <= DIGITS and abs(value) < 10**DIGITS
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < 10**DIGITS


def _cell(place: str, value: object) -> str:
    if isinstance(value, bool):
        return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
    if not (text := exact_text(value)):
        return ""
    if _is_number(value):
        return f'<c r="{place}"><v>{text}</v></c>'
    if len(text.encode("utf-16-le", "surrogatepass")) > 2 * MOST_CHARACTERS:
        raise _too_much(f"{MOST_CHARACTERS:,} characters in a cell, and {place} has more")
    text = UNFIT.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    text = text.replace("\r", "&#13;")
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _sheet(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    if len(columns) > MOST_COLUMNS:
        raise _too_much(f"{MOST_COLUMNS:,} columns, and there are {len(columns):,}")
    names = ("".join(name) for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n))
    letters = list(islice(names, len(columns)))
    yield f'<worksheet xmlns="{MAIN}"><sheetData>'
    for number, row in enumerate(chain([columns], rows), 1):
        if number > MOST_ROWS:
            raise _too_much(f"{MOST_ROWS - 1:,} rows under the header")
        cells = (_cell(f"{at}{number}", value) for at, value in zip(letters, row, strict=True))
        yield f'<row r="{number}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def write_xlsx(columns: Sequence[str], rows: Iterable[Row], out: BinaryIO) -> None:
    parts = {name: iter([text]) for name, text in PARTS.items()} | {SHEET: _sheet(columns, rows)}
    with ZipFile(out, "w", ZIP_DEFLATED) as book:
        for name, texts in parts.items():
            with book.open(name, "w") as part:
                size = 0
                for data in map(str.encode, chain([DECLARATION], texts)):
                    if (size := size + len(data)) > MOST_BYTES:
                        raise _too_much("2 GB in a sheet, before it is packed")
                    part.write(data)
