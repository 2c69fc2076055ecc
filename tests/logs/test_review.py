import duckdb
import polars as pl
import pytest

from generators.log_writers import mjai_text
from handtables import InputError, logs, mahjong
from tests.logs.games import NAMES, SCRIPTED, changed, game
from tests.logs.scenes import CASES, named, scene

SHORT = named(SCRIPTED, ["Ann", "ＢＯＢ", "ann", "Ann"])


@pytest.mark.parametrize(("key", "seat"), [((4, 1408), 1), ((3, 154), 0)], ids=str)
def test_each_free_decision_is_set_beside_the_advice(key, seat):
    found = logs.reviews(game(*key), seat, effort="quick")
    every = list(logs.decisions(game(*key), seat))
    follows_riichi = [False] + [own.action["type"] == "reach" for own in every]
    free = [
        own
        for own, skip in zip(every, follows_riichi, strict=False)
        if not skip and len({(a["type"], a.get("pai")) for a in own.legal}) > 1
    ]
    assert found["round", "step", "hand"].rows() == [
        (own.round, own.step, own.position.hand) for own in free
    ]
    for own, row in list(zip(free, found.rows(named=True), strict=True))[::7]:
        advice = mahjong.advise(own.position, row["effort"])
        [played] = advice.filter(
            *(pl.col(name).eq_missing(row[name]) for name in ("action", "tile", "consumed"))
        ).rows(named=True)
        assert (row["note"], row["best_note"]) == (played["note"], advice["note"][0])
        lost = 16_000 * (played["rank"] - advice["rank"][0])
        assert row["cost"] == pytest.approx(lost, abs=30)
        if own.action["type"] == "dahai":
            assert row["tile"] == mahjong.convert([own.action["pai"]], "mpsz")
    assert set(found["grade"]) == {"best", "near tie", "small loss", "mistake"}
    assert found.filter(grade="mistake")["cost"].min() >= 200
    assert found.filter(grade="near tie")["topic"].is_null().all()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[-1])
def test_a_mistake_is_named_as_a_player_would(case):
    *told, topic, habit = case
    row = logs.reviews(scene(*told), 1).row(-1, named=True)
    assert (row["topic"], row["habit"]) == (topic, habit)


def test_a_safe_fold_is_no_mistake_and_nor_is_a_sound_move_that_deals_in():
    fold = scene("1357m2446p34489s", "2z", "4s", True)
    assert logs.reviews(fold, 1)["grade"][-1] in ("best", "near tie")
    push = scene("340m067p3478s119s", "9p", "9p", True)
    ron = {"type": "hora", "actor": 0, "target": 1, "deltas": [13000, -12000, 0, 0]}
    assert logs.read([*push, ron])["positions"]["dealt_in"][-1]
    assert logs.reviews([*push, ron], 1).drop("game").equals(logs.reviews(push, 1).drop("game"))


def test_the_length_comes_from_the_log_unless_it_is_given():
    events = scene(*CASES[0][:-2])
    east = [events[0] | {"gametype": "tonpu"}, *events[1:]]
    assert logs.reviews(east, 1).equals(logs.reviews(events, 1, length="east"))
    assert not logs.reviews(east, 1).equals(logs.reviews(events, 1))


def test_a_name_chooses_the_seat():
    def seats(**wanted):
        return logs.reviews(SHORT, effort="quick", **wanted)["seat"].unique().sort().to_list()

    assert seats(player="ann") == [2]
    assert seats(player="Ann") == [0, 3]
    assert seats(player="Ann", seat=3) == [3]
    assert seats(player=" bob") == [1]
    assert seats() == [0]
    with pytest.raises(InputError, match=r"'Eve'\. The players are 'Ann', 'ＢＯＢ', 'ann'"):
        seats(player="Eve")
    with pytest.raises(InputError, match="No player is named"):
        logs.reviews(SCRIPTED, player="Ann")


