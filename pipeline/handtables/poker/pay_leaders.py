"""A pay table typed as plain text, with a dash, a colon, dots or spaces before each pay."""

import re
from collections.abc import Iterator

from handtables.cards.video.line_names import MAX_NAME, find_line
from handtables.poker.pay_columns import MACHINE_COINS, TO_ONE, UNIT
from handtables.support.separators import Rows

LONGEST_ROW = 2 * MAX_NAME
# A game is called by its least pay and the pays of a full house and a flush: Jacks or Better, 9/6.
GAME_FIGURES = "[0-9]{1,2}(/[0-9]{1,2})+"
DASH = "[-‐‑‒–—―−]"
# A dash with a space before it and none after is a minus.
MARK = (
    rf"\s*+(?:{DASH}++>|=>|[:=→⇒、]++|[._]{{2,}}+|(?:\. ){{2,}}+|[·・…‥][·・…‥ ]*+)\s*+"
    rf"|\s++{DASH}++\s++|(?<=[\w+)*]){DASH}++\s*+"
)
# Signs and money are taken too, so that the error speaks of the pay.
PAY = rf"(?:{DASH}?[$€£¥x×]?|(?<!\. )\.)[0-9]++(?:[.,/][0-9]++)*+(?:{UNIT}|円|{TO_ONE})?|push"
# A file keeps to marks or to spaces. So in one, Four 2-4 is no pay, nor 2 000 two numbers.
MARKED = re.compile(rf"(.*?\S)({MARK})((?:{PAY})(?:\s++(?:{PAY}))*+)", re.IGNORECASE)
SPACED = re.compile(
    rf"(.*?[\w+)*])(\s++)(?!0[0-9])((?:{PAY})(?:(?:\s++(?:{PAY})){{{len(MACHINE_COINS) - 1}}})?)",
    re.IGNORECASE,
)


def is_game_name(name: str, figures: str) -> bool:
    return str(find_line(name)).endswith("_or_better") and bool(re.fullmatch(GAME_FIGURES, figures))


def _may_be_ranks(name: str, leader: str, pay: str) -> bool:
    """Four 2-4 and Four 2 3 4 are lines whose pay is missing."""
    is_tight = leader == leader.strip()
    return bool(
        re.fullmatch(rf"\s*+{DASH}?\s*+|\.\.", leader)
        and re.search(rf"(?i)\b(10|[2-9jqka]){'s?' * is_tight}$", name)
        and re.fullmatch("10|[2-9]", pay)
    )


def _cells(row: str, layout: re.Pattern[str]) -> list[str]:
    parts = layout.fullmatch(row) if len(row) <= LONGEST_ROW else None
    if not parts or _may_be_ranks(*parts.groups()):
        return [row]
    name, _, pay = parts.groups()
    if is_game_name(name, pay) or (not find_line(name) and re.fullmatch(GAME_FIGURES, pay)):
        return [row]
    return [name, *(pay.split() if len(pay.split()) == len(MACHINE_COINS) else [pay])]


def readings(text: str) -> Iterator[Rows]:
    """The rows as cells, with marks before the pays and then with spaces."""
    rows = [row.strip() for row in re.split(r"\r\n?|\n", text)]
    for layout in (MARKED, SPACED):
        yield [_cells(row, layout) for row in rows]
