"""A build's receipt, which shows that there is nothing to do without loading any stage."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from handtables.errors import TablesError
from handtables.store import manifest
from handtables.store.folder import Folder, file_sha256, text_sha256, write_ahead_log
from handtables.store.seal import is_sealed, seal_path
from handtables.support import atomic


def path(folder: Folder) -> Path:
    return folder.workshop / "receipt"


def maker_of(sources: Iterable[Path]) -> str:
    """A digest of the Parquet writer's version, and of every file in these folders."""
    files = (file for root in sources for file in sorted(root.rglob("*")))
    own = (file for file in files if "__pycache__" not in file.parts and file.is_file())
    return text_sha256(f"{version('pyarrow')} {[(f.name, file_sha256(f)) for f in own]}")


def _text(folder: Folder, maker: str) -> str:
    listings = (folder.manifest, folder.checksums, seal_path(folder))
    return " ".join([maker, *(str(file_sha256(file)) for file in listings)])


def write(folder: Folder, maker: str) -> None:
    # A finished folder may be read-only.
    with suppress(OSError):
        atomic.write_text(path(folder), _text(folder, maker), folder.workshop)


def holds(folder: Folder, maker: str) -> bool:
    """Whether this maker finished the folder, and no byte of it has changed since."""
    with suppress(OSError, TablesError), ThreadPoolExecutor(1) as beside:
        if atomic.holds_text(path(folder), _text(folder, maker)):
            sealed = beside.submit(is_sealed, folder)
            damaged = any(table.problem(folder) for table in manifest.read(folder).values())
            return sealed.result() and not (damaged or write_ahead_log(folder.database).exists())
    return False
