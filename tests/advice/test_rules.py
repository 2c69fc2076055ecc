"""The rules that the advice must have exactly: aborts, sticks, and the han of luck."""

from math import comb

import pytest

from handtables import mahjong
from tests.advice.test_payoffs import READY, THREE_RIICHI, row

FOUR_KANS = {"across": "1z (1111m) (9999m)", "left": "5s (1111p) (9999p)"}


def advice(hand, **told):
    return mahjong.advise(mahjong.position(hand, **{"indicators": "3z"} | told))


def assert_aborts(action, stick=0):
    """It ends at nothing, unless its own tile deals in."""
    assert action["win"] == 0 and action["deal_in"] == pytest.approx(action["risk"])
    assert (
        -stick - 20_000 * action["risk"] - 0.01 <= action["value"] <= -stick * (1 - action["risk"])
    )
    assert "borts" in action["note"]


def test_a_fourth_riichi_aborts_where_the_rules_have_aborts():
    rivers = {side: f"1z {river}" for side, river in THREE_RIICHI.items()}
    assert_aborts(row("riichi", f"{READY}1z", **rivers), 1000)
    assert row("riichi", f"{READY}1z", rules="m_league", **rivers)["win"] > 0.1


def test_after_a_third_riichi_the_fourth_seat_may_abort_the_round():
    told = {"right": "1z 9s 3m*", "across": "1z 9p 4s*", "left": "1z 6z 7z"}
    wins = [
        row("riichi", f"{READY}1z", rules=f"tenhou,aborts={on}", **told)["win"]
        for on in ("yes", "no")
    ]
    assert 0.8 * wins[1] < wins[0] < wins[1]


def test_a_fourth_wind_aborts_and_another_tile_does_not():
    rows = advice("23488m567p23455s1z", seat="N", right="1z", across="1z", left="1z")
    assert_aborts(rows.filter(action="discard", tile="1z").row(0, named=True))
    assert_aborts(rows.filter(action="riichi", tile="1z").row(0, named=True), 1000)
    assert (rows.filter(tile="2m")["win"] > 0.1).all()


def test_after_four_kans_a_ron_is_taken_and_all_else_aborts():
    told = {"indicators": "3z2p2p3p3p", "seat": "W"} | FOUR_KANS
    rows = advice("23488m567p23455s", offered="5s", **told)
    assert rows["action"].to_list() == ["win", "pass"]
    assert_aborts(rows.row(1, named=True))
    for action in advice("23488m567p23456s7z", **told).filter(action="discard").rows(named=True):
        assert_aborts(action)


def test_to_pass_a_fourth_kan_leaves_only_its_players_discard():
    told = {"across": "1z (1111m) (9999m)", "left": "1z (1111p) [5555s]", "indicators": "3z2p2p3p"}
    rows = advice("23488m567p23446s", offered="5s", offered_as="added_kan", seat="W", **told)
    assert rows["action", "win"].rows() == [("win", 1), ("pass", 0)]


def test_a_fourth_kan_wins_only_on_its_replacement():
    told = {"indicators": "3z3z3z4z", "across": "1z (1111m) (9999m)", "left": "1z (1111p)"}
    kan = advice("5555m234p88s67s [789p]", **told).filter(action="kan").row(0, named=True)
    # It has no other yaku, and six of its waits' copies are among some hundred unseen tiles.
    assert 0.04 < kan["win"] < 0.09


def test_an_abort_in_the_last_hand_plays_on():
    told = {"round": "S4", "scores": [40000, 30000, 20000, 10000], "turn": 1}
    assert 2 < row("abort", "159m159p1258s1235z", **told)["rank"] < 2.5


def test_a_ron_on_a_riichis_own_tile_wins_no_stick_and_leaves_it_with_its_player():
    told = {"offered": "1s", "offered_by": "left"}
    assert row("win", left="1z 2z 1s*", **told)["value"] == 1000
    assert row("win", left="1z 2z* 1s", **told)["value"] == 2000
    # The dealer keeps 15,500, which the seat's 15,000 does not pass.
    told |= {"round": "S4", "scores": [15500, 14000, 30000, 39500]}
    assert row("win", left="1z 2z 1s*", **told)["rank"] == 4
    assert row("win", left="1z 2z* 1s", **told)["rank"] == 3


def test_a_double_riichi_has_a_han_more_when_it_is_declared_and_afterwards():
    first, second = (row("riichi", f"{READY}7z", seat="E", turn=turn) for turn in (1, 2))
    assert first["score"] > 1.35 * second["score"]
    assert advice(f"{READY}7z", seat="E", turn=1)["action", "tile"].row(0) == ("riichi", "7z")
    assert row("riichi", f"{READY}7z", seat="E", turn=1, declares=True) | {"note": ""} == first | {
        "note": ""
    }
    double, single = (row("pass", river=river)["score"] for river in ("1z* 2z", "1z 2z*"))
    assert double > 1.2 * single


@pytest.mark.parametrize(("wall", "points"), [(4, 1100), (3, 1000)])
def test_the_last_tile_is_a_yaku(wall, points):
    """The seat draws the last of four tiles. Of three, the last is another's discard."""
    rivers = {side: f"1z {river}" for side, river in THREE_RIICHI.items()}
    hand = "456p789s23s99m [123m]"
    # Three riichi are sure to be ready, so no draw pays more than a win.
    last = row("pass", hand, wall=wall, **rivers)
    assert (last["score"], 0.01 < last["win"] < 0.15) == (pytest.approx(points), True)


def test_with_three_players_an_indicator_shows_one_of_27_kinds():
    ron = [2000, 3900, 7700, 8000, 12000, 12000, 16000, 16000, 16000, 24000, 24000]
    mean = sum(paid * comb(14, n) * 27**-n * (26 / 27) ** (14 - n) for n, paid in enumerate(ron))
    win = row("win", "123678p23789s99m", offered="1s", river="4z 1z* 2z", players=3)
    assert win["score"] == pytest.approx(mean, abs=0.1)
