"""Whole numbers, as users and their files give them."""

import re
from decimal import Decimal
from numbers import Real
from typing import Any

from handtables.errors import InputError

WHOLE = re.compile(r"\s*(-?\d{1,18})(?:\.0+)?\s*")
DOTTED = re.compile(r"\s*(-?[1-9]\d{0,2})\.000\s*")


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    """8.0 and "8" will do for 8."""
    dotted = DOTTED.fullmatch(value) if isinstance(value, str) else None
    if dotted and lowest <= 1000 * int(dotted[1]) <= highest:
        raise InputError(f"{name} is {value!r}; write {dotted[1]} or {dotted[1]}000")
    number: Any = (
        int(text[1]) if isinstance(value, str) and (text := WHOLE.fullmatch(value)) else value
    )
    is_number = isinstance(number, Real | Decimal) and number == number
    if not (is_number and lowest <= number <= highest and number % 1 == 0):
        found = "missing" if value is None else f"{value!r:.60}"
        wanted = f"a whole number from {lowest:,} to {highest:,}"
        raise InputError(f"{name} is {found}; it must be {wanted}")
    return int(number)


def rough_percent(chance: float) -> str:
    """Only a chance of 0 reads as one."""
    return "0" if not chance else "<0.1%" if chance < 0.0005 else f"{chance:.1%}"
