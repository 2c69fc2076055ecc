"""After any fault there is the right answer or a way out, and the next build mends the folder."""

import ctypes
import inspect
import itertools
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import handtables.queries
import pytest

import handtables
from handtables.errors import TablesError
from handtables.store import manifest
from tests.store.toy import TOTAL, Toy, built_fixture, toy_fixture  # noqa: F401

NEW_TOTAL = 385
GAMES = "CREATE TABLE games AS SELECT 7"
MOMENTS = 20
CACHES = shutil.ignore_patterns("__pycache__")


def assert_right_or_refused(toy, totals=(TOTAL,)):
    for read in (toy.ask, toy.scan):
        try:
            assert read() in totals
        except TablesError as error:
            assert "handtables build" in str(error)


def assert_a_build_mends(toy, total=TOTAL):
    toy.build()
    assert (toy.ask(), toy.faults()) == (total, {})
    assert {file.name for file in toy.folder.workshop.iterdir()} <= {"lock", "database.seal"}


def tracer(step):
    """A trace function that calls `step` at each line that writes the folder."""

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("support/atomic.py", "store/database.py")):
            return None
        if event == "line":
            step()
        return trace

    return trace


def signal_at(number, moment):
    lines = itertools.count()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.settrace(tracer(lambda: next(lines) == moment and signal.raise_signal(number)))


