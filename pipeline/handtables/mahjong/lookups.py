"""The built pattern tables, laid out for the kernels. Each folder is loaded once."""

from functools import cache
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.stages.mahjong_patterns import MELD_COUNTS, MERGES, PATTERN_TABLES, SHARE_NAMES
from handtables.store.built_tables import read_arrays
from handtables.store.folder import Folder
from handtables.tiles.rules import SHARES, Suit, suits, tiles_in_play
from handtables.tiles.shanten import lookup_kernel, ukeire_kernel
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.patterns import LEVELS
from handtables.tiles.shanten.summaries import FIELDS, NO_PATTERN


def _by_key(suit: Suit, keys: NDArray[Any], values: NDArray[Any], absent: int) -> NDArray[Any]:
    dense = np.full(LEVELS**suit.width, absent, values.dtype)
    dense[keys] = values
    return dense


@cache
def _words(folder: str, suit: Suit) -> NDArray[np.uint32]:
    rows = read_arrays(Folder(Path(folder)), PATTERN_TABLES[suit], "key", *FIELDS)
    rows["orphan_pairs"] = rows["orphan_pairs"].clip(0, 1)
    fields = [rows[name].astype(np.uint32) << shift for name, shift in FIELDS.items()]
    return _by_key(suit, rows["key"], np.bitwise_or.reduce(fields), NO_PATTERN)


def _merge_grids(folder: str, columns: list[str], dtype: type[np.integer[Any]]) -> NDArray[Any]:
    grids = np.array(list(read_arrays(Folder(Path(folder)), MERGES, *columns).values()), dtype)
    classes = isqrt(grids.shape[1])
    return grids.reshape(-1, classes, classes)


@cache
def summaries(folder: str, players: int) -> lookup_kernel.Summaries:
    characters, numbers, _, honors = (_words(folder, suit) for suit in suits(players))
    merged = _merge_grids(folder, ["merged_class"], np.uint8)[0]
    shanten = _merge_grids(folder, [f"shanten_{melds}" for melds in MELD_COUNTS], np.int8)
    return lookup_kernel.Summaries(characters, numbers, honors, merged, shanten)


@cache
def masks(folder: str, players: int) -> ukeire_kernel.Masks:
    columns = [f"accepted_{name}" for name in SHARE_NAMES]
    first_keys: dict[Suit, int] = {}
    rows: list[NDArray[np.int32]] = []
    accepted: list[NDArray[np.int64]] = []
    for suit in dict.fromkeys(suits(players)):
        found = read_arrays(Folder(Path(folder)), PATTERN_TABLES[suit], "key", *columns)
        first_keys[suit] = sum(map(len, rows))
        numbers = sum(map(len, accepted)) + np.arange(len(found["key"]), dtype=np.int32)
        rows.append(_by_key(suit, found["key"], numbers, 0))
        words = np.zeros((2, len(numbers)), np.int64)
        for (melds, pair), name in zip(SHARES, columns, strict=True):
            words[pair] |= np.left_shift(found[name], 9 * melds, dtype=np.int64)
        accepted.append(words.T)
    return ukeire_kernel.Masks(
        np.array([first_keys[suit] for suit in suits(players)], np.int64),
        np.concatenate(rows),
        np.ascontiguousarray(np.concatenate(accepted)),
        _merge_grids(folder, [f"shares_{melds}" for melds in MELD_COUNTS], np.int16),
        sum(1 << tile for tile in tiles_in_play(players)),
    )


def both(folder: str, players: int) -> Lookups:
    return Lookups(summaries(folder, players), masks(folder, players))
