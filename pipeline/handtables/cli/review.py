"""The command `logs review`."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, combinations, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from handtables.cli.common import OnError, Tables, note, say, standard_or, status
from handtables.cli.typed_position import Effort, Opponents, PlaceWorths
from handtables.errors import InputError
from handtables.store.folder import folder_path

if TYPE_CHECKING:
    import pyarrow as pa

    from handtables.logs.review.reviewing import Review

TABLE_SUFFIXES = (".parquet", ".csv")


def _write_table(rows: "pa.Table", suffix: str, out: BinaryIO) -> None:
    from pyarrow import parquet

    if suffix == ".csv":
        import polars as pl

        # Arrow writes 0.0 as 0, and a reader then takes a column of costs for whole numbers.
        out.write(pl.DataFrame(rows).write_csv().encode())
    else:
        parquet.write_table(rows, out)


def _is_folder(destination: str) -> bool:
    path = Path(destination)
    is_file = not standard_or(path) or path.suffix.lower() in (".html", ".htm") or path.exists()
    return path.is_dir() or destination.endswith("/") or not is_file


def _check_apart(outputs: Sequence[tuple[str, Path | None]]) -> None:
    named = [(option, path) for option, path in outputs if path]
    if not named:
        raise InputError("name a page with -o, a table with --table, or a quiz with --quiz")
    for (one, path), (other, its_path) in combinations(named, 2):
        if path.resolve() == its_path.resolve():
            raise InputError(f"{one} and {other} both name {its_path}; give each its own file")


def _too_many(seats: Sequence[tuple[object, int]], output: Path) -> InputError:
    (first, seat), (second, other) = seats
    choice = "there are several games. Choose one with --game, such as --game 1"
    if first is second:
        choice = f"seats {seat} and {other} have that name. Choose one with --seat"
    if output.is_file():
        return InputError(f"{choice}, or name a folder with -o: {output} is a file.")
    return InputError(f"{choice}, or name a folder with -o.")


def review(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Logs, folders or archives.")
    ],
    destination: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE.html|DIR", help="One page, or a folder of pages."
        ),
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose seat, in each game that has them.")
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(min=0, max=3, help="From 0, the first dealer. Default: the first not hidden."),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(metavar="N|ID", help="Of several: its number from 1, its id or Tenhou's."),
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the decisions, as .parquet or .csv.")
    ] = None,
    quiz: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a page that asks the worst decisions again."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many mistakes the summary lists.")] = 10,
    effort: Effort = "normal",
    length: Annotated[
        str | None, typer.Option(metavar="WIND", help="east or south. Default: as the log tells.")
    ] = None,
    placement: PlaceWorths = None,
    opponents: Opponents = None,
    on_error: Annotated[
        OnError, typer.Option(case_sensitive=False, help="At a broken log: stop, or list it.")
    ] = OnError.STOP,
    tables: Tables = None,
) -> None:
    """Write a page that shows every decision of one seat beside the advice, with the reason.

    Example: handtables logs review game.mjlog --player Ann -o review.html
    """
    from handtables.advice.placement import read_placement
    from handtables.logs.decoding import files_of_logs
    from handtables.logs.given import logs_of
    from handtables.logs.review import picking, reviewing, writing
    from handtables.logs.review.page import quiz_page
    from handtables.logs.review.quiz import Quiz
    from handtables.logs.review.table import decisions_of
    from handtables.mahjong.advising import Adviser
    from handtables.store.outputs import keep_off_inputs, open_output

    def on_broken(fault: str) -> None:
        if on_error is OnError.STOP:
            raise InputError(f"{fault}. To go on with any other games, pass --on-error keep.")
        note(f"broken: {fault}")

    def reviewed() -> Iterator["Review"]:
        for number, (own, place) in enumerate(chain(first, seats), 1):
            progress(f"Review {number}: {own.source}")
            yield reviewing.review_of(own, place, adviser, length and length.lower())

    output = None if destination is None else Path(destination)
    is_folder = destination is not None and _is_folder(destination)
    index = output / writing.INDEX if output and is_folder else None
    _check_apart([("-o", output), ("-o", index), ("--table", table), ("--quiz", quiz)])
    if table and table.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"--table writes {' or '.join(TABLE_SUFFIXES)} files, not {table.name}")
    adviser = Adviser(folder_path(tables), effort.lower(), opponents, read_placement(placement))
    target = standard_or(output)
    for written in [target] * bool(output) + [path for path in (table, quiz) if path]:
        read = (own for path in paths for own in files_of_logs(path, written))
        keep_off_inputs(written, [*paths, *read, *filter(None, [opponents])])
    if output and is_folder:
        writing.check_folder(output, tables)
    games = picking.games_in(logs_of(paths), game)
    seats = picking.Wanted(seat, player).seats_in(games, adviser.folder, on_broken)
    with ExitStack() as stack:
        progress, first, reviews = stack.enter_context(status()), [*islice(seats, 2)], reviewed()
        if output and is_folder:
            output.mkdir(parents=True, exist_ok=True)
        elif output and first[1:]:
            raise _too_many(first, output)
        out = table and stack.enter_context(open_output(table, tables))
        quiz_out = quiz and stack.enter_context(open_output(standard_or(quiz), tables))
        reviews = (worst := Quiz()).taking_from(reviews)
        if output and is_folder:
            reviews, target = writing.into_folder(reviews, output, top, tables), index
        elif output:
            writing.into_file(only := next(reviews), target, top, tables)
            reviews = iter([only])
        if table and out:
            _write_table(decisions_of(reviews), table.suffix.lower(), out)
        deque(reviews, 0)
        if quiz_out:
            quiz_out.write(quiz_page(worst).encode())
    if all(standard_or(path) for path in (output, quiz) if path):
        say(f"Wrote {' and '.join(str(path) for path in (target, table, quiz) if path)}")
