import json

import pytest

from handtables import InputError
from handtables.sql.running import find_query, run_query

HAND = "234578m1689p357s1z"


def saved(name, **parameters):
    with run_query(find_query(name), parameters) as (columns, rows):
        return [dict(zip(columns, row, strict=True)) for row in rows]


def test_a_waiting_hand_shows_its_formula_and_live_copies(cli):
    shown = cli("mahjong", "45m456p789s11z", "[2222m]", "--seen", "33m").stdout
    assert "8 - 2*3 - 1 - 1 = 0" in shown
    assert "3m x2, 6m x4" in shown


def test_json_has_the_ranked_discards(cli):
    found = json.loads(cli("mahjong", HAND, "--format", "json").stdout)
    assert (found["shanten"], found["shanten_seven_pairs"], len(found["discards"])) == (3, 6, 14)
    assert (found["discards"][0]["discard"], found["discards"][0]["ukeire"]) == ("1p", 44)


def test_win_ranks_the_discards(cli):
    best = json.loads(cli("win", HAND, "--turn", 6, "--format", "json").stdout)[0]
    assert (best["discard"], best["ukeire"]) == ("1p", 44)
    assert best["win"] == pytest.approx(0.065361491775, abs=1e-9)
    assert cli("win", "11123456789999m").stdout == "11123456789999m: complete\n"


def test_a_bad_hand_or_turn_is_refused(cli):
    assert "has 2m; three players" in cli("mahjong", HAND, "--players", 3, status=1).stderr
    assert "from 0 to 70" in cli("win", HAND, "--turn", 71, status=1).stderr
    assert "valued as the last one, 17" in cli("win", HAND, "--turn", 18).stderr


@pytest.mark.parametrize("command", [["mahjong"], ["win"], ["plot", "discards", "-o", "x.png"]])
def test_every_command_reads_every_notation_and_quotes_what_was_typed(cli, tmp_path, command):
    cli(*command, "二三萬東東", "(2222s)", "--seen", "①", "--river", "E", cwd=tmp_path)
    error = cli(*command, "東東東東東", status=1).stderr
    assert "'東東東東東' has five 1z; a set has four. A hand looks like 123m456p789s1122z." in error
    assert "--river: '東x' has 'x'" in cli(*command, "11m", "--river", "東x", status=1).stderr


def test_the_river_is_not_live_and_a_closed_kan_is_echoed(cli):
    shown = cli("mahjong", "m23z11,s2222", "--river", "1m", "--seen", "4m").stdout
    assert ("23m11z (2222s): ready" in shown, "1m x3, 4m x3" in shown) == (True, True)
    assert "52.86%" in cli("win", "123m456p23789s11z", "--turn", 8, "--river", "19m19p2345z").stdout


def test_the_chance_of_a_complete_starting_hand():
    [found] = saved("complete_starting_hand")
    assert (found["deals"], found["all_deals"]) == (12_859_078_207_674, 4_250_305_029_168_216_000)


def test_mean_starting_shanten():
    means = [row["mean_shanten"] for row in saved("mean_starting_shanten")]
    assert means[:2] == pytest.approx([3.57968, 3.15594], abs=1e-5)


def test_nine_gates_has_the_most_waits():
    found = saved("many_waits")
    assert (len(found), found[0]["pattern"]) == (79 + 16 + 1, "1112345678999")


@pytest.mark.parametrize(
    "text",
    [
        "id,hand\n1,11m\n2,19m\n3,1z2z\n",
        "id,hand\n1,11m\r\n  \n2,19m\n3,12z\n",
        "id,hand\n#1,11m\n2,19m\n#3,12z\n",
        'Our hands\nid,tehai\n"a\nb",一一萬\n2,19m\n3,東南\n',
        "\ufeffid;Hand \r\n1;11m\r\n;\r\n2;19m\r\n3;12z\r\n",
    ],
)
def test_dealt_hands_are_compared_with_the_exact_distribution(tmp_path, text):
    file = tmp_path / "it's 牌[1].csv"
    file.write_text(text, encoding="utf-8", newline="")
    found = saved("dealt_hands_against_exact", file=str(file))
    assert [(row["shanten"], row["observed"]) for row in found] == [(-1, 1), (0, 2)]
    assert found[0]["expected"] == pytest.approx(3 * 3 / 135)


def test_the_ukeire_given_up_by_each_discard(tmp_path):
    file = tmp_path / "plays.csv"
    file.write_text(f"hand,discard\n{HAND},1z\n{HAND},0M\n{HAND},7m\n")
    found = saved("ukeire_given_up", file=str(file))
    assert [(r["ukeire_given_up"], r["shanten_lost"]) for r in found] == [(0, 0), (6, 0), (None, 1)]
    file.write_text(f"hand,discard\n{HAND},9s\n")
    with pytest.raises(InputError, match=r"plays.csv, row 2: .* cannot discard 9s"):
        saved("ukeire_given_up", file=str(file))
    with pytest.raises(InputError, match=r"no column 'tehai'.*--param column="):
        saved("ukeire_given_up", file=str(file), column="tehai")


def test_a_saved_query_reads_files_as_annotate_does(cli, tmp_path):
    def run(file, *parameters, status=0):
        words = [word for pair in (f"file={file}", *parameters) for word in ("--param", pair)]
        return cli(
            "query", "ukeire_given_up", *words, "--format", "csv", cwd=tmp_path, status=status
        )

    (tmp_path / "log1.csv").write_text(f"手牌,discard\n{HAND},東\n,\n", "cp932")
    (tmp_path / "log2.csv").write_text(f"id,hand,discard\n1,{HAND},8m\n2,,8m\n")
    assert "--param encoding=" in run("log1.csv", status=1).stderr
    done = run("log*.csv", "encoding=cp932")
    assert [line.split(",")[-1] for line in done.stdout.split()[1:]] == ["0", "10"]
    assert "log2.csv: no hand in 1 of 2 rows" in done.stderr
    (tmp_path / "log2.csv").write_text(f"id,hand,discard\n1,,{HAND},8m\n")
    assert "log2.csv: row 2 has 4 cells" in run("log2.csv", status=1).stderr
