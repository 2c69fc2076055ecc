"""One SQLite database, with types, primary keys and indexes."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from handtables.errors import InputError
from handtables.exports.destination import keep_off_tables, needs_force
from handtables.exports.relational import chosen_tables, create_indexes, create_table
from handtables.store import parquet
from handtables.store.atomic import replacing
from handtables.store.folder import Folder
from handtables.store.reading import checked_path
from handtables.store.schema import Table, Type

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"HTBL")
RECEIPT = "_handtables_export"
TYPES = dict.fromkeys(Type, "INTEGER") | {Type.DOUBLE: "REAL", Type.TEXT: "TEXT"}


def _additions(target: Path) -> list[str] | None:
    """What the user has added to an earlier export. None for any other file."""
    address = f"{target.resolve().as_uri()}?immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                return None
            added = database.execute(
                "SELECT name FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' "
                f"EXCEPT SELECT name FROM {RECEIPT}"
            )
            return [name for (name,) in added]
    except sqlite3.DatabaseError:
        return None


def _check_target(target: Path, force: bool) -> None:
    # SQLite would apply the old database's log to the new one.
    for log in (Path(f"{target.resolve()}-{suffix}") for suffix in ("wal", "journal")):
        if log.exists():
            raise InputError(
                f"{log} shows that {target} is in use, or was not closed. Close the program that "
                "uses it, or choose another path."
            )
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not a file, and the sqlite export is one. Name a file.")
    if force or not target.exists() or not target.stat().st_size:
        return
    added = _additions(target)
    if added is None:
        raise needs_force(f"{target} is no earlier export, and would be replaced")
    if added:
        raise needs_force(f"{target} holds your own {', '.join(added)}, which would be lost")


def _copy(database: sqlite3.Connection, table: Table, source: Path) -> None:
    database.execute(f"{create_table(table, TYPES)} WITHOUT ROWID")
    insert = f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})"
    for batch in parquet.batches(source):
        columns = (column.to_numpy(zero_copy_only=False).tolist() for column in batch.columns)
        database.executemany(insert, zip(*columns, strict=True))
    for statement in create_indexes(table):
        database.execute(statement)


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> None:
    keep_off_tables(folder, target)
    _check_target(target, force)
    sources = {table: checked_path(folder, table) for table in chosen_tables(names)}
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(target) as draft, closing(sqlite3.connect(draft)) as database:
            # A draft that fails is thrown away, so it needs no journal.
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
            )
            for table, source in sources.items():
                progress(f"Exporting {table.name}")
                _copy(database, table, source)
            database.execute(f"CREATE TABLE {RECEIPT} (name TEXT NOT NULL)")
            database.execute(f"INSERT INTO {RECEIPT} SELECT name FROM sqlite_master")
            database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error), str(target)) from error
