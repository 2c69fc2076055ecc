"""The poker command."""

from pathlib import Path
from typing import Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, note
from handtables.cli.equity import Board, joined
from handtables.cli.reports import FOR_PEOPLE, print_facts, report
from handtables.cli.typed_cards import DeckName, Pay, hinting_at_deck, typed_paytable
from handtables.cli.typed_hands import as_typed
from handtables.errors import InputError
from handtables.support.printing import Figure, Format

commands = typer.Typer()


def _in_a_game(cards: str, board: str, game: str, tables: Path | None) -> dict[str, object]:
    from handtables.cards.games import HIGH, game_named, has_a_board
    from handtables.poker import describe, rank
    from handtables.poker.best_cards import best_five, hand_and_board

    five = best_five(cards, game, tables, board=board)
    played = game_named(game) if has_a_board(game) else None
    facts: dict[str, object] = {"game": game, "best_five": five}
    if played and played.ranking != HIGH:
        facts["category"] = describe(five, played.ranking.deck.name, tables)["category"]
    if played is None or played.ranking != HIGH:
        return facts | {"rank": rank(five, tables, game=game)}
    named = describe(five, tables=tables)
    facts |= {name: named[name] for name in ("category", "rank", "description")}
    if played.worst_low:
        facts["best_low"] = best_five(cards, game, tables, board=board, low=True) or "none"
    if played and played.must_use and not board:
        facts["board"] = hand_and_board(cards, played)[1]
    return facts


@commands.command()
def poker(
    cards: Annotated[
        list[str],
        typer.Argument(metavar="CARDS", help="5 to 7 cards, or an Omaha hand and its board."),
    ],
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
    played: Annotated[
        str | None,
        typer.Option("--game", metavar="NAME", help="Name what plays in this game, such as omaha."),
    ] = None,
    board: Board = None,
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
    from handtables.poker import best_five, describe, holds
    from handtables.poker.paytables import usual_paytable

    typed = " ".join(cards)
    if played is not None:
        if deck or paytable or pays:
            raise InputError("--game has its own deck and no pay table; leave out the others")
        if len(cards) == 2 and not board:
            typed, board = cards[0], cards[1:]
        with as_typed(typed, EXAMPLE):
            text = to_cards(typed)
        print_facts(_in_a_game(text, joined(board), played, tables), form)
        return
    typed = joined([typed, *(board or ())])
    game = None if paytable is None else typed_paytable(paytable, deck, pays=pays)
    deck = game.deck if game else deck or "standard"
    with hinting_at_deck(), as_typed(typed, EXAMPLE):
        text = to_cards(typed)
        facts = describe(text, deck, tables)
    is_deal = len(str(facts["cards"]).split()) == FIVE
    if not is_deal and deck in ("standard", "short_deck"):
        facts["best_five"] = best_five(text, "holdem" if deck == "standard" else deck, tables)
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
