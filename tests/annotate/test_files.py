"""Reading and writing users' files. Poker serves as the game, because its answers are short."""

import csv
import datetime
import gzip
import io
import json
import random
import warnings
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from handtables.annotate import headers, text
from handtables.annotate.annotation import Job, _output_schema, annotate
from handtables.annotate.annotators import Poker
from handtables.annotate.source import Layout
from handtables.errors import InputError

ROYAL, WHEEL = "As Ks Qs Js Ts", "Ad 2d 3d 4d 5d"
CLEAN = f"id,hand\n007,{ROYAL}\n1.10,{WHEEL}\n"
ANSWER = [
    ["id", "hand", "category", "rank", "error"],
    ["007", ROYAL, "royal_flush", "1", ""],
    ["1.10", WHEEL, "straight_flush", "10", ""],
]


@pytest.fixture
def run(tmp_path):
    """Annotate some content, or the file already called `name`; CSV comes back as rows."""

    def annotated(content=None, name="in.csv", to="out.csv", column=None, **layout):
        source, output = tmp_path / name, tmp_path / to
        if content is not None:
            source.write_bytes(content if isinstance(content, bytes) else content.encode())
        annotate(Poker(), Job(source, output, column, layout=Layout(**layout)))
        if output.suffix == ".parquet":
            return pq.read_table(output)
        written = output.read_bytes().decode()
        return list(csv.reader(io.StringIO(written, ""))) if to.endswith("csv") else written

    return annotated


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n , \n  \n"),
        *(CLEAN.replace(",", separator) for separator in ";\t|"),
        "Hand\n\n" + CLEAN,
        "Hand,\n,\n" + CLEAN,
        'Our "best" hands, March\n' + CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        f'"id","hand"\n"007","{ROYAL}"\n"1.10","{WHEEL}",,\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(run, content):
    assert run(content) == ANSWER


def test_a_header_may_be_in_another_case_with_spaces(run):
    assert run(CLEAN.replace("hand", " HAND "))[1:] == ANSWER[1:]


def test_other_encodings_are_named_by_the_user(run):
    for encoding in ("cp932", "utf-16"):
        content = ("一覧\n" + CLEAN).encode(encoding)
        assert run(content, encoding=encoding) == ANSWER
        with pytest.raises(InputError, match="--encoding"):
            run(content)


def test_gzip_and_zstd_are_read(run):
    assert run(pa.compress(CLEAN.encode(), "zstd", asbytes=True), "in.csv.zst") == ANSWER
    assert run(gzip.compress(CLEAN.encode()), "in.csv.gz") == ANSWER


@pytest.mark.parametrize("block", [60, 97, 1000])
def test_cells_and_row_numbers_survive_any_cut_into_blocks(run, monkeypatch, block):
    monkeypatch.setattr(text, "LINE_LIMIT", block)
    chance = random.Random(block)
    pieces = ['"', ",", "\n", "\r\n", " ", "007", "NA", "東", ";", "=1+1"]
    rows = [[ROYAL, "".join(chance.choices(pieces, k=chance.randrange(6)))] for _ in range(60)]
    content = io.StringIO()
    csv.writer(content).writerows([["hand", "memo"], *rows, []])
    assert [row[:2] for row in run(content.getvalue())[1:]] == rows
    with pytest.raises(InputError, match="row 63, "):
        run(content.getvalue() + "As,\n")


def test_a_short_row_is_filled_and_an_inch_mark_is_kept(run):
    rows = run(f'hand,memo\n{ROYAL}\n{ROYAL},5" tall\n')
    assert [row[1] for row in rows] == ["memo", "", '5" tall']


def test_a_file_without_a_header_has_a_hand_a_line_or_numbered_fields(run):
    assert run("As,Ks,Qs,Js,Ts\n")[1] == ["As,Ks,Qs,Js,Ts", "royal_flush", "1", ""]
    assert run(f"7;{ROYAL}\n", column="2")[1][:3] == ["7", ROYAL, "royal_flush"]
    assert run(f"7  {ROYAL} x\r\n", column="2..6")[1][6:8] == ["x", "royal_flush"]
    assert run(f"0,1\n7,{ROYAL}\n", column="1", header_row=1)[1][2] == "royal_flush"


