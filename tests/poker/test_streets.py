"""The index of hands, and the strengths against phevaluator and a separate sweep's figures."""

import os
import shutil
import signal
import subprocess
import sys
from itertools import combinations, permutations

import duckdb
import numpy as np
import polars as pl
import pytest
from phevaluator import evaluate_cards

import handtables
from handtables import HandError, InputError, TablesError, poker
from handtables.support import room
from tests.cards.oracle import CARDS
from tests.conftest import copy_without_tablebase

COUNTS = {"preflop": 169, "flop": 1_286_792, "turn": 13_960_050, "river": 123_156_254}
SIZES = dict(zip(COUNTS, (2, 5, 6, 7), strict=True))
each_street = pytest.mark.parametrize("street", COUNTS)


def dealt(count, size, deck=range(52)):
    return np.random.default_rng(size).permuted(np.tile(deck, (count, 1)), axis=1)[:, :size]


def alike(hand):
    """The least of a hand's renamings."""
    named = (
        [card - card % 4 + suits[card % 4] for card in hand] for suits in permutations(range(4))
    )
    return min((sorted(own[:2]), sorted(own[2:])) for own in named)


@each_street
def test_every_index_is_a_class_and_there_is_no_other(street):
    count = COUNTS[street]
    indices = np.unique(
        [*np.linspace(0, count - 1, 200_000, dtype=int), *range(count - 169, count)]
    )
    assert (poker.hand_index(poker.hand_at(indices, street)) == indices).all()
    with pytest.raises(InputError, match=f"not from 0 to {count - 1:,}"):
        poker.hand_at(count, street)
    # Few ranks, so that equal suits are common.
    hands = np.vstack([dealt(500, SIZES[street]), dealt(500, SIZES[street], range(36, 52))])
    back = poker.hand_at(poker.hand_index(hands), street)
    assert list(map(alike, back.tolist())) == list(map(alike, hands.tolist()))


@each_street
def test_renaming_suits_and_reordering_changes_nothing(street):
    hands = np.vstack([dealt(5000, SIZES[street]), dealt(5000, SIZES[street], range(12))])
    wanted, random = poker.hand_index(hands), np.random.default_rng(0)
    for suits in map(np.array, permutations(range(4))):
        own = hands - hands % 4 + suits[hands % 4]
        own = np.hstack([random.permuted(part, axis=1) for part in (own[:, :2], own[:, 2:])])
        assert (poker.hand_index(own) == wanted).all()


def test_the_numbering_is_that_of_stored_tables():
    hands = ["AsAh", "7c2d", "AcKh Td7s8d", "AcKh Td7s8d2c", "AcKh Td7s8d2cKs", "2c2d AsAhAdAcKs"]
    assert poker.hand_index(hands).tolist() == [168, 17, 421390, 8194870, 73505198, 123156121]


def test_hands_come_as_text_or_ids_of_any_shape():
    ids = dealt(6, 5)
    texts, wanted = [" ".join(CARDS[card] for card in own) for own in ids], poker.hand_index(ids)
    for given in (texts, pl.Series(texts), ids.tolist(), pl.Series(ids.tolist()), ids.astype("u1")):
        assert poker.hand_index(given).tolist() == wanted.tolist()
    assert poker.hand_index(ids.reshape(2, 3, 5)).shape == (2, 3)
    assert poker.hand_at(wanted.reshape(2, 3), "Flop").shape == (2, 3, 5)
    for one in (texts[0], ids[0], tuple(ids[0].tolist())):
        assert type(poker.hand_index(one)) is int and poker.hand_index(one) == wanted[0]
    assert len(poker.hand_index([])) == len(poker.hand_at([], "river")) == 0


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("AsKs As2c3c", "has As twice"),
        ("AsKs 2c", "has 3 cards; give two hole cards"),
        ("AsKs 2c3c4c5c6c7c", "has 8 cards"),
        ("AsJo", "has Jo"),
        (["AsKs", "AKs"], "row 1: 'AKs' has the unknown card"),
        (["AsKs", None], "row 1: .* is missing"),
        ([[0, 1], [3, 3]], "row 1: .* has 2s twice"),
        ([0, 1, 2, 3], "has 4 cards"),
        (list(range(9)), "has 9 cards"),
        *(([0, 1, 2, 3, 4, wrong], "not from 0 to 51") for wrong in (-1, 52, 255, 261)),
    ],
)
def test_a_bad_hand_is_refused(cards, cause):
    with pytest.raises(HandError, match=cause):
        poker.hand_index(cards)


