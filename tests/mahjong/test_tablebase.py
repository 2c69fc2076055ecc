"""Every route to the tablebase."""

import io
import json

import duckdb
import numpy as np
import polars as pl
import pytest

import handtables
from generators.hands import deal, mpsz
from handtables import charts, mahjong
from handtables.mahjong.tablebase.findings import findings
from handtables.mahjong.tablebase.policies import costs, most_ukeire
from handtables.tiles.rules import tiles_in_play
from tests.conftest import copy_without_tablebase
from tests.tiles.tablebase_oracle import CHANCES, MEANS

HAND = "5m38p2346s7z"
TABLE = "mahjong_tablebase"
WITHIN = 2e-5


def assert_like_the_other_solver(folder, games):
    for (players, hand), wins in CHANCES.items():
        if (players, sum(map(str.isdigit, hand))) in games:
            found = mahjong.tablebase_chances(hand, players, folder)["win"].gather([0, 6, 12, 16])
            assert found.to_list() == pytest.approx(wins, abs=WITHIN), hand
    for game in games & MEANS.keys():
        means = findings(*game, str(folder)).means[[0, 6, 12]]
        assert means == pytest.approx(MEANS[game], abs=7e-6), game


def assert_never_below_keeping_shanten(folder, players, tiles):
    for hand in mpsz(deal(25, tiles, tiles_in_play(players))):
        best = mahjong.tablebase_chances(hand, players, folder)
        kept = mahjong.win_chances(hand, players)
        both = kept.join(best, ["discard", "turn"], how="left", nulls_equal=True)
        assert (both["win_right"].fill_null(-1) >= both["win"] - WITHIN).all(), hand


def test_small_hands_agree_with_another_solver(solved):
    assert_like_the_other_solver(solved, {(p, tiles) for p in (3, 4) for tiles in (1, 4, 7)})


@pytest.mark.parametrize(("players", "tiles"), [(4, 8), (4, 7), (3, 8), (3, 5)])
def test_the_best_play_is_never_worse_than_keeping_shanten(solved, players, tiles):
    assert_never_below_keeping_shanten(solved, players, tiles)


@pytest.mark.slow
def test_three_players_in_full_and_ten_tiles_of_four(tables, tmp_path, cli):
    folder = copy_without_tablebase(tables, tmp_path / "tables")
    cli("tablebase", "build", "--players", 3, "--tables", folder)
    cli("tablebase", "build", "--tiles", 10, "--tables", folder)
    assert "FAULT" not in cli("tablebase", "verify", "--tables", folder).stdout
    assert_like_the_other_solver(folder, {(3, 10), (3, 13), (4, 10)})
    assert_never_below_keeping_shanten(folder, 3, 14)
    # Its closed hand always has a yaku, and it has no meld, so both models count the same tiles.
    hand = "99m23468p2457s11z"
    best = mahjong.tablebase_best([hand], 10, 3, folder)["win"].item()
    wins = [
        mahjong.expected_scores(hand, players=3, upgrades=upgrades).filter(turn=10)["win"].max()
        for upgrades in range(3)
    ]
    assert wins[0] < wins[1] < wins[2] <= best + WITHIN
    assert best - wins[2] < (best - wins[0]) / 5
    cli("tablebase", "remove", "--tables", folder)


def test_the_rows_are_those_of_win_chances(solved):
    drawing, discarding, complete = (
        mahjong.tablebase_chances(hand, tables=solved) for hand in ("1m", "19m", "11m")
    )
    assert drawing.select("discard", "turn").rows() == [(None, turn) for turn in range(18)]
    assert discarding.select("discard", "turn").rows() == [
        (tile, turn) for tile in ("1m", "9m") for turn in range(1, 18)
    ]
    assert complete.rows() == [(None, turn, 1) for turn in range(1, 18)]


@pytest.mark.parametrize("players", [3, 4])
def test_columns_sql_and_the_join_agree_with_single_hands(solved, players):
    hands = [h for n in (2, 4, 5, 7, 8) for h in mpsz(deal(12, n, tiles_in_play(players)))]
    turns = np.random.default_rng(1).integers(1, 18, len(hands)).tolist()
    best = mahjong.tablebase_best(hands, turns, players, solved)
    for hand, turn, found in zip(hands, turns, best.rows(), strict=True):
        own = mahjong.tablebase_chances(hand, players, solved).filter(turn=turn)
        assert found == own.select("discard", "win").row(own["win"].arg_max())
    given = pl.DataFrame({"hand": hands, "turn": turns, "best": best["win"]})
    with handtables.connect(solved) as connection:
        connection.register("given", given)
        looked_up = f"SELECT tablebase_win(hand, turn, players := {players}), best FROM given"
        joined = f"""SELECT win::DOUBLE, best FROM given JOIN mahjong_tablebase t
            ON t.turn = given.turn AND key = tablebase_key(hand, players := {players})"""
        for query, count in ((looked_up, 60), (joined, 24)):
            found, wanted = zip(*connection.execute(query).fetchall(), strict=True)
            assert (len(found), found) == (count, pytest.approx(wanted))


