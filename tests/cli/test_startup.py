"""Imports run one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import handtables

PACKAGE = Path(handtables.__file__).parent

# A part imports only itself and the parts of the layers above it.
LAYERS = [
    {"errors"},
    {"names", "jit", "formats", "columns", "respelling"},
    {"tiles", "cards", "store"},
    {"stages", "saved_queries", "files"},
    {"catalog"},
    {"mahjong", "poker", "exports"},
    {"sql", "annotate"},
    {"dictionary", "explain", "charts"},
    {"cli"},
    {"__main__", "__init__"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
PEERS = {"xiangting", "mahjong", "phevaluator"}
STORAGE_AND_CLI = {"duckdb", "pyarrow", "typer", "rich", "pathlib", "os", "sys", "io", "csv"}


def imports(part):
    files = (
        (PACKAGE / part).rglob("*.py") if (PACKAGE / part).is_dir() else [PACKAGE / f"{part}.py"]
    )
    for file in files:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, (
                    f"{file}: a stage's fingerprint follows absolute imports only"
                )
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_part_has_a_layer():
    assert {path.stem for path in PACKAGE.iterdir()} - {"__pycache__", "py", "queries"} == set(
        DEPTH
    )


@pytest.mark.parametrize("part", sorted(DEPTH))
def test_imports_run_one_way_and_never_to_a_peer(part):
    for name in imports(part):
        assert name[0] not in PEERS
        if name[0] == "handtables" and name[1] not in (part, "__version__"):
            assert DEPTH[name[1]] < DEPTH[part], f"{part} imports {'.'.join(name)}"


@pytest.mark.parametrize("part", ["tiles", "cards"])
def test_the_mathematics_knows_nothing_of_storage_or_the_cli(part):
    for name in imports(part):
        assert name[0] not in STORAGE_AND_CLI
        assert name[0] != "handtables" or name[1] in {part, "errors", "names", "jit", "respelling"}


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_heavy_library(option):
    command = [sys.executable, "-X", "importtime", "-m", "handtables", option]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "polars", "pyarrow", "duckdb", "numba", "matplotlib", "openpyxl"}
