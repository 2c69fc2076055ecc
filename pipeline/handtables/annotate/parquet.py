"""A user's Parquet file. Its columns keep their types."""

from collections.abc import Iterator
from typing import BinaryIO

import polars as pl
import pyarrow.parquet as pq

from handtables.annotate.source import Batch, Layout, Source, Wanted

BATCH_ROWS = 65_536


def read_parquet(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    done = 0

    def batches() -> Iterator[Batch]:
        nonlocal done
        for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
            rows = pl.int_range(done + 1, done + len(batch) + 1, eager=True)
            done += len(batch)
            yield Batch(batch.columns, rows)

    return Source(parquet.schema_arrow, batches(), lambda: done / parquet.metadata.num_rows)
