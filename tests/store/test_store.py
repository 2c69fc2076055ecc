"""Declarations are enforced, files appear whole, and verify finds what is wrong."""

import polars as pl
import pytest

from handtables.errors import TablesError
from handtables.store import parquet
from handtables.store.schema import Column, Table, Type
from handtables.store.verify import table_problems
from handtables.support.atomic import replacing
from tests.store.toy import TOTAL, built_fixture, toy_fixture  # noqa: F401

PAIRS = Table("pairs", "", ("a", "b"), (Column("a", Type.TEXT, ""), Column("b", Type.INT8, "")))


def test_rows_are_written_in_key_order_with_the_declared_types():
    rows = parquet.conform(PAIRS, pl.DataFrame({"b": [1, 2, 1], "a": ["x", "", ""]}))
    assert rows.to_pydict() == {"a": ["", "", "x"], "b": [1, 2, 1]}
    assert [str(kind) for kind in rows.schema.types] == ["string", "int8"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"a": ["x", "x"], "b": [1, 1]}, "repeats a key"),
        ({"a": ["x", None], "b": [1, 2]}, "null"),
        ({"a": ["x"]}, "declares"),
        ({"a": ["x"], "b": [128]}, "128"),
        ({"a": ["x"], "b": [1.5]}, "truncated"),
    ],
)
def test_a_frame_that_breaks_its_declaration_is_not_written(columns, cause):
    with pytest.raises(ValueError, match=cause):
        parquet.conform(PAIRS, pl.DataFrame(columns))


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "file"
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(found, found.read_text()) for found in tmp_path.iterdir()] == [(file, "old")]


def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_with_no_tables_the_error_names_the_command_that_builds_them(toy):
    for read in (toy.ask, toy.scan, toy.faults):
        with pytest.raises(TablesError, match=r"no tables are built.*handtables build --tables"):
            read()


def test_verify_finds_wrong_columns_and_keys():
    rows = parquet.conform(PAIRS, pl.DataFrame({"a": ["x", "y"], "b": [1, 2]}))
    assert table_problems(PAIRS, {"pairs": rows}) == []
    assert "columns" in table_problems(PAIRS, {"pairs": rows.select(["b", "a"])})[0]
    for order in ([1, 0], [0, 0]):
        assert "unique and sorted" in table_problems(PAIRS, {"pairs": rows.take(order)})[0]


def test_verify_finds_a_broken_invariant(toy):
    toy.edit("toy_numbers.py", "range(1,", "range(0,")
    toy.build()
    status, output = toy.run("verify")
    assert status == 1
    assert "FAULT  numbers: this does not hold: Numbers are positive." in output


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("UPDATE squares SET square = 5 WHERE n = 2", "its copy of squares differs"),
        ("DROP MACRO total", "it lacks total"),
    ],
)
def test_verify_finds_an_edited_database_and_a_build_restores_it(built, change, problem):
    built.change(change)
    assert problem in built.faults()["handtables.duckdb"][0]
    assert (built.build(), built.ask()) == (["handtables.duckdb"], TOTAL)
