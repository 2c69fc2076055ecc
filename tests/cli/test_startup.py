import subprocess
import sys

import pytest


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_heavy_library(option):
    command = [sys.executable, "-X", "importtime", "-m", "handtables", option]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "polars", "pyarrow", "duckdb", "numba", "matplotlib", "openpyxl"}
