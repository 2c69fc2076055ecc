import duckdb
import polars as pl
import pytest
from mahjong.shanten import Shanten

from generators.hands import mpsz
from handtables import mahjong
from handtables.tiles.hand import read_kinds
from tests.tiles.peers import awkward_hands, peer_shanten

TRAPS = [
    ("123456789m1111p", 4, 1),
    ("1112223334444z", 4, 1),
    ("1111222233334z", 4, 3),
    ("1111247777m1111z", 4, 1),
    ("245568m245568p77s", 4, 2),
    ("4569m13445788p2s", 4, 2),
    ("19m19p19s12345z", 4, 6),
    ("11223m55p1z", 4, 0),
    ("2255m55p66677888s", 4, 1),
    ("1111m111122233z", 4, 1),
    ("1111m111122233z", 3, 2),
    ("1113456666788s", 4, 0),
    ("12345m067789p66z", 4, 0),
    ("123456789m33p33z", 4, 0),
    ("13m456p789s11z [2222m]", 4, 0),
    ("19m19p19s12345677z", 3, -1),
]

BAD_HANDS = [
    ("44555555m123p678s", 4, "has six 5m; a set has four"),
    ("123m456p789s1188z", 4, "has 8z; the honours are 1z to 7z"),
    ("123m456p789s110z", 4, "has 0z"),
    ("123m456p789s111z", 4, "has 12 concealed tiles"),
    ("123456789m1234567p", 4, "has 16 concealed tiles"),
    ("123m456p789s1122", 4, "has no suit letter after 1122"),
    ("123m456p789s1122z", 3, "has 2m; three players play without 2m to 8m"),
    ("11p [234m]", 3, "has 2m"),
    ("m123p4s", 4, "has no digits before m"),
    ("123mp4s", 4, "has no digits before p"),
    ("12x3m4s", 4, "has 'x' (U+0078)"),
    ("11m [124p]", 4, "has [124p], which is not a run"),
    ("11m [123z]", 4, "has [123z], which is not a run"),
    ("11m [89p1s]", 4, "has [89p1s], which is not a run"),
    ("11m [111m]", 4, "has five 1m"),
    ("11m [123p", 4, "has a bracket"),
    ("123m456p789s1122z [333z]", 4, "has too many melds"),
    ("", 4, "has 0 concealed tiles"),
    ("1m" + " " * 200, 4, "is longer than 200 characters"),
]


def in_one_query(rows, macro, cases):
    """Planning a macro takes far longer than answering a hand."""
    hands, players, _ = map(list, zip(*cases, strict=True))
    query = (
        f"""SELECT {macro}($1[n], players := $2[n]) FROM range(1, len($1) + 1) t(n) ORDER BY n"""
    )
    return [found for (found,) in rows(query, hands, players)]


def test_hands_that_other_calculators_get_wrong(rows):
    assert in_one_query(rows, "shanten", TRAPS) == [expected for _, _, expected in TRAPS]
    for hand, players, expected in TRAPS:
        assert mahjong.shanten(hand, players) == expected, hand
        assert mahjong.blocks(hand, players).shanten >= expected, hand


def test_a_bad_hand_is_refused_with_its_cause(rows):
    causes = in_one_query(rows, "hand_error", BAD_HANDS)
    for (hand, players, cause), in_sql in zip(BAD_HANDS, causes, strict=True):
        with pytest.raises(ValueError) as in_python:
            mahjong.shanten(hand, players)
        assert in_sql.startswith(cause)
        assert in_python.value.cause == in_sql


@pytest.mark.parametrize("hand", ["44555555m123p678s", "1m" + " " * 200], ids=["short", "long"])
def test_sql_and_python_refuse_in_the_same_words(sql, hand):
    with pytest.raises(duckdb.Error) as in_sql:
        sql("SELECT shanten(?)", hand)
    with pytest.raises(ValueError) as in_python:
        mahjong.shanten(hand)
    assert str(in_python.value) in str(in_sql.value)


@pytest.mark.parametrize("players", [3, 4])
def test_shanten_equals_xiangting_at_every_size(connection, rows, players):
    hands = awkward_hands(players)
    connection.register("dealt", pl.DataFrame({"hand": mpsz(hands)}).with_row_index().to_arrow())
    found = rows("SELECT shanten(hand, players := ?) FROM dealt ORDER BY index", players)
    assert [row[0] for row in found] == [peer_shanten(hand, players) for hand in hands.tolist()]


