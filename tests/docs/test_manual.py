"""Every example in the manual runs, and prints what the manual says."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import handtables
from tests.conftest import ROOT
from tools.generate_docs import GENERATED

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python|sql)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in COMMAND.findall(block):
        printed = subprocess.run(
            ["bash", "-c", command],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        ).stdout
        lines = expected.splitlines(keepends=True)
        pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
        assert re.fullmatch(pattern, printed), f"$ {command}\n{printed}"


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_hold(page, tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tables").symlink_to(tables)
    Path(".venv").symlink_to(sys.prefix)
    names = {}
    with handtables.connect() as connection:
        for language, block in BLOCK.findall(page.read_text("utf-8")):
            if language == "console":
                run_console(block)
            elif language == "python":
                exec(block, names)
            else:
                assert connection.execute(block).fetchall(), block


@pytest.mark.parametrize("path", GENERATED)
def test_generated_files_are_current(path):
    assert (ROOT / path).read_text("utf-8") == GENERATED[path](), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_links_every_page(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text("utf-8")
