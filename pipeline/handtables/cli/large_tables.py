"""The commands streets and three-way: build, status, verify and remove."""

import time
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows, status
from handtables.cli.folder import print_findings
from handtables.store.folder import Folder
from handtables.support.printing import Format, size_text

Command = TypeVar("Command", bound=Callable[..., Any])
commands = typer.Typer()


def _add(word: str, about: str, costs: str, checks: str, nothing: str) -> None:
    """The package of that name in `poker` has a module `building`, which does the work."""
    group = typer.Typer(no_args_is_help=True)
    commands.add_typer(group, name=word, help=f"{about}\n\nExample: handtables {word} build")

    def command(name: str, text: str) -> Callable[[Command], Command]:
        return group.command(name, help=f"{text}\n\nExample: handtables {word} {name}")

    def building() -> ModuleType:
        return import_module(f"handtables.poker.{word.replace('-', '_')}.building")

    @command("build", f"Work out what is missing or damaged. It takes {costs}.")
    def build(tables: Tables = None) -> None:
        folder, started = Folder.locate(tables), time.monotonic()
        with status(plain=True) as progress:
            if built := building().build(folder, progress):
                print(f"Wrote {built} of its parts in {time.monotonic() - started:.0f} s.")
        print(f"{building().shelves(folder)[0].path} is up to date.")

    @command("status", "Show how much is built.")
    def show_status(form: OutputFormat = Format.TABLE, tables: Tables = None) -> None:
        folder = Folder.locate(tables)
        rows = [
            (name, whole, sum(part.rows for part in parts), sum(sum(part.sizes) for part in parts))
            for name, whole, parts in building().built_parts(folder)
        ]
        print_rows((*building().STATUS_COLUMNS, "built", "bytes"), rows, form)
        if form is Format.TABLE and any(whole > done for _, whole, done, _ in rows):
            print(f"\n`{folder.command(f'{word} build')}` builds what is missing.")

    @command("verify", f"Check every built byte, and that {checks}.")
    def verify(tables: Tables = None) -> None:
        folder = Folder.locate(tables)
        if faults := print_findings(building().verify(folder)):
            shelf = building().shelves(folder)[0]
            raise shelf.fault(f"{shelf.path} has {faults}")

    @command("remove", "Remove these tables. No other command does.")
    def remove(tables: Tables = None) -> None:
        from handtables.store.large import writing

        both = building().shelves(Folder.locate(tables))
        with status(plain=True) as progress:
            freed = sum(writing.remove(shelf, progress) for shelf in both)
        print(f"Removed {size_text(freed)} from {both[0].path}." if freed else nothing)


_add(
    "streets",
    "Every hold'em hand's strength on every street.",
    "under a minute, and 300 MB of disk",
    "the mean strength of each street is a half",
    "No street is built.",
)
_add(
    "three-way",
    "Every three hold'em hands all in, and push or fold among them.",
    "a few minutes, and 50 MB of disk",
    "the margins are the heads-up table",
    "The three-way table is not built.",
)
