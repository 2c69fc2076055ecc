"""Make and `build --dry-run` know which tables are stale, and why."""

import os
import subprocess

import pytest

from handtables.stages import catalog
from tests.conftest import ROOT
from tests.routes import code_blocks
from tests.store.toy import built_fixture, toy_fixture  # noqa: F401

TABLE, SIBLING = "mahjong_points", "mahjong_yaku"


def make(*words, folder="", cwd=ROOT):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    environment = clean | {"HANDTABLES_DIR": str(folder)}
    return subprocess.run(
        ["make", *words], cwd=cwd, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda toy: toy.folder.parquet("squares").unlink(), "squares.parquet is missing"),
        (
            lambda toy: toy.folder.parquet("squares").write_text("junk"),
            "squares.parquet is damaged",
        ),
        (lambda toy: toy.edit("toy_squares.py", "** 2", "** 3"), "its code, its data"),
        (lambda toy: toy.edit("count.txt", "100", "9"), "toy_numbers, which it reads, has changed"),
    ],
)
def test_a_dry_run_and_a_build_say_why_a_table_is_stale(built, change, why):
    change(built)
    before = {file: file.stat().st_mtime_ns for file in built.folder.path.rglob("*")}
    status, said = built.run("build", "squares", "--dry-run")
    [row] = [line for line in said.splitlines() if line.startswith("squares ")]
    assert (status, why in row) == (0, True)
    assert before == {file: file.stat().st_mtime_ns for file in built.folder.path.rglob("*")}
    assert why in built.run("build", "squares")[1]
    assert "is up to date" in built.run("build", "squares", "--dry-run")[1]


def test_a_dry_run_makes_no_folder_and_lists_what_a_table_needs(toy):
    said = toy.run("build", "squares", "--dry-run")[1]
    assert [line.split()[0] for line in said.splitlines()[2:4]] == ["numbers", "squares"]
    assert not toy.folder.path.exists()


def test_every_table_and_stage_is_a_target():
    listed = {line.removeprefix("make ") for line in make("help").stdout.splitlines()}
    assert listed >= {*catalog.tables(), *(stage.name for stage in catalog.stages())}


@pytest.mark.slow
def test_make_tells_the_truth_and_a_current_table_keeps_its_time(tmp_path):
    folder = tmp_path / "it's here"
    assert TABLE in make("-n", TABLE, folder=folder).stdout
    assert not folder.exists()
    assert make(TABLE, folder=folder).returncode == 0
    assert make("-q", TABLE, folder=folder).returncode == 0
    folder = folder.rename(tmp_path / "plain")
    file, sibling = (folder / f"{name}.parquet" for name in (TABLE, SIBLING))
    good, time = file.read_bytes(), sibling.stat().st_mtime_ns
    file.write_text("junk")
    assert [make("-q", own).returncode for own in (file, sibling)] == [1, 0]
    assert make(file).returncode == 0
    assert (file.read_bytes(), sibling.stat().st_mtime_ns) == (good, time)
    assert "Nearest" in make(folder / "mahjong_point.parquet").stderr
    assert "is a stage" in make(folder / "holdem.parquet").stderr
    assert make("-q", folder / "handtables.duckdb").returncode == 1


@pytest.mark.slow
def test_another_makefile_can_depend_on_a_table(tmp_path):
    [rules] = code_blocks("tables.md", "make")
    (tmp_path / "Makefile").write_text(rules.replace("poker_counts", TABLE))
    (tmp_path / "handtables").symlink_to(ROOT)
    (tmp_path / "report.py").write_text("print('made')")
    assert "report.py" in make(cwd=tmp_path).stdout
    assert "report.py" not in make(cwd=tmp_path).stdout
    (tmp_path / f"data/{TABLE}.parquet").write_text("junk")
    assert "report.py" in make(cwd=tmp_path).stdout
