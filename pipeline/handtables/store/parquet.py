"""Holding a frame to its declaration and writing it, with the same bytes every time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from handtables.store.schema import CHANCE_DECIMALS, Table, Type
from handtables.support.deferred import pc, pl

# A remote look-up by key reads the footer and one row group, and should stay under 500 kB.
GROUP_BYTES, MOST_GROUP_ROWS, SAMPLES = 300_000, 1 << 19, 16
BATCH_ROWS = 1 << 14
WRITER = f"pyarrow {pa.__version__}"


def arrow_type(kind: Type) -> pa.DataType:
    if kind is Type.CHANCE:
        return pa.decimal32(CHANCE_DECIMALS + 1, CHANCE_DECIMALS)
    return pa.type_for_alias(kind.arrow)


def arrow_schema(table: Table) -> pa.Schema:
    fields = [
        pa.field(
            column.name,
            arrow_type(column.type),
            nullable=column.nullable,
            metadata={"description": column.description},
        )
        for column in table.columns
    ]
    return pa.schema(fields, metadata={"description": table.description})


def in_key_order(table: Table, frame: pl.DataFrame) -> bool:
    """Whether each row's key is greater than the one before, which makes the keys unique too."""
    rises = pl.lit(False)
    for name in reversed(table.key):
        value, before = pl.col(name).slice(1), pl.col(name).head(frame.height - 1)
        rises = (value > before) | ((value == before) & rises)
    return frame.height < 2 or bool(frame.select(rises.all()).item())


def conform(table: Table, frame: pl.DataFrame) -> pa.Table:
    """Sort and type a stage's frame. A frame that does not fit is a bug in the stage."""
    if sorted(frame.columns) != sorted(table.column_names):
        raise ValueError(f"{table.name} declares {table.column_names} but has {frame.columns}")
    if any(column.has_nulls() for column in frame):
        raise ValueError(f"{table.name} has a null")
    if not in_key_order(table, frame):
        frame = frame.sort(table.key)
        if not in_key_order(table, frame):
            raise ValueError(f"{table.name} repeats a key {table.key}")
    # One chunk, because page boundaries follow chunks and chunks follow the number of threads.
    return frame.select(table.column_names).rechunk().to_arrow().cast(arrow_schema(table))


def _write_groups(table: Table, groups: Iterable[pa.Table], file: BinaryIO) -> None:
    # A dictionary pays for few values that repeat. Among many, zstd finds more in whole pages.
    unique = {*table.lookups, *(table.key if len(table.key) == 1 else ())}
    repeating = [
        column.name
        for column in table.columns
        if column.name not in unique and column.type in (Type.TEXT, Type.INT8, Type.INT16)
    ]
    with pq.ParquetWriter(
        file,
        arrow_schema(table),
        compression="zstd",
        compression_level=3,
        max_rows_per_page=MOST_GROUP_ROWS,
        use_dictionary=repeating,
        write_statistics=list(table.key),
        write_page_index=True,
    ) as writer:
        for rows in groups:
            writer.write_table(rows, MOST_GROUP_ROWS)


def _rows_in_a_group(table: Table, rows: pa.Table) -> int:
    """As many as fill `GROUP_BYTES` where the table compresses worst, among a few samples."""

    def size(sample: pa.Table) -> int:
        _write_groups(table, [sample], written := BytesIO())
        return written.tell()

    starts = range(0, max(len(rows), 1), max(len(rows) // SAMPLES, BATCH_ROWS))
    worst = max(size(rows.slice(start, BATCH_ROWS)) for start in starts)
    return min(BATCH_ROWS * GROUP_BYTES // worst, MOST_GROUP_ROWS)


def _groups(rows: pa.Table, key: Sequence[str], most: int) -> Iterator[pa.Table]:
    """Cut where the earliest column of the key changes, so that only one group can hold a key."""
    if len(rows) <= most:
        yield rows
        return
    ends = np.from_dlpack(pc.run_end_encode(rows[key[0]].chunk(0)).run_ends)
    start = 0
    while start < len(rows):
        first, last = np.searchsorted(ends, [start, start + most], side="right")
        end = int(ends[max(first, last - 1)])
        yield from _groups(rows.slice(start, end - start), key[1:], most)
        start = end


def write(table: Table, frame: pl.DataFrame, path: Path) -> None:
    rows = conform(table, frame)
    with path.open("wb") as file:
        _write_groups(table, _groups(rows, table.key, _rows_in_a_group(table, rows)), file)


@contextmanager
def opened(path: Path, **options: object) -> Iterator[pq.ParquetFile]:
    """Through Arrow's own file, never Python's.

    Arrow's threads may let go of what they read after Python has begun to exit. If that is a
    Python object, they wait for the interpreter, and on Python 3.14 the process never ends.
    """
    with pa.OSFile(os.fsencode(path)) as file:
        yield pq.ParquetFile(file, **options)


def read(path: Path) -> pa.Table:
    with opened(path) as stored:
        return stored.read()


def read_columns(path: Path, columns: Sequence[str], wanted: Mapping[str, object]) -> pa.Table:
    """Of the rows with the wanted values; a range stands for any number in it."""
    with opened(path) as stored:
        parts = []
        for group in range(stored.num_row_groups):
            if all(_may_hold(stored, group, *pair) for pair in wanted.items()):
                rows = stored.read_row_group(group, columns, use_threads=False)
                for name, value in wanted.items():
                    rows = rows.filter(_matches(rows[name], value))
                parts.append(rows)
        return pa.concat_tables(parts or [stored.schema_arrow.empty_table().select(columns)])


def as_array(column: pa.ChunkedArray) -> NDArray[Any]:
    # `to_numpy` loads pandas where that is installed, which takes longer than the reading.
    if pa.types.is_integer(column.type) and column.num_chunks:
        return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks])
    return np.asarray(column.to_numpy())


def _may_hold(stored: pq.ParquetFile, group: int, name: str, value: object) -> bool:
    found = stored.metadata.row_group(group).column(stored.schema.names.index(name)).statistics
    if not (found and isinstance(value, range)):
        return True
    return bool(found.min < value.stop and found.max >= value.start)


def _matches(column: pa.ChunkedArray, value: object) -> pa.ChunkedArray:
    if isinstance(value, range):
        return pc.and_(pc.greater_equal(column, value.start), pc.less(column, value.stop))
    return pc.equal(column, value)


def is_foreign(path: Path) -> bool:
    """Whether this is a sound Parquet file without the description that we write into each."""
    try:
        with opened(path) as stored:
            return b"description" not in (stored.metadata.metadata or {})
    except (OSError, pa.ArrowException):
        return False


def batches(path: Path) -> Iterator[pa.RecordBatch]:
    """A file's rows, a few at a time."""
    with opened(path) as stored:
        yield from stored.iter_batches(BATCH_ROWS, use_threads=False)
