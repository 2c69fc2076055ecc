"""Rows as text: an aligned table, CSV, JSON or Markdown. Integers stay exact in all of them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice
from typing import IO, Any, TextIO, TypeVar, cast

from rich.cells import cell_len

from handtables.errors import InputError
from handtables.support.json_text import json_text

Row = Sequence[object]
Stream = TypeVar("Stream", bound=IO[Any])

# A table takes its widths from this many rows, and streams the rest.
MEASURED_ROWS = 10_000
# What a terminal would obey, but for tabs and line ends; and a file name's undecodable bytes.
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


class Figure(str):
    """A number in words or with a unit, which a table aligns like a number."""


def percent(share: float, decimals: int = 4) -> Figure:
    return Figure(f"{share:.{decimals}%}")


def one_in(chance: float) -> Figure:
    return Figure(f"1 in {1 / chance:,.{0 if chance < 0.01 else 1}f}" if chance else "never")


def amount(number: float, decimals: int = 2) -> Figure:
    """With thousands marked, and no zeros at the end."""
    return Figure(re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", f"{number:,.{decimals}f}"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def size_text(size: int) -> str:
    unit, name = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e5 else (1e3, "kB")
    return f"{size / unit:.1f} {name}"


def printable(text: str) -> str:
    """With each control character as its escape, such as \\x1b."""
    return CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


class Escaping:
    """A stream whose text, or UTF-8, is made printable on its way to `stream`."""

    def __init__(self, stream: IO[Any]) -> None:
        self.stream = stream

    def write(self, data: str | bytes) -> int:
        if isinstance(data, str):
            self.stream.write(printable(data))
        else:
            self.stream.write(printable(data.decode(errors="backslashreplace")).encode())
        return len(data)

    def writelines(self, lines: Iterable[str | bytes]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def for_terminal(stream: Stream) -> Stream:
    """A file or a pipe gets its data exactly, and a terminal gets nothing to obey."""
    return cast(Stream, Escaping(stream)) if stream.isatty() else stream


def exact_text(value: object) -> str:
    if value is None:
        return ""
    return (
        json_text(value) if isinstance(value, bool | Decimal | list | tuple | dict) else str(value)
    )


def _readable(value: object) -> str:
    if value is None:
        return "NULL"
    text = f"{value:.10g}" if isinstance(value, float) else exact_text(value)
    return printable(text).replace("\t", r"\t").replace("\n", r"\n")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal | Figure) and not isinstance(value, bool)


def _write_table(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    rest = iter(rows)
    values = list(islice(rest, MEASURED_ROWS))
    lines = [[_readable(value) for value in row] for row in (columns, *values)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [any(_is_number(row[index]) for row in values) for index in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])
    for line in chain(lines, (list(map(_readable, row)) for row in rest)):
        cells = []
        for text, width, right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - cell_len(text))
            cells.append(padding + text if right else text + padding)
        out.write("  ".join(cells).rstrip() + "\n")


def markdown_text(value: object) -> str:
    """A value as the literal text of a Markdown table's cell."""
    escaped = re.sub(r"[\\|`*<\[&~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", exact_text(value))
    return re.sub(r"\r\n?|\n", "<br>", escaped)


def _write_markdown(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    out.write(f"| {' | '.join(map(markdown_text, columns))} |\n|{'---|' * len(columns)}\n")
    for row in rows:
        out.write(f"| {' | '.join(map(markdown_text, row))} |\n")


def _write_csv(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(exact_text, row) for row in rows)


def _write_json(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    for name, count in Counter(columns).items():
        if count > 1:
            raise InputError(f"two columns are called {name}; JSON needs one renamed, with AS")
    opening = "[\n  "
    for row in rows:
        out.write(opening + json_text(dict(zip(columns, row, strict=True))))
        opening = ",\n  "
    out.write("[]\n" if opening.startswith("[") else "\n]\n")


WRITERS = {
    Format.TABLE: _write_table,
    Format.CSV: _write_csv,
    Format.JSON: _write_json,
    Format.MARKDOWN: _write_markdown,
}


def write_rows(columns: Sequence[str], rows: Iterable[Row], form: Format, out: TextIO) -> None:
    WRITERS[form](columns, rows, out)
