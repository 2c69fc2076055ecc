"""The poker and paytable commands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, data_stdout, note, print_rows
from handtables.cli.typed_hands import as_typed
from handtables.support.json_text import json_text
from handtables.support.printing import Format, markdown_text

if TYPE_CHECKING:
    import polars as pl

    from handtables.poker.paytables import Paytable

DeckName = Annotated[
    str | None,
    typer.Option(
        "--deck",
        metavar="DECK",
        help="A deck of the table poker_decks. Default: the pay table's own, or standard.",
    ),
]
Facts = dict[str, object]

# No real game returns this much.
SUSPICIOUS_RETURN = 2

commands = typer.Typer()


def _find_paytable(name: str, deck: str | None, tables: Tables) -> Paytable:
    from handtables.poker.paytables import find_paytable

    found = find_paytable(name, deck, tables)
    for text in found.notes:
        note(text)
    return found


def _fact_lines(facts: Facts, form: Format) -> str:
    texts = {k: f"{v:.8f}" if isinstance(v, float) else v for k, v in facts.items()}
    lines = [f"{name.replace('_', ' ')}: {text}" for name, text in texts.items()]
    return "\n".join(f"- {markdown_text(x)}" if form is Format.MARKDOWN else x for x in lines)


def _report(before: Facts, name: str, rows: pl.DataFrame, after: Facts, form: Format) -> None:
    """JSON is one object. CSV is the rows alone, and the facts go to standard error."""
    if form is Format.JSON:
        print(json_text(before | after | {name: rows.to_dicts()}), file=data_stdout())
    elif form is Format.CSV:
        print_rows(rows.columns, rows.iter_rows(), form)
        note(_fact_lines(before | after, form))
    else:
        print(_fact_lines(before, form), end="\n\n")
        print_rows(rows.columns, rows.iter_rows(), form)
        if after:
            print("\n" + _fact_lines(after, form))


@commands.command()
def poker(
    cards: Annotated[list[str], typer.Argument(metavar="CARDS", help="5 to 7 cards.")],
    deck: DeckName = None,
    paytable: Annotated[
        str | None,
        typer.Option(
            "--paytable",
            metavar="NAME|FILE",
            help="The pay table to rank holds by. Default: the deck's first shipped one.",
        ),
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Name a poker hand, and rank the 32 ways to hold five cards.

    Example: handtables poker "As Ks Qs Js 9s" --paytable jacks_or_better_9_6
    """
    from handtables.cards.decks import FIVE
    from handtables.cards.text.notations import to_cards
    from handtables.cards.text.reading import EXAMPLE
    from handtables.poker import describe, holds
    from handtables.poker.paytables import usual_paytable

    typed = " ".join(cards)
    game = None if paytable is None else _find_paytable(paytable, deck, tables)
    deck = game.deck if game else deck or "standard"
    with as_typed(typed, EXAMPLE):
        text = to_cards(typed)
        facts = describe(text, deck, tables)
    is_deal = len(str(facts["cards"]).split()) == FIVE
    if not game and is_deal and (usual := usual_paytable(deck)):
        game = _find_paytable(usual, deck, tables)
        note(f"Holds are ranked for {usual}. For another game, pass --paytable.")
    if game:
        with as_typed(typed, EXAMPLE):
            ranked = holds(text, game.pays, deck, tables)
        if form is Format.TABLE:
            ranked = ranked.with_columns(ranked["hold"].replace("", "(none)"))
        _report(facts | {"paytable": game.name}, "holds", ranked, {}, form)
    elif form is Format.JSON:
        print(json_text(facts), file=data_stdout())
    elif form is Format.CSV:
        print_rows(list(facts), [list(facts.values())], form)
    else:
        print(_fact_lines(facts, form))


@commands.command()
def paytable(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME|FILE",
            help="A pay table of poker_paytable_returns, or a CSV file of line and pay.",
        ),
    ],
    deck: DeckName = None,
    break_even: Annotated[
        bool,
        typer.Option("--break-even", help="Also find the royal flush pay that returns 100%."),
    ] = False,
    strategy: Annotated[
        str | None,
        typer.Option(
            "--strategy",
            metavar="NAME|FILE",
            help="Play as is best for this other pay table, and show what that costs.",
        ),
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Show the exact return of a video poker pay table, line by line.

    Example: handtables paytable jacks_or_better_9_6 --break-even
    """
    from handtables.poker.paytables import analyze_paytable, break_even_royal

    game = _find_paytable(name, deck, tables)
    heading: Facts = {"paytable": game.name, "deck": game.deck}
    shown = best = analyze_paytable(game.pays, game.deck, tables=tables)
    if best.expected_return > SUSPICIOUS_RETURN:
        note("Pays count for each coin bet. If these are for five coins, divide them by 5.")
    extras: Facts = {}
    if strategy is not None:
        other = _find_paytable(strategy, game.deck, tables)
        shown = analyze_paytable(game.pays, game.deck, other.pays, tables)
        heading["strategy"] = other.name
        extras["best_return"] = best.expected_return
        extras["cost"] = best.expected_return - shown.expected_return
    if break_even:
        extras["break_even_royal"] = break_even_royal(game.pays, game.deck, tables)
    figures: Facts = {"expected_return": shown.expected_return, "variance": shown.variance}
    _report(heading, "lines", shown.lines, figures | extras, form)
