"""The query command."""

import codecs
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated, TextIO, cast

import typer

from handtables.cli.common import Tables, note, print_rows, remark, standard_or
from handtables.errors import InputError
from handtables.support.printing import Format, write_rows

TERMINAL_ROWS = 1000
FORMAT_BY_SUFFIX = {".json": Format.JSON, ".md": Format.MARKDOWN, ".txt": Format.TABLE}

commands = typer.Typer()


def _parameters(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--param {pair} has no value; write --param {pair}=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


def _file_format(output: Path) -> Format:
    suffix = output.suffix.lower()
    if suffix not in {"", ".csv", *FORMAT_BY_SUFFIX}:
        raise InputError(
            f"query writes .csv, .json, .md and .txt files, not {suffix}. Name one of those, pass "
            "--format, or use COPY (...) TO in the SQL."
        )
    return FORMAT_BY_SUFFIX.get(suffix, Format.CSV)


@commands.command()
def query(
    sql: Annotated[
        str, typer.Argument(metavar="SQL|NAME|FILE.sql", help="SQL, a saved query, or a file.")
    ],
    param: Annotated[
        list[str] | None, typer.Option("--param", metavar="K=V", help="The value of $K. Repeats.")
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="Default: table, or by the output's suffix."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    logs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the tables that `logs import` wrote.")
    ] = None,
    tables: Tables = None,
) -> None:
    """Run SQL on the tables and macros.

    Example: handtables query "SELECT shanten('123m456p789s1122z')"
    """
    from handtables.sql.running import find_query, run_query
    from handtables.store.outputs import open_output

    output = standard_or(output)
    form = form or (_file_format(output) if output else Format.TABLE)
    answer = run_query(find_query(sql), _parameters(param or []), tables, output, remark, logs)
    if output:
        # The query ends first, so that it can still refuse to replace a file that it read.
        with open_output(output, tables) as out, answer as (columns, rows):
            write_rows(columns, rows, form, cast(TextIO, codecs.getwriter("utf-8")(out)))
        return
    with answer as (columns, rows):
        is_cut = form is Format.TABLE and sys.stdout.isatty()
        print_rows(columns, islice(rows, TERMINAL_ROWS) if is_cut else rows, form)
        if next(rows, None):
            note(f"These are the first {TERMINAL_ROWS:,} rows. For all, pass -o or --format.")
