"""Scores that a player would know, their refusals, and every route to them."""

import csv
import io
import json
from itertools import product
from random import Random

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import handtables
from generators.wins import wins
from handtables import HandError, InputError, mahjong
from handtables.tiles.hand import read_kinds

PINFU = "234m567p34588s678s"
RIICHI, TSUMO = {"riichi": True}, {"tsumo": True}
# Hands that other scorers got wrong. None stands for a yakuman's han and fu.
TRAPS = [
    ("11123444m555p [123m]", "1m", {"haitei": True}, 1, 30, 1000),
    ("11123456789999m", "9m", {}, None, None, 32000),
    (
        "44466677788m (2222m)",
        "7m",
        RIICHI | {"indicators": "1m1m", "ura_indicators": "1m1m"},
        28,
        60,
        32000,
    ),
    ("11122233344s222z", "1s", RIICHI, 9, 50, 16000),
    ("88m667778889s444z", "8s", TSUMO, 2, 40, 2700),
    ("234m567p34588s (4444z)", "3s", RIICHI, 1, 70, 2300),
    ("223344m678s11222z", "8s", TSUMO | {"seat": "E"}, 2, 40, 3900),
    ("222m444p66688s333z", "6s", {}, 4, 50, 8000),
    ("22334466688s666z", "8s", {}, None, None, 32000),
    ("11223344556677z", "7z", TSUMO | RIICHI | {"indicators": "1z"}, None, None, 32000),
    ("234m567p34588s (5555z)", "3s", {}, 1, 70, 2300),
    ("234m567p34588s333z", "4s", TSUMO, 1, 40, 1500),
    ("340678m05p [777p] [055s]", "8m", {"indicators": "2m"}, 5, 30, 8000),
]
BAD = [
    ("44555555m123p678s", "4m", {}, "has six 5m"),
    ("1112345678999m1s", "9m", {}, "is not a winning hand"),
    ("1111m2233p445566s", "6s", {}, "is not a winning hand"),
    ("123m567p34588s999s", "3s", {"indicators": "7s"}, "has no yaku"),
    ("234m567p34588s", "3s", {}, "has 11 tiles"),
    ("234m567p3488s678s", "9s", {}, "is not a winning hand"),
    ("234m567p3488s67s", "5s", {}, "has 12 tiles"),
    ("234m567p345s8888s", "8s", {}, "has a fifth 8s"),
    ("234m567p3408s678s", "0s", {}, "more red 5s"),
    (PINFU, "3s", RIICHI | {"indicators": "1z", "ura_indicators": "23z"}, "more ura indicators"),
    (PINFU, "3s", RIICHI | {"ura_indicators": "2z"}, "more ura indicators"),
    ("234567p34588s [678s]", "3s", {"players": 3}, "has a chi"),
    (PINFU, "1z", {}, "does not hold its winning tile 1z"),
    (PINFU, "0s", {}, "does not hold its winning tile 0s"),
    ("234m567p34588s [555z]", "5z", {}, "does not hold its winning tile 5z"),
    (PINFU, "34s", {}, "needs one winning tile"),
    (PINFU, "", {}, "needs one winning tile"),
    (PINFU, "3", {}, "comes with a winning tile '3', which has no suit letter"),
    (
        PINFU,
        "3s",
        {"indicators": "8s", "ura_indicators": "8s"},
        "has a fifth 8s with the indicators",
    ),
    (PINFU, "3s", {"indicators": "123456z"}, "more than 5 indicators"),
    (PINFU, "3s", {"indicators": "[111z]"}, "hold brackets"),
    ("234m067p34088s678s", "3s", {"rules": "wrc"}, "more red 5p than the set"),
    ("234m067p34588s678s", "3s", {"indicators": "0p"}, "more red 5p than the set"),
    ("234m567p34588s [555z]", "3s", RIICHI, "is open, so it cannot be in riichi"),
    (PINFU, "3s", {"ippatsu": True}, "ippatsu without riichi"),
    (PINFU, "3s", {"rinshan": True}, "rinshan without tsumo"),
    (PINFU, "3s", TSUMO | {"rinshan": True}, "rinshan with no kan"),
    (
        "234m567p34588s (5555z)",
        "3s",
        TSUMO | RIICHI | {"rinshan": True, "ippatsu": True},
        "ends ippatsu",
    ),
    (PINFU, "3s", TSUMO | {"chankan": True}, "chankan with tsumo"),
    (PINFU, "8s", {"chankan": True}, "the other three copies of 8s"),
    (PINFU, "3s", {"chankan": True, "haitei": True}, "haitei with rinshan or chankan"),
    (PINFU, "3s", {"double_riichi": True, "ippatsu": True, "haitei": True}, "leave no time"),
    (PINFU, "3s", {"first_draw": True}, "first_draw without tsumo"),
    (PINFU, "3s", TSUMO | RIICHI | {"first_draw": True}, "comes before any meld"),
    (PINFU, "3s", {"norths": 1}, "takes three players"),
    (PINFU, "3s", {"players": 3}, "has 2m; three players"),
    ("234567p34588s444z", "3s", TSUMO | {"players": 3, "norths": 2}, "has a fifth 4z"),
    ("234567p34588s444z", "3s", TSUMO | {"players": 3, "seat": "N"}, "no such seat"),
    ("234567p34588s444z", "3s", TSUMO | {"players": 3, "indicators": "2m"}, "has the indicator 2m"),
]


