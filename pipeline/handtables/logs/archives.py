"""Tar and zip archives, of which no file is left out without an error."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO

from handtables.logs.packing import CHUNK

BLOCK, TAR_MARK, TAR_MARK_AT = 512, b"ustar", 257
# An archive ends with two blank blocks, and most writers then fill up a record.
END_BLOCKS, RECORD = 2, 20
# The types of tar's entries that hold the next one's long name.
LONG_NAMES = b"L", b"x", b"X"
# The record that ends a zip archive, before its comment.
ZIP, ZIP_END, ZIP_END_SIZE, ZIP_COUNT = b"PK\x03\x04", b"PK\x05\x06", 22, slice(10, 12)
ZIP_TOO_MANY = 0xFFFF


def is_tar(head: bytes) -> bool:
    return head.startswith(TAR_MARK, TAR_MARK_AT)


def _blocks(stream: IO[bytes], size: int, most: int) -> bytes:
    """Those that hold `size` bytes. What is past `most` is passed over."""
    left = size + -size % BLOCK
    data = stream.read(min(left, most))
    left -= len(data)
    while left and (passed := stream.read(min(left, CHUNK))):
        left -= len(passed)
    if left:
        raise tarfile.ReadError("it is cut short")
    return data


def in_tar(stream: IO[bytes], most: int) -> Iterator[tuple[str, bytes]]:
    """Each file's name and first `most` bytes, also of archives that were joined.

    It steps through the headers itself, since `tarfile` takes a damaged one for the end.
    """
    long_name, blanks, blocks = b"", 0, 0
    while header := stream.read(BLOCK):
        if not header.strip(b"\0"):
            blanks += 1
            continue
        if blanks and blanks != END_BLOCKS and (blanks < END_BLOCKS or (blocks + blanks) % RECORD):
            raise tarfile.ReadError("a stretch of it is zeros")
        member = tarfile.TarInfo.frombuf(header, "utf-8", "replace")
        has_data = not (member.isdir() or member.islnk() or member.issym() or member.isdev())
        size = max(member.size, 0) * has_data
        data = _blocks(stream, size, most)
        blanks, blocks = 0, blocks * (not blanks) + 1 + -(-size // BLOCK)
        if member.type in LONG_NAMES:
            long_name = header + data
        elif member.isfile():
            name = _name_in(long_name + header) if long_name else member.name
            long_name = b""
            yield name, data[: member.size]
        else:
            long_name = b""
    if blanks < END_BLOCKS:
        raise tarfile.ReadError("it is cut short")


def _name_in(headers: bytes) -> str:
    file = io.BytesIO(headers)
    with tarfile.open(fileobj=file, mode="r:", encoding="utf-8", errors="replace") as archive:
        return next(iter(archive)).name


def check_zip(archive: zipfile.ZipFile, file: IO[bytes]) -> None:
    """`zipfile` reads only the last of joined archives, and may stop early in a damaged list."""
    members = archive.infolist()
    if min((member.header_offset for member in members), default=1):
        raise zipfile.BadZipFile("its list lacks its first file, as when two archives are joined")
    file.seek(-ZIP_END_SIZE - len(archive.comment), io.SEEK_END)
    end = file.read(ZIP_END_SIZE)
    count = int.from_bytes(end[ZIP_COUNT], "little")
    if end.startswith(ZIP_END) and count not in (len(members) & ZIP_TOO_MANY, ZIP_TOO_MANY):
        raise zipfile.BadZipFile(f"it lists {len(members):,} of its {count:,} files")
