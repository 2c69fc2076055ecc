"""Game logs as tables: mjai, and Tenhou's XML and JSON."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from handtables.errors import InputError, LogWarning
from handtables.store.folder import Location, folder_path
from handtables.support.forks import require_polars

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

__all__ = ["read", "schema"]


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    tables: Location = None,
    *,
    on_error: str = "stop",
) -> dict[str, pl.DataFrame]:
    """The tables of the logs in files, folders, archives and SQLite collections, by name.

    A broken log raises `InputError`. With `on_error="keep"` it is left out, and a further table,
    `errors`, has its `source` and `error`. What is skipped or assumed is a `LogWarning`.
    """
    import polars as pl
    import pyarrow as pa
    import pyarrow.compute as pc

    from handtables.logs.intake import Intake
    from handtables.logs.reading import read_all
    from handtables.logs.rows import tables_of
    from handtables.logs.sources import bundles, files_in, logs_in

    def on_broken(source: str, fault: str) -> bool:
        if on_error == "stop":
            raise InputError(f"{source}: {fault}")
        errors.append((source, fault))
        return True

    if on_error not in ("stop", "keep"):
        raise InputError(f"on_error is {on_error!r}; it must be 'stop' or 'keep'")
    require_polars("logs.read")
    errors: list[tuple[str, str]] = []
    files = files_in([paths] if isinstance(paths, str | os.PathLike) else paths)
    logs = (log for file in files for log in logs_in(file, files[file]))
    intake = Intake(folder_path(tables), on_broken)
    batches = intake.batches(map(read_all, bundles(logs)))
    parts: list[dict[str, pa.Table]] = []
    for batch in batches:
        is_kept = ~pc.field("game").isin(pa.array(list(batch.outgrown), pa.string()))
        for part in parts if batch.outgrown else ():
            part |= {name: rows.filter(is_kept) for name, rows in part.items()}
        parts.append(tables_of(batch.games, intake.folder))
    for remark in intake.remarks():
        warnings.warn(remark, LogWarning, stacklevel=2)
    frames = {name: pl.concat(pl.DataFrame(part[name]) for part in parts) for name in parts[0]}
    if on_error == "keep":
        schema = dict.fromkeys(("source", "error"), pl.String)
        frames["errors"] = pl.DataFrame(errors, schema, orient="row")
    return frames


def schema(name: str) -> pa.Schema:
    """One of the tables' columns, as they are stored."""
    from handtables.logs.tables import TABLES
    from handtables.store.parquet import arrow_schema
    from handtables.support.names import unknown

    if name not in TABLES:
        raise unknown("table of logs", name, TABLES)
    return arrow_schema(TABLES[name])
