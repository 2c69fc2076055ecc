"""The export command."""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from handtables.cli.common import Tables, remark, say, status
from handtables.cli.typed_cards import DeckName, Pay, typed_paytable
from handtables.errors import InputError
from handtables.store.folder import Folder, typed_path

commands = typer.Typer()


class Export(StrEnum):
    """The modules of handtables.exports that write a format."""

    SQLITE = "sqlite"
    CSV = "csv"
    ENGINE = "engine"


@commands.command()
def export(
    form: Annotated[
        Export,
        typer.Argument(
            metavar="FORMAT",
            case_sensitive=False,
            help="sqlite: one database. csv: a folder that loads into PostgreSQL. "
            "engine: a folder with shanten and poker ranks, and readers in C and JavaScript.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", help="The file or folder to write.")
    ],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TABLE]...", help="For sqlite and csv. Default: every table."),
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
    """Write the tables for SQLite, PostgreSQL or a game engine.

    Example: handtables export sqlite -o poker.sqlite poker_counts
    """
    from handtables.exports.relational import unbuilt

    if str(output) == "-":
        raise InputError("an export cannot go to standard output; name a file or folder with -o")
    if paytable is not None and form is not Export.ENGINE:
        raise InputError(f"--paytable is for the engine export, not {form}")
    if deck is not None and paytable is None:
        raise InputError("--deck is the deck of a pay table. Pass --paytable too.")
    if pays and paytable is None:
        raise InputError("--pay changes a pay table. Pass --paytable too.")
    more = {} if paytable is None else {"game": typed_paytable(paytable, deck, pays=pays).game}
    exporter = import_module(f"handtables.exports.{form}")
    folder = Folder.locate(tables)
    with status() as progress:
        exporter.export(folder, typed_path(output), names or (), force, progress, **more)
    if form is not Export.ENGINE and not names and (lacking := unbuilt(folder)):
        remark(
            f"left out, since `{folder.command('build')}` has not made them: {', '.join(lacking)}"
        )
    say(f"Wrote {output}")
