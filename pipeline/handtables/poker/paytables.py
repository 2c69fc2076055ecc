"""Finding a video poker pay table: a shipped name, a user's file, or a dict of pays."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import inf
from numbers import Integral
from pathlib import Path

from handtables.cards.decks import FIVE, STANDARD, Deck, deck_named
from handtables.cards.ranking.three_card import THREE
from handtables.cards.video.coins import FIVE_COINS, FULL_BET
from handtables.cards.video.finals import SIZES_DEALT, WILD_ROYAL
from handtables.cards.video.game import Game
from handtables.cards.video.line_names import NATURAL_ROYAL
from handtables.cards.video.payout import Payout, Pays, gaps, payout_of
from handtables.cards.video.pays import VIDEO_DECKS, Machine, as_listed, exact_pays, is_for_full_bet
from handtables.cards.video.shipped import SHIPPED, SIDE_BETS, title_of
from handtables.errors import InputError, PaytableWarning
from handtables.poker.paytable_file import MAX_BYTES, paytable_rows, read_paytable
from handtables.support.names import unknown


@lru_cache(8)
def _game(deck: Deck, pays: tuple[tuple[str, Fraction], ...]) -> Game:
    return Game(deck, dict(pays))


@dataclass(frozen=True)
class Paytable:
    name: str
    machine: Machine
    pays: Pays
    # What pages call it.
    title: str
    # What the user should know of how a file was read.
    notes: tuple[str, ...] = ()

    @property
    def deck(self) -> str:
        return self.machine.deck.name

    @property
    def game(self) -> Game:
        if not self.machine.draw:
            raise InputError(f"{self.name} has no draw, so there is nothing to hold")
        return _game(self.machine.deck, tuple(self.pays.items()))

    @property
    def payout(self) -> Payout:
        return payout_of(self.machine.deck, self.pays, self.machine.cards)

    def by_other_lines(self) -> str:
        """Which hands have no line of their own and are paid by another, in words."""
        is_whole = self.name in SHIPPED and self.machine.cards == FIVE
        paid = {} if is_whole else self.payout.by_other_lines()
        return "; ".join(f"{hand} by {' or '.join(lines)}" for hand, lines in paid.items())


# A dict of line to pay, a shipped pay table's name, or the Path of a file.
GivenPays = Mapping[str, object] | str | os.PathLike[str] | Paytable
NAMES = (*SHIPPED, *SIDE_BETS)


def _machine(name: str | None, draw: bool | None, cards: int | None) -> Machine:
    deck = deck_named(name or "standard")
    machine = Machine(deck, draw is None or bool(draw), FIVE if cards is None else cards)
    if not isinstance(machine.cards, Integral) or machine.cards not in SIZES_DEALT:
        raise InputError(f"cards is {cards!r:.40}; a pay table is for 3, 5, 6 or 7")
    if machine.draw and machine.cards != FIVE:
        raise InputError(f"only five cards have a draw. For {cards}, pass --no-draw (draw=False).")
    if machine.cards == THREE and deck is not STANDARD:
        raise InputError(f"three cards are counted for the standard deck only, not {deck.name}")
    if machine.draw and deck not in VIDEO_DECKS:
        names = ", ".join(other.name for other in VIDEO_DECKS)
        raise InputError(f"the {name} deck has no draw tables. Choose from: {names}.")
    return machine


def _shipped(name: str, deck: str | None, draw: bool | None, cards: int | None) -> Paytable:
    if name not in NAMES and Path(name).suffix:
        raise InputError(f"a string names a shipped pay table; for a file, pass Path({name!r})")
    if name not in NAMES:
        raise unknown("shipped pay table", name, NAMES)
    if name in SIDE_BETS:
        own, (dealt, pays) = STANDARD, SIDE_BETS[name]
        if draw or cards not in (None, dealt):
            raise InputError(f"{name} is dealt {dealt} cards, and has no draw")
        draw, cards = False, dealt
    else:
        own, pays = SHIPPED[name]
    if deck is not None and deck_named(deck) is not own:
        raise InputError(f"{name} is played with the {own.name} deck, not {deck}")
    machine = _machine(own.name, draw, cards)
    if machine.cards != FIVE and name in SHIPPED:
        pays = exact_pays(((name, *pair) for pair in pays.items()), machine)
    return Paytable(name, machine, pays, title_of(name))


def paytable_of(
    pays: GivenPays, deck: str | None = None, draw: bool | None = None, cards: int | None = None
) -> Paytable:
    """A shipped name brings its own machine. The default is the standard deck, with a draw."""
    if isinstance(pays, Paytable):
        return pays
    if isinstance(pays, str):
        return _shipped(pays, deck, draw, cards)
    machine = _machine(deck, draw, cards)
    if isinstance(pays, Mapping):
        given = ((f"pays['{str(name)[:80]}']", name, pay) for name, pay in pays.items())
        found = Paytable("your pay table", machine, exact_pays(given, machine), "Your pay table")
    elif isinstance(pays, os.PathLike):
        rows, notes = read_paytable(Path(pays))
        found = Paytable(
            os.fspath(pays), machine, exact_pays(rows, machine), Path(pays).name, notes
        )
    else:
        raise InputError(f"a pay table is a dict of line to pay, not a {type(pays).__name__}")
    for doubt in _doubts(found):
        warnings.warn(doubt, PaytableWarning, stacklevel=3)
    return found


def _doubts(table: Paytable) -> tuple[str, ...]:
    is_in_fives = table.machine.draw and is_for_full_bet(table.pays)
    return (*gaps(table.payout), *[FIVE_COINS] * is_in_fives)


def pasted_paytable(text: str, deck: str | None, draw: bool | None, cards: int | None) -> Paytable:
    """From what a file would hold. Its notes include what would be warnings."""
    if len(text) > MAX_BYTES:
        raise InputError(f"pays has over {MAX_BYTES:,} characters, too many for a pay table")
    machine, (rows, notes) = _machine(deck, draw, cards), paytable_rows(text, "pays")
    found = Paytable("your pay table", machine, exact_pays(rows, machine), "Your pay table")
    return replace(found, notes=(*notes, *_doubts(found)))


def changed(table: Paytable, changes: Sequence[tuple[str, str, str]]) -> Paytable:
    """With other pays for some lines. A change is its place, the line's name and the pay."""
    given, pays = exact_pays(changes, table.machine), table.pays
    if NATURAL_ROYAL in given and WILD_ROYAL not in pays:
        pays = {as_listed(line, given): pay for line, pay in pays.items()}
    new = {as_listed(line, pays): pay for line, pay in given.items()}
    found = replace(table, pays={**pays, **new})
    for line in new.keys() - {*found.payout.lines}:
        raise InputError(
            f"{line} would pay no hand of {table.name}. Its lines: {', '.join(table.pays)}."
        )
    for line in (line for line in new if new[line] >= FULL_BET * (table.pays.get(line) or inf)):
        doubt = f"{line} now pays {new[line]} for each coin. If that is for {FULL_BET} coins,"
        warnings.warn(f"{doubt} write {new[line]}/{FULL_BET}.", PaytableWarning, stacklevel=2)
    told = ", ".join(f"{line} at {float(pay):.10g} a coin" for line, pay in new.items())
    title = f"{table.title}, with {told.replace('_', ' ')}"
    return replace(found, name=f"{table.name} with {told}", title=title)


def usual_paytable(deck: str) -> str | None:
    """The name of the deck's first shipped pay table, if it has one."""
    return next((name for name, (own, _) in SHIPPED.items() if own.name == deck), None)


def find_paytable(
    name: str, deck: str | None = None, draw: bool | None = None, cards: int | None = None
) -> Paytable:
    """A shipped pay table, or else a user's file."""
    if name in NAMES:
        return _shipped(name, deck, draw, cards)
    path = Path(name)
    if not name or not (path.suffix or len(path.parts) > 1 or path.exists()):
        raise unknown("pay table or file", name, NAMES)
    return replace(paytable_of(path, deck, draw, cards), name=name)
