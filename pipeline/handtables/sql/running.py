"""Running a query with its parameters."""

import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from handtables.errors import InputError
from handtables.sql.connections import answering
from handtables.sql.saved_queries import SavedQuery, saved_queries
from handtables.store.folder import Location
from handtables.support.names import unknown

Rows = Iterator[tuple[Any, ...]]
Result = TypeVar("Result")


def find_query(text: str) -> SavedQuery:
    """The query that a saved query's name, a .sql file's path or SQL text stands for."""
    if text in saved_queries():
        return saved_queries()[text]
    if text.lower().endswith(".sql") and (Path(text).exists() or " " not in text):
        try:
            return SavedQuery.parse(Path(text).read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError(f"{text} is not UTF-8 text; save it as UTF-8") from None
    if re.fullmatch(r"[\w-]+", text):
        raise unknown("saved query", text, saved_queries())
    return SavedQuery.parse(text)


def _interruptibly(connection: duckdb.DuckDBPyConnection, call: Callable[[], Result]) -> Result:
    """DuckDB misses a Ctrl-C while all its threads work, so this thread only waits for one."""
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(call).result()
        except KeyboardInterrupt:
            connection.interrupt()
            raise


def _fetch(connection: duckdb.DuckDBPyConnection) -> Rows:
    while batch := _interruptibly(connection, partial(connection.fetchmany, 10_000)):
        yield from batch


@contextmanager
def run_query(
    query: SavedQuery, given: Mapping[str, object], tables: Location = None
) -> Iterator[tuple[list[str], Rows]]:
    """The column names and rows of the last statement. Parameters are bound, never pasted."""
    values = {p.name: p.default for p in query.parameters if p.default is not None} | dict(given)
    with answering(tables) as connection:
        statements = connection.extract_statements(query.sql)
        if not statements:
            raise InputError("the query is empty")
        needed = {name for statement in statements for name in statement.named_parameters}
        if unused := sorted(given.keys() - needed):
            if not needed:
                raise InputError(f"the query has no parameter ${unused[0]}, nor any other")
            raise unknown("parameter", unused[0], sorted(needed))
        if lacking := sorted(needed - values.keys()):
            raise InputError(f"the query needs ${lacking[0]}. Pass --param {lacking[0]}=VALUE.")
        for statement in statements:
            bound = {name: values[name] for name in statement.named_parameters}
            _interruptibly(connection, partial(connection.execute, statement, bound))
        yield [column[0] for column in connection.description or ()], _fetch(connection)
