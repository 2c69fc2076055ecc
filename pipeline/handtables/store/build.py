"""Bringing a tables folder up to date, and emptying it."""

import shutil
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import duckdb
from filelock import FileLock, Timeout

from handtables.errors import TablesError
from handtables.names import unknown
from handtables.store import atomic, database, macros, manifest, parquet
from handtables.store.fingerprint import fingerprint
from handtables.store.folder import Folder
from handtables.store.manifest import Manifest, Resource
from handtables.store.reading import read_table
from handtables.store.schema import Stage

Progress = Callable[[str], None]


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


def _intact_tables(folder: Folder) -> Manifest:
    try:
        listed = manifest.read(folder)
    except TablesError:
        return {}
    return {name: resource for name, resource in listed.items() if not resource.problem(folder)}


def _is_current(stage: Stage, built: Manifest) -> bool:
    expected = fingerprint(stage)
    return all(t.name in built and built[t.name].fingerprint == expected for t in stage.tables)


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


def database_contents(stages: Sequence[Stage], built: Manifest) -> database.Contents:
    """Stale tables stay out: today's macros could misread them."""
    current = [table for stage in stages if _is_current(stage, built) for table in stage.tables]
    absent = {table.name for stage in stages for table in stage.tables if table not in current}
    return database.Contents(current, macros.installable(absent), built)


def _is_finished(folder: Folder, stages: Sequence[Stage], wanted: Sequence[Stage]) -> bool:
    built = _intact_tables(folder)
    return (
        all(_is_current(stage, built) for stage in wanted)
        and all(atomic.holds_text(*file) for file in manifest.render(folder, built).items())
        and database.is_current(folder, database_contents(stages, built))
    )


@contextmanager
def _exclusive(folder: Folder, progress: Progress) -> Iterator[None]:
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
            "folder with --tables."
        ) from error


def run_stage(folder: Folder, stage: Stage, built: Manifest) -> list[Written]:
    """Compute and write a stage's tables. They share the time of computing by their rows."""
    started = time.perf_counter()
    inputs = {t.name: read_table(folder, t) for source in stage.inputs for t in source.tables}
    frames = stage.compute(inputs)
    seconds_a_row = (time.perf_counter() - started) / sum(f.height for f in frames.values())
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
    names: Collection[str] = (),
    force: bool = False,
    progress: Progress = lambda _: None,
) -> Report:
    """Build the named stages (all, if none is named) where they are missing, stale or damaged."""
    wanted, report = _with_inputs(stages, names), Report()
    # Looking before locking lets a finished folder be read-only.
    if not force and _is_finished(folder, stages, wanted):
        return report
    if foreign := manifest.foreign_files(folder):
        raise TablesError(
            f"{foreign[0]} was not written by handtables, and a build would replace it. Move it, "
            "or choose another folder with --tables."
        )
    with _exclusive(folder, progress):
        built = _intact_tables(folder)
        for stage in wanted:
            if (force and (stage.name in names or not names)) or not _is_current(stage, built):
                progress(f"Building {stage.name}")
                report.written += run_stage(folder, stage, built)
                # After every stage, so that an interrupted build goes on from here.
                _write_manifest(folder, built)
        _write_manifest(folder, built)
        contents = database_contents(stages, built)
        if force or not database.is_current(folder, contents):
            progress(f"Building {folder.database.name}")
            started = time.perf_counter()
            report.notes += database.write(folder, contents)
            size, seconds = folder.database.stat().st_size, time.perf_counter() - started
            report.written.append(Written(folder.database.name, None, size, seconds))
    return report


def clean(folder: Folder, stages: Sequence[Stage]) -> list[str]:
    """Remove what builds wrote and nothing else. Returns notes for the user."""
    if not folder.path.is_dir():
        return []
    with _exclusive(folder, lambda _: None):
        notes = database.remove(folder)
        files = {folder.parquet(table.name) for stage in stages for table in stage.tables}
        files |= {folder.manifest, folder.checksums} - set(manifest.foreign_files(folder))
        for file in files:
            file.unlink(missing_ok=True)
    with suppress(OSError):
        (folder.workshop / "lock").unlink(missing_ok=True)
        folder.workshop.rmdir()
    return notes
