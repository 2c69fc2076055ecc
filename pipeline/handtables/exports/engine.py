"""Shanten as flat arrays, for C and JavaScript. The readers are templates, filled from here."""

import zlib
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.errors import InputError
from handtables.exports.destination import export_folder
from handtables.stages.mahjong_patterns import MELD_COUNTS, MERGES, PATTERN_TABLES
from handtables.store.folder import Folder
from handtables.store.reading import read_table
from handtables.support.templates import fill
from handtables.tiles.rules import FULL_HAND, HONORS, KINDS, NUMBERS, TERMINALS
from handtables.tiles.shanten.patterns import LEVELS

# Users keep exports: any change to the layout takes a new version.
FORMAT_VERSION = 1
MAGIC = "HTENGINE"
DATA = "shanten.bin"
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


class Array(NamedTuple):
    name: str
    values: NDArray[Any]
    holds: str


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
    body = [
        *halves,
        Array("merged", merged, "the class of two classes taken together"),
        Array("regular", regular, "regular shanten, by melds needed and class"),
        Array("classes", classes, "the class of each suit, honour and terminal pattern"),
    ]
    crc = zlib.crc32(_joined(body))
    return [
        Array("magic", np.frombuffer(MAGIC.encode(), np.uint8), f"`{MAGIC}` in ASCII"),
        Array("version", np.array(FORMAT_VERSION, "<u4"), "refuse a version that you do not know"),
        Array("crc", np.array(crc, "<u4"), "CRC-32, as in zlib, of every byte after it"),
        *body,
    ]


def _joined(arrays: Sequence[Array]) -> bytes:
    return b"".join(array.values.tobytes() for array in arrays)


def _layout(arrays: Sequence[Array]) -> dict[str, object]:
    """What the readers call $NAME. An array's name, with _AT, is its offset."""
    offsets, rows, end = {}, [], 0
    for name, values, holds in arrays:
        shape = "".join(f"[{length}]" for length in values.shape)
        kind = f"{values.dtype.kind}{8 * values.itemsize}{shape}"
        rows.append(f"| {end} | `{name}` | `{kind}` | {holds} |")
        offsets[f"{name.upper()}_AT"] = end
        end += values.nbytes
    return {
        **offsets,
        "ARRAYS": "\n".join(rows),
        "FILE_SIZE": end,
        "FORMAT_VERSION": FORMAT_VERSION,
        "MAGIC": MAGIC,
        "KINDS": KINDS,
        "CLASSES": CLASSES,
        "LOW_HALVES": LOW_HALVES,
    }


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> None:
    if names:
        raise InputError(f"the engine export always holds the same tables. Leave out {names[0]}.")
    progress(f"Exporting {DATA}")
    arrays = _arrays(folder)
    with export_folder(folder, target, "engine", FORMAT_VERSION, (DATA, *READERS), force) as draft:
        (draft / DATA).write_bytes(_joined(arrays))
        for name in READERS:
            template = (files(__package__) / "readers" / name).read_text(encoding="utf-8")
            (draft / name).write_bytes(fill(template, _layout(arrays)).encode())
