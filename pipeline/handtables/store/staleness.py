"""What a build would redo, and why. Nothing here writes."""

from collections.abc import Collection, Sequence

from handtables.errors import TablesError
from handtables.store import database, manifest
from handtables.store.fingerprint import fingerprint
from handtables.store.folder import Folder
from handtables.store.macros import Macro, installable
from handtables.store.manifest import Manifest
from handtables.store.schema import Stage
from handtables.support import atomic
from handtables.support.names import unknown
from handtables.support.version import VERSION

NOT_BUILT, FORCED = "it is not built", "--force asks for it"


def listed_tables(folder: Folder) -> Manifest:
    try:
        return manifest.read(folder)
    except TablesError:
        return {}


def declared(stages: Sequence[Stage]) -> set[str]:
    return {table.name for stage in stages for table in stage.tables}


def intact_tables(folder: Folder, names: Collection[str]) -> Manifest:
    listed = listed_tables(folder).items()
    return {name: found for name, found in listed if name in names and not found.problem(folder)}


def named_stages(stages: Sequence[Stage], names: Collection[str]) -> list[Stage]:
    """A name is a stage's or a table's. No name means every stage."""
    by_name = {table.name: stage for stage in stages for table in stage.tables}
    by_name |= {stage.name: stage for stage in stages}
    for name in names:
        if name not in by_name:
            raise unknown("table or stage", name, by_name)
    return [by_name[name] for name in names] or list(stages)


def with_inputs(stages: Sequence[Stage], names: Collection[str]) -> list[Stage]:
    wanted = {stage.name for stage in named_stages(stages, names)}
    for stage in reversed(stages):
        if stage.name in wanted:
            wanted |= {source.name for source in stage.inputs}
    return [stage for stage in stages if stage.name in wanted]


def has_changed(stage: Stage, listed: Manifest) -> bool:
    """Whether one of its tables was built from other code or data."""
    built_from = {listed[own.name].fingerprint for own in stage.tables if own.name in listed}
    return bool(built_from) and built_from != {fingerprint(stage)}


def _change(stage: Stage, listed: Manifest) -> str:
    if changed := [source.name for source in stage.inputs if has_changed(source, listed)]:
        return f"the stage {changed[0]}, which it reads, has changed"
    return "its code, its data or the Parquet writer has changed"


def stale_tables(
    folder: Folder, stages: Sequence[Stage], names: Collection[str], force: bool, intact: Manifest
) -> dict[str, str]:
    """The named tables and those that they need, each with the reason to build it."""
    listed, reasons = listed_tables(folder), {}
    forced = declared(named_stages(stages, names)) if force else set()
    for stage in with_inputs(stages, names):
        expected = fingerprint(stage)
        for name in (table.name for table in stage.tables):
            if name not in listed:
                reasons[name] = NOT_BUILT
            elif name not in intact:
                reasons[name] = str(listed[name].problem(folder))
            elif intact[name].fingerprint != expected:
                reasons[name] = _change(stage, listed)
            elif name in forced:
                reasons[name] = FORCED
    return reasons


def database_contents(
    stages: Sequence[Stage], macros: Sequence[Macro], built: Manifest
) -> database.Contents:
    """The same tables as `scan` serves: a stale one stays in until its stage is built."""
    tables = [table for stage in stages for table in stage.tables]
    held = [table for table in tables if table.name in built and built[table.name].fits(table)]
    absent = {table.name for table in tables if table not in held}
    return database.Contents(held, installable(macros, absent), built)


def stale_files(
    folder: Folder,
    stages: Sequence[Stage],
    macros: Sequence[Macro],
    names: Collection[str] = (),
    force: bool = False,
) -> dict[str, str]:
    """`stale_tables`, then the manifest and the database."""
    intact = intact_tables(folder, declared(stages))
    tables = stale_tables(folder, stages, names, force, intact)
    listings = manifest.render(folder, intact, VERSION).items()
    is_stale = {path: not atomic.holds_text(path, text) for path, text in listings}
    contents = database_contents(stages, macros, intact)
    is_stale[folder.database] = bool(tables) or not database.is_current(folder, contents)
    behind = "it does not match the tables, or is of another release"
    return tables | {
        path.name: "its tables change" if tables else behind if path.exists() else NOT_BUILT
        for path, stale in is_stale.items()
        if stale or tables
    }
