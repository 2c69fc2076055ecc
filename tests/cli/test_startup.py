"""Short commands are quick because of what they do not load."""

import os
import shutil
import subprocess
import sys

import pytest

HEAVY = {"numpy", "polars", "pyarrow", "duckdb", "numba", "pandas", "matplotlib", "openpyxl"}


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        ("--help", set()),
        ("--version", set()),
        ("build", set()),
        ("mahjong 123456m", set()),
        ("mahjong 123x", {"polars"}),
        ("mahjong 234578m1689p357s1z", {"numpy"}),
        ("win 258m12355p567789s", {"numpy", "numba"}),
        ("discard 258m12355p567789s --dora 1z", {"numpy", "numba", "pyarrow"}),
    ],
)
def test_a_short_command_loads_only_what_it_needs(words, needed, tables, tmp_path):
    for file in tables.iterdir():
        if file.name != "tablebase":
            copy = shutil.copytree if file.is_dir() else os.symlink
            copy(file, tmp_path / file.name)
    command = [sys.executable, "-X", "importtime", "-m", "handtables", "--tables", tmp_path]
    # The first run may have to compile, or write a receipt.
    for _ in range(2):
        log = subprocess.run([*command, *words.split()], capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "typer" in loaded
    assert loaded & HEAVY == needed
