"""Files with a checksum for each stretch, so that a reader checks just what it reads."""

import base64
import io
import os
import zlib
from pathlib import Path

STRETCH = 1 << 16
CRC_BYTES = 4


class DamageError(Exception):
    """Completes a sentence that starts with the file."""


def _crcs(data: bytes | memoryview) -> bytes:
    view = memoryview(data)
    stretches = (view[start : start + STRETCH] for start in range(0, len(view), STRETCH))
    return b"".join(zlib.crc32(stretch).to_bytes(CRC_BYTES) for stretch in stretches)


def checksums(data: bytes | memoryview) -> str:
    return base64.b64encode(_crcs(data)).decode()


class CheckedFile(io.FileIO):
    def __init__(self, path: Path, size: int, sums: str) -> None:
        try:
            super().__init__(path)
        except (FileNotFoundError, NotADirectoryError):
            raise DamageError("is missing") from None
        self._size, self._crcs = size, base64.b64decode(sums)
        if os.fstat(self.fileno()).st_size != size:
            self.close()
            raise DamageError("is damaged: its size has changed")

    def read(self, size: int | None = -1, /) -> bytes:
        start = self.tell()
        stop = self._size if size is None or size < 0 else min(start + size, self._size)
        first, last = start // STRETCH, -(-stop // STRETCH)
        self.seek(first * STRETCH)
        data = super().read((last - first) * STRETCH)
        if _crcs(data) != self._crcs[CRC_BYTES * first : CRC_BYTES * last]:
            raise DamageError("is damaged: a checksum has changed")
        self.seek(stop)
        return data[start - first * STRETCH : stop - first * STRETCH]
