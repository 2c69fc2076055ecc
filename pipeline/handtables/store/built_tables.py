"""Reading a built table, once its checksum holds."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from handtables.store import manifest, parquet
from handtables.store.folder import Folder
from handtables.store.large.shelf import Shelf
from handtables.store.schema import LargeTable, Table
from handtables.support.deferred import pl
from handtables.support.forks import require_polars

Arrays = dict[str, NDArray[Any]]


def checked_path(folder: Folder, table: Table) -> Path:
    resource = manifest.read(folder).get(table.name)
    if resource is None:
        raise folder.fault(f"the table {table.name} is not built in {folder.path}")
    if not resource.fits(table):
        raise folder.fault(f"{table.name} in {folder.path} was built by another handtables version")
    if problem := resource.problem(folder):
        raise folder.fault(problem)
    return folder.parquet(table.name)


def scan_table(folder: Folder, table: Table) -> pl.LazyFrame:
    require_polars(f"reading {table.name} as a frame")
    return pl.scan_parquet(checked_path(folder, table), glob=False, hive_partitioning=False)


def scan_large_table(folder: Folder, table: LargeTable) -> pl.LazyFrame:
    require_polars(f"reading {table.name} as a frame")
    schema = pl.DataFrame(parquet.arrow_schema(table).empty_table()).schema
    files = pl.scan_parquet(Shelf(folder, table).files(), glob=False, hive_partitioning=True)
    return files.select(table.column_names).cast(dict(schema))  # type: ignore[arg-type]


def read_table(folder: Folder, table: Table, *columns: str) -> pl.DataFrame:
    """The given columns, or all of them."""
    return scan_table(folder, table).select(columns or pl.all()).collect()


def read_arrays(folder: Folder, table: Table, *columns: str, **wanted: object) -> Arrays:
    """These columns of the rows with the wanted values. No threads, so it works after a fork."""
    rows = parquet.read_columns(checked_path(folder, table), [*{*columns, *wanted}], wanted)
    return {name: parquet.as_array(rows[name]) for name in columns}
