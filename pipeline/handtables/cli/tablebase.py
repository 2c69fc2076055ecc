"""The tablebase command: build, status, verify, remove and findings."""

import time
from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer

from handtables.cli.common import OutputFormat, Players, Tables, print_rows, status
from handtables.cli.folder import print_findings
from handtables.errors import InputError
from handtables.store.folder import Folder, folder_path
from handtables.store.large.shelf import Shelf
from handtables.support.printing import Format, size_text
from handtables.tiles.rules import DRAWING_SIZES, SUITS_BY_PLAYERS, TURNS

commands = typer.Typer()
tablebase = typer.Typer(no_args_is_help=True)
commands.add_typer(
    tablebase,
    name="tablebase",
    help="Solitaire mahjong, solved for every hand.\n\nExample: handtables tablebase build",
)

Size = Annotated[int, typer.Option("--tiles", help="Concealed tiles: 1, 4, 7, 10 or 13.")]


def _shelf(tables: Tables) -> Shelf:
    from handtables.stages.mahjong_tablebase_keys import TABLEBASE

    return Shelf(Folder.locate(tables), TABLEBASE)


def _spans(numbers: Sequence[int]) -> str:
    """Such as 0-5,12."""
    runs = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    ends = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in ends)


def _chosen(option: str, texts: list[str] | None, known: Sequence[int]) -> list[int]:
    """The numbers of a list such as 1,6,12 or 0-5. With none given, all that are known."""
    if texts is None:
        return list(known)
    by_name, found = {str(number): number for number in known}, []
    for item in " ".join(texts).replace(",", " ").split() or [""]:
        ends = [by_name.get(end, -1) for end in item.split("-", 1)]
        if not 0 <= ends[0] <= ends[-1]:
            raise InputError(f"{option} has '{item}'; choose from {_spans(known)}")
        found += [number for number in known if ends[0] <= number <= ends[-1]]
    return found


@tablebase.command()
def build(
    players: Annotated[
        list[str] | None, typer.Option(metavar="3|4", help="Default: both games.")
    ] = None,
    tiles: Annotated[
        list[str] | None,
        typer.Option(metavar="N,...", help="Concealed tiles. Default: 1,4,7,10,13."),
    ] = None,
    turns: Annotated[
        list[str] | None, typer.Option(metavar="T,...", help=f"Default: 0-{TURNS - 1}.")
    ] = None,
    tables: Tables = None,
) -> None:
    """Solve what is missing or damaged. All of it takes minutes, 11 GB of disk and 5 GB of memory.

    Example: handtables tablebase build --players 4 --tiles 13 --turns 1,6,12
    """
    wanted = (
        _chosen("--players", players, list(SUITS_BY_PLAYERS)),
        _chosen("--tiles", tiles, DRAWING_SIZES),
        _chosen("--turns", turns, range(TURNS)),
    )
    from handtables.mahjong.tablebase import building

    shelf, started = _shelf(tables), time.monotonic()
    with status(plain=True) as progress:
        built = building.build(shelf, *wanted, progress)
    if built:
        parts = shelf.parts()
        size = size_text(sum(sum(parts[partition].sizes) for partition in built))
        print(f"Wrote {size} in {time.monotonic() - started:.0f} s.")
    print(f"{shelf.path} is up to date{' in those parts' if players or tiles or turns else ''}.")


@tablebase.command("status")
def show_status(form: OutputFormat = Format.TABLE, tables: Tables = None) -> None:
    """Show which parts are built.

    Example: handtables tablebase status
    """
    from handtables.tiles.tablebase.blocks import keys

    shelf = _shelf(tables)
    parts, rows = shelf.parts(), []
    for game in ((players, tiles) for players in SUITS_BY_PLAYERS for tiles in DRAWING_SIZES):
        own = {partition[2]: part for partition, part in parts.items() if partition[:2] == game}
        size = sum(sum(part.sizes) for part in own.values())
        rows.append((*game, len(keys(*game)), _spans(list(own)) or "none", size))
    print_rows(("players", "tiles", "hands", "turns_built", "bytes"), rows, form)
    if form is Format.TABLE and len(parts) < len(rows) * TURNS:
        print(f"\n`{shelf.command('build')}` builds {'the rest' if parts else 'it'}.")


@tablebase.command()
def verify(tables: Tables = None) -> None:
    """Check every built byte, and that chances lie in [0, 1] and fall with the turn.

    Example: handtables tablebase verify
    """
    from handtables.mahjong.tablebase import building

    shelf = _shelf(tables)
    if faults := print_findings(building.verify(shelf)):
        raise shelf.fault(f"{shelf.path} has {faults}")


@tablebase.command()
def remove(tables: Tables = None) -> None:
    """Remove the tablebase. No other command does.

    Example: handtables tablebase remove
    """
    from handtables.store.large import writing

    with status(plain=True) as progress:
        freed = writing.remove(shelf := _shelf(tables), progress)
    print(f"Removed {size_text(freed)} from {shelf.path}." if freed else "No tablebase is built.")


@tablebase.command()
def findings(
    players: Players = 4,
    tiles: Size = DRAWING_SIZES[-1],
    deals: Annotated[
        int, typer.Option(min=2, max=100_000, help="The sample on which simpler play is costed.")
    ] = 2000,
    tables: Tables = None,
) -> None:
    """What the best play wins from a random deal, and what simpler play loses.

    Example: handtables tablebase findings --players 3
    """
    from handtables.mahjong.tablebase import findings, policies

    with status() as progress:
        found = findings.findings(players, tiles, folder_path(tables), progress)
        progress(f"Playing {deals:,} deals")
        costs = list(policies.costs(deals, tiles, found.turns[0], players, folder_path(tables)))
    first, mean = found.turns[0], found.means[0]
    print(f"From a random deal of {tiles} tiles at turn {first}, the best play wins {mean:.4%}.")
    print(f"The worst hand is {found.worst_hand}, with {found.worst_win:.2%}.\n")
    names = ["any hand", "ready", *(f"{n}-shanten" for n in range(1, len(found.shares)))]
    by_turn = zip(found.turns, found.means, found.wins, strict=True)
    rows = [("deals", 1, *found.shares), *((f"turn {t}", mean, *own) for t, mean, own in by_turn)]
    shown = ((name, *(f"{value:9.2%}" for value in values)) for name, *values in rows)
    print_rows(("", *(f"{name:>9}" for name in names)), shown)
    print(f"\nPoints of chance lost by simpler play, on {deals:,} seeded deals:")
    for cost in costs:
        lost, error = 100 * cost.lost, 100 * cost.standard_error
        print(f"{cost.play:12}  {lost:5.2f}  (standard error {error:.2f})")
