"""No -o replaces what was read or built, or empties what the shell appends to."""

import shutil
import signal
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-m", "handtables"]
HANDS = "hand,discard\n12m,1m\n"


def names(folder):
    return [file.name for file in folder.iterdir()]


@pytest.mark.parametrize(
    "query",
    [
        ["FROM 'hands.csv'"],
        ["FROM read_csv('h*.' || 'csv')"],
        ["CREATE TABLE t AS FROM 'link.csv'; SELECT 1"],
        ["FROM read_csv($in)", "--param", "in=./hands.csv"],
        ["ukeire_given_up", "--param", "file=link.csv"],
    ],
)
def test_a_query_never_replaces_a_file_that_it_reads(cli, tmp_path, query):
    (tmp_path / "hands.csv").write_text(HANDS)
    (tmp_path / "link.csv").symlink_to("hands.csv")
    assert (
        "also the output" in cli("query", *query, "-o", "hands.csv", cwd=tmp_path, status=1).stderr
    )
    assert ((tmp_path / "hands.csv").read_text(), len(names(tmp_path))) == (HANDS, 2)


def test_a_query_spares_its_own_file_and_replaces_an_earlier_answer(cli, tmp_path):
    (tmp_path / "q.sql").write_text("SELECT 1 AS a")
    cli("query", "q.sql", "-o", "q.sql", "--format", "csv", cwd=tmp_path, status=1)
    for _ in range(2):
        cli("query", "q.sql", "-o", "a.csv", cwd=tmp_path)
    assert (tmp_path / "a.csv").read_text() == "a\n1\n"
    assert cli("query", "q.sql", "-o", "-", "--format", "csv", cwd=tmp_path).stdout == "a\n1\n"
    assert sorted(names(tmp_path)) == ["a.csv", "q.sql"]


@pytest.mark.parametrize(
    "command",
    [
        ["query", "SELECT 1", "--format", "csv"],
        ["annotate", "poker", "--format", "csv"],
        ["plot", "starting-shanten"],
    ],
)
def test_nothing_replaces_a_built_file_of_any_folder(cli, tables, tmp_path, command):
    shutil.copy(tables / "datapackage.json", tmp_path)
    for name in ("handtables.duckdb", "poker_decks.parquet"):
        (tmp_path / name).write_text("built")
        link = tmp_path / f"{name}.png"
        link.symlink_to(name)
        assert "belongs to the built tables" in cli(*command, "-o", link, status=1).stderr
        assert link.read_text() == "built"


def test_the_users_own_parquet_may_lie_among_the_tables(cli, tables, tmp_path):
    shutil.copy(tables / "datapackage.json", tmp_path)
    for _ in range(2):
        cli("annotate", "poker", "-o", tmp_path / "mine.parquet", input="AsKsQsJsTs")
    assert (tmp_path / "mine.parquet").read_bytes()[:4] == b"PAR1"


def test_an_open_file_is_appended_to(cli, tmp_path):
    with (tmp_path / "log").open("a") as log:
        print("earlier", file=log, flush=True)
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{log.fileno()}")
        cli("query", "SELECT 1 AS a", "-o", tmp_path / "stdout")
        cli("export", "sqlite", "-o", tmp_path / "stdout", "poker_decks", "--force", status=1)
        subprocess.run(
            [*COMMAND, "query", "SELECT 2 AS b", "-o", "/dev/stdout"], stdout=log, check=True
        )
    assert (tmp_path / "log").read_text() == "earlier\na\n1\nb\n2\n"


@pytest.mark.parametrize(
    "number",
    [
        signal.SIGINT,
        *(pytest.param(n, marks=pytest.mark.slow) for n in (signal.SIGTERM, signal.SIGHUP)),
    ],
)
def test_a_stopped_export_ends_at_once_and_leaves_nothing(tmp_path, number):
    command = [*COMMAND, "export", "sqlite", "-o", tmp_path / "all.db"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        while not names(tmp_path) and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.05)
        process.send_signal(number)
        assert process.stderr.read() == b""
    assert (process.returncode, names(tmp_path)) == (128 + number, [])


@pytest.mark.slow
def test_a_stopped_query_leaves_nothing_that_it_spilled(tmp_path):
    query = (
        "SET memory_limit = '100MB'; SELECT md5(range::VARCHAR) FROM range(9e9::BIGINT) ORDER BY 1"
    )
    with subprocess.Popen([*COMMAND, "query", query], cwd=tmp_path) as process:
        while not names(tmp_path) and process.poll() is None:
            time.sleep(0.1)
        process.terminate()
    assert (process.returncode, names(tmp_path)) == (128 + signal.SIGTERM, [])
