"""What the charts share: their look, their rows and their files."""

from io import BytesIO
from itertools import cycle
from pathlib import Path

import matplotlib as mpl
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from handtables.errors import InputError
from handtables.stages import catalog
from handtables.store.built_tables import read_table
from handtables.store.folder import Folder, Location, typed_path
from handtables.store.outputs import open_output
from handtables.support.printing import printable

# Okabe and Ito's colours, less the yellow. Markers differ too, so colour is never the only clue.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
MARKERS = "osD^vPX*"
SUFFIXES = (".png", ".svg")


def new_axes(title: str, x: str, y: str, height: float = 4.5) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.add_subplot(xlabel=x, ylabel=y, axisbelow=True)
    # A title may hold a user's text. Wrapping reads $...$ as mathematics even with parse_math off.
    figure.suptitle(printable(title).replace("$", r"\$"), wrap=True, parse_math=True, usetex=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.9")
    styles = list(zip(COLORS * 2, cycle(MARKERS)))
    axes.set_prop_cycle(color=[c for c, _ in styles], marker=[m for _, m in styles])
    return figure, axes


def rows_with(table: str, tables: Location, **wanted: object) -> pl.DataFrame:
    """The rows with these values. Refuses a value that is not there, and says which are."""
    rows = read_table(Folder.locate(tables), catalog.table(table))
    for column, value in wanted.items():
        held = rows[column].unique().sort().to_list()
        if value not in held:
            shown = f"{held[0]} to {held[-1]}" if len(held) > 12 else ", ".join(map(str, held))
            raise InputError(f"{column} is {value}; for this chart, {table} has {shown}")
        rows = rows.filter(pl.col(column) == value)
    return rows


def save(figure: Figure, path: str | Path) -> None:
    """Write a PNG or an SVG, by the suffix. The same chart gives the same bytes."""
    target, picture = typed_path(path), BytesIO()
    suffix = target.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{target} names no picture format. End it in {' or '.join(SUFFIXES)}.")
    with mpl.rc_context({"svg.hashsalt": "handtables"}):
        figure.savefig(picture, format=suffix[1:], dpi=120, metadata={"Date": None})
    with open_output(target) as out:
        out.write(picture.getvalue())