@pytest.fixture(scope="module")
def stale(tmp_path_factory):
    """A stale folder with a user's table, and the number of steps in its next build."""
    toy = Toy.create(tmp_path_factory.mktemp("stale"))
    toy.build()
    toy.change(GAMES)
    toy.edit("count.txt", "100", "10")
    copy = toy.at(shutil.copytree(toy.folder.path, toy.source.parent / "copy"))
    lines = itertools.count()
    sys.settrace(tracer(lines.__next__))
    try:
        copy.build()
    finally:
        sys.settrace(None)
    return toy, next(lines)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "status", "moment"),
    [(signal.SIGKILL, -9, moment) for moment in range(1, MOMENTS + 1)]
    + [(signal.SIGINT, 130, moment) for moment in (4, 12, 18)],
)
def test_a_build_that_is_stopped_loses_nothing(stale, tmp_path, number, status, moment):
    original, steps = stale
    toy = original.at(shutil.copytree(original.folder.path, tmp_path / "tables"))
    stop = partial(signal_at, number, (steps - 1) * moment // MOMENTS)
    assert toy.run("build", prepare=stop)[0] == status
    assert_right_or_refused(toy, (TOTAL, NEW_TOTAL))
    assert_a_build_mends(toy, NEW_TOTAL)
    assert toy.ask("FROM games") == 7


def test_ctrl_c_inside_duckdb_ends_the_build_quietly(toy):
    interrupted = """def compute(_):
    import duckdb, signal
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    connection = duckdb.connect(config={"threads": 1})
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    connection.execute("SELECT sum(hash(range)) FROM range(5_000_000_000)").fetchall()
"""
    toy.edit("toy_numbers.py", "def compute(_):\n", interrupted)
    assert toy.run("build")[0] == 130


def limit_files_to(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.slow
@pytest.mark.parametrize("size", [500, 1500, 100_000])
def test_a_full_disk_is_explained_and_loses_nothing(stale, tmp_path, size):
    toy = stale[0].at(shutil.copytree(stale[0].folder.path, tmp_path / "tables"))
    status, output = toy.run("build", prepare=partial(limit_files_to, size))
    assert status == 1
    assert "cannot write to" in output
    assert_right_or_refused(toy, (TOTAL, NEW_TOTAL))
    assert_a_build_mends(toy, NEW_TOTAL)
    assert toy.ask("FROM games") == 7


@pytest.mark.slow
def test_a_disk_that_fills_under_duckdb_is_not_taken_for_damage(built):
    built.change(GAMES)
    built.edit("count.txt", "100", "400000")
    built.build("toy_numbers")
    built.edit("toy_squares.py", 'pl.col("n") ** 2', 'pl.col("n") % 1000 * 10**15')
    before = built.folder.database.read_bytes()
    status, output = built.run("build", prepare=partial(limit_files_to, len(before)))
    assert status == 1
    assert "Could not write" in output
    assert built.folder.database.read_bytes() == before


def flip(file, place):
    data = bytearray(file.read_bytes())
    data[place] ^= 1
    file.write_bytes(data)


DAMAGE = {
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "one bit": lambda file: flip(file, file.stat().st_size // 2),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize(
    "damage", [pytest.param(d, marks=[pytest.mark.slow] * (d != "one bit")) for d in DAMAGE]
)
@pytest.mark.parametrize(
    "name", ["squares.parquet", "datapackage.json", "SHA256SUMS", "handtables.duckdb"]
)
def test_a_damaged_file_is_found_and_mended(built, name, damage):
    DAMAGE[damage](built.folder.path / name)
    assert_right_or_refused(built)
    status, output = built.run("verify")
    assert status == 1
    assert name in output
    assert "handtables build" in output
    assert_a_build_mends(built)


def test_no_flipped_bit_gives_a_wrong_answer(built):
    places = random.Random(1)
    for file in (built.folder.manifest, built.folder.database) * 10:
        place = places.randrange(file.stat().st_size)
        flip(file, place)
        assert_right_or_refused(built)
        flip(file, place)


def test_a_damaged_database_is_kept_for_the_users_data_in_it(built):
    built.change(GAMES)
    flip(built.folder.database, 20)
    damaged = built.folder.database.read_bytes()
    [note] = built.report().notes
    assert "handtables.damaged-1.duckdb" in note
    assert (built.folder.path / "handtables.damaged-1.duckdb").read_bytes() == damaged
    assert built.ask() == TOTAL


@pytest.mark.parametrize("version", [0, 2])
def test_tables_of_another_format_version_are_refused_and_rebuilt(toy, monkeypatch, version):
    with monkeypatch.context() as patch:
        patch.setattr(manifest, "FORMAT_VERSION", version)
        toy.build()
    for read in (toy.ask, toy.scan, toy.faults):
        with pytest.raises(TablesError, match=f"format version {version}.*handtables build"):
            read()
    assert_a_build_mends(toy)


@contextmanager
def client(toy, *options):
    """The real DuckDB client, with the database open."""
    program = Path(sys.executable).with_name("duckdb")
    command = [program, "-init", os.devnull, "-csv", "-noheader", *options, toy.folder.database]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as process:

        def ask(query):
            print(query, file=process.stdin)
            return int(process.stdout.readline())

        assert ask("SELECT 1;") == 1
        yield ask


def test_readers_keep_their_tables_through_a_rebuild(built):
    built.edit("count.txt", "100", "10")
    with client(built, "-readonly") as ask, handtables.connect(built.folder.path) as connection:
        assert_a_build_mends(built, NEW_TOTAL)
        assert ask("SELECT total();") == TOTAL
        assert connection.execute("SELECT total()").fetchone() == (TOTAL,)


def test_no_writer_gets_in_until_the_last_reader_has_closed(built):
    def can_write():
        program = Path(sys.executable).with_name("duckdb")
        command = [program, "-init", os.devnull, built.folder.database, "-c", "SELECT 1"]
        return subprocess.run(command, capture_output=True).returncode == 0

    with handtables.connect(built.folder.path) as reader:
        assert not can_write()
        assert (built.ask(), built.faults()) == (TOTAL, {})
        assert not can_write()
        assert reader.execute("SELECT total()").fetchone() == (TOTAL,)
    assert can_write()


def test_a_rebuild_is_refused_while_a_writer_has_the_database(built):
    built.edit("count.txt", "100", "10")
    with client(built) as ask:
        assert ask(f"{GAMES}; FROM games;") == 7
        with pytest.raises(TablesError, match="Close it"):
            built.build()
    assert_a_build_mends(built, NEW_TOTAL)
    assert built.ask("FROM games") == 7


def test_what_a_crashed_client_had_committed_survives_a_build(built):
    built.change(f"PRAGMA disable_checkpoint_on_shutdown; {GAMES}")
    assert (built.folder.path / "handtables.duckdb.wal").exists()
    assert_a_build_mends(built)
    assert built.ask("SELECT count(*) FROM games") == 1


def obey_modes():
    """Root ignores modes, until it gives up its capabilities."""
    if os.geteuid() == 0:
        this_process, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(this_process, none) == 0


def test_a_read_only_folder_answers_and_says_why_it_cannot_be_rebuilt(built):
    for path in (built.folder.path, *built.folder.path.rglob("*")):
        path.chmod(0o555)
    status, output = built.run("query", "SELECT total()", prepare=obey_modes)
    assert (status, output.split()[-1]) == (0, str(TOTAL))
    assert built.run("build", prepare=obey_modes)[0] == 0
    built.edit("count.txt", "100", "10")
    status, output = built.run("build", prepare=obey_modes)
    assert status == 1
    assert "Permission denied" in output
    assert "--tables" in output


@pytest.mark.slow
def test_a_read_only_installation_runs_a_kernel(tmp_path):
    package = shutil.copytree(
        Path(handtables.__file__).parent, tmp_path / "handtables", ignore=CACHES
    )
    shutil.copytree(Path(handtables.queries.__file__).parent, package / "queries", ignore=CACHES)
    for path in (tmp_path, *tmp_path.rglob("*")):
        path.chmod(0o555)
    script = f"import ctypes, os\n{inspect.getsource(obey_modes)}\nobey_modes()\n"
    script += "from handtables import poker; print(poker.__file__, *poker.rank(['AsKsQsJsTs']))"
    homeless = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path))
    command = [sys.executable, "-c", script]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | homeless, text=True)
    assert output.startswith(str(package))
    assert output.endswith(" 1\n")


def test_output_piped_into_head_ends_quietly():
    command = [sys.executable, "-m", "handtables", "query", "FROM range(500000)", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_that_is_not_utf8_gets_escapes_and_data_stays_utf8(cli):
    query, ascii_only = 'SELECT 1 AS "手牌 ""a"" b"', {"PYTHONIOENCODING": "ascii"}
    assert cli("query", query, env=ascii_only).stdout.lstrip().startswith(r'\u624b\u724c "a" b')
    assert cli("query", query, "--format", "csv", env=ascii_only).stdout == '"手牌 ""a"" b"\n1\n'
