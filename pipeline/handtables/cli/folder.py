"""Commands for the tables folder: build, verify and clean."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables import stages as stage_package
from handtables.cli.common import Tables, note, print_rows, status
from handtables.store.folder import Folder
from handtables.support.printing import counted, size_text
from handtables.support.sources import PACKAGE

if TYPE_CHECKING:
    from handtables.store.verify import Finding

commands = typer.Typer()


@commands.command()
def build(
    stages: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TABLE|STAGE]...", help="What to build. Default: everything."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Build even what is up to date.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what is stale and why, and build nothing.")
    ] = False,
    compiles: Annotated[
        bool,
        typer.Option(
            "--compile/--no-compile", help="Without a name: also compile what the commands need."
        ),
    ] = True,
    tables: Tables = None,
) -> None:
    """Build the tables that are missing, stale or damaged, and compile the commands.

    Example: handtables build poker_counts
    """
    from handtables.cli.rehearsal import is_rehearsed, rehearsing
    from handtables.store import receipt

    folder, maker = Folder.locate(tables), receipt.maker_of(_sources())
    is_done = not (force or stages) and receipt.holds(folder, maker)
    must_compile = compiles and not stages and not is_rehearsed(maker)
    if dry_run:
        stale = {} if is_done else _stale(folder, stages or [], force)
        if stale := stale | ({"commands": "they are not compiled"} if must_compile else {}):
            print_rows(("stale", "why"), stale.items())
            return
    else:
        with rehearsing(folder, maker, note) if must_compile else nullcontext():
            if not is_done and _build(folder, stages or [], force) and not stages:
                receipt.write(folder, maker)
    print(f"{folder.path} is up to date{' in ' + ', '.join(stages) if stages else ''}.")
    if must_compile:
        note(f"Try a first query: {sys.argv[0]} query \"SELECT shanten('123m456p789s1122z')\"")


def _sources() -> list[Path]:
    """The folders of the code, the stages and the macros."""
    folders = [*stage_package.__path__, *import_module("handtables.queries").__path__]
    return [PACKAGE, *(own for own in map(Path, folders) if not own.is_relative_to(PACKAGE))]


def _stale(folder: Folder, names: list[str], force: bool) -> dict[str, str]:
    from handtables.sql.macros import macros
    from handtables.stages import catalog
    from handtables.store.staleness import stale_files

    return stale_files(folder, catalog.stages(), macros(), names, force)


def _build(folder: Folder, names: list[str], force: bool) -> bool:
    """Returns whether a receipt would notice a change to any stage's data files."""
    from handtables.sql.macros import macros
    from handtables.stages import catalog
    from handtables.store import build as builder

    with status(plain=True) as progress:
        report = builder.build(folder, catalog.stages(), macros(), names, force, progress)
    if report.written:
        rows = [
            (
                w.name,
                f"{w.rows:10,}" if w.rows is not None else "",
                f"{size_text(w.size):>8}",
                f"{w.seconds:5.1f} s",
            )
            for w in report.written
        ]
        print_rows(("table", f"{'rows':>10}", f"{'size':>8}", f"{'time':>7}"), rows)
    for message in report.notes:
        note(message)
    data = (file for stage in catalog.stages() for file in stage.data)
    return all(set(file.parents) & set(_sources()) for file in data)


def print_findings(findings: Iterable["Finding"]) -> str:
    """Returns how many faults there are, in words; nothing if there is none."""
    faults = 0
    for finding in findings:
        faults += len(finding.problems)
        for problem in finding.problems:
            print(f"FAULT  {finding.subject}: {problem}")
        if not finding.problems:
            print(f"ok     {finding.subject}")
    return counted(faults, "fault") if faults else ""


@commands.command()
def verify(tables: Tables = None) -> None:
    """Check checksums, schemas, keys, invariants and the database.

    Example: handtables verify
    """
    from handtables.stages import catalog
    from handtables.store import verify as verifier

    folder = Folder.locate(tables)
    if faults := print_findings(verifier.verify(folder, catalog.stages())):
        raise folder.fault(f"{folder.path} has {faults}")


@commands.command()
def clean(tables: Tables = None) -> None:
    """Remove what builds wrote. Your own files and database tables stay.

    Example: handtables clean
    """
    from handtables.stages import catalog
    from handtables.store import build as builder

    for message in builder.clean(Folder.locate(tables), catalog.stages()):
        note(message)
