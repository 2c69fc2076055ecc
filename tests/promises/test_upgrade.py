"""What a release stored opens today, with the same answers. The releases come from git."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import handtables
from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import logs
from tests.conftest import ROOT, copy_without_tablebase
from tests.logs.games import NAMES, SCRIPTED, SEEDS, game
from tests.promises.asking import summary
from tests.promises.views import seen_from

pytestmark = pytest.mark.slow

COMMITS = {1: "03c896a", 2: "1cabbda", 3: "f3ff744"}
STORED_3 = Path(__file__).with_name("stored_3")
MINE = """
    CREATE TABLE mine AS FROM (VALUES ('23m11z'), ('159m1z'), ('8z')) t(hand);
    CREATE VIEW my_ready_hands AS FROM mine WHERE try_shanten(hand) = 0;
"""
FILES = {
    "hands.csv": "hand,discard\n234578m1689p357s1z,8m\n258m12355p567789s,2m\n",
    # With the written zeros that the changelog asks for, since these hands make other lines.
    "pays.csv": "My game\nHand;Pay\nRoyal Flush;940\n4 of a Kind;25\nFull House;0\n"
    "3 of a Kind;0\nTwo Pair;2,5\nJacks+;1\n",
}
EXPORTS = ["sqlite -o old.db poker_counts", "csv -o csv poker_counts", "engine -o engine"]
# Later releases ship more decks, pay tables and rule sets, which add rows to the other tables.
CLOSED = ("mahjong_", "holdem_", "poker_classes", "poker_rank_lookup")
BY_RULE_SET = {"mahjong_points"}


def after_a_call(answers):
    """The best discard of a new import is no longer the swap."""
    columns = answers.get("logs.read", {}).get("positions", {}).get("columns", {})
    for name in ("best_discard", "best_shanten", "best_ukeire"):
        columns.pop(name, None)


CORRECTED = [after_a_call]


class Release:
    """Runs Python in the user's folder, on the given source."""

    def __init__(self, home, source, program):
        self.home, self.source, self.script = home, source, Path(__file__).with_name(program)
        self.environment = os.environ | {
            "HANDTABLES_DIR": str(home / "tables"),
            "PYTHONPATH": str(source),
        }

    def python(self, *words):
        command = [sys.executable, *words]
        return subprocess.check_output(command, cwd=self.home, env=self.environment, text=True)

    def handtables(self, words):
        return self.python("-m", "handtables", *words.split())

    def program(self, tables):
        found = json.loads(self.python(self.script, *tables))
        assert Path(found["package"]).is_relative_to(self.source)
        return found["answers"]


