"""Finding a video poker pay table: a shipped name, a user's file, or a dict of pays."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import inf
from pathlib import Path

from handtables.cards.decks import Deck, deck_named
from handtables.cards.video.coins import FIVE_COINS, FULL_BET
from handtables.cards.video.finishes import Pays, gaps, paying_lines
from handtables.cards.video.game import Game
from handtables.cards.video.pays import VIDEO_DECKS, exact_pays, is_for_full_bet
from handtables.cards.video.shipped import SHIPPED
from handtables.errors import InputError, PaytableWarning
from handtables.poker.paytable_file import read_paytable
from handtables.support.names import unknown


@lru_cache(8)
def _game(deck: Deck, pays: tuple[tuple[str, Fraction], ...]) -> Game:
    return Game(deck, dict(pays))


@dataclass(frozen=True)
class Paytable:
    name: str
    deck: str
    pays: Pays
    # What the user should know of how a file was read.
    notes: tuple[str, ...] = ()

    @property
    def game(self) -> Game:
        return _game(deck_named(self.deck), tuple(self.pays.items()))


# A dict of line to pay, a shipped pay table's name, or the Path of a file.
GivenPays = Mapping[str, object] | str | os.PathLike[str] | Paytable


def _shipped(name: str, deck: str | None) -> Paytable:
    if name not in SHIPPED and Path(name).suffix:
        raise InputError(f"a string names a shipped pay table; for a file, pass Path({name!r})")
    if name not in SHIPPED:
        raise unknown("shipped pay table", name, SHIPPED)
    own, pays = SHIPPED[name]
    if deck is not None and deck_named(deck) is not own:
        raise InputError(f"{name} is played with the {own.name} deck, not {deck}")
    return Paytable(name, own.name, pays)


def _video_deck(name: str | None) -> Deck:
    deck = deck_named(name or "standard")
    if deck not in VIDEO_DECKS:
        names = ", ".join(other.name for other in VIDEO_DECKS)
        raise InputError(f"the {name} deck has no draw tables. Choose from: {names}.")
    return deck


def paytable_of(pays: GivenPays, deck: str | None = None) -> Paytable:
    """A shipped name brings its own deck. For any other, the default is the standard one."""
    if isinstance(pays, Paytable):
        return pays
    if isinstance(pays, str):
        return _shipped(pays, deck)
    chosen = _video_deck(deck)
    if isinstance(pays, Mapping):
        given = ((f"pays['{str(name)[:80]}']", name, pay) for name, pay in pays.items())
        found = Paytable("your pay table", chosen.name, exact_pays(given, chosen))
    elif isinstance(pays, os.PathLike):
        rows, notes = read_paytable(Path(pays))
        found = Paytable(os.fspath(pays), chosen.name, exact_pays(rows, chosen), notes)
    else:
        raise InputError(f"a pay table is a dict of line to pay, not a {type(pays).__name__}")
    for doubt in (*gaps(chosen, found.pays), *[FIVE_COINS] * is_for_full_bet(found.pays)):
        warnings.warn(doubt, PaytableWarning, stacklevel=3)
    return found


def changed(table: Paytable, changes: Sequence[tuple[str, str, str]]) -> Paytable:
    """With other pays for some lines. A change is its place, the line's name and the pay."""
    deck = deck_named(table.deck)
    new = exact_pays(changes, deck)
    pays = {**table.pays, **new}
    for line in new.keys() - {*paying_lines(deck, pays)}:
        raise InputError(
            f"{line} would pay no hand of {table.name}. Its lines: {', '.join(table.pays)}."
        )
    for line in (line for line in new if new[line] >= FULL_BET * (table.pays.get(line) or inf)):
        doubt = f"{line} now pays {new[line]} for each coin. If that is for {FULL_BET} coins,"
        warnings.warn(f"{doubt} write {new[line]}/{FULL_BET}.", PaytableWarning, stacklevel=2)
    told = ", ".join(f"{line} at {float(pay):.10g} a coin" for line, pay in new.items())
    return replace(table, name=f"{table.name} with {told}", pays=pays)


def usual_paytable(deck: str) -> str | None:
    """The name of the deck's first shipped pay table, if it has one."""
    return next((name for name, (own, _) in SHIPPED.items() if own.name == deck), None)


def find_paytable(name: str, deck: str | None = None) -> Paytable:
    """A shipped pay table, or else a user's file."""
    if name in SHIPPED:
        return _shipped(name, deck)
    path = Path(name)
    if not name or not (path.suffix or len(path.parts) > 1 or path.exists()):
        raise unknown("pay table or file", name, SHIPPED)
    return replace(paytable_of(path, deck), name=name)