def test_polars_and_duckdb_read_the_files_as_they_are(solved, sql):
    key, files = sql("SELECT tablebase_key('23m4p6z')"), solved / "tablebase/*/*/*/*.parquet"
    plain = duckdb.sql(f"SELECT win FROM '{files}' WHERE turn = 6 AND key = {key}").fetchall()
    frames = pl.scan_parquet(files, hive_partitioning=True), handtables.scan(TABLE, solved)
    found = [frame.filter(turn=6, key=key).collect()["win"].item() for frame in frames]
    wanted = pytest.approx([CHANCES[4, "23m4p6z"][1]] * 3, abs=WITHIN)
    assert list(map(float, [*found, *plain[0]])) == wanted


def test_bad_hands_are_null_in_a_column_and_an_error_in_sql(solved, cli):
    best = mahjong.tablebase_best(["123m", None, "11m", "2m", "1m"], [1, 1, 1, 1, None], 3, solved)
    assert best.rows() == [(None, None), (None, None), (None, 1), (None, None), (None, None)]
    for call, cause in (("'123m', 1", "3 concealed"), ("'1m', 71", "turn"), ("'1m', 1.5", "turn")):
        query = f"SELECT tablebase_win({call})"
        assert cause in cli("query", query, "--tables", solved, status=1).stderr


@pytest.mark.parametrize(
    "words",
    [
        ("win", "1112345678999m", "--tablebase"),
        ("query", "SELECT tablebase_win('1112345678999m', 3)"),
        ("annotate", "mahjong", "--tablebase", "--win-at-turn", 3),
        ("tablebase", "findings"),
    ],
)
def test_what_is_not_built_names_the_command_that_builds_it(words, solved, cli):
    given = "1112345678999m\n"
    assert "Run `handtables tablebase build`" in cli(*words, input=given, status=1).stderr
    partly = cli(*words, "--tables", solved, input=given, status=1).stderr
    assert "handtables tablebase build --players 4 --tiles 13 --tables" in partly


def test_the_commands_show_the_same_chances(solved, cli):
    wanted = dict(
        mahjong.tablebase_chances(HAND, tables=solved).filter(turn=4)["discard", "win"].rows()
    )
    options = "--turn", 4, "--format", "json", "--tables", solved
    ranked = json.loads(cli("win", HAND, "--tablebase", *options).stdout)
    assert [row["win"] for row in ranked] == sorted(wanted.values(), reverse=True)
    assert {row["discard"]: row["win"] for row in ranked} == wanted
    melded = f"{HAND} [555z] [666z]"
    advice = json.loads(cli("discard", melded, *options).stdout)
    assert {row["discard"]: row["best_play"] for row in advice} == wanted
    assert "no seen or melded tiles" in cli("discard", melded, "--tables", solved).stdout
    assert "best play" not in cli("discard", melded).stdout
    words = "annotate", "mahjong", "--tablebase", "--turn-column", "turn", "--tables", solved
    [row] = pl.read_csv(io.StringIO(cli(*words, input=f"hand,turn\n{HAND},4\n").stdout)).to_dicts()
    assert wanted[row["tablebase_discard"]] == row["tablebase_win"] == max(wanted.values())
    refusal = cli("win", HAND, "--tablebase", "--seen", "1m", *options, status=1).stderr
    assert "knows nothing of seen tiles" in refusal


def test_findings_count_the_deals_and_find_the_worst_hand(solved, rows):
    found = findings(4, 7, str(solved))
    shares = "SELECT probability FROM mahjong_shanten_distribution"
    shares += " WHERE players = 4 AND tiles = 7 AND form = 'any' ORDER BY shanten"
    assert found.shares == pytest.approx([share for (share,) in rows(shares)])
    lowest = (
        handtables.scan(TABLE, solved).filter(players=4, tiles=7, turn=0).collect()["win"].min()
    )
    worst = mahjong.tablebase_best([found.worst_hand], 0, tables=solved)["win"].item()
    assert found.worst_win == worst == float(lowest)
    drawn = charts.best_play(4, 7, solved).axes[0].lines
    assert drawn[-1].get_ydata()[0] == pytest.approx(MEANS[4, 7][0], abs=WITHIN)


def test_simpler_play_costs_something_unless_the_hand_is_one_tile(solved):
    by_ukeire, by_shanten = costs(300, 7, 0, 4, str(solved))
    assert 3 * by_ukeire.standard_error < by_ukeire.lost < by_shanten.lost
    played = most_ukeire(deal(3, 1, [4]), 6, 4, str(solved), np.random.default_rng(1))
    assert played == pytest.approx([CHANCES[4, "1p"][1]] * 3, abs=1e-6)
