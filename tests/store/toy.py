"""Two tiny stages and a macro, so that a test can build many times, and break the build."""

import importlib
import multiprocessing
import os
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest

import handtables
import handtables.stages
from handtables.cli import main
from handtables.sql import macros
from handtables.stages import catalog
from handtables.store.build import build
from handtables.store.folder import Folder
from handtables.store.verify import verify

NUMBERS = """
from pathlib import Path
import polars as pl
from handtables.store.schema import Column, Invariant, Stage, Table, Type

COUNT = Path(__file__).with_name("count.txt")
POSITIVE = Invariant("Numbers are positive.", "FROM this WHERE n < 1")
TABLE = Table("numbers", "Numbers.", ("n",), (Column("n", Type.INT64, "One."),), (POSITIVE,))

def compute(_):
    return {"numbers": pl.DataFrame({"n": range(1, int(COUNT.read_text()) + 1)})}

STAGE = Stage("Counts.", (TABLE,), compute, data=(COUNT,))
"""
SQUARES = """
import polars as pl
from handtables.stages import toy_numbers
from handtables.store.schema import Column, Stage, Table, Type

COLUMNS = (Column("n", Type.INT64, "One."), Column("square", Type.INT64, "Its square."))

def compute(inputs):
    return {"squares": inputs["numbers"].with_columns(square=pl.col("n") ** 2)}

STAGE = Stage("Squares.", (Table("squares", "Squares.", ("n",), COLUMNS),), compute,
              (toy_numbers.STAGE,))
"""
SOURCES = {
    "toy_numbers.py": NUMBERS,
    "toy_squares.py": SQUARES,
    "count.txt": "100",
    "macros/refuse.sql": "-- Refuses.\nCREATE MACRO _refuse(message) AS error(message);\n",
    "macros/toy.sql": "-- The sum.\nCREATE MACRO total() AS (SELECT sum(square) FROM squares);\n",
}
TOTAL = 338_350

# Commands start from a process that has the libraries loaded, which saves a second each.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "handtables.store.build",
        "handtables.cli",
        "pyarrow.dataset",
        "pandas",
        "pydantic.main",
        "pytest",
    ]
)


@contextmanager
def installed(source):
    """Let the stages and macros in `source` be the only ones."""

    def forget():
        catalog.stages.cache_clear()
        macros.macros.cache_clear()
        importlib.invalidate_caches()
        for name in ("toy_numbers", "toy_squares"):
            sys.modules.pop(f"handtables.stages.{name}", None)
            vars(handtables.stages).pop(name, None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(handtables.stages, "__path__", [str(source)])
        patch.setattr(macros, "files", lambda _: source)
        patch.setattr(sys, "dont_write_bytecode", True)
        forget()
        try:
            yield
        finally:
            forget()


def _command(source, arguments, log, prepare):
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.argv = ["handtables", *arguments]
    with installed(source):
        if prepare:
            prepare()
        main()


@dataclass(frozen=True)
class Toy:
    source: Path
    folder: Folder

    @staticmethod
    def create(root):
        for queries in ("macros", "examples"):
            (root / "source" / queries).mkdir(parents=True)
        for name, text in SOURCES.items():
            (root / "source" / name).write_text(text)
        return Toy(root / "source", Folder(root / "tables"))

    def at(self, path):
        return Toy(self.source, Folder(path))

    def edit(self, name, old, new):
        file = self.source / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def call(self, function, *arguments, **options):
        with installed(self.source):
            return function(self.folder, catalog.stages(), *arguments, **options)

    def report(self, *names, **options):
        return self.call(lambda *given: build(*given, macros.macros(), names, **options))

    def build(self, *names, **options):
        """The names of what was written."""
        return [written.name for written in self.report(*names, **options).written]

    def faults(self):
        findings = self.call(lambda *given: list(verify(*given)))
        return {finding.subject: finding.problems for finding in findings if finding.problems}

    def ask(self, query="SELECT total()"):
        with handtables.connect(self.folder.path) as connection:
            return connection.execute(query).fetchone()[0]

    def scan(self):
        with installed(self.source):
            return handtables.scan("squares", self.folder.path).collect()["square"].sum()

    def change(self, statements):
        """Work in the database as its user."""
        with duckdb.connect(self.folder.database) as connection:
            connection.execute(statements)

    def start(self, *words, prepare=None):
        """Start the real command. Returns a function that waits for its status and output."""
        handle, log = tempfile.mkstemp(dir=self.source.parent)
        os.close(handle)
        arguments = [*words, "--tables", str(self.folder.path)]
        # The toy's tables serve no real command.
        arguments += ["--no-compile"] * (words[0] == "build")
        process = PROCESSES.Process(target=_command, args=(self.source, arguments, log, prepare))
        process.start()

        def wait():
            process.join(60)
            process.kill()
            output = Path(log).read_text()
            assert "Traceback" not in output, output
            return process.exitcode, output

        return wait

    def run(self, *words, prepare=None):
        return self.start(*words, prepare=prepare)()


@pytest.fixture(name="toy")
def toy_fixture(tmp_path):
    return Toy.create(tmp_path)


@pytest.fixture(name="built")
def built_fixture(toy):
    toy.build()
    return toy
