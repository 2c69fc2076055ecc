"""The equity command."""

from typing import Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, print_rows
from handtables.cli.reports import FOR_PEOPLE
from handtables.support.printing import Format, amount, percent

commands = typer.Typer()


@commands.command()
def equity(
    hands: Annotated[
        list[str], typer.Argument(metavar="HAND...", help="2 to 9 hands, each like AsKd.")
    ],
    board: Annotated[
        list[str] | None, typer.Option(metavar="CARDS", help="0, 3, 4 or 5 cards. Repeats.")
    ] = None,
    dead: Annotated[
        list[str] | None, typer.Option(metavar="CARDS", help="Cards out of the deck. Repeats.")
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Count the boards that each hold'em hand wins, ties and loses, and its share of the pot.

    Example: handtables equity AcKh KdQs --board Td7s8d
    """
    from handtables import poker

    found = poker.equity(hands, " ".join(board or ()), " ".join(dead or ()), tables)
    rows = found.rows()
    if form in FOR_PEOPLE:
        rows = [(hand, *map(amount, counts), percent(share)) for hand, *counts, share in rows]
    print_rows(found.columns, rows, form)
