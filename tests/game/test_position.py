"""Positions as players type them."""

import re
from random import Random

import pytest

from handtables import InputError, mahjong, play
from handtables.game.position import record_of
from handtables.tiles.hand import mpsz
from tests.logs.games import SEEDS, game
from tests.play.referee import stacked_steps
from tests.play.scripts import call, discard, draw, go_round, riichi, seated, start, throw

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


def assert_typed_again(positions):
    """Returns the arguments that any of them needed."""
    needed = set()
    for position in positions:
        arguments = position.arguments()
        assert mahjong.position(**arguments) == position, position
        needed |= {name for name, value in arguments.items() if value}
    return needed


def followed(events, number):
    seat = play.Seat(number)
    for event in events:
        seat.see(event)
        yield from filter(None, [seat.position])


@pytest.mark.parametrize(
    "key", [SEEDS[5], *(pytest.param(key, marks=pytest.mark.slow) for key in SEEDS[:5])], ids=str
)
def test_the_position_after_every_event_of_a_game_is_exactly_its_arguments(key):
    needed = assert_typed_again(followed(game(*key), key[1] % key[0]))
    assert {"order", "turns", "passed", "over"} < needed


@pytest.mark.parametrize("rounds", [12, pytest.param(100, marks=pytest.mark.slow)])
def test_every_decision_among_rare_moves_is_exactly_its_arguments(rounds):
    steps = (step for seed in range(rounds) for step in stacked_steps(seed, 4 - seed % 2))
    needed = assert_typed_again(seat.position for seat, legal in steps if legal)
    assert {"order", "calls", "ippatsu", "double_riichi", "declares", "rinshan"} < needed


def test_a_log_that_does_not_tell_how_a_tile_went_gives_the_same_position():
    untold = {"type": "dahai", "actor": 0, "pai": "E"}
    told = seated(start(WAITING, 1), draw(0), discard(0, "1z"), seat=1).position
    assert seated(start(WAITING, 1), draw(0), untold, seat=1).position == told


def test_a_typed_position_is_exactly_its_arguments_and_needs_no_detail():
    random, rivers = Random(1), ["", "1z", "9m 1p_", "1s 2z 4s*", "6z 9p 1m 3z [555z]", "5z^ 7z"]
    for _ in range(150):
        told = dict(zip(("right", "across", "left"), random.sample(rivers, 3), strict=True))
        told |= {"seat": random.choice("ESWN"), "turn": random.choice([None, 7, 12])}
        told |= random.choice([{"hand": HAND}, {"hand": WAITING, "offered": "3p"}])
        assert "order" not in assert_typed_again([mahjong.position(**told)])


def test_the_order_of_the_discards_tells_what_has_passed_where_calls_leave_it_in_doubt():
    turns = [throw(0, "1z"), draw(1), riichi(1), discard(1, "4s"), throw(2, "5z")]
    turns += [call("pon", 0, 2, "5z", "55z"), discard(0, "9p"), go_round("1m6z", 1)]
    turns += [call("pon", 0, 2, "6z", "66z"), discard(0, "9s"), go_round("2z7z", 1), draw(3, "8p")]
    played = seated(start(WAITING, 3), turns, seat=3).position
    rivers = played.arguments() | {"order": "", "passed": ""}
    assert passed_by(played, 2) == "9p9s567z" != passed_by(mahjong.position(**rivers), 2)
    assert mahjong.position(**rivers | {"order": "ESWESWESW"}) == played


def test_after_declaring_only_the_discards_that_keep_the_hand_ready_are_advised():
    position = mahjong.position("234m567p34578s11z9m", declares=True)
    assert mahjong.advise(position, "quick")["tile"].to_list() == ["9m"]


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("25.000 25.000 25.000 25.000", [25000] * 4),
        ("25,000 25,000 25,000 25,000", [25000] * 4),
        ("25,000,24,000,500,50,500", [25000, 24000, 500, 50500]),
        ("25 000; 25'000; 25000.0; 25k", [25000] * 4),
        ("-1,500 26,500 900 74,100", [-1500, 26500, 900, 74100]),
        ("100,500,49400,50000", [100, 500, 49400, 50000]),
        ("[25000, 25000, 31.5k, 18500]", [25000, 25000, 31500, 18500]),
        ("２５０００ ２５０００ ▲1000 51000", [25000, 25000, -1000, 51000]),
        ("300 -100 -100 -100", [300, -100, -100, -100]),
    ],
)
def test_scores_are_read_as_people_write_them(text, scores):
    assert mahjong.position(HAND, scores=text).scores == scores


@pytest.mark.parametrize("rules", ["tenhou", "wrc", "ema,red_fives=3,swap_calls=true"])
def test_the_rules_are_written_as_text(rules):
    assert mahjong.position(HAND, rules=rules).arguments()["rules"] == rules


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
        ({"scores": "25,000 25,000"}, "scores is '25,000 25,000'; give 4 numbers"),
        ({"scores": "310 240 230 220"}, "may be in hundreds or thousands"),
        ({"scores": [300, 200, 300, 200]}, "may be in hundreds or thousands"),
        ({"scores": "25.0 25.0 25.0 25.0"}, "may be in hundreds or thousands"),
        ({"scores": "31 24000 23000 22000"}, "may be in hundreds or thousands"),
        ({"scores": ["25.000"] * 4}, "a score is '25.000'; write 25 or 25000"),
        ({"declares": True}, "no discard leaves the hand ready"),
        ({"declares": "maybe"}, "declares is 'maybe'; it must be yes or no"),
        ({"rinshan": True}, "rinshan is for a hand that has drawn after its own kan"),
        ({"over": True, "drawn": "8s"}, "drawn is given, but the round is over"),
        ({"left": "1z", "order": "EE"}, "order: 'EE' has 2 discards of E, whose river has 1"),
        ({"order": "X"}, "order: 'X' must name seats by their winds"),
        ({"left": "1z 2z", "turns": "E:1"}, "turns: 'E:1' has a count for E that is '1'"),
        ({"turns": "S:1"}, "does not fit your turn"),
        ({"passed": "1z"}, "passed: '1z' must name each seat once"),
        ({"passed": "E:1z"}, "passed: 'E:1z' has 1z, which is nowhere face up"),
        ({"calls": "E:1z-W"}, "calls: 'E:1z-W' has 1 calls of E, who has made 0"),
        ({"left": "1z [123s]", "calls": "E:4s-N"}, "has 4s-n, which does not fit [123s]"),
        ({"left": "1z [123s]", "calls": "E:1s-W"}, "that seat cannot give the tile"),
        ({"left": "1z* 2z", "ippatsu": "E"}, "has E, whose latest discard is no riichi tile"),
        ({"left": "1z 2z*", "double_riichi": "E"}, "has E, whose first discard is no riichi"),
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
