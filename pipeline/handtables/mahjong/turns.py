"""Turns and other whole numbers, as users give them."""

from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any, cast

from handtables.errors import InputError
from handtables.tiles.rules import MAX_TURNS


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    """8.0 will do for 8."""
    if not isinstance(value, Real | Decimal) or value not in range(lowest, highest + 1):
        raise InputError(
            f"{name} is {value!r}; it must be a whole number from {lowest} to {highest}"
        )
    return int(cast(float, value))


def checked_turns(turns: object) -> int:
    return whole_number("turns", turns, 1, MAX_TURNS)


def checked_turn(turn: object, turns: int) -> int:
    return whole_number("turn", turn, 0, turns - 1)


def turn_by_row(turn: object, rows: int, turns: int) -> list[int | None]:
    """From one number, or from a column in which a turn may be missing."""
    if isinstance(turn, str) or not isinstance(turn, Iterable):
        return [checked_turn(turn, turns)] * rows
    given = [value.as_py() if hasattr(value, "as_py") else value for value in turn]
    if len(given) != rows:
        raise InputError("turn must be one number, or a column of one for each hand")
    return [
        None
        if value is None or value != value
        else whole_number(f"row {row}: turn", value, 0, turns - 1)
        for row, value in enumerate(given)
    ]