def test_without_the_tables_the_error_says_how_to_build_them(cli, sql):
    for ask in (poker.strength, poker.strength_histogram):
        with pytest.raises(TablesError, match="handtables streets build"):
            ask("AsKs 2c3c4c5c")
    for words in (["query", "SELECT hand_strength('AsKs')"], ["query", "FROM holdem_river"]):
        assert "streets build" in cli(*words, status=1).stderr
    assert "streets build" in cli("annotate", "poker", "--strength", input="AsKs", status=1).stderr
    assert sql("SELECT hand_index('AcKh Td7s8d')") == poker.hand_index("AcKh Td7s8d")
    assert sql("SELECT hand_index(NULL)") is None
    with pytest.raises(duckdb.Error, match="has As twice"):
        sql("SELECT hand_index('AsAs')")


def test_a_build_that_has_no_room_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(room, "free_disk", lambda _: 10**6)
    assert "Make room" in cli("streets", "build", "--tables", tmp_path, status=1).stderr


@pytest.fixture(scope="module")
def streets(tables, cli, tmp_path_factory):
    """Built in two goes, of which the first is killed."""
    path = copy_without_tablebase(tables, tmp_path_factory.mktemp("streets") / "tables")
    command = [sys.executable, "-m", "handtables", "streets", "build", "--tables", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "part 3 of" in line)
        process.send_signal(signal.SIGKILL)
    with pytest.raises(TablesError, match="not built"):
        poker.strength(poker.hand_at(10**8, "river"), path)
    kept = (first := path / "streets/part=0/000.parquet").stat().st_ino
    cli(*command[3:])
    assert first.stat().st_ino == kept
    return path


def by_phevaluator(hand):
    """The river strength in 1,980ths."""
    own, rest = evaluate_cards(*hand), [card for card in range(52) if card not in hand]
    ranks = [evaluate_cards(*other, *hand[2:]) for other in combinations(rest, 2)]
    return sum((own < rank) + (own <= rank) for rank in ranks)


