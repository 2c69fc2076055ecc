"""The tablebase's declaration, and the small tables from which SQL works out its keys."""

from __future__ import annotations

import numpy as np

from handtables.store.schema import Column, Frames, Invariant, LargeTable, Stage, Table, Type
from handtables.support.deferred import pl
from handtables.tiles.rules import FULL_HAND, NUMBERS, TURNS
from handtables.tiles.shanten.patterns import pattern_counts, suit_keys
from handtables.tiles.tablebase import parts
from handtables.tiles.tablebase.blocks import first_keys
from handtables.tiles.text.writing import pattern_texts

PLAYERS = Column("players", Type.INT8, "3 or 4.")

TABLEBASE = LargeTable(
    "mahjong_tablebase",
    "The chance to win by self-draw with the best play, for every hand that is about to draw. Any "
    "draw may be kept and any tile discarded. It knows nothing of yaku, seen or melded tiles.",
    key=("players", "tiles", "turn", "key"),
    columns=(
        PLAYERS,
        Column("tiles", Type.INT8, "Concealed tiles: 1, 4, 7, 10 or 13."),
        Column("turn", Type.INT8, f"Draws already made, 0 to {TURNS - 1}."),
        Column("key", Type.INT32, "The hand's class, from tablebase_key."),
        Column("win", Type.CHANCE, f"The chance to win by turn {TURNS}, within 0.00002."),
    ),
    command="tablebase",
    options=("--players", "--tiles", "--turns"),
    version=1,
)

CLASSES = Table(
    "mahjong_tablebase_classes",
    "The classes that tablebase_key gives to a part of a hand, numbered within each size.",
    key=("pattern",),
    columns=(
        Column("pattern", Type.TEXT, f"Up to {FULL_HAND - 1} tiles as sorted digits."),
        Column("suit_class", Type.INT32, "As a suit, which is as good as its mirror image."),
        Column("honor_class", Type.INT8, "As honours, of which only the counts matter."),
    ),
    invariants=(
        Invariant(
            "A class of a suit has one or two patterns.",
            "SELECT 1 FROM this GROUP BY length(pattern), suit_class HAVING count(*) > 2",
        ),
    ),
)

BLOCKS = Table(
    "mahjong_tablebase_blocks",
    "The tablebase's keys, by the sizes of a hand's parts. With three players 1m and 9m count as "
    "honours.",
    key=("players", "honors", "short", "middle", "long"),
    columns=(
        PLAYERS,
        Column("honors", Type.INT8, "Honour tiles."),
        Column("short", Type.INT8, "Tiles of the shortest suit."),
        Column("middle", Type.INT8, "Tiles of the next."),
        Column("long", Type.INT8, "Tiles of the longest."),
        Column("first_key", Type.INT32, "The key of the block's first class of hands."),
        Column("hands", Type.INT32, "Its classes of hands."),
        Column("honors_step", Type.INT32, "What the honours' class counts in a key."),
        Column("short_step", Type.INT32, "What the shortest suit's rank counts."),
        Column("middle_step", Type.INT32, "What the next suit's rank counts."),
    ),
    invariants=(
        Invariant(
            "The blocks' keys follow on without a gap.",
            """FROM this QUALIFY first_key
               != coalesce(lag(first_key + hands) OVER (ORDER BY first_key), 0)""",
        ),
    ),
)


def compute(_: Frames) -> Frames:
    keys = suit_keys(NUMBERS)
    counts = pattern_counts(keys, NUMBERS).T
    classes = pl.DataFrame(
        {
            "pattern": pattern_texts(keys),
            "suit_class": parts.suit_classes()[keys],
            "honor_class": parts.honor_classes()[parts.signatures(counts)],
        }
    )
    rows = [(b.players, *b.sizes, first, b.hands, *b.steps) for b, first in first_keys().items()]
    return {
        CLASSES.name: classes.filter(np.add.reduce(counts, axis=1) < FULL_HAND),
        BLOCKS.name: pl.DataFrame(rows, BLOCKS.column_names, orient="row"),
    }


STAGE = Stage(
    "What SQL needs to find a hand in the tablebase.",
    (CLASSES, BLOCKS),
    compute,
    name="mahjong_tablebase_keys",
)
