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
from handtables.store.macros import Macro, installable
from handtables.store.manifest import Manifest, Resource
from handtables.store.schema import Stage
from handtables.support import atomic
from handtables.support.names import unknown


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


def _listed_tables(folder: Folder) -> Manifest:
    try:
        return manifest.read(folder)
    except TablesError:
        return {}


def _declared(stages: Sequence[Stage]) -> set[str]:
    return {table.name for stage in stages for table in stage.tables}


def _intact_tables(folder: Folder, names: Collection[str]) -> Manifest:
    listed = _listed_tables(folder).items()
    return {name: found for name, found in listed if name in names and not found.problem(folder)}


def _remove_retired(folder: Folder, stages: Sequence[Stage]) -> None:
    """Remove the tables that an earlier release built and no stage declares."""
    for name in _intact_tables(folder, _listed_tables(folder).keys() - _declared(stages)):
        folder.parquet(name).unlink()


def _foreign_files(folder: Folder, stages: Sequence[Stage]) -> list[Path]:
    """Files that something else wrote, under names that a build needs."""
    unlisted = map(folder.parquet, sorted(_declared(stages) - _listed_tables(folder).keys()))
    return [*manifest.foreign_files(folder), *filter(parquet.is_foreign, unlisted)]


def _is_current(stage: Stage, built: Manifest) -> bool:
    expected = fingerprint(stage)
    return all(t.name in built and built[t.name].fingerprint == expected for t in stage.tables)


def _stale_notes(folder: Folder, stages: Sequence[Stage], built: Manifest) -> list[str]:
    present = (stage for stage in stages if any(table.name in built for table in stage.tables))
    stale = ", ".join(stage.name for stage in present if not _is_current(stage, built))
    return [f"Still stale: {stale}. Run `{folder.command('build')}` to redo them."] if stale else []


def _with_inputs(stages: Sequence[Stage], names: Collection[str]) -> list[Stage]:
    known = [stage.name for stage in stages]
    for name in names:
        if name not in known:
            raise unknown("stage", name, known)
    wanted = set(names or known)
    for stage in reversed(stages):
        if stage.name in wanted:
            wanted |= {source.name for source in stage.inputs}
    return [stage for stage in stages if stage.name in wanted]


def database_contents(
    stages: Sequence[Stage], macros: Sequence[Macro], built: Manifest
) -> database.Contents:
    """The same tables as `scan` serves: a stale one stays in until its stage is built."""
    declared = [table for stage in stages for table in stage.tables]
    held = [table for table in declared if table.name in built and built[table.name].fits(table)]
    absent = {table.name for table in declared if table not in held}
    return database.Contents(held, installable(macros, absent), built)


def _is_finished(
    folder: Folder, stages: Sequence[Stage], macros: Sequence[Macro], wanted: Sequence[Stage]
) -> bool:
    built = _intact_tables(folder, _declared(stages))
    return (
        all(_is_current(stage, built) for stage in wanted)
        and all(atomic.holds_text(*file) for file in manifest.render(folder, built).items())
        and database.is_current(folder, database_contents(stages, macros, built))
    )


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


def run_stage(folder: Folder, stage: Stage, built: Manifest) -> list[Written]:
    """Compute and write a stage's tables. They share the time of computing by their rows."""
    started = time.perf_counter()
    frames = stage.compute(_Inputs(folder, stage))
    rows = sum(frame.height for frame in frames.values())
    seconds_a_row = (time.perf_counter() - started) / max(rows, 1)
    written = []
    for table in stage.tables:
        started, frame, file = time.perf_counter(), frames[table.name], folder.parquet(table.name)
        with atomic.replacing(file, folder.workshop) as draft:
            parquet.write(table, frame, draft)
        built[table.name] = Resource.describe(table, file, frame.height, fingerprint(stage))
        seconds = time.perf_counter() - started + seconds_a_row * frame.height
        written.append(Written(table.name, frame.height, built[table.name].size, seconds))
    return written


def _write_manifest(folder: Folder, built: Manifest) -> None:
    for path, text in manifest.render(folder, built).items():
        atomic.write_text(path, text, folder.workshop)


def build(
    folder: Folder,
    stages: Sequence[Stage],
    macros: Sequence[Macro],
    names: Collection[str] = (),
    force: bool = False,
    progress: Progress = lambda _: None,
) -> Report:
    """Build the named stages (all, if none is named) where they are missing, stale or damaged."""
    wanted, report = _with_inputs(stages, names), Report()
    # Looking before locking lets a finished folder be read-only.
    if not force and _is_finished(folder, stages, macros, wanted):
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
        built = _intact_tables(folder, _declared(stages))
        for stage in wanted:
            if (force and (stage.name in names or not names)) or not _is_current(stage, built):
                progress(f"Building {stage.name}")
                report.written += run_stage(folder, stage, built)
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
        for file in (*map(folder.parquet, _declared(stages)), folder.checksums, folder.manifest):
            if file not in foreign:
                file.unlink(missing_ok=True)
    with suppress(OSError):
        (folder.workshop / "lock").unlink(missing_ok=True)
        folder.workshop.rmdir()
    return notes
