"""A folder of imported logs. Each batch of games is a part, which appears whole or not at all."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from handtables.errors import TablesError
from handtables.logs.tables import GAMES, TABLES
from handtables.store.folder import LOGS_MANIFEST, LOGS_PARTS, Folder
from handtables.store.locking import Progress, exclusive
from handtables.store.versioned import ManifestFormat
from handtables.support import atomic

FORMAT = ManifestFormat(versions=(1,), missing="this is no folder of imported logs")
# A dictionary does not pay for these.
UNIQUE = {"hand", "seen", "river", "deal"}


def _write(rows: pa.Table, path: Path) -> None:
    with path.open("wb") as file:
        pq.write_table(
            rows,
            file,
            compression="zstd",
            use_dictionary=[name for name in rows.column_names if name not in UNIQUE],
            write_statistics=["game"],
            write_page_checksum=True,
        )
        file.flush()
        os.fsync(file.fileno())


@dataclass(frozen=True)
class LogsFolder:
    path: Path

    @staticmethod
    def locate(location: str | os.PathLike[str]) -> "LogsFolder":
        return LogsFolder(Path(location).expanduser().absolute())

    @property
    def manifest(self) -> Path:
        return self.path / LOGS_MANIFEST

    @property
    def _shelf(self) -> Folder:
        return Folder(self.path / LOGS_PARTS)

    @property
    def workshop(self) -> Path:
        return self._shelf.workshop

    def check(self) -> None:
        way_out = "Make a new folder with `handtables logs import PATH -o DIR`."
        FORMAT.read(self.manifest, lambda problem: TablesError(f"{problem}. {way_out}"))

    def parts(self) -> list[Path]:
        found = self._shelf.path.glob("[0-9]" * 6 + "*")
        return sorted(part for part in found if part.name.isdecimal())

    def damaged(self, file: Path, how: str) -> TablesError:
        return TablesError(f"{file} is {how}. Remove {file.parent}, and import its logs again.")

    def files(self, table: str) -> list[Path]:
        files = [part / f"{table}.parquet" for part in self.parts()]
        for file in files:
            if not file.is_file():
                raise self.damaged(file, "missing")
        return files

    def read(self, file: Path, columns: Sequence[str] | None = None) -> pa.Table:
        try:
            with file.open("rb") as opened:
                return pq.ParquetFile(opened, page_checksum_verification=True).read(columns)
        except (pa.ArrowException, OSError):
            raise self.damaged(file, "damaged") from None

    @contextmanager
    def writing(self, progress: Progress) -> Iterator[None]:
        if self.manifest.exists():
            self.check()
        elif self.path.is_file() or any(self._shelf.path.glob("[!.]*")):
            raise TablesError(f"{self.path} holds something else. Name another folder with -o.")
        with exclusive(self._shelf, progress, "-o"):
            if not self.manifest.exists():
                FORMAT.write(self.manifest, self.workshop, tables=list(TABLES))
            yield

    def write_draft(self, tables: Mapping[str, pa.Table], draft: Path) -> None:
        draft.mkdir()
        for name, rows in tables.items():
            _write(rows, draft / f"{name}.parquet")

    def publish(self, draft: Path) -> None:
        number = max((int(part.name) for part in self.parts()), default=0) + 1
        draft.rename(self._shelf.path / f"{number:06}")

    def remove(self, part: Path, games: Sequence[str]) -> None:
        """Its row in `games` goes last, so that the next import ends what a killed one began."""
        for name in sorted(TABLES, key=GAMES.name.__eq__):
            rows = self.read(file := part / f"{name}.parquet")
            with atomic.replacing(file, self.workshop) as draft:
                _write(rows.filter(pc.invert(pc.is_in(rows["game"], pa.array(games)))), draft)
