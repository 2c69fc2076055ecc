"""The values in a log or an event, checked. `name` is its own word for each."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from handtables.errors import InputError
from handtables.support.numbers import whole_number
from handtables.tiles.rules import DEALT
from handtables.tiles.scoring.situation import MOST_COUNTERS

MOST_POINTS = 10_000_000
ROUND_NUMBERS = 16
LONGEST_TEXT = 200
TOO_EARLY = "this comes before the first deal"

_decoder = json.JSONDecoder()
# Each of several joined files may bring its byte order mark.
GAP = re.compile(r"[\s\ufeff]*")


class BrokenError(Exception):
    """What is wrong with a log or an event. Whoever catches it may know the place better."""

    def __init__(self, cause: str, place: int | None = None) -> None:
        super().__init__(cause, place)
        self.cause, self.place = cause, place


def wrong(name: str, value: object, wanted: str) -> BrokenError:
    found = "missing" if value is None else f"{value!r:.60}"
    return BrokenError(f"{name} is {found}; it must be {wanted}")


def json_at(text: str, start: int) -> tuple[Any, int]:
    """A value and its end. A fault's place is its line, from 1."""
    try:
        return _decoder.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "a value is too large")
        raise BrokenError(f"this is not JSON: {cause}", getattr(error, "lineno", 1)) from None


def json_values(text: str) -> Iterator[Any]:
    """One after another, as when files are joined."""
    at = 0
    while (gap := GAP.match(text, at)) and gap.end() < len(text):
        value, at = json_at(text, gap.end())
        yield value


def number(name: str, value: object, lowest: int, highest: int) -> int:
    if type(value) is int and lowest <= value <= highest:
        return value
    try:
        return whole_number(name, str(value) if type(value) is bool else value, lowest, highest)
    except InputError as error:
        raise BrokenError(str(error)) from None


def seat(name: str, value: object) -> int:
    return number(name, value, 0, 3)


def count(name: str, value: object) -> int:
    return number(name, value, 0, MOST_COUNTERS)


def items(name: str, value: object, fewest: int = 0, most: int = 1000) -> list[Any]:
    if not isinstance(value, list) or not fewest <= len(value) <= most:
        wanted = f" of {fewest}{' or more' * (most > fewest)}" * (fewest > 0)
        raise wrong(
            name, value, f"a list{wanted}" if fewest or most > 99 else f"up to {most} items"
        )
    return value


def scores(name: str, value: object, players: int, unit: int = 1) -> list[int]:
    most, listed = MOST_POINTS // unit, items(name, value, players)[:players]
    found = [unit * own for own in listed if type(own) is int and -most <= own <= most]
    return (
        found
        if len(found) == players
        else [unit * number(name, own, -most, most) for own in listed]
    )


def tile(name: str, value: Any, known: Mapping[Any, int]) -> int:
    try:
        return known[value]
    except (KeyError, TypeError):
        raise wrong(name, value, "a tile") from None


def tiles(name: str, value: object, known: Mapping[Any, int], size: int | None = None) -> list[int]:
    listed = items(name, value, size or 0, size or DEALT + 1)
    try:
        return list(map(known.__getitem__, listed))
    except (KeyError, TypeError):
        return [tile(f"an item of {name}", own, known) for own in listed]


def dealt(name: str, value: object, known: Mapping[Any, int]) -> bytes:
    return bytes(sorted(tiles(name, value, known, DEALT)))


def text(value: object) -> str:
    """What only describes a game never makes it a broken one."""
    return "" if value is None else str(value)[:LONGEST_TEXT].encode(errors="replace").decode()


def texts(value: object) -> list[str]:
    return list(map(text, value[:4])) if isinstance(value, list) else []


def ratings(value: object) -> list[float]:
    try:
        return [own for own in map(float, texts(value)) if math.isfinite(own)]
    except ValueError:
        return []
