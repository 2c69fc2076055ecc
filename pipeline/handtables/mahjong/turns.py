"""Turns, as users give them."""

from collections.abc import Callable, Iterable
from numbers import Real

from handtables.errors import InputError
from handtables.support.numbers import whole_number
from handtables.tiles.hand import Hand
from handtables.tiles.rules import MAX_TURNS, USUAL_TURN


def checked_turns(turns: object) -> int:
    return whole_number("turns", turns, 1, MAX_TURNS)


def checked_turn(turn: object, turns: int, name: str = "turn") -> int:
    """Calls let a real turn pass the last one. It is valued as the last."""
    return min(whole_number(name, turn, 0, MAX_TURNS), turns - 1)


def usual_turn(hand: Hand, turns: int) -> int:
    """Where none is told. A river counts it."""
    return min(len(hand.river) + hand.must_discard if hand.river else USUAL_TURN, turns - 1)


def by_row(name: str, given: object, rows: int, checked: Callable[[object], int]) -> list[object]:
    """One number, which is checked; or a column as it is, with None for what is missing."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [checked(given)] * rows
    values = [value.as_py() if hasattr(value, "as_py") else value for value in given]
    if len(values) != rows:
        raise InputError(f"{name} must be one number, or a column of one for each hand")
    return [None if _is_missing(value) else value for value in values]


def _is_missing(value: object) -> bool:
    """A NaN, or pandas' NA, which has no truth value."""
    return type(value).__name__ == "NAType" or (isinstance(value, Real) and value != value)


def turn_by_row(turn: object, rows: int, turns: int) -> list[int | None]:
    """From one number, or from a column in which a turn may be missing."""
    given = by_row("turn", turn, rows, lambda one: checked_turn(one, turns))
    return [
        None if value is None else checked_turn(value, turns, f"row {row}: turn")
        for row, value in enumerate(given)
    ]
