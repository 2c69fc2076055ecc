"""The export command."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from handtables.cli.common import Tables, remark, say, status
from handtables.cli.typed_cards import DeckName, Pay, typed_paytable
from handtables.errors import InputError
from handtables.store.folder import Folder, typed_path
from handtables.support.version import VERSION

commands = typer.Typer()


class Export(StrEnum):
    DUCKDB = "duckdb"
    BUNDLE = "bundle"
    SITE = "site"
    SQLITE = "sqlite"
    CSV = "csv"
    ENGINE = "engine"


def _exporter(form: Export) -> Callable[..., list[str] | None]:
    """It may return notes for the user."""
    from handtables.exports import bundle, database
    from handtables.sql import dictionary, macros, python_functions

    if form is Export.DUCKDB:
        in_python = [macro.name for macro in python_functions.MACROS]
        return partial(database.export, macros=macros.macros(), in_python=in_python)
    if form is Export.BUNDLE:
        return partial(bundle.export, readme=dictionary.readme)
    package = "web" if form is Export.SITE else "exports"
    return partial(import_module(f"handtables.{package}.{form}").export)


@commands.command()
def export(
    form: Annotated[
        Export,
        typer.Argument(
            metavar="FORMAT",
            case_sensitive=False,
            help="duckdb: a database with macros. bundle: a zip of Parquet files. site: a folder "
            "of web pages. sqlite: one database. csv: a folder that loads into PostgreSQL. "
            "engine: a folder with shanten and poker ranks, and readers in C and JavaScript.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", help="The file or folder to write.")
    ],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TABLE]...", help="Default: every table. duckdb takes macros too."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Write even where no earlier export is.")
    ] = False,
    paytable: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="For engine: add every deal's best hold."),
    ] = None,
    deck: DeckName = None,
    pays: Pay = None,
    tables: Tables = None,
) -> None:
    """Write the tables for another tool, a colleague or the web.

    Example: handtables export duckdb shanten ukeire -o shanten.duckdb
    """
    from handtables.exports.relational import unbuilt
    from handtables.store.manifest import release

    if str(output) == "-":
        raise InputError("an export cannot go to standard output; name a file or folder with -o")
    if paytable is not None and form is not Export.ENGINE:
        raise InputError(f"--paytable is for the engine export, not {form}")
    if deck is not None and paytable is None:
        raise InputError("--deck is the deck of a pay table. Pass --paytable too.")
    if pays and paytable is None:
        raise InputError("--pay changes a pay table. Pass --paytable too.")
    more = {} if paytable is None else {"game": typed_paytable(paytable, deck, pays=pays).game}
    exporter, folder = _exporter(form), Folder.locate(tables)
    with status() as progress:
        notes = exporter(folder, typed_path(output), names or (), force, progress, **more)
    for message in notes or ():
        remark(message)
    if release(folder) != VERSION:
        remark(f"another release built these tables. `{folder.command('build')}` renews them")
    if form is not Export.ENGINE and not names and (lacking := unbuilt(folder)):
        remark(
            f"left out, since `{folder.command('build')}` has not made them: {', '.join(lacking)}"
        )
    say(f"Wrote {output}")
