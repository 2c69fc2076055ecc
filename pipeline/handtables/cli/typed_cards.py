"""Decks and pay tables as they are named on the command line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cards.decks import DECKS
from handtables.cli.common import note, remark
from handtables.errors import InputError

if TYPE_CHECKING:
    from fractions import Fraction

    from handtables.poker.paytables import Paytable

DeckName = Annotated[
    str | None,
    typer.Option(
        "--deck",
        metavar="DECK",
        help="A deck of the table poker_decks. Default: the pay table's own, or standard.",
    ),
]
PaytableName = Annotated[
    str,
    typer.Argument(
        metavar="NAME|FILE",
        help="A name in poker_paytable_returns or poker_side_bets, or a file of lines and pays.",
    ),
]


Pay = Annotated[
    list[str] | None,
    typer.Option(
        "--pay",
        metavar="LINE=PAY",
        help="Change a line's pay for each coin: royal_flush=940. Repeats.",
    ),
]


NoDraw = Annotated[bool, typer.Option("--no-draw", help="Pay the deal as it lies.")]
CardsDealt = Annotated[
    int | None, typer.Option("--cards", metavar="N", help="With --no-draw: 3, 5, 6 or 7.")
]


def _change(text: str) -> tuple[str, str, str]:
    line, sign, pay = text.rpartition("=")
    if not sign:
        raise InputError(f"--pay is '{text[:80]}'; give a line and its pay, as in royal_flush=940")
    return f"--pay {text[:80]}", line.strip(), pay


def typed_paytable(
    name: str,
    deck: str | None,
    output: Path | None = None,
    pays: list[str] | None = None,
    no_draw: bool = False,
    cards: int | None = None,
) -> Paytable:
    """`output` is what the command will write, which must not be the pay table's file."""
    from handtables.poker.paytables import changed, find_paytable
    from handtables.store.outputs import keep_off_inputs

    found = find_paytable(name, deck, False if no_draw else None, cards)
    keep_off_inputs(output, [Path(name)])
    for text in found.notes:
        note(text)
    found = changed(found, list(map(_change, dict.fromkeys(pays)))) if pays else found
    if others := found.by_other_lines():
        remark(f"hands with no line of their own are paid by the best that they make: {others}")
    return found


def draw_facts(table: Paytable, for_people: bool) -> dict[str, object]:
    _, draw, cards = table.machine
    words = "yes, with best play" if draw else f"no, {cards} cards as dealt"
    return {"draw": words} if for_people else {"draw": draw, "cards": cards}


def typed_share(option: str, text: str, most: float) -> Fraction:
    """A share above `most` must be written as a percentage, since its % may have been left out."""
    from handtables.cards.video.pays import exact_share

    share = exact_share(option, text)
    if share > most and "%" not in text:
        read = f"{float(100 * share):g}%"
        raise InputError(f"{option} is {text}, which is {read}. If you mean {text}%, write the %.")
    return share


@contextmanager
def hinting_at_deck() -> Iterator[None]:
    """The refusal of a joker names the decks that have one."""
    try:
        yield
    except InputError as error:
        if not re.search(r"has Jo, which is not in|has 2 jokers; the", str(error)):
            raise
        least = 2 if "has 2 jokers" in str(error) else 1
        *names, last = (deck.name for deck in DECKS.values() if deck.jokers >= least)
        choices = f"{', '.join(names)} or {last}" if names else last
        raise InputError(f"{error} For a game with jokers, pass --deck {choices}.") from None
