"""Every hand of a single suit, with its waits."""

import numpy as np
import polars as pl

from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type, binomial_sql
from handtables.tiles.rules import NUMBERS, TILE_NAMES
from handtables.tiles.shanten import one_suit
from handtables.tiles.shanten.patterns import patterns
from handtables.tiles.text.writing import pattern_texts, tile_set_texts

HANDS = Table(
    "mahjong_one_suit_hands",
    "Every one-suit hand of a legal size. The suit is written as m. A hand that must discard has "
    "the accepted tiles of its best discard.",
    key=("pattern",),
    columns=(
        Column("pattern", Type.TEXT, "The tiles as sorted digits."),
        Column("tiles", Type.INT8, "The number of tiles: 3n+1 or 3n+2."),
        Column("shanten", Type.INT8, "The least of the forms; -1 is complete."),
        Column("best_discard", Type.TEXT, "Such as 5m; empty for a hand about to draw."),
        Column("accepted_tiles", Type.TEXT, "In mpsz. Other suits occur where a new tile helps."),
        Column("accepted_kinds", Type.INT8, "How many different tiles: a ready hand's waits."),
        Column("ukeire", Type.INT16, "Their live copies."),
        Column("deals", Type.INT64, "Ways to deal the hand from the suit's 36 tiles."),
    ),
    invariants=(
        Invariant(
            "The deals of n tiles add up to C(36, n).",
            f"""FROM (SELECT tiles, sum(deals) AS total FROM this GROUP BY tiles)
                WHERE total != {binomial_sql("36", "tiles")}""",
        ),
        Invariant(
            "Every hand accepts a tile, and at most four copies of each.",
            "FROM this WHERE accepted_kinds = 0 OR ukeire NOT BETWEEN 0 AND 4.0 * accepted_kinds",
        ),
    ),
)


def compute(_: Frames) -> Frames:
    found, waits = patterns(NUMBERS), one_suit.waits()
    hands = pl.DataFrame(
        {
            "pattern": pattern_texts(found.keys),
            "tiles": found.figures()["tiles"],
            "shanten": one_suit.shanten(),
            "best_discard": pl.Series(["", *TILE_NAMES]).gather(waits.discard + 1),
            "accepted_tiles": tile_set_texts(waits.accepted),
            "accepted_kinds": np.bitwise_count(waits.accepted),
            "ukeire": waits.ukeire,
            "deals": found.deals(),
        }
    )
    return {HANDS.name: hands.filter(pl.col("tiles") % 3 != 0)}


STAGE = Stage("Every one-suit hand, with its waits.", (HANDS,), compute, name="mahjong_one_suit")
