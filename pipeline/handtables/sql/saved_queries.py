"""The saved queries of queries/examples.

A file opens with a comment that describes it. A comment line `$name = default: meaning` declares a
parameter; one without `= default` must be given.
"""

import re
from dataclasses import dataclass
from functools import cache

from handtables.sql.macros import sql_files
from handtables.store.macros import comment_text

PARAMETER = re.compile(r"^-- \$(\w+)(?: = (.*?))?: (.*)\n", re.MULTILINE)
OPENING_COMMENT = re.compile(r"(?:--.*\n)*")


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | None
    description: str


@dataclass(frozen=True)
class SavedQuery:
    description: str
    parameters: tuple[Parameter, ...]
    sql: str

    @staticmethod
    def parse(sql: str) -> "SavedQuery":
        comment = OPENING_COMMENT.findall(sql)[0]
        parameters = tuple(Parameter(*match.groups()) for match in PARAMETER.finditer(comment))
        return SavedQuery(comment_text(PARAMETER.sub("", comment)), parameters, sql)


@cache
def saved_queries() -> dict[str, SavedQuery]:
    return {name: SavedQuery.parse(sql) for name, sql in sql_files("examples").items()}
