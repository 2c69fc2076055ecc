"""Shanten as flat arrays, for C and JavaScript. The readers are templates, filled from here."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.cards.video.game import Game
from handtables.errors import InputError
from handtables.exports.arrays import FORMAT_VERSION, Array, with_readers
from handtables.exports.destination import export_folder
from handtables.exports.holds import hold_files
from handtables.exports.ranks import rank_files
from handtables.stages.mahjong_patterns import MELD_COUNTS, MERGES, PATTERN_TABLES
from handtables.store.built_tables import read_table
from handtables.store.folder import Folder
from handtables.tiles.rules import FULL_HAND, HONORS, KINDS, NUMBERS, TERMINALS
from handtables.tiles.shanten.patterns import LEVELS

READERS = ("handtables.h", "handtables.mjs", "LAYOUT.md")

LOW_HALVES, HIGH_HALVES = LEVELS**4, LEVELS**5
CLASSES = 256
TALLIES = ("tiles", "kinds", "pairs", "orphan_kinds", "orphan_pairs")
SUITS = {
    NUMBERS: "a numbered suit",
    HONORS: "the honours",
    TERMINALS: "the three-player characters, 1m and 9m",
}

Bytes = NDArray[np.uint8]


def _index_suit(patterns: pl.DataFrame, first: int) -> tuple[Bytes, Bytes]:
    """A suit's half records, and its classes as they are stored from index `first` on."""
    high, low = np.divmod(patterns["key"].to_numpy(), LOW_HALVES)
    tallies = patterns.select(TALLIES).to_numpy()
    # With the low halves in order of size, those that fit beside a high half are the first few.
    order = np.lexsort((low, tallies[:, 0], high))
    index = np.argsort(order)
    records = np.zeros((LOW_HALVES + HIGH_HALVES, 8), np.uint8)
    records[:, 3] = FULL_HAND + 1
    for alone, record, offset in (
        (high == 0, low, index),
        (low == 0, LOW_HALVES + high, first + index),
    ):
        records[record[alone], :3] = offset[alone, None] >> np.array([0, 8, 16]) & 0xFF
        records[record[alone], 3:] = tallies[alone]
    return records, patterns["distance_class"].cast(pl.UInt8).to_numpy()[order]


def _arrays(folder: Folder) -> list[Array]:
    """The file's arrays, in order."""
    halves, classes = [], np.empty(0, np.uint8)
    for suit, words in SUITS.items():
        patterns = read_table(folder, PATTERN_TABLES[suit], "key", "distance_class", *TALLIES)
        records, stored = _index_suit(patterns, first=len(classes))
        values = records.view("<u8").ravel()
        halves.append(Array(f"{suit.name}_halves", values, f"half records of {words}"))
        classes = np.concatenate([classes, stored])
    merges = read_table(folder, MERGES)
    left, right, both = (merges[name].cast(pl.UInt8) for name in (*MERGES.key, "merged_class"))
    merged = np.zeros((CLASSES, CLASSES), np.uint8)
    merged[left, right] = both
    regular = np.zeros((len(MELD_COUNTS), CLASSES), np.int8)
    for melds in MELD_COUNTS:
        regular[melds, both] = merges[f"shanten_{melds}"]
    return [
        *halves,
        Array("merged", merged, "the class of two classes taken together"),
        Array("regular", regular, "regular shanten, by melds needed and class"),
        Array("classes", classes, "the class of each suit, honour and terminal pattern"),
    ]


def shanten_files(folder: Folder) -> dict[str, bytes]:
    known = {"KINDS": KINDS, "CLASSES": CLASSES, "LOW_HALVES": LOW_HALVES}
    return with_readers("shanten.bin", "HTENGINE", _arrays(folder), READERS, known)


def export(
    folder: Folder,
    target: Path,
    names: Sequence[str],
    force: bool,
    progress: Callable[[str], None],
    game: Game | None = None,
) -> None:
    if names:
        raise InputError(f"the engine export always holds the same tables. Leave out {names[0]}.")
    progress("Exporting the engine")
    contents = shanten_files(folder) | rank_files() | (hold_files(game) if game else {})
    with export_folder(folder, target, "engine", FORMAT_VERSION, contents, force) as draft:
        for name, data in contents.items():
            (draft / name).write_bytes(data)
