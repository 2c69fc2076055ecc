"""Options and output that the commands share."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from handtables.support.printing import Format, Row, printable, write_rows

if TYPE_CHECKING:
    from rich.console import Console

Tables = Annotated[
    Path | None,
    typer.Option(
        "--tables", metavar="DIR", help="The tables folder. Default: $HANDTABLES_DIR, or ./tables."
    ),
]
OutputFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the answer.")
]
Players = Annotated[int, typer.Option("--players", min=3, max=4, help="3 or 4.")]

SECONDS_BETWEEN_LINES = 5


class OnError(StrEnum):
    STOP = "stop"
    KEEP = "keep"


def data_stdout() -> TextIO:
    """Standard output for text that a program reads: UTF-8, whatever the terminal's encoding."""
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")  # type: ignore[union-attr]
    return sys.stdout


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: Format = Format.TABLE) -> None:
    write_rows(columns, rows, form, sys.stdout if form is Format.TABLE else data_stdout())


def say(text: str) -> None:
    """A message on standard output. It may quote a user's text."""
    print(printable(text))


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def remark(message: str) -> None:
    note(f"note: {message}")


def standard_or(path: Path | None) -> Path | None:
    """None stands for standard input or output."""
    return None if path == Path("-") else path


def progress_console() -> "Console":
    """It moves the cursor, so it writes past the escaping of standard error."""
    from rich.console import Console

    return Console(file=getattr(sys.stderr, "stream", sys.stderr))


@contextmanager
def counting(total: int, things: str) -> Iterator[Callable[[int], None]]:
    """Show how many are done: a bar on a terminal, else a line every few seconds."""
    if sys.stderr.isatty():
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=progress_console(), transient=True) as bar:
            task = bar.add_task(things, total=total)
            yield lambda done: bar.update(task, completed=done)
        return
    told = time.monotonic()

    def tell(done: int) -> None:
        nonlocal told
        if time.monotonic() - told > SECONDS_BETWEEN_LINES:
            told = time.monotonic()
            note(f"{done:,} of {total:,} {things}")

    yield tell


@contextmanager
def status(plain: bool = False) -> Iterator[Callable[[str], None]]:
    """Show what is going on: a spinner on a terminal, else a line each time if `plain`."""
    if not sys.stderr.isatty():
        yield note if plain else lambda _: None
        return
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    columns = (SpinnerColumn("line"), text, TimeElapsedColumn())
    with Progress(*columns, console=progress_console(), transient=True) as progress:
        task = progress.add_task("")
        yield lambda message: progress.update(task, description=printable(message))
