"""The poker command."""

from typing import Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, note
from handtables.cli.reports import FOR_PEOPLE, print_facts, report
from handtables.cli.typed_cards import DeckName, Pay, hinting_at_deck, typed_paytable
from handtables.cli.typed_hands import as_typed
from handtables.errors import InputError
from handtables.support.printing import Figure, Format

commands = typer.Typer()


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
    pays: Pay = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Name a poker hand, and rank the 32 ways to hold five cards.

    Example: handtables poker "As Ks Qs Js 9s" --paytable jacks_or_better_9_6
    """
    from handtables.cards.decks import FIVE, deck_named
    from handtables.cards.text.notations import to_cards
    from handtables.cards.text.parsing import EXAMPLE
    from handtables.cards.video.pays import VIDEO_DECKS
    from handtables.poker import describe, holds
    from handtables.poker.paytables import usual_paytable

    typed = " ".join(cards)
    game = None if paytable is None else typed_paytable(paytable, deck, pays=pays)
    deck = game.deck if game else deck or "standard"
    with hinting_at_deck(), as_typed(typed, EXAMPLE):
        text = to_cards(typed)
        facts = describe(text, deck, tables)
    is_deal = len(str(facts["cards"]).split()) == FIVE
    if not game and is_deal and (usual := usual_paytable(deck)):
        game = typed_paytable(usual, deck, pays=pays)
        note(f"Holds are ranked for {usual}. For another game, pass --paytable.")
    if not game:
        if pays:
            raise InputError("--pay needs five cards and a pay table: pass --paytable")
        if is_deal and deck_named(deck) in VIDEO_DECKS:
            note("No shipped pay table has this deck. To rank the holds, pass --paytable FILE.")
        print_facts(facts, form)
        return
    with as_typed(typed, EXAMPLE):
        ranked = holds(text, game)
    rows = ranked.rows()
    if form in FOR_PEOPLE:
        rows = [(hold or "(none)", Figure(f"{value:,.6f}")) for hold, value in rows]
    report(facts | {"paytable": game.name}, "holds", ranked.columns, rows, {}, form)
