"""One writer at a time in a folder."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import duckdb
from filelock import FileLock, Timeout

from handtables.errors import TablesError
from handtables.store.folder import Folder
from handtables.support import atomic

Progress = Callable[[str], None]


@contextmanager
def exclusive(folder: Folder, progress: Progress, option: str = "--tables") -> Iterator[None]:
    """Hold the folder's lock, and explain a failure to write."""
    try:
        folder.workshop.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.workshop / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress("Waiting for another build")
            lock.acquire()
        try:
            for leftover in folder.workshop.glob(f"{atomic.DRAFT_PREFIX}*"):
                shutil.rmtree(leftover)
            yield
        finally:
            lock.release()
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise TablesError(
            f"cannot write to {folder.path}: {cause}. Mend that and try again, or choose another "
            f"folder with {option}."
        ) from error
    except (RuntimeError, duckdb.InterruptException) as error:
        # DuckDB turns a Ctrl-C into an error of its own.
        if "interrupted" not in str(error).lower():
            raise
        raise KeyboardInterrupt from None
