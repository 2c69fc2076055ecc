import io
import json
import signal
import subprocess
import sys
import time

import pytest

import handtables
from handtables import InputError
from handtables.sql.dictionary import entries
from handtables.sql.running import find_query, run_query
from handtables.support.printing import MEASURED_ROWS, Format, write_rows
from tests.conftest import ROOT

BIG = 4_250_305_029_168_216_001


def hear_ctrl_c():
    """A shell's background jobs ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def printed(query, form, **parameters):
    out = io.StringIO()
    with run_query(find_query(query), parameters) as (columns, rows):
        write_rows(columns, rows, form, out)
    return out.getvalue()


@pytest.mark.parametrize("form", Format)
def test_big_integers_stay_exact(form):
    text = printed(f"SELECT {BIG} AS a, sum({BIG}) AS b FROM range(10)", form)
    assert str(BIG) in text
    assert str(10 * BIG) in text


def test_each_format_keeps_text_as_text():
    query = """SELECT 'a|*b*,"牌"' AS t, NULL AS n, 1.50 AS d"""
    assert printed(query, Format.CSV) == 't,n,d\n"a|*b*,""牌""",,1.50\n'
    assert json.loads(printed(query, Format.JSON)) == [{"t": 'a|*b*,"牌"', "n": None, "d": 1.5}]
    assert printed(query, Format.MARKDOWN).endswith('| a\\|\\*b\\*,"牌" |  | 1.50 |\n')
    assert printed(query, Format.TABLE).splitlines()[1] == "-" * 10 + "  ----  ----"
    assert json.loads(printed("SELECT 1 WHERE false", Format.JSON)) == []


def test_values_that_python_cannot_hold_are_printed_as_they_are():
    values = {
        "'infinity'::DATE": "infinity",
        "'-infinity'::TIMESTAMP": "-infinity",
        "INTERVAL 1 MONTH": "1 month",
        "(INTERVAL 2 MONTH)::VARIANT": "2 months",
        "'牌牌;'": "牌牌;",
        "'2026-01-02 03:04:05.123456789'::TIMESTAMP_NS": "2026-01-02 03:04:05.123456789",
        "DATE '2026-01-02'": "2026-01-02",
        "{'date': [INTERVAL 1 YEAR], 'DATE,': 1}": {"date": ["1 year"], "DATE,": 1},
        "'-infinity'::DOUBLE": "-Infinity",
        "'a\\xFF'::BLOB": "a\\xFF",
    }
    [row] = json.loads(printed(f"SELECT {', '.join(values)}, $n AS n; -- end", Format.JSON, n="1"))
    assert list(row.values()) == [*values.values(), "1"]
    pivot = "PIVOT (SELECT 'x' AS k, INTERVAL 1 MONTH AS v) ON k USING max(v)"
    assert printed(pivot, Format.CSV) == "x\n1 month\n"
    assert printed("CREATE TABLE t AS FROM range(3)", Format.CSV) == "Count\n3\n"


def test_a_long_table_is_printed_as_its_rows_come():
    out = io.StringIO()

    def rows():
        yield from zip(range(2 * MEASURED_ROWS))
        assert out.getvalue().endswith(f"\n{2 * MEASURED_ROWS - 1}\n")

    write_rows(["n"], rows(), Format.TABLE, out)
    assert out.getvalue().startswith("   n\n----\n   0\n")


def test_parameters_are_bound_not_pasted():
    assert printed("SELECT $x AS x", Format.CSV, x="'; SELECT 007 --") == "x\n'; SELECT 007 --\n"


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("many_wait", {}, "Nearest: many_waits"),
        ("many_waits", {"wait": "3"}, "no parameter 'wait'. Nearest: waits"),
        ("ukeire_given_up", {}, "Pass --param file=VALUE"),
        ("-- nothing", {}, "the query is empty"),
        ("SELECT nope", {}, "nope"),
        ("SELECT shanten('11111m')", {}, "^'11111m' has five 1m; a set has four$"),
        ("SELECT 1 AS a, 2 AS a", {}, "two columns are called a"),
    ],
)
def test_a_bad_query_names_its_cause(query, parameters, message):
    with pytest.raises(InputError, match=message):
        printed(query, Format.JSON, **parameters)


def test_a_file_of_statements_writes_its_last_result(cli, tmp_path):
    file, output = tmp_path / "my 牌.sql", tmp_path / "out.json"
    text = "CREATE TABLE t AS SELECT $hand AS hand;\nSELECT shanten(hand) AS s FROM t;"
    file.write_text(text, encoding="utf-8-sig")
    cli("query", file, "--param", "hand=11m", "-o", output)
    assert json.loads(output.read_text()) == [{"s": -1}]
    cli("query", file, "--param", "hand=111m", "-o", output, status=1)
    assert json.loads(output.read_text()) == [{"s": -1}]
    assert sorted(tmp_path.iterdir()) == [file, output]


def test_without_tables_the_error_says_how_to_build_them(cli, tmp_path):
    error = cli("query", "SELECT 1", "--tables", tmp_path, status=1).stderr
    assert f"handtables build --tables {tmp_path}" in error


def test_output_can_be_cut_short_and_need_not_be_utf8(cli):
    command = f"'{sys.executable}' -m handtables query 'FROM range(999999)' --format csv | head -1"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("range\n", "")
    assert "\\u724c" in cli("query", "SELECT '牌' AS t", env={"PYTHONIOENCODING": "ascii"}).stdout


def test_ctrl_c_stops_a_long_query(tmp_path):
    started = tmp_path / "started.csv"
    endless = f"""COPY (SELECT 1) TO '{started}';
                  SELECT sum(hash(a.win, b.win))
                  FROM mahjong_one_suit_win a, mahjong_one_suit_win b"""
    command = [sys.executable, "-m", "handtables", "query", endless, "-o", tmp_path / "out.csv"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c)
    try:
        while not started.exists() and process.poll() is None:
            time.sleep(0.1)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    finally:
        process.kill()
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [started])


def test_list_and_describe_need_no_tables(cli, tmp_path):
    assert "mahjong_win_grid" in cli("list", "--tables", tmp_path).stdout
    assert "players := 4" in cli("describe", "shanten", "--tables", tmp_path).stdout
    assert "Nearest: poker_counts" in cli("describe", "poker_count", status=1).stderr


def test_names_are_unique_and_every_saved_query_is_tested():
    names = [entry.name for entry in entries() if entry.kind != "stage"]
    assert len(names) == len(set(names))
    tests = "".join(file.read_text("utf-8") for file in (ROOT / "tests").rglob("*.py"))
    assert [e.name for e in entries() if e.kind == "query" and e.name not in tests] == []


def test_users_tables_and_the_macros_work_together():
    with handtables.connect() as connection:
        connection.execute("CREATE TABLE mine AS SELECT '11m' AS hand")
        assert connection.execute("SELECT shanten(hand) FROM mine").fetchall() == [(-1,)]
    ready = handtables.scan("mahjong_one_suit_hands").filter(tiles=1, shanten=0)
    assert ready.collect().height == 9
