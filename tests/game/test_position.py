"""Positions as players type them."""

import re

import pytest

from handtables import InputError, mahjong
from handtables.game.position import record_of
from handtables.tiles.hand import mpsz
from tests.play.scripts import discard, draw, go_round, riichi, seated, start

HAND, WAITING = "23577m2468p45788s", "23577m246p45788s"


def passed_by(position, after):
    table, seat = record_of(position)
    mask = int(table["seats"][(seat + after) % position.players]["passed"])
    return mpsz(kind for kind in range(34) if mask >> kind & 1)


@pytest.mark.parametrize(
    ("told", "turn", "wall"),
    [
        ({}, 6, 48),
        ({"turn": 1, "seat": "E"}, 1, 69),
        ({"turn": 18}, 18, 0),
        ({"wall": 48}, 6, 48),
        ({"wall": 0}, 18, 0),
        ({"river": "1z9m"}, 3, 60),
        ({"left": "1z 9m 1p 2p*"}, 4, 56),
        ({"right": "1z 9m 1p 2p*"}, 5, 52),
        ({"right": "2p*", "turn": 10}, 10, 32),
        ({"turn": 3, "right": "1z 9m [555z]"}, 3, 61),
        ({"hand": WAITING, "turn": 2, "offered": "1m"}, 2, 61),
        ({"hand": WAITING, "turn": 2, "offered": "1m", "offered_by": "right"}, 2, 63),
        ({"hand": "19m2468p45788s123z", "players": 3, "turn": 2, "norths": 1}, 2, 49),
    ],
)
def test_the_turn_and_the_wall_follow_from_each_other_and_the_rivers(told, turn, wall):
    position = mahjong.position(**{"hand": HAND} | told)
    assert (position.turn, position.wall) == (turn, wall)


def test_a_typed_position_is_the_one_that_play_leaves():
    first = [go_round("123z", 0), draw(3), riichi(3), discard(3, "4s"), go_round("9m1p7z9s", 0)]
    seat = seated(start(WAITING, 1), first, go_round("6z", 0), draw(1, "8p"), seat=1)
    typed = mahjong.position(
        HAND,
        drawn="8p",
        indicators="3z",
        river="2z_ 1p_",
        right="3z_ 7z_",
        across="4s* 9s_",
        left="1z_ 9m_ 6z_",
        scores=[25000, 25000, 25000, 24000],
    )
    assert [passed_by(typed, after) for after in (1, 2, 3)] == ["9s6z", "9m1p67z", ""]
    assert [passed_by(seat.position, after) for after in (1, 2, 3)] == ["9s6z", "9m1p67z", ""]
    assert typed.arguments() == seat.position.arguments()


def test_a_river_that_is_only_the_end_of_one_proves_nothing_about_earlier_tiles():
    position = mahjong.position(HAND, river="1z 2z 3z 4z 5z", right="4s*")
    assert passed_by(position, 1) == ""


def test_scores_go_by_seat_wind_in_any_hand_of_the_round():
    position = mahjong.position(HAND, seat="w", round="South 4", scores="1000, 2000 3000 -400")
    assert (position.seat, position.round) == ("W", "S4")
    assert position.scores == [1000, 2000, 3000, -400]
    assert (mahjong.position(HAND, round="S").round, mahjong.position(HAND).scores) == ("S", None)


def test_a_called_discard_is_one_tile_whether_it_is_marked_or_must_be():
    for river in ("5z^ 5z", "5z 5z"):
        assert mahjong.position(HAND, river=river, right="1z [555z]").river == "5z^ 5z"
    assert mahjong.position(HAND, river="5z^").seen == "5z"


def test_each_called_discard_finds_a_meld_that_could_take_it():
    told = {"right": "8m^", "left": "8m^ 4p [888m]"}
    assert mahjong.position("267m68p1377s3z [678m]", **told).seen == ""
    # A chi takes only from the left.
    assert mahjong.position("267m68p1377s3z [678m]", right="8m^").seen == "8m"
    assert mahjong.position(HAND, right="5z^", seen="555z").seen == "555z"


@pytest.mark.parametrize(
    "told",
    [
        {"hand": HAND, "across": "1z 9m^"},
        {"hand": WAITING, "right": "1z [3333p]", "offered": "3p", "offered_as": "added_kan"},
        {"hand": WAITING, "right": "1z (3333p)", "offered": "3p", "offered_as": "closed_kan"},
        {"hand": "19m248p45788s123z", "players": 3, "right": "[4z ]", "offered": "4z"}
        | {"offered_as": "north"},
    ],
)
def test_a_position_can_be_typed_again_from_its_arguments(told):
    position = mahjong.position(**told, offered_by="right")
    assert position.offered_as == told.get("offered_as", "discard")
    assert mahjong.position(**position.arguments()) == position