def frame_of(cases):
    rows = [{"hand": hand, "win": win, **facts} for hand, win, facts, *_ in cases]
    return pl.DataFrame(rows, infer_schema_length=None)


def test_hands_that_other_scorers_got_wrong():
    in_a_column = mahjong.scores(frame_of(TRAPS)).select("han", "fu", "points").rows()
    for (hand, win, facts, han, fu, points), row in zip(TRAPS, in_a_column, strict=True):
        found = mahjong.score(hand, win, **facts)
        assert (found.han, found.fu, found.points) == row == (han or 13, fu or 0, points), hand


def test_what_cannot_win_gets_its_cause():
    causes = mahjong.scores(frame_of(BAD))
    assert causes.drop("error").null_count().row(0) == (len(BAD),) * 5
    for (hand, win, facts, cause), in_a_column in zip(BAD, causes["error"], strict=True):
        with pytest.raises(HandError) as error:
            mahjong.score(hand, win, **facts)
        assert cause in in_a_column == error.value.cause


def test_who_pays_what():
    def paid(hand=PINFU, **facts):
        return mahjong.score(hand, "3s", riichi=True, counters=2, **facts).payments

    assert paid() == {"discarder": 3900 + 600}
    assert paid(tsumo=True) == {"E": 2800, "W": 1500, "N": 1500}
    assert paid(tsumo=True, seat="E") == {"S": 2800, "W": 2800, "N": 2800}
    assert paid("234567p34588s678s", players=3) == {"discarder": 3900 + 400}
    assert paid("234567p34588s678s", players=3, tsumo=True) == {"E": 2800, "W": 1500}


@pytest.mark.parametrize("players", [3, 4])
def test_a_hand_may_leave_out_its_winning_tile(players):
    given = list(wins(500, players, seed=5))
    whole = [win.row() for win in given]
    for win in given:
        win.concealed.remove(win.tile)
    short = [win.row() for win in given]
    found = mahjong.scores(pl.DataFrame(short))
    assert found.equals(mahjong.scores(pl.DataFrame(whole)))
    for one, other, error in zip(short, whole, found["error"], strict=True):
        assert error or mahjong.score(**one) == mahjong.score(**other)


def test_sticks_go_to_the_winner_on_every_route(cli, sql):
    hand = "234m567p4588s678s"
    found = mahjong.score(hand, "3s", counters=1, sticks=2)
    assert (found.points, found.payments) == (4300, {"discarder": 2300, "sticks": 2000})
    assert sql("SELECT hand_score(?, '3s', counters := 1, sticks := 2).points", hand) == 4300
    table = f"hand,win,counters,sticks\n{hand},3s,1,2\n"
    assert ",4300," in cli("annotate", "score", input=table).stdout
    shown = cli("score", hand, "--win", "3s", "--honba", 1, "--sticks", 2).stdout
    assert "4300 points" in shown and shown.split()[-3:] == ["riichi", "sticks", "2000"]


def test_with_three_players_1m_points_to_9m_and_a_north_can_count_twice():
    found = mahjong.score(
        "999m234567p34588s", "3s", riichi=True, players=3, norths=2, indicators="1m3z"
    )
    assert found.yaku == {"riichi": 1, "dora": 3 + 2, "north": 2}


def test_ura_dora_need_riichi_and_a_yakuman_needs_no_dora():
    assert mahjong.score(PINFU, "3s", indicators="1z", ura_indicators="7s").han == 2
    found = mahjong.score("19m19p19s12345677z", "7z", indicators="6z", rules="mahjong_soul")
    assert (found.yaku, found.yakuman, found.points) == ({"kokushi_13": 26}, 2, 64000)


