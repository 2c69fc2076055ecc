"""The query command."""

import codecs
import sys
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated, TextIO, cast

import typer

from handtables.cli.common import Tables, note, print_rows, remark, standard_or
from handtables.cli.repeats import given_twice
from handtables.errors import InputError
from handtables.support.printing import Format, write_rows


class Output(StrEnum):
    TABLE = Format.TABLE
    CSV = Format.CSV
    JSON = Format.JSON
    MARKDOWN = Format.MARKDOWN
    PARQUET = "parquet"
    XLSX = "xlsx"


TERMINAL_ROWS = 1000
FORMAT_BY_SUFFIX = {
    ".csv": Output.CSV,
    ".json": Output.JSON,
    ".md": Output.MARKDOWN,
    ".txt": Output.TABLE,
    ".parquet": Output.PARQUET,
    ".xlsx": Output.XLSX,
}

commands = typer.Typer()


def _parameters(pairs: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--param {pair} has no value; write --param {pair}=VALUE")
        name, value = pair.split("=", 1)
        if values.setdefault(name, value) != value:
            raise given_twice(f"--param {name}", values[name], value)
    return values


def _file_format(output: Path) -> Output:
    suffix = output.suffix.lower() or ".csv"
    if suffix not in FORMAT_BY_SUFFIX:
        raise InputError(
            f"query writes {', '.join(FORMAT_BY_SUFFIX)} files, not {suffix}. Name one of those, "
            "pass --format, or use COPY (...) TO in the SQL."
        )
    return FORMAT_BY_SUFFIX[suffix]


@commands.command()
def query(
    sql: Annotated[
        str, typer.Argument(metavar="SQL|NAME|FILE.sql", help="SQL, a saved query, or a file.")
    ],
    param: Annotated[
        list[str] | None, typer.Option("--param", metavar="K=V", help="The value of $K. Repeats.")
    ] = None,
    form: Annotated[
        Output | None,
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
    from handtables.sql.running import find_query, run_query, write_parquet
    from handtables.store.outputs import BINARY_FORMS, keep_off_terminal, open_output
    from handtables.support.xlsx import write_xlsx

    output = standard_or(output)
    form = form or (_file_format(output) if output else Output.TABLE)
    asked = find_query(sql), _parameters(param or []), tables, output, remark, logs
    if output or form in BINARY_FORMS:
        # The query ends first, so that it can still refuse to replace a file that it read.
        with open_output(output, tables) as out:
            keep_off_terminal(out, form)
            if form is Output.PARQUET:
                write_parquet(out, *asked)
                return
            with run_query(*asked) as (columns, rows):
                if form is Output.XLSX:
                    write_xlsx(columns, rows, out)
                else:
                    text = cast(TextIO, codecs.getwriter("utf-8")(out))
                    write_rows(columns, rows, Format(form), text)
        return
    with run_query(*asked) as (columns, rows):
        is_cut = form is Output.TABLE and sys.stdout.isatty()
        print_rows(columns, islice(rows, TERMINAL_ROWS) if is_cut else rows, Format(form))
        if next(rows, None):
            note(f"These are the first {TERMINAL_ROWS:,} rows. For all, pass -o or --format.")
