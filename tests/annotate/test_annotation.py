import csv
import io
import math
import os
import pty
import subprocess
import sys

import pytest

from handtables import mahjong
from handtables.annotate.annotation import Job, annotate
from handtables.annotate.annotators import Mahjong, Poker
from handtables.annotate.source import Layout
from handtables.errors import InputError

READY = "123456789m33p33z"
SIX_FIVES = "44555555m123p678s"
COMMAND = [sys.executable, "-m", "handtables", "annotate"]


@pytest.fixture
def run(tmp_path):
    def annotated(game, content, **options):
        source, output = tmp_path / "hands.csv", tmp_path / "out.csv"
        source.write_text(content, "utf-8")
        annotate(game, Job(source, output, **options))
        return list(csv.DictReader(io.StringIO(output.read_text("utf-8"))))

    return annotated


def test_every_spelling_of_a_hand_gets_the_same_answer(run):
    spellings = [
        READY,
        "1m 2m 3m 4m 5m 6m 7m 8m 9m 3p 3p W W",
        '["1m","2m","3m","4m","5m","6m","7m","8m","9m","3p","3p","3z","3z"]',
        "m123456789p33z33",
        "🀇🀈🀉🀊🀋🀌🀍🀎🀏🀛🀛🀂🀂",
        "１２３４５６７８９萬３３筒西西",
        "1111111110020000000000000000020000",
    ]
    rows = run(Mahjong(), "\n".join(spellings))
    assert [row["hand"] for row in rows] == spellings
    answers = {(row["mpsz"], row["shanten"], row["accepted_tiles"], row["ukeire"]) for row in rows}
    assert answers == {(READY, "0", "3p3z", "4")}


def test_tile_ids_are_never_guessed(run):
    with pytest.raises(InputError, match="--notation ids34"):
        run(Mahjong(), "0 1 2 8 x\n", column="1..4")
    assert run(Mahjong("ids34"), "0 1 2 8\n")[0]["mpsz"] == "1239m"
    assert run(Mahjong("ids136"), "0 1 2 8\n")[0]["mpsz"] == "1113m"


def test_an_id_column_is_not_read_as_a_tile(run):
    with pytest.raises(InputError, match="--column"):
        run(Mahjong(), f"1,{READY}\n")


def test_seen_tiles_are_not_live(run):
    content = f"hand,river\n{READY},3p W\n{READY},\n{READY},1 E\n{READY},333z\n,1 E\n"
    rows = run(Mahjong(), content, others={"seen": "river"}, keep_errors=True)
    assert [row["ukeire"] for row in rows] == ["2", "4", "", "", ""]
    assert ["seen" in row["error"] for row in rows] == [False, False, True, True, False]


def test_win_chances_are_those_of_the_best_discard(run):
    content = f"234578m1689p357s1z\n{SIX_FIVES}\n" + f"{READY}\n" * 300
    far, bad, *ready = run(Mahjong(win_at_turn=1), content, keep_errors=True)
    best = mahjong.win_chances("234578m1689p357s1z").filter(turn=1)["win"].max()
    assert float(far["win"]) == pytest.approx(best)
    assert (bad["win"], bad["error"][:10]) == ("", "has six 5m")
    # Four live tiles among 122, and 17 draws.
    missed = math.comb(118, 17) / math.comb(122, 17)
    assert [float(row["win"]) for row in ready] == pytest.approx([1 - missed] * 300)


def test_three_players_have_no_2m(run):
    assert run(Mahjong(players=3), "1111m111122233z")[0]["shanten"] == "2"


@pytest.mark.parametrize(
    ("game", "hand", "category"),
    [
        (Poker(), '["A♠️", "K♠", "Q♠", "J♠", "10♠"]', "royal_flush"),
        (Poker("ids"), "[51, 47, 43, 39, 35]", "royal_flush"),
        (Poker("suit-rank"), "1,10,1,11,1,13,1,12,1,1", "royal_flush"),
        (Poker("suit-rank"), "1 1 2 1 3 1 4 2 1 2", "full_house"),
        (Poker(deck="one_joker"), "As Ah Ad Ac Jo", "five_of_a_kind"),
        (Poker(), "0 1 2 3 4", ""),
        (Poker("ids"), "0 1 2 3 54", ""),
        (Poker("suit-rank"), "1 1 2 1 3 1 4 2 1 2 3", ""),
    ],
)
def test_poker_notations(run, game, hand, category):
    [row] = run(game, hand, keep_errors=True)
    assert (row["category"], bool(row["error"])) == (category, not category)


def test_a_bad_hand_stops_the_run_and_spares_the_old_output(cli, tmp_path):
    source, output = tmp_path / "牌譜 [1] 'a'.csv", tmp_path / 'old "out".csv'
    source.write_text(f"id,hand\n1,{READY}\n\n2,{SIX_FIVES}\n")
    output.write_text("old")
    message = cli("annotate", "mahjong", source, "-o", output, status=1).stderr
    assert f"{source}, row 4, column \"hand\": '{SIX_FIVES}' has six 5m" in message
    assert (output.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def test_kept_errors_are_counted_and_output_is_utf8_on_any_terminal(cli):
    content = f"名,hand\n東,{READY}\n南,=1+1\n西,\n"
    ascii_only = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    done = cli("annotate", "mahjong", "--on-error", "keep", input=content, env=ascii_only)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [row["名"] + row["error"][:3] for row in rows] == ["東", "南has", "西"]
    assert "a bad hand in 1 of 3 rows" in done.stderr
    assert "no hand in 1 of 3 rows" in done.stderr


def test_a_link_to_the_input_is_not_overwritten(tmp_path):
    source, link = tmp_path / "hands.csv", tmp_path / "link.csv"
    source.write_text(READY)
    link.symlink_to(source)
    with pytest.raises(InputError, match="also the output"):
        annotate(Mahjong(), Job(source, link))


def test_a_reader_that_leaves_early_causes_no_complaint(tmp_path):
    source = tmp_path / "hands.txt"
    source.write_text("As Ks Qs Js Ts\n" * 100_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "poker", source], **pipes) as process:
        assert process.stdout.readline() == b"hand,category,rank,error\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_shows_progress_while_json_is_piped_through():
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [*COMMAND, "poker", "--from", "jsonl", "--format", "jsonl"],
        input=b'{"hand":"As Ks Qs Js Ts"}',
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"rows" in shown.read(4096)
    assert done.stdout.endswith(b'Ts","category":"royal_flush","rank":1,"error":null}\n')


