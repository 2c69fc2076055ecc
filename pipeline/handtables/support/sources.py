"""The source files that a piece of code depends on, so that what it made can be known stale."""

import ast
import hashlib
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from handtables.support import STARTED

PACKAGE = Path(__file__).parents[1]
_NAMES = rb"(?:\((?:#.*\n|[^#)])*\)|.*)"
IMPORT = re.compile(
    rb"^[ \t]*(from (?:handtables|\.)[\w.]* import %b|import .*\bhandtables\b.*)" % _NAMES, re.M
)


def _source(module: str) -> Path | None:
    top, *inner = module.split(".")
    path = PACKAGE.joinpath(*inner)
    files = (path / "__init__.py", path.with_suffix(".py")) if top == PACKAGE.name else ()
    return next(filter(Path.is_file, files), None)


def _imports(text: bytes) -> Iterator[ast.stmt]:
    """Only these lines are parsed, since whole files would add a tenth of a second to a command."""
    for statement in IMPORT.findall(text):
        # A sentence in a docstring can begin like one.
        with suppress(SyntaxError):
            yield from ast.parse(statement).body


@cache
def _imported(file: Path, text: bytes) -> set[Path]:
    found = set()
    for node in _imports(text):
        if isinstance(node, ast.Import):
            found |= {_source(alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            if node.level:
                module = resolve_name(module, ".".join(file.relative_to(PACKAGE.parent).parts[:-1]))
            # A name is a module of that package, or else something that its source defines.
            found |= {_source(f"{module}.{alias.name}") or _source(module) for alias in node.names}
    return {source for source in found if source}


def with_imports(*files: Path) -> set[Path]:
    """These files and every handtables module that they import, directly or not."""
    found, pending = set(), set(files)
    while pending:
        file = pending.pop()
        found.add(file)
        pending |= _imported(file, file.read_bytes()) - found
    return found


def _as_loaded(file: Path) -> bytes:
    """A source that has changed under this process may not be what it runs, and so matches none."""
    text = file.read_bytes()
    has_changed = file.is_relative_to(PACKAGE) and STARTED < file.stat().st_ctime <= time.time()
    return text + repr(STARTED).encode() * has_changed


def digest(files: Iterable[Path]) -> str:
    """Of the contents alone, so that it holds wherever the files lie."""
    each = sorted(hashlib.sha256(_as_loaded(file)).digest() for file in files)
    return hashlib.sha256(b"".join(each)).hexdigest()
