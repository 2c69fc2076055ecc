"""Connections with every table and macro, and their errors in our words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from handtables.errors import InputError
from handtables.sql import python_functions
from handtables.sql.macros import public_macros
from handtables.store.connection import open_database
from handtables.store.folder import Folder, Location
from handtables.support.atomic import scratch_path

# A macro refuses its input through a failing cast (see queries/macros/common.sql).
REFUSAL = re.compile(r"Could not convert string .handtables: (.*). to INT8", re.DOTALL)
VOLATILE = 'Alias "_volatile" referenced'
MISSING = re.compile(r"with name \"?(\w+)\"? does not exist")


def open_connection(tables: Location) -> duckdb.DuckDBPyConnection:
    connection = open_database(Folder.locate(tables))
    python_functions.install(connection)
    return connection


def _explain(error: duckdb.Error, folder: Folder) -> Exception:
    from handtables.stages import catalog

    if refusal := REFUSAL.search(str(error)):
        return InputError(refusal[1])
    if VOLATILE in str(error):
        return InputError(
            "a hand macro cannot take an argument that calls random() or another volatile "
            "function. Compute it first: SELECT shanten(hand) FROM (SELECT ... AS hand)."
        )
    missing = MISSING.search(str(error))
    if missing and missing[1] in {*catalog.tables(), *public_macros()}:
        return folder.fault(f"{missing[1]} is not built in {folder.path}")
    return InputError(str(error))


@contextmanager
def answering(tables: Location) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection whose errors come out as handtables' own."""
    try:
        with scratch_path(Path()) as spill, open_connection(tables) as connection:
            connection.execute("SET temp_directory = ?", [str(spill)])
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _explain(error, Folder.locate(tables)) from error
