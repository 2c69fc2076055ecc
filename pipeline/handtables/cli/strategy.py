"""The strategy command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, note, print_rows, status
from handtables.cli.reports import FOR_PEOPLE, fact_lines, report
from handtables.cli.typed_cards import DeckName, PaytableName, typed_paytable
from handtables.errors import InputError
from handtables.support.printing import Format, one_in, percent

if TYPE_CHECKING:
    from handtables.poker import StrategyChart

commands = typer.Typer()


def _print_chart(name: str, chart: StrategyChart, form: Format) -> None:
    figures = {
        "paytable": name,
        "expected_return": percent(chart.expected_return),
        "best_return": percent(chart.expected_return + chart.cost),
        "cost": percent(chart.cost),
    }
    print(fact_lines(figures, form), "\n".join(chart.rules), sep="\n\n")
    for (dealt,), lines in chart.lines.group_by("dealt", maintain_order=True):
        heading = f"### {dealt}\n\n" if form is Format.MARKDOWN else f"With {dealt}:\n"
        print("\n" + heading * bool(dealt), end="")
        rows = lines.select("line", "hold", "example", "example_hold").rows()
        print_rows(("line", "hold", "example", "keep"), rows, form)
    if chart.exceptions.height:
        print("\nThe costliest exceptions, each with its worst deal:\n")
        rows = [
            (line, better, example, own or "(none)", best or "(none)", one_in(p), percent(cost, 5))
            for line, better, example, own, best, p, cost in chart.exceptions.rows()
        ]
        columns = ("line", "can lose to", "deal", "chart keeps", "best", "how often", "cost")
        print_rows(columns, rows, form)


@commands.command()
def strategy(
    name: PaytableName,
    deck: DeckName = None,
    lines: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="At most so many lines. Default: the full chart."),
    ] = None,
    card: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a card to print.")
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Derive a video poker strategy chart, and price it exactly.

    Example: handtables strategy jacks_or_better_9_6 --lines 20 --card card.html
    """
    from handtables.poker import strategy_card, strategy_chart
    from handtables.store.outputs import open_output

    if card and card.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the card is a web page, so end {card} in .html. A browser prints it.")
    game = typed_paytable(name, deck, card)
    with status() as progress:
        progress("Deriving the chart")
        chart = strategy_chart(game, lines=lines)
    if card:
        with open_output(card.expanduser(), tables) as out:
            out.write(strategy_card.render(game.name, chart).encode())
        note(f"Wrote {card}")
    if form in FOR_PEOPLE:
        _print_chart(game.name, chart, form)
        return
    facts = {"paytable": game.name, "expected_return": chart.expected_return, "cost": chart.cost}
    more = {"rules": chart.rules, "exceptions": chart.exceptions.to_dicts()}
    after = more if form is Format.JSON else {}
    report(facts, "lines", chart.lines.columns, chart.lines.rows(), after, form)
