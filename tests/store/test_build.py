"""What a build redoes, what it writes, and what it leaves alone."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import frictionless
import polars as pl
import pytest

from handtables.errors import InputError, TablesError
from handtables.sql.macros import public_macros
from handtables.stages import catalog, mahjong_patterns
from handtables.store import parquet
from handtables.store.build import clean
from handtables.store.fingerprint import code_of
from handtables.store.folder import file_sha256
from tests.conftest import ROOT
from tests.store.toy import TOTAL, built_fixture, toy_fixture  # noqa: F401

DATABASE = "handtables.duckdb"
EVERYTHING = ["numbers", "squares", DATABASE]
USERS_OBJECTS = """
    CREATE TABLE games (id INTEGER PRIMARY KEY); INSERT INTO games VALUES (7);
    CREATE SCHEMA "my 牌"; CREATE TABLE "my 牌".squares AS SELECT 8 AS n;
    CREATE VIEW big AS FROM squares WHERE n = 9; CREATE MACRO twice(x) AS 2 * x;
"""
USERS_QUERY = 'SELECT twice((FROM games) + (FROM handtables."my 牌".squares))'


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def test_a_build_reports_each_table_and_a_second_writes_nothing(toy):
    status, output = toy.run("build")
    assert status == 0
    assert "Building toy_numbers" in output
    assert [line.split()[1] for line in output.splitlines() if line[:7] == "squares"] == ["100"]
    assert toy.build() == []
    assert toy.build("toy_squares", force=True) == ["squares", DATABASE]
    assert (toy.ask(), toy.scan(), toy.faults()) == (TOTAL, TOTAL, {})


@pytest.mark.parametrize(
    ("file", "old", "new", "redone", "total"),
    [
        ("toy_squares.py", "** 2", "** 1", ["squares", DATABASE], 5050),
        ("toy_numbers.py", "+ 1", "+ 0", EVERYTHING, TOTAL - 100**2),
        ("count.txt", "100", "3", EVERYTHING, 14),
        ("macros/toy.sql", "sum(", "max(", [DATABASE], 100**2),
    ],
)
def test_a_change_redoes_only_what_depends_on_it(built, file, old, new, redone, total):
    built.edit(file, old, new)
    assert built.build() == redone
    assert built.ask() == total


def test_another_writer_redoes_every_table(built, monkeypatch):
    monkeypatch.setattr(parquet, "WRITER", "pyarrow 0")
    assert built.build()[:2] == ["numbers", "squares"]


def test_a_stages_code_is_all_that_it_imports_and_no_command():
    code = {f"{file.parent.name}/{file.name}" for file in code_of(mahjong_patterns.STAGE)}
    assert {"shanten/patterns.py", "shanten/targets.py", "store/parquet.py"} <= code
    assert not any(name.startswith(("cli/", "cards/")) for name in code)


@pytest.mark.parametrize(
    ("statement", "file"),
    [
        ("from handtables import mahjong", "mahjong/batch.py"),
        ("from handtables.poker import rank", "ranking/evaluator.py"),
        ("import handtables.tiles.winning.search", "winning/positions.py"),
        ("import os, handtables.cards.keys as keys", "cards/decks.py"),
        ("def late():\n    from handtables.cards import (\n  # (a)\n keys)", "cards/keys.py"),
    ],
)
def test_a_stages_code_is_found_by_any_kind_of_import(toy, statement, file):
    def code():
        found = toy.call(lambda _, stages: code_of(stages[0]))
        return {f"{source.parent.name}/{source.name}" for source in found}

    assert file not in code()
    toy.edit("toy_numbers.py", "import polars as pl", f"import polars as pl\n{statement}")
    assert file in code()


def test_a_stage_goes_by_its_own_name_and_may_have_no_rows(toy):
    toy.edit("count.txt", "100", "0")
    toy.edit("toy_numbers.py", "data=(COUNT,)", 'data=(COUNT,), name="counting"')
    assert toy.build("counting") == ["numbers", DATABASE]
    assert (toy.build(), toy.ask("SELECT count(*) FROM squares")) == (["squares", DATABASE], 0)
    assert toy.faults() == {}


def test_each_shipped_stage_has_the_name_of_its_make_target():
    for stage in catalog.stages():
        assert stage.compute.__module__ == f"handtables.stages.{stage.name}"


def test_a_stale_table_is_served_alike_everywhere_until_it_is_built(built):
    built.edit("toy_squares.py", "** 2", "** 1")
    [note] = built.report("toy_numbers", force=True).notes
    built.change("CREATE TABLE games AS SELECT 7")
    assert note.startswith("Still stale: toy_squares.")
    assert (built.ask(), built.scan(), built.faults()) == (TOTAL, TOTAL, {})
    built.build()
    assert (built.ask(), built.scan(), built.ask("FROM games")) == (5050, 5050, 7)


def test_a_table_with_other_columns_is_left_out_and_the_database_is_sound(built):
    built.edit("toy_squares.py", 'Column("square"', 'Column("power"')
    built.build("toy_numbers")
    built.change("CREATE TABLE games AS SELECT 7")
    assert built.ask("SELECT count(*) FROM numbers") == 100


@pytest.mark.parametrize("create", ["CREATE OR REPLACE MACRO", "create function"])
def test_a_macro_may_be_defined_in_any_of_duckdbs_ways(toy, create):
    toy.edit("macros/toy.sql", "CREATE MACRO total() AS (", f"{create} total()\nAS len(';\n') * (")
    toy.build()
    assert toy.ask() == 2 * TOTAL


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("-- The sum.\n", "", "total needs a -- comment"),
        (";", "; CREATE VIEW v AS SELECT 1;", "statement 2 is not"),
        ("total()", "_refuse(message)", "there is already a macro _refuse"),
        ("SELECT", "SELEKT 1", "Parser Error"),
    ],
)
def test_a_statement_that_would_be_dropped_stops_the_build(toy, old, new, cause):
    toy.edit("macros/toy.sql", old, new)
    with pytest.raises(InputError, match=f"toy.sql: {cause}"):
        toy.build()


def test_a_named_stage_is_built_with_its_inputs_only(toy):
    assert toy.build("toy_numbers") == ["numbers", DATABASE]
    with pytest.raises(TablesError, match=r"squares is not built.*handtables build"):
        toy.scan()
    shutil.rmtree(toy.folder.path)
    assert toy.build("toy_squares") == EVERYTHING
    with pytest.raises(InputError, match="toy_squares"):
        toy.build("toy_square")


def test_a_table_that_is_no_longer_declared_goes(built):
    (built.source / "toy_squares.py").unlink()
    built.edit("macros/toy.sql", "square) FROM squares", "n) FROM numbers")
    built.build()
    assert built.faults() == {}
    assert not built.folder.parquet("squares").exists()


def test_a_table_with_the_columns_of_another_release_is_not_read(built):
    built.edit("toy_squares.py", 'Column("square"', 'Column("power"')
    with pytest.raises(TablesError, match=r"another handtables version.*handtables build"):
        built.scan()


@pytest.mark.slow
def test_a_build_on_one_thread_gives_the_same_bytes(cli, tables, tmp_path):
    cli("build", "mahjong_patterns", "--tables", tmp_path, env={"POLARS_MAX_THREADS": "1"})
    for table in mahjong_patterns.STAGE.tables:
        name = f"{table.name}.parquet"
        assert (tmp_path / name).read_bytes() == (tables / name).read_bytes()


def test_builds_at_once_do_the_work_once(toy):
    results = [wait() for wait in [toy.start("build") for _ in range(3)]]
    assert [status for status, _ in results] == [0, 0, 0]
    assert sum(output.count("Building toy_squares") for _, output in results) == 1
    assert toy.faults() == {}


def test_the_checksums_are_in_the_format_of_sha256sum(built):
    listed = dict(
        line.split("  ")[::-1] for line in built.folder.checksums.read_text().splitlines()
    )
    files = ["numbers.parquet", "squares.parquet", "datapackage.json"]
    assert listed == {name: file_sha256(built.folder.path / name) for name in files}


def test_the_manifest_is_a_frictionless_package_of_every_table(tables):
    package = frictionless.Package(str(tables / "datapackage.json"))
    assert frictionless.Package.validate_descriptor(package.to_descriptor()).valid
    assert package.custom["format_version"] == 1
    assert package.resource_names == list(catalog.tables())


def test_frictionless_accepts_the_rows_that_the_manifest_describes(built):
    report = frictionless.validate(str(built.folder.manifest))
    assert report.valid, report.flatten(["message"])


EVERY_MACRO = {
    "shanten('123456789m1111p'), try_shanten('11m'), hand_error('11m') IS NULL": "1,-1,true",
    "shanten_regular('1112345678999m'), shanten_seven_pairs('1112345678999m')": "0,4",
    "shanten_thirteen_orphans('19m19p19s1234567z')": "0",
    "handtables_version()": "0.4.0",
    "accepted_tiles('23m11z'), ukeire('23m11z')": "14m,8",
    "max(ukeire) FROM discards('12m')": "3",
    "tablebase_key('234578m689p357s1z')": "226230573",
    "count(DISTINCT key) FROM tablebase_discards('12m')": "2",
    "win_probability([123], 1)": "1.0",
    "count(*) FROM stage_probabilities([8], 1)": "4",
    "poker_rank('AsKsQsJsTs'), try_poker_rank('AsKsQsJs9s')": "1,323",
    "poker_category('AsKsQsJs9s'), try_poker_category('2s2d2h2cAs')": "flush,four_of_a_kind",
    "round(preflop_equity('AdAc', 'KcKd'), 4)": "0.8264",
    "sign(deal_in_chance('1s', '1z 9m 2p_ 4s*', '11s', '3z', '4p'))": "1",
    "poker_error('AsKsQsJsTs') IS NULL": "true",
    "round(paytable_return('jacks_or_better_9_6'), 4)": "0.9954",
    "max(expected_value) FROM holds('AsKsQsJsTs', 'jacks_or_better_9_6')": "800.0",
}


@pytest.mark.interop
def test_the_oldest_duckdb_that_the_manual_names_answers_every_macro(tables):
    program = """import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("SET enable_progress_bar = false")
