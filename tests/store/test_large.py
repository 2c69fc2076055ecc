"""The tablebase's files: damage is an error, and nothing finished is lost."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import handtables
from handtables import TablesError, mahjong
from handtables.stages.mahjong_tablebase_keys import TABLEBASE
from handtables.store.folder import Folder
from handtables.store.large import writing
from handtables.store.large.shelf import Shelf
from handtables.store.locking import exclusive
from handtables.support import room

HAND = "5m38p236s7z"
FILE = "tablebase/players=4/tiles=7/turn=6/000.parquet"
MANIFEST = "tablebase/mahjong_tablebase.json"
PART = "--players", "4", "--tiles", "7"


@pytest.fixture
def own(solved, tmp_path):
    return shutil.copytree(solved, tmp_path / "tables [1]")


def stamps(folder):
    return {file: file.stat().st_mtime_ns for file in (folder / "tablebase").rglob("*.parquet")}


def built(folder):
    return sorted(turn for *_, turn in Shelf(Folder(folder), TABLEBASE).parts())


def chances(folder):
    return mahjong.tablebase_chances(HAND, tables=folder).rows()


def test_a_changed_byte_anywhere_gives_an_error_or_the_right_chance(own):
    data, right, refused = (own / FILE).read_bytes(), chances(own), 0
    for place in [*range(0, len(data), len(data) // 30), len(data) - 9, len(data) - 1]:
        (own / FILE).write_bytes(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :])
        try:
            assert chances(own) == right
        except TablesError as error:
            assert "tablebase build --players 4 --tiles 7 --turns 6" in str(error)
            refused += 1
    assert 2 < refused < 30


DAMAGES = {
    "missing": lambda own: (own / FILE).unlink(),
    "cut": lambda own: os.truncate(own / FILE, 1000),
    "zeroed": lambda own: (own / FILE).write_bytes(bytes((own / FILE).stat().st_size)),
    "swapped": lambda own: shutil.copy(own / FILE.replace("=6", "=7"), own / FILE),
    "manifest cut": lambda own: os.truncate(own / MANIFEST, 500),
    "manifest edited": lambda own: (own / MANIFEST).write_text(
        (own / MANIFEST).read_text().replace('"first_key": ', '"first_key": 1')
    ),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_named_and_a_build_mends_it(own, solved, cli, damage):
    DAMAGES[damage](own)
    before = stamps(own)
    for words in (
        ("tablebase", "verify"),
        ("win", HAND, "--tablebase", "--turn", 6),
        ("query", f"SELECT tablebase_win('{HAND}', 6)"),
        ("query", "SELECT sum(win) FROM mahjong_tablebase"),
    ):
        if damage != "zeroed" or "sum" not in words[1]:
            assert "tablebase build" in cli(*words, "--tables", own, status=1).stderr
    assert "left out" in cli("discard", f"{HAND} [555z] [666z]", "--tables", own).stderr
    cli("tablebase", "build", *PART, "--tables", own)
    assert (own / FILE).read_bytes() == (solved / FILE).read_bytes()
    changed = {file for file, stamp in stamps(own).items() if stamp != before.get(file)}
    assert changed == {own / FILE} or damage.startswith("manifest")


def test_verify_sees_chances_that_rise_under_sound_checksums(own, cli):
    shelf = Shelf(Folder(own), TABLEBASE)
    with writing.writing(shelf, print) as writer:
        keys = writer.parts[4, 4, 9].keys
        writer.publish((4, 4, 9), keys, lambda own: np.full(len(own), 99_999, np.int32))
    assert "turn 9" in cli("tablebase", "verify", "--tables", own, status=1).stdout


def test_another_version_is_refused_and_left_alone(own, cli):
    manifest, before = json.loads((own / MANIFEST).read_text()), stamps(own)
    (own / MANIFEST).write_text(json.dumps(manifest | {"format_version": 2}))
    for words in (("win", HAND, "--tablebase"), ("tablebase", "build", *PART)):
        assert "format version 2" in cli(*words, "--tables", own, status=1).stderr
    assert stamps(own) == before


def test_only_remove_removes_it_and_never_a_users_file(own, solved, cli):
    before = stamps(own)
    for command in ("build", "verify", "clean"):
        cli(command, "--tables", own)
    cli("tablebase", "build", *PART, "--tables", own)
    cli("annotate", "mahjong", "-o", own / FILE, "--tables", solved, input="11m\n", status=1)
    assert stamps(own) == before
    mine = (own / FILE).with_name("mine.parquet")
    mine.write_text("mine")
    cli("tablebase", "remove", "--tables", own)
    assert [file for file in (own / "tablebase").rglob("*") if file.is_file()] == [mine]


def test_parts_add_up_while_the_other_tables_are_locked(solved, tmp_path, cli):
    with exclusive(Folder(tmp_path), print):
        for turns in ("6", "1,12-13"):
            cli("tablebase", "build", *PART, "--turns", turns, "--tables", tmp_path)
    assert chances(tmp_path) == [row for row in chances(solved) if row[1] in (1, 6, 12, 13)]
    status = cli("tablebase", "status", "--format", "csv", "--tables", tmp_path).stdout
    assert '4,7,187376,"1,6,12-13"' in status
    with pytest.raises(TablesError, match="--tiles 7 --turns 2"):
        mahjong.tablebase_best([HAND], 2, tables=tmp_path)


@pytest.mark.parametrize(
    "option", [("--turns", "18"), ("--turns", "6-1"), ("--tiles", "14"), ("--players", "two")]
)
def test_a_part_that_does_not_exist_is_refused(option, tmp_path, cli):
    assert (
        "choose from" in cli("tablebase", "build", *option, "--tables", tmp_path, status=1).stderr
    )


@pytest.mark.parametrize("what", ["disk", "memory"])
def test_too_little_room_is_refused_before_any_work(what, tmp_path, cli, monkeypatch):
    for name in ("disk", "memory"):
        monkeypatch.setattr(room, f"free_{name}", lambda *_, n=name: 10**9 if n == what else 10**12)
    refusal = cli("tablebase", "build", "--tables", tmp_path, status=1).stderr
    assert f"GB of {what}" in refusal
    assert not stamps(tmp_path)


def test_a_full_disk_keeps_the_finished_turns(solved, tmp_path, cli):
    limit = (solved / FILE.replace("=6", "=12")).stat().st_size

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    words = "tablebase", "build", *PART, "--tables", tmp_path
    assert "cannot write" in cli(*words, status=1, preexec_fn=fill_up).stderr
    assert built(tmp_path) == list(range(12, 18))
    assert chances(tmp_path) == chances(solved)[12:]


KILLED = """import os, signal, sys
from handtables.cli import main
replace, left = os.replace, [int(sys.argv.pop(1))]
def replace_or_die(source, target):
    left[0] -= "tablebase" in str(target) and "__pycache__" not in str(target)
    if not left[0]:
        signal.raise_signal(signal.SIGKILL)
    replace(source, target)
