"""Running a query with its parameters."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import duckdb

from handtables.errors import InputError
from handtables.sql.connections import answering
from handtables.sql.saved_queries import FILE_HANDS, SavedQuery, saved_queries
from handtables.store.connection import identifier
from handtables.store.folder import Location
from handtables.store.outputs import keep_off_inputs
from handtables.support.atomic import drafts
from handtables.support.names import unknown

Rows = Iterator[tuple[Any, ...]]
Result = TypeVar("Result")
Bound = dict[str, object]

# Python has no infinite date, no month and no nanosecond, so DuckDB spells these types itself.
PYTHON_TYPES = {r"DATE|TIME\w*(?: WITH TIME ZONE)?|INTERVAL|BLOB|VARIANT": "VARCHAR"}
# Parquet has no wider integers than 64 bits, and DuckDB would write them as doubles.
PARQUET_TYPES = {"U?HUGEINT": "DECIMAL(38,0)", "BIGNUM|BIT": "VARCHAR"}
GIVE_ROWS = {"SELECT", "MULTI", "CALL", "EXECUTE"}
FILES_READ = "SELECT DISTINCT path FROM duckdb_logs_parsed('FileSystem') WHERE op = 'READ'"


def find_query(text: str) -> SavedQuery:
    """The query that a saved query's name, a .sql file's path or SQL text stands for."""
    if text in saved_queries():
        return saved_queries()[text]
    if text.lower().endswith(".sql") and (Path(text).exists() or " " not in text):
        try:
            return SavedQuery.parse(Path(text).read_text(encoding="utf-8-sig"), Path(text))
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


def _fetch(connection: duckdb.DuckDBPyConnection, rows: Rows) -> Rows:
    while batch := _interruptibly(connection, lambda: list(islice(rows, 10_000))):
        yield from batch


def _without_end(sql: str) -> str:
    """A semicolon with a comment after it would stay inside the subquery that a relation makes."""
    text = sql.encode()
    ends = [start for start, _ in duckdb.tokenize(sql) if text[start : start + 1] == b";"]
    return text[: min(ends, default=None)].decode()


def _gives_rows(statement: duckdb.Statement) -> bool:
    return statement.type.name in GIVE_ROWS or "returning" in statement.query.lower()


def _retyped(
    relation: duckdb.DuckDBPyRelation, changes: Mapping[str, str], names: Iterable[str]
) -> duckdb.DuckDBPyRelation:
    """With each type that fits a pattern changed, in lists and structures too."""

    def changed(found: re.Match[str]) -> str:
        return found[1] or next(new for old, new in changes.items() if re.fullmatch(old, found[0]))

    pattern = rf"""("[^"]*"|'[^']*')|\b(?:{"|".join(changes)})(?=[,)\[]|$)"""
    types = list(map(str, relation.types))
    wanted = [re.sub(pattern, changed, kind) for kind in types]
    casts = (
        f"#{at}{f'::{new}' * (new != old)} AS {identifier(name)}"
        for at, (old, new, name) in enumerate(zip(types, wanted, names, strict=False), 1)
    )
    return relation if wanted == types else relation.project(", ".join(casts))


def _result(
    connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement, bound: Bound
) -> tuple[list[str], Rows]:
    if not _gives_rows(statement):
        connection.execute(statement, bound)
        return [column[0] for column in connection.description or ()], iter(connection.fetchall())
    relation = connection.sql(_without_end(statement.query), params=bound or None)
    if relation is None:
        return [], iter(())
    return relation.columns, _retyped(
        relation, PYTHON_TYPES, (f"c{n}" for n in count())
    ).iter_rows()