def checked_out(commit, folder):
    archive = subprocess.check_output(["git", "archive", commit, "pipeline", "queries"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    (folder / "queries").rename(folder / "pipeline/handtables/queries")
    return folder / "pipeline"


@pytest.fixture
def releases(tmp_path, tmp_path_factory):
    """A release and today's code, each with the program that was written against that release."""

    def pair(number):
        old = checked_out(COMMITS[number], tmp_path_factory.mktemp("release"))
        return [Release(tmp_path, own, f"program_{number}.py") for own in (old, ROOT / "pipeline")]

    return pair


def assert_holds(old, new, place=""):
    """Equal, except that an object may have gained keys."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), place
        for key in old:
            assert_holds(old[key], new[key], f"{place} / {key}")
    elif isinstance(old, list):
        assert len(old) == len(new), place
        for pair in zip(old, new, strict=True):
            assert_holds(*pair, place)
    else:
        assert new == (pytest.approx(old, rel=1e-12) if isinstance(old, float) else old), place


def assert_upgrades(old, today, exports, builds):
    """The old release has built the tables. Returns its program's answers."""
    home = old.home
    for export in exports:
        old.handtables(f"export {export}")
    arrays = {file: file.read_bytes() for file in home.glob("engine/*.bin")}
    tables = [file.stem for file in home.glob("tables/*.parquet")]
    answers = old.program(tables)
    for corrected in CORRECTED:
        corrected(answers)

    assert_holds(answers, today.program(tables))
    for export in exports:
        today.handtables(f"export {export}")
    assert arrays and all(file.read_bytes() == data for file, data in arrays.items())

    closed = {name for name in tables if name.startswith(CLOSED)} - BY_RULE_SET
    expected = {key: value for key, value in answers.items() if key in closed or key not in tables}
    for stages in builds:
        today.handtables(f"build {stages}")
        assert_holds(expected, today.program(closed))
    today.handtables("verify")
    assert json.loads((home / "tables/datapackage.json").read_text())["format_version"] == 1
    return answers


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def test_a_folder_of_release_1_gives_the_same_answers_before_and_after_a_build(releases, tmp_path):
    old, today = releases(1)
    write(tmp_path, FILES)
    old.handtables("build")
    with duckdb.connect(tmp_path / "tables/handtables.duckdb") as connection:
        connection.execute(MINE)
    answers = assert_upgrades(old, today, EXPORTS, builds=("poker_counts", ""))
    assert answers["FROM my_ready_hands"] == [["23m11z"]]


def test_the_tables_tablebase_and_logs_of_release_2_give_the_same_answers_and_take_new_games(
    releases, tmp_path, monkeypatch
):
    old, today = releases(2)
    live = game(*SEEDS[2])
    played = {
        "four.mjson": mjai_text(game(*SEEDS[0])),
        "four.xml": tenhou_xml(game(*SEEDS[3]), NAMES),
        "four.json": tenhou_json(SCRIPTED, NAMES),
        "three.mjson": mjai_text(game(*SEEDS[5])),
        "three.xml": tenhou_xml(game(*SEEDS[6]), NAMES),
        "three.json": tenhou_json(game(*SEEDS[8]), NAMES),
        "one seat.mjson": mjai_text(seen_from(2, game(*SEEDS[4]))),
        "live.mjson": mjai_text(live[:200]),
    }
    write(tmp_path / "logs", played)
    old.handtables("build")
    old.handtables("tablebase build --tiles 1,4")
    assert "1 unfinished" in old.handtables("logs import logs -o games")
    exports = [*EXPORTS[:-1], "engine -o engine --paytable jacks_or_better_9_6"]
    answers = assert_upgrades(old, today, exports, builds=("",))
    assert answers["FROM games"]["rows"] == len(played)
    today.handtables("tablebase verify")

    # The folder now mixes the formats, and still gives every released answer.
    assert "1 upgraded" in today.handtables("logs import logs/three.json -o games")
    counts = "FROM games", "FROM wins", "query logs_player_rates --logs games"
    assert_holds({key: answers[key] for key in counts}, today.program([]))
    with pytest.raises(subprocess.CalledProcessError):
        today.python("-m", "handtables", "query", "SELECT count(*) FROM calls", "--logs", "games")
    # The grown log replaces its beginning, which lies in a part that release 2 wrote.
    grown = {"live.mjson": mjai_text(live), "new.xml": tenhou_xml(game(*SEEDS[1]), NAMES)}
    write(tmp_path / "logs", grown)
    again = today.handtables("logs import logs -o games")
    assert "Added 2 games" in again and f"{len(played) - 2} upgraded" in again
    monkeypatch.chdir(tmp_path)
    frames = logs.read("logs", "tables")
    assert frames["games"].height == len(played) + 1
    with handtables.connect("tables", logs="games") as connection:
        for name, frame in frames.items():
            assert summary(connection.sql(f"FROM {name}").pl()) == summary(frame), name


def test_the_streets_logs_matches_and_measured_play_of_release_3_give_the_same_answers(
    releases, tables, tmp_path
):
    old, today = releases(3)
    shutil.copytree(STORED_3, tmp_path, dirs_exist_ok=True)
    # Its own measured play came from its `logs measure`, as a user's does.
    shutil.copy(old.source / "handtables/store/measured_play.txt", tmp_path / "opponents.txt")
    old.handtables("streets build")
    copy_without_tablebase(tables, tmp_path / "others")
    for file in (tmp_path / "others").iterdir():
        file.rename(tmp_path / "tables" / file.name)
    assert_holds(json.loads((STORED_3 / "answers.json").read_bytes()), today.program([]))
    today.handtables("streets verify")
    assert "Wrote" not in today.handtables("streets build")


def test_a_match_of_release_3_goes_on_and_its_logs_folder_takes_the_new_games(cli, tmp_path):
    home = shutil.copytree(STORED_3, tmp_path / "home")
    assert cli("logs", "verify", "games", cwd=home).stdout.startswith("ok ")
    words = "arena thumb thumb ukeire ukeire --games 4 --seed 1 -o match --format json"
    rows = json.loads(cli(*words.split(), cwd=home).stdout)
    assert [row["games"] for row in rows] == [4, 4]
    for log in STORED_3.glob("match/*.gz"):
        assert (home / "match" / log.name).read_bytes() == log.read_bytes()
    # The four seatings share their walls.
    played = [gzip.decompress(log.read_bytes()) for log in home.glob("match/*.gz")]
    first, *others = (json.loads(text.splitlines()[1])["tehais"] for text in played)
    assert others == [first] * 3

    said = cli("logs", "import", "match", "advised", "-o", "games", cwd=home).stdout
    assert "Added 3 games" in said and "2 already there" in said
    cli("logs", "verify", "games", cwd=home)
    frames = logs.read([home / "match", home / "advised"])
    with handtables.connect(logs=home / "games") as connection:
        for name, frame in frames.items():
            stored = connection.sql(f"FROM {name}").pl().drop("source", strict=False)
            assert summary(stored) == summary(frame.drop("source", strict=False)), name
