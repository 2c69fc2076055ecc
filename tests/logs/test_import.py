"""The folder of imported logs: what goes in, and that nothing is lost or doubled."""

import bz2
import gzip
import json
import resource
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import handtables
from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import logs
from handtables.logs.tables import TABLES
from tests.conftest import copy_without_tablebase
from tests.logs.games import NAMES, SEEDS, game

ID = "2024010100gm-00a9-0000-0123abcd"


def xml(number):
    return tenhou_xml(game(*SEEDS[number]), NAMES).encode()


def stored(folder):
    with handtables.connect(logs=folder) as connection:
        return {name: connection.sql(f"FROM {name}").pl() for name in TABLES}


def assert_holds(folder, source):
    found, wanted = stored(folder), logs.read(source)
    for name, table in TABLES.items():
        assert_frame_equal(found[name].sort(table.key), wanted[name].sort(table.key))


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "my logs").mkdir()
    for number in (0, 1, 5):
        (folder / f"{number}.xml").write_bytes(xml(number))
    return folder


def collection(path, columns, rows):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(f"CREATE TABLE logs ({columns})")
        db.executemany(f"INSERT INTO logs VALUES ({','.join('?' * len(rows[0]))})", rows)


def test_files_folders_archives_and_collections_all_go_in(tmp_path, cli):
    (deep := tmp_path / "in" / "2024").mkdir(parents=True)
    (deep / "loop").symlink_to(deep.parent)
    (deep / f"{ID}&tw=1.mjlog").write_bytes(gzip.compress(xml(0)))
    (deep / "no suffix").write_text(mjai_text(game(*SEEDS[1])))
    (deep / "README.md").write_text("My games")
    (deep / "photo.png").write_bytes(b"\x89PNG\xff")
    with zipfile.ZipFile(deep / "some.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/b.json", tenhou_json(game(*SEEDS[2]), NAMES))
        archive.writestr("again.mjson", gzip.compress(mjai_text(game(*SEEDS[0])).encode()))
        archive.writestr("__MACOSX/a/._b.json", b"\0\5")
    collection(
        deep / "phoenix.db",
        "log_content TEXT, log_id TEXT, is_processed INT, was_error INT",
        [
            (bz2.compress(xml(3)), "p", 1, 0),
            (xml(4).decode(), "q", 1, 0),
            (xml(7), "r", 0, 0),
            (xml(7), "s", 1, 1),
            ("", "t", 1, 0),
            (None, "u", 1, 0),
        ],
    )
    collection(deep / "houou.db", "id, is_processed, log BLOB", [("h", 1, gzip.compress(xml(5)))])
    done = cli("logs", "import", "in", "-o", "in/out [1]", cwd=tmp_path)
    assert done.stdout == "Added 6 games to in/out [1]; 1 already there.\n"
    games = stored(tmp_path / "in/out [1]")["games"]
    assert {name.removeprefix("in/2024/") for name in games["source"]} == {
        *(f"{ID}&tw=1.mjlog", "no suffix", "some.zip/a/b.json"),
        *("phoenix.db/p", "phoenix.db/q", "houou.db/h"),
    }
    assert ID in games["log_id"]
    assert "Added 0 games" in cli("logs", "import", "in", "-o", "in/out [1]", cwd=tmp_path).stdout


def test_importing_again_adds_only_new_games_and_no_build_touches_them(source, tables, cli):
    folder = copy_without_tablebase(tables, source.parent / "tables")
    cli("logs", "import", source / "1.xml", "-o", out := folder / "games")
    assert "Added 2 games" in cli("logs", "import", source, "-o", out).stdout
    part = out / "parts/000001/wins.parquet"
    refusal = cli("annotate", "mahjong", "-o", part, input="11m\n", status=1).stderr
    assert "belongs to imported logs" in refusal
    for command in ("build", "clean"):
        cli(command, "--tables", folder)
    assert_holds(out, source)
    direct = pl.read_parquet(out / "parts/*/positions.parquet")
    assert direct.equals(stored(out)["positions"])


