"""The user's rows and their new columns, written as CSV, TSV, JSON Lines, Parquet or xlsx."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from handtables.annotate.cells import as_json, as_text, as_values
from handtables.annotate.source import Batch
from handtables.errors import InputError
from handtables.support.json_text import json_text
from handtables.support.names import unknown
from handtables.support.xlsx import write_xlsx

ROW_GROUP_BYTES = 32 << 20

# The user's rows, and the columns that follow theirs.
Pieces = Iterable[tuple[Batch, list[pa.Array]]]
Writer = Callable[[BinaryIO, pa.Schema, Pieces], None]


def _frame(columns: Iterable[pl.Series]) -> pl.DataFrame:
    # Polars reads some names as patterns, so it never sees the user's.
    return pl.DataFrame({str(index): column for index, column in enumerate(columns)})


def _write_delimited(separator: str, out: BinaryIO, schema: pa.Schema, pieces: Pieces) -> None:
    names = io.StringIO()
    csv.writer(names, delimiter=separator).writerow(schema.names)
    header = names.getvalue().removesuffix("\r\n").encode() + b"\n"
    for batch, added in pieces:
        cells = _frame(map(as_text, batch.columns + added))
        # Polars would write an empty cell as two quotes.
        cells = cells.select(pl.when(pl.all() != "").then(pl.all()))
        # Through a buffer, so that a closed pipe or a full disk raises Python's own error.
        rows = io.BytesIO()
        cells.write_csv(rows, include_header=False, separator=separator)
        out.writelines([header, rows.getvalue()])
        header = b""
    out.write(header)


def _members(names: Sequence[str], columns: Sequence[pa.Array]) -> pl.Series:
    pairs = (pl.lit(f"{json_text(name)}:") + pl.col(str(index)) for index, name in enumerate(names))
    return _frame(map(as_json, columns)).select(pl.concat_str(pairs, separator=",")).to_series()


def _write_json_lines(out: BinaryIO, schema: pa.Schema, pieces: Pieces) -> None:
    for batch, added in pieces:
        if batch.objects is None:
            lines = "{" + _members(schema.names, batch.columns + added)
        else:
            opened = (batch.objects.str.strip_suffix("}") + ",").str.replace(r"^\{\s*,$", "{")
            lines = opened + _members(schema.names[-len(added) :], added)
        out.write((lines + "}\n").str.join("").item().encode())


def _write_parquet(out: BinaryIO, schema: pa.Schema, pieces: Pieces) -> None:
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch, added in pieces:
            # This casts each column to its type in the schema.
            group.append(pa.Table.from_arrays(batch.columns + added, schema=schema))
            size += group[-1].nbytes
            if size >= ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))


def _write_workbook(out: BinaryIO, schema: pa.Schema, pieces: Pieces) -> None:
    batches = (map(as_values, batch.columns + added, schema.types) for batch, added in pieces)
    write_xlsx(schema.names, (row for cells in batches for row in zip(*cells, strict=True)), out)


WRITERS: dict[str, Writer] = {
    "csv": partial(_write_delimited, ","),
    "tsv": partial(_write_delimited, "\t"),
    "jsonl": _write_json_lines,
    "parquet": _write_parquet,
    "xlsx": _write_workbook,
}
NEED_DISTINCT_NAMES = ("jsonl", "parquet")
FORM_BY_SUFFIX = {f".{form}": form for form in WRITERS} | {".ndjson": "jsonl", "": "csv"}


def output_form(path: Path | None, form: str | None) -> str:
    if form is not None:
        if form.lower() not in WRITERS:
            raise unknown("output format", form, WRITERS)
        return form.lower()
    suffix = path.suffix.lower() if path else ""
    if suffix not in FORM_BY_SUFFIX:
        raise InputError(
            f"annotate writes {', '.join(f'.{form}' for form in WRITERS)} files, not {suffix}. "
            "Name one of those, or pass --format."
        )
    return FORM_BY_SUFFIX[suffix]
