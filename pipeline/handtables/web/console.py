"""What the SQL console knows: its macros, what each name needs, and the saved queries."""

import re
from collections.abc import Iterator, Sequence

from handtables.logs.tables import TABLES as LOG_TABLES
from handtables.sql import python_functions
from handtables.sql.macros import macros, sql_files
from handtables.sql.saved_queries import PARAMETER, SavedQuery, saved_queries
from handtables.stages import catalog
from handtables.store.connection import OWNED, literal
from handtables.store.macros import Macro, installable, needs_of, words_of
from handtables.store.schema import Table

FIRST_QUERIES = {
    "discards": "FROM discards('23577m2468p45788s')",
    "shanten": "SELECT shanten('1112345678999m') AS shanten, ukeire('1112345678999m') AS ukeire",
    "holdem_starting_hands": "FROM holdem_starting_hands ORDER BY equity DESC",
}


def _with_defaults(query: SavedQuery) -> str:
    defaults = {own.name: literal(own.default or "") for own in query.parameters}
    return re.sub(
        r"--.*|\$(\w+)", lambda at: defaults.get(at[1], at[0]), PARAMETER.sub("", query.sql)
    )


def _queries(absent: set[str]) -> Iterator[tuple[str, str]]:
    """Those that need no file, and none of the absent names."""
    saved = {
        name: _with_defaults(query)
        for name, query in saved_queries().items()
        if all(own.default is not None for own in query.parameters)
    }
    for name, sql in (FIRST_QUERIES | saved).items():
        if words_of(sql).isdisjoint(absent):
            yield name, sql


def _lacking(tables: Sequence[Table]) -> set[str]:
    return {*catalog.tables(), *catalog.large_tables()} - {table.name for table in tables}


def listed_macros(tables: Sequence[Table]) -> list[Macro]:
    public = (macro for macro in installable(macros(), _lacking(tables)) if macro.name[0] != "_")
    return sorted(public, key=lambda macro: macro.name)


def contents(tables: Sequence[Table]) -> dict[str, object]:
    held, lacking = [table.name for table in tables], _lacking(tables)
    served = {macro.name: macro for macro in installable(macros(), lacking)}
    every_macro = (*macros(), *python_functions.MACROS)
    absent = lacking | {own.name for own in every_macro if own.name[0] != "_"} - served.keys()
    needs = {name: needs_of([name], list(served.values()), held) for name in (*held, *served)}
    return {
        "owned": OWNED,
        "tables": held,
        "macros": {name: macro.sql for name, macro in served.items()},
        "needs": {
            name: {"tables": own_tables, "macros": [macro.name for macro in own_macros]}
            for name, (own_tables, own_macros) in needs.items()
        },
        "absent": sorted(absent),
        "queries": dict(_queries(absent | {*LOG_TABLES, *sql_files("views")})),
    }
