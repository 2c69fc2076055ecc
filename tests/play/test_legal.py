"""What a seat may do: beside riichienv, and in the rare cases that self-play does not reach."""

from collections import Counter

import pytest

from tests.play.referee import gist, stacked_steps, steps
from tests.play.scripts import (
    call,
    closed_kan,
    discard,
    discards,
    draw,
    go_round,
    names,
    riichi,
    seated,
    start,
    throw,
    types,
)

TANYAO = "234567m234p5578s"


@pytest.mark.parametrize("games", [2, pytest.param(75, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rules", ["tenhou", "mahjong_soul"])
@pytest.mark.parametrize("players", [4, 3])
def test_the_legal_moves_are_riichienvs_at_every_step(players, rules, games):
    met = Counter()
    for seed in range(games):
        for seat, theirs in steps(seed, players, rules):
            assert {gist(action) for action in seat.legal} == theirs, (seed, seat.position)
            met.update({action[0] for action in theirs})
    assert len(met) >= (10 if games > 2 else 7)


@pytest.mark.parametrize("rounds", [40, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rules", ["tenhou", "mahjong_soul"])
@pytest.mark.parametrize("players", [4, 3])
def test_the_legal_moves_are_riichienvs_on_walls_stacked_for_rare_rules(players, rules, rounds):
    kans_in_riichi = Counter()
    for seed in range(rounds):
        for seat, theirs in stacked_steps(seed, players, rules):
            assert {gist(action) for action in seat.legal} == theirs, (seed, seat.position)
            if "ankan" in types(seat) and "*" in seat.position.river:
                kans_in_riichi["of a wait" if "hora" in types(seat) else "plain"] += 1
    assert kans_in_riichi["plain"] and (kans_in_riichi["of a wait"] or rounds < 600)


def test_a_swap_is_barred_unless_the_rules_allow_it():
    events = start("1234m456p789s115z", 1), throw(0, "4m"), call("chi", 1, 0, "4m", "23m")
    assert discards(seated(*events, seat=1)).isdisjoint({"1m", "4m"})
    assert {"1m", "4m"} < discards(seated(*events, seat=1, rules="tenhou,swap_calls=yes"))


def test_a_call_that_leaves_only_swaps_is_barred():
    pons = [
        [throw(2, tile), call("pon", 1, 2, tile, tile * 2), discard(1, spare)]
        for tile, spare in (("5z", "9p"), ("6z", "9s"), ("7z", "8s"))
    ]
    events = start("1123m9p89s556677z", 1), go_round("11z", 0), pons, go_round("22z4m", 2)
    assert "chi" not in types(seated(*events, seat=1))
    assert "chi" in types(seated(*events, seat=1, rules="tenhou,swap_calls=yes"))


def test_a_red_five_makes_a_call_of_its_own():
    seat = seated(start("34055m456p789s11z", 1), throw(0, "5m"), seat=1)
    found = {(a["type"], *a.get("consumed", ())) for a in seat.legal}
    pons = {("pon", "5m", "5m"), ("pon", "5m", "5mr"), ("daiminkan", "5m", "5m", "5mr")}
    assert found == {("chi", "3m", "4m"), ("none",), *pons}


def test_a_win_needs_a_yaku():
    assert "hora" in types(seated(start(TANYAO), go_round("1z6s", 0)))
    assert "hora" not in types(seated(start("123567m234p5579s"), go_round("1z8s", 0)))
    assert "hora" in types(seated(start("123567m234p5579s"), go_round("1122z", 0), draw(0, "8s")))


def test_a_wait_in_the_own_river_is_furiten_but_may_be_drawn():
    events = start(TANYAO), go_round("9s1z6s", 0)
    assert types(seated(*events)) == set()
    assert "hora" in types(seated(*events, throw(3, "1z"), draw(0, "6s")))


def test_a_passed_win_is_furiten_until_the_next_discard():
    events = start(TANYAO), go_round("1z9s6s", 0)
    assert "hora" not in types(seated(*events))
    assert "hora" in types(seated(*events, go_round("22z6s", 3)))


def test_a_win_passed_in_riichi_is_furiten_for_good():
    events = start(TANYAO), draw(0, "1z"), riichi(0), discard(0, "1z")
    assert "hora" in types(seated(*events, go_round("2224z6s")))
    assert "hora" not in types(seated(*events, go_round("9s224z6s")))


@pytest.mark.parametrize(
    ("hand", "drawn", "lenient", "strict"),
    [
        ("111m234567p5578s", "1m", True, True),
        ("1112m234567p789s", "1m", False, False),  # the waits change
        ("111222333m5578s", "1m", True, False),  # the triplets are also runs
        ("789m22234555p66z", "5p", True, False),  # the kan is of a wait, and the waits stay
        ("111123m234p5578s", "4m", False, False),  # not the drawn tile
    ],
)
def test_a_kan_in_riichi_keeps_the_waits(hand, drawn, lenient, strict):
    events = start(hand), draw(0, "1z"), riichi(0), discard(0, "1z"), go_round("222z")
    for rules, wanted in (("tenhou", lenient), ("wrc", strict)):
        seat = seated(*events, draw(0, drawn), rules=rules)
        assert ("ankan" in types(seat), discards(seat)) == (wanted, {drawn})


def test_only_thirteen_orphans_rob_a_closed_kan_and_not_on_tenhou():
    events = start("19m19p19s1123456z"), throw(0, "5m"), draw(1), closed_kan(1, "7777z")
    assert types(seated(*events)) == set()
    assert types(seated(*events, rules="mahjong_soul")) == {"hora", "none"}


def test_robbing_an_added_kan_is_a_yaku():
    added = {"type": "kakan", "actor": 2, "pai": "8s", "consumed": ["8s"] * 3}
    events = start("123567m234p5579s"), go_round("1z8s", 0), call("pon", 2, 1, "8s", "88s")
    later = discard(2, "2z"), go_round("223z", 3), draw(2), added
    assert types(seated(*events, *later)) == {"hora", "none"}


def test_nine_terminals_end_only_an_unbroken_first_go_round():
    deal, first = start("19m19p19s123z2345m", 2), go_round("66z", 0)
    assert "ryukyoku" in types(seated(deal, first, draw(2, "5p"), seat=2))
    assert "ryukyoku" not in types(seated(deal, first, draw(2, "5p"), seat=2, rules="wrc"))
    called = throw(0, "7z"), call("pon", 1, 0, "7z", "77z"), discard(1, "6z")
    assert "ryukyoku" not in types(seated(deal, *called, draw(2, "5p"), seat=2))


def test_riichi_takes_a_stick_and_then_a_discard_that_keeps_the_hand_ready():
    events = start(TANYAO, scores=[900, 30000, 30000, 39100]), draw(0, "1z")
    assert "reach" not in types(seated(*events))
    seat = seated(*events, riichi(0), rules="m_league")
    assert seat.legal == [{"type": "dahai", "actor": 0, "pai": "E", "tsumogiri": True}]


def until(draws, hand):
    """So many turns of tiles that neither help the hand nor run out."""
    spare = Counter(names("111122223333444455556666z1111p") + names("2222333344446666p"))
    spare += Counter(names("777788889999p1111222233334444s777z"))
    spare -= Counter([*names(hand), "W"])
    tiles = list(spare.elements())[:draws]
    return [start(hand), *(throw(at % 4, tile) for at, tile in enumerate(tiles))]


def test_the_last_tiles_allow_no_call_or_kan_and_are_a_yaku():
    hand = "111m234888m5579s"
    assert "reach" in types(seated(until(64, hand), draw(0, "9m")))
    assert "reach" not in types(seated(until(68, hand), draw(0, "9m")))
    assert "reach" in types(seated(until(68, hand), draw(0, "9m"), rules="wrc"))
    assert "daiminkan" in types(seated(until(67, hand), throw(3, "1m")))
    assert types(seated(until(69, hand), throw(1, "1m"))) == set()
    assert types(seated(until(67, hand), throw(3, "8s"))) == {"chi", "none"}
    assert types(seated(until(69, hand), throw(1, "8s"))) == {"hora", "none"}


def test_three_players_have_norths_and_no_chi():
    deal = start("123456p123s4455z", 1, players=3)
    assert types(seated(deal, throw(0, "4p"), seat=1)) == set()
    north = {"type": "nukidora", "actor": 0, "pai": "N"}
    assert "kita" in types(seated(deal, throw(0, "9m"), draw(1, "9s"), seat=1))
    assert "nukidora" in types(seated(deal, draw(0), north, throw(0, "9m"), draw(1, "9s"), seat=1))