def test_the_closed_forms_equal_the_mahjong_package(connection, rows):
    hands = awkward_hands(4)
    hands = hands[hands.sum(axis=1) >= 13]
    connection.register("dealt", pl.DataFrame({"hand": mpsz(hands)}).with_row_index().to_arrow())
    found = rows(
        "SELECT shanten_seven_pairs(hand), shanten_thirteen_orphans(hand) FROM dealt ORDER BY index"
    )
    peer = Shanten()
    assert found == [
        (peer.calculate_shanten_for_chiitoitsu_hand(h), peer.calculate_shanten_for_kokushi_hand(h))
        for h in hands.tolist()
    ]


@pytest.mark.parametrize("every", [8, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("players", [3, 4])
def test_the_block_formula_gives_regular_shanten_from_exactly_the_hands_tiles(
    connection, rows, players, every
):
    # The blocks come from a search that reads no table.
    hands = mpsz(awkward_hands(players, each=2))[::every]
    connection.register("dealt", pl.DataFrame({"hand": hands}).to_arrow())
    pairs = set()
    for hand, regular in rows(
        "SELECT hand, shanten_regular(hand, players := ?) FROM dealt", players
    ):
        found = mahjong.blocks(hand, players)
        assert 8 - 2 * found.melds - found.partials - found.pair == regular, hand
        assert found.melds + found.partials <= 4
        used = (*found.meld_tiles, *found.partial_tiles, found.pair_tiles, found.spare_tiles)
        assert read_kinds("".join(used)) == read_kinds(hand)
        pairs.add(found.pair)
    assert pairs == {-1, 0, 1}


@pytest.mark.parametrize(
    ("hand", "abc"),
    [
        ("1111222233334z", (3, 0, -1)),
        ("123456789m1111p", (4, 0, -1)),
        ("11112222z123m45p", (3, 1, -1)),
        ("13m456p789s11z [2222m]", (3, 1, 1)),
        ("1z", (4, 0, 0)),
    ],
)
def test_blocks_of_known_hands(hand, abc):
    found = mahjong.blocks(hand)
    assert (found.melds, found.partials, found.pair) == abc


def test_every_spelling_of_a_hand_is_the_same_hand(rows):
    spellings = ["345m456p789s1122z", "2211z987s654p543m", "3M 4m 0M\t456P 789s 1z1z 22Z"]
    found = rows("SELECT shanten(h), accepted_tiles(h) FROM unnest(?) t(h)", spellings)
    assert found == [(0, "12z")] * 3


def test_null_gives_null_and_a_bad_hand_can_too(rows):
    assert rows(
        """SELECT shanten(NULL), hand_error(NULL), shanten('11m', players := NULL), ukeire(NULL),
           accepted_tiles(NULL), try_shanten('123m'), try_shanten('11111m'), hand_error('11m'),
           shanten_seven_pairs('1122m'), shanten_thirteen_orphans('19m19p')"""
    ) == [(None,) * 10]


def test_five_players_are_refused(sql):
    with pytest.raises(duckdb.Error, match="3 or 4 players, not 5"):
        sql("SELECT shanten('11m', players := 5)")
    with pytest.raises(ValueError, match="3 or 4"):
        mahjong.shanten("11m", players=5)


def test_a_macro_does_not_capture_the_callers_names(rows):
    query = """SELECT shanten(hand) AS s, ukeire(m.pattern, seen, players), shanten(key || tiles),
                      shanten(m.m), (SELECT count(*) FROM discards(p || text))
               FROM (VALUES ('1m', '1m', '', 4, '1', 'm', '11m', '1m', '2m'),
                            ('1479m', '1m', '', 4, '1', 'm', '11m', '1m', '2m'))
                   m(hand, pattern, seen, players, key, tiles, m, p, text)
               WHERE s = 0"""
    assert rows(query) == [(0, 3, 0, -1, 2)]


def test_every_pattern_is_stored(sql):
    assert sql("SELECT count(DISTINCT pattern) FROM mahjong_suit_patterns") == 405_350
    assert sql("SELECT count(DISTINCT pattern) FROM mahjong_honor_patterns") == 43_130
    assert sql("SELECT count(DISTINCT distance_class) FROM mahjong_suit_patterns") == 126
