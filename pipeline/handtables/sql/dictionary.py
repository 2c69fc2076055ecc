"""The data dictionary: every stage, table, macro and saved query, as declared."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from handtables.logs.tables import TABLES as LOG_TABLES
from handtables.sql import python_functions
from handtables.sql.macros import public_macros
from handtables.sql.saved_queries import saved_queries
from handtables.stages import catalog
from handtables.store.schema import LargeTable
from handtables.support.names import unknown
from handtables.support.printing import Row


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


def entries() -> Iterator[Entry]:
    rows: Sequence[Row]
    built = {**catalog.tables(), **catalog.large_tables()}
    for table in (*(built[name] for name in sorted(built)), *LOG_TABLES.values()):
        rows = [(column.name, column.type.sql, column.description) for column in table.columns]
        text = f"{table.description} Key: {', '.join(table.key)}."
        if isinstance(table, LargeTable):
            text += f" It is optional: `handtables {table.command} build` makes it."
        if table.name in LOG_TABLES:
            text += " It is in a folder of imported game logs: pass `--logs DIR`."
        yield Entry("table", table.name, table.name, text, ("column", "type", "meaning"), rows)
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
