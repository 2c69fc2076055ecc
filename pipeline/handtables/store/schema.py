"""Declarations. Schemas, checks, comments, exports and the data dictionary derive from these."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

Frames = Mapping[str, "pl.DataFrame"]

CHANCE_DECIMALS = 5
PASSES_DOUBLES = "It passes 2^53: read it as a 64-bit integer, since a double rounds it."


class Type(Enum):
    """The column types that every reader understands: Arrow, DuckDB and Frictionless names."""

    INT8 = ("int8", "TINYINT", "integer")
    INT16 = ("int16", "SMALLINT", "integer")
    INT32 = ("int32", "INTEGER", "integer")
    INT64 = ("int64", "BIGINT", "integer")
    DOUBLE = ("double", "DOUBLE", "number")
    CHANCE = ("decimal32", f"DECIMAL({CHANCE_DECIMALS + 1},{CHANCE_DECIMALS})", "number")
    BOOLEAN = ("bool", "BOOLEAN", "boolean")
    TEXT = ("string", "VARCHAR", "string")

    def __init__(self, arrow: str, sql: str, frictionless: str) -> None:
        self.arrow, self.sql, self.frictionless = arrow, sql, frictionless


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    description: str
    nullable: bool = False


def wide_column(name: str, description: str) -> Column:
    """Whole numbers that R, JavaScript and spreadsheets would round."""
    return Column(name, Type.INT64, f"{description} {PASSES_DOUBLES}")


class Basis(StrEnum):
    """How far a table's figures can be trusted."""

    EXACT = "Exact: nothing in it is sampled or fitted."
    SOLVED = "Solved numerically, from exact counts."
    MEASURED = "Not exact: it rests on games that were measured."


@dataclass(frozen=True)
class Invariant:
    """A fact about a table, and a query that returns the rows that break it.

    The query calls the table `this`, and may also read the tables of its stage and its inputs.
    """

    fact: str
    violations: str


@dataclass(frozen=True)
class Table:
    """Rows are unique in `key` and sorted by it. No column of a stage's table is null."""

    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    invariants: tuple[Invariant, ...] = ()
    # Columns other than the key that users look rows up by; exports index them.
    lookups: tuple[str, ...] = ()
    basis: Basis = Basis.EXACT

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


@dataclass(frozen=True, kw_only=True)
class LargeTable(Table):
    """A table that only its own command builds, in a folder of that name.

    The last column of its key is a run of whole numbers. The earlier ones name its folders.
    """

    command: str
    # What messages call it, if not that.
    title: str = ""
    # The command's option for each partition column.
    options: tuple[str, ...]
    # Raise it when a key or a value changes its meaning. No other change makes a part stale.
    version: int
    # What a look-up of one key must read and decode.
    group_rows: int = 1 << 15

    @property
    def partitions(self) -> tuple[str, ...]:
        return self.key[:-1]


@dataclass(frozen=True)
class Stage:
    """`compute` is pure: the tables of `inputs` by name in, this stage's tables by name out."""

    description: str
    tables: tuple[Table, ...]
    compute: Callable[[Frames], Frames]
    inputs: tuple[Stage, ...] = ()
    # Data files that `compute` depends on, beside its code.
    data: tuple[Path, ...] = ()
    # For `handtables build NAME`. By default, the name of the module that defines `compute`.
    name: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        module = self.compute.__module__ or ""
        object.__setattr__(self, "name", self.name or module.rpartition(".")[2])


def within_unit_interval(*columns: str) -> Invariant:
    outside = " OR ".join(f"{column} NOT BETWEEN 0 AND 1" for column in columns)
    return Invariant("Probabilities lie in [0, 1].", f"FROM this WHERE {outside}")


def binomial_sql(n: str, k: str) -> str:
    """C(n, k) as an exact SQL expression."""
    steps = f"list_transform(range({k} + 1), lambda i: greatest(i, 1)::HUGEINT)[2:]"
    return f"list_reduce({steps}, lambda ways, i: ways * ({n} - i + 1) // i, 1::HUGEINT)"
