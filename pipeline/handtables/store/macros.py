"""What a SQL macro is, and which macros a set of tables can serve."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

import duckdb

from handtables.errors import InputError

DEFINITION = re.compile(
    r"(?P<comment>(?:^--.*\n)*)"
    r"^(?P<sql>CREATE\s+(?:OR\s+REPLACE\s+)?(?:MACRO|FUNCTION)\s+(?P<name>\w+)\s*"
    r"(?P<parameters>\((?s:.*?)\))\s*AS(?P<table>\s+TABLE\b)?(?s:.*))",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Macro:
    """A name that starts with `_` is an inner step."""

    name: str
    parameters: str
    description: str
    sql: str
    kind: str = "MACRO"

    @property
    def signature(self) -> str:
        return self.name + " ".join(self.parameters.split())

    def words(self, followed_by: str = "") -> set[str]:
        return words_of(self.sql, followed_by) - {self.name}


def words_of(sql: str, followed_by: str = "") -> set[str]:
    code = re.sub(r"--.*|'[^']*'", "", sql)
    return set(re.findall(rf"(\w+){followed_by}", code))


def comment_text(comment: str) -> str:
    return " ".join(line.removeprefix("--").strip() for line in comment.splitlines())


def parse_macros(text: str, place: str) -> Iterator[Macro]:
    """Each statement must be a macro, under the comment that describes it."""
    try:
        statements = duckdb.extract_statements(text)
    except duckdb.Error as error:
        raise InputError(f"{place}: {error}") from None
    for number, statement in enumerate(statements, 1):
        found = DEFINITION.search(statement.query)
        if not found:
            raise InputError(f"{place}: statement {number} is not `CREATE MACRO name(...) AS ...`")
        if not found["comment"]:
            raise InputError(f"{place}: {found['name']} needs a -- comment on the line above it")
        kind = "MACRO TABLE" if found["table"] else "MACRO"
        description = comment_text(found["comment"])
        yield Macro(found["name"], found["parameters"], description, found["sql"].strip(), kind)


def inner_view(table: str) -> str:
    """The name by which macros read a table, so that a user's own cannot stand in for it."""
    return f"_{table}"


def installable(macros: Sequence[Macro], absent_tables: Collection[str]) -> list[Macro]:
    """The macros that can do without these tables, each after those that it calls."""
    absent = {*absent_tables, *map(inner_view, absent_tables)}
    named = {macro.name: macro for macro in macros}
    calls = {name: sorted(macro.words(r"\(") & named.keys()) for name, macro in named.items()}
    found: dict[str, Macro] = {}
    for name in TopologicalSorter(calls).static_order():
        if named[name].words().isdisjoint(absent) and found.keys() >= set(calls[name]):
            found[name] = named[name]
    return list(found.values())


def needs_of(
    names: Collection[str], macros: Sequence[Macro], tables: Sequence[str]
) -> tuple[list[str], list[Macro]]:
    """The tables and macros that these names stand for or need. `macros` are in their order."""
    called, words = set(names), set(names)
    for macro in reversed(macros):
        if macro.name in called:
            called |= macro.words(r"\(")
            words |= macro.words()
    read = [table for table in tables if table in words or inner_view(table) in words]
    return read, [macro for macro in macros if macro.name in called]
