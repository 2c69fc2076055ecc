"""Compressed logs and archives, which are told by their first bytes."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from typing import IO, Any

import pyarrow as pa

ZIP, SQLITE = b"PK\x03\x04", b"SQLite format 3\0"
TAR_MARK, TAR_MARK_AT, TAR_HEADER = b"ustar", 257, 512
UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
ERRORS = OSError, EOFError, zlib.error, lzma.LZMAError, pa.ArrowException


def is_packed(head: bytes) -> bool:
    return head.startswith(tuple(UNPACKERS))


def is_tar(head: bytes) -> bool:
    return head.startswith(TAR_MARK, TAR_MARK_AT)


def unpacking(file: IO[bytes], head: bytes) -> IO[bytes]:
    """`head` is the start of the file."""
    for magic, unpacker in UNPACKERS.items():
        if head.startswith(magic):
            stream: IO[bytes] = unpacker(file)
            return stream
    return file
