"""The numbers in a pay table's row: a machine's columns for each bet, and thousands separators."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from handtables.cards.video.pays import money_cause
from handtables.errors import InputError

MACHINE_COINS: Sequence[int] = (1, 2, 3, 4, 5)
MOST_COINS = 10
COIN_LABEL = re.compile(
    r"(?:coins?|bet|credits?)? ?([0-9]{1,2})(?:st|nd|rd|th)? ?(?:coins?|credits?)?"
)
# What may follow a pay without changing it.
UNIT = " ?(?:coins?|credits?|for 1|[x×倍枚])"
TO_ONE = "(?:[ -]?to[ -]?[0-9]{1,4}|:[12])"
WHOLE = re.compile(r"[0-9]{1,9}|[1-9][0-9]{0,2}([,. \u00a0\u202f][0-9]{3}){1,2}")


def coin_header(cells: Sequence[str]) -> list[int] | None:
    """The bets, if these cells head a column for each: 1 to 5, Coin 1 to Coin 5, or backwards."""
    labels = [COIN_LABEL.fullmatch(cell.lower()) for cell in cells]
    coins = [int(label[1]) for label in labels if label]
    # Bare numbers must count from 1, or they could be pays.
    is_named = all(label and not label[0].isdigit() for label in labels[1:]) and len(cells) > 1
    is_counted = all(labels[1:]) and len(coins) > 1 and sorted(coins) == [*range(1, len(coins) + 1)]
    is_header = (is_named or is_counted) and 0 not in coins and len(set(coins)) == len(coins)
    return coins if is_header and len(coins) <= MOST_COINS else None


def without_unit(cell: str) -> str:
    """800 coins, 800x and x800 are 800."""
    pay = re.fullmatch(rf"(?i)[x×] ?([0-9][0-9.,/]*+)|([0-9][0-9.,/]*+){UNIT}", cell)
    return pay[1] or pay[2] if pay else cell


def without_thousands(pay: str, row: Iterable[str]) -> str:
    """4,000 is 4000 in a row that has 440,202,756 or 0.000022. So is 4.000 beside 0,000022."""
    for mark, point in (",.", ".,"):
        group = re.escape(mark) + "[0-9]{3}"
        tells = rf"[0-9]+(?:{group}){{2,}}|0{re.escape(point)}[0-9]+%?"
        if re.fullmatch(rf"[1-9][0-9]{{0,2}}(?:{group})+", pay) and any(
            re.fullmatch(tells, cell) for cell in row
        ):
            return pay.replace(mark, "")
    return pay


def _joinings(cells: Sequence[str], count: int) -> Iterator[list[int]]:
    """Every way to read cells as so many whole numbers. An unquoted 4,000 fills two cells."""
    if not cells or not count:
        yield from [[]] * (len(cells) == count)
        return
    for taken in (1, 2):
        if len(cells) >= taken and WHOLE.fullmatch(text := ",".join(cells[:taken])):
            first = int(re.sub(r"\D", "", text))
            yield from ([first, *rest] for rest in _joinings(cells[taken:], count - 1))


def pay_at_full_bet(place: str, cells: Sequence[str], coins: Sequence[int]) -> str | None:
    """For each coin, if there is a column for each bet and all but the full bet pay evenly."""
    if len(cells) < len(coins):
        return None
    found = set()
    for pays in _joinings(cells, len(coins)):
        *fewer, (_, full) = sorted(zip(coins, pays, strict=True))
        if len({Fraction(pay, bet) for bet, pay in fewer}) <= 1:
            found.add(full)
    if len(found) == 1:
        return f"{found.pop()}/{max(coins)}".removesuffix("/1")
    for cell in cells if len(cells) == len(coins) else ():
        if re.fullmatch(r"[$€£¥] ?[0-9][0-9.,]*|[0-9][0-9.,]*(?: ?[$€£¥円]|[.,][0-9]{2})", cell):
            raise InputError(f"{place}: {money_cause(cell)}")
    return None
