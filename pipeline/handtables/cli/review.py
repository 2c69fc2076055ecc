"""The command `logs review`."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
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
    from pyarrow import csv, parquet

    (csv.write_csv if suffix == ".csv" else parquet.write_table)(rows, out)


def _is_folder(destination: str) -> bool:
    path = Path(destination)
    is_file = not standard_or(path) or path.suffix.lower() in (".html", ".htm") or path.exists()
    return path.is_dir() or destination.endswith("/") or not is_file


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
    if output and table and output.resolve() == table.resolve():
        raise InputError(f"-o and --table both name {table}; give each its own file")
    if not (output or table):
        raise InputError("name a page with -o, or a table with --table")
    if table and table.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"--table writes {' or '.join(TABLE_SUFFIXES)} files, not {table.name}")
    adviser = Adviser(folder_path(tables), effort.lower(), opponents, read_placement(placement))
    target = standard_or(output)
    for written in [target] * bool(output) + [table] * bool(table):
        read = (own for path in paths for own in files_of_logs(path, written))
        keep_off_inputs(written, [*paths, *read, *filter(None, [opponents])])
    is_folder = destination is not None and _is_folder(destination)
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
        if output and is_folder:
            reviews = writing.into_folder(reviews, output, top, tables)
            target = output / writing.INDEX
        elif output:
            writing.into_file(only := next(reviews), target, top, tables)
            reviews = iter([only])
        if table and out:
            _write_table(decisions_of(reviews), table.suffix.lower(), out)
        deque(reviews, 0)
    if target or not output:
        say(f"Wrote {' and '.join(str(path) for path in (target, table) if path)}")
