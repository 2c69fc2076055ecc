"""What release 1 stored opens today, with the same answers. Release 1 comes from git."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.slow

RELEASE_1 = "03c896a"
MINE = """
    CREATE TABLE mine AS FROM (VALUES ('23m11z'), ('159m1z'), ('8z')) t(hand);
    CREATE VIEW my_ready_hands AS FROM mine WHERE try_shanten(hand) = 0;
"""
FILES = {
    "hands.csv": "hand,discard\n234578m1689p357s1z,8m\n258m12355p567789s,2m\n",
    "pays.csv": "My game\nHand;Pay\nRoyal Flush;940\n4 of a Kind;25\nTwo Pair;2,5\nJacks+;1\n",
}
EXPORTS = ["sqlite -o old.db poker_counts", "csv -o csv poker_counts", "engine -o engine"]
# Later releases ship more decks and pay tables, which add rows to the other tables.
CLOSED = ("mahjong_", "poker_classes", "poker_rank_lookup")


class Release:
    """Runs Python in the user's folder, on the given source or else on today's."""

    def __init__(self, home, source=None):
        self.home = home
        self.environment = os.environ | {"HANDTABLES_DIR": str(home / "tables")}
        self.environment |= {"PYTHONPATH": str(source)} if source else {}

    def python(self, *words):
        command = [sys.executable, *words]
        return subprocess.check_output(command, cwd=self.home, env=self.environment, text=True)

    def handtables(self, words):
        return self.python("-m", "handtables", *words.split())

    def program(self, tables):
        found = json.loads(self.python(Path(__file__).with_name("program.py"), *tables))
        assert found["package"].startswith(self.environment.get("PYTHONPATH", str(ROOT)))
        return found["answers"]


def checked_out(commit, folder):
    archive = subprocess.check_output(["git", "archive", commit, "pipeline", "queries"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    (folder / "queries").rename(folder / "pipeline/handtables/queries")
    return folder / "pipeline"


def assert_holds(old, new, place=""):
    """Equal, except that an object may have gained keys."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), place
        for key in old:
            assert_holds(old[key], new[key], f"{place} / {key}")
    elif isinstance(old, list):
        assert len(old) == len(new), place
        for pair in zip(old, new, strict=True):
            assert_holds(*pair, place)
    else:
        assert new == (pytest.approx(old, rel=1e-12) if isinstance(old, float) else old), place


def test_a_folder_of_release_1_gives_the_same_answers_before_and_after_a_build(
    tmp_path, tmp_path_factory
):
    old = Release(tmp_path, checked_out(RELEASE_1, tmp_path_factory.mktemp("release")))
    today = Release(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    old.handtables("build")
    with duckdb.connect(tmp_path / "tables/handtables.duckdb") as connection:
        connection.execute(MINE)
    for export in EXPORTS:
        old.handtables(f"export {export}")
    arrays = (tmp_path / "engine/shanten.bin").read_bytes()
    tables = [file.stem for file in (tmp_path / "tables").glob("*.parquet")]
    expected = old.program(tables)
    assert expected["FROM my_ready_hands"] == [["23m11z"]]

    assert_holds(expected, today.program(tables))
    for export in EXPORTS:
        today.handtables(f"export {export}")
    assert (tmp_path / "engine/shanten.bin").read_bytes() == arrays

    closed = [name for name in tables if name.startswith(CLOSED)]
    expected = {key: value for key, value in expected.items() if key in closed or key not in tables}
    for stages in ("poker_counts", ""):
        today.handtables(f"build {stages}")
        assert_holds(expected, today.program(closed))
    today.handtables("verify")
    assert json.loads((tmp_path / "tables/datapackage.json").read_text())["format_version"] == 1
