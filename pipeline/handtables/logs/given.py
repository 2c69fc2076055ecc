"""The logs that a Python caller gives: paths, or mjai events in memory."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from handtables.errors import InputError
from handtables.logs.sources import Log, files_in, logs_in

Given = str | os.PathLike[str] | Iterable[Any]

# The start of an event or a list of them, or a blank line.
JSON = re.compile(r'[\s\[]*\{\s*"|\s*$')


def _is_path(item: object) -> bool:
    is_json = isinstance(item, str) and bool(JSON.match(item))
    return isinstance(item, str | os.PathLike) and not is_json


def _lines(items: Iterable[Any]) -> Iterator[str]:
    """An item is an event, as a dict or as JSON, or a list of them."""
    for item in items:
        for event in item if isinstance(item, list | tuple) else [item]:
            try:
                yield event.replace("\n", " ") if isinstance(event, str) else json.dumps(event)
            except (TypeError, ValueError) as error:
                raise InputError(f"{event!r:.60} is neither a path nor an event: {error}") from None


def _in_memory(items: Iterable[Any]) -> Iterator[Log]:
    """A log for each game, so that any number of them stream."""
    number = 0

    def game_of(line: str) -> int:
        nonlocal number
        number += '"start_game"' in line or not number
        return number

    for own, lines in groupby(_lines(items), game_of):
        text = "".join(f"{line}\n" for line in lines)
        yield Log(f"game {own} in memory", text.encode(errors="replace"))


def logs_of(given: Given) -> Iterator[Log]:
    items: Iterable[Any] = [given] if isinstance(given, str | os.PathLike | Mapping) else given
    for is_path, alike in groupby(items, _is_path):
        if is_path:
            yield from (log for pair in files_in(alike).items() for log in logs_in(*pair))
        else:
            yield from _in_memory(alike)
