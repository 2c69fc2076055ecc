import duckdb
import polars as pl
import pytest

from generators import hands as dealing
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import TILE_NAMES
from tests.tiles.peers import awkward_hands, peer_accepted, peer_discards, peer_shanten, peer_spare


def register(connection, players, remainder):
    hands = awkward_hands(players)
    hands = hands[hands.sum(axis=1) % 3 == remainder]
    frame = pl.DataFrame({"hand": dealing.mpsz(hands)}).with_row_index()
    connection.register("dealt", frame.to_arrow())
    return hands.tolist()


@pytest.mark.parametrize("players", [3, 4])
def test_accepted_tiles_are_xiangtings_necessary_tiles(connection, rows, players):
    hands = register(connection, players, 1)
    query = """SELECT accepted_tiles(hand, players := $1), ukeire(hand, players := $1)
               FROM dealt ORDER BY index"""
    for hand, found in zip(hands, rows(query, players), strict=True):
        accepted = peer_accepted(hand, players)
        assert found == (mpsz(accepted), sum(4 - hand[tile] for tile in accepted))


@pytest.mark.parametrize("players", [3, 4])
def test_discards_agree_with_xiangting(connection, rows, players):
    hands = register(connection, players, 2)
    query = """SELECT list((discard, shanten, accepted_tiles, ukeire))
               FROM dealt, discards(hand, players := ?) GROUP BY index ORDER BY index"""
    for hand, (found,) in zip(hands, rows(query, players), strict=True):
        expected = [(d, s, mpsz(a), u) for d, s, a, u in peer_discards(hand, players)]
        assert sorted(found) == sorted(expected)
        keeping = {row[0] for row in found if row[1] == peer_shanten(hand, players)}
        assert keeping == {TILE_NAMES[tile] for tile in peer_spare(hand, players)}


def test_spare_masks_are_xiangtings_unnecessary_tiles(rows):
    query = (
        "SELECT pattern, spare_3_pair FROM mahjong_suit_patterns WHERE tiles = 11 AND key % 19 = 0"
    )
    for pattern, mask in rows(query):
        hand = [pattern.count(str(rank)) for rank in range(1, 10)] + [0] * 25
        assert [rank for rank in range(9) if mask >> rank & 1] == peer_spare(hand)


LIVE_COPIES = [
    ("1111m111122233z", "", "23m", 8),
    ("1113456666788s", "", "2578s", 12),
    ("12345m067789p66z", "", "36m", 7),
    ("12345m067789p66z", "3m 66m 9s", "36m", 4),
    ("123456789m33p33z", "", "3p3z", 4),
    ("13m456p789s11z [2222m]", "", "2m", 0),
    ("13m456p11z [234m] [777z]", "[222m]", "2m", 0),
]


def test_ukeire_counts_only_live_copies(rows):
    query = """SELECT hand, seen, accepted_tiles(hand), ukeire(hand, seen := seen)
               FROM (SELECT unnest(?) AS hand, unnest(?) AS seen)"""
    hands, seen, _, _ = map(list, zip(*LIVE_COPIES, strict=True))
    assert sorted(rows(query, hands, seen)) == sorted(LIVE_COPIES)


def test_discards_come_best_first_and_the_discard_is_not_live(rows):
    assert rows("FROM discards('11123m', seen := '4m')")[:2] == [
        ("2m", 0, "23m", 6),
        ("3m", 0, "23m", 6),
    ]
    assert ("1m", 0, "14m", 4) in rows("FROM discards('11123m', seen := '4m')")


def test_a_hand_either_draws_or_discards(rows):
    assert rows("SELECT accepted_tiles('12m'), ukeire('12m')") == [(None, None)]
    assert rows("FROM discards('1m')") == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT ukeire('1m', seen := '1111m')", "has five 1m with the seen tiles"),
        ("FROM discards('12m [111p]', seen := '11p')", "has five 1p with the seen tiles"),
        ("SELECT ukeire('1m', seen := '5m', players := 3)", "has 5m with the seen tiles"),
        ("SELECT ukeire('1m', seen := '55')", "a seen list that has no suit letter"),
        ("FROM discards('123m')", "has 3 concealed tiles"),
        ("FROM discards('1x')", "not mpsz"),
        ("SELECT accepted_tiles('8z')", "has 8z"),
    ],
)
def test_impossible_tiles_are_refused(rows, query, cause):
    with pytest.raises(duckdb.Error, match=cause):
        rows(query)
