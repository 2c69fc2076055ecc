"""Every example in the manual runs, and prints and exits as the manual says."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

import handtables
from tests.commands import run_here
from tests.conftest import ROOT, copy_without_tablebase
from tools.generate_docs import GENERATED

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their examples build a large table or compile loops.
SLOW_PAGES = ("streets.md", "bots.md")
BLOCK = re.compile(r"^```(console|python|sql)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SCRIPT = re.compile(r"^```python (\w+\.py)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PIPED = re.compile(r"""(?:"[^"]*"|'[^']*'|[^|"'])+""")


def in_a_shell(command, given=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PATH": path},
    )


def in_this_process(command):
    """The same, except that the pipeline's `handtables` needs no process."""
    text, status = "", 0
    for part in PIPED.findall(command):
        program, *words = shlex.split(part.replace("\\\n", ""))
        is_ours = program.endswith("handtables") and not any(
            word.lstrip("2")[:1] == ">" for word in words
        )
        done = run_here(words, text, merged=True) if is_ours else in_a_shell(part, text)
        text, status = done.stdout, status or done.returncode
    return subprocess.CompletedProcess(command, status, text)


def run_console(block, run):
    for command, expected in COMMAND.findall(block):
        done, lines = run(command), expected.splitlines(keepends=True)
        pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
        assert re.fullmatch(pattern, done.stdout), f"$ {command}\n{done.stdout}"
        assert done.returncode == any(line.startswith("error: ") for line in lines), command


def pages_and_ways():
    for page in (own for own in PAGES if BLOCK.search(own.read_text("utf-8"))):
        yield pytest.param(page, in_a_shell, id=f"{page.name}-in_a_shell", marks=pytest.mark.slow)
        if page.name not in SLOW_PAGES:
            yield pytest.param(page, in_this_process, id=page.name)


@pytest.mark.parametrize(("page", "run"), list(pages_and_ways()))
def test_the_examples_hold(page, run, tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if re.search(r"\$ handtables (tablebase|streets) build", page.read_text("utf-8")):
        monkeypatch.setenv("HANDTABLES_DIR", str(copy_without_tablebase(tables, "tables")))
    else:
        Path("tables").symlink_to(tables)
    Path(".venv").symlink_to(sys.prefix)
    Path("docs").symlink_to(ROOT / "docs")
    for name, source in SCRIPT.findall(page.read_text("utf-8")):
        Path(name).write_text(source, "utf-8")
    names = {}
    with ExitStack() as stack:
        # Not before it is needed, so that it has what the page has built.
        connect = cache(lambda: stack.enter_context(handtables.connect()))
        for language, block in BLOCK.findall(page.read_text("utf-8")):
            if language == "console":
                run_console(block, run)
            elif language == "python":
                exec(block, names)
            else:
                assert connect().execute(block).fetchall(), block


@pytest.mark.parametrize("path", GENERATED)
def test_generated_files_are_current(path):
    assert (ROOT / path).read_text("utf-8") == GENERATED[path](), "run `make docs`"


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_the_architecture_names_every_package_and_quotes_the_real_macro():
    text, top = (ROOT / "docs/architecture.md").read_text("utf-8"), ROOT / "pipeline/handtables"
    for file in top.glob("*/**/__init__.py"):
        assert f"`{file.parent.relative_to(top)}/`" in text
    [quoted] = re.findall(r"```text\n(CREATE MACRO.*?)```", text, re.DOTALL)
    assert quoted in (ROOT / "queries/macros/mahjong_shanten.sql").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_links_every_page(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text("utf-8")
