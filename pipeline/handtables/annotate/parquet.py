"""A user's Parquet file. Its columns keep their types."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from handtables.annotate.source import Batch, Layout, Source, Wanted
from handtables.errors import InputError

BATCH_ROWS = 65_536
# Other programs trust these over the file's own schema, and would not see the new columns.
LISTS_OF_COLUMNS = (
    b"org.apache.spark.sql.parquet.row.metadata",
    b"parquet.avro.schema",
    b"avro.schema",
    b"iceberg.schema",
)


def _opened(file: BinaryIO, unit: str) -> pq.ParquetFile:
    options = {"buffer_size": 1 << 20, "pre_buffer": False}
    return pq.ParquetFile(file, coerce_int96_timestamp_unit=unit, **options)


def _leaves(column: pa.Array) -> Iterator[NDArray[np.int64]]:
    """The timestamps in a column, however deep."""
    if pa.types.is_timestamp(column.type):
        yield column.drop_null().view(pa.int64()).to_numpy()
    elif pa.types.is_struct(column.type):
        for field in column.flatten():
            yield from _leaves(field)
    elif pa.types.is_nested(column.type):
        yield from _leaves(column.values)


def _int96_unit(file: BinaryIO, paths: list[str]) -> str:
    """Nanoseconds wrap round outside the years 1677 to 2262, so they are used only if needed."""
    fine = far = False
    readings = (
        _opened(file, unit).iter_batches(BATCH_ROWS, columns=paths, use_threads=False)
        for unit in ("us", "ns")
    )
    for pair in zip(*readings, strict=True) if paths else ():
        for micro, nano in zip(*(_leaves(batch.to_struct_array()) for batch in pair), strict=True):
            fine |= bool(((nano - 1000 * micro) != 0).any())
            far |= bool((abs(micro) >= np.iinfo(np.int64).max // 1000).any())
    if fine and far:
        raise InputError(
            "its INT96 timestamps have both nanoseconds and years outside 1677 to 2262, which no "
            "other Parquet type holds. Save them as microseconds, or as text."
        )
    return "ns" if fine else "us"


def _schema(parquet: pq.ParquetFile, instants: list[str]) -> pa.Schema:
    # INT96 counts from UTC. Without saying so, Spark would read a time with no zone.
    fields = [
        field.with_type(pa.timestamp(field.type.unit, "UTC"))
        if field.name in instants and pa.types.is_timestamp(field.type)
        else field
        for field in parquet.schema_arrow
    ]
    metadata = parquet.schema_arrow.metadata or {}
    return pa.schema(fields, {k: v for k, v in metadata.items() if k not in LISTS_OF_COLUMNS})


def read_parquet(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    instants = [leaf.path for leaf in _opened(file, "us").schema if leaf.physical_type == "INT96"]
    parquet = _opened(file, _int96_unit(file, instants))
    done = 0

    def batches() -> Iterator[Batch]:
        nonlocal done
        for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
            rows = pl.int_range(done + 1, done + len(batch) + 1, eager=True)
            done += len(batch)
            yield Batch(batch.columns, rows)

    return Source(_schema(parquet, instants), batches(), lambda: done / parquet.metadata.num_rows)