def test_logs_may_be_imported_into_their_own_folder_again(source, cli):
    cli("logs", "import", source, "-o", source)
    (source / "new.xml").write_bytes(xml(2))
    done = cli("logs", "import", source, "-o", source)
    assert done.stdout == f"Added 1 game to {source}; 3 already there.\n"


@pytest.mark.parametrize("cut", [5000, -22])
def test_a_log_that_has_grown_replaces_its_beginning(source, tmp_path, cli, cut):
    text = mjai_text(game(*SEEDS[2]))
    (source / "live.jsonl").write_text(text[:cut])
    assert "1 unfinished" in cli("logs", "import", source, "-o", tmp_path / "out").stdout
    assert "4 already there" in cli("logs", "import", source, "-o", tmp_path / "out").stdout
    (source / "live.jsonl").write_text(text)
    assert "Added 1 game " in cli("logs", "import", source, "-o", tmp_path / "out").stdout
    assert_holds(tmp_path / "out", source)


def test_a_broken_log_stops_the_import_or_is_listed(source, tmp_path, cli):
    (source / "1.json").write_bytes(xml(1).replace(b' sc="250,', b' sc="250,1', 1))
    words = "logs", "import", source, "-o", tmp_path / "out"
    refusal = cli(*words, status=1).stderr
    assert all(part in refusal for part in ("1.json: tag ", "Added 1 game ", "--on-error keep"))
    done = cli(*words, "--on-error", "keep")
    assert done.stderr.startswith(f"broken: {source / '1.json'}: tag ")
    assert "Added 2 games" in done.stdout
    (source / "1.json").unlink()
    assert_holds(tmp_path / "out", source)


KILLED = """import os, signal, sys
from handtables.cli import main
from handtables.logs import intake
intake.BATCH_MOVES, rename, left = 1, os.rename, [int(sys.argv.pop(1))]
def rename_or_die(source, target):
    left[0] -= 1
    if not left[0]:
        signal.raise_signal(signal.SIGKILL)
    rename(source, target)
os.rename = rename_or_die
main()"""


@pytest.mark.slow
@pytest.mark.parametrize("moment", [1, 3])
def test_a_killed_import_loses_and_doubles_nothing(source, tmp_path, cli, moment):
    words = "logs", "import", source, "-o", tmp_path / "out"
    # The pipe stays open for as long as any worker outlives the command.
    command = [sys.executable, "-c", KILLED, str(moment), *words]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert len(stored(tmp_path / "out")["games"]) == moment - 1
    cli(*words)
    assert_holds(tmp_path / "out", source)
    assert not list((tmp_path / "out").rglob(".handtables-draft*"))


@pytest.mark.slow
def test_a_full_disk_is_explained(source, tmp_path, cli):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    words = "logs", "import", source, "-o", tmp_path / "out"
    assert "cannot write" in cli(*words, status=1, preexec_fn=fill_up).stderr
    assert stored(tmp_path / "out")["games"].is_empty()


def test_a_folder_that_cannot_be_used_says_why(source, tmp_path, cli):
    out = tmp_path / "out"
    query = "query", "SELECT count(*) FROM wins", "--logs", out
    again = "logs", "import", source, "-o", out
    assert "--logs DIR" in cli(*query[:2], status=1).stderr
    assert "no folder of imported logs" in cli(*query, status=1).stderr
    assert "no such file" in cli("logs", "import", tmp_path / "x", "-o", out, status=1).stderr
    cli(*again)
    (out / "parts/000001/games.parquet").write_bytes(b"PAR1")
    for words in (query, again):
        assert "games.parquet is damaged" in cli(*words, status=1).stderr
    (out / "handtables-logs.json").write_text(json.dumps({"format_version": 3}))
    for words in (query, again):
        assert "format version 3" in cli(*words, status=1).stderr
