"""A game's final scores are those that its rounds leave, as real logs tell them."""

import json
import re

import pytest

from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import InputError, LogWarning
from tests.logs.games import NAMES, SEEDS, changed, game, read

# It ends with sticks on the table.
GAME = game(*SEEDS[1])
FINAL = read(mjai_text(GAME))["seats"]["final_score"].to_list()
PLACES = [sorted(FINAL, reverse=True).index(score) for score in FINAL]


def ending_with(scores):
    return mjai_text([*GAME[:-1], {"type": "end_game", "scores": scores}])


def plus(by_place):
    return [score + by_place[place] for score, place in zip(FINAL, PLACES, strict=True)]


def sticks_left():
    seats = read(mjai_text(GAME))["round_seats"][-4:]
    paid = 1000 * seats["riichi_turn"].count()
    return 100_000 - (seats["score"].sum() + seats["delta"].sum() - paid)


@pytest.mark.parametrize(
    "gains",
    [
        [0, 0, 0, 810_100],
        [10_000, 0, 0, 0],
        [0, -100, 0, 0],
        [0, 100, -100, 0],
        [0, 0, -9000, 9000],
    ],
    ids=str,
)
def test_other_final_scores_are_refused_in_every_format(gains):
    told = plus(gains)
    owari = ",".join(f"{score // 100},0.0" for score in told)
    as_xml = re.sub('owari="[^"]*"', f'owari="{owari}"', tenhou_xml(GAME, NAMES))
    as_json = json.loads(tenhou_json(GAME, NAMES)) | {"sc": [n for s in told for n in (s, 0)]}
    for text in (ending_with(told), as_xml, json.dumps(as_json)):
        with pytest.raises(InputError, match=re.escape(f"the final scores are {told}, but the")):
            read(text)


def test_the_sticks_may_stay_on_the_table_or_be_shared():
    sticks = sticks_left()
    assert sticks > 0
    for gains in ([-sticks, 0, 0, 0], [-sticks // 2, sticks // 2, 0, 0]):
        assert read(ending_with(plus(gains)))["seats"]["final_score"].to_list() == plus(gains)


@pytest.mark.parametrize(
    "told",
    [
        plus([15_000, 5000, -5000, -15_000]),
        plus([15_000, -5000, -5000, -5000]),
        plus([10_000, -20_000, -40_000, -50_000]),
        [round(score / 1000) for score in plus([10_000, -20_000, -40_000, -50_000])],
    ],
    ids=["uma", "oka", "uma and oka from 0", "in thousands"],
)
def test_placement_points_are_left_out_of_the_final_scores(told):
    with pytest.warns(LogWarning, match="placement points"):
        assert read(ending_with(told))["seats"]["final_score"].to_list() == FINAL


@pytest.mark.parametrize("rounds", [slice(2, 3), slice(5), slice(-2)], ids=str)
def test_rounds_cut_from_tenhous_json_are_an_unfinished_game(rounds):
    whole = json.loads(tenhou_json(GAME, NAMES))
    excerpt = read(json.dumps(whole | {"log": whole["log"][rounds]}))
    assert (excerpt["games"]["finished"][0], excerpt["seats"]["rank"][0]) == (False, None)


@pytest.mark.parametrize("key", [SEEDS[0], SEEDS[9]], ids=str)
def test_tenhous_json_is_unfinished_wherever_it_is_cut(key):
    whole = json.loads(tenhou_json(game(*key), NAMES))
    assert read(json.dumps(whole))["games"]["finished"].item()
    for rounds in range(1, len(whole["log"])):
        excerpt = read(json.dumps(whole | {"log": whole["log"][:rounds]}))
        assert not excerpt["games"]["finished"].item(), rounds


@pytest.mark.parametrize("change", [{"sc": None}, {"rule": {"disp": "般南喰赤祝"}}], ids=str)
def test_a_half_game_that_stops_early_in_south_is_unfinished(change):
    whole = json.loads(tenhou_json(GAME, NAMES)) | change
    early = whole | {"log": [played for played in whole["log"] if played[0][0] < 6]}
    assert [read(json.dumps(log))["games"]["finished"][0] for log in (whole, early)] == [
        True,
        False,
    ]


def test_sticks_that_no_round_left_are_refused():
    last = [event for event in GAME if event["type"] == "start_kyoku"][-1]
    events = changed(GAME, lambda e: [e | {"kyotaku": 64} if e == last else e])
    with pytest.raises(InputError, match=r"there are 64 sticks, but the round before leaves \d"):
        read(mjai_text(events))
