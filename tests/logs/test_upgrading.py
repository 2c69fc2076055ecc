"""Folders of format 1. `tests/promises/` does the same with one that release 2 itself wrote."""

import json
import shutil
import signal
import subprocess
import sys

import duckdb
import pyarrow.parquet as pq
import pytest
from polars.testing import assert_frame_equal

import handtables
from generators.log_writers import mjai_text
from handtables.logs.tables import FIRST_TABLES
from tests.logs.games import SCRIPTED, SEEDS, game
from tests.logs.test_import import KILLED, assert_holds

LIVE = game(*SEEDS[2])
TEXTS = {"a": SCRIPTED, "b": game(*SEEDS[5]), "c": game(*SEEDS[0])[:300], "live": LIVE[:200]}


def make_format_1(folder):
    (folder / "handtables-logs.json").write_text('{"format_version": 1}')
    for file in folder.glob("parts/0*/*"):
        if table := FIRST_TABLES.get(file.stem):
            rows = pq.read_table(file, columns=table.column_names)
            pq.write_table(rows, file, write_statistics=["game"], write_page_checksum=True)
        else:
            file.unlink()


def released(folder):
    with handtables.connect(logs=folder) as connection:
        return {
            name: connection.sql(
                f"SELECT {', '.join(own.column_names)} FROM {name} ORDER BY ALL"
            ).pl()
            for name, own in FIRST_TABLES.items()
        }


@pytest.fixture
def old(tmp_path, cli):
    """With its logs in `in`."""
    (tmp_path / "in").mkdir()
    for name, events in TEXTS.items():
        (tmp_path / f"in/{name}.jsonl").write_text(mjai_text(events))
    cli("logs", "import", tmp_path / "in", "-o", tmp_path / "out")
    make_format_1(tmp_path / "out")
    return tmp_path / "out"


def assert_refuses(cli, folder):
    asked = ["SELECT count(*) FROM calls", "SELECT seat FROM threats WHERE ready LIMIT 1"]
    asked += ["SELECT count(after) FROM positions", "SELECT r.all_last FROM rounds r"]
    for query in (*asked, "logs_push_or_fold", "logs_last_hand_ranks"):
        assert "Import the same logs" in cli("query", query, "--logs", folder, status=1).stderr
    with (
        handtables.connect(logs=folder) as connection,
        pytest.raises(duckdb.Error, match="format 1"),
    ):
        connection.sql(asked[0]).fetchall()


def test_an_old_or_mixed_folder_answers_what_it_can_whole_and_refuses_the_rest(old, cli, tmp_path):
    before = released(old)
    assert_refuses(cli, old)
    done = cli("logs", "import", tmp_path / "in/b.jsonl", "-o", old)
    assert "0 games" in done.stdout
    assert "1 upgraded" in done.stdout
    assert "has 3 games of format 1" in done.stderr
    assert json.loads((old / "handtables-logs.json").read_text())["format_version"] == 2
    assert_refuses(cli, old)
    for name, rows in released(old).items():
        assert_frame_equal(rows, before[name])
    (tmp_path / "in/live.jsonl").write_text(mjai_text(LIVE))
    done = cli("logs", "import", tmp_path / "in", "-o", old)
    assert (done.stdout.split(";")[1:], done.stderr) == ([" 2 upgraded", " 1 already there.\n"], "")
    assert_holds(old, tmp_path / "in")


def test_a_log_that_tells_less_does_not_take_the_place_of_an_old_game(old, cli, tmp_path):
    before = released(old)
    (tmp_path / "less.jsonl").write_text(mjai_text(SCRIPTED[:-3]))
    assert "1 already there" in cli("logs", "import", tmp_path / "less.jsonl", "-o", old).stdout
    assert_frame_equal(released(old)["wins"], before["wins"])


@pytest.mark.slow
def test_a_killed_upgrade_loses_and_doubles_nothing(old, cli, tmp_path):
    before, some = released(old), sorted((tmp_path / "in").iterdir())[:2]
    for moment in range(1, 5):
        out = shutil.copytree(old, tmp_path / f"out{moment}")
        command = [sys.executable, "-c", KILLED, str(moment), "logs", "import", *some, "-o", out]
        assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
        for name, rows in released(out).items():
            assert_frame_equal(rows, before[name])
        cli("logs", "import", tmp_path / "in", "-o", out)
        assert_holds(out, tmp_path / "in")
        assert sum(len(pq.read_table(file)) for file in out.glob("parts/*/games.parquet")) == 4
