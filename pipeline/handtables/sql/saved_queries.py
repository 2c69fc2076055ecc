"""The saved queries of queries/examples.

A file opens with a comment that describes it. A comment line `$name = default: meaning` declares a
parameter; one without `= default` must be given. A query that declares `$file` and reads the table
`file_hands` gets that file's rows from the reader that `annotate` uses.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from handtables.sql.macros import sql_files
from handtables.store.macros import comment_text

PARAMETER = re.compile(r"^-- \$(\w+)(?: = (.*?))?: (.*)\n", re.MULTILINE)
OPENING_COMMENT = re.compile(r"(?:--.*\n)+")


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | None
    description: str


FILE_HANDS = "file_hands"
READER_PARAMETERS = (
    Parameter("notation", "auto", "ids34 or ids136, for tiles written as numbers"),
    Parameter("encoding", "utf-8-sig", "the file's; Japanese Excel saves cp932"),
    Parameter("from", "", "its format, where the suffix does not tell"),
    Parameter("separator", "", "what stands between its cells, where that is not found"),
    Parameter("header_row", "", "its header's row, where that is not found"),
    Parameter("sheet", "", "the sheet of an xlsx file"),
)


@dataclass(frozen=True)
class SavedQuery:
    description: str
    parameters: tuple[Parameter, ...]
    sql: str
    reads_hands: bool = False
    file: Path | None = None

    @staticmethod
    def parse(sql: str, file: Path | None = None) -> "SavedQuery":
        comment = opening[0] if (opening := OPENING_COMMENT.match(sql)) else ""
        parameters = tuple(Parameter(*match.groups()) for match in PARAMETER.finditer(comment))
        declared = {parameter.name for parameter in parameters}
        if reads_hands := "file" in declared and bool(
            re.search(rf"(?i)FROM\s+{FILE_HANDS}\b", sql)
        ):
            parameters += tuple(p for p in READER_PARAMETERS if p.name not in declared)
        description = comment_text(PARAMETER.sub("", comment))
        return SavedQuery(description, parameters, sql, reads_hands, file)


@cache
def saved_queries() -> dict[str, SavedQuery]:
    return {name: SavedQuery.parse(sql) for name, sql in sql_files("examples").items()}
