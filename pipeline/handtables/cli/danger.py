"""The danger command."""

from typing import TYPE_CHECKING

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows
from handtables.cli.typed_position import Opponents, takes_a_position
from handtables.support.numbers import rough_percent
from handtables.support.printing import Figure, Format

if TYPE_CHECKING:
    from handtables.game.position import Position

commands = typer.Typer()

# A less likely hand gets no reasons, which keeps the table narrow.
WORTH_A_REASON = 0.1


@commands.command()
@takes_a_position
def danger(
    position: "Position",
    opponents: Opponents = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """What is safe: each held tile's chance to deal in against each opponent, and why.

    Example: handtables danger 23577m2468p45788s --across '1z 9m 2p_ 4s*' --dora 4p
    """
    from handtables.game.position import SIDES
    from handtables.mahjong.dangers import safest_first

    (ready, held), sides = safest_first(position, opponents), SIDES[position.players]
    if form in (Format.CSV, Format.JSON):
        names = [
            *sides,
            *(f"{side}_reason" for side in sides),
            *(f"{side}_ready" for side in sides),
        ]
        full = ((*own[:3], *own.deal_in, *own.reasons, *ready) for own in held)
        print_rows(["tile", "total", "points", *names], full, form)
        return
    chances = (
        f"{side} {'in riichi' if '*' in getattr(position, side) else rough_percent(p)}"
        for side, p in zip(sides, ready, strict=True)
    )
    print(f"Ready: {', '.join(chances)}\n")
    is_told = [chance >= min(WORTH_A_REASON, max(ready)) for chance in ready]
    rows = []
    for own in held:
        each = zip(own.deal_in, own.reasons, is_told, strict=True)
        cells = (f"{rough_percent(p):>5}" + f" {reason}" * told for p, reason, told in each)
        rows.append(
            [own.tile, Figure(rough_percent(own.total)), round(own.cost / 100) * 100, *cells]
        )
    print_rows(["tile", "total", "points", *sides], rows, form)
    games = "the games of that file" if opponents else "self-play"
    print(f"\nMeasured in {games}, not exact. Only 0 is proved safe.")
