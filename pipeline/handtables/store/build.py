"""Bringing a tables folder up to date, and emptying it."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import polars as pl
import pyarrow as pa

from handtables.errors import TablesError
from handtables.store import database, manifest, parquet, receipt
from handtables.store.built_tables import read_table
from handtables.store.fingerprint import fingerprint
from handtables.store.folder import Folder
from handtables.store.locking import Progress, exclusive
from handtables.store.macros import Macro
from handtables.store.manifest import Manifest, Resource
from handtables.store.schema import Stage
from handtables.store.staleness import (
    database_contents,
    declared,
    has_changed,
    intact_tables,
    listed_tables,
    stale_files,
    stale_tables,
    with_inputs,
)
from handtables.support import atomic
from handtables.support.version import VERSION


@dataclass(frozen=True)
class Written:
    name: str
    rows: int | None
    size: int
    seconds: float


@dataclass
class Report:
    written: list[Written] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _remove_retired(folder: Folder, stages: Sequence[Stage]) -> None:
    """Remove the tables that an earlier release built and no stage declares."""
    for name in intact_tables(folder, listed_tables(folder).keys() - declared(stages)):
        folder.parquet(name).unlink()


def _foreign_files(folder: Folder, stages: Sequence[Stage]) -> list[Path]:
    """Files that something else wrote, under names that a build needs."""
    unlisted = map(folder.parquet, sorted(declared(stages) - listed_tables(folder).keys()))
    return [*manifest.foreign_files(folder), *filter(parquet.is_foreign, unlisted)]


def _stale_notes(folder: Folder, stages: Sequence[Stage], built: Manifest) -> list[str]:
    stale = ", ".join(stage.name for stage in stages if has_changed(stage, built))
    return [f"Still stale: {stale}. Run `{folder.command('build')}` to redo them."] if stale else []


class _Inputs(Mapping[str, pl.DataFrame]):
    """The tables of a stage's inputs, each read when it is first asked for."""

    def __init__(self, folder: Folder, stage: Stage) -> None:
        self._tables = {table.name: table for source in stage.inputs for table in source.tables}
        self._read = cache(partial(read_table, folder))

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self._read(self._tables[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def run_stage(
    folder: Folder, stage: Stage, built: Manifest, names: Collection[str]
) -> list[Written]:
    """Compute a stage, and write the named tables. They share the time by their rows."""
    started = time.perf_counter()
    frames = stage.compute(_Inputs(folder, stage))
    tables = [table for table in stage.tables if table.name in names]
    rows = sum(frames[table.name].height for table in tables)
    seconds_a_row = (time.perf_counter() - started) / max(rows, 1)
    written = []
    for table in tables:
        started, frame, file = time.perf_counter(), frames[table.name], folder.parquet(table.name)
        with atomic.replacing(file, folder.workshop) as draft:
            parquet.write(table, frame, draft)
        built[table.name] = Resource.describe(table, file, frame.height, fingerprint(stage))
        seconds = time.perf_counter() - started + seconds_a_row * frame.height
        written.append(Written(table.name, frame.height, built[table.name].size, seconds))
    return written


def _write_manifest(folder: Folder, built: Manifest) -> None:
    for path, text in manifest.render(folder, built, VERSION).items():
        atomic.write_text(path, text, folder.workshop)


def build(
    folder: Folder,
    stages: Sequence[Stage],
    macros: Sequence[Macro],
    names: Collection[str] = (),
    force: bool = False,
    progress: Progress = lambda _: None,
) -> Report:
    """Build the named tables and stages, or else all, where they are missing, stale or damaged."""
    report = Report()
    # Looking before locking lets a finished folder be read-only.
    if not stale_files(folder, stages, macros, names, force):
        return report
    if "?" in str(folder.path) or "\\" in folder.path.as_posix():
        raise TablesError(
            f"DuckDB cannot write under {folder.path}, whose name holds a ? or a backslash. Choose "
            "another folder with --tables."
        )
    if foreign := _foreign_files(folder, stages):
        raise TablesError(
            f"{foreign[0]} was not written by handtables, and a build would replace it. Move it, "
            "or choose another folder with --tables."
        )
    with exclusive(folder, progress):
        _remove_retired(folder, stages)
        built = intact_tables(folder, declared(stages))
        stale = stale_tables(folder, stages, names, force, built)
        for stage in with_inputs(stages, names):
            if reasons := [stale[table.name] for table in stage.tables if table.name in stale]:
                progress(f"Building {stage.name}: {'; '.join(dict.fromkeys(reasons))}")
                report.written += run_stage(folder, stage, built, stale)
                pa.default_memory_pool().release_unused()
                # After every stage, so that an interrupted build goes on from here.
                _write_manifest(folder, built)
        _write_manifest(folder, built)
        contents = database_contents(stages, macros, built)
        if force or not database.is_current(folder, contents):
            progress(f"Building {folder.database.name}")
            started = time.perf_counter()
            report.notes += database.write(folder, contents)
            size, seconds = folder.database.stat().st_size, time.perf_counter() - started
            report.written.append(Written(folder.database.name, None, size, seconds))
        report.notes += _stale_notes(folder, stages, built)
    return report


def clean(folder: Folder, stages: Sequence[Stage]) -> list[str]:
    """Remove what builds wrote and nothing else. Returns notes for the user."""
    if not folder.path.is_dir():
        return []
    with exclusive(folder, lambda _: None):
        notes = database.remove(folder)
        receipt.path(folder).unlink(missing_ok=True)
        _remove_retired(folder, stages)
        foreign = _foreign_files(folder, stages)
        # The manifest goes last: it is how the other files are known to be ours.
        for file in (*map(folder.parquet, declared(stages)), folder.checksums, folder.manifest):
            if file not in foreign:
                file.unlink(missing_ok=True)
    with suppress(OSError):
        (folder.workshop / "lock").unlink(missing_ok=True)
        folder.workshop.rmdir()
    return notes
