"""The chart on a table's page."""

from collections.abc import Callable
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from handtables import charts
from handtables.charts.drawing import COLORS, new_axes
from handtables.store.built_tables import read_table
from handtables.store.folder import Folder
from handtables.store.schema import Table, Type

OWN_CHARTS: dict[str, Callable[..., Figure]] = {
    "holdem_push_fold": charts.holdem_push_fold,
    "holdem_starting_hands": charts.starting_hands,
    "mahjong_push_or_fold": charts.push_or_fold,
    "mahjong_riichi_or_dama": charts.riichi_or_dama,
    "mahjong_shanten_distribution": charts.starting_shanten,
    "mahjong_win_grid": charts.win_grid,
    "poker_counts": charts.poker_categories,
}
MOST_BARS = 40


def _histogram(folder: Folder, table: Table) -> Figure:
    """Of the first fraction that is no key, or else of the narrowest whole number."""
    preferred = [Type.DOUBLE, Type.INT8, Type.INT16, Type.INT32, Type.INT64]
    numbers = (column for column in table.columns if column.type in preferred)
    column = min(numbers, key=lambda own: (own.name in table.key, preferred.index(own.type)))
    values = read_table(folder, table, column.name).to_series().to_numpy().astype(float)
    figure, axes = new_axes(f"{table.name}: rows by {column.name}", column.name, "Rows", 3.5)
    if column.type is not Type.DOUBLE and np.ptp(values) < MOST_BARS:
        axes.bar(*np.unique(values, return_counts=True), color=COLORS[0])
    else:
        axes.stairs(*np.histogram(values, MOST_BARS), fill=True, color=COLORS[0])
    return figure


def chart_of(folder: Folder, table: Table) -> bytes | None:
    """As PNG. A table with no numbers has none."""
    if all(column.type in (Type.TEXT, Type.BOOLEAN) for column in table.columns):
        return None
    own, picture = OWN_CHARTS.get(table.name), BytesIO()
    figure = own(tables=folder.path) if own else _histogram(folder, table)
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
