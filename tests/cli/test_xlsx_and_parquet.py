import io
from decimal import Decimal

import openpyxl
import pyarrow.parquet as pq
import pytest

from handtables import InputError
from handtables.support import xlsx


def sheet(file):
    rows = list(openpyxl.load_workbook(file).active.iter_rows())
    assert not any(cell.data_type in "fe" for row in rows for cell in row)
    return [[cell.value for cell in row] for row in rows]


def test_a_workbook_has_no_formula_and_loses_no_digit(cli, tmp_path):
    cells = {
        "'=1+1'": "=1+1",
        "'#N/A'": "#N/A",
        "' <a> & '": " <a> & ",
        "999999999999999": 999_999_999_999_999,
        "9007199254740993": "9007199254740993",
        "0.1::DOUBLE + 0.2": 0.1 + 0.2,
        "1.50": 1.5,
        "0.12345678901234567": "0.12345678901234567",
        "'inf'::DOUBLE": "inf",
        "NULL": None,
        "true": True,
        "[1, 2]": "[1, 2]",
    }
    cli("query", f'SELECT 0 AS "=A2", {", ".join(cells)}', "-o", tmp_path / "a.xlsx")
    header, row = sheet(tmp_path / "a.xlsx")
    assert (header[0], row[1:]) == ("=A2", list(cells.values()))


def test_annotate_reads_its_workbook_back_with_any_character(cli, tmp_path):
    text = 'id,hand\n"=a\x1b\r\n_x000D_ _x0041\x01\uffff🀄",AsKsQsJsTs\n007,\n'
    cli("annotate", "poker", "-o", tmp_path / "a.xlsx", input=text)
    assert sheet(tmp_path / "a.xlsx")[1][2:4] == ["royal_flush", 1]
    cli("annotate", "poker", "-o", tmp_path / "a.csv", input=text)
    again = [cli("annotate", "poker", tmp_path / name).stdout for name in ("a.xlsx", "a.csv")]
    assert again[0] == again[1]


def test_typed_input_keeps_its_numbers_in_a_workbook(cli, tmp_path):
    line = '{"n": 7, "big": 9007199254740993, "x": 0.5, "on": false, "hand": "AsKsQsJsTs"}'
    cli(
        "annotate", "poker", "--from", "jsonl", "--format", "xlsx", "-o", tmp_path / "a", input=line
    )
    row = sheet(io.BytesIO((tmp_path / "a").read_bytes()))[1]
    assert row[:4] == [7, "9007199254740993", 0.5, False]


@pytest.mark.parametrize(
    ("columns", "rows", "cause"),
    [
        (["a"], [[1]] * 3, "2 rows under the header"),
        (["a"] * 16_385, [], "16,384 columns"),
        (["a", "b"], [["x" * 32_767, "🀄" * 16_384]], "in a cell, and B2 has more"),
    ],
    ids=range(3),
)
def test_more_than_excel_holds_is_refused(monkeypatch, columns, rows, cause):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    with pytest.raises(InputError, match=cause):
        xlsx.write_xlsx(columns, rows, io.BytesIO())


def test_parquet_keeps_the_querys_types_and_its_sums_exact(cli, tmp_path):
    query = """SELECT sum(n) AS "a ""b", [{'hugeint': sum(n)}] AS nested, $x::TINYINT AS small,
        DATE '2020-01-02' AS day FROM (VALUES (9223372036854775807), (2)) t(n); -- end"""
    cli("query", query, "--param", "x=3", "-o", tmp_path / "a.parquet")
    table, total = pq.read_table(tmp_path / "a.parquet"), Decimal(2**63 + 1)
    row = table.to_pylist()[0]
    assert (row['a "b'], row["nested"]) == (total, [{"hugeint": total}])
    assert list(map(str, table.schema.types[2:])) == ["int8", "date32[day]"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT count(*) FROM '*.parquet'", "is read, and is also the output"),
        ("SELECT (1::HUGEINT << 126) + (1::HUGEINT << 125)", "Parquet holds 38 digits"),
        ("SELECT 1 AS a, 2 AS A", "two columns are called a"),
        ("CREATE TABLE t (a INT)", "gives no rows"),
        ("SELECT shanten('1x')", "1x"),
    ],
    ids=range(5),
)
def test_a_failed_query_leaves_the_old_parquet(cli, tmp_path, query, cause):
    cli("query", "SELECT 1 AS a", "-o", "a.parquet", cwd=tmp_path)
    assert cause in cli("query", query, "-o", "a.parquet", cwd=tmp_path, status=1).stderr
    assert [file.name for file in tmp_path.iterdir()] == ["a.parquet"]
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [{"a": 1}]