print(duckdb.__version__)
for call in sys.argv[2:]:
    found = connection.sql(f"SELECT COLUMNS(*)::VARCHAR FROM (SELECT {call})")
    print(*found.fetchone(), sep=",")"""
    oldest = os.environ | {"PYTHONPATH": str(Path(sys.prefix, "oldest-duckdb"))}
    command = [sys.executable, "-c", program, tables / DATABASE, *EVERY_MACRO]
    version, *answers = subprocess.check_output(command, env=oldest, text=True).split()
    assert f"{version} or later" in (ROOT / "docs/sql.md").read_text("utf-8")
    assert answers == list(EVERY_MACRO.values())


def test_the_real_client_answers_from_a_moved_database(tables, tmp_path):
    moved = tmp_path / "moved 牌" / DATABASE
    moved.parent.mkdir()
    shutil.copy(tables / DATABASE, moved)
    assert set(re.findall(r"(\w+)\(", " ".join(EVERY_MACRO))) >= set(public_macros()) - {
        "three_way_equity"
    }
    query = "".join(f"SELECT {call};" for call in EVERY_MACRO)
    query += """
        SELECT count(*) FROM duckdb_columns() WHERE NOT internal AND comment IS NULL
            AND table_name[1] != '_';
        SELECT count(*) FROM duckdb_functions() WHERE NOT internal AND comment IS NULL;
    """
    client = [Path(sys.executable).with_name("duckdb"), "-init", os.devnull, "-csv", "-noheader"]
    output = subprocess.check_output([*client, "-readonly", moved, "-c", query], cwd="/", text=True)
    assert output.split() == [*EVERY_MACRO.values(), "0", "0"]


@pytest.mark.parametrize("name", ['it\'s a "牌" [1]*', "a=1&b#c%20$d"])
def test_an_odd_path_builds_and_the_folder_can_move(toy, tmp_path, name):
    odd = toy.at(tmp_path / name / "tables")
    assert odd.build() == EVERYTHING
    assert (odd.ask(), odd.scan(), odd.faults()) == (TOTAL, TOTAL, {})
    odd.folder.path.rename(toy.folder.path)
    assert (toy.build(), toy.ask()) == ([], TOTAL)


@pytest.mark.parametrize("name", ["what?", "back\\slash"])
def test_a_path_that_duckdb_would_misread_is_refused_at_once(toy, tmp_path, name):
    with pytest.raises(TablesError, match="--tables"):
        toy.at(tmp_path / name).build()
    assert not (tmp_path / name).exists()


def test_clean_leaves_only_the_users_files(built):
    for name in ("notes.txt", "games.parquet"):
        (built.folder.path / name).write_text("mine")
    built.build(force=True)
    built.call(clean)
    assert names(built.folder.path) == ["games.parquet", "notes.txt"]


def test_the_users_database_objects_survive_build_and_clean(built):
    built.change(USERS_OBJECTS)
    built.edit("count.txt", "100", "10")
    built.build()
    assert (built.ask(USERS_QUERY), built.ask(), built.faults()) == (30, 385, {})
    assert "games" in built.call(clean)[0]
    assert names(built.folder.path) == [DATABASE]
    built.build()
    assert (built.ask(USERS_QUERY), built.ask("SELECT square FROM big")) == (30, 81)


def test_a_users_view_under_a_tables_name_stops_the_build(built):
    built.change("DROP TABLE numbers; CREATE VIEW Numbers AS SELECT 7")
    before = built.folder.database.read_bytes()
    with pytest.raises(TablesError, match="your own Numbers"):
        built.build()
    assert built.folder.database.read_bytes() == before


def test_rows_that_a_user_stores_during_a_build_are_kept(built, monkeypatch):
    built.change("CREATE TABLE games (id INTEGER)")
    read = parquet.batches

    def read_while_the_user_writes(path):
        monkeypatch.undo()
        built.change("INSERT INTO games VALUES (7)")
        return read(path)

    monkeypatch.setattr(parquet, "batches", read_while_the_user_writes)
    with pytest.raises(TablesError, match="changed during the build"):
        built.report()
    built.build()
    assert built.ask("FROM games") == 7


@pytest.mark.parametrize("name", ["datapackage.json", "SHA256SUMS", "squares.parquet"])
def test_anothers_file_under_one_of_our_names_is_never_replaced(toy, name):
    file = toy.folder.path / name
    file.parent.mkdir()
    file.write_text('{"name": "mine"}')
    if name.endswith(".parquet"):
        pl.DataFrame({"mine": [1]}).write_parquet(file)
    before = file.read_bytes()
    with pytest.raises(TablesError, match="not written by handtables"):
        toy.build()
    toy.call(clean)
    assert file.read_bytes() == before
