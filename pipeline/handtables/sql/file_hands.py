"""The table `file_hands` of a saved query: `place, hand, mpsz`, and each `$NAME_column` as mpsz."""

import re
from collections.abc import Callable, Mapping
from glob import glob
from pathlib import Path

import polars as pl
import pyarrow as pa

from handtables.annotate.annotation import Job, annotated_rows
from handtables.annotate.annotators import Mahjong
from handtables.annotate.source import Layout
from handtables.errors import InputError
from handtables.store.folder import Location, typed_path
from handtables.support.numbers import whole_number
from handtables.tiles.text.notations import mpsz_column

OPTION = re.compile(r"--([a-z][a-z-]+)(?: ([\d.]*\d|ids\d+|lines|jsonl|utf-8))?")


def _files(name: str) -> list[Path]:
    """A name is a pattern only where no file has it."""
    path = typed_path(name)
    matches = () if path.exists() else sorted(glob(str(path), recursive=True))  # noqa: PTH207
    return list(map(Path, matches)) or [path]


def _number(values: Mapping[str, str], name: str) -> int | None:
    text = values.get(name, "")
    return whole_number(f"${name}", text, 1, 10_000) if text else None


def read_file_hands(
    values: Mapping[str, str], tables: Location, note: Callable[[str], None]
) -> tuple[list[Path], pa.Table]:
    """The files that `$file` stands for, and their rows that have a hand."""
    notation = values["notation"].lower()
    game = Mahjong(notation, _number(values, "players") or 4, tables=tables)
    others = {k.removesuffix("_column"): v for k, v in values.items() if k.endswith("_column")}
    layout = Layout(
        values["from"] or None,
        values["encoding"],
        values["separator"] or None,
        _number(values, "header_row"),
        values["sheet"] or None,
    )
    column = values.get("column", "hand")
    files, frames = _files(values["file"]), []
    for file in files:
        job = Job(file, None, None if column == "hand" else column, others, layout=layout)
        try:
            rows, report = annotated_rows(game, job, "mpsz")
        except InputError as error:
            raise InputError(_as_parameters(str(error))) from None
        for text in report.remarks():
            note(_as_parameters(f"{file}: {text}"))
        rows = rows.drop_nulls("hand")
        tiles = {name: mpsz_column(rows[name], notation)["text"] for name in others}
        place = pl.concat_str(pl.lit(f"{file}, row "), "row")
        frames.append(rows.with_columns(**tiles, place=place).drop("row"))
    return files, pl.concat(frames).to_arrow()


def _as_parameters(advice: str) -> str:
    """The reader's advice names annotate's options, which are parameters here."""

    def parameter(option: re.Match[str]) -> str:
        return f"--param {option[1].replace('-', '_')}={option[2] or 'VALUE'}"

    return OPTION.sub(parameter, advice.replace(", or pass --on-error keep", ""))
