"""The source files that a piece of code depends on, so that what it made can be known stale."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def _source(module: str) -> Path | None:
    top, *inner = module.split(".")
    path = PACKAGE.joinpath(*inner)
    files = (path / "__init__.py", path.with_suffix(".py")) if top == PACKAGE.name else ()
    return next(filter(Path.is_file, files), None)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without the time that expressions take."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def _imported(file: Path, text: bytes) -> set[Path]:
    found = set()
    for node in _statements(ast.parse(text)):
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


def digest(files: Iterable[Path]) -> str:
    """Of the contents alone, so that it holds wherever the files lie."""
    each = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(each)).hexdigest()
