"""One part of a logs folder: a file for each table, and their checksums. It never changes."""

import os
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from handtables.errors import TablesError
from handtables.logs.tables import CALLS, FIRST_TABLES, GAME, GAMES, TABLES
from handtables.store.parquet import arrow_schema, opened
from handtables.store.schema import Table
from handtables.store.versioned import ManifestFormat

FORMAT = ManifestFormat(versions=(1,), checked="part")
MANIFEST = "part.json"
# A dictionary does not pay for these texts, nor for numbers.
UNIQUE = {"hand", "seen", "river", "deal", "after"}


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())


def _write(rows: pa.Table, path: Path) -> None:
    texts = (field.name for field in rows.schema if pa.types.is_string(field.type))
    with path.open("wb") as file:
        pq.write_table(
            rows,
            file,
            compression="zstd",
            use_dictionary=[name for name in texts if name not in UNIQUE],
            write_statistics=[GAME.name],
            write_page_checksum=True,
        )
        file.flush()
        os.fsync(file.fileno())


def _fits_its_pages(file: pq.ParquetFile, rows: pa.Table, table: str) -> bool:
    """A page's checksum covers neither its header nor the footer, which DuckDB trusts."""
    declared, told = arrow_schema(FIRST_TABLES[table]), file.metadata
    groups = list(map(told.row_group, range(told.num_row_groups)))
    rows.validate(full=True)
    if not rows.schema.equals(declared) or {told.num_rows, sum(g.num_rows for g in groups)} != {
        len(rows)
    }:
        return False
    for group in (group for group in groups if group.num_rows):
        own, rows = rows[GAME.name][: group.num_rows], rows[group.num_rows :]
        bounds, columns = group.column(0).statistics, map(group.column, range(told.num_columns))
        if not bounds or [bounds.min, bounds.max] != list(pc.min_max(own).as_py().values()):
            return False
        if bounds.null_count or any(column.num_values != group.num_rows for column in columns):
            return False
    return True


@dataclass(frozen=True)
class Part:
    path: Path

    def file(self, table: str) -> Path:
        return self.path / f"{table}.parquet"

    def damaged(self, problem: str) -> TablesError:
        return TablesError(f"{problem}. Remove {self.path}, and import its logs again.")

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        """Empty for a part that release 2 wrote, which has only its pages' checksums."""
        return dict(FORMAT.read(self.path / MANIFEST, self.damaged).get("part", {}))

    @property
    def is_sealed(self) -> bool:
        return bool(self._manifest)

    @property
    def replaces(self) -> str | None:
        """The name of an earlier part, which no longer counts."""
        return self._manifest.get("replaces")

    @property
    def withdraws(self) -> dict[str, list[str]]:
        """By the name of an earlier part, its games that this one has anew or has gone on with."""
        return dict(self._manifest.get("withdraws", {}))

    @property
    def tables(self) -> dict[str, Table]:
        return TABLES if self._manifest.get("crc32", {}).keys() == TABLES.keys() else FIRST_TABLES

    @property
    def is_outdated(self) -> bool:
        return self.tables is FIRST_TABLES

    def _decoded(self, table: str, columns: Sequence[str] | None) -> pa.Table | None:
        try:
            with opened(self.file(table), page_checksum_verification=True) as file:
                rows = file.read(columns)
                is_whole = self.is_sealed or _fits_its_pages(file, rows, table)
                return rows if is_whole else None
        except (pa.ArrowException, OSError, UnicodeError):
            return None

    def problem(self, table: str) -> str | None:
        if not (file := self.file(table)).is_file():
            return f"{file} is missing"
        if self.is_sealed:
            is_whole = _checksum(file) == self._manifest["crc32"].get(table)
        else:
            is_whole = self._decoded(table, None) is not None
        return None if is_whole else f"{file} is damaged"

    def problems(self) -> Iterator[str]:
        if not self.is_sealed and self.file(CALLS.name).exists():
            return iter([f"{self.path / MANIFEST} is missing"])
        return filter(None, map(self.problem, self.tables))

    def check(self) -> None:
        for problem in self.problems():
            raise self.damaged(problem)

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        problem = self.problem(table)
        rows = None if problem else self._decoded(table, columns if self.is_sealed else None)
        if rows is None:
            raise self.damaged(problem or f"{self.file(table)} is damaged")
        return rows.select(columns or rows.column_names)

    def games(self) -> list[str]:
        return list(self.read(GAMES.name, [GAME.name])[GAME.name].to_pylist())

    def seal(self, workshop: Path, tables: Iterable[str], **facts: object) -> None:
        sums = {table: _checksum(self.file(table)) for table in tables}
        FORMAT.write(self.path / MANIFEST, workshop, part={"crc32": sums, **facts})

    def write(self, tables: Mapping[str, pa.Table], **facts: object) -> None:
        """The facts are what it `replaces` and `withdraws`."""
        self.path.mkdir()
        for name, rows in tables.items():
            _write(rows, self.file(name))
        self.seal(self.path, tables, **facts)
