"""Finding the header row of a table, and the columns that the user means."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from handtables.annotate.source import Layout, Wanted, is_empty
from handtables.errors import InputError

PREVIEW_ROWS = 50

Rows = Sequence[Sequence[str]]


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().strip('"').casefold()


def is_positional(selector: str | None) -> bool:
    return re.fullmatch(r"[0-9]{1,6}(\.\.[0-9]{1,6})?", selector or "") is not None


def _matches(names: Sequence[str], name: str) -> list[int]:
    exact = [index for index, found in enumerate(names) if found == name]
    plain = plain_name(name)
    return exact or [index for index, found in enumerate(names) if plain_name(found) == plain]


def _ends(names: Sequence[str], selector: str) -> list[str]:
    return [selector] if _matches(names, selector) else selector.split("..", 1)


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:40]) or "none"
    return shown + (f" and {len(names) - 40:,} more" if len(names) > 40 else "")


def _position(names: Sequence[str], name: str, option: str) -> int:
    found = _matches(names, name)
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are called {name!r}. Rename all but one.")
    if found:
        return found[0]
    if is_positional(name) and name.isdigit() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise InputError(
        f"there is no column {name!r}; the columns are {listing(names)}. Name one with {option}."
    )


def select(names: Sequence[str], selector: str, option: str) -> range:
    """The positions meant by a name, a number counted from 1, or a range FIRST..LAST of either."""
    ends = [_position(names, end, option) for end in _ends(names, selector)]
    if ends[0] > ends[-1]:
        raise InputError(f"{option} {selector} runs backwards. Name the leftmost column first.")
    return range(ends[0], ends[-1] + 1)


def no_hands(names: Sequence[str], wanted: Wanted, advice: str = "") -> InputError:
    name = wanted.column or wanted.usual_names[0]
    return InputError(
        f"there is no column {name!r}; the columns are {listing(names)}. "
        f"Name the hands' column with --column.{advice}"
    )


def hand_column(names: Sequence[str], wanted: Wanted) -> str | None:
    """The selector that finds hands among these names, if any does."""
    if wanted.column is None:
        return next((name for name in wanted.usual_names if _matches(names, name)), None)
    found = all(_matches(names, end) for end in _ends(names, wanted.column))
    return wanted.column if found else None


@dataclass(frozen=True)
class Header:
    """`row` counts from 1, and is 0 for none. `merit` is higher for a likelier top of a table."""

    row: int
    names: Sequence[str]
    merit: tuple[bool, bool, int] = (False, False, 0)


def present(names: Sequence[str], wanted: Sequence[str]) -> dict[str, str]:
    """The header's own spelling of each wanted name that it has. A space will do for `_`.

    `seat_wind` stands for `seat` and comes before it, and so does `round_wind` for `round`.
    """
    spelled = {re.sub("[ -]", "_", plain_name(name)): name for name in names}
    spelled |= {
        part: spelled[f"{part}_wind"] for part in ("seat", "round") if f"{part}_wind" in spelled
    }
    return {name: spelled[name] for name in wanted if name in spelled}


def numbered(width: int) -> Header:
    return Header(0, [f"column{number}" for number in range(1, width + 1)])


def _heads(rows: Rows, number: int, wanted: Wanted) -> bool:
    """Whether a row names the hands' column. Below a hand it is data, whatever it says."""
    if not hand_column(rows[number - 1], wanted):
        return False
    above = [cell for row in rows[: number - 1] for cell in row if cell.strip()]
    return not (above and wanted.has_a_hand(above))


def find_header(rows: Rows, wanted: Wanted, layout: Layout) -> Header | None:
    """The row that names the hands' column. A title may hold the same word, but holds no more."""
    if layout.header_row is None and is_positional(wanted.column):
        return None
    if (layout.header_row or 0) > len(rows):
        raise InputError(f"--header-row is {layout.header_row}, but there is no such row.")
    headers = []
    for number, cells in enumerate(rows, 1):
        if number == layout.header_row or (not layout.header_row and _heads(rows, number, wanted)):
            below = [len(row) == len(cells) for row in rows[number:] if not is_empty(row)]
            fits = 2 * sum(below) >= len(below)
            several = sum(bool(cell.strip()) for cell in cells) > 1
            headers.append(Header(number, cells, (several and fits, fits, -number)))
    return max(headers, key=lambda header: header.merit, default=None)


def title_notes(rows: Rows, header: Header) -> list[str]:
    count = sum(not is_empty(row) for row in rows[: max(header.row - 1, 0)])
    return [f"the header is row {header.row}; the text above it is left out"] if count else []


def likely_header(rows: Rows) -> Sequence[str]:
    """The first of the fullest rows, to show when the hands' column is missing."""
    return max(rows, key=lambda cells: sum(bool(cell.strip()) for cell in cells), default=[])


def is_hand_list(lines: Sequence[str], wanted: Wanted) -> bool:
    """Whether a file with no header holds one hand a line."""
    filled = [line for line in lines if line.strip()]
    if wanted.column is not None:
        return False
    return not filled or wanted.has_a_hand(filled) or not re.search(r"[^\W\d]", filled[0])
