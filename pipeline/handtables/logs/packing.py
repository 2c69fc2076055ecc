"""Compressed logs, which are told by their first bytes."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from typing import IO, Any

import pyarrow as pa

CHUNK = 1 << 18
ERRORS = OSError, EOFError, zlib.error, lzma.LZMAError, pa.ArrowException


class _Streams(io.RawIOBase):
    """One after another. `bz2.open` and `lzma.open` take a damaged later one for the end."""

    def __init__(self, file: IO[bytes], begin: Callable[[], Any], padding: bytes = b"") -> None:
        self._file, self._begin, self._stream, self._padding = file, begin, begin(), padding

    def readable(self) -> bool:
        return True

    def _after_padding(self) -> bytes:
        packed: bytes = self._stream.unused_data
        while not packed.lstrip(self._padding) and (more := self._file.read(CHUNK)):
            packed = more
        return packed.lstrip(self._padding)

    def readinto(self, room: Any) -> int:
        while True:
            packed = b""
            if self._stream.eof:
                if not (packed := self._after_padding()):
                    return 0
                self._stream = self._begin()
            elif self._stream.needs_input and not (packed := self._file.read(CHUNK)):
                raise EOFError("it is cut short")
            if data := self._stream.decompress(packed, len(room)):
                room[: len(data)] = data
                return len(data)


# A zstd file may begin with any of the 16 frames that are to be skipped.
ZSTD = b"\x28\xb5\x2f\xfd", *(bytes([0x50 + number, 0x2A, 0x4D, 0x18]) for number in range(16))
UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": lambda file: io.BufferedReader(_Streams(file, bz2.BZ2Decompressor)),
    b"\xfd7zXZ\0": lambda file: io.BufferedReader(_Streams(file, lzma.LZMADecompressor, b"\0")),
    **dict.fromkeys(ZSTD, lambda file: pa.CompressedInputStream(file, "zstd")),
}


def is_packed(head: bytes) -> bool:
    return head.startswith(tuple(UNPACKERS))


def unpacking(file: IO[bytes], head: bytes) -> IO[bytes]:
    """`head` is the start of the file. Its checksum is checked only when its end is read."""
    for magic, unpacker in UNPACKERS.items():
        if head.startswith(magic):
            stream: IO[bytes] = unpacker(file)
            return stream
    return file
