"""The logs in files, folders, zip and tar archives and SQLite collections, as they are stored."""

import lzma
import os
import sqlite3
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from handtables.errors import InputError
from handtables.logs import archives, packing
from handtables.store.folder import (
    LOGS_MANIFEST,
    LOGS_PARTS,
    MATCH_MANIFEST,
    MATCH_STDERR,
    typed_path,
)

SQLITE = b"SQLite format 3\0"
# Of one log, unpacked. A game takes 10 to 100 kB, or 2 MB with its bots' comments.
MOST_BYTES = 64_000_000
BUNDLE_LOGS, BUNDLE_BYTES = 64, 4_000_000
# A file with one of these that cannot be read is a broken log. Any other is skipped.
SUFFIXES = {".json", ".jsonl", ".mjson", ".mjai", ".mjlog", ".xml"}
SUFFIXES |= {".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tzst"}
# zipfile has no error of its own for a password or an unknown method.
ZIP_ERRORS = zipfile.BadZipFile, RuntimeError, ValueError, EOFError, zlib.error, lzma.LZMAError


class Log(NamedTuple):
    """One that `is_stray` only lay in a folder or an archive, and need not be a log at all."""

    source: str
    data: bytes = b""
    fault: str | None = None
    is_stray: bool = False


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", MATCH_MANIFEST, MATCH_STDERR)


def _is_stray(path: PurePath) -> bool:
    return path.suffix.lower() not in SUFFIXES


def _walk(folder: Path, visited: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in visited:
        return
    visited.add(real)
    # Logs may have been imported into the very folder that holds them.
    imported = (LOGS_MANIFEST, LOGS_PARTS) if (folder / LOGS_MANIFEST).exists() else ()
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if _is_hidden(entry.name) or entry.name in imported:
            continue
        if entry.is_dir():
            yield from _walk(Path(entry), visited)
        elif entry.is_file() or not Path(entry).exists():
            yield entry.path


def files_in(paths: Iterable[str | os.PathLike[str]]) -> dict[str, bool]:
    """Each file, and whether it was named itself."""
    found: dict[str, bool] = {}
    for path in map(typed_path, paths):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        found |= dict.fromkeys(_walk(path, set()), False) if path.is_dir() else {str(path): True}
    return found


def _is_hidden_member(path: PurePath) -> bool:
    return any(map(_is_hidden, set(path.parts) - {".."}))


def _holds_tar(path: str, head: bytes) -> bool:
    """A pipe cannot be looked into twice."""
    if packing.is_packed(head) and Path(path).is_file():
        with suppress(*packing.ERRORS), Path(path).open("rb") as file:
            head = packing.unpacking(file, head).read(archives.BLOCK)
    return archives.is_tar(head)


def _read_through(path: str, head: bytes) -> None:
    """The checksum stands at the end, and no log may be handed on before it has been checked."""
    with Path(path).open("rb") as file, packing.unpacking(file, head) as stream:
        while stream.read(packing.CHUNK):
            pass


def _in_tar(file: IO[bytes], head: bytes, path: str, source: str) -> Iterator[Log]:
    try:
        if packing.is_packed(head):
            _read_through(path, head)
        for name, data in archives.in_tar(packing.unpacking(file, head), MOST_BYTES + 1):
            if not _is_hidden_member(inner := PurePath(name)):
                yield Log(f"{source}/{inner}", data, is_stray=_is_stray(inner))
    except (tarfile.TarError, ValueError, *packing.ERRORS) as error:
        yield Log(source, fault=f"the tar archive is damaged: {error}")


def _in_zip(packed: IO[bytes], source: str) -> Iterator[Log]:
    with zipfile.ZipFile(packed) as archive:
        archives.check_zip(archive, packed)
        for member in archive.infolist():
            inner, name = PurePath(member.filename), f"{source}/{member.filename}"
            if member.is_dir() or _is_hidden_member(inner):
                continue
            try:
                with archive.open(member) as file:
                    data = file.read(MOST_BYTES + 1)
            except (*ZIP_ERRORS, OSError) as error:
                yield Log(name, fault=f"it cannot be unpacked: {error}")
            else:
                yield Log(name, data, is_stray=_is_stray(inner))


def _in_collection(path: str, source: str) -> Iterator[Log]:
    with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True)) as db:
        db.text_factory = bytes
        rows = db.execute("SELECT * FROM logs")
        names = [column[0].lower() for column in rows.description]
        if not {"log_content", "log"} & set(names):
            raise sqlite3.DataError("its table logs has no column log_content or log")
        for number, row in enumerate((dict(zip(names, row, strict=True)) for row in rows), 1):
            data, name = row.get("log_content", row.get("log")), row.get("log_id", row.get("id"))
            is_ready = row.get("is_processed") not in (0, b"0")
            if data and is_ready and row.get("was_error") not in (1, b"1"):
                name = name.decode(errors="replace") if isinstance(name, bytes) else f"row {number}"
                yield Log(f"{source}/{name}", data if isinstance(data, bytes) else b"?")


def logs_in(path: str, is_named: bool) -> Iterator[Log]:
    source = os.fsencode(path).decode(errors="replace")
    is_stray = not is_named and _is_stray(PurePath(path))
    try:
        with Path(path).open("rb") as file:
            head = file.peek(archives.BLOCK)
            if head.startswith(archives.ZIP):
                yield from _in_zip(file, source)
            elif head.startswith(SQLITE):
                yield from _in_collection(path, source)
            elif _holds_tar(path, head):
                yield from _in_tar(file, head, path, source)
            else:
                size = os.fstat(file.fileno()).st_size or MOST_BYTES
                yield Log(source, file.read(min(size, MOST_BYTES) + 1), is_stray=is_stray)
    except OSError as error:
        yield Log(source, fault=error.strerror or str(error))
    except ZIP_ERRORS as error:
        yield Log(source, fault=f"the zip archive is damaged: {error}")
    except sqlite3.Error as error:
        yield Log(source, fault=f"it cannot be read as a collection of logs: {error}")


def bundles(logs: Iterable[Log]) -> Iterator[list[Log]]:
    """Enough at a time to be worth handing to another process."""
    bundle, size = [], 0
    for log in logs:
        bundle.append(log)
        size += len(log.data)
        if len(bundle) == BUNDLE_LOGS or size >= BUNDLE_BYTES:
            yield bundle
            bundle, size = [], 0
    yield bundle