def test_a_data_row_that_says_hand_is_not_the_header(cli):
    kept = cli("annotate", "mahjong", "--on-error", "keep", input="11m\n12m\nhand\n13m\n")
    assert len(kept.stdout.splitlines()) == 1 + 4
    table = "round,what,now\nE1,draw,123m1z\nE1,hand,123m2z\nE2,draw,123m3z\n"
    assert "'round', 'what', 'now'" in cli("annotate", "mahjong", input=table, status=1).stderr


def test_the_river_and_the_turn_come_from_columns(cli):
    hand = "123m456p23789s11z"
    table = (
        f"hand,kawa,n\n{hand},19m19p2345z,8\n{hand},1s,17.0\n{hand},1s,20\n{hand},,x\n{hand},,\n"
    )
    options = ["--river-column", "kawa", "--turn-column", "n", "--on-error", "keep"]
    first, last, late, *bad = csv.DictReader(
        io.StringIO(cli("annotate", "mahjong", *options, input=table).stdout)
    )
    assert (round(float(first["win"]), 4), first["ukeire"]) == (0.5286, "8")
    assert (float(last["win"]), last["ukeire"]) == (pytest.approx(7 / 106), "7")
    assert late["win"] == last["win"]
    assert [row["error"].endswith("a turn is 0 to 70") for row in bad] == [True, True]


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (Mahjong(), "123456789m1123z,E"),
        (Mahjong(), "123456789m1123z\t5p"),
        (Mahjong(), "1112345678999m,5p"),
        (Mahjong(), '"23m11z","S"'),
        (Poker(), "As Ks Qs Js 9d,Ts"),
        (Mahjong(), '"2m,3m,E,E",S'),
        (Poker(), "As,Ks,Qs,Js,9d\tTs"),
        (Poker(), "Ts\tAsKsQsJs9d"),
    ],
)
def test_a_second_column_is_never_merged_into_the_hand(run, game, line):
    good = "11m" if isinstance(game, Mahjong) else "AsKsQsJsTs"
    with pytest.raises(InputError, match=r"row 61, .* holds a hand and more; .*--column 1"):
        run(game, f"{good}\n" * 60 + line)


def test_separators_inside_one_hand_are_still_read(run):
    lines = ["1234567m,123p,111z", "1m,1m,5mr,E", "m06777s22267,z5555", "23m11z,[555p]", "11m,"]
    assert run(Mahjong(), "123m,456p,789s,東東南南")[0]["shanten"] == "0"
    found = [row["mpsz"] for row in run(Mahjong(), "\n".join(lines))]
    assert found == ["1234567m123p111z", "115m1z", "56777m22267s (5555z)", "23m11z [555p]", "11m"]
    assert run(Poker(), "As Ks,Qs Js Ts")[0]["rank"] == "1"
    assert run(Poker(), "As Ks Qs Js 9d,Ts", layout=Layout("lines"))[0]["rank"] == "1"


def scored(cli, header, *rows, status=0):
    text = "".join(
        f"{row}\n" for row in (f"hand,{header}", *(f"123456789m55p22z,{r}" for r in rows))
    )
    options = ["--turn-column", "turn", "--expected-score", "--upgrades", 0]
    done = cli("annotate", "mahjong", *options, input=text, status=status)
    return [row["expected_score"] for row in csv.DictReader(io.StringIO(done.stdout))], done.stderr


def test_a_numbered_seat_and_round_give_way_to_the_winds_or_their_defaults(cli):
    (usual, other), notes = scored(cli, "turn,seat,round", "5,S,E", "5,E,S")
    assert usual != other and "wind" not in notes
    found, notes = scored(cli, "turn,seat,round", "5,0,4")
    assert found == [usual]
    assert "the column 'seat' holds numbers" in notes
    assert "the default seat wind, S, is used in 1 of 1 rows" in notes
    found, notes = scored(cli, "turn,seat,round,Seat Wind,round_wind", "5,0,4,E,S", "5,1,0,S,")
    assert found == [other, usual]
    assert "the default round wind, E, is used in 1 of 2 rows" in notes and "seat wind" not in notes
    for header, rows in (("turn,seat_wind", ["5,1"]), ("turn,seat", ["5,E", "5,1"])):
        assert "it must be E, S, W or N" in scored(cli, header, *rows, status=1)[1]


def test_a_late_turn_is_valued_as_the_last(cli):
    last, late = scored(cli, "turn", "17", "21")[0]
    assert last == late
    for turn in ("17.5", "-1", "inf"):
        assert f"the turn '{turn}'" in scored(cli, "turn", turn, status=1)[1]
