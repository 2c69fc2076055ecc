"""What a video poker pay table returns."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import polars as pl

from handtables.cards.decks import Deck
from handtables.cards.video.coins import SUSPICIOUS_RETURN
from handtables.cards.video.game import Game
from handtables.cards.video.outcomes import OUTCOMES, are_stored
from handtables.cards.video.payout import Pays, payout_of
from handtables.cards.video.pays import Machine, as_listed, exact_share, line_named
from handtables.cards.video.play import Play, as_dealt, solve
from handtables.cards.video.pricing import Pricer, pricer_of
from handtables.errors import InputError
from handtables.poker.paytables import GivenPays, paytable_of
from handtables.stages.poker_draws import DEALS, HOLD_TABLE, VECTORS
from handtables.store.built_tables import read_arrays
from handtables.store.folder import Folder, Location, folder_path


@dataclass(frozen=True)
class PaytableAnalysis:
    """`lines` has `line, pay, combinations, probability, contribution`, best hand first.

    `by_other_lines` says which hands lack a line of their own, and which lines pay them.
    """

    expected_return: float
    variance: float
    lines: pl.DataFrame
    exact_return: Fraction = Fraction()
    hit_rate: float = 0
    house_edge: float = 0
    draw: bool = True
    cards: int = 5
    by_other_lines: str = ""


@cache
def _pricer(path: str, deck: Deck) -> Pricer:
    folder = Folder.locate(path)
    deals = read_arrays(folder, DEALS, "deal", "key", "weight", deck=deck.name)
    own = range(deals["deal"][0], deals["deal"][-1] + 1)
    holds = read_arrays(folder, HOLD_TABLE, "vector", deal=own)["vector"]
    vectors = read_arrays(folder, VECTORS, "vector", *OUTCOMES, deck=deck.name)
    return pricer_of(deals, holds, vectors)


def _best_play(machine: Machine, played: Pays, paid: Pays, tables: Location) -> Play:
    deck = machine.deck
    if not machine.draw:
        return as_dealt(payout_of(deck, paid, machine.cards))
    # The draw tables know only each hand's own line.
    is_by_another = any(any(payout_of(deck, pays).is_by_another) for pays in (played, paid))
    if are_stored(deck, [*played, *paid]) and not is_by_another:
        return _pricer(folder_path(tables), deck).best_play(played, paid)
    game = Game(deck, played)
    return (game if paid is played else Game(deck, paid)).play(game.best)


def analyze_paytable(
    pays: GivenPays,
    deck: str | None = None,
    strategy: GivenPays | None = None,
    tables: Location = None,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> PaytableAnalysis:
    """The exact return of a pay table, a dict of line to pay for each coin bet.

    Play is the best for these pays, or else for the pay table given as `strategy`. With
    `draw=False` the deal is paid as it lies, and it may have 3, 5, 6 or 7 `cards`.
    """
    paid = paytable_of(pays, deck, draw, cards)
    played = paid if strategy is None else paytable_of(strategy, paid.deck)
    if strategy is not None and not (paid.machine.draw and played.machine.draw):
        raise InputError("a game with no draw has no strategy")
    play = _best_play(paid.machine, played.pays, paid.pays, tables)
    return PaytableAnalysis(
        expected_return=float(play.expected_return),
        variance=float(play.variance),
        lines=play.lines(),
        exact_return=play.expected_return,
        hit_rate=float(play.hit_rate),
        house_edge=float(1 - play.expected_return),
        draw=paid.machine.draw,
        cards=paid.machine.cards,
        by_other_lines=paid.by_other_lines(),
    )


def solve_pay(
    pays: GivenPays,
    line: str,
    target: float | Fraction | str = 1,
    deck: str | None = None,
    tables: Location = None,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> float:
    """The pay of one line at which the game, played best for it, returns `target`.

    A line that the pay table lacks is added to it.
    """
    found = paytable_of(pays, deck, draw, cards)
    chosen, goal = found.machine, exact_share("the target", target)
    if goal > SUSPICIOUS_RETURN and not isinstance(target, Fraction) and "%" not in str(target):
        raise InputError(f"the target is {target} times the bet. For {target}%, give '{target}%'.")
    solved = as_listed(line_named(line, chosen), found.pays)
    return float(solve(lambda p: _best_play(chosen, p, p, tables), found.pays, solved, goal))


def break_even_royal(
    pays: GivenPays,
    deck: str | None = None,
    tables: Location = None,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> float:
    """The pay of a natural royal flush at which the game, played best for it, returns 1."""
    return solve_pay(paytable_of(pays, deck, draw, cards), "royal_flush", 1, tables=tables)
