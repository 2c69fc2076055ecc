"""A stage's fingerprint changes when its code, its inputs or the writer's settings do."""

import inspect
from pathlib import Path

from handtables.store import parquet
from handtables.store.folder import text_sha256
from handtables.store.manifest import FORMAT_VERSION
from handtables.store.schema import Stage
from handtables.support.sources import digest, with_imports


def code_of(stage: Stage) -> set[Path]:
    """The stage's module, the Parquet writer, and everything of ours that they import."""
    return with_imports(Path(inspect.getfile(stage.compute)), Path(parquet.__file__))


def fingerprint(stage: Stage) -> str:
    own = digest([*code_of(stage), *stage.data])
    inputs = list(map(fingerprint, stage.inputs))
    return text_sha256(f"{FORMAT_VERSION} {parquet.WRITER} {own} {inputs}")
