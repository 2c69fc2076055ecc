"""Opening a user's file, or standard input, with the reader that suits it."""

import csv
import gzip
import os
import shutil
import sys
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, cast

import pyarrow as pa

from handtables.annotate.delimited import read_delimited, read_lines
from handtables.annotate.json_lines import read_json, read_json_lines
from handtables.annotate.parquet import read_parquet
from handtables.annotate.source import Batch, Layout, Source, Wanted
from handtables.annotate.text import LINE_LIMIT
from handtables.errors import InputError
from handtables.support.names import unknown


@dataclass(frozen=True)
class Reader:
    read: Callable[[BinaryIO, Layout, Wanted], Source]
    suffixes: tuple[str, ...] = ()
    seeks: bool = False
    # What its library raises for a damaged file.
    faults: tuple[type[Exception], ...] = ()


def _read_workbook(file: BinaryIO, layout: Layout, wanted: Wanted) -> Source:
    from handtables.annotate.workbook import read_workbook  # openpyxl loads slowly

    return read_workbook(file, layout, wanted)


READERS = {
    "csv": Reader(read_delimited),
    "tsv": Reader(read_delimited),
    "lines": Reader(read_lines),
    "jsonl": Reader(read_json_lines, (".jsonl", ".ndjson"), True, (RecursionError, UnicodeError)),
    "json": Reader(read_json, (".json",), True, (RecursionError, UnicodeError)),
    "parquet": Reader(
        read_parquet, (".parquet", ".pq"), True, (pa.ArrowException, OSError, UnicodeError)
    ),
    "xlsx": Reader(
        _read_workbook,
        (".xlsx", ".xlsm", ".xls", ".ods"),
        True,
        # openpyxl has no error of its own: whatever zipfile or the XML parser raises comes out.
        (Exception,),
    ),
}
GZIP_FAULTS = (gzip.BadGzipFile, zlib.error, EOFError)


def file_name(path: Path | None) -> str:
    return "standard input" if path is None else str(path)


def _form(path: Path | None, layout: Layout) -> str:
    if layout.form is None:
        name = path.name.lower().removesuffix(".gz").removesuffix(".zst") if path else ""
        return next((form for form, it in READERS.items() if name.endswith(it.suffixes)), "csv")
    if layout.form.lower() not in READERS:
        raise unknown("input format", layout.form, READERS)
    return layout.form.lower()


@contextmanager
def _naming_the_file(path: Path | None, form: str) -> Iterator[None]:
    faults: tuple[type[Exception], ...] = (*GZIP_FAULTS, *READERS[form].faults)
    try:
        yield
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None
    except faults as error:
        raise InputError(
            f"{file_name(path)} cannot be read as {form} ({str(error).strip()[:200]}). "
            "Save it again in that format, or name its format with --from."
        ) from None


@contextmanager
def open_source(path: Path | None, layout: Layout, wanted: Wanted) -> Iterator[Source]:
    """None is standard input."""
    form = _form(path, layout)
    with ExitStack() as stack, warnings.catch_warnings():
        # Both settings are the whole process's, so they are put back. openpyxl warns of styles and
        # extensions, which are not read.
        warnings.filterwarnings("ignore", module="openpyxl")
        stack.callback(csv.field_size_limit, csv.field_size_limit(2 * LINE_LIMIT + 2))
        file = raw = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        is_zstd = path is not None and path.suffix.lower() == ".zst"
        if is_zstd or (READERS[form].seeks and not raw.seekable()):
            file = cast(BinaryIO, stack.enter_context(tempfile.TemporaryFile()))
            shutil.copyfileobj(pa.CompressedInputStream(raw, "zstd") if is_zstd else raw, file)
            file.seek(0)
            raw = file
        size = os.fstat(raw.fileno()).st_size if raw.seekable() else 0
        if path and path.suffix.lower() == ".gz":
            file = cast(BinaryIO, stack.enter_context(gzip.GzipFile(fileobj=raw)))
        with _naming_the_file(path, form):
            source = READERS[form].read(file, layout, wanted)

        def batches() -> Iterator[Batch]:
            with _naming_the_file(path, form):
                yield from source.batches

        def share_read() -> float | None:
            return source.share_read() or (raw.tell() / size if size else None)

        yield replace(source, batches=batches(), share_read=share_read)
