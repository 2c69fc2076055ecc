"""A user's pay table: a CSV file of line and pay, with or without a header."""

import re
from pathlib import Path

from handtables.cards.video.pays import find_line
from handtables.errors import InputError
from handtables.support.separators import sniff

MAX_BYTES = 64_000
FULL_BET = 5
LINE_HEADERS = {"line", "hand", "category", "outcome", "name"}
PAY_HEADERS = {"pay", "pays", "payout", "payoff", "prize", "win"}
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


def _filled(records: list[list[str]]) -> Rows:
    rows = ({i: cell.strip() for i, cell in enumerate(row) if cell.strip()} for row in records)
    return {number: cells for number, cells in enumerate(rows, 1) if cells}


def _names_a_line(cells: Cells) -> bool:
    return any(map(find_line, cells.values()))


def _paying_rows(records: list[list[str]]) -> int:
    return sum(len(cells) > 1 and _names_a_line(cells) for cells in _filled(records).values())


def _is_entry(cells: Cells) -> bool:
    """A line with a pay, even if one of the two is mistyped."""
    if next(iter(cells.values())).lower() in LINE_HEADERS:
        return False
    has_number = any(re.fullmatch(r"[\d.,]+", cell) for cell in cells.values())
    return len(cells) > 1 and (_names_a_line(cells) or has_number)


def _header_columns(cells: Cells) -> tuple[int, int] | None:
    """The columns of line and pay, if this row names each once."""
    lines, pays = (
        [column for column, cell in cells.items() if cell.lower() in names]
        for names in (LINE_HEADERS, PAY_HEADERS)
    )
    return (lines[0], pays[0]) if len(lines) == len(pays) == 1 else None


def _pay_at_full_bet(pays: list[str]) -> str | None:
    """For each coin, if these are a machine's columns for one to five coins."""
    if len(pays) != FULL_BET or not all(re.fullmatch("[0-9]{1,9}", pay) for pay in pays):
        return None
    *fewer, full = map(int, pays)
    is_even = fewer == [fewer[0] * coins for coins in range(1, FULL_BET)]
    return f"{full}/{FULL_BET}" if is_even else None


def _line_and_pay(place: str, cells: Cells, header: Cells, numeric: set[int]) -> tuple[str, str]:
    """`numeric` has the columns that hold a number in every row."""
    named = _header_columns(header)
    line, *pays = cells.values()
    if not named and (pay := _pay_at_full_bet(pays)):
        return line, pay
    columns = named or list(cells)
    # An unquoted 4,000 runs over into the next column.
    after = columns[-1] + 1
    spills = re.fullmatch("0[0-9]{2}" if after in numeric else "[0-9]{3}", cells.get(after, ""))
    if len(columns) > 2 or spills or (header and max(cells) > max(header)):
        raise InputError(
            f"{place} has more cells than a line and a pay. Write 4000, not 4,000, and 2.5, not "
            "2,5; put quotes round a name with commas; or name two of the columns line and pay."
        )
    if len(columns) < 2 or not cells.keys() >= set(columns):
        shown = next(iter(cells.values()))[:80]
        raise InputError(f"{place} has '{shown}', but not both a line and a pay. {WAY_OUT}")
    return cells[columns[0]], cells[columns[1]]


def read_paytable(path: Path) -> tuple[list[tuple[str, str, str]], tuple[str, ...]]:
    """The place, line and pay of each row as text, and the places of the title's rows."""
    rows = _filled(sniff(_text(path), _paying_rows, skipinitialspace=True)[1])
    header_row = next((number for number, cells in rows.items() if _header_columns(cells)), 0)
    header = rows.pop(header_row, {})
    entries: dict[str, Cells] = {}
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
            entries[place] = cells
    if not entries:
        raise InputError(f"{path} has no lines of a pay table. {WAY_OUT}")
    numeric = set.intersection(
        *({at for at, cell in cells.items() if cell.isdigit()} for cells in entries.values())
    )
    read = [(place, *_line_and_pay(place, row, header, numeric)) for place, row in entries.items()]
    return read, tuple(title)
