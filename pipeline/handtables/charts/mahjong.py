"""Charts of mahjong hands."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from handtables import mahjong
from handtables.charts.drawing import COLORS, new_axes, rows_with
from handtables.errors import InputError
from handtables.sql.running import run_query
from handtables.sql.saved_queries import SavedQuery
from handtables.store.folder import Location, folder_path
from handtables.support.forks import require_polars
from handtables.tiles.rules import DRAWING_SIZES, TURNS, unseen_at_start

UNSEEN = unseen_at_start(4)


def _value_by_count(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_ylim(bottom=0)


def _chance_by_count(axes: Axes) -> None:
    _value_by_count(axes)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def win_probability(
    accepted: Sequence[int], draws: int = TURNS, unseen: int = UNSEEN, tables: Location = None
) -> Figure:
    """The chance to have won after each draw, with and without replacement."""
    counts = ", ".join(map(str, accepted))
    title = f"Win probability with {counts} accepted tiles, of {unseen} unseen"
    figure, axes = new_axes(title, "Draws", "Chance to have won")
    query = SavedQuery.parse(
        "SELECT draw, probability FROM stage_probabilities($accepted, $draws, $unseen, $model) "
        "WHERE shanten = -1 ORDER BY draw"
    )
    for label, model in (("Without replacement", False), ("With replacement", True)):
        given = {
            "accepted": np.asarray(accepted).tolist(),
            "draws": draws,
            "unseen": unseen,
            "model": model,
        }
        with run_query(query, given, tables) as (_, rows):
            x, y = zip(*rows, strict=True)
        axes.plot(x, y, label=label, markersize=5, markevery=1 + draws // 40)
    _chance_by_count(axes)
    axes.legend()
    return figure


def win_grid(
    shanten: int = 1,
    draws: int = 12,
    accepted_2: int = 40,
    replacement: bool = False,
    tables: Location = None,
) -> Figure:
    """A heat map of mahjong_win_grid. `accepted_2` counts only for a 2-shanten hand."""
    wanted, title = {"shanten": shanten}, "Win probability of a ready hand"
    across, label = "draws", "Draws"
    if shanten:
        wanted["draws"], across, label = draws, "accepted_1", "Accepted tiles at 1-shanten"
        title = f"Win probability of a {shanten}-shanten hand in {draws} draws"
    if shanten == 2:
        wanted["accepted_2"] = accepted_2
        title += f", with {accepted_2} accepted tiles now"
    model = "with_replacement" if replacement else "without_replacement"
    rows = rows_with("mahjong_win_grid", tables, **wanted).sort("accepted_0", across)
    x, y = (rows[column].unique().sort().to_numpy() for column in (across, "accepted_0"))
    chances = rows[model].to_numpy().reshape(len(y), len(x))

    figure, axes = new_axes(title, label, "Winning tiles when ready")
    axes.grid(False)
    top = chances.max() or 1
    mesh = axes.pcolormesh(x, y, chances, cmap="viridis", vmin=0, vmax=top, rasterized=True)
    if levels := [
        level for level in MaxNLocator(6).tick_values(0, top) if 0 < level < chances.max()
    ]:
        inks = ["white" if level < top / 2 else "black" for level in levels]
        lines = axes.contour(x, y, chances, levels, colors=inks, linewidths=0.8)
        middles = [line[len(line) // 2] for level in lines.allsegs for line in level if len(line)]
        axes.clabel(lines, fmt=lambda chance: f"{100 * chance:.3g}%", manual=middles)
    scale = f"Chance to win, {model.replace('_', ' ')}"
    figure.colorbar(mesh, label=scale, format=PercentFormatter(1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _line_for_each_discard(axes: Axes, rows: pl.DataFrame, column: str, decimals: int) -> None:
    if rows.is_empty():
        raise InputError("turns is 1, which leaves no draw after a discard; pass 2 or more")
    # Discards with the same values would hide each other, so they share a line.
    lines: dict[tuple[float, ...], list[str]] = {}
    for own in rows.partition_by("discard"):
        lines.setdefault(tuple(own[column].round(decimals)), []).append(own["discard"][0] or "none")
    for values in sorted(lines, reverse=True):
        axes.plot(rows["turn"].unique().sort(), values, label=" ".join(lines[values]), markersize=5)
    if not rows["discard"].has_nulls():
        axes.legend(title="Discard", ncols=1 + len(lines) // 8)


def discards(
    hand: str,
    players: int = 4,
    seen: str = "",
    turns: int = TURNS,
    tables: Location = None,
    *,
    river: str = "",
) -> Figure:
    """A real hand's chance to win by turn: a line for each discard, the best first."""
    require_polars("a chart")
    chances = mahjong.win_chances(hand, players, seen, turns, tables, river=river)
    figure, axes = new_axes(f"Chance to win with {hand}", "Turn", "Chance to win by self-draw")
    _line_for_each_discard(axes, chances, "win", 12)
    _chance_by_count(axes)
    return figure


def expected_scores(hand: str, **options: Any) -> Figure:
    """Each discard's expected score by turn. The options are those of `mahjong.expected_scores`."""
    require_polars("a chart")
    scores = mahjong.expected_scores(hand, **options)
    figure, axes = new_axes(f"Expected score of {hand}", "Turn", "Expected score by self-draw")
    _line_for_each_discard(axes, scores, "score", 6)
    _value_by_count(axes)
    return figure


def starting_shanten(players: int = 4, tiles: int = 13, tables: Location = None) -> Figure:
    """The share of dealt hands at each shanten."""
    rows = rows_with(
        "mahjong_shanten_distribution", tables, players=players, tiles=tiles, form="any"
    )
    mean = (rows["shanten"] * rows["probability"]).sum()
    title = f"Shanten of a dealt hand of {tiles} tiles, {players} players (mean {mean:.2f})"
    figure, axes = new_axes(title, "Shanten", "Share of deals")
    bars = axes.bar(rows["shanten"], rows["probability"], color=COLORS[0])
    axes.bar_label(bars, fmt=lambda p: f"{p:.1%}" if p >= 0.001 else f"1 in\n{1 / p:,.0f}")
    axes.grid(False, axis="x")
    _chance_by_count(axes)
    return figure


def best_play(players: int = 4, tiles: int = DRAWING_SIZES[-1], tables: Location = None) -> Figure:
    """The tablebase's mean over all deals, by turn, for each shanten."""
    from handtables.mahjong.tablebase.findings import findings

    found = findings(players, tiles, folder_path(tables))
    title = f"The chance to win with the best play: {tiles} tiles, {players} players"
    figure, axes = new_axes(title, "Turn", "Mean chance to win")
    for shanten, wins in enumerate(found.wins.T):
        axes.plot(
            found.turns, wins, label=f"{shanten}-shanten" if shanten else "Ready", markersize=4
        )
    axes.plot(found.turns, found.means, "--", color="0.4", marker="", label="A random deal")
    _chance_by_count(axes)
    figure.legend(loc="outside right center")
    return figure