def test_commas_and_spaces_change_nothing():
    loose = mahjong.position("23577m, 2468p, 45788s", right="1z, 4s *")
    assert loose == mahjong.position(HAND, right="1z 4s*")


def test_the_drawn_tile_is_the_last_that_is_written():
    assert mahjong.position("23577m45788s2460p").drawn == "0p"


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ({"hand": "123x"}, "hand: '123x' has 'x'"),
        ({"hand": "123m11z"}, "hand: '123m11z' lacks 3 of its melds"),
        ({"hand": "00577m2468p45788s"}, "hand: '00577m2468p45788s' has a red 5m too many"),
        ({"left": "7m 7m 7m"}, "left: '7m 7m 7m' has five 7m"),
        ({"right": "0p", "across": "1z [340p]", "seen": "0p"}, "seen: '0p' has a red 5p too many"),
        ({"indicators": "0s", "rules": "wrc"}, "indicators: '0s' has a red 5s too many"),
        ({"indicators": "123456z"}, "indicators: '123456z' has 6 tiles"),
        ({"river": "88s", "indicators": "8s"}, "river: '88s' has five 8s"),
        ({"hand": WAITING, "seen": "88s", "offered": "8s"}, "offered: '8s' has five 8s"),
        ({"offered": "1z"}, "offered: '1z' comes while the hand must discard"),
        ({"offered_by": "me"}, "offered_by is 'me'"),
        ({"right": "1z* 2z*"}, "right: '1z* 2z*' has two riichi tiles"),
        ({"right": "1z* [555z]"}, "right: '1z* [555z]' has a riichi tile, but the hand is open"),
        ({"right": "1z [124m]"}, "right: '1z [124m]' has [124m], which is not a run"),
        ({"right": "*1z"}, "right: '*1z' has '*'"),
        ({"right": "1z [4z]"}, "right: '1z [4z]' has a north set aside"),
        ({"right": 5}, "right must be one string"),
        ({"river": "1z*"}, "river: '1z*' has a riichi tile, but the hand is not ready"),
        ({"river": "[555z]"}, "river: '[555z]' has a meld"),
        ({"river": "123z", "turn": 2}, "river has 3 discards, too many for turn 2"),
        ({"left": "1234567z", "turn": 2}, "left has 7 discards, too many for turn 2"),
        ({"turn": 0}, "turn is 0"),
        ({"hand": "77m [555z] [666z] [777z] [111z]", "turn": 1}, "this hand is at turn 4 or later"),
        ({"turn": 1, "wall": 0}, "wall is 0, but turn 1 leaves at least"),
        ({"seat": "N", "wall": 69}, "wall is 69"),
        ({"round": "E1-2"}, "honba as counters"),
        ({"hand": WAITING, "offered": "3p", "offered_as": "added_kan"}, "is in no such meld"),
        ({"turn": 25}, "turn is 25, which takes more than the wall's 70 draws"),
        ({"turn": 12, "wall": 60}, "wall is 60"),
        ({"wall": 71}, "wall is 71; it must be a whole number from 0 to 70"),
        ({"round": "E5"}, "round: its number is '5'"),
        ({"round": "X1"}, "round is 'X'"),
        ({"seat": "up"}, "seat is 'up'"),
        ({"scores": [1, 2, 3]}, "scores is [1, 2, 3]; give 4 numbers"),
        ({"norths": 1}, "norths is 1, and only three players"),
        ({"counters": -1}, "counters is -1"),
        ({"players": 3}, "hand: '23577m2468p45788s' has 2m"),
        ({"hand": "19m2468p45788s123z", "players": 3, "across": "1z"}, "across is described"),
        ({"drawn": "9m"}, "drawn: '9m' is not a concealed tile"),
        ({"seen": "1m" * 10_000}, "is longer than 500 characters"),
        (
            dict.fromkeys(("right", "across", "left"), "149m13579p12369s1234567z")
            | {"river": "149m13579p12369s"},
            "right and the other rivers have 73 discards, more than a wall of 70",
        ),
    ],
)
def test_an_impossible_position_is_refused_with_its_argument(told, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        mahjong.position(**{"hand": HAND} | told)
