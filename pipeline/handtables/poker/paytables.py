"""Any video poker pay table, priced from the built draw tables."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import polars as pl

from handtables.cards.decks import FIVE, Deck, deck_named
from handtables.cards.keys import hand_of
from handtables.cards.text.reading import parse_cards, spell
from handtables.cards.video.draws import HOLDS, canonical_cards
from handtables.cards.video.lines import DRAW_DECKS, LINES, OUTCOMES
from handtables.cards.video.pays import Pays, exact_pays, gaps, outcome_pay
from handtables.cards.video.pricing import Play, Pricer, pricer_of
from handtables.cards.video.shipped import SHIPPED
from handtables.errors import InputError, PaytableWarning
from handtables.poker.paytable_file import read_paytable
from handtables.stages.poker_draws import DEALS, HOLD_TABLE, LINE_TABLE, VECTORS
from handtables.store.folder import Folder, Location, folder_path
from handtables.store.reading import read_arrays, scan_table
from handtables.support.names import unknown

# A dict of line to pay, or a shipped pay table's name.
GivenPays = Mapping[str, object] | str


@dataclass(frozen=True)
class PaytableAnalysis:
    """`lines` has `line, pay, combinations, probability, contribution`, best hand first."""

    expected_return: float
    variance: float
    lines: pl.DataFrame


@dataclass(frozen=True)
class Paytable:
    name: str
    deck: str
    pays: Pays
    # What the user should know of how a file was read.
    notes: tuple[str, ...] = ()


def _draw_deck(name: str) -> Deck:
    deck = deck_named(name)
    if deck not in DRAW_DECKS:
        names = ", ".join(other.name for other in DRAW_DECKS)
        raise InputError(f"the {name} deck has no draw tables. Choose from: {names}.")
    return deck


@cache
def _pricer(path: str, deck: Deck) -> Pricer:
    folder = Folder.locate(path)
    deals = read_arrays(folder, DEALS, "deal", "key", "weight", deck=deck.name)
    own = range(deals["deal"][0], deals["deal"][-1] + 1)
    holds = read_arrays(folder, HOLD_TABLE, "vector", deal=own)["vector"]
    vectors = read_arrays(folder, VECTORS, "vector", *OUTCOMES, deck=deck.name)
    return pricer_of(deck, deals, holds, vectors)


@cache
def _lines(path: str, deck: Deck) -> list[str]:
    own = set(read_arrays(Folder.locate(path), LINE_TABLE, "line", deck=deck.name)["line"])
    return [line for line in LINES if line in own]


def _shipped(name: str, deck: str | None) -> Paytable:
    if name not in SHIPPED:
        raise unknown("shipped pay table", name, SHIPPED)
    own, pays = SHIPPED[name]
    if deck is not None and deck_named(deck) is not own:
        raise InputError(f"{name} is played with the {own.name} deck, not {deck}")
    return Paytable(name, own.name, pays)


def _exact(pays: GivenPays, deck: str | None, tables: Location) -> tuple[Deck, Pays]:
    """A shipped name brings its own deck. A dict is for the standard one by default."""
    if isinstance(pays, str):
        found = _shipped(pays, deck)
        return deck_named(found.deck), found.pays
    chosen = _draw_deck(deck or "standard")
    if not isinstance(pays, Mapping):
        raise InputError(f"a pay table is a dict of line to pay, not a {type(pays).__name__}")
    rows = ((f"pays['{str(name)[:80]}']", name, pay) for name, pay in pays.items())
    lines = _lines(folder_path(tables), chosen)
    exact = exact_pays(rows, chosen.name, lines)
    for gap in gaps(exact, lines):
        warnings.warn(gap, PaytableWarning, stacklevel=3)
    return chosen, exact


def usual_paytable(deck: str) -> str | None:
    """The name of the deck's first shipped pay table, if it has one."""
    return next((name for name, (own, _) in SHIPPED.items() if own.name == deck), None)


def find_paytable(name: str, deck: str | None = None, tables: Location = None) -> Paytable:
    """A shipped pay table, or a user's file for a deck (by default the standard one)."""
    if name in SHIPPED:
        return _shipped(name, deck)
    path = Path(name)
    if not name or not (path.exists() or path.suffix or len(path.parts) > 1):
        raise unknown("pay table or file", name, SHIPPED)
    chosen = _draw_deck(deck or "standard")
    rows, notes = read_paytable(path)
    pays = exact_pays(rows, chosen.name, _lines(folder_path(tables), chosen))
    return Paytable(name, chosen.name, pays, notes)


def analyze_paytable(
    pays: GivenPays,
    deck: str | None = None,
    strategy: GivenPays | None = None,
    tables: Location = None,
) -> PaytableAnalysis:
    """The exact return of a pay table, a dict of line to pay for each coin bet.

    Play is the best for these pays, or else for the pay table given as `strategy`.
    """
    chosen, paid = _exact(pays, deck, tables)
    played = paid if strategy is None else _exact(strategy, chosen.name, tables)[1]
    play = Play(_pricer(folder_path(tables), chosen).best_play(played).combinations, paid)
    return PaytableAnalysis(float(play.expected_return), float(play.variance), play.lines())


def break_even_royal(pays: GivenPays, deck: str | None = None, tables: Location = None) -> float:
    """The pay of a natural royal flush at which the game, played best for it, returns 1."""
    chosen, paid = _exact(pays, deck, tables)
    return float(_pricer(folder_path(tables), chosen).break_even_royal(paid))


def holds(
    cards: str, pays: GivenPays, deck: str | None = None, tables: Location = None
) -> pl.DataFrame:
    """The 32 holds of five cards, best first: `hold` ('' keeps nothing) and `expected_value`."""
    chosen, paid = _exact(pays, deck, tables)
    folder = Folder.locate(tables)
    dealt = parse_cards(cards, chosen, range(FIVE, FIVE + 1))
    twins = canonical_cards(chosen, dealt)
    deal = (
        scan_table(folder, DEALS)
        .filter(deck=chosen.name, key=hand_of(twins))
        .collect()["deal"]
        .item()
    )
    numbers = scan_table(folder, HOLD_TABLE).filter(deal=deal).collect()["vector"].to_list()
    vectors = scan_table(folder, VECTORS).filter(pl.col("vector").is_in(numbers)).collect()
    values = {
        row["vector"]: Fraction(sum(row[o] * outcome_pay(o, paid) for o in OUTCOMES), row["draws"])
        for row in vectors.iter_rows(named=True)
    }
    ranked = []
    for hold in HOLDS:
        kept = [place for place in range(FIVE) if hold >> place & 1]
        vector = numbers[sum(1 << sorted(twins).index(twins[place]) for place in kept)]
        ranked.append((-values[vector], vector, hold, spell(dealt[place] for place in kept)))
    rows = [(text, float(-value)) for value, _, _, text in sorted(ranked)]
    return pl.DataFrame(rows, ["hold", "expected_value"], orient="row")
