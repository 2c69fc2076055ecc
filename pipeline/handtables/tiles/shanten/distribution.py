"""Counting every hand by shanten, without listing the hands.

Shanten depends on a few figures of each suit. Patterns that share them are counted together, and
the suits' tallies are merged one at a time.
"""

from functools import reduce

import polars as pl

from handtables.tiles.rules import FORMS, FULL_HAND, HAND_SIZES, Suit, suits
from handtables.tiles.shanten import forms
from handtables.tiles.shanten.classes import classes, pattern_classes
from handtables.tiles.shanten.patterns import patterns

# The figures that add across suits, and the most of each that matters.
CAPS = {"tiles": FULL_HAND, "kinds": 7, "pairs": 7, "orphan_kinds": 13, "orphan_pairs": 1}
COUNTS = ("patterns", "deals")


def _tally(hands: pl.LazyFrame) -> pl.LazyFrame:
    capped = (pl.col(name).clip(upper_bound=cap) for name, cap in CAPS.items())
    return hands.group_by("distance_class", *capped).agg(pl.col(COUNTS).sum())


def _suit_tally(suit: Suit) -> pl.DataFrame:
    found = patterns(suit)
    figures = {"distance_class": pattern_classes(suit), **found.figures(), "deals": found.deals()}
    return _tally(pl.LazyFrame(figures).with_columns(patterns=pl.lit(1, pl.Int64))).collect()


def _merge(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    merged = classes().merged
    place = pl.col("distance_class").cast(pl.Int32) * len(merged) + pl.col("distance_class_right")
    parts = [
        group.lazy()
        .join(right.lazy().filter(pl.col("tiles") <= FULL_HAND - group["tiles"][0]), how="cross")
        .select(
            pl.lit(pl.Series(merged.ravel())).gather(place).alias("distance_class"),
            *(pl.col(name) + pl.col(f"{name}_right") for name in CAPS),
            *(pl.col(name) * pl.col(f"{name}_right") for name in COUNTS),
        )
        for group in left.partition_by("tiles")
    ]
    return _tally(pl.concat(_tally(part).collect() for part in parts).lazy()).collect()


def distribution(players: int) -> pl.DataFrame:
    """`tiles, form, shanten, patterns, deals` for every legal size and each form that applies."""
    tallies = {suit: _suit_tally(suit) for suit in set(suits(players))}
    hands = reduce(_merge, (tallies[suit] for suit in suits(players)))
    hands = hands.filter(pl.col("tiles").is_in(HAND_SIZES))
    regular = classes().regular_shanten()
    closed = pl.when(pl.col("tiles") >= FULL_HAND - 1)
    by_form = hands.with_columns(
        regular=regular[hands["tiles"].to_numpy() // 3, hands["distance_class"].to_numpy()],
        seven_pairs=closed.then(forms.seven_pairs(hands["kinds"], hands["pairs"])),
        thirteen_orphans=closed.then(
            forms.thirteen_orphans(hands["orphan_kinds"], hands["orphan_pairs"])
        ),
    ).with_columns(any=pl.min_horizontal(FORMS))
    return (
        by_form.unpivot(
            ["any", *FORMS], index=["tiles", *COUNTS], variable_name="form", value_name="shanten"
        )
        .drop_nulls()
        .group_by("tiles", "form", "shanten")
        .agg(pl.col(COUNTS).sum())
    )