def test_a_switch_is_overridden_by_text_or_by_a_rules():
    def points(rules):
        return mahjong.score(PINFU, "3s", riichi=True, indicators="1m", rules=rules).points

    assert (points("tenhou"), points("M-League"), points("wrc, round_up_mangan=no")) == (
        7700,
        8000,
        7700,
    )
    assert (points("ema"), points("ema2025")) == (7700, 8000)
    assert points(mahjong.Rules(round_up_mangan=True)) == points("round_up_mangan=yes") == 8000
    assert mahjong.score("234m005p34588s678s", "3s", rules="red_fives=4").yaku["red_five"] == 2
    for rules, cause in (
        ("tenho", "Nearest: tenhou"),
        ("ema,kiriage=1", "no rule switch"),
        ("red_fives=2", "0 or 3 or 4"),
        ("wrc,red_fives=3,red_fives=0", "given twice"),
    ):
        with pytest.raises(InputError, match=cause):
            points(rules)


@pytest.mark.parametrize("players", [3, 4])
def test_a_report_adds_up_and_agrees_with_the_column_and_the_points_table(players):
    rows = [win.row() for win in wins(1500, players, seed=2)]
    table = handtables.scan("mahjong_points").filter(rules="tenhou", players=players).collect()
    points = {
        row[:5]: row[5] for row in table["dealer", "tsumo", "yakuman", "han", "fu", "points"].rows()
    }
    for row, (*numbers, names, error) in zip(
        rows, mahjong.scores(pl.DataFrame(rows)).rows(), strict=True
    ):
        if error:
            continue
        found = mahjong.score(**row)
        assert [found.han, found.fu, found.yakuman, found.points] == numbers
        assert list(found.yaku) == [name.partition(":")[0] for name in names.split()]
        assert (sum(found.yaku.values()), sum(found.payments.values())) == (found.han, found.points)
        assert 0 <= found.fu - sum(fu for _, fu in found.fu_parts) < 10
        assert read_kinds(found.blocks) == read_kinds(row["hand"])
        assert found.blocks.count("0") == row["hand"].count("0")
        key = (
            row["seat"] == "E",
            row["tsumo"],
            found.yakuman,
            found.han if found.yakuman else min(found.han, 13),
            found.fu,
        )
        assert points[key] == found.points - 100 * (players - 1) * row["counters"]


def test_the_tables_hold_what_every_player_knows(rows):
    query = """SELECT points, dealer_pays, others_pay FROM mahjong_points
               WHERE rules = 'tenhou' AND players = 4 AND (han, fu, dealer, tsumo) = (?, ?, ?, ?)"""
    assert rows(query, 3, 30, False, False) == [(3900, 0, 0)]
    assert rows(query, 2, 20, False, True) == [(1500, 700, 400)]
    assert rows(query, 4, 30, True, True) == [(11700, 0, 3900)]
    assert rows(query, 1, 25, False, False) == rows(query, 3, 20, True, False) == []
    yaku = """SELECT japanese, closed_han, open_han FROM mahjong_yaku
              WHERE yaku IN ('pinfu', 'honitsu') ORDER BY position"""
    assert rows(yaku) == [("平和", 1, 0), ("混一色", 3, 2)]


@pytest.mark.parametrize("table", [dict, pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table])
def test_any_table_is_read_and_a_null_is_the_default(table):
    columns = {
        "Hand": [PINFU, PINFU, None, PINFU, PINFU],
        "win": ["3s"] * 5,
        "tsumo": [1, None, 0, 0, 0],
        "seat": ["east", None, "S", "X", ""],
        "indicators": [None] * 5,
        "rules": [None, "ema", None, None, "none"],
        "id": list(range(5)),
    }
    found = mahjong.scores(table(columns))
    assert found["points"].to_list() == [3900, 2000, None, None, None]
    assert found["error"].to_list()[:4] == [
        None,
        None,
        None,
        "cannot be scored: seat is 'X'; it must be E, S, W or N",
    ]
    assert "no rule set 'none'" in found["error"][4]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ({"hand": [PINFU]}, "no column win"),
        ({"hand": [PINFU], "win": [3]}, "win must hold mpsz strings"),
        ({"hand": [PINFU], "win": "3s"}, "win must be a column"),
        ({"hand": [PINFU], "win": ["3s", "3s"]}, "equally long"),
        ([PINFU], "a table or a dict"),
    ],
)
def test_what_is_no_table_of_wins_is_refused(frame, message):
    with pytest.raises(InputError, match=message):
        mahjong.scores(frame)


def test_many_chunks_keep_their_order_and_no_rows_give_the_columns():
    few, order = frame_of([*TRAPS, *BAD[:3]]), Random(1).choices(range(len(TRAPS) + 3), k=40_000)
    assert mahjong.scores(few[order]).equals(mahjong.scores(few)[order])
    assert mahjong.scores(few.clear()).schema == mahjong.scores(few).schema


