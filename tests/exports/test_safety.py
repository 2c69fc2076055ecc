"""What an export may replace, and what a failed one leaves."""

import resource
import shutil
import sqlite3
from contextlib import closing

import pytest

from handtables.errors import InputError, TablesError
from handtables.exports import csv, engine, sqlite
from handtables.store.folder import Folder

TINY, SMALL = "mahjong_terminal_patterns", "mahjong_merges"


def export(form, target, *names, force=False, tables=None):
    form.export(Folder.locate(tables), target, names, force, lambda _: None)


def contents(folder):
    return {str(f.relative_to(folder)): f.is_file() and f.read_bytes() for f in folder.rglob("*")}


def run_sqlite(file, statement):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(statement).fetchall()


def test_a_sqlite_export_replaces_an_earlier_one(tmp_path):
    file = tmp_path / "new folder" / "it's 牌 #1?.db"
    export(sqlite, file, TINY)
    export(sqlite, file, SMALL, SMALL)
    assert run_sqlite(file, "SELECT name FROM sqlite_master")[0] == (SMALL,)
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("kind", ["text", "database", "extended export"])
def test_a_file_with_the_users_work_is_replaced_only_by_force(tmp_path, kind):
    file = tmp_path / "mine.db"
    if kind == "extended export":
        export(sqlite, file, TINY)
    if kind == "text":
        file.write_text("my notes")
    else:
        run_sqlite(file, "CREATE TABLE games (hand)")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--force"):
        export(sqlite, file, TINY)
    assert contents(tmp_path) == before
    export(sqlite, file, TINY, force=True)
    assert run_sqlite(file, f"SELECT count(*) FROM {TINY}") == [(25,)]


def test_a_database_with_an_open_log_is_never_replaced(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE games (hand)")
        with pytest.raises(InputError, match="in use"):
            export(sqlite, tmp_path / "live.db", TINY, force=True)


def test_a_folder_export_replaces_its_own_files_and_keeps_the_users(tmp_path):
    export(csv, tmp_path, TINY)
    (tmp_path / "notes.csv").write_text("mine")
    export(csv, tmp_path, SMALL)
    names = {"notes.csv", f"{SMALL}.csv", "schema.sql", "load.sql", "handtables-csv.json"}
    assert contents(tmp_path).keys() == names


def test_an_edited_file_of_an_export_is_not_lost(tmp_path):
    export(csv, tmp_path, TINY)
    (tmp_path / f"{TINY}.csv").write_text("edited")
    with pytest.raises(InputError, match=f"{TINY}.csv .*--force"):
        export(csv, tmp_path, TINY)
    export(csv, tmp_path, SMALL, force=True)
    assert (tmp_path / f"{TINY}.csv").read_text() == "edited"


def test_another_folder_needs_force_and_keeps_its_files(cli, tmp_path):
    (tmp_path / "main.c").write_text("mine")
    assert "--force" in cli("export", "engine", "-o", tmp_path, status=1).stderr
    assert contents(tmp_path) == {"main.c": b"mine"}
    cli("export", "engine", "-o", ".", "--force", cwd=tmp_path)
    assert contents(tmp_path)["main.c"] == b"mine"
    assert "shanten.bin" in contents(tmp_path)


def test_force_never_swaps_a_file_for_a_folder(tmp_path):
    (tmp_path / "load.sql").mkdir()
    (tmp_path / "file").write_text("mine")
    for form, target in ((sqlite, tmp_path), (csv, tmp_path / "file"), (csv, tmp_path)):
        with pytest.raises(InputError, match="file"):
            export(form, target, TINY, force=True)
    assert contents(tmp_path) == {"load.sql": False, "file": b"mine"}


@pytest.fixture
def copy(tables, tmp_path):
    """A tables folder that holds one table."""
    (tmp_path / "tables").mkdir()
    for name in ("datapackage.json", f"{TINY}.parquet"):
        shutil.copy(tables / name, tmp_path / "tables")
    return tmp_path / "tables"


@pytest.mark.parametrize("form", [sqlite, csv])
@pytest.mark.parametrize(
    "name", ["handtables.duckdb", "datapackage.json", f"{TINY}.parquet", ".handtables/lock"]
)
def test_force_never_touches_the_built_tables(copy, tmp_path, form, name):
    (tmp_path / "link").symlink_to(copy)
    with pytest.raises(InputError, match="belongs to the built tables"):
        export(form, tmp_path / "link" / name, TINY, force=True, tables=copy)


@pytest.mark.parametrize("form", [sqlite, csv])
def test_a_damaged_table_is_not_exported(copy, tmp_path, form):
    (copy / f"{TINY}.parquet").write_bytes(b"PAR1")
    with pytest.raises(TablesError, match="damaged"):
        export(form, tmp_path / "out", TINY, tables=copy)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("form", [sqlite, csv])
def test_a_full_disk_leaves_the_earlier_export_as_it_was(cli, tmp_path, form):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    export(form, tmp_path / "out", TINY)
    before, name = contents(tmp_path), form.__name__.rpartition(".")[2]
    done = cli("export", name, "-o", tmp_path / "out", SMALL, status=1, preexec_fn=limit)
    assert done.stderr.startswith("error: ")
    assert contents(tmp_path) == before


def test_a_wrong_table_name_is_refused(tmp_path):
    with pytest.raises(InputError, match=f"Nearest: {SMALL}"):
        export(csv, tmp_path / "out", "mahjong_merge")
    with pytest.raises(InputError, match="always holds the same"):
        export(engine, tmp_path / "out", SMALL)
    assert not contents(tmp_path)


@pytest.mark.parametrize("change", ["ALTER TABLE {} ADD COLUMN mine", "UPDATE {} SET tiles = 9"])
@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_an_edit_inside_an_exported_sqlite_table_is_not_lost(tmp_path, change, journal):
    export(sqlite, tmp_path / "s.db", TINY)
    with closing(sqlite3.connect(tmp_path / "s.db")) as database:
        database.executescript(f"PRAGMA journal_mode = {journal}; {change.format(TINY)}")
    with pytest.raises(InputError, match="your changes would be lost"):
        export(sqlite, tmp_path / "s.db", TINY)


@pytest.mark.parametrize("change", ["CREATE TABLE games (hand)", "UPDATE poker_decks SET size = 9"])
@pytest.mark.parametrize("names", [["poker_decks"], ["poker_decks", TINY]])
@pytest.mark.parametrize("way", ["vacuum", "backup"])
def test_a_copy_of_a_changed_sqlite_export_is_not_lost(tmp_path, change, names, way):
    export(sqlite, tmp_path / "s.db", *names)
    export(sqlite, tmp_path / "s.db", *names)
    with closing(sqlite3.connect(tmp_path / "s.db")) as database:
        database.executescript(change)
        if way == "vacuum":
            database.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
        else:
            with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
                database.backup(copy)
    with pytest.raises(InputError, match="your changes would be lost"):
        export(sqlite, tmp_path / "copy.db", *names)


def test_a_folder_that_lacks_newer_tables_exports_those_that_it_has(cli, tmp_path):
    cli("build", "poker_counts", "--tables", tmp_path / "t")
    done = cli("export", "csv", "-o", tmp_path / "out", "--tables", tmp_path / "t")
    assert len(list((tmp_path / "out").glob("*.csv"))) == 4
    assert "has not made them: holdem_class_matchups, " in done.stderr
