"""The SQLite and CSV exports, in the real databases."""

import csv
import io
import os
import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import handtables
from handtables.exports.csv import schema
from handtables.exports.relational import chosen_tables
from handtables.stages import catalog
from handtables.store.folder import Folder
from tests.routes import cases, code_blocks

SHANTEN_TABLES = [f"mahjong_{suit}_patterns" for suit in ("suit", "honor", "terminal")]
SHANTEN_TABLES += ["mahjong_merges"]
# Between them: the empty pattern, 19-digit counts and doubles.
SMALL_TABLES = ["mahjong_terminal_patterns", "mahjong_shanten_distribution", "poker_counts"]
CREATE_HANDS = "CREATE TABLE hands (id INTEGER, m TEXT, p TEXT, s TEXT, z TEXT)"

both_games = pytest.mark.parametrize("players", [4, 3])


def stored(name):
    return handtables.scan(name).collect()


def hands_by_suit(players):
    """Rows for the docs' `hands` table, and the id and shanten of each."""
    texts, expected = cases(5000, players)
    chosen = [n for n, text in enumerate(texts) if re.fullmatch(r"([1-9]+[mpsz])*", text)]
    rows = [(n, *("".join(re.findall(rf"(\d+){s}", texts[n])) for s in "mpsz")) for n in chosen]
    return rows, [(n, expected[n]) for n in chosen]


def shanten_query(players):
    query = code_blocks("exports.md", "sql")[-1]
    return query.replace("suit_patterns m", "terminal_patterns m") if players == 3 else query


def test_with_no_table_named_every_table_is_exported():
    assert chosen_tables(Folder.locate(), []) == list(catalog.tables().values())


@pytest.fixture(scope="module")
def sqlite(cli, tmp_path_factory):
    file = tmp_path_factory.mktemp("sqlite") / "it's 牌 #1?.sqlite"
    cli("export", "sqlite", "-o", file, *SHANTEN_TABLES, *SMALL_TABLES)
    with closing(sqlite3.connect(file)) as database:
        yield database


@pytest.mark.parametrize("name", SMALL_TABLES)
def test_sqlite_holds_every_value_exactly(sqlite, name):
    assert sqlite.execute(f"SELECT * FROM {name}").fetchall() == stored(name).rows()


def test_sqlite_has_types_keys_and_indexes(sqlite):
    query = "SELECT name, type, pk FROM pragma_table_info('mahjong_suit_patterns') LIMIT 2"
    assert sqlite.execute(query).fetchall() == [("key", "INTEGER", 1), ("pattern", "TEXT", 0)]
    query = "EXPLAIN QUERY PLAN SELECT * FROM mahjong_suit_patterns WHERE pattern = ''"
    assert "USING INDEX" in sqlite.execute(query).fetchone()[-1]
    assert sqlite.execute("SELECT count(*) FROM mahjong_suit_patterns").fetchone() == (405_350,)


@both_games
def test_sqlite_joins_give_the_shanten_of_sql(sqlite, players):
    rows, expected = hands_by_suit(players)
    sqlite.executescript(f"DROP TABLE IF EXISTS hands; {CREATE_HANDS}")
    sqlite.executemany("INSERT INTO hands VALUES (?, ?, ?, ?, ?)", rows)
    assert sqlite.execute(shanten_query(players).replace("least(", "min(")).fetchall() == expected


def test_csv_holds_every_value_exactly(cli, tmp_path):
    cli("export", "csv", "-o", tmp_path, *SMALL_TABLES)
    for name in SMALL_TABLES:
        frame = stored(name)
        assert pl.read_csv(tmp_path / f"{name}.csv", schema=frame.schema).equals(frame)
    assert '\n0,"",0,' in (tmp_path / "mahjong_terminal_patterns.csv").read_text()


@pytest.fixture(scope="module")
def psql():
    """Run psql against a server of our own, on a Unix socket."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = installed[-1].parent if installed else Path()
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    # PostgreSQL refuses to run as root.
    owner = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, owner.get("user", -1), -1)

        def serve(program, *arguments):
            command = [programs / program, "-D", f"{home}/data", *arguments]
            subprocess.run(command, cwd=home, env=clean, check=True, **owner)

        def run(*arguments, check=True, **options):
            command = [programs / "psql", "-XqAt", "-h", home, "-U", "tester", "-d", "postgres"]
            return subprocess.run(
                [*command, *arguments],
                env=clean,
                stdout=subprocess.PIPE,
                text=True,
                check=check,
                **options,
            )

        serve("initdb", "-U", "tester", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8")
        options = f"-c listen_addresses='' -c fsync=off -k {home}"
        serve("pg_ctl", "-w", "-l", f"{home}/log", "-o", options, "start")
        try:
            yield run
        finally:
            serve("pg_ctl", "-w", "-m", "immediate", "stop")


@pytest.fixture(scope="module")
def loaded(cli, psql, tmp_path_factory):
    folder = tmp_path_factory.mktemp("csv") / "it's 牌"
    cli("export", "csv", "-o", folder, *SHANTEN_TABLES, *SMALL_TABLES)
    psql("-f", "load.sql", cwd=folder)
    return folder


@pytest.mark.interop
@pytest.mark.parametrize("name", SMALL_TABLES)
def test_postgresql_holds_every_value_exactly(psql, loaded, name):
    text = psql("-c", f"COPY {name} TO STDOUT (FORMAT csv, HEADER)").stdout
    frame = stored(name)
    assert pl.read_csv(text.encode(), schema=frame.schema).equals(frame)


@pytest.mark.interop
@both_games
def test_postgresql_joins_give_the_shanten_of_sql(psql, loaded, players):
    rows, expected = hands_by_suit(players)
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    psql("-c", f"DROP TABLE IF EXISTS hands; {CREATE_HANDS}")
    psql("-c", "COPY hands FROM STDIN (FORMAT csv)", input=text.getvalue())
    found = psql("-P", "null=None", "-c", shanten_query(players)).stdout
    assert found.split() == [f"{n}|{shanten}" for n, shanten in expected]


@pytest.mark.interop
def test_loading_twice_fails_and_changes_nothing(psql, loaded):
    assert psql("-f", "load.sql", cwd=loaded, check=False).returncode
    assert psql("-c", "SELECT count(*) FROM mahjong_suit_patterns").stdout == "405350\n"


@pytest.mark.interop
def test_postgresql_takes_the_schema_of_every_table(psql):
    count = "SELECT count(*) FROM pg_tables WHERE schemaname = 'whole'"
    every = schema(list(catalog.tables().values()))
    script = f"CREATE SCHEMA whole; SET search_path = whole; {every} {count}"
    assert int(psql("-v", "ON_ERROR_STOP=on", input=script).stdout) == len(catalog.tables())
