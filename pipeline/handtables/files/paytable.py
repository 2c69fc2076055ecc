"""A user's pay table: a CSV file of line and pay, with or without a header."""

import csv
import io
import re
from pathlib import Path

from handtables.cards.pays import find_line
from handtables.errors import InputError

MAX_BYTES = 64_000
SEPARATORS = ",;\t|"
LINE_HEADERS = {"line", "hand", "category", "outcome", "name"}
PAY_HEADERS = {"pay", "pays", "payout", "payoff", "prize", "coins"}
WAY_OUT = "Write a line and its pay on each row, like: Full House,9"

# The cells that are not empty, by column, for each row that has any, by its number.
Cells = dict[int, str]
Rows = dict[int, Cells]


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES:,} bytes, too long for a pay table. {WAY_OUT}")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None


def _rows(text: str, separator: str) -> Rows:
    records = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = ({i: cell.strip() for i, cell in enumerate(row) if cell.strip()} for row in records)
    return {number: cells for number, cells in enumerate(rows, 1) if cells}


def _names_a_line(cells: Cells) -> bool:
    return any(map(find_line, cells.values()))


def _is_entry(cells: Cells) -> bool:
    """A line with a pay, even if one of the two is mistyped."""
    has_number = any(re.fullmatch(r"[\d.,]+", cell) for cell in cells.values())
    return len(cells) > 1 and (_names_a_line(cells) or has_number)


def _header_columns(cells: Cells) -> tuple[int, int] | None:
    """The columns of line and pay, if this row names each once."""
    lines, pays = (
        [column for column, cell in cells.items() if cell.lower() in names]
        for names in (LINE_HEADERS, PAY_HEADERS)
    )
    return (lines[0], pays[0]) if len(lines) == len(pays) == 1 else None


def _line_and_pay(place: str, cells: Cells, header: Cells) -> tuple[str, str]:
    columns = _header_columns(header) or list(cells)
    if len(columns) > 2 or (header and max(cells) > max(header)):
        raise InputError(
            f"{place} has more cells than a line and a pay. Write 4000, not 4,000, and 2.5, not "
            "2,5; or name two of the columns line and pay."
        )
    if len(columns) < 2 or not cells.keys() >= set(columns):
        shown = next(iter(cells.values()))[:80]
        raise InputError(f"{place} has '{shown}', but not both a line and a pay. {WAY_OUT}")
    return cells[columns[0]], cells[columns[1]]


def read_paytable(path: Path) -> tuple[list[tuple[str, str, str]], tuple[str, ...]]:
    """The place, line and pay of each row as text, and the places of the title's rows."""
    text = _text(path)
    rows = max(
        (_rows(text, separator) for separator in SEPARATORS),
        key=lambda rows: sum(len(cells) > 1 and _names_a_line(cells) for cells in rows.values()),
    )
    header_row = next((number for number, cells in rows.items() if _header_columns(cells)), 0)
    header = rows.pop(header_row, {})
    entries: list[tuple[str, str, str]] = []
    title = []
    for number, cells in rows.items():
        place = f"{path}, row {number}"
        # Above a header, "Jacks or Better" alone is the game's name.
        if number < header_row:
            is_title = len(cells) == 1 or not _names_a_line(cells)
        else:
            is_title = not (header or entries or _is_entry(cells) or _names_a_line(cells))
        if is_title:
            title.append(place)
        else:
            entries.append((place, *_line_and_pay(place, cells, header)))
    if not entries:
        raise InputError(f"{path} has no lines of a pay table. {WAY_OUT}")
    return entries, tuple(title)
