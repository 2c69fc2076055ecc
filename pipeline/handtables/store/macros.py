"""The SQL macros of queries/macros. A name that starts with `_` is an inner step."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

DEFINITION = re.compile(
    r"(?P<comment>(?:^--.*\n)+)"
    r"(?P<sql>CREATE MACRO (?P<name>\w+)(?P<parameters>\((?s:.*?)\)) AS(?s:.*?));$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: str
    description: str
    sql: str

    @property
    def is_table(self) -> bool:
        return f"{self.parameters} AS TABLE" in self.sql

    @property
    def kind(self) -> str:
        return "MACRO TABLE" if self.is_table else "MACRO"

    @property
    def signature(self) -> str:
        return self.name + " ".join(self.parameters.split())

    def words(self, followed_by: str = "") -> set[str]:
        code = re.sub(r"--.*|'[^']*'", "", self.sql)
        return set(re.findall(rf"(\w+){followed_by}", code)) - {self.name}


def sql_files(folder: str) -> dict[str, str]:
    """The text of each .sql file in a folder of queries/, by name."""
    found = sorted((files("handtables.queries") / folder).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".sql"): file.read_text(encoding="utf-8")
        for file in found
        if file.name.endswith(".sql")
    }


def comment_text(comment: str) -> str:
    return " ".join(line.removeprefix("--").strip() for line in comment.splitlines())


@cache
def macros() -> dict[str, Macro]:
    return {
        match["name"]: Macro(
            match["name"], match["parameters"], comment_text(match["comment"]), match["sql"]
        )
        for text in sql_files("macros").values()
        for match in DEFINITION.finditer(text)
    }


def public_macros() -> dict[str, Macro]:
    return {name: macro for name, macro in macros().items() if not name.startswith("_")}


def installable(absent_tables: Collection[str]) -> list[Macro]:
    """The macros that can do without these tables, each after those that it calls."""
    calls = {name: sorted(macro.words(r"\(") & macros().keys()) for name, macro in macros().items()}
    found: dict[str, Macro] = {}
    for name in TopologicalSorter(calls).static_order():
        macro = macros()[name]
        if macro.words().isdisjoint(absent_tables) and found.keys() >= set(calls[name]):
            found[name] = macro
    return list(found.values())