os.replace = replace_or_die
main()"""


@pytest.mark.slow
@pytest.mark.parametrize("moment", [5, 6])
def test_a_killed_build_keeps_the_finished_turns_and_goes_on(solved, tmp_path, cli, moment):
    words = "tablebase", "build", *PART, "--tables", tmp_path
    done = subprocess.run([sys.executable, "-c", KILLED, str(moment), *words])
    assert (done.returncode, built(tmp_path)) == (-signal.SIGKILL, [16, 17])
    finished = {file: stamp for file, stamp in stamps(tmp_path).items() if "turn=17" in str(file)}
    cli(*words)
    assert chances(tmp_path) == chances(solved)
    assert finished.items() < stamps(tmp_path).items()
    assert len(stamps(tmp_path)) == 18


@pytest.mark.interop
def test_the_oldest_duckdb_reads_the_files(solved):
    query = f"SELECT sum(win) FROM '{solved / FILE}'"
    program = "import duckdb, sys; print(duckdb.sql(sys.argv[1]).fetchone()[0])"
    oldest = os.environ | {"PYTHONPATH": str(Path(sys.prefix, "oldest-duckdb"))}
    found = subprocess.check_output([sys.executable, "-c", program, query], env=oldest, text=True)
    with handtables.connect(solved) as connection:
        assert found.strip() == str(connection.sql(query).fetchall()[0][0])
