"""Charts of poker hands."""

from collections.abc import Sequence
from math import inf

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from handtables.cards.decks import STANDARD, deck_named
from handtables.charts.drawing import new_axes, rows_with
from handtables.poker import bankroll
from handtables.poker.paytables import GivenPays, paytable_of
from handtables.store.folder import Location
from handtables.support.printing import counted

USUAL_BETS = (1_000, 10_000, 100_000)
JOKER_DECKS = ("standard", "one_joker", "two_jokers")


def poker_categories(
    decks: Sequence[str] = JOKER_DECKS, cards: int = 5, tables: Location = None
) -> Figure:
    """How often each category is dealt from each deck, on a log scale."""
    decks = [decks] if isinstance(decks, str) else decks
    names = list(dict.fromkeys(deck_named(deck).name for deck in decks))
    counts = pl.concat(rows_with("poker_counts", tables, deck=name, cards=cards) for name in names)
    counts = counts.filter(pl.col("combinations") > 0)
    # Four sevens stand where four deuces do.
    usual = pl.col("category").replace_strict(STANDARD.strengths, default=pl.col("strength"))
    shown = counts.sort(-usual, "category")["category"].unique(maintain_order=True).to_list()
    title = f"Poker categories in {cards} cards, by deck"
    figure, axes = new_axes(title, "Probability (log scale)", "Category", height=6)
    for name, shift in zip(names, np.linspace(-0.4, 0.4, len(names) + 2)[1:-1], strict=True):
        rows = counts.filter(deck=name)
        places = [shown.index(category) + shift for category in rows["category"]]
        axes.plot(rows["probability"], places, linestyle="", label=name.replace("_", " "))
    axes.set_yticks(range(len(shown)), [category.replace("_", " ") for category in shown])
    axes.set(xscale="log", ylim=(len(shown) - 0.5, -0.5))
    figure.legend(title="Deck", loc="outside lower center", ncols=4)
    return figure


def risk_of_ruin(
    pays: GivenPays,
    deck: str | None = None,
    cashback: bankroll.Share = 0,
    hands: int | None = None,
    lines: int = 1,
    up_to: float = 0,
    bet: float | None = None,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> Figure:
    """The risk of ruin by bankroll: within `hands` deals or some usual numbers, and with no end.

    The axis runs until the risk is small, and at least `up_to` bets. With a `bet`, it is in money.
    """
    game = paytable_of(pays, deck, draw, cards)
    edge = bankroll.wager_of(game, cashback, lines).edge
    ends = [*([n // lines for n in USUAL_BETS] if hands is None else [hands]), None]
    sizes = [bankroll.bankroll_for(game, 0.005, None, cashback, end, lines) for end in ends]
    # A thin edge needs a bankroll beside which every other curve would vanish.
    most = max(up_to, min(max(set(sizes) - {inf}), 4 * sizes[-2]))
    bets = np.unique(np.linspace(1, most, 200, dtype=int))
    title = f"Risk of ruin: {game.name}, {counted(lines, 'line')}, return {float(1 + edge):.2%}"
    title += ", no draw" * (not game.machine.draw)
    figure, axes = new_axes(
        title, f"Bankroll, at {bet:g} a bet" if bet else "Bankroll in bets", "Chance to lose it all"
    )
    for end in ends:
        risks = [bankroll.risk_of_ruin(game, n, None, cashback, end, lines) for n in bets.tolist()]
        label = "no end" if end is None else counted(end, "hand")
        axes.plot(bets * (bet or 1), risks, markevery=0.1, label=label)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, None), ylim=(0, 1.02))
    figure.legend(loc="outside lower center", ncols=4)
    return figure
