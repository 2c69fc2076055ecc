"""Opening handtables.duckdb for reading."""

import re
from pathlib import Path

import duckdb

from handtables.errors import TablesError
from handtables.store import manifest, read_lock
from handtables.store.folder import Folder, file_sha256

ALIAS = "handtables"
OWNED = "_handtables_objects"
DISK_FAULT = re.compile("Cannot open file|Could not (write|fsync|truncate)")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def seal_path(folder: Folder) -> Path:
    """The database's checksum. SHA256SUMS leaves it out, since users may add their own tables."""
    return folder.workshop / "database.seal"


def seal_text(folder: Folder, stamp: str) -> str:
    return f"{file_sha256(folder.database)} {stamp}"


def is_sealed(folder: Folder, stamp: str = "") -> bool:
    """Whether the database is byte for byte what a build wrote, from this stamp if one is given."""
    seal = seal_path(folder)
    return seal.is_file() and seal.read_bytes().startswith(seal_text(folder, stamp).encode())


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
