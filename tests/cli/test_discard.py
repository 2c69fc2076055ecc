import csv
import io
import json

import pytest

from handtables import charts, mahjong

HAND = "3466m345p3345677s"


def advice(cli, *words):
    rows = json.loads(cli("discard", *words, "--format", "json").stdout)
    return {row["discard"]: row for row in rows}


def test_discards_come_best_first_with_the_functions_values(cli):
    found = advice(cli, HAND, "--dora", "6m", "--seat", "E", "--turn", 3)
    values = mahjong.expected_scores(HAND, indicators="5m", seat="E").filter(turn=3)
    assert [row["score"] for row in found.values()] == pytest.approx(
        sorted(values["score"], reverse=True)
    )
    assert {row["steps_back"] for row in found.values()} == {True, False}


def test_furiten_counts_the_river_and_the_discard_itself(cli):
    found = advice(cli, "123m456p23789s11z7z", "--river", "4s")
    assert (found["7z"]["furiten"], found["7z"]["kinds"], found["7z"]["ukeire"]) == (True, 2, 7)
    assert not advice(cli, "123m456p23789s11z7z")["7z"]["furiten"]
    assert advice(cli, "123m456p234789s11z")["4s"]["furiten"]


def test_good_waits_and_next_ukeire_are_weighted_by_live_copies(cli):
    # 2m (4 copies) leaves 25p with 8 tiles; 2p or 5p (8 copies) leave 2m with 4.
    row = advice(cli, "13m34p123789s11z57z")
    found = advice(cli, "13m34p123789s11z7z")[None]
    assert (found["accepted_tiles"], found["ukeire"]) == ("2m25p", 12)
    assert (found["good_wait"], found["next_ukeire"]) == pytest.approx((1 / 3, 16 / 3))
    assert row["7z"]["good_wait"] == pytest.approx(1 / 3)


def test_a_plain_five_goes_before_a_red_one_and_markdown_is_rounded(cli):
    found = list(advice(cli, "0m123456789p5s111z"))
    assert found.index("5s") < found.index("0m")
    shown = cli("discard", HAND, "--format", "markdown").stdout
    assert (
        "| discard | score | win |" in shown,
        "% |" in shown,
        "Assumes one player" in shown,
    ) == (True,) * 3


def test_a_hand_with_no_yaku_is_ranked_by_shanten_and_ukeire_and_says_so(cli):
    hand = "78m123p789s11p4z [567s]"
    order = [(row["shanten"], -row["ukeire"]) for row in advice(cli, hand).values()]
    assert order == sorted(order)
    assert mahjong.best_scores([hand], 6)["score_discard"].item() == "4z"
    shown = cli("discard", hand).stdout
    assert "This hand has no yaku" in shown and shown.count("no yaku") == 2
    assert "has no yaku" in cli("discard", hand, "--format", "csv").stderr
    # No time is left to win, but there is a yaku.
    assert "no yaku" not in cli("discard", "2468m45p1189s1z [555z]", "--turn", 17).stdout


def test_a_late_turn_is_the_last_and_norths_count(cli):
    assert advice(cli, HAND, "--turn", 20) == advice(cli, HAND, "--turn", 17)
    hand = "234567p34588s67s"
    values = mahjong.expected_scores(hand, players=3, norths=2).filter(turn=6)
    assert advice(cli, hand, "--players", 3, "--norths", 2)[None]["score"] == values["score"].item()


def test_annotate_adds_the_best_score_from_each_rows_own_columns(cli):
    table = f"hand,Indicators,seat,n\n{HAND},五萬,E,3\n23m11z,,,3\n"
    options = ["--turn-column", "n", "--expected-score", "--on-error", "keep"]
    good, bad = csv.DictReader(
        io.StringIO(cli("annotate", "mahjong", *options, input=table).stdout)
    )
    best = mahjong.expected_scores(HAND, indicators="5m", seat="E").filter(turn=3)["score"].max()
    assert (float(good["expected_score"]), bad["error"][:7]) == (pytest.approx(best), "lacks 3")
    assert "needs a turn" in cli("annotate", "mahjong", "--expected-score", status=1).stderr


def test_the_chart_has_each_discards_scores(cli, tmp_path):
    scores = mahjong.expected_scores(HAND, indicators="5m")
    lines = charts.expected_scores(HAND, indicators="5m").axes[0].lines
    drawn = {tile: line.get_ydata() for line in lines for tile in line.get_label().split()}
    assert drawn.keys() == set(scores["discard"])
    assert drawn["3s"] == pytest.approx(scores.filter(discard="3s")["score"].to_list())
    cli("plot", "expected-scores", HAND, "--dora", "6m", "-o", tmp_path / "scores.svg")
    assert b"<svg" in (tmp_path / "scores.svg").read_bytes()


def test_the_older_commands_say_what_they_do(cli):
    assert "see `handtables discard`" in cli("win", HAND).stdout
    pairs = cli("mahjong", "1122m3344p556s777z").stdout
    assert "pairs 11m 22m 33p 44p 55s 77z | single 6s | spare 7z" in pairs
    assert "13 - pairs - kinds = 13 - 6 - 7 = 0, for seven pairs" in pairs
    assert "13 - 1 - 12 = 0, for thirteen orphans" in cli("mahjong", "119m19p19s123456z").stdout
