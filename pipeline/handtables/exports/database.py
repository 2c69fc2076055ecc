"""A DuckDB database of some tables and macros, with what they need."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

import duckdb
import pyarrow as pa

from handtables.errors import InputError
from handtables.exports.destination import export_file, in_use
from handtables.exports.relational import chosen_tables
from handtables.stages import catalog
from handtables.store import database, manifest
from handtables.store.built_tables import checked_path, scan_large_table
from handtables.store.connection import ALIAS, OWNED, attach, content_digest, identifier, literal
from handtables.store.folder import Folder, text_sha256, write_ahead_log
from handtables.store.macros import Macro, installable, needs_of
from handtables.support.names import unknown

VERSION_MACRO = "handtables_version"
# The comment on the list of objects. It tells an export from one that its user has changed.
MARK = "An export of handtables, with the digest "
SHAPE = f"""
    SELECT table_name, column_name FROM duckdb_columns() WHERE database_name = '{ALIAS}'
    UNION ALL SELECT function_name, macro_definition FROM duckdb_functions()
    WHERE database_name = '{ALIAS}' ORDER BY ALL
"""


def _mark(connection: duckdb.DuckDBPyConnection) -> str:
    objects = sorted(connection.execute(database.OBJECTS).fetchall())
    tables = sorted(connection.execute(database.TABLES).fetchall())
    rows = [content_digest(connection, ".".join(map(identifier, (ALIAS, *own)))) for own in tables]
    return MARK + text_sha256(repr([objects, connection.execute(SHAPE).fetchall(), rows]))


def _is_untouched(target: Path) -> bool:
    with suppress(duckdb.Error), attach(target) as connection:
        comments = "SELECT comment FROM duckdb_tables() WHERE starts_with(comment, ?)"
        marks = connection.execute(comments, [MARK]).fetchall()
        return bool(marks) and marks == [(_mark(connection),)]
    return False


def _contents(
    folder: Folder, names: Sequence[str], macros: Sequence[Macro], in_python: Collection[str]
) -> database.Contents:
    known = [*catalog.tables(), *(macro.name for macro in macros if macro.name[0] != "_")]
    for name in names:
        if name in catalog.large_tables():
            catalog.table(name)
        if name in in_python and name not in known:
            raise InputError(
                f"the macro {name} needs Python, so no database can hold it. Leave it out, and "
                "use it in `handtables query` or handtables.connect()."
            )
        if name not in known:
            raise unknown("table or macro", name, known)
    every = list(catalog.tables())
    if names:
        needed, macros = needs_of([*names, VERSION_MACRO], installable(macros, ()), every)
        tables = [catalog.table(name) for name in needed]
    else:
        tables = chosen_tables(folder, ())
        macros = installable(macros, {*every} - {table.name for table in tables})
    for table in tables:
        checked_path(folder, table)
    return database.Contents(tables, macros, manifest.read(folder))


def _optional_tables(folder: Folder, macros: Sequence[Macro]) -> dict[str, pa.Table]:
    """Those that a macro reads, which are small enough to copy."""
    words = set().union(*(macro.words() for macro in macros))
    read = (table for name, table in catalog.large_tables().items() if name in words)
    return {table.name: scan_large_table(folder, table).collect().to_arrow() for table in read}


def export(
    folder: Folder,
    target: Path,
    names: Sequence[str],
    force: bool,
    progress: Callable[[str], None],
    macros: Sequence[Macro],
    in_python: Collection[str],
) -> None:
    contents = _contents(folder, [name.lower() for name in names], macros, in_python)
    optional = _optional_tables(folder, contents.macros) if names else {}
    # DuckDB would apply the old database's log to the new one.
    if (log := write_ahead_log(target.resolve())).exists():
        raise in_use(target, log)
    progress("Exporting the database")
    try:
        with export_file(folder, target, "duckdb", force, _is_untouched) as draft:
            # DuckDB misreads some names, such as one with a question mark.
            plain = draft.with_name("draft.duckdb")
            database.fill(plain, folder, contents)
            with database.editing(plain) as connection:
                for name, rows in optional.items():
                    connection.from_arrow(rows).create(name)
                connection.execute(f"COMMENT ON TABLE {OWNED} IS {literal(_mark(connection))}")
            plain.rename(draft)
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise OSError(None, str(error).splitlines()[0], str(target)) from error
