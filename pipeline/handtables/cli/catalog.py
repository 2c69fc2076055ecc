"""Commands that say what there is: list and describe."""

import textwrap
from typing import Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows
from handtables.support.printing import Format

commands = typer.Typer()


@commands.command("list")
def list_names(form: OutputFormat = Format.TABLE, tables: Tables = None) -> None:
    """List the stages, tables, macros and saved queries.

    Example: handtables list
    """
    from handtables.sql.dictionary import entries

    rows = [(entry.kind, entry.name, entry.summary) for entry in entries()]
    print_rows(("kind", "name", "summary"), rows, form)


@commands.command()
def describe(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from `handtables list`.")],
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Show a table's columns, or the arguments of a macro or saved query.

    Example: handtables describe mahjong_win_grid
    """
    from handtables.sql.dictionary import find_entry

    entry = find_entry(name)
    if form is not Format.TABLE:
        print_rows(entry.columns, entry.rows, form)
        return
    print(f"{entry.kind} {entry.title}\n\n{textwrap.fill(entry.description, 100)}")
    if entry.rows:
        print()
        print_rows(entry.columns, entry.rows)
    if entry.sql:
        print(f"\n{entry.sql.strip()}")
