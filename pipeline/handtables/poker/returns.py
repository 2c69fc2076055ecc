"""What a video poker pay table returns."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import polars as pl

from handtables.cards.decks import Deck, deck_named
from handtables.cards.video.coins import SUSPICIOUS_RETURN
from handtables.cards.video.finishes import Pays
from handtables.cards.video.game import Game
from handtables.cards.video.outcomes import OUTCOMES, are_stored
from handtables.cards.video.pays import exact_share, line_named
from handtables.cards.video.play import Play, solve
from handtables.cards.video.pricing import Pricer, pricer_of
from handtables.errors import InputError
from handtables.poker.paytables import GivenPays, paytable_of
from handtables.stages.poker_draws import DEALS, HOLD_TABLE, VECTORS
from handtables.store.built_tables import read_arrays
from handtables.store.folder import Folder, Location, folder_path


@dataclass(frozen=True)
class PaytableAnalysis:
    """`lines` has `line, pay, combinations, probability, contribution`, best hand first."""

    expected_return: float
    variance: float
    lines: pl.DataFrame


@cache
def _pricer(path: str, deck: Deck) -> Pricer:
    folder = Folder.locate(path)
    deals = read_arrays(folder, DEALS, "deal", "key", "weight", deck=deck.name)
    own = range(deals["deal"][0], deals["deal"][-1] + 1)
    holds = read_arrays(folder, HOLD_TABLE, "vector", deal=own)["vector"]
    vectors = read_arrays(folder, VECTORS, "vector", *OUTCOMES, deck=deck.name)
    return pricer_of(deals, holds, vectors)


def _best_play(deck: Deck, played: Pays, paid: Pays, tables: Location) -> Play:
    if are_stored(deck, [*played, *paid]):
        return _pricer(folder_path(tables), deck).best_play(played, paid)
    game = Game(deck, played)
    return (game if paid is played else Game(deck, paid)).play(game.best)


def analyze_paytable(
    pays: GivenPays,
    deck: str | None = None,
    strategy: GivenPays | None = None,
    tables: Location = None,
) -> PaytableAnalysis:
    """The exact return of a pay table, a dict of line to pay for each coin bet.

    Play is the best for these pays, or else for the pay table given as `strategy`.
    """
    paid = paytable_of(pays, deck)
    played = paid if strategy is None else paytable_of(strategy, paid.deck)
    play = _best_play(deck_named(paid.deck), played.pays, paid.pays, tables)
    return PaytableAnalysis(float(play.expected_return), float(play.variance), play.lines())


def solve_pay(
    pays: GivenPays,
    line: str,
    target: float | Fraction | str = 1,
    deck: str | None = None,
    tables: Location = None,
) -> float:
    """The pay of one line at which the game, played best for it, returns `target`.

    A line that the pay table lacks is added to it.
    """
    found = paytable_of(pays, deck)
    chosen, goal = deck_named(found.deck), exact_share("the target", target)
    if goal > SUSPICIOUS_RETURN and not isinstance(target, Fraction) and "%" not in str(target):
        raise InputError(f"the target is {target} times the bet. For {target}%, give '{target}%'.")
    solved = line_named(line, chosen)
    return float(solve(lambda p: _best_play(chosen, p, p, tables), found.pays, solved, goal))


def break_even_royal(pays: GivenPays, deck: str | None = None, tables: Location = None) -> float:
    """The pay of a natural royal flush at which the game, played best for it, returns 1."""
    return solve_pay(paytable_of(pays, deck), "royal_flush", 1, tables=tables)
