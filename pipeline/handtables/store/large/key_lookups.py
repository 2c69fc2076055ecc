"""Looking keys up in a large table, and checking its parts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from handtables.errors import TablesError
from handtables.store.large.checked import CheckedFile, DamageError
from handtables.store.large.shelf import FILE_ROWS, Part, Partition, Shelf, file_name
from handtables.store.schema import Type
from handtables.support.jit import in_parallel

Steps = NDArray[Any]


def _steps(column: pa.ChunkedArray, kind: str) -> Steps:
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return np.frombuffer(array.buffers()[1], kind)[array.offset :][: len(array)]


class Reader:
    """Values come as they are stored: a chance is a whole number of its last decimal."""

    def __init__(self, shelf: Shelf, name: str | None = None) -> None:
        """It reads the column of that name, or else the last."""
        self.shelf, self.parts = shelf, shelf.parts()
        *_, column = (own for own in shelf.table.columns if name in (None, own.name))
        self._columns = [column.name]
        self._kind = Type.INT32.arrow if column.type is Type.CHANCE else column.type.arrow

    def missing(self, partition: Partition) -> TablesError:
        """It names the one part only if its neighbours are built."""
        is_begun = any(own[:-1] == partition[:-1] for own in self.parts)
        return self.shelf.not_built(partition if is_begun else partition[:-1] if self.parts else ())

    def part(self, partition: Partition) -> Part:
        if partition not in self.parts:
            raise self.missing(partition)
        return self.parts[partition]

    @contextmanager
    def _opened(self, partition: Partition, number: int) -> Iterator[pq.ParquetFile]:
        with checked_file(self.shelf, partition, self.part(partition), number) as file:
            yield pq.ParquetFile(file, pre_buffer=False)

    def whole_file(self, partition: Partition, number: int) -> Steps:
        with self._opened(partition, number) as file:
            return _steps(file.read(self._columns, use_threads=False).column(0), self._kind)

    def whole_part(self, partition: Partition) -> pa.Table:
        """Every stored column, of a part that has one file."""
        with self._opened(partition, 0) as file:
            return file.read(use_threads=False)

    def take(self, partition: Partition, keys: NDArray[Any]) -> Steps:
        """It reads each row group that holds one of the keys, once."""
        rows, out = keys - self.part(partition).first_key, np.empty(len(keys), self._kind)
        group_rows = self.shelf.table.group_rows
        groups = (rows // group_rows).astype(np.uint16)
        order, counts = np.argsort(groups, kind="stable"), np.bincount(groups)
        ends, wanted = np.cumsum(counts), np.flatnonzero(counts)
        files = wanted // (FILE_ROWS // group_rows)
        numbers = np.unique(files).tolist()

        def read(some: slice) -> None:
            for number in numbers[some]:
                with self._opened(partition, number) as file:
                    for group in wanted[files == number].tolist():
                        at = order[ends[group] - counts[group] : ends[group]]
                        own = group % (FILE_ROWS // group_rows)
                        stored = file.read_row_group(own, self._columns, use_threads=False)
                        out[at] = _steps(stored.column(0), self._kind)[rows[at] % group_rows]

        # Threads pay only for many row groups.
        in_parallel(read, len(numbers), 1 if len(wanted) > 100 else len(numbers) + 1)
        return out


@contextmanager
def checked_file(
    shelf: Shelf, partition: Partition, part: Part, number: int
) -> Iterator[CheckedFile]:
    path = shelf.place(partition) / file_name(number)
    try:
        with CheckedFile(path, part.sizes[number], part.checksums[number]) as file:
            yield file
    except DamageError as damage:
        raise shelf.fault(f"{path} {damage}", partition) from None


def unbuilt(shelf: Shelf, parts: Mapping[Partition, range]) -> dict[Partition, range]:
    """Those that are missing or damaged."""
    built = shelf.parts(mending=True)
    return {p: own for p, own in parts.items() if p not in built or damage(shelf, p, built[p])}


def problems(shelf: Shelf, parts: Mapping[Partition, range]) -> list[str]:
    """What keeps these parts from being whole and sound."""
    built = shelf.parts()
    if any(part not in built for part in parts):
        return ["it is not wholly built"]
    if found := [str(error) for part in parts if (error := damage(shelf, part, built[part]))]:
        return found
    return ["its indices are not this release's"] * any(
        built[p].keys != own for p, own in parts.items()
    )


def damage(shelf: Shelf, partition: Partition, part: Part) -> TablesError | None:
    """Reads every byte of the part."""

    def read(numbers: slice) -> None:
        with checked_file(shelf, partition, part, numbers.start) as file:
            file.read()

    try:
        in_parallel(read, len(part.sizes), 1)
    except TablesError as error:
        return error
    return None
