"""Finding what stands between the cells of a text table."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

SEPARATORS = ",\t;|"

Rows = list[list[str]]


def records(lines: Iterable[str], separator: str, **dialect: Any) -> Iterator[list[str]]:
    """A space stands for any run of white space."""
    if separator == " ":
        return map(str.split, lines)
    return csv.reader(lines, delimiter=separator, **dialect)


def sniff(
    text: str,
    merit: Callable[[Rows], Any],
    separators: str = SEPARATORS,
    most_rows: int | None = None,
    **dialect: Any,
) -> tuple[str, Rows]:
    """The first separator that gives the rows of most merit, and those rows."""

    def rows(separator: str) -> Rows:
        return list(islice(records(io.StringIO(text, ""), separator, **dialect), most_rows))

    return max(((mark, rows(mark)) for mark in separators), key=lambda found: merit(found[1]))
