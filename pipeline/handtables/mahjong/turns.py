"""Turns, as users give them."""

from collections.abc import Iterable

from handtables.errors import InputError
from handtables.support.numbers import whole_number
from handtables.tiles.hand import Hand
from handtables.tiles.rules import MAX_TURNS, USUAL_TURN


def checked_turns(turns: object) -> int:
    return whole_number("turns", turns, 1, MAX_TURNS)


def checked_turn(turn: object, turns: int) -> int:
    return whole_number("turn", turn, 0, turns - 1)


def usual_turn(hand: Hand, turns: int) -> int:
    """Where none is told. A river counts it."""
    return min(len(hand.river) + hand.must_discard if hand.river else USUAL_TURN, turns - 1)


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
