"""The advise and needs commands."""

from typing import TYPE_CHECKING

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows
from handtables.cli.typed_position import Effort, Opponents, PlaceWorths, takes_a_position
from handtables.store.folder import folder_path
from handtables.support.numbers import rough_percent
from handtables.support.printing import Figure, Format, counted

if TYPE_CHECKING:
    from handtables.advice.placement import Placement
    from handtables.game.position import Position
    from handtables.mahjong.advising import Row

commands = typer.Typer()


def _rounded(row: "Row", placement: "Placement | None") -> dict[str, object]:
    return {
        "action": " ".join(
            filter(None, [row.action, row.tile, row.consumed and f"({row.consumed})"])
        ),
        "value": round(row.value),
        **({} if row.rank is None else {"rank": Figure(f"{row.rank:.3f}")}),
        **({"placement": Figure(placement.printed(row.placement or 0.0))} if placement else {}),
        "win": Figure(rough_percent(row.win)),
        "score": round(row.score),
        "deal in": Figure(rough_percent(row.deal_in)),
        "risk": Figure(rough_percent(row.risk)),
        "note": row.note,
    }


def _print_needs(grid: list[list[str]], form: Format) -> None:
    print_rows(grid[0], grid[1:], form)
    print("\nThe least wins, exactly. Counters and sticks come on top, and are allowed for.")


@commands.command()
@takes_a_position
def advise(
    position: "Position",
    effort: Effort = "normal",
    placement: PlaceWorths = None,
    opponents: Opponents = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """What to do at a real table: every legal action with its value and its reason, best first.

    Example: handtables advise 23577m2468p45788s --across '1z 9m 2p_ 4s*' --dora 4p
    """
    from handtables.advice.placement import read_placement
    from handtables.game.needs import is_near_the_end
    from handtables.game.position import record_of
    from handtables.mahjong.advising import Adviser
    from handtables.mahjong.needing import needs_grid

    adviser = Adviser(folder_path(tables), effort.lower(), opponents, read_placement(placement))
    rows = adviser.rows(position)
    if form in (Format.CSV, Format.JSON):
        print_rows(adviser.columns, (row[: len(adviser.columns)] for row in rows), form)
        return
    shown = [_rounded(row, adviser.placement) for row in rows]
    print_rows(list(shown[0]), (list(row.values()) for row in shown), form)
    when = f"At turn {position.turn}, with {counted(position.wall, 'tile')} in the wall"
    print(f"\n{when}. The figures are a model's, not exact.")
    if is_near_the_end(record_of(position)[0]) and (grid := needs_grid(position, adviser.folder)):
        print()
        _print_needs(grid, form)


@commands.command()
@takes_a_position
def needs(position: "Position", form: OutputFormat = Format.TABLE, tables: Tables = None) -> None:
    """Which win takes each place: the least self-draw, and the least ron from each seat.

    Example: handtables needs 123m456p23789s99m --round S4 --scores 36000,16000,23500,24500
    """
    from handtables.game.needs import Need
    from handtables.mahjong import needing

    if form in (Format.CSV, Format.JSON):
        print_rows(Need._fields, needing.needs(position, folder_path(tables)), form)
    elif grid := needing.needs_grid(position, folder_path(tables)):
        _print_needs(grid, form)
    else:
        print("The seat is first, and any win keeps it so.")
