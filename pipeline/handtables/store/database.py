"""handtables.duckdb: a copy of every table, and the macros. Users' own objects in it are kept."""

import itertools
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa

from handtables.errors import TablesError
from handtables.store import parquet
from handtables.store.connection import (
    ALIAS,
    OWNED,
    attach,
    content_digest,
    identifier,
    is_damage,
    literal,
)
from handtables.store.folder import Folder, text_sha256, write_ahead_log
from handtables.store.macros import Macro, inner_view
from handtables.store.manifest import Manifest
from handtables.store.schema import Table
from handtables.store.seal import is_sealed, seal_path, seal_text
from handtables.support import atomic

# The oldest DuckDB that opens the file.
STORAGE_VERSION = "v1.4.0"

OBJECTS = f"""
    WITH objects(catalog, schema, kind, name) AS (
        SELECT database_name, schema_name, 'TABLE', table_name FROM duckdb_tables()
        UNION SELECT database_name, schema_name, 'VIEW', view_name FROM duckdb_views()
              WHERE NOT internal
        UNION SELECT database_name, 'main', 'SCHEMA', schema_name FROM duckdb_schemas()
              WHERE schema_name != 'main'
        UNION SELECT database_name, schema_name, 'SEQUENCE', sequence_name FROM duckdb_sequences()
        UNION SELECT database_name, schema_name, 'TYPE', type_name FROM duckdb_types()
              WHERE NOT internal
        UNION SELECT database_name, schema_name,
                     if(function_type = 'table_macro', 'MACRO TABLE', 'MACRO'), function_name
              FROM duckdb_functions() WHERE NOT internal
    )
    SELECT kind, if(schema = 'main', name, schema || '.' || name) FROM objects
    WHERE catalog = '{ALIAS}'
"""
TABLES = f"SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = '{ALIAS}'"


@dataclass(frozen=True)
class Contents:
    """What a build puts into the database."""

    tables: Sequence[Table]
    macros: Sequence[Macro]
    manifest: Manifest

    def stamp(self) -> str:
        tables = [self.manifest[table.name].descriptor for table in self.tables]
        macros = [(macro.sql, macro.description) for macro in self.macros]
        code = Path(__file__).read_text(encoding="utf-8")
        return text_sha256(json.dumps([tables, macros, code]))

    def views(self) -> dict[str, str]:
        """The inner views that the macros name, with their tables."""
        words = set().union(*(macro.words() for macro in self.macros))
        return {inner_view(t.name): t.name for t in self.tables if inner_view(t.name) in words}

    def objects(self) -> list[tuple[str, str]]:
        return [
            ("TABLE", OWNED),
            *(("TABLE", table.name) for table in self.tables),
            *(("VIEW", view) for view in self.views()),
            *((macro.kind, macro.name) for macro in self.macros),
        ]


def own_objects(connection: duckdb.DuckDBPyConnection) -> list[tuple[str, str]]:
    """The kind and name of everything that a build put into the attached database."""
    listed = f"FROM duckdb_tables() WHERE database_name = '{ALIAS}' AND table_name = '{OWNED}'"
    if not connection.execute(listed).fetchall():
        return []
    return connection.execute(f"SELECT kind, name FROM {ALIAS}.{OWNED}").fetchall()


def users_objects(connection: duckdb.DuckDBPyConnection) -> set[tuple[str, str]]:
    return set(connection.execute(OBJECTS).fetchall()) - set(own_objects(connection))


def is_current(folder: Folder, contents: Contents) -> bool:
    return is_sealed(folder, contents.stamp()) and not write_ahead_log(folder.database).exists()


