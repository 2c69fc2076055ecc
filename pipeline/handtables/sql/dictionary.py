"""The data dictionary: every stage, table, macro and saved query, as declared."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO

from handtables.logs.tables import TABLES as LOG_TABLES
from handtables.sql import python_functions
from handtables.sql.macros import public_macros
from handtables.sql.saved_queries import saved_queries
from handtables.stages import catalog
from handtables.store.schema import LargeTable, Table
from handtables.support.names import unknown
from handtables.support.printing import Format, Row, write_rows
from handtables.support.version import VERSION


@dataclass(frozen=True)
class Entry:
    kind: str
    name: str
    title: str
    description: str
    columns: tuple[str, ...]
    rows: Sequence[Row]
    sql: str = ""

    @property
    def summary(self) -> str:
        """The first sentence."""
        return re.split(r"(?<=\.) ", self.description)[0]

    def markdown(self) -> str:
        rows = StringIO()
        if self.rows and self.kind != "macro":
            write_rows(self.columns, self.rows, Format.MARKDOWN, rows)
        table = rows.getvalue().replace("\\`", "`")
        return f"### `{self.title}`\n\n{self.description}\n\n{table}".rstrip()


def _table_entry(table: Table) -> Entry:
    rows = [(column.name, column.type.sql, column.description) for column in table.columns]
    text = f"{table.description} Key: {', '.join(table.key)}. "
    in_logs = "It is in a folder of imported game logs: pass `--logs DIR`."
    text += in_logs if table.name in LOG_TABLES else table.basis
    if isinstance(table, LargeTable):
        text += f" It is optional: `handtables {table.command} build` makes it."
    return Entry("table", table.name, table.name, text, ("column", "type", "meaning"), rows)


def entries() -> Iterator[Entry]:
    rows: Sequence[Row]
    built = {**catalog.tables(), **catalog.large_tables()}
    for table in (*(built[name] for name in sorted(built)), *LOG_TABLES.values()):
        yield _table_entry(table)
    for name, macro in (public_macros() | {m.name: m for m in python_functions.MACROS}).items():
        rows = re.findall(r"(\w+)(?: := ('[^']*'|\w+))?", macro.parameters)
        yield Entry(
            "macro", name, macro.signature, macro.description, ("argument", "default"), rows
        )
    for name, saved in saved_queries().items():
        rows = [
            (p.name, "(required)" if p.default is None else p.default, p.description)
            for p in saved.parameters
        ]
        columns = ("parameter", "default", "meaning")
        yield Entry("query", name, name, saved.description, columns, rows, saved.sql)
    for stage in catalog.stages():
        rows = [(table.name,) for table in stage.tables]
        yield Entry("stage", stage.name, stage.name, stage.description, ("table",), rows)


def find_entry(name: str) -> Entry:
    for entry in entries():
        if entry.name == name.lower():
            return entry
    raise unknown("table, macro, saved query or stage", name, [e.name for e in entries()])


def loading_lines(file: str) -> dict[str, str]:
    """How each tool reads a Parquet file."""
    return {
        "DuckDB": f"FROM '{file}';",
        "pandas": f'import pandas as pd\ntable = pd.read_parquet("{file}")',
        "Polars": f'import polars as pl\ntable = pl.read_parquet("{file}")',
        "R": f'options(arrow.int64_downcast = FALSE)\ntable <- arrow::read_parquet("{file}")',
    }


def readme(tables: Sequence[Table]) -> str:
    """The dictionary of some tables, for a reader who has only their files."""
    lines = loading_lines(f"{tables[0].name}.parquet").items()
    parts = [
        f"# Tables of handtables {VERSION}",
        "Lookup tables for mahjong and poker. Each is a Parquet file, sorted by its key, with no "
        "nulls. `datapackage.json` describes them for programs, and `sha256sum -c SHA256SUMS` "
        "checks them. Nothing of handtables is needed to read one:",
        *(f"{tool}:\n\n```\n{line}\n```" for tool, line in lines),
        "## Tables",
        *(_table_entry(table).markdown() for table in tables),
    ]
    return "\n\n".join(parts) + "\n"
