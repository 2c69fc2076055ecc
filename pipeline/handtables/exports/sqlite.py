"""One SQLite database, with types, primary keys and indexes."""

import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path

from handtables.exports.destination import export_file, in_use
from handtables.exports.relational import chosen_tables, create_indexes, create_table
from handtables.stages import catalog
from handtables.store import parquet
from handtables.store.built_tables import checked_path
from handtables.store.folder import Folder
from handtables.store.schema import Table, Type
from handtables.support.version import VERSION

FORMAT_VERSION = 1
VERSION_VIEW = "handtables_version"
APPLICATION_ID = int.from_bytes(b"HTBL")
# In a SQLite file's header: the transactions, the changes of definition, and the application.
HEADER = struct.Struct(">24xI12xI24xI")
TYPES = dict.fromkeys(Type, "INTEGER") | {Type.DOUBLE: "REAL", Type.TEXT: "TEXT"}


def _rows(source: Path) -> Iterator[tuple[object, ...]]:
    for batch in parquet.batches(source):
        columns = (column.to_numpy(zero_copy_only=False).tolist() for column in batch.columns)
        yield from zip(*columns, strict=True)


def _is_untouched(folder: Folder, target: Path) -> bool:
    with target.open("rb") as file:
        changes, definitions, application = HEADER.unpack(file.read(HEADER.size).ljust(HEADER.size))
    # A copy of a changed export was written in one go too.
    if application != APPLICATION_ID or changes != 1:
        return False
    address = f"{target.resolve().as_uri()}?immutable=1"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(address, uri=True)) as database:
        names = [name for (name,) in database.execute("SELECT tbl_name FROM sqlite_master")]
        # VACUUM INTO counts one definition more than the original, and a backup counts just one.
        if definitions != len(names) or {*names} - {*catalog.tables(), VERSION_VIEW}:
            return False
        if definitions != 1:
            return True
        table = catalog.table(names[0])
        pairs = zip_longest(
            database.execute(f"SELECT * FROM {table.name}"), _rows(checked_path(folder, table))
        )
        return all(stored == built for stored, built in pairs)
    return False


def _copy(database: sqlite3.Connection, table: Table, source: Path) -> None:
    database.execute(f"{create_table(table, TYPES)} WITHOUT ROWID")
    insert = f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})"
    database.executemany(insert, _rows(source))
    for statement in create_indexes(table):
        database.execute(statement)


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> None:
    # SQLite would apply the old database's log to the new one.
    for log in (Path(f"{target.resolve()}-{suffix}") for suffix in ("wal", "journal")):
        if log.exists():
            raise in_use(target, log)
    sources = {table: checked_path(folder, table) for table in chosen_tables(folder, names)}
    writing = export_file(folder, target, "sqlite", force, partial(_is_untouched, folder))
    try:
        with writing as draft, closing(sqlite3.connect(draft)) as database:
            # A draft that fails is thrown away, so it needs no journal. One transaction writes
            # it all, so that a later change shows in the header.
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
            )
            for table, source in sources.items():
                progress(f"Exporting {table.name}")
                _copy(database, table, source)
            database.execute(f"CREATE VIEW {VERSION_VIEW} AS SELECT '{VERSION}' AS version")
            database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error), str(target)) from error