@contextmanager
def editing(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    options = "READ_WRITE" if path.exists() else f"STORAGE_VERSION '{STORAGE_VERSION}'"
    with attach(path, options) as connection:
        connection.execute(f"RESET search_path; USE {ALIAS}")
        yield connection
        # Closing would write the file too, but would not report a full disk.
        connection.execute(f"CHECKPOINT {ALIAS}")


def _last_change(folder: Folder) -> object:
    files = (folder.database, write_ahead_log(folder.database))
    return [(file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists()]


def _settle(folder: Folder) -> None:
    """Fold in the log that a crashed client left, so that it is never replayed on a new file."""
    log = write_ahead_log(folder.database)
    if log.exists() and folder.database.exists():
        try:
            with editing(folder.database):
                pass
        except duckdb.Error as error:
            if not is_damage(error):
                raise
    else:
        log.unlink(missing_ok=True)


def _set_aside(folder: Folder) -> str:
    names = (folder.path / f"handtables.damaged-{number}.duckdb" for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    folder.database.rename(kept)
    with suppress(FileNotFoundError):
        write_ahead_log(folder.database).rename(write_ahead_log(kept))
    return f"{folder.database.name} was damaged. It is kept as {kept}, in case it holds your data."


def _carry_over(folder: Folder, draft: Path) -> tuple[set[tuple[str, str]], list[str]]:
    """Start the draft with only the user's objects. Returns them, and notes for the user."""
    if not folder.database.exists():
        return set(), []
    try:
        with attach(folder.database) as connection:
            kept = users_objects(connection)
        if kept:
            shutil.copyfile(folder.database, draft)
            with editing(draft) as connection:
                present = connection.execute(OBJECTS).fetchall()
                for kind, name in reversed(own_objects(connection)):
                    if (kind, name) in present:
                        connection.execute(f"DROP {kind} {identifier(name)}")
                # A damaged block must not be carried into a file that is then sealed as sound.
                for schema, name in connection.execute(TABLES).fetchall():
                    content_digest(connection, f"{identifier(schema)}.{identifier(name)}")
        return kept, []
    except duckdb.Error as error:
        if not is_damage(error):
            raise
        draft.unlink(missing_ok=True)
        write_ahead_log(draft).unlink(missing_ok=True)
        return set(), [_set_aside(folder)]


def _fill(connection: duckdb.DuckDBPyConnection, folder: Folder, contents: Contents) -> None:
    def comment(target: str, text: str) -> None:
        connection.execute(f"COMMENT ON {target} IS {literal(text)}")

    connection.execute(f"CREATE TABLE {OWNED} (kind VARCHAR, name VARCHAR)")
    comment(f"TABLE {OWNED}", "What a build made and may replace. Everything else is yours.")
    rows = ", ".join(f"({literal(kind)}, {literal(name)})" for kind, name in contents.objects())
    connection.execute(f"INSERT INTO {OWNED} VALUES {rows}")
    for table in contents.tables:
        columns = ", ".join(f"{identifier(c.name)} {c.type.sql} NOT NULL" for c in table.columns)
        connection.execute(f"CREATE TABLE {table.name} ({columns})")
        batches = parquet.batches(folder.parquet(table.name))
        stream = pa.RecordBatchReader.from_batches(parquet.arrow_schema(table), batches)
        connection.from_arrow(stream).insert_into(table.name)
        comment(f"TABLE {table.name}", table.description)
        for column in table.columns:
            comment(f"COLUMN {table.name}.{identifier(column.name)}", column.description)
    for view, name in contents.views().items():
        connection.execute(f"CREATE VIEW {view} AS FROM {name}")
        comment(f"VIEW {view}", f"How the macros read {name}.")
    for macro in contents.macros:
        connection.execute(macro.sql)
        comment(f"{macro.kind} {macro.name}", macro.description)


def fill(path: Path, folder: Folder, contents: Contents) -> None:
    """Put the contents into a database, which is made if it is not there."""
    with editing(path) as connection:
        _fill(connection, folder, contents)


def write(folder: Folder, contents: Contents) -> list[str]:
    """Replace the database. Returns notes for the user."""
    _settle(folder)
    before = _last_change(folder)
    with atomic.replacing(folder.database, folder.workshop) as draft:
        kept, notes = _carry_over(folder, draft)
        needed = {name for _, name in contents.objects()}
        if taken := sorted(name for _, name in kept if name.lower() in needed):
            raise TablesError(
                f"your own {', '.join(taken)} in {folder.database} has a name that handtables "
                "needs. Rename it and build again."
            )
        fill(draft, folder, contents)
        if folder.database.exists():
            # What a writer has stored meanwhile, or is about to, would go with the old file.
            attach(folder.database).close()
            if _last_change(folder) != before:
                raise folder.fault(f"{folder.database} was changed during the build")
    atomic.write_text(seal_path(folder), seal_text(folder, contents.stamp()), folder.workshop)
    return notes


def remove(folder: Folder) -> list[str]:
    """Remove what a build put there, and the file if nothing else is in it."""
    _settle(folder)
    with atomic.drafts(folder.workshop) as scratch:
        draft = scratch / folder.database.name
        kept, notes = _carry_over(folder, draft)
        if kept:
            draft.replace(folder.database)
            names = ", ".join(sorted(name for _, name in kept))
            notes.append(f"{folder.database} is kept, with only your own {names}.")
        else:
            folder.database.unlink(missing_ok=True)
    seal_path(folder).unlink(missing_ok=True)
    return notes
