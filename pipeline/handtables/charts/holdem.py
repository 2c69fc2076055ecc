"""Hold'em charts: a figure for each class, on the 13 by 13 grid."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import PercentFormatter

from handtables import poker
from handtables.cards.decks import RANKS, SUITS
from handtables.cards.holdem.hands import GRID, HAND_NAMES, HANDS, class_name, share_of_hands
from handtables.cards.three_way.stakes import SPOT_TITLES
from handtables.charts.drawing import new_axes, rows_with
from handtables.store.folder import Location
from handtables.support.printing import printable

SIDES = "Suited above the diagonal", "Offsuit below the diagonal"


def _grid(
    axes: Axes,
    values: Mapping[str, float],
    words: Callable[[str], str],
    ends: tuple[float, float] | None = None,
) -> AxesImage:
    """A class with no value is left blank."""
    cells = np.array([[values.get(name, np.nan) for name in row] for row in GRID])
    low, high = ends or (np.nanmin(cells), np.nanmax(cells))
    picture, middle = axes.imshow(cells, cmap="viridis", vmin=low, vmax=high), (low + high) / 2
    for (row, column), value in np.ndenumerate(cells):
        name = GRID[row][column]
        text, color = (
            (f"{name}\n{words(name)}", "wk"[int(value > middle)])
            if name in values
            else (name, "0.6")
        )
        axes.text(column, row, text, ha="center", va="center", size=8, color=color)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    return picture


def _equities(title: str, equity: Mapping[str, float]) -> Figure:
    figure, axes = new_axes(title, *SIDES, 7)
    picture = _grid(axes, equity, lambda name: f"{100 * equity[name]:.1f}")
    figure.colorbar(picture, label="Equity", format=PercentFormatter(1, 0))
    return figure


def starting_hands(tables: Location = None) -> Figure:
    """Each hold'em class's equity against a random hand. Suited hands lie above the diagonal."""
    equity = dict(rows_with("holdem_starting_hands", tables).select("hand", "equity").rows())
    return _equities("Equity of each hold'em starting hand against a random one", equity)


def range_equity(
    ranges: Sequence[str], board: str = "", dead: str = "", tables: Location = None
) -> Figure:
    """The equity of each class of the first range against the others."""
    rows = poker.range_equity(ranges, board, dead, True, tables).filter(player=1)
    classes = pl.col("hand").replace_strict(HAND_NAMES, list(map(class_name, HANDS)))
    mean = pl.col("equity").dot("share") / pl.sum("share")
    others = " and ".join(f"{text:.60}" + "..." * (len(text) > 60) for text in ranges[1:])
    title = f"Equity against {others}" + f" on {board}" * bool(board)
    title += f": {rows.select(mean).item():.1%}" + ", sampled" * bool(rows["samples"][0])
    return _equities(title, dict(rows.group_by(classes).agg(mean).rows()))


def _limits(rows: pl.DataFrame, action: str) -> tuple[dict[str, float], dict[str, str]]:
    """The last stack before a class first folds more often than not, and its label."""
    plays = pl.col(action) >= 0.5
    unbroken = plays.cast(pl.Int8).cum_min() > 0
    limit = pl.col("stack").filter(unbroken).max().fill_null(0)
    found = rows.group_by("hand").agg(limit, always=plays.all(), again=(plays & ~unbroken).any())
    labels = {
        hand: f"{stack:g}" + "+" * always + "*" * again
        for hand, stack, always, again in found.rows()
    }
    return dict(found["hand", "stack"].rows()), labels


def holdem_push_fold(ante: float = 0, tables: Location = None) -> Figure:
    """Heads-up: the stack up to which each class pushes from the small blind, and calls."""
    rows = rows_with("holdem_push_fold", tables, ante=ante)
    figure = Figure(figsize=(14, 7.6), layout="constrained")
    figure.suptitle(f"Heads-up push or fold, with an ante of {ante:g}: up to how many big blinds")
    figure.supxlabel(f"{SIDES[0]}. * also plays at some larger stacks.", size=10)
    titles = {"push": "The small blind pushes", "call": "The big blind calls"}
    for place, (action, title) in enumerate(titles.items(), 1):
        limits, labels = _limits(rows, action)
        _grid(figure.add_subplot(1, 2, place, title=title), limits, labels.__getitem__)
    return figure


def push_fold_three(rows: pl.DataFrame, title: str = "Push or fold at three seats") -> Figure:
    """A grid for each spot, from the rows of `poker.push_fold_three`."""
    figure = Figure(figsize=(18, 12.8), layout="constrained")
    figure.suptitle(printable(title), parse_math=False)
    figure.supxlabel(f"{SIDES[0]}. Yellow goes in, and a percentage mixes.", size=10)
    for place, spot in enumerate(rows["spot"].unique(maintain_order=True), 1):
        words, shares = SPOT_TITLES[spot], dict(rows.filter(spot=spot)["hand", "share"].rows())
        mixed = {hand: f"{own:.0%}" * (0.005 < own < 0.995) for hand, own in shares.items()}
        axes = figure.add_subplot(2, 3, place, title=f"{words} {share_of_hands(shares):.1%}")
        _grid(axes, shares, mixed.__getitem__, (0, 1))
    return figure


def next_cards(rows: pl.DataFrame, names: Sequence[str] = ()) -> Figure:
    """Ranks by suits for each player, from the rows of `poker.next_cards`. An out has a star."""
    players = rows.partition_by("player")
    figure = Figure(figsize=(9, 0.5 + 2.6 * len(players)), layout="constrained")
    figure.suptitle(
        "Equity on each next card, in percent"
        + ", sampled" * bool(rows["samples"][0])
        + ". A star marks an out." * bool(rows["is_out"].any())
    )
    for at, own in enumerate(players):
        axes, cells = (
            figure.add_subplot(len(players), 1, at + 1),
            np.full((len(SUITS), len(RANKS)), np.nan),
        )
        axes.set_title(printable(names[at]) if names else f"Player {at + 1}", parse_math=False)
        for (rank, suit), equity, is_out in own["card", "equity", "is_out"].rows():
            row, column = SUITS[::-1].index(suit), RANKS[::-1].index(rank)
            cells[row, column], words = equity, f"{100 * equity:.0f}" + "*" * bool(is_out)
            axes.text(column, row, words, ha="center", va="center", color="wk"[equity > 0.5])
        axes.imshow(cells, cmap="viridis", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(len(RANKS)), RANKS[::-1])
        axes.set_yticks(range(len(SUITS)), "♠♥♦♣")
    return figure
