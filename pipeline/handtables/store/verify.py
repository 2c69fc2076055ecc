"""Checking a tables folder: checksums, schemas, keys, invariants and the database."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import duckdb
import polars as pl
import pyarrow as pa

from handtables.errors import TablesError
from handtables.store import database, manifest, parquet
from handtables.store.connection import (
    ALIAS,
    attach,
    content_digest,
)
from handtables.store.folder import Folder
from handtables.store.schema import Stage, Table
from handtables.store.seal import is_sealed, seal_path
from handtables.support import atomic


@dataclass(frozen=True)
class Finding:
    subject: str
    problems: list[str]


def table_problems(table: Table, contents: dict[str, pa.Table]) -> list[str]:
    """What is wrong with a table's rows. `contents` holds the tables of its stage."""
    rows = contents[table.name]
    if not rows.schema.equals(parquet.arrow_schema(table)):
        return ["its columns are not the declared ones"]
    problems = []
    if not parquet.in_key_order(table, pl.DataFrame(rows.select(table.key))):
        problems.append(f"its rows are not unique and sorted in ({', '.join(table.key)})")
    with duckdb.connect() as connection:
        for name, content in {**contents, "this": rows}.items():
            connection.register(name, content)
        for invariant in table.invariants:
            if connection.execute(f"FROM ({invariant.violations}) LIMIT 1").fetchall():
                problems.append(f"this does not hold: {invariant.fact}")
    return problems


def _check_stage(folder: Folder, stage: Stage, built: manifest.Manifest) -> Iterator[Finding]:
    faults = {
        table.name: built[table.name].problem(folder) if table.name in built else "it is not built"
        for table in stage.tables
    }
    if any(faults.values()):
        yield from (Finding(name, [fault]) for name, fault in faults.items() if fault)
        return
    queries = " ".join(own.violations for table in stage.tables for own in table.invariants)
    read = [table for source in stage.inputs for table in source.tables if table.name in queries]
    unsound = [own.name for own in read if own.name not in built or built[own.name].problem(folder)]
    if unsound:
        cause = f"it cannot be checked without {unsound[0]}"
        yield from (Finding(table.name, [cause]) for table in stage.tables)
        return
    contents = {own.name: parquet.read(folder.parquet(own.name)) for own in (*read, *stage.tables)}
    for table in stage.tables:
        yield Finding(table.name, table_problems(table, contents))


def _database_problems(folder: Folder, built: manifest.Manifest) -> Iterator[str]:
    if not folder.database.is_file():
        yield "it is missing"
        return
    try:
        with attach(folder.database) as connection:
            for name in (name for name in built if not built[name].problem(folder)):
                connection.register("stored", parquet.read(folder.parquet(name)))
                copy = content_digest(connection, f"{ALIAS}.{name}")
                if copy != content_digest(connection, "stored"):
                    yield f"its copy of {name} differs from the Parquet file"
            present = set(connection.execute(database.OBJECTS).fetchall())
            for _, name in sorted(set(database.own_objects(connection)) - present):
                yield f"it lacks {name}"
            changed = seal_path(folder).exists() and not is_sealed(folder)
            if changed and not database.users_objects(connection):
                yield "it has changed since it was built"
    except TablesError as error:
        yield str(error)
    except duckdb.Error:
        yield "it is damaged or incomplete"


def verify(folder: Folder, stages: Sequence[Stage]) -> Iterator[Finding]:
    built = manifest.read(folder)
    for path, text in manifest.render(folder, built, manifest.release(folder)).items():
        yield Finding(path.name, [] if atomic.holds_text(path, text) else ["missing or changed"])
    for stage in stages:
        yield from _check_stage(folder, stage, built)
    yield Finding(folder.database.name, list(_database_problems(folder, built)))
