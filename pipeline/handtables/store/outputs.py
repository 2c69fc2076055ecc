"""The guard of every file that a user names with -o."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from handtables.errors import InputError, TablesError
from handtables.store import manifest
from handtables.store.folder import LOGS_MANIFEST, LOGS_PARTS, Folder, Location, write_ahead_log
from handtables.store.large.shelf import is_shelved
from handtables.support.atomic import replacing
from handtables.support.printing import for_terminal

DESCRIPTOR = re.compile(r"/(?:dev|proc/\d+(?:/task/\d+)?)/fd/(\d+)")
MOST_LINKS = 40
BINARY_FORMS = {"parquet": "Parquet", "xlsx": "xlsx"}
SITE_RECEIPT = "handtables-site.json"
LOGS_OWN = LOGS_MANIFEST, LOGS_PARTS


def descriptor(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout stands for."""
    for _ in range(MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := DESCRIPTOR.fullmatch(str(path)):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_built(path: Path, folder: Folder, is_in_use: bool) -> bool:
    # A site has the manifest and the files of a tables folder, and is an export all the same.
    if (folder.path / SITE_RECEIPT).exists() and not (is_in_use or folder.workshop.is_dir()):
        return False
    try:
        listed = list(manifest.read(folder))
    except (TablesError, OSError):
        if not is_in_use and not folder.workshop.is_dir():
            return False
        # With no manifest to ask, any table may be ours.
        listed = [path.stem]
    own = (folder.manifest, folder.checksums, folder.database, write_ahead_log(folder.database))
    return path in (*own, *map(folder.parquet, listed)) or path.is_relative_to(folder.workshop)


def keep_off_tables(output: Path, tables: Location) -> None:
    """Refuse what a build wrote, in the folder in use or in any other."""
    path, in_use = (Path(os.path.realpath(p)) for p in (output, Folder.locate(tables).path))
    is_built = any(_is_built(path, Folder(folder), folder == in_use) for folder in path.parents[:2])
    if is_built or is_shelved(path):
        raise InputError(f"{output} belongs to the built tables. Choose another path.")
    if any(
        (folder / LOGS_MANIFEST).exists() and path.relative_to(folder).parts[0] in LOGS_OWN
        for folder in path.parents
    ):
        raise InputError(f"{output} belongs to imported logs. Choose another path.")


def keep_off_inputs(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Also through links, and through a shell's `<` and `>>`. None is a standard stream."""
    for path in inputs:
        with suppress(OSError):
            read = path.stat() if path else os.fstat(sys.stdin.fileno())
            written = output.stat() if output else os.fstat(sys.stdout.fileno())
            if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
                name = path or "standard input"
                raise InputError(f"{name} is read, and is also the output. Name another file.")


def keep_off_terminal(out: BinaryIO, form: str) -> None:
    if form in BINARY_FORMS and out.isatty():
        raise InputError(
            f"{BINARY_FORMS[form]} cannot be shown on a terminal. Name a file with -o."
        )


@contextmanager
def open_output(path: Path | None, tables: Location = None) -> Iterator[BinaryIO]:
    """None is standard output. A file appears only if the block ends well."""
    if path is None:
        yield for_terminal(sys.stdout.buffer)
        return
    keep_off_tables(path, tables)
    if (number := descriptor(path)) is not None:
        # Opening it anew would empty a file that the shell appends to.
        with open(number, "wb", closefd=False) as out:
            yield for_terminal(out)
        return
    with replacing(path) as draft, draft.open("wb") as out:
        yield for_terminal(out)