def test_a_file_without_rows_gives_the_columns(run):
    assert run("id,hand\n") == ANSWER[:1]
    assert run("", "in.jsonl") == run("") == [ANSWER[0][1:]]
    assert run("id,hand\n", to="out.parquet").column_names == ANSWER[0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN.replace("hand", "deal"), {}, "the columns are 'id', 'deal'.*--column"),
        (CLEAN, {"column": "hand..id"}, "backwards"),
        ("hand,hand\nx,y\n", {}, "2 columns are called"),
        (CLEAN + f"3,{ROYAL},x\n", {}, "row 4 has 3 cells"),
        (f'hand,memo\n{ROYAL},"open\n{ROYAL},x\n', {}, "row 2 has a quote"),
        (f"{ROYAL} 1\n{ROYAL} 1\n{ROYAL}\n", {"column": "1..5"}, "row 3 has 5 cells"),
        (f"deal\n{ROYAL}\n", {}, "row 1.*--column"),
        ("hand\n" + "A" * 1_000_001, {}, "longer than 1,000,000"),
        ("hand" + "," * 20_000, {}, "over 16,384 columns"),
        (CLEAN, {"encoding": "zip"}, "no text encoding"),
        (CLEAN, {"header_row": 9}, "no such row"),
        (CLEAN, {"to": "out.ods"}, "--format"),
        (CLEAN, {"to": "in.csv"}, "also the output"),
        (CLEAN, {"name": "in.parquet"}, "cannot be read as parquet"),
        (CLEAN, {"name": "in.xlsx"}, "cannot be read as xlsx"),
        (CLEAN, {"name": "in.csv.gz"}, "cannot be read"),
        ('{"hand": "As"}', {}, "--from jsonl"),
        ('{}\n\n{"hand"', {"name": "in.jsonl"}, "row 3 is not JSON"),
        ("[1]", {"name": "in.jsonl"}, "row 1 is not a JSON object"),
        ("[" * 100_000, {"name": "in.jsonl"}, "cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause_and_leaves_no_file(run, tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        run(content, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl", "in.parquet", "in.xlsx"])
def test_a_damaged_file_is_read_or_refused(run, tmp_path, name):
    if name == "in.xlsx":
        workbook(tmp_path / name, [row[:2] for row in ANSWER])
    else:
        run(CLEAN, "clean.csv", name)
    whole, chance, refused = (tmp_path / name).read_bytes(), random.Random(3), 0
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.choice(b'\0\xff",\n{7')
        try:
            run(bytes(damaged), name)
        except InputError:
            refused += 1
    assert refused


def test_the_users_names_are_never_taken_or_read_as_patterns(run):
    content = f'Rank,rank_2,*,^.*$,,"a ""b""",手 札,*\n1,2,3,4,5,6,{ROYAL},8\n'
    names, row = run(content, column="手 札")
    assert names[:8] == ["Rank", "rank_2", "*", "^.*$", "", 'a "b"', "手 札", "*"]
    assert (names[9], row[9], row[0]) == ("rank_3", "1", "1")
    found = json.loads(run(content, to="out.jsonl", column="手 札"))
    assert (found["*"], found["*_2"], found['a "b"']) == ("3", "8", "6")


JSON_LINES = (
    f'{{"hand": {json.dumps(ROYAL.split())}, "n": 1, "x": 1.10, "big": 12345678901234567890123}}\n'
    f'\n{{}}\n{{"hand": "{WHEEL}", "n": null, "rank": {{"a": [1.50, "東"]}}, "ok": true}}\n'
)


def test_json_lines_keep_their_text(run):
    written = run(JSON_LINES, "in.jsonl", "out.jsonl").splitlines()
    for before, after in zip(filter(None, JSON_LINES.splitlines()), written, strict=True):
        assert after.startswith(before[:-1])
    assert [json.loads(line)["rank_2"] for line in written] == [1, None, 10]


def test_json_values_and_late_keys_reach_other_formats(run):
    names, first, _, last = run(JSON_LINES, "in.jsonl")
    assert names[:6] == ["hand", "n", "x", "big", "rank", "ok"]
    assert first[1:4] == ["1", "1.10", "12345678901234567890123"]
    assert last[4:6] == ['{"a":[1.50,"東"]}', "true"]
    row = run(JSON_LINES, "in.jsonl", "out.parquet").to_pylist()[0]
    assert (row["n"], row["x"], row["big"]) == (1, 1.1, "12345678901234567890123")


