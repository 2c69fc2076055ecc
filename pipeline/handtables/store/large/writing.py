"""Adding parts to a large table, and removing it. The other tables' lock is never taken."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from handtables.errors import TablesError
from handtables.store import parquet
from handtables.store.folder import Folder
from handtables.store.large.checked import checksums
from handtables.store.large.shelf import FILES, Part, Partition, Shelf, file_keys, file_name
from handtables.store.locking import Progress, exclusive
from handtables.store.schema import LargeTable
from handtables.support import atomic, room
from handtables.support.jit import cores
from handtables.support.printing import size_text

# The stored values of consecutive keys: one column, or several.
Stored = NDArray[Any] | tuple[NDArray[Any], ...]
Values = Callable[[range], Stored]


def _encoded(table: LargeTable, keys: range, stored: Stored) -> memoryview:
    schema = parquet.arrow_schema(table)
    for _ in table.partitions:
        schema = schema.remove(0)
    (_, *fields), columns = schema, stored if isinstance(stored, tuple) else (stored,)
    texts = [field.name for field in schema if pa.types.is_string(field.type)]
    values = (
        pa.array(column, field.type)
        if field.name in texts
        else pa.Array.from_buffers(field.type, len(keys), [None, pa.py_buffer(column)])
        for field, column in zip(fields, columns, strict=True)
    )
    whole = [
        field.name
        for field in schema
        if not pa.types.is_floating(field.type) and field.name not in texts
    ]
    out = pa.BufferOutputStream()
    pq.write_table(
        pa.table([np.arange(keys.start, keys.stop, dtype=np.int32), *values], schema=schema),
        out,
        row_group_size=table.group_rows,
        write_batch_size=table.group_rows,
        # Every reader has this encoding. Compressing the values after it would save only 2%.
        use_dictionary=False,
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        compression=dict.fromkeys(schema.names, "zstd") | dict.fromkeys(whole[1:], "none"),
        store_decimal_as_integer=True,
        write_statistics=whole[:1] + texts,
    )
    return memoryview(out.getvalue())


def _clear(shelf: Shelf, place: Path) -> None:
    """Remove a part's files, and the folders that this empties."""
    for file in place.glob(FILES):
        file.unlink()
    with suppress(OSError):
        for folder in (place, *place.parents)[: len(shelf.table.partitions)]:
            folder.rmdir()


class Writer:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self.parts = shelf, shelf.parts(mending=True)

    def publish(self, partition: Partition, keys: range, values: Values) -> None:
        """The part counts as built only when all its files are in place."""
        with atomic.drafts(self.shelf.workshop) as draft:

            def write(number: int, own: range) -> tuple[int, str]:
                data = _encoded(self.shelf.table, own, values(own))
                with (draft / file_name(number)).open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                return len(data), checksums(data)

            # One thread more than cores, to work while another waits for the disk.
            with ThreadPoolExecutor(cores() + 1) as pool:
                files = file_keys(keys)
                sizes, sums = zip(*pool.map(write, range(len(files)), files), strict=True)
            place = self.shelf.place(partition)
            place.mkdir(parents=True, exist_ok=True)
            for file in draft.iterdir():
                file.replace(place / file.name)
        self.parts[partition] = Part(keys.start, len(keys), list(sizes), list(sums))
        self.shelf.record(self.parts)


def require_room(shelf: Shelf, disk: int, memory: int) -> None:
    for needed, free, what in (
        (disk, room.free_disk(shelf.path), f"disk in {shelf.path}"),
        (memory * bool(disk), room.free_memory(), "memory"),
    ):
        if needed > free:
            sizes = f"{size_text(needed)} of {what}, and {size_text(free)} is free"
            raise TablesError(f"these tables need about {sizes}. Make room, and build again.")


@contextmanager
def writing(shelf: Shelf, progress: Progress) -> Iterator[Writer]:
    with exclusive(Folder(shelf.path), progress):
        yield Writer(shelf)


def remove(shelf: Shelf, progress: Progress) -> int:
    """Remove what builds wrote and nothing else. Returns the bytes freed."""
    if not shelf.path.is_dir():
        return 0
    with exclusive(Folder(shelf.path), progress):
        # The manifest goes first, so that what is left is never taken for built.
        shelf.manifest.unlink(missing_ok=True)
        files = list(shelf.path.glob(shelf.pattern))
        freed = sum(file.stat().st_size for file in files)
        for place in {file.parent for file in files}:
            _clear(shelf, place)
    shutil.rmtree(shelf.workshop, ignore_errors=True)
    with suppress(OSError):
        shelf.path.rmdir()
    return freed
