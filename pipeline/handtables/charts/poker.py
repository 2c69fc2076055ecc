"""Charts of poker hands."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from handtables.cards.decks import STANDARD, deck_named
from handtables.charts.drawing import new_axes, rows_with
from handtables.store.folder import Location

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
