"""A folder of CSV files, with a schema and a load script for PostgreSQL."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pyarrow.csv import CSVWriter

from handtables.exports.destination import export_folder
from handtables.exports.relational import chosen_tables, create_indexes, create_table
from handtables.store import parquet
from handtables.store.built_tables import checked_path
from handtables.store.connection import identifier, literal
from handtables.store.folder import Folder
from handtables.store.schema import Table, Type
from handtables.support.version import VERSION

FORMAT_VERSION = 1
POSTGRESQL_TYPES = {Type.INT8: "SMALLINT", Type.DOUBLE: "DOUBLE PRECISION", Type.TEXT: "TEXT"}


def _file_name(table: Table) -> str:
    return f"{table.name}.csv"


def _statements(table: Table) -> Iterator[str]:
    yield create_table(table, POSTGRESQL_TYPES)
    yield from create_indexes(table)
    yield f"COMMENT ON TABLE {table.name} IS {literal(table.description)}"
    for column in table.columns:
        name = f"{table.name}.{identifier(column.name)}"
        yield f"COMMENT ON COLUMN {name} IS {literal(column.description)}"


def schema(tables: Sequence[Table]) -> str:
    parts = (";\n".join(_statements(table)) + ";\n" for table in tables)
    return "\n".join([f"-- Tables of handtables {VERSION}.\n", *parts])


def _load_script(tables: Sequence[Table]) -> str:
    lines = [
        "-- In this folder, run: psql -d DATABASE -f load.sql",
        r"\set ON_ERROR_STOP on",
        r"\encoding UTF8",
        "BEGIN;",
        r"\ir schema.sql",
        *(rf"\copy {t.name} FROM '{_file_name(t)}' WITH (FORMAT csv, HEADER)" for t in tables),
        *(f"ANALYZE {table.name};" for table in tables),
        "CREATE OR REPLACE FUNCTION handtables_version() RETURNS text LANGUAGE sql",
        f"    AS $$SELECT '{VERSION}'$$;",
        "COMMIT;",
    ]
    return "\n".join(lines) + "\n"


def _copy(table: Table, source: Path, target: Path) -> None:
    # Arrow quotes every string, and PostgreSQL reads a quoted "" as empty text, not as NULL.
    with target.open("wb") as file, CSVWriter(file, parquet.arrow_schema(table)) as writer:
        for batch in parquet.batches(source):
            writer.write_batch(batch)


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> None:
    tables = chosen_tables(folder, names)
    sources = {table: checked_path(folder, table) for table in tables}
    scripts = {"schema.sql": schema(tables), "load.sql": _load_script(tables)}
    files = [*map(_file_name, tables), *scripts]
    with export_folder(folder, target, "csv", FORMAT_VERSION, files, force) as draft:
        for table, source in sources.items():
            progress(f"Exporting {table.name}")
            _copy(table, source, draft / _file_name(table))
        for name, text in scripts.items():
            (draft / name).write_bytes(text.encode())