def test_the_command_needs_one_game_and_a_seat_that_is_shown(tmp_path, cli):
    def hide(event):
        if event["type"] == "start_kyoku":
            event["tehais"][1] = ["?"] * 13
        return [event]

    log, page = tmp_path / "game.jsonl", tmp_path / "page.html"
    log.write_text(mjai_text(changed(SHORT, hide)))
    words = "logs", "review", log, "-o", page
    assert "choose --seat 0 or 2 or 3" in cli(*words, "--seat", 1, status=1).stderr
    assert "seats 0 and 3" in cli(*words, "--player", "Ann", status=1).stderr
    assert "also the output" in cli(*words[:-1], log, status=1).stderr
    assert "no game 2" in cli(*words, "--game", 2, status=1).stderr
    assert ".parquet" in cli(*words, "--table", "t.txt", status=1).stderr
    assert "both name" in cli(*words[:-1], "t.csv", "--table", "./t.csv", status=1).stderr
    cli(*words[:-1], f"{tmp_path}/new/", "--table", tmp_path / "new/t.csv", "--length", "East")
    assert "an East game" in next(tmp_path.glob("new/*-0.html")).read_text("utf-8")
    assert "both name" in cli(*words, "--quiz", page, status=1).stderr
    assert "also the output" in cli(*words, "--quiz", log, status=1).stderr
    log.write_text(log.read_text() + mjai_text(named(scene(*CASES[0][:-2]), NAMES)))
    assert "--game" in cli(*words, status=1).stderr
    assert not page.exists()
    cli(*words, "--game", 2, "--seat", 1, "--top", 1, "--effort", "quick")
    assert f"Review of <bdi>{NAMES[1]}" in page.read_text("utf-8")
    assert "game.jsonl, game 2" in page.read_text("utf-8")
    assert cli(*words[:-1], "-", "--game", 1).stdout.startswith("<!doctype html>")


@pytest.mark.parametrize("name", ["reviews", "2026.12"])
def test_a_name_that_is_no_pages_is_a_folder_for_one_game_as_for_several(name, tmp_path, cli):
    for number, case in enumerate(CASES[:2], 1):
        (tmp_path / f"{number}.jsonl").write_text(mjai_text(scene(*case[:-2])))
        games = sorted(tmp_path.glob("*.jsonl"))
        cli("logs", "review", *games, "--seat", 1, "-o", tmp_path / name)
        assert len([*tmp_path.glob(f"{name}/*-1.html")]) == number
        assert (tmp_path / name / "index.html").is_file()
    cli("logs", "review", games[0], "-o", tmp_path / "page.HTM")
    assert (tmp_path / "page.HTM").is_file()
    file = (tmp_path / "page.HTM").rename(tmp_path / "page")
    assert f"{file} is a file" in cli("logs", "review", *games, "-o", file, status=1).stderr


def test_several_games_get_a_page_each_an_index_and_one_table(tmp_path, cli):
    folder, table = tmp_path / "pages", tmp_path / "decisions.parquet"
    games = [named(scene(*case[:-2]), ["a", "Ann", "b", "c"]) for case in CASES[:2]]
    for number, events in enumerate([*games, games[0], named(SCRIPTED, list("abcd"))]):
        (tmp_path / f"{number}.jsonl").write_text(mjai_text(events))
    (tmp_path / "4.jsonl").write_text(mjai_text([*SHORT[:3], *SHORT[2:]]))
    words = "logs", "review", *sorted(tmp_path.glob("*.jsonl")), "--player", "Ann", "-o", folder
    assert "4.jsonl" in cli(*words, "--table", table, status=1).stderr
    assert not table.exists()
    cli(*words, "--table", table, "--on-error", "keep")
    rows = logs.reviews(games, player="Ann")
    assert duckdb.read_parquet(str(table)).pl().equals(rows)
    index = (folder / "index.html").read_text()
    assert {own.name for own in folder.iterdir()} == {
        "index.html",
        *(f"{own}-1.html" for own in rows["game"]),
    }
    for own, number, cost in rows.filter(grade="mistake")["game", "decision", "cost"].rows():
        assert f'href="{own}-1.html#d{number}">{cost:,.0f}<' in index
    (folder / "index.html").write_text("mine")
    assert "no index of reviews" in cli(*words, status=1).stderr
    assert (folder / "index.html").read_text() == "mine"


def test_a_stick_is_paid_once_its_tile_has_passed_and_no_turn_is_0(tmp_path, cli):
    (log := tmp_path / "game.jsonl").write_text(mjai_text(scene(*CASES[1][:-2])))
    page = cli("logs", "review", log, "--seat", 1, "-o", "-").stdout
    offer, draw = page.split('<section id="d')[1:3]
    assert "before turn 1" in offer and "sticks 0" in offer and "24,000" not in offer
    assert "sticks 1" in draw and "24,000" in draw
