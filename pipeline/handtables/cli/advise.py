"""The advise command."""

from typing import TYPE_CHECKING

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows
from handtables.cli.typed_position import Effort, Opponents, takes_a_position
from handtables.store.folder import folder_path
from handtables.support.numbers import rough_percent
from handtables.support.printing import Figure, Format, counted

if TYPE_CHECKING:
    from handtables.game.position import Position
    from handtables.mahjong.advising import Row

commands = typer.Typer()


def _rounded(row: "Row") -> dict[str, object]:
    return {
        "action": " ".join(
            filter(None, [row.action, row.tile, row.consumed and f"({row.consumed})"])
        ),
        "value": round(row.value),
        **({} if row.rank is None else {"rank": Figure(f"{row.rank:.3f}")}),
        "win": Figure(rough_percent(row.win)),
        "score": round(row.score),
        "deal in": Figure(rough_percent(row.deal_in)),
        "risk": Figure(rough_percent(row.risk)),
        "note": row.note,
    }


@commands.command()
@takes_a_position
def advise(
    position: "Position",
    effort: Effort = "normal",
    opponents: Opponents = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """What to do at a real table: every legal action with its value and its reason, best first.

    Example: handtables advise 23577m2468p45788s --across '1z 9m 2p_ 4s*' --dora 4p
    """
    from handtables.mahjong.advising import Adviser, Row

    rows = Adviser(folder_path(tables), effort.lower(), opponents).rows(position)
    if form in (Format.CSV, Format.JSON):
        print_rows(Row._fields, rows, form)
        return
    shown = list(map(_rounded, rows))
    print_rows(list(shown[0]), (list(row.values()) for row in shown), form)
    when = f"At turn {position.turn}, with {counted(position.wall, 'tile')} in the wall"
    print(f"\n{when}. The figures are a model's, not exact.")
