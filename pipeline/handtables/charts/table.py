"""Charts of play at a real table. Their figures are measured."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from handtables import mahjong
from handtables.charts.drawing import COLORS, new_axes
from handtables.game.position import SIDES, Position, hand_of
from handtables.store.folder import Location
from handtables.tiles.rules import KINDS, TILE_NAMES

HATCHES = ("", "///", "...")


def danger(position: Position, opponents: Location = None) -> Figure:
    """Each of the 34 tiles' chance to deal in, stacked by opponent."""
    rows = mahjong.danger(position, opponents)
    chances, ready = (rows[name].to_numpy().reshape(-1, KINDS) for name in ("deal_in", "ready"))
    title = "Each tile's chance to deal in (measured)"
    figure, axes = new_axes(title, "Tile; those in the hand are bold", "Chance to deal in")
    places, held = np.arange(KINDS) + np.arange(KINDS) // 9, hand_of(position).concealed
    for at, side in enumerate(SIDES[position.players]):
        look = {
            "color": COLORS[at],
            "hatch": HATCHES[at],
            "label": f"{side}, {ready[at, 0]:.0%} ready",
        }
        axes.bar(places, chances[at], bottom=chances[:at].sum(0), **look)  # type: ignore[arg-type]
    axes.set_xticks(places, ["\n".join(name) for name in TILE_NAMES])
    for kind, label in enumerate(axes.get_xticklabels()):
        label.set(
            fontweight="bold" if kind in held else "normal", color="0" if kind in held else "0.4"
        )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(False, axis="x")
    axes.margins(x=0.01)
    axes.legend()
    return figure