def _save(
    file: Path, connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement, bound: Bound
) -> None:
    sql = _without_end(statement.query)
    relation = connection.sql(sql, params=bound or None) if _gives_rows(statement) else None
    if relation is None:
        raise InputError("the last statement gives no rows to write as Parquet; end with a SELECT")
    for name, times in Counter(map(str.lower, relation.columns)).items():
        if times > 1:
            raise InputError(f"two columns are called {name}; Parquet needs one renamed, with AS")
    try:
        _retyped(relation, PARQUET_TYPES, relation.columns).write_parquet(
            str(file), compression="zstd"
        )
    except duckdb.ConversionException as error:
        if "DECIMAL(38,0)" not in str(error):
            raise
        cause = str(error).splitlines()[0]
        raise InputError(f"{cause}. Parquet holds 38 digits; cast more to VARCHAR.") from None


def _values(query: SavedQuery, given: Mapping[str, object], needed: set[str]) -> dict[str, object]:
    values = {p.name: p.default for p in query.parameters if p.default is not None} | dict(given)
    needed = needed | {p.name for p in query.parameters if query.reads_hands}
    if unused := sorted(given.keys() - needed):
        if not needed:
            raise InputError(f"the query has no parameter ${unused[0]}, nor any other")
        raise unknown("parameter", unused[0], sorted(needed))
    if lacking := sorted(needed - values.keys()):
        raise InputError(f"the query needs ${lacking[0]}. Pass --param {lacking[0]}=VALUE.")
    return values


@contextmanager
def _last_statement(
    query: SavedQuery,
    given: Mapping[str, object],
    tables: Location,
    output: Path | None,
    note: Callable[[str], None],
    logs: Location,
) -> Iterator[tuple[duckdb.DuckDBPyConnection, duckdb.Statement, Bound]]:
    """Ready to run, after those before it. If `output` was read, the block ends in an error."""
    read = [query.file] if query.file else []
    with answering(tables, logs) as connection:
        statements = connection.extract_statements(query.sql)
        if not statements:
            raise InputError("the query is empty")
        values = _values(query, given, {name for s in statements for name in s.named_parameters})
        if query.reads_hands:
            from handtables.sql.file_hands import read_file_hands

            files, hands = read_file_hands({k: str(v) for k, v in values.items()}, tables, note)
            connection.register(FILE_HANDS, hands)
            read += files
        keep_off_inputs(output, read)
        # Only DuckDB knows which files the SQL's names and patterns stand for.
        is_watched = output is not None and output.is_file()
        if is_watched:
            connection.execute("CALL enable_logging('FileSystem')")
        *earlier, last = [
            (s, {name: values[name] for name in s.named_parameters}) for s in statements
        ]
        for statement in earlier:
            _interruptibly(connection, partial(connection.execute, *statement))
        yield connection, *last
        if is_watched:
            keep_off_inputs(output, [Path(p) for (p,) in connection.execute(FILES_READ).fetchall()])


@contextmanager
def run_query(
    query: SavedQuery,
    given: Mapping[str, object],
    tables: Location = None,
    output: Path | None = None,
    note: Callable[[str], None] = lambda _: None,
    logs: Location = None,
) -> Iterator[tuple[list[str], Rows]]:
    """The column names and rows of the last statement. Parameters are bound, never pasted.

    If the query has read the file `output`, the block ends in an error.
    """
    with _last_statement(query, given, tables, output, note, logs) as last:
        names, rows = _interruptibly(last[0], partial(_result, *last))
        yield names, _fetch(last[0], rows)


def write_parquet(
    out: BinaryIO,
    query: SavedQuery,
    given: Mapping[str, object],
    tables: Location,
    output: Path | None,
    note: Callable[[str], None],
    logs: Location,
) -> None:
    """The same rows with their own types. DuckDB writes only to a path, and `out` may be a pipe."""
    with drafts(Path(tempfile.gettempdir())) as folder:
        file = folder / "answer.parquet"
        with _last_statement(query, given, tables, output, note, logs) as last:
            _interruptibly(last[0], partial(_save, file, *last))
        with file.open("rb") as saved:
            shutil.copyfileobj(saved, out)