def test_parquet_keeps_its_types_and_lists_are_hands(run, tmp_path):
    table = pa.table(
        {
            "hand": [ROYAL.split(), None],
            "id": pa.array([2**64 - 1, None], pa.uint64()),
            "pot": [Decimal("1.10"), None],
            "odds": [0.1, float("nan")],
            "at": pa.array([1, None], pa.timestamp("ns", "UTC")),
            "seat": pa.array(["N", None]).dictionary_encode(),
            "more": [{"a": [1]}, None],
            "raw": [b"\xff", None],
            "took": [datetime.timedelta(seconds=1), None],
            "none": [None, None],
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    found = run(name="in.parquet", to="out.parquet")
    assert found.drop(["odds", *ANSWER[0][2:]]).equals(table.drop("odds"))
    assert found["rank"].to_pylist() == [1, None]
    assert run(name="in.parquet")[1][1:4] == [str(2**64 - 1), "1.10", "0.1"]
    full, empty = map(json.loads, run(name="in.parquet", to="out.jsonl").splitlines())
    assert (full["hand"], full["id"], full["more"]) == (ROYAL.split(), 2**64 - 1, {"a": [1]})
    assert set(empty.values()) == {None}


def workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Deals")
    for row in rows:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(path)


def test_a_workbook_is_read_from_the_sheet_that_has_the_hands(run, tmp_path):
    rows = [["Hand"], [], ["id", "hand"], [7, ROYAL], [], ["1.10", WHEEL]]
    workbook(tmp_path / "in.xlsx", rows)
    assert run(name="in.xlsx") == run(name="in.xlsx", sheet="Deals") == ANSWER
    workbook(tmp_path / "in.xlsx", [*rows, [3, "As"]])
    with pytest.raises(InputError, match="row 7, "):
        run(name="in.xlsx")


def edit_sheet(path, old, new):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as book:
        for name, part in parts.items():
            book.writestr(name, part.replace(old, new))


def test_a_formula_gives_its_saved_result_or_an_error(run, tmp_path):
    # The styled blank in A4 looks just like a formula with no result.
    workbook(tmp_path / "in.xlsx", [["id", "hand"], [1, ROYAL], [], [None, ROYAL], [2, "=B2"]])
    with pytest.raises(InputError, match="the cell B5 has a formula with no saved result"):
        run(name="in.xlsx")
    edit_sheet(tmp_path / "in.xlsx", '<c r="B5">', '<c r="B5" t="str">')
    assert [row[3] for row in run(name="in.xlsx")[1:]] == ["1", "1", ""]


def test_a_workbooks_escapes_are_undone(run, tmp_path):
    workbook(
        tmp_path / "in.xlsx",
        [["memo", "hand"], ["a_x000D_\nb_xD83C__xDC04__x1080_", f"{ROYAL}_x000D_"]],
    )
    assert run(name="in.xlsx")[1][:3] == ["a\r\nb🀄_x1080_", f"{ROYAL}\r", "royal_flush"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_file_may_be_one_array(run, indent):
    objects = [dict(zip(ANSWER[0][:2], row, strict=False)) for row in ANSWER[1:]]
    assert run(json.dumps(objects, indent=indent), "in.json") == ANSWER
    assert run("\n".join(map(json.dumps, objects)), "in.json") == ANSWER
    written = run(json.dumps([ROYAL, WHEEL.split()], indent=indent), "in.json", "out.jsonl")
    assert [json.loads(line)["rank"] for line in written.splitlines()] == [1, 10]
    with pytest.raises(InputError, match="not one JSON array"):
        run(json.dumps(objects)[:-1], "in.json")


def test_int96_timestamps_keep_their_values(run, tmp_path):
    def through(**columns):
        table = pa.table({"hand": [ROYAL], **columns})
        table = table.replace_schema_metadata({"org.apache.spark.sql.parquet.row.metadata": "{}"})
        with pq.ParquetWriter(
            tmp_path / "in.parquet",
            table.schema,
            use_deprecated_int96_timestamps=True,
            store_schema=False,
        ) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({**table.schema.metadata, "mine": "kept"})
        return run(name="in.parquet", to="out.parquet")

    end, fine = datetime.datetime(9999, 12, 31), pa.array([1], pa.timestamp("ns"))
    found = through(until=[end], nested=[{"a": [end]}])
    assert found["until"][0].as_py() == end.replace(tzinfo=datetime.UTC)
    assert found["nested"][0].as_py() == {"a": [end]}
    assert found.schema.metadata == {b"mine": b"kept"}
    assert through(at=fine)["at"].cast(pa.int64()).to_pylist() == [1]
    with pytest.raises(InputError, match="both nanoseconds and years"):
        through(at=fine, until=[end])


def test_each_repeated_name_is_tried_once(monkeypatch):
    looked_at = []
    monkeypatch.setattr(headers, "plain_name", lambda name: looked_at.append(name) or name)
    blank, notes = pa.schema([("", pa.string())] * 2000), []
    names = _output_schema(blank, pa.schema([]), "parquet", notes).names
    assert (len(set(names)), names[-1], len(notes)) == (2000, "_2000", 21)
    assert len(looked_at) < 10 * 2000


def test_reading_leaves_the_settings_of_the_process_as_they_were(run):
    limit, filters = csv.field_size_limit(), list(warnings.filters)
    book = openpyxl.Workbook()
    book.active.append([ROYAL])
    book.save(saved := io.BytesIO())
    assert run(CLEAN) == ANSWER and "royal_flush" in run(saved.getvalue(), "in.xlsx")[1]
    assert (csv.field_size_limit(), warnings.filters) == (limit, filters)
    assert limit < text.LINE_LIMIT
