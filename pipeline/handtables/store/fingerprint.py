"""A stage's fingerprint changes when its code, its inputs or the writer's settings do."""

import hashlib
import inspect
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
def imported_by(file: Path) -> set[Path]:
    """The sources of the handtables modules that a source imports."""
    candidates = set()
    for package, names in IMPORT.findall(file.read_text(encoding="utf-8")):
        candidates |= {package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))}
    return {source for source in map(_source, candidates) if source.is_file()}


def code_of(stage: Stage) -> set[Path]:
    """The stage's module, the Parquet writer, and everything of ours that they import."""
    found, pending = set(), {Path(inspect.getfile(stage.compute)), Path(parquet.__file__)}
    while pending:
        file = pending.pop()
        found.add(file)
        pending |= imported_by(file) - found
    return found


def fingerprint(stage: Stage) -> str:
    digest = hashlib.sha256(f"{FORMAT_VERSION} {parquet.WRITER}".encode())
    for file in (*sorted(code_of(stage)), *stage.data):
        digest.update(file.read_bytes())
    for source in stage.inputs:
        digest.update(fingerprint(source).encode())
    return digest.hexdigest()
