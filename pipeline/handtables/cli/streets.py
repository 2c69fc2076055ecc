"""The streets command: build, status, verify and remove."""

import time

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows, status
from handtables.cli.folder import print_findings
from handtables.store.folder import Folder
from handtables.support.printing import Format, size_text

commands = typer.Typer()
streets = typer.Typer(no_args_is_help=True)
commands.add_typer(
    streets,
    name="streets",
    help="Every hold'em hand's strength on every street.\n\nExample: handtables streets build",
)


@streets.command()
def build(tables: Tables = None) -> None:
    """Work out what is missing or damaged. It takes under a minute, and 300 MB of disk.

    Example: handtables streets build
    """
    from handtables.poker.streets import building, lookups

    folder, started = Folder.locate(tables), time.monotonic()
    with status(plain=True) as progress:
        if built := building.build(folder, progress):
            print(f"Wrote {built} of its parts in {time.monotonic() - started:.0f} s.")
    print(f"{lookups.shelves(folder)[0].path} is up to date.")


@streets.command("status")
def show_status(form: OutputFormat = Format.TABLE, tables: Tables = None) -> None:
    """Show how much of each street is built.

    Example: handtables streets status
    """
    from handtables.cards.streets.numbering import STREETS, indexer
    from handtables.poker.streets.lookups import shelves

    (early, last), rows = shelves(Folder.locate(tables)), []
    built = {cards: [part] for (cards,), part in early.parts().items()}
    built[STREETS["river"]] = list(last.parts().values())
    for name, cards in STREETS.items():
        parts = built.get(cards, [])
        sums = sum(part.rows for part in parts), sum(sum(part.sizes) for part in parts)
        rows.append((name, indexer().count(cards), *sums))
    print_rows(("street", "hands", "built", "bytes"), rows, form)
    if form is Format.TABLE and any(hands > done for _, hands, done, _ in rows):
        print(f"\n`{early.command('build')}` builds what is missing.")


@streets.command()
def verify(tables: Tables = None) -> None:
    """Check every built byte, and that the mean strength of each street is a half.

    Example: handtables streets verify
    """
    from handtables.poker.streets import building, lookups

    folder = Folder.locate(tables)
    if faults := print_findings(building.verify(folder)):
        shelf = lookups.shelves(folder)[0]
        raise shelf.fault(f"{shelf.path} has {faults}")


@streets.command()
def remove(tables: Tables = None) -> None:
    """Remove the streets' tables. No other command does.

    Example: handtables streets remove
    """
    from handtables.poker.streets.lookups import shelves
    from handtables.store.large import writing

    both = shelves(Folder.locate(tables))
    with status(plain=True) as progress:
        freed = sum(writing.remove(shelf, progress) for shelf in both)
    print(f"Removed {size_text(freed)} from {both[0].path}." if freed else "No street is built.")
