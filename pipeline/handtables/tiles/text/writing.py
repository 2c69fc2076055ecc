"""Columns of keys and masks as text."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.support.deferred import pl
from handtables.tiles.rules import COPIES, SUIT_LETTERS

Integers = NDArray[np.integer[Any]]


@cache
def _digits(ranks: str, levels: int) -> pl.Series:
    """The sorted digits for every number whose places count these ranks, the first the lowest."""
    return pl.Series(
        "".join(rank * count for rank, count in zip(ranks, reversed(counts), strict=True))
        for counts in product(range(levels), repeat=len(ranks))
    )


def pattern_texts(keys: Integers) -> pl.Series:
    high, low = np.divmod(keys, (COPIES + 1) ** 5)
    return _digits("12345", COPIES + 1).gather(low) + _digits("6789", COPIES + 1).gather(high)


def mask_texts(masks: Integers) -> pl.Series:
    """The digits of one suit's nine-bit masks."""
    return _digits("123456789", 2).gather(masks)


def _mpsz(digits_by_suit: list[pl.Series]) -> pl.Series:
    suits = pl.DataFrame(dict(zip(SUIT_LETTERS, digits_by_suit, strict=True)))
    parts = (pl.when(pl.col(letter) != "").then(pl.col(letter) + letter) for letter in SUIT_LETTERS)
    return suits.select(pl.concat_str(parts, ignore_nulls=True).fill_null("")).to_series()


def hand_texts(keys: Integers) -> pl.Series:
    """Canonical mpsz for rows of four keys."""
    return _mpsz([pattern_texts(suit) for suit in keys.T])


def tile_set_texts(masks: Integers) -> pl.Series:
    """mpsz for 34-bit masks of tiles."""
    return _mpsz([mask_texts(masks >> 9 * suit & 0x1FF) for suit in range(len(SUIT_LETTERS))])
