"""Opening handtables.duckdb for reading."""

from pathlib import Path

import duckdb

from handtables.errors import TablesError
from handtables.store import manifest
from handtables.store.folder import Folder, file_sha256

ALIAS = "handtables"
OWNED = "_handtables_objects"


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


def attach(database: Path) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    try:
        connection.execute(f"ATTACH {literal(str(database))} AS {ALIAS} (TYPE duckdb, READ_ONLY)")
    except duckdb.Error as error:
        if "Could not set lock" not in str(error) and not isinstance(
            error, duckdb.ResourceInUseException
        ):
            raise
        raise TablesError(
            f"another connection has {database} open for writing. Close it, or open it with "
            "-readonly, and try again."
        ) from None
    connection.execute(f"SET search_path = 'memory.main,{ALIAS}.main'")
    return connection


def content_digest(connection: duckdb.DuckDBPyConnection, table: str) -> object:
    """Reads every value, so DuckDB checks every block of the table against its checksum."""
    return connection.execute(f"SELECT count(*), sum(hash(*COLUMNS(*))) FROM {table}").fetchall()


def open_database(folder: Folder) -> duckdb.DuckDBPyConnection:
    built = manifest.read(folder)
    if not folder.database.is_file():
        raise folder.fault(f"{folder.database} is missing")
    try:
        connection = attach(folder.database)
        if not is_sealed(folder):
            for name in built:
                content_digest(connection, f"{ALIAS}.{identifier(name)}")
            connection.execute("SELECT count(macro_definition) FROM duckdb_functions()").fetchall()
    except duckdb.Error as error:
        raise folder.fault(f"{folder.database} is damaged or incomplete") from error
    return connection
