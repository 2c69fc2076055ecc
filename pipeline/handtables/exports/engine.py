"""Shanten as flat arrays, with readers in C and JavaScript. readers/LAYOUT.md has the layout."""

import struct
import zlib
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.errors import InputError
from handtables.exports.destination import export_folder
from handtables.stages.mahjong_patterns import MELD_COUNTS, MERGES, PATTERN_TABLES
from handtables.store.folder import Folder
from handtables.store.reading import read_table
from handtables.tiles.rules import FULL_HAND, HONORS, NUMBERS, TERMINALS
from handtables.tiles.shanten.patterns import LEVELS

# Users keep exports: any change to the layout takes a new version, here and in both readers.
FORMAT_VERSION = 1
MAGIC = b"HTENGINE"
DATA = "shanten.bin"
READERS = ("handtables.h", "handtables.mjs", "LAYOUT.md")

LOW_HALVES, HIGH_HALVES = LEVELS**4, LEVELS**5
CLASSES = 256
TALLIES = ("tiles", "kinds", "pairs", "orphan_kinds", "orphan_pairs")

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


def _merge_arrays(merges: pl.DataFrame) -> bytes:
    left, right, both = (merges[name].cast(pl.UInt8) for name in (*MERGES.key, "merged_class"))
    merged = np.zeros((CLASSES, CLASSES), np.uint8)
    merged[left, right] = both
    regular = np.zeros((len(MELD_COUNTS), CLASSES), np.int8)
    for melds in MELD_COUNTS:
        regular[melds, both] = merges[f"shanten_{melds}"]
    return merged.tobytes() + regular.tobytes()


def pack(folder: Folder) -> bytes:
    """The contents of shanten.bin."""
    halves = classes = b""
    for suit in (NUMBERS, HONORS, TERMINALS):
        patterns = read_table(folder, PATTERN_TABLES[suit], "key", "distance_class", *TALLIES)
        records, stored = _index_suit(patterns, first=len(classes))
        halves += records.tobytes()
        classes += stored.tobytes()
    body = halves + _merge_arrays(read_table(folder, MERGES)) + classes
    return struct.pack("<8sII", MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> None:
    if names:
        raise InputError(f"the engine export always holds the same tables. Leave out {names[0]}.")
    progress(f"Exporting {DATA}")
    data = pack(folder)
    with export_folder(folder, target, "engine", FORMAT_VERSION, (DATA, *READERS), force) as draft:
        (draft / DATA).write_bytes(data)
        for name in READERS:
            (draft / name).write_bytes((files(__package__) / "readers" / name).read_bytes())
