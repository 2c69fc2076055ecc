"""Connections with every table and macro, and their errors in our words."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from handtables.errors import InputError, TablesError
from handtables.logs.tables import FIRST_TABLES, FORMAT_1_LACKS
from handtables.logs.tables import TABLES as LOG_TABLES
from handtables.sql import python_functions
from handtables.sql.macros import public_macros, sql_files
from handtables.store.connection import identifier, literal, open_database
from handtables.store.folder import Folder, Location
from handtables.store.large.shelf import Shelf
from handtables.store.schema import Table
from handtables.support.atomic import scratch_path

if TYPE_CHECKING:
    from handtables.logs.parts import Part

# A macro refuses its input through a failing cast (see queries/macros/common.sql).
REFUSAL = re.compile(r"(?>.*?Could not convert string .handtables: )(.*). to INT8", re.DOTALL)
VOLATILE = 'Alias "_volatile" referenced'
MISSING = re.compile(r"with name \"?(\w+)\"? does not exist")


def open_connection(tables: Location, logs: Location = None) -> duckdb.DuckDBPyConnection:
    folder = Folder.locate(tables)
    connection = open_database(folder)
    python_functions.install(connection, str(folder.path))
    # The catalog is slow to import, so it is asked only if there is something like a manifest.
    if any(folder.path.glob("*/*.json")):
        _add_large_tables(connection, folder)
    if logs is not None:
        try:
            _add_logs(connection, logs)
        except BaseException:
            connection.close()
            raise
    return connection


def _listed(files: list[Path]) -> str:
    return f"[{', '.join(literal(glob.escape(str(file))) for file in files)}]"


def _nulls(table: Table) -> str:
    return ", ".join(f"NULL::{c.type.sql} AS {identifier(c.name)}" for c in table.columns)


def _rows_of(table: Table, parts: "dict[Part, set[str]]") -> str:
    """Each part comes with its games that do not count."""
    select = f"SELECT {', '.join(map(identifier, table.column_names))} FROM read_parquet"

    def read(*own: "Part") -> str:
        files = _listed([part.file(table.name) for part in own])
        return f"{select}({files}, hive_partitioning = false)"

    whole = [part for part, gone in parts.items() if not gone]
    pieces = [read(*whole) if whole else f"(SELECT {_nulls(table)} LIMIT 0)"]
    for part, gone in ((part, gone) for part, gone in parts.items() if gone):
        pieces.append(f"{read(part)} WHERE game NOT IN ({', '.join(map(literal, gone))})")
    return " UNION ALL ".join(pieces)


def _outdated(location: Location) -> str:
    return f"{location} holds games of format 1, so it lacks {FORMAT_1_LACKS}"


def _refusal(table: Table, location: Location) -> str:
    """A view that fails when it is read, and cannot be planned away."""
    columns = ", ".join(
        f"failed::VARCHAR::{c.type.sql} AS {identifier(c.name)}" for c in table.columns
    )
    failed = f"({literal('handtables: ' + _outdated(location))} || repeat(' ', range))::TINYINT"
    return (
        f"SELECT {columns} FROM (SELECT {failed} AS failed FROM range(1)) WHERE failed IS NOT NULL"
    )


def _add_logs(connection: duckdb.DuckDBPyConnection, location: str | os.PathLike[str]) -> None:
    from handtables.logs.folder import LogsFolder

    parts = LogsFolder.locate(location).checked_parts()
    is_outdated = any(part.is_outdated for part in parts)
    for name, table in LOG_TABLES.items():
        stored = FIRST_TABLES.get(name) if is_outdated else table
        rows = _rows_of(stored, parts) if stored else _refusal(table, location)
        try:
            connection.execute(f"CREATE VIEW {name} AS {rows}")
        except duckdb.Error as error:
            raise TablesError(f"cannot read {location}: {error}") from None
    for view in sql_files("views").values():
        connection.execute(view)


def _add_large_tables(connection: duckdb.DuckDBPyConnection, folder: Folder) -> None:
    """As views. One that cannot be read is left out, and `_explain` says why if it is asked for."""
    from handtables.stages import catalog

    for table in catalog.large_tables().values():
        with suppress(TablesError, duckdb.Error):
            files = _listed(Shelf(folder, table).files())
            columns = ", ".join(map(identifier, table.column_names))
            types = {c.name: c.type.sql for c in table.columns if c.name in table.partitions}
            connection.execute(
                f"CREATE VIEW {table.name} AS SELECT {columns} "
                f"FROM read_parquet({files}, hive_partitioning = true, hive_types = {types})"
            )


def _needs_format_2(error: duckdb.Error, logs: Location) -> bool:
    from handtables.logs.folder import LogsFolder

    first, cause = FIRST_TABLES.values(), str(error).splitlines()[0].lower()
    added = (
        name for own in first for name in LOG_TABLES[own.name].column_names[len(own.columns) :]
    )
    is_missed = " not " in cause and any(f'"{name}"' in cause for name in added)
    return is_missed and any(part.is_outdated for part in LogsFolder.locate(logs or "").parts())


def _explain(error: duckdb.Error, folder: Folder) -> Exception:
    from handtables.stages import catalog

    if refusal := REFUSAL.match(str(error)):
        return InputError(refusal[1])
    if VOLATILE in str(error):
        return InputError(
            "a hand macro cannot take an argument that calls random() or another volatile "
            "function. Compute it first: SELECT shanten(hand) FROM (SELECT ... AS hand)."
        )
    missing = MISSING.search(str(error))
    if missing and missing[1] in {*catalog.tables(), *public_macros()}:
        return folder.fault(f"{missing[1]} is not built in {folder.path}")
    if missing and (large := catalog.large_tables().get(missing[1])):
        shelf = Shelf(folder, large)
        shelf.files()
        return shelf.fault(f"{shelf.path} is damaged")
    if missing and missing[1].lower() in {*LOG_TABLES, *sql_files("views")}:
        return InputError(
            f"there is no table {missing[1]}. For that of game logs, pass --logs DIR, a folder "
            "that `handtables logs import` wrote."
        )
    return InputError(str(error))


@contextmanager
def answering(tables: Location, logs: Location = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection whose errors come out as handtables' own."""
    try:
        with scratch_path(Path()) as spill, open_connection(tables, logs) as connection:
            connection.execute("SET temp_directory = ?", [str(spill)])
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        if logs and _needs_format_2(error, logs):
            raise InputError(f"{str(error).splitlines()[0]} {_outdated(logs)}") from error
        raise _explain(error, Folder.locate(tables)) from error
