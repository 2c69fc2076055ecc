"""Files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from handtables.errors import InputError

DRAFT_PREFIX = ".handtables-draft-"

_open_drafts: set[Path] = set()


@contextmanager
def replacing(target: Path, workshop: Path | None = None) -> Iterator[Path]:
    """Yield a path to write a file to; it becomes `target` if the block ends well."""
    if target.is_dir():
        raise InputError(f"{target} is a folder; name a file to write")
    if target.exists() and not target.is_file():
        # A pipe or a device such as /dev/stdout is written to, never replaced.
        yield target
        return
    target = Path(os.path.realpath(target)) if workshop is None else target
    with drafts(workshop or target.parent) as folder:
        draft = folder / target.name
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def scratch_path(parent: Path) -> Iterator[Path]:
    """A free name for a folder that goes when the block ends, or the process is stopped."""
    folder = parent.absolute() / f"{DRAFT_PREFIX}{os.urandom(8).hex()}"
    _open_drafts.add(folder)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _open_drafts.discard(folder)


@contextmanager
def drafts(parent: Path) -> Iterator[Path]:
    """A scratch folder inside `parent`, so that a rename out of it is atomic."""
    with scratch_path(parent) as folder:
        try:
            folder.mkdir(0o700)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(parent)) from error
        yield folder


def abandon_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for folder in list(_open_drafts):
        # Under another name, so that a thread which is still at work adds nothing to it.
        with suppress(OSError):
            shutil.rmtree(folder.rename(f"{folder}-"), ignore_errors=True)


def holds_text(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def write_text(target: Path, text: str, workshop: Path) -> None:
    if not holds_text(target, text):
        with replacing(target, workshop) as draft:
            draft.write_bytes(text.encode())
