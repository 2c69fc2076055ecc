"""Reading a built table, once its checksum holds."""

from pathlib import Path

import polars as pl

from handtables.store import manifest
from handtables.store.folder import Folder
from handtables.store.schema import Table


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
    return pl.scan_parquet(checked_path(folder, table), glob=False, hive_partitioning=False)


def read_table(folder: Folder, table: Table, *columns: str) -> pl.DataFrame:
    """The given columns, or all of them."""
    return scan_table(folder, table).select(columns or pl.all()).collect()
