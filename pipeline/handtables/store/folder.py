"""Where the tables folder is, and what is in it."""

from __future__ import annotations

import hashlib
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from handtables.errors import TablesError

Location = str | os.PathLike[str] | None

ENVIRONMENT_VARIABLE = "HANDTABLES_DIR"
DEFAULT = "tables"
# What a folder of imported game logs holds.
LOGS_MANIFEST, LOGS_PARTS = "handtables-logs.json", "parts"
# What a folder of the arena has beside its logs.
MATCH_MANIFEST, MATCH_STDERR = "handtables-arena.json", "handtables-stderr"
DUEL_MANIFEST = "handtables-duel.json"


def typed_path(name: str | os.PathLike[str]) -> Path:
    """With `~` as a shell takes it: a name such as `~draft.txt`, which is no user's, stays."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def folder_path(location: Location) -> str:
    # os.path, because every call with one hand comes through here and pathlib is much slower.
    chosen = location or os.environ.get(ENVIRONMENT_VARIABLE) or DEFAULT
    return os.path.abspath(os.path.expanduser(chosen))  # noqa: PTH100, PTH111


@dataclass(frozen=True)
class Folder:
    path: Path

    @staticmethod
    def locate(location: Location = None) -> Folder:
        """The given folder, else $HANDTABLES_DIR, else ./tables."""
        return Folder(Path(folder_path(location)))

    @property
    def manifest(self) -> Path:
        return self.path / "datapackage.json"

    @property
    def checksums(self) -> Path:
        return self.path / "SHA256SUMS"

    @property
    def database(self) -> Path:
        return self.path / "handtables.duckdb"

    @property
    def workshop(self) -> Path:
        """Holds the lock, the database's seal and files that are being written."""
        return self.path / ".handtables"

    def parquet(self, table: str) -> Path:
        return self.path / f"{table}.parquet"

    def command(self, words: str) -> str:
        """A handtables command, as the user must type it to reach this folder."""
        option = "" if self == Folder.locate() else f" --tables {shlex.quote(str(self.path))}"
        return f"handtables {words}{option}"

    def fault(self, problem: str) -> TablesError:
        return TablesError(f"{problem}. Run `{self.command('build')}` (or `make` in a checkout).")


def write_ahead_log(database: Path) -> Path:
    return database.with_name(database.name + ".wal")


def file_sha256(path: Path) -> str | None:
    """None for a file that is not there."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
