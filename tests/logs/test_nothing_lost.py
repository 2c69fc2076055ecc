"""Damage, growth, copies and odd packing: no game is lost or doubled without a word."""

import json
import random
import shutil
import signal
import subprocess
import sys
from itertools import permutations

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import handtables
from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import InputError, LogWarning, TablesError, logs
from tests.conftest import ROOT
from tests.logs.games import NAMES, SCRIPTED, SEEDS, changed, game, read
from tests.logs.test_import import KILLED, assert_holds, stored
from tests.logs.test_upgrading import make_format_1, released
from tests.play.scripts import call, discard, draw, flat, start, throw
from tests.promises.views import seen_from

ONE, OTHER, DOUBLE_RON = (game(*SEEDS[at]) for at in (0, 1, 3))


def imported(cli, folder, **texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.json").write_text(text, "utf-8")
    return cli("logs", "import", folder, "-o", folder / "out")


@pytest.mark.parametrize("is_sealed", [True, False], ids=["today's part", "release 2's part"])
def test_a_flipped_bit_never_changes_an_answer_in_silence(is_sealed, tmp_path, cli):
    imported(cli, tmp_path, one=mjai_text(SCRIPTED))
    out, chance = tmp_path / "out", random.Random(1)
    if not is_sealed:
        make_format_1(out)
    file, wanted = out / "parts/000001/positions.parquet", released(out)["positions"]
    whole, named = file.read_bytes(), 0
    for _ in range(20):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        file.write_bytes(damaged)
        try:
            with handtables.connect(logs=out) as connection:
                assert connection.sql("FROM positions").pl()[wanted.columns].equals(wanted)
        except TablesError as error:
            named += str(out) in str(error)
    assert named == 20 if is_sealed else named > 5


def test_verify_names_each_damaged_file(tmp_path, cli):
    imported(cli, tmp_path, one=mjai_text(SCRIPTED))
    out = tmp_path / "out"
    assert cli("logs", "verify", out).stdout == "ok     parts/000001\n"
    (out / "parts/000001/wins.parquet").write_bytes(b"PAR1")
    (out / "parts/000001/seats.parquet").unlink()
    said = cli("logs", "verify", out, status=1).stdout
    assert "wins.parquet is damaged" in said and "seats.parquet is missing" in said


@pytest.fixture
def two_parts(tmp_path, cli):
    imported(cli, tmp_path, one=mjai_text(SCRIPTED))
    imported(cli, tmp_path, other=mjai_text(ONE[:200]))
    return tmp_path / "out"


def assert_misses(cli, out, part):
    assert f"{part} is missing" in cli("logs", "verify", out, status=1).stdout
    assert f"{part} is missing" in cli("query", "FROM games", "--logs", out, status=1).stderr
    with pytest.raises(TablesError, match=f"{part} is missing"):
        handtables.connect(logs=out)


@pytest.mark.parametrize("gone", ["parts/000001", "parts/000002", "parts"])
def test_a_missing_part_is_named_until_its_logs_are_imported_again(gone, two_parts, tmp_path, cli):
    shutil.rmtree(two_parts / gone)
    assert_misses(cli, two_parts, gone if gone != "parts" else "parts/000001")
    assert "missing" not in imported(cli, tmp_path).stderr
    cli("logs", "verify", two_parts)
    assert_holds(two_parts, tmp_path)


def test_an_import_does_not_hide_missing_parts_and_forget_accepts_them(two_parts, tmp_path, cli):
    shutil.rmtree(two_parts / "parts")
    assert "logs forget" in cli("logs", "import", tmp_path / "one.json", "-o", two_parts).stderr
    assert_misses(cli, two_parts, "parts/000002")
    (tmp_path / "new.json").write_text(mjai_text(OTHER[:200]))
    cli("logs", "import", tmp_path / "new.json", "-o", two_parts)
    assert_misses(cli, two_parts, "parts/000002")
    assert "Forgot 1 part" in cli("logs", "forget", two_parts).stdout
    assert len(stored(two_parts)["games"]) == 2


def test_a_part_that_comes_back_after_its_games_did_doubles_none(two_parts, tmp_path, cli):
    (two_parts / "parts/000001").rename(tmp_path / ".kept")
    imported(cli, tmp_path)
    (tmp_path / ".kept").rename(two_parts / "parts/000001")
    for words in (["logs", "verify"], ["query", "FROM games", "--logs"]):
        assert "both hold the game" in cli(*words, two_parts, status=1).stderr


def test_a_folder_with_no_list_of_parts_opens_and_gets_one(two_parts, tmp_path, cli):
    (two_parts / "handtables-logs.json").write_text('{"format_version": 2}')
    assert len(stored(two_parts)["games"]) == 2
    assert "no list of its parts" in cli("logs", "verify", two_parts).stderr
    emptied = shutil.copytree(two_parts, tmp_path / ".emptied", ignore=shutil.ignore_patterns("0*"))
    assert "has no parts" in cli("logs", "verify", emptied, status=1).stdout
    assert "has no parts" in cli("query", "FROM games", "--logs", emptied, status=1).stderr
    assert "2 already there" in imported(cli, tmp_path).stdout
    shutil.rmtree(two_parts / "parts/000001")
    assert_misses(cli, two_parts, "parts/000001")


def test_a_review_counts_a_game_once_among_its_views_and_excerpts(tmp_path):
    whole = [{"type": "start_game", "names": ["Bo", "Cy", "Ann", "Di"]}, *ONE[1:160]]
    for number, events in enumerate([seen_from(2, whole), whole[:90], whole, whole]):
        (tmp_path / f"{number}.jsonl").write_text(mjai_text(events))
    wanted = logs.reviews(tmp_path / "2.jsonl", player="Ann", effort="quick")
    assert logs.reviews(tmp_path, player="Ann", effort="quick").equals(wanted)


def test_a_review_keeps_two_games_on_one_wall(tmp_path):
    for name, tile in (("one", "1z"), ("other", "1m")):
        events = [start("1234m456p789s115z"), draw(0, "9p"), discard(0, tile)]
        (tmp_path / f"{name}.jsonl").write_text(mjai_text(events))
    assert logs.reviews(tmp_path, effort="quick")["game"].n_unique() == 2


def test_a_review_does_not_overwrite_a_log_of_its_folder(tmp_path, cli):
    (log := tmp_path / "game.jsonl").write_text(mjai_text(SCRIPTED))
    cli("logs", "review", tmp_path, "-o", log, status=1)
    assert log.read_text() == mjai_text(SCRIPTED)


COPIES = [ONE, ONE[:300], seen_from(0, ONE), seen_from(2, ONE[:500])]


@pytest.mark.parametrize("order", list(permutations(range(4)))[::7], ids=str)
def test_a_game_counts_once_in_any_order_of_its_copies(order, tmp_path, cli):
    imported(cli, tmp_path, other=mjai_text(OTHER))
    for at in order:
        imported(cli, tmp_path, **{f"copy{at}": mjai_text(COPIES[at])})
    with handtables.connect(logs=tmp_path / "out") as connection:
        counted = connection.sql("SELECT game FROM distinct_games").pl()["game"]
    assert set(counted) == set(read(mjai_text(ONE + OTHER))["games"]["game"])


def test_of_two_seats_views_one_counts(tmp_path, cli):
    imported(cli, tmp_path, **{f"view{at}": mjai_text(seen_from(at, ONE)) for at in (1, 3)})
    said = cli("query", "logs_shanten_by_turn", "--logs", tmp_path / "out", "--format", "json")
    assert json.loads(said.stdout)[0]["discards"] <= sum(e["type"] == "end_kyoku" for e in ONE)


def test_a_log_that_has_grown_by_only_its_win_replaces_its_beginning(tmp_path, cli):
    text = tenhou_xml(SCRIPTED, NAMES)
    imported(cli, tmp_path, live=text[: text.index("<AGARI")])
    assert "Added 1 game" in imported(cli, tmp_path, live=text).stdout
    assert stored(tmp_path / "out")["wins"]["points"].to_list() == [32000]


@pytest.mark.slow
@pytest.mark.parametrize("moment", [1, 2])
def test_a_kill_while_a_game_grows_leaves_it_once(moment, tmp_path, cli):
    imported(cli, tmp_path, live=mjai_text(ONE[:300]), other=mjai_text(OTHER))
    (tmp_path / "live.json").write_text(mjai_text(ONE))
    words = "logs", "import", tmp_path, "-o", tmp_path / "out"
    command = [sys.executable, "-c", KILLED, str(moment), *words]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert sorted(stored(tmp_path / "out")["games"]["finished"]) == [moment == 2, True]
    cli(*words)
    assert_holds(tmp_path / "out", tmp_path)


@pytest.mark.parametrize("write", [mjai_text, lambda events: tenhou_json(events, NAMES) + "\n"])
def test_a_line_that_is_cut_short_costs_only_its_own_game(write):
    cut = write(SCRIPTED)[:150] + "\n"
    found = read(write(ONE) + cut + write(OTHER), on_error="keep")
    assert (len(found["games"]), len(found["errors"])) == (2, 1)


def test_files_that_are_skipped_are_counted_and_named(tmp_path, cli):
    (tmp_path / "notes.txt").write_text("My games")
    (tmp_path / "game.rec").write_bytes(b"\x08\x96\xff")
    said = imported(cli, tmp_path, one=mjai_text(SCRIPTED)).stderr
    assert "2 files skipped" in said and "game.rec" in said and "notes.txt" in said
    with pytest.warns(LogWarning, match="game.rec"):
        logs.read(tmp_path)


PRINTINGS = {
    "pretty events": "\n".join(json.dumps(event, indent=2) for event in SCRIPTED),
    "a pretty array": json.dumps(SCRIPTED, indent=1),
    "an array of mjai games": json.dumps([SCRIPTED]),
    "an array of Tenhou's games": f"[{tenhou_json(SCRIPTED, NAMES)}]",
}


@pytest.mark.parametrize("name", PRINTINGS)
def test_a_log_is_the_same_however_it_is_printed(name):
    assert read(PRINTINGS[name])["positions"].equals(read(mjai_text(SCRIPTED))["positions"])


def test_a_draw_for_a_penalty_is_an_abort():
    fine = {"type": "ryukyoku", "deltas": [-12000, 4000, 4000, 4000]}
    assert read(mjai_text([*SCRIPTED[:3], fine]))["rounds"]["ending"].to_list() == ["abort"]


def test_the_best_discard_after_a_call_is_never_the_swap():
    events = [start("1234m456p789s115z", 1), throw(0, "4m"), call("chi", 1, 0, "4m", "23m")]
    alone = [start("1234m456p789s155z", 1), *events[1:], discard(1, "9s")]
    assert read(mjai_text(flat(alone)))["positions"]["best_discard"][1] == "1z"


def assert_same_results(events, assumption):
    with pytest.warns(LogWarning, match=assumption):
        found = read(mjai_text(events))
    wanted = read(mjai_text(DOUBLE_RON))
    assert found["wins"].equals(wanted["wins"])
    assert found["round_seats"].equals(wanted["round_seats"])


def test_a_double_ron_whose_wins_each_carry_the_total_is_shared_out():
    events = changed(DOUBLE_RON, lambda event: [event])
    for one, other in zip(events, events[1:], strict=False):  # noqa: RUF007
        if one["type"] == other["type"] == "hora":
            pairs = zip(one["deltas"], other["deltas"], strict=True)
            one["deltas"] = other["deltas"] = list(map(sum, pairs))
    assert_same_results(events, "had the round's total")


def short_by(points):
    events = changed(DOUBLE_RON, lambda event: [event])
    wins = (at for at, e in enumerate(events) if e["type"] == "hora" and sum(e["deltas"]) >= 1000)
    win = next(events[at] for at in wins if events[at + 1]["type"] != "hora")
    win["deltas"][win["actor"]] -= points
    return events


def test_a_stick_that_is_left_out_is_added_and_another_shortfall_is_refused():
    assert_same_results(short_by(1000), "left out a riichi stick")
    with pytest.raises(InputError, match="the deltas add up to"):
        read(mjai_text(short_by(300)))


def test_rounds_without_results_take_their_deltas_from_the_next_scores():
    bare = [event for event in ONE if event["type"] not in ("hora", "ryukyoku")]
    with pytest.warns(LogWarning, match="no result is told"):
        found = read(mjai_text(bare))
    assert set(found["rounds"]["ending"]) == {"unknown"}
    first = [
        tables["round_seats"]["delta"][:4].to_list() for tables in (found, read(mjai_text(ONE)))
    ]
    assert first[0] == first[1]


def test_single_rounds_and_a_finished_view_give_way_to_the_log_that_shows_most(tmp_path, cli):
    rounds = json.loads(tenhou_json(ONE, NAMES))["log"]
    texts = {f"round{n}": json.dumps({"log": rounds[n : 2 * n : 2]}) for n in (1, 3)}
    imported(cli, tmp_path, whole=mjai_text(ONE[:-1]), view=mjai_text(seen_from(1, ONE)), **texts)
    with handtables.connect(logs=tmp_path / "out") as connection:
        assert connection.sql("SELECT count(*) FROM games").fetchall() == [(4,)]
        [(source,)] = connection.sql("SELECT source FROM distinct_games").fetchall()
    assert source.endswith("whole.json")
    (tmp_path / "out/parts/000001/part.json").unlink()
    assert "part.json is missing" in cli("logs", "verify", tmp_path / "out", status=1).stdout


def test_arrows_threads_never_read_through_python_which_can_hang_the_exit(
    cli, tmp_path, monkeypatch
):
    sources, read = [], pq.ParquetFile
    cli("logs", "import", ROOT / "docs/self-play.xml", "-o", tmp_path / "games")
    monkeypatch.setattr(pq, "ParquetFile", lambda f, **k: sources.append(type(f)) or read(f, **k))
    cli("logs", "verify", tmp_path / "games")
    cli("export", "csv", "poker_decks", "-o", tmp_path / "csv")
    assert set(sources) == {pa.OSFile}
