"""Opening handtables.duckdb for reading."""

import re
from pathlib import Path

import duckdb

from handtables.errors import TablesError
from handtables.store import manifest, read_lock
from handtables.store.folder import Folder
from handtables.store.seal import is_sealed

ALIAS = "handtables"
OWNED = "_handtables_objects"
DISK_FAULT = re.compile("Cannot open file|Could not (write|fsync|truncate)")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def is_damage(error: Exception) -> bool:
    """Whether DuckDB failed over a file's contents, not over the disk, the memory or a Ctrl-C."""
    elsewhere = duckdb.InterruptException | duckdb.OutOfMemoryException
    return not isinstance(error, elsewhere) and not DISK_FAULT.search(str(error))


def attach(database: Path, options: str = "READ_ONLY") -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    try:
        connection.execute(f"ATTACH {literal(str(database))} AS {ALIAS} (TYPE duckdb, {options})")
    except duckdb.Error as error:
        connection.close()
        if "Could not set lock" not in str(error) and not isinstance(
            error, duckdb.ResourceInUseException
        ):
            raise
        raise TablesError(
            f"another connection has {database} locked. Close it and try again; connections "
            "opened with -readonly can share the file."
        ) from None
    if options == "READ_ONLY":
        read_lock.hold(connection, database)
    connection.execute(f"SET search_path = 'memory.main,{ALIAS}.main'")
    return connection


def content_digest(connection: duckdb.DuckDBPyConnection, table: str) -> object:
    """Reads every value, so DuckDB checks every block of the table against its checksum."""
    return connection.execute(f"SELECT count(*), sum(hash(*COLUMNS(*))) FROM {table}").fetchall()


def open_database(folder: Folder) -> duckdb.DuckDBPyConnection:
    manifest.read(folder)
    if not folder.database.is_file():
        raise folder.fault(f"{folder.database} is missing")
    try:
        connection = attach(folder.database)
        if not is_sealed(folder):
            listed = f"SELECT name FROM {ALIAS}.{OWNED} WHERE kind = 'TABLE'"
            for (name,) in connection.execute(listed).fetchall():
                content_digest(connection, f"{ALIAS}.{identifier(name)}")
            connection.execute("SELECT count(macro_definition) FROM duckdb_functions()").fetchall()
    except duckdb.Error as error:
        if not is_damage(error):
            raise TablesError(f"cannot read {folder.database}: {error}") from error
        raise folder.fault(f"{folder.database} is damaged or incomplete") from error
    return connection
