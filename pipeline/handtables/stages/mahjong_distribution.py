"""How many hands there are at each shanten."""

from math import comb

import polars as pl

from handtables.store.schema import (
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    wide_column,
    within_unit_interval,
)
from handtables.tiles.rules import COPIES, HAND_SIZES, SUITS_BY_PLAYERS, tiles_in_play
from handtables.tiles.shanten.distribution import distribution

ALL_DEALS = ", ".join(
    f"({players}, {size}, {comb(COPIES * len(tiles_in_play(players)), size)})"
    for players in SUITS_BY_PLAYERS
    for size in HAND_SIZES
)

DISTRIBUTION = Table(
    "mahjong_shanten_distribution",
    "Exact counts of all hands by size, form and shanten.",
    key=("players", "tiles", "form", "shanten"),
    columns=(
        Column("players", Type.INT8, "3 or 4."),
        Column("tiles", Type.INT8, "Concealed tiles: 3n+1 or 3n+2, up to 14."),
        Column(
            "form",
            Type.TEXT,
            "any (the least of the forms), regular, and from 13 tiles seven_pairs and "
            "thirteen_orphans.",
        ),
        Column("shanten", Type.INT8, "-1 is a complete hand."),
        Column("patterns", Type.INT64, "Hands, when the copies of a tile are alike."),
        wide_column("deals", "Hands, when the four copies are told apart."),
        Column("probability", Type.DOUBLE, "The share of all deals of this size."),
    ),
    invariants=(
        within_unit_interval("probability"),
        Invariant(
            "The deals of n tiles add up to C(136, n), or C(108, n) with three players.",
            f"""SELECT players, tiles, sum(deals) FROM this GROUP BY players, tiles, form
                EXCEPT VALUES {ALL_DEALS}""",
        ),
    ),
)


def compute(_: Frames) -> Frames:
    counts = pl.concat(
        distribution(players).with_columns(players=players) for players in SUITS_BY_PLAYERS
    )
    share = pl.col("deals") / pl.col("deals").sum().over("players", "tiles", "form")
    return {DISTRIBUTION.name: counts.with_columns(probability=share)}


STAGE = Stage(
    "Exact counts of all hands by shanten.", (DISTRIBUTION,), compute, name="mahjong_distribution"
)