def test_the_river_and_the_turn_agree_with_phevaluator(streets):
    hands = np.vstack([dealt(60, 7), dealt(30, 7, range(0, 52, 2)), dealt(30, 7, range(32, 52))])
    wanted = [by_phevaluator(hand) / 1980 for hand in hands.tolist()]
    assert poker.strength(hands, streets).tolist() == wanted
    for turn in hands[::40, :6].tolist():
        rivers = [by_phevaluator([*turn, card]) for card in range(52) if card not in turn]
        assert poker.strength(turn, streets) == sum(rivers) / (46 * 1980)
        bins = np.bincount([min(own * 50 // 1980, 49) for own in rivers], minlength=50)
        assert poker.strength_histogram(turn, tables=streets).tolist() == bins.tolist()


def test_the_reference_figures(streets):
    wanted = {
        "AdQc 3h4cJh": (0.5113993777, 0.3072982597, "1 37 56 330 231 122 38 42 195 29"),
        "7h6h 8h9h2c": (0.6325890730, 0.5493721584, "186 139 0 0 14 75 78 22 37 530"),
        "4c4d Ah9s2c": (0.5729917118, 0.3510603305, "9 0 0 0 464 226 249 30 12 91"),
        "AcKh Td7s8d2c": (0.4207619675, 0.2129748018, "0 4 8 16 12 0 0 0 6 0"),
        "AcKh Td7s8d2cKs": (0.8696969697, None, "0 0 0 0 0 0 0 0 1 0"),
    }
    means, squares, bins = zip(*wanted.values(), strict=True)
    assert poker.strength(list(wanted), streets) == pytest.approx(means, abs=1e-10)
    found = poker.strength_histogram(list(wanted), 10, streets)
    assert [" ".join(map(str, own)) for own in found] == list(bins)
    query = """SELECT mean_square, strength = hand_strength($1) FROM holdem_streets
               WHERE cards = length($1) // 2 AND index = hand_index($1)"""
    with handtables.connect(streets) as connection:
        for hand, square in zip(wanted, squares[:-1], strict=False):
            assert connection.execute(query, [hand]).fetchall() == [(pytest.approx(square), True)]


def test_each_street_averages_a_half_and_the_preflop_is_the_matchups(streets, cli, rows):
    assert cli("streets", "verify", "--tables", streets).stdout.count("ok ") == 4
    early = handtables.scan("holdem_streets", streets).group_by("cards")
    found = early.agg(pl.sum("weight"), mean=pl.col("strength").dot("weight") / pl.sum("weight"))
    assert found.sort("cards").collect().rows() == [
        (cards, 1326 * boards, pytest.approx(0.5, abs=1e-12))
        for cards, boards in ((2, 1), (5, 19_600), (6, 230_300))
    ]
    classes, equities = zip(*rows("SELECT hand, equity FROM holdem_starting_hands"), strict=True)
    hands = [f"{own[0]}s{own[1]}{'s' if own[-1] == 's' else 'h'}" for own in classes]
    assert poker.strength(hands, streets) == pytest.approx(equities, abs=1e-15)
    assert poker.strength_histogram("AsAh", 3, streets).sum() == 2_118_760


def test_annotate_adds_the_strength(streets, cli):
    text = (
        "Hole;Board\nAc Kh;Td 7s 8d\nAsAh;\nAsKs;As2c3c\nAsKs2c3c4c;5c\nAsKs;2x\n;2c3c4c\nAs;Ks\n"
    )
    words = "annotate", "poker", "--strength", "--tables", streets
    found = pl.read_csv(cli(*words, "--on-error", "keep", input=text).stdout.encode())
    assert found["street"].to_list() == ["flop", "preflop", *[None] * 5]
    assert (
        found["strength"][:2].to_list() == poker.strength(["AcKhTd7s8d", "AsAh"], streets).tolist()
    )
    causes = ["As twice", "more than two hole cards", "unknown card", "", "has 1 card"]
    assert all(
        cause in (said or "") for cause, said in zip(causes, found["error"][2:], strict=True)
    )
    assert "row 4" in cli(*words, input=text, status=1).stderr
    assert (
        ",turn," in cli(*words, input="hole,flop,turn,river\nAcKh,Td7s8d,2c,\n").stdout.split()[-1]
    )
    assert "river" in cli(*words, input="AcKh Td7s8d2cKs\n").stdout


BOARDS = {
    "Td7s8d,,2c,3c": "Td7s8d2c3c",
    "Td7s8d,,2c,-": "Td7s8d2c",
    "Td7s8d2c,,,3c": "Td7s8d2c3c",
    ",Td7s8d,,": "Td7s8d",
    ",['Td' '7s' '8d'],2c,3c": "Td7s8d2c3c",
    "2c3c7s8dTd,10d 7s 8d,2♣,3C": "Td7s8d2c3c",
    "Td7s8d2c3c,Td7s8d,,": "Td7s8d2c3c",
    ",,[],": "",
}
BAD_BOARDS = {
    "Td7s8d,,,3c": "has a river but no turn",
    ",Td7s8d,,3c": "has a river but no turn",
    ",,2c,": "has a turn but no flop",
    "Td7s8d,Td7s9d,,": "has a flop that its board lacks",
    "Td7s8d2c3c,,2c,4c": "has a river that its board lacks",
    "Td7s8d,,8d,": "has a turn that is dealt already",
    "Td7s8d2c3c,,2c,2c": "has a river that is dealt already",
    ",Td7s,8d,": "has a flop that has 2 cards, not 3",
    "Td7s8d,,2x,": "has a turn that has the unknown card '2x'",
    "Td7s8d,,Ac,": "has Ac twice",
}


def test_annotate_joins_each_rows_board_and_streets(streets, cli):
    text = "hand,board,flop,turn,river\n" + "".join(f"AcKh,{row}\n" for row in BOARDS | BAD_BOARDS)
    words = "annotate", "poker", "--strength", "--tables", streets, "--on-error", "keep"
    rows = pl.read_csv(cli(*words, input=text).stdout.encode())
    wanted = poker.strength([f"AcKh {board}" for board in BOARDS.values()], streets).tolist()
    assert rows["strength"].to_list() == wanted + [None] * len(BAD_BOARDS)
    assert (
        wanted[0]
        == by_phevaluator(list(map(CARDS.index, ["Ac", "Kh", "Td", "7s", "8d", "2c", "3c"]))) / 1980
    )
    for cause, said in zip(BAD_BOARDS.values(), rows["error"][len(BOARDS) :], strict=True):
        assert cause in said
    text = "hand,flop,turn,river\nAcKh,Td7s8d,2c,3c\n"
    flop = cli(*words, "--board-column", "flop", input=text)
    assert ",flop,421390," in flop.stdout and "read are hand, flop;" in flop.stderr


def test_damage_is_an_error_until_it_is_mended_and_remove_leaves_nothing(streets, cli, tmp_path):
    copy = shutil.copytree(streets / "streets", tmp_path / "streets", copy_function=os.link)
    file, hand = copy / "part=14/000.parquet", poker.hand_at(14 << 23, "river")
    data = bytearray(sound := file.read_bytes())
    data[20_000] ^= 1
    file.unlink()
    file.write_bytes(data)
    for ask in (poker.strength, poker.strength_histogram):
        with pytest.raises(TablesError, match="damaged"):
            ask(hand, tables=tmp_path)
    assert "damaged" in cli("streets", "verify", "--tables", tmp_path, status=1).stdout
    assert "Wrote 1 of" in cli("streets", "build", "--tables", tmp_path).stdout
    assert file.read_bytes() == sound
    assert "builds what" not in cli("streets", "status", "--tables", tmp_path).stdout
    cli("streets", "remove", "--tables", tmp_path)
    assert not copy.exists()
