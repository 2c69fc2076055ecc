"""A user's pay table: lines and their pays as CSV, Markdown or plain text, with any header."""

import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from handtables.cards.video.line_names import find_line, is_bare_pair
from handtables.cards.video.pays import ODDS
from handtables.errors import InputError
from handtables.poker.pay_columns import (
    MACHINE_COINS,
    TO_ONE,
    coin_header,
    pay_at_full_bet,
    without_thousands,
    without_unit,
)
from handtables.poker.pay_leaders import DASH, LONGEST_ROW, is_game_name, readings
from handtables.support.separators import sniff

MAX_BYTES = 64_000
# The second names of each count only in a row that has none of the first.
LINE_HEADERS = (
    re.compile("line|hand|category|outcome|name"),
    re.compile(
        "event|result|combination|hands|hand (name|type|rank)|(poker|winning|final) hands?"
        "|役名?|ハンド"
    ),
)
PAY_HEADERS = (
    re.compile("pays?|payout|payoff|prize|win"),
    re.compile(
        r"(pays?|pay[ -]?outs?|payoffs?|prizes?|wins?|paid|payment|award|multiplier)"
        r"( \(?(per coin|per credit|for 1|to 1|x)\)?)?|配当|倍率|配当倍率|払い?戻し?"
    ),
)
TOTALS = {"total", "totals", "total return", "sum", "return", "expected return", "合計"}
SAYS_TO_ONE = re.compile(r"(?i)(?<![\d -])[ -]*(?:\bto[ -]?(?:1|one)|[xn]:1)\b")
NO_PAY = re.compile(f"{DASH}?")
# Full-width digits and signs. All of NFKC would make a footnote's ¹ a digit of the pay.
WIDE = re.compile("[\uff01-\uffef]+")
# What Markdown and other text tables draw under the header.
RULE = re.compile("[-=:+| ]+")
WAY_OUT = "Write a line and its pay on each row, like: Full House,9"

# The cells that are not empty, by column, for each row that has any, by its number.
Cells = dict[int, str]
Rows = dict[int, Cells]
Read = tuple[list[tuple[str, str, str]], tuple[str, ...]]


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES:,} bytes, too long for a pay table. {WAY_OUT}")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None


def _plain(cell: str) -> str:
    """Without Markdown's emphasis."""
    return re.sub(r"^(\*{1,3}|__|`)(.+)\1$", r"\2", cell.strip()).strip()


def _filled(records: list[list[str]]) -> Rows:
    rows = ({i: cell for i, cell in enumerate(map(_plain, row)) if cell} for row in records)
    return {
        number: cells
        for number, cells in enumerate(rows, 1)
        if not all(map(RULE.fullmatch, cells.values()))
    }


def _names_a_line(cells: Cells) -> bool:
    return any(find_line(cell) or is_bare_pair(cell) for cell in cells.values())


def _paying_rows(records: list[list[str]]) -> int:
    return sum(len(cells) > 1 and _names_a_line(cells) for cells in _filled(records).values())


def _headed(cells: Cells, headers: Sequence[re.Pattern[str]]) -> list[int]:
    columns = (
        [column for column, cell in cells.items() if names.fullmatch(cell.lower().rstrip(":"))]
        for names in headers
    )
    return next(filter(None, columns), [])


def _is_entry(cells: Cells) -> bool:
    """A line with a pay, even if one of the two is mistyped."""
    if min(cells) in _headed(cells, LINE_HEADERS):
        return False
    has_number = any(re.fullmatch(rf"(?i)[\d.,]+({TO_ONE})?", cell) for cell in cells.values())
    return len(cells) > 1 and (_names_a_line(cells) or has_number)


def _header_columns(cells: Cells) -> tuple[int, int] | None:
    """The columns of line and pay, if this row names each once. Else the lines come first."""
    lines, pays = _headed(cells, LINE_HEADERS), _headed(cells, PAY_HEADERS)
    if not lines and len(cells) > 2 and min(cells) not in pays and not _is_entry(cells):
        lines = [min(cells)]
    return (lines[0], pays[0]) if len(lines) == len(pays) == 1 else None


def _line_and_pay(
    place: str, cells: Cells, header: Cells, numeric: set[int], coins: Sequence[int]
) -> tuple[str, str]:
    """`numeric` has the columns that hold a number in every row."""
    named = _header_columns(header)
    line, *pays = cells.values()
    if named:
        line, pays = cells.get(named[0], ""), [cells.get(named[1], "")]
    if find_line(line) == "nothing" and all(map(NO_PAY.fullmatch, pays)):
        return line, "0"
    if not named and (pay := pay_at_full_bet(place, pays, coins)):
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
    return cells[columns[0]], without_thousands(cells[columns[1]], cells.values())


