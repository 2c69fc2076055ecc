"""Exact lookup tables for mahjong and poker.

`connect` and `scan` open the tables. `handtables.mahjong` and `handtables.poker` answer hands.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from handtables.errors import (
    HandError,
    HandtablesError,
    InputError,
    LogWarning,
    PaytableWarning,
    TablesError,
)

# It must be there before a fork, to see what the parent was doing.
from handtables.support import forks  # noqa: F401
from handtables.support.version import VERSION

if TYPE_CHECKING:
    import duckdb
    import polars as pl

    from handtables.store.folder import Location

__version__ = VERSION
__all__ = [
    "HandError",
    "HandtablesError",
    "InputError",
    "LogWarning",
    "PaytableWarning",
    "TablesError",
    "connect",
    "scan",
]


def connect(tables: Location = None, logs: Location = None) -> duckdb.DuckDBPyConnection:
    """An in-memory DuckDB connection with every table and macro attached, read-only.

    `logs` is a folder that `handtables logs import` wrote; its tables are added as views.
    """
    from handtables.sql.connections import open_connection

    return open_connection(tables, logs)


def scan(name: str, tables: Location = None) -> pl.LazyFrame:
    """One table as a Polars LazyFrame."""
    from handtables.stages import catalog
    from handtables.store.built_tables import scan_large_table, scan_table
    from handtables.store.folder import Folder

    if large := catalog.large_tables().get(name):
        return scan_large_table(Folder.locate(tables), large)
    return scan_table(Folder.locate(tables), catalog.table(name))
