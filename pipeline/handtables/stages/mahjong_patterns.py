"""Every pattern of a suit, and the merge table that joins suits into a hand."""

from __future__ import annotations

import numpy as np

from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type
from handtables.support.deferred import pl
from handtables.tiles.rules import COPIES, HONORS, MELDS, NUMBERS, SHARES, TERMINALS, Suit
from handtables.tiles.shanten.classes import classes, pattern_classes
from handtables.tiles.shanten.patterns import UNREACHABLE, patterns
from handtables.tiles.text.writing import pattern_texts

SHARE_NAMES = [f"{melds}_pair" if pair else f"{melds}" for melds, pair in SHARES]
SHARE_WORDS = [f"{m} meld{'s' * (m != 1)}{' and a pair' * pair}" for m, pair in SHARES]
MELD_COUNTS = range(MELDS + 1)
COPY_COUNTS = range(1, COPIES + 1)


def _by_share(prefix: str, kind: Type, meaning: str) -> list[Column]:
    return [
        Column(f"{prefix}_{name}", kind, meaning.format(words))
        for name, words in zip(SHARE_NAMES, SHARE_WORDS, strict=True)
    ]


def _pattern_table(suit: Suit, description: str) -> Table:
    return Table(
        f"mahjong_{suit.name}_patterns",
        f"{description} In a mask, bit 0 is rank 1.",
        key=("key",),
        lookups=("pattern",),
        columns=(
            Column("key", Type.INT32, "The counts in base five, rank 1 the lowest digit."),
            Column("pattern", Type.TEXT, "The tiles as sorted digits; empty for no tiles."),
            Column("tiles", Type.INT8, "The number of tiles."),
            Column("distance_class", Type.INT16, "Shared by patterns with the same distances."),
            Column("kinds", Type.INT8, "Different tiles held."),
            Column("pairs", Type.INT8, "Different tiles held at least twice."),
            Column("orphan_kinds", Type.INT8, "Different terminals or honours held."),
            Column("orphan_pairs", Type.INT8, "Different terminals or honours held twice or more."),
            *(
                Column(f"held_{copies}", Type.INT16, f"Mask of tiles with {copies} or more copies.")
                for copies in COPY_COUNTS
            ),
            *_by_share("distance", Type.INT8, "Tiles lacking from {}."),
            *_by_share("accepted", Type.INT16, "Mask of draws that bring {} nearer."),
            *_by_share("spare", Type.INT16, "Mask of discards that keep the distance to {}."),
        ),
        invariants=(
            Invariant("The digits number `tiles`.", "FROM this WHERE length(pattern) != tiles"),
            Invariant(
                "Exactly the incomplete shares accept a tile, and never a fifth copy.",
                "FROM this WHERE "
                + " OR ".join(
                    f"(distance_{name} IN (0, {UNREACHABLE})) != (accepted_{name} = 0)"
                    f" OR accepted_{name} & held_4 != 0"
                    for name in SHARE_NAMES
                ),
            ),
            Invariant(
                "An empty suit brings no pair nearer.",
                """FROM this JOIN mahjong_merges ON left_class = distance_class
                   WHERE right_class = (SELECT distance_class FROM this WHERE key = 0)
                     AND shanten_0 != distance_0_pair - 1""",
            ),
        ),
    )


PATTERN_TABLES = {
    NUMBERS: _pattern_table(NUMBERS, "Every pattern of up to 14 tiles of a numbered suit."),
    HONORS: _pattern_table(HONORS, "Every pattern of up to 14 honours."),
    TERMINALS: _pattern_table(
        TERMINALS,
        "Every pattern of 1m and 9m, the characters of the three-player game. "
        f"A distance of {UNREACHABLE} marks a share that they cannot make.",
    ),
}

MERGES = Table(
    "mahjong_merges",
    "The distance class of two suits, or groups of suits, taken together.",
    key=("left_class", "right_class"),
    columns=(
        Column("left_class", Type.INT16, "A pattern's distance_class, or a merged_class."),
        Column("right_class", Type.INT16, "The same for the other tiles."),
        Column("merged_class", Type.INT16, "The class of both together."),
        *(
            Column(
                f"shanten_{m}", Type.INT8, f"Regular shanten, if {3 * m + 1} or {3 * m + 2} tiles."
            )
            for m in MELD_COUNTS
        ),
        *(
            Column(
                f"shares_{m}",
                Type.INT16,
                f"Mask of the left side's shares in the nearest hands of {3 * m + 2} tiles. "
                "Bit k is k melds, bit 5 + k is k melds and the pair.",
            )
            for m in MELD_COUNTS
        ),
    ),
    invariants=(
        Invariant(
            "The order of two suits does not matter.",
            """FROM this a JOIN this b ON a.left_class = b.right_class
               AND a.right_class = b.left_class WHERE a.merged_class != b.merged_class""",
        ),
        Invariant(
            "Every merged class can be merged again.",
            "FROM this WHERE merged_class NOT IN (SELECT left_class FROM this)",
        ),
    ),
)


def _pattern_frame(suit: Suit) -> pl.DataFrame:
    found = patterns(suit)
    by_share = {
        "distance": list(found.distances),
        "accepted": list(found.accepted),
        "spare": list(found.spare),
    }
    return pl.DataFrame(
        {
            "key": found.keys,
            "pattern": pattern_texts(found.keys),
            "distance_class": pattern_classes(suit),
            **found.figures(),
            **{f"held_{copies}": found.held(copies) for copies in COPY_COUNTS},
            **{
                f"{prefix}_{name}": values[share]
                for prefix, values in by_share.items()
                for share, name in enumerate(SHARE_NAMES)
            },
        }
    )


def _merge_frame() -> pl.DataFrame:
    found = classes()
    left, right = np.indices(found.merged.shape).reshape(2, -1)
    merged = found.merged.ravel()
    return pl.DataFrame(
        {
            "left_class": left,
            "right_class": right,
            "merged_class": merged,
            **{f"shanten_{melds}": found.regular_shanten()[melds, merged] for melds in MELD_COUNTS},
            **{f"shares_{melds}": found.shares[melds].ravel() for melds in MELD_COUNTS},
        }
    )


def compute(_: Frames) -> Frames:
    frames = {table.name: _pattern_frame(suit) for suit, table in PATTERN_TABLES.items()}
    return {**frames, MERGES.name: _merge_frame()}


STAGE = Stage(
    "The tables behind shanten, accepted tiles and ukeire.",
    (*PATTERN_TABLES.values(), MERGES),
    compute,
    name="mahjong_patterns",
)