def _is_for_each_bet(place: str, cells: Cells, header: Cells, coins: Sequence[int]) -> bool:
    return not header and pay_at_full_bet(place, list(cells.values())[1:], coins) is not None


def _lines_before_a_number(cell: str) -> set[str | None]:
    numbers = re.finditer("[0-9][0-9.,/]*", cell[:LONGEST_ROW])
    parts = ((cell[: number.start()].rstrip(" ._"), number[0]) for number in numbers)
    return {find_line(name) for name, pay in parts if not is_game_name(name, pay)} - {None}


def _is_title(place: str, cells: Cells, is_above_header: bool, listed: set[str | None]) -> bool:
    """Of a row above the first pay. `listed` has the lines of the rows that hold a pay."""
    first, *others = cells.values()
    if not others and _lines_before_a_number(first) - listed:
        raise InputError(f"{place} has '{first}' in one cell, which reads like a pay. {WAY_OUT}")
    if others and is_game_name(first, others[0]):
        raise InputError(
            f"{place} may be a title, or a pay of {others[0]} for '{first}'. Remove a title, or "
            "put it in one cell; write a pay as a decimal."
        )
    if _names_a_line(cells):
        # "Jacks or Better" alone is the game's name.
        return not others and (is_above_header or find_line(first) in listed)
    return is_above_header or not _is_entry(cells)


def _as_odds(pay: str) -> str:
    """A plain number or fraction, but for 0, which is a loss."""
    number = re.fullmatch(r"([\d.,]*[1-9][\d.,]*)(?:/(\d+))?", pay)
    return f"{number[1]} to {number[2] or 1}" if number and not ODDS.fullmatch(pay) else pay


def read_paytable(path: Path) -> Read:
    return paytable_rows(_text(path), str(path))


def paytable_rows(text: str, path: str) -> Read:
    """The place, line and pay of each row as text, and notes on the rows that are left out."""
    text = WIDE.sub(lambda wide: normalize("NFKC", wide[0]), text)
    delimited = sniff(text, _paying_rows, skipinitialspace=True)[1]
    rows = _filled(max(delimited, *readings(text), key=_paying_rows))
    listed = {find_line(cell) for row in rows.values() if len(row) > 1 for cell in row.values()}
    header_row = next((number for number, cells in rows.items() if _header_columns(cells)), 0)
    header, coins = rows.pop(header_row, {}), MACHINE_COINS
    headings = [*header.values()]
    entries: dict[str, Cells] = {}
    notes = []
    for number, cells in rows.items():
        place, is_above = f"{path}, row {number}", number < header_row
        at_top = is_above or not (header or entries)
        if at_top and not _names_a_line(cells) and (found := coin_header(list(cells.values()))):
            coins = found
        elif at_top and _is_title(place, cells, is_above, listed):
            notes.append(f"{place} is taken for a title, and left out.")
            headings += cells.values()
        elif next(iter(cells.values())).lower().rstrip(":") not in TOTALS:
            entries[place] = {column: without_unit(cell) for column, cell in cells.items()}
    if not entries:
        raise InputError(f"{path} has no lines of a pay table. {WAY_OUT}")
    numeric = set.intersection(
        *({at for at, cell in cells.items() if cell.isdigit()} for cells in entries.values())
    )
    read = [(at, *_line_and_pay(at, row, header, numeric, coins)) for at, row in entries.items()]
    if any(_is_for_each_bet(at, row, header, coins) for at, row in entries.items()):
        for at, line, pay in read:
            if pay != "0" and not _is_for_each_bet(at, entries[at], header, coins):
                raise InputError(
                    f"{at} has one pay for '{line[:80]}', and other rows have one for each bet. "
                    "Fill in all of its columns."
                )
    if any(map(SAYS_TO_ONE.search, headings)):
        notes.append(f"{path} says that its pays are to 1, so a win gets its stake back too.")
        return [(at, line, _as_odds(pay)) for at, line, pay in read], tuple(notes)
    if any(ODDS.fullmatch(pay) for *_, pay in read) or (
        not header and "odds" in map(str.lower, headings)
    ):
        for at, _, pay in (row for row in read if _as_odds(row[2]) != row[2]):
            raise InputError(
                f"{at} has the pay {pay} among odds, and may or may not hold the stake. Write it "
                f"as odds too, like {_as_odds(pay)}."
            )
    return read, tuple(notes)
