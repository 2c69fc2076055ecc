"""What every reader is asked for, and what it gives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl
import pyarrow as pa

from handtables.errors import InputError

# As many as a spreadsheet has.
COLUMN_LIMIT = 16_384


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. What is None is worked out from the file."""

    form: str | None = None
    encoding: str = "utf-8-sig"
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Wanted:
    """The hands to look for: in `column`, else under one of the usual names."""

    column: str | None
    usual_names: tuple[str, ...]
    has_a_hand: Callable[[list[str]], bool]


@dataclass(frozen=True)
class Batch:
    """Some of the user's rows. Columns go by position, since names may repeat or be empty."""

    columns: list[pa.Array]
    # The numbers that a spreadsheet or an editor shows.
    rows: pl.Series
    # JSON Lines keeps its lines, to write them back as they were.
    objects: pl.Series | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def slice(self, start: int, length: int) -> "Batch":
        objects = None if self.objects is None else self.objects.slice(start, length)
        columns = [column.slice(start, length) for column in self.columns]
        return Batch(columns, self.rows.slice(start, length), objects)


@dataclass
class Source:
    """An open file. A column may arrive as text that spells a value of its type in `schema`."""

    schema: pa.Schema
    batches: Iterator[Batch]
    # The share of the file that has been read, if that is known.
    share_read: Callable[[], float | None] = lambda: None
    notes: list[str] = field(default_factory=list)
    headerless: bool = False
    # Whether each line was taken for one hand without the user saying so.
    may_hold_more: bool = False


def check_width(width: int) -> None:
    if width > COLUMN_LIMIT:
        raise InputError(f"there are over {COLUMN_LIMIT:,} columns. Keep the ones that you need.")


def is_empty(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()
