import os
import subprocess
import sys
from pathlib import Path

import pytest

import handtables
from handtables.stages import catalog
from handtables.store.build import build
from handtables.store.folder import ENVIRONMENT_VARIABLE, Folder

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def tables():
    """The built tables. Tests only read them."""
    folder = Folder.locate(os.environ.get(ENVIRONMENT_VARIABLE) or ROOT / "tables")
    os.environ[ENVIRONMENT_VARIABLE] = str(folder.path)
    build(folder, catalog.stages())
    return folder.path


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
    """Run the real command. It must end with `status`, and never with a traceback."""

    def run(*arguments, status=0, env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "handtables", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
