import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import handtables
from handtables.sql.macros import macros
from handtables.stages import catalog
from handtables.store.build import build
from handtables.store.folder import ENVIRONMENT_VARIABLE, Folder
from tests.commands import run_here

ROOT = Path(__file__).parents[1]
OPTIONAL = "tablebase", "streets", "three-way"


def copy_without_tablebase(tables, place):
    return shutil.copytree(tables, place, ignore=shutil.ignore_patterns(*OPTIONAL))


@pytest.fixture(scope="session", autouse=True)
def tables(tmp_path_factory):
    """The built tables, with no optional ones. Tests only read them."""
    path = Folder.locate(os.environ.get(ENVIRONMENT_VARIABLE) or ROOT / "tables").path
    build(Folder(path), catalog.stages(), macros())
    if any((path / name).exists() for name in OPTIONAL):
        path = copy_without_tablebase(path, tmp_path_factory.mktemp("plain") / "tables")
    os.environ[ENVIRONMENT_VARIABLE] = str(path)
    return path


@pytest.fixture(scope="session")
def solved(tables, cli, tmp_path_factory):
    """Tables with the tablebase of up to seven tiles. Tests only read them."""
    path = copy_without_tablebase(tables, tmp_path_factory.mktemp("solved") / "tables")
    cli("tablebase", "build", "--tiles", "1,4,7", "--tables", path)
    return path


@pytest.fixture(scope="session")
def connection(tables):
    with handtables.connect(tables) as opened:
        yield opened


@pytest.fixture(scope="session")
def rows(connection):
    """All rows of a query."""
    return lambda query, *parameters: connection.execute(query, parameters).fetchall()


@pytest.fixture(scope="session")
def sql(rows):
    """The one value of a query."""

    def value(query, *parameters):
        [(found,)] = rows(query, *parameters)
        return found

    return value


@pytest.fixture(scope="session")
def cli():
    """Run a command. It must end with `status`, and with no traceback but a user's own.

    It gets a process of its own only for options that need one, such as `env`.
    """

    def run(*arguments, status=0, users_traceback=False, **options):
        words = list(map(str, arguments))
        if options.keys() <= {"input", "cwd"}:
            done = run_here(words, **options)
        else:
            options["env"] = os.environ | options.get("env", {})
            command = [sys.executable, "-m", "handtables", *words]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert ("Traceback" in done.stderr) == users_traceback, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
