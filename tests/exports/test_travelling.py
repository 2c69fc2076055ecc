"""The small database, the bundle, the version, and what a reader from afar must fetch."""

import json
import sqlite3
import subprocess
import zipfile
from contextlib import closing

import duckdb
import frictionless
import polars as pl
import pyarrow.parquet as pq
import pytest

import handtables
from handtables.sql.macros import macros, public_macros
from handtables.stages import catalog
from handtables.store import manifest
from handtables.store.folder import Folder
from handtables.store.macros import installable, needs_of
from handtables.store.schema import PASSES_DOUBLES, Type
from tests.store.toy import built_fixture, toy_fixture  # noqa: F401

SMALL = ("poker_decks", "mahjong_terminal_patterns")


def test_a_database_for_shanten_and_ukeire_is_small_and_needs_no_handtables(cli, tmp_path):
    file = tmp_path / "it's 牌.duckdb"
    cli("export", "duckdb", "shanten", "UKEIRE", "-o", file)
    assert file.stat().st_size < 30e6
    with duckdb.connect(file, read_only=True) as plain:
        asked = "SELECT shanten('123456789m1111p'), ukeire('23m11z'), handtables_version()"
        assert plain.sql(asked).fetchall() == [(1, 8, handtables.__version__)]
        assert "poker" not in str(plain.sql("SHOW TABLES").fetchall())
        with pytest.raises(duckdb.CatalogException):
            plain.sql("FROM discards('11m')")


@pytest.mark.parametrize("name", public_macros())
def test_what_a_macro_needs_is_enough_and_all_of_it_is_needed(name):
    every = list(catalog.tables())
    tables, needed = needs_of([name], installable(macros(), ()), every)
    assert name in {macro.name for macro in installable(needed, {*every} - {*tables})}
    for table in tables:
        assert name not in {macro.name for macro in installable(macros(), [table])}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("win_chance", "win_chance needs Python"), ("shantin", "shanten"), ("holdem_river", "large")],
)
def test_what_no_database_can_hold_is_refused_by_name(cli, tmp_path, name, cause):
    assert cause in cli("export", "duckdb", name, "-o", tmp_path / "x.db", status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "change",
    [
        "CREATE TABLE mine (n INTEGER)",
        "UPDATE poker_decks SET size = 9",
        "CREATE OR REPLACE MACRO handtables_version() AS 1",
    ],
)
def test_an_exported_database_is_replaced_until_its_user_changes_it(cli, tmp_path, change):
    words = "export", "duckdb", "poker_decks", "-o", tmp_path / "x.db"
    cli(*words)
    cli(*words)
    with duckdb.connect(tmp_path / "x.db") as connection:
        connection.execute(change)
    assert "would be lost" in cli(*words, status=1).stderr
    cli(*words, "--force")


def test_a_bundle_has_the_same_bytes_each_time_and_serves_a_plain_reader(cli, tmp_path):
    cli("export", "bundle", *SMALL, "-o", tmp_path / "a.zip")
    cli("export", "bundle", *SMALL[::-1], "-o", tmp_path / "b.zip", env={"TZ": "Asia/Tokyo"})
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    zipfile.ZipFile(tmp_path / "a.zip").extractall(out := tmp_path / "out")
    checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=out, text=True)
    assert checked.count(": OK") == len([*out.iterdir()]) - 1 == 4
    assert frictionless.validate(str(out / "datapackage.json")).valid
    readme = (out / "README.md").read_text("utf-8")
    assert PASSES_DOUBLES in readme and readme.count("### ") == len(SMALL)


def test_a_bundle_with_a_file_added_is_not_replaced(cli, tmp_path):
    words = "export", "bundle", *SMALL, "-o", tmp_path / "a.zip"
    cli(*words)
    cli(*words)
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("notes.txt", "mine")
    assert "--force" in cli(*words, status=1).stderr


def test_the_version_is_in_the_manifest_the_database_and_the_exports(cli, sql, tables, tmp_path):
    cli("export", "sqlite", *SMALL, "-o", tmp_path / "x.db")
    cli("export", "csv", *SMALL, "-o", tmp_path / "csv")
    listings = tables / "datapackage.json", tmp_path / "csv/handtables-csv.json"
    with closing(sqlite3.connect(tmp_path / "x.db")) as database:
        told = [*database.execute("SELECT version FROM handtables_version").fetchone()]
    told += [json.loads(file.read_bytes())["version"] for file in listings]
    assert {*told, sql("SELECT handtables_version()")} == {handtables.__version__}


def test_a_folder_with_no_version_is_sound_and_a_build_gives_it_one(built):
    for path, text in manifest.render(built.folder, manifest.read(built.folder), None).items():
        path.write_text(text)
    assert (built.faults(), manifest.release(built.folder)) == ({}, None)
    assert (built.build(), manifest.release(built.folder)) == ([], handtables.__version__)


@pytest.mark.parametrize("table", catalog.tables().values(), ids=lambda table: table.name)
def test_a_look_up_by_key_fetches_at_most_500_kb(table):
    stored = pq.read_metadata(Folder.locate().parquet(table.name))
    groups = [stored.row_group(number) for number in range(stored.num_row_groups)]
    chunks = [[group.column(at) for at in range(group.num_columns)] for group in groups]
    places = [table.column_names.index(name) for name in table.key]
    boxes = [[own[at].statistics for at in places] for own in chunks]
    for number, box in enumerate(boxes):
        for other in boxes[:number]:
            assert any(a.max < b.min or b.max < a.min for a, b in zip(box, other, strict=True))
    largest = max(sum(chunk.total_compressed_size for chunk in own) for own in chunks)
    assert stored.serialized_size + largest < 500_000


def test_just_the_columns_that_a_double_would_round_are_marked():
    for table in catalog.tables().values():
        for column in (own for own in table.columns if own.type is Type.INT64):
            most = handtables.scan(table.name).select(pl.col(column.name).abs().max())
            is_marked = PASSES_DOUBLES in column.description
            assert is_marked == (most.collect().item() > 2**53), (table.name, column.name)
