"""Running SQL on a tables folder."""

import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from handtables.errors import InputError
from handtables.sql.saved_queries import SavedQuery, saved_queries
from handtables.store.connection import open_database
from handtables.store.folder import Folder, Location
from handtables.store.macros import Macro, public_macros
from handtables.support.names import unknown

Rows = Iterator[tuple[Any, ...]]
Result = TypeVar("Result")

# A macro refuses its input through a failing cast (see queries/macros/common.sql).
REFUSAL = re.compile(r"Could not convert string .handtables: (.*). to INT8", re.DOTALL)
NO_COLUMN = "resulted in an empty set of columns"
MISSING = re.compile(r"with name \"?(\w+)\"? does not exist")


# The one function that needs Python. It gives a bad hand's cause as a value, for SQL to raise.
# It calls no inner macro, since the database may be from another release.
WIN_CHANCE = Macro(
    "win_chance",
    "(hand, turn, seen := '', players := 4)",
    "The chance that a real hand wins by self-draw from this turn on, after its best discard. "
    "Needs Python: it exists in handtables.connect() and handtables query.",
    """CREATE MACRO win_chance(hand, turn, seen := '', players := 4) AS list_transform(
        [_solve_hand(hand::VARCHAR, turn::DOUBLE, seen::VARCHAR, players::INTEGER)],
        lambda _one: coalesce(_one.answer, ('handtables: ' || _one.refusal)::TINYINT))[1]""",
)


def _solve_hand(hand: str, turn: float, seen: str, players: int) -> dict[str, object]:
    from handtables.mahjong.chances import win_chance

    try:
        return {"answer": win_chance(hand, turn, seen, players), "refusal": None}
    except InputError as error:
        return {"answer": None, "refusal": str(error)}


def open_connection(tables: Location) -> duckdb.DuckDBPyConnection:
    connection = open_database(Folder.locate(tables))
    connection.create_function(
        "_solve_hand",
        _solve_hand,
        ["VARCHAR", "DOUBLE", "VARCHAR", "INTEGER"],
        "STRUCT(answer DOUBLE, refusal VARCHAR)",
    )
    connection.execute(WIN_CHANCE.sql)
    return connection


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


def _explain(error: duckdb.Error, folder: Folder) -> Exception:
    from handtables.stages import catalog

    if refusal := REFUSAL.search(str(error)):
        return InputError(refusal[1])
    if NO_COLUMN in str(error):
        return InputError(
            "no column has the name that the query looks for. A file's header must be its first "
            "row; `handtables describe NAME` shows the parameters that name its columns."
        )
    missing = MISSING.search(str(error))
    if missing and missing[1] in {*catalog.tables(), *public_macros()}:
        return folder.fault(f"{missing[1]} is not built in {folder.path}")
    return InputError(str(error))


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
def answering(tables: Location) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection whose errors come out as handtables' own."""
    try:
        with open_connection(tables) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _explain(error, Folder.locate(tables)) from error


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
