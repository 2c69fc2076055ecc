"""A file of flat arrays with a version and a checksum, and the templates of its readers."""

import zlib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import RANKS, SUITS
from handtables.support.version import VERSION

# Users keep exports: any change to a layout takes a new version.
FORMAT_VERSION = 1


class Array(NamedTuple):
    name: str
    values: NDArray[Any]
    holds: str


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
    return {**offsets, "ARRAYS": "\n".join(rows), "FILE_SIZE": end}


def with_readers(
    name: str,
    magic: str,
    body: Sequence[Array],
    readers: Sequence[str],
    known: Mapping[str, object],
) -> dict[str, bytes]:
    """The contents of the file and its readers, by name."""
    crc = zlib.crc32(_joined(body))
    header = [
        Array("magic", np.frombuffer(magic.encode(), np.uint8), f"`{magic}` in ASCII"),
        Array("version", np.array(FORMAT_VERSION, "<u4"), "refuse a version that you do not know"),
        Array("crc", np.array(crc, "<u4"), "CRC-32, as in zlib, of every byte after it"),
    ]
    values = {
        **_layout([*header, *body]),
        **known,
        "RANKS": RANKS,
        "SUITS": SUITS,
        "HEADER_SIZE": len(_joined(header)),
        "FORMAT_VERSION": FORMAT_VERSION,
        "MAGIC": magic,
        "RELEASE": VERSION,
    }
    found = {name: _joined([*header, *body])}
    for reader in readers:
        template = (files(__package__) / "readers" / reader).read_text(encoding="utf-8")
        found[reader] = Template(template).safe_substitute(values).encode()
    return found
