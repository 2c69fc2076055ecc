"""One SQLite database, with types, primary keys and indexes."""

import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path

from handtables.errors import InputError
from handtables.exports.destination import needs_force
from handtables.exports.relational import chosen_tables, create_indexes, create_table
from handtables.stages import catalog
from handtables.store import parquet
from handtables.store.built_tables import checked_path
from handtables.store.folder import Folder
from handtables.store.outputs import descriptor, keep_off_tables
from handtables.store.schema import Table, Type
from handtables.support.atomic import replacing

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"HTBL")
# In a SQLite file's header: the transactions, the changes of definition, and the application.
HEADER = struct.Struct(">24xI12xI24xI")
TYPES = dict.fromkeys(Type, "INTEGER") | {Type.DOUBLE: "REAL", Type.TEXT: "TEXT"}


def _rows(source: Path) -> Iterator[tuple[object, ...]]:
    for batch in parquet.batches(source):
        columns = (column.to_numpy(zero_copy_only=False).tolist() for column in batch.columns)
        yield from zip(*columns, strict=True)


def _is_untouched(folder: Folder, target: Path, definitions: int) -> bool:
    """Of a file that was written in one go, as a copy of a changed export is too."""
    with closing(sqlite3.connect(f"{target.resolve().as_uri()}?immutable=1", uri=True)) as database:
        objects = database.execute("SELECT tbl_name FROM sqlite_master").fetchall()
        # VACUUM INTO counts one definition more than the original, and a backup counts just one.
        if definitions != len(objects) or {name for (name,) in objects} - catalog.tables().keys():
            return False
        if definitions != 1:
            return True
        table = catalog.table(objects[0][0])
        pairs = zip_longest(
            database.execute(f"SELECT * FROM {table.name}"), _rows(checked_path(folder, table))
        )
        return all(stored == built for stored, built in pairs)


def _check_target(folder: Folder, target: Path, force: bool) -> None:
    # SQLite would apply the old database's log to the new one.
    for log in (Path(f"{target.resolve()}-{suffix}") for suffix in ("wal", "journal")):
        if log.exists():
            raise InputError(
                f"{log} shows that {target} is in use, or was not closed. Close the program that "
                "uses it, or choose another path."
            )
    if descriptor(target) is not None or (target.exists() and not target.is_file()):
        raise InputError(f"{target} is not a file, and the sqlite export is one. Name a file.")
    if force or not target.exists() or not target.stat().st_size:
        return
    with target.open("rb") as file:
        changes, definitions, application = HEADER.unpack(file.read(HEADER.size).ljust(HEADER.size))
    if application != APPLICATION_ID:
        raise needs_force(f"{target} is no earlier export, and would be replaced")
    with suppress(sqlite3.DatabaseError):
        if changes == 1 and _is_untouched(folder, target, definitions):
            return
    raise needs_force(f"{target} is a changed or copied export, and your changes would be lost")


def _copy(database: sqlite3.Connection, table: Table, source: Path) -> None:
    database.execute(f"{create_table(table, TYPES)} WITHOUT ROWID")
    insert = f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})"
    database.executemany(insert, _rows(source))
    for statement in create_indexes(table):
        database.execute(statement)


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> None:
    keep_off_tables(target, folder.path)
    _check_target(folder, target, force)
    sources = {table: checked_path(folder, table) for table in chosen_tables(folder, names)}
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(target) as draft, closing(sqlite3.connect(draft)) as database:
            # A draft that fails is thrown away, so it needs no journal. One transaction writes
            # it all, so that a later change shows in the header.
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
            )
            for table, source in sources.items():
                progress(f"Exporting {table.name}")
                _copy(database, table, source)
            database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error), str(target)) from error
