"""Charts of play at a real table. Their figures are measured."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from handtables import mahjong
from handtables.charts.drawing import COLORS, new_axes, rows_with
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


def _by_turn(rows: pl.DataFrame, title: str, one: str, other: str) -> Figure:
    figure, axes = new_axes(f"{title} (model)", "Turn", f"Points that {one} gains over {other}")
    for (points,), own in (
        rows.sort("han", "turn")
        .unique(["points", "turn"], keep="first", maintain_order=True)
        .group_by("points", maintain_order=True)
    ):
        gains = own[f"{one}_value"] - own[f"{other}_value"]
        axes.plot(own["turn"], gains, label=f"{points:,}" if points else "no yaku", markersize=4)
    axes.axhline(0, color="0", linewidth=1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(title="Ron without riichi", loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def riichi_or_dama(
    wait: str = "two-sided",
    live: int = 4,
    dealer: bool = False,
    threat: str = "none",
    players: int = 4,
    tables: Location = None,
) -> Figure:
    """What riichi gains over silence, by turn and by the hand's points."""
    told = {"players": players, "dealer": dealer, "threat": threat, "wait": wait, "live": live}
    title = f"Riichi or silence: {wait} wait, {live} live, threat: {threat}"
    return _by_turn(rows_with("mahjong_riichi_or_dama", tables, **told), title, "riichi", "dama")


def push_or_fold(
    wait: str = "two-sided",
    live: int = 4,
    dealer: bool = False,
    threat: str = "riichi",
    players: int = 4,
    risk: int = 10,
    open: bool = False,
    tables: Location = None,
) -> Figure:
    """What a push gains over a fold, by turn and by the hand's points."""
    told = {"players": players, "dealer": dealer, "threat": threat, "wait": wait, "live": live}
    rows = rows_with("mahjong_push_or_fold", tables, **told, risk=risk, open=open)
    return _by_turn(
        rows, f"A {risk}% tile against a {threat}: {wait} wait, {live} live", "push", "fold"
    )
