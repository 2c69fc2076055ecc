"""JSON values one after another, of which a broken one costs only itself."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from handtables.game.fields import GAP, BrokenError, json_at

NEXT_START = re.compile(r"\n(?=\ufeff?[{\[])")
# Each costs a pass over the text before it.
MOST_BROKEN = 200


class Broken(NamedTuple):
    text: str
    error: BrokenError


def _flat(value: Any, depth: int) -> Iterator[Any]:
    if type(value) is list and depth:
        for item in value:
            yield from _flat(item, depth - 1)
    else:
        yield value


def values(text: str) -> Iterator[Any]:
    """With the items of lists in their place. After a `Broken` one, the next line is tried."""
    at, broken = 0, 0
    while (gap := GAP.match(text, at)) and (at := gap.end()) < len(text):
        try:
            value, at = json_at(text, at)
        except BrokenError as error:
            broken, later = broken + 1, NEXT_START.search(text, at)
            if broken == MOST_BROKEN:
                later, error.cause = None, f"{error.cause}; after {broken} such, the rest is left"
            end = later.start() if later else len(text)
            # A line that is cut short goes wrong only in the next.
            error.place = min(error.place or 1, text.count("\n", 0, end) + 1)
            value, at = Broken(text[at:end], error), end
        yield from _flat(value, 2)
