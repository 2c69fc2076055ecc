"""A stage's fingerprint changes when its code, its inputs or the writer's settings do."""

import hashlib
import re
from functools import cache
from pathlib import Path

from handtables.store import parquet
from handtables.store.manifest import FORMAT_VERSION
from handtables.store.schema import Stage

SOURCE_ROOT = Path(__file__).parents[2]
IMPORT = re.compile(r"^ *from (handtables[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def _source(module: str) -> Path:
    return SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def imported_by(module: str) -> set[str]:
    """The handtables modules that a module's source imports."""
    candidates = set()
    for package, names in IMPORT.findall(_source(module).read_text(encoding="utf-8")):
        candidates |= {package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))}
    return {name for name in candidates if _source(name).is_file()}


def _code(*modules: str) -> list[Path]:
    found, pending = set(), set(modules)
    while pending:
        module = pending.pop()
        found.add(module)
        pending |= imported_by(module) - found
    return [_source(module) for module in sorted(found)]


def fingerprint(stage: Stage) -> str:
    digest = hashlib.sha256(f"{FORMAT_VERSION} {parquet.WRITER}".encode())
    for file in (*_code(stage.compute.__module__, parquet.__name__), *stage.data):
        digest.update(file.read_bytes())
    for source in stage.inputs:
        digest.update(fingerprint(source).encode())
    return digest.hexdigest()