def test_mangled_text_is_scored_or_gets_a_cause():
    random, rows = Random(3), [win.row() for win in wins(3000, seed=3)]
    for row, name in product(rows, ("hand", "win", "indicators")):
        while random.random() < 0.15:
            at = random.randint(0, len(row[name]))
            slip = random.choice([*"0159mpsz[]() x東\0", "", "1" * 200])
            row[name] = row[name][:at] + slip + row[name][at + random.randint(0, 1) :]
    found = mahjong.scores(pl.DataFrame(rows))
    assert (found["error"].is_null() != found["points"].is_null()).all()
    assert 500 < found["error"].null_count() < 2500


def test_sql_scores_a_column_and_refuses_or_reports_a_bad_hand(connection, rows):
    given = pl.DataFrame([win.row() for win in wins(3000, seed=4)])
    connection.register("won", given.with_row_index().to_arrow())
    arguments = ", ".join(f'"{name}" := "{name}"' for name in given.drop("hand", "win").columns)
    query = f"SELECT unnest(try_hand_score(hand, win, {arguments})) FROM won ORDER BY index"
    assert rows(query) == mahjong.scores(given).rows()
    assert rows(
        "SELECT hand_score(?, '3s', true).points, hand_score(NULL, '3s'), try_hand_score(?, NULL)",
        PINFU,
        PINFU,
    ) == [(2700, None, None)]
    with pytest.raises(duckdb.Error, match=f"'{PINFU}' has ippatsu without riichi"):
        rows("SELECT hand_score(?, '3s', ippatsu := true)", PINFU)


def test_annotate_reads_the_columns_that_are_named_like_arguments(cli):
    table = "手牌;agari;Tsumo;Ura Indicators;riichi;seat;indicators\n"
    table += f"{PINFU};3s;TRUE;七索;1;東;1z\n{PINFU};三索;;;;;\n{PINFU};;;;;;\n"
    done = cli("annotate", "score", "--win-column", "agari", "--on-error", "keep", input=table)
    first, second, bad = csv.DictReader(io.StringIO(done.stdout))
    assert (first["points"], first["yaku"]) == (
        "18000",
        "riichi menzen_tsumo pinfu tanyao ura_dora:3",
    )
    assert (second["points"], bad["error"][:22]) == ("2000", "needs one winning tile")
    assert (
        "the columns read are 手牌, Tsumo, riichi, seat, indicators, Ura Indicators, agari"
        in done.stderr
    )
    assert "--win-column" in cli("annotate", "score", input=table, status=1).stderr
    assert (
        "--rules is for mahjong and score"
        in cli("annotate", "poker", "--rules", "ema", status=1).stderr
    )


@pytest.mark.parametrize(("rules", "han"), [("tenhou", "3"), ("wrc", "2")])
def test_tenhous_ids_bring_their_red_fives_where_the_rules_have_any(cli, rules, han):
    table = "hand,win\n4 8 12 52 56 60 80 84 89 92 96 100 101 102,80\n"
    done = cli("annotate", "score", "--notation", "ids136", "--rules", rules, input=table)
    assert next(csv.DictReader(io.StringIO(done.stdout)))["han"] == han


def test_the_command_takes_dora_or_indicators_and_quotes_what_was_typed(cli):
    def scored(*words, status=0):
        return cli("score", "二三四萬567p34588s678s", "--win", "3s", *words, status=status)

    by_dora = json.loads(scored("--dora", "2m", "--dora", "8s", "--format", "json").stdout)
    assert by_dora == json.loads(scored("--indicator", "1m7s", "--format", "json").stdout)
    assert (by_dora["yaku"]["dora"], by_dora["limit"], by_dora["wait"]) == (
        4,
        "haneman",
        "two-sided",
    )
    assert scored("--dora", "2m", "--format", "csv").stdout.endswith(
        "3,30,0,3900,pinfu tanyao dora:1\n"
    )
    assert "only with riichi" in scored("--dora", "1z", "--ura-dora", "2m").stderr
    assert "'二三四萬567p34588s678s' has ippatsu without" in scored("--ippatsu", status=1).stderr
    assert "leave one out" in scored("--dora", "2m", "--indicator", "1m", status=1).stderr


def test_commands_echo_a_red_five_and_keep_it_among_equal_discards(cli):
    hand = "0m123456789p5s111z"
    for command in ("win", "mahjong"):
        rows = cli(command, hand, "--format", "csv").stdout.split()
        assert [row[:2] for row in rows[1:3]] == ["5s", "0m"]
    shown = cli("mahjong", "406m55p11z [055s] [555z]").stdout
    assert shown.startswith("406m55p11z [055s] [555z]: ")
    assert "melds 406m [055s] [555z]" in shown
    [row] = csv.DictReader(
        io.StringIO(cli("annotate", "mahjong", "--win-at-turn", 3, input=hand).stdout)
    )
    assert (row["best_discard"], row["win_discard"]) == ("5s", "5s")
    assert mahjong.analyze([hand])["best_discard"][0] == "5m"
