"""Hands of a single suit: their shanten and waits."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import COPIES, FULL_HAND, KINDS, NUMBERS, suits
from handtables.tiles.shanten import forms
from handtables.tiles.shanten.classes import classes, pattern_classes
from handtables.tiles.shanten.patterns import LEVELS, Grid, patterns
from handtables.tiles.shanten.targets import place_values

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Waits:
    """By pattern. A hand that must discard has the values of its best discard."""

    discard: NDArray[np.int64]  # a rank, or -1 for a hand about to draw
    accepted: NDArray[np.int64]  # a mask of 34 tiles, with the hand as the characters
    ukeire: NDArray[np.int64]


@cache
def _row_by_key() -> NDArray[np.int32]:
    keys = patterns(NUMBERS).keys
    rows = np.zeros(LEVELS**NUMBERS.width, np.int32)
    rows[keys] = np.arange(len(keys))
    return rows


def neighbours(rows: Rows, change: int) -> Rows:
    """By rank, the patterns with one copy more or less; a pattern itself where there is none."""
    found = patterns(NUMBERS)
    possible = found.counts[:, rows] != (COPIES if change > 0 else 0)
    keys = found.keys[rows] + change * place_values(NUMBERS.width)[:, None] * possible
    beside: Rows = _row_by_key()[keys].astype(np.intp)
    return beside


def _shanten(rows: Rows, lone_class: int | None = None) -> Grid:
    """Of these patterns alone, or with one tile of another suit. Orphans are never the nearest."""
    held = {name: values[rows] for name, values in figures().items()}
    own, lone = pattern_classes(NUMBERS)[rows], lone_class is not None
    tiles = held["tiles"] + np.int8(lone)
    by_melds = classes().regular_shanten()
    regular = by_melds[tiles // 3, classes().merged[own, lone_class] if lone else own]
    seven_pairs = forms.seven_pairs(held["kinds"] + np.int8(lone), held["pairs"])
    return np.where(tiles >= FULL_HAND - 1, np.minimum(regular, seven_pairs), regular)


@cache
def figures() -> dict[str, Grid]:
    return patterns(NUMBERS).figures()


@cache
def shanten() -> Grid:
    """By pattern; meaningless where the size is a multiple of three."""
    return _shanten(np.arange(len(patterns(NUMBERS).keys)))


def waits() -> Waits:
    counts, tiles = patterns(NUMBERS).counts, figures()["tiles"]
    discard = np.full(len(tiles), -1)
    accepted, ukeire = np.zeros((2, len(tiles)), np.int64)

    drawing = np.flatnonzero(tiles % 3 == 1)
    before, after = shanten()[drawing], list(shanten()[neighbours(drawing, +1)])
    live = [*(COPIES - counts[:, drawing]), *[COPIES] * (KINDS - NUMBERS.width)]
    lone_classes = [
        int(pattern_classes(suit)[np.searchsorted(patterns(suit).keys, key)])
        for suit in suits(4)[1:]
        for key in place_values(suit.width)
    ]
    with_lone = {lone: _shanten(drawing, lone) for lone in set(lone_classes)}
    for tile, drawn in enumerate(after + [with_lone[lone] for lone in lone_classes]):
        accepted[drawing] |= (drawn < before).astype(np.int64) << tile
        ukeire[drawing] += (drawn < before) * live[tile]

    discarding = np.flatnonzero(tiles % 3 == 2)
    left = neighbours(discarding, -1)
    # The discard itself is not live.
    left_ukeire = ukeire[left] - (accepted[left] >> np.arange(NUMBERS.width)[:, None] & 1)
    merit = left_ukeire - COPIES * KINDS * shanten()[left].astype(np.int64)
    best = np.where(counts[:, discarding] > 0, merit, np.iinfo(np.int64).min).argmax(axis=0)
    chosen = (best, np.arange(len(discarding)))
    discard[discarding], accepted[discarding] = best, accepted[left[chosen]]
    ukeire[discarding] = left_ukeire[chosen]
    return Waits(discard, accepted, ukeire)
