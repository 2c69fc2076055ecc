"""The strategy command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, note, print_rows, status
from handtables.cli.reports import FOR_PEOPLE, fact_lines, report
from handtables.cli.typed_cards import DeckName, Pay, PaytableName, typed_paytable
from handtables.errors import InputError
from handtables.store.folder import typed_path
from handtables.support.printing import Format, one_in, percent

if TYPE_CHECKING:
    from handtables.poker import StrategyChart

commands = typer.Typer()


def _print_chart(name: str, chart: StrategyChart, form: Format) -> None:
    figures = {
        "paytable": name,
        "draw": "yes",
        "expected_return": percent(chart.expected_return),
        "best_return": percent(chart.expected_return + chart.cost),
        "cost": percent(chart.cost),
    }
    if chart.worst_loss:
        kept = chart.hold(chart.worst_deal) or "nothing"
        figures["worst_deal"] = (
            f"{chart.worst_deal}, where keeping {kept} loses {chart.worst_loss:.3f} bets"
        )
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
    pays: Pay = None,
    lines: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="At most so many lines. Default: the full chart."),
    ] = None,
    card: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a card to print.")
    ] = None,
    drill: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page to practise on.")
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Derive a video poker strategy chart, and price it exactly.

    Example: handtables strategy jacks_or_better_9_6 --lines 20 --card card.html
    """
    from handtables.poker import strategy_chart, strategy_pages
    from handtables.store.outputs import keep_off_inputs, open_output

    pages = {page: path for page, path in (("card", card), ("drill", drill)) if path}
    for page, path in pages.items():
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"the {page} is a web page, so end {path} in .html")
        keep_off_inputs(path, [Path(name)])
    if card and drill and card.resolve() == drill.resolve():
        raise InputError(f"--card and --drill both name {card}; give each its own file")
    game = typed_paytable(name, deck, pays=pays)
    with status() as progress:
        progress("Deriving the chart")
        chart = strategy_chart(game, lines=lines)
    for page, path in pages.items():
        with open_output(typed_path(path), tables) as out:
            out.write(getattr(strategy_pages, page)(game, chart).encode(errors="replace"))
        note(f"Wrote {path}")
    if form in FOR_PEOPLE:
        _print_chart(game.name, chart, form)
        return
    facts = {
        "paytable": game.name,
        "draw": True,
        "expected_return": chart.expected_return,
        "cost": chart.cost,
    }
    facts |= {"worst_deal": chart.worst_deal, "worst_loss": chart.worst_loss}
    more = {"rules": chart.rules, "exceptions": chart.exceptions.to_dicts()}
    after = more if form is Format.JSON else {}
    report(facts, "lines", chart.lines.columns, chart.lines.rows(), after, form)
