"""A seat follows events, whoever tells them and however."""

import json
import pickle
import re

import pytest

from generators.log_writers import mjai_text
from handtables import InputError, mahjong, play
from tests.game.staged import played
from tests.logs.games import SEEDS, game, read
from tests.play.scripts import (
    call,
    closed_kan,
    discard,
    draw,
    flat,
    go_round,
    riichi,
    ron,
    seated,
    start,
    throw,
)
from tests.promises.views import seen_from

HAND = "234567m234p5578s"
KEYS = [SEEDS[3], SEEDS[4], SEEDS[5], SEEDS[6]]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_a_seat_answers_alike_with_the_other_hands_hidden_or_shown(key):
    shown, hidden = play.Seat(1), play.Seat(1)
    for whole, own in zip(game(*key), seen_from(1, game(*key)), strict=True):
        shown.see(whole)
        hidden.see(json.dumps([own]))
        assert (shown.position, shown.legal) == (hidden.position, hidden.legal)


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_each_position_is_the_importers_and_can_be_typed_again(key):
    rows = iter(read(mjai_text(game(*key)))["positions"].filter(seat=2).to_dicts())
    seat = play.Seat(2)
    for event in game(*key):
        if seat.legal and (seat.position.drawn or seat.position.called or event["type"] == "tsumo"):
            told = seat.position.arguments()
            assert mahjong.position(**told) == seat.position
            if told["turn"] > 2:
                assert mahjong.position(**told | {"wall": None, "turn": None}) == seat.position
        if (event["type"], event.get("actor")) == ("dahai", 2):
            at, row = seat.position, next(rows)
            assert (at.hand, at.turn, at.wall) == (row["hand"], row["turn"], row["wall"])
            assert (at.drawn or None, re.sub("[ *_^]", "", at.river)) == (
                row["drawn"],
                row["river"],
            )
        seat.see(event)


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_scores_and_sticks_are_carried_where_a_round_does_not_tell_them(key):
    told, untold = play.Seat(0), play.Seat(0)
    for event in game(*key):
        told.see(event)
        untold.see({name: own for name, own in event.items() if name not in ("scores", "kyotaku")})
        assert told.position == untold.position


READY = [start(HAND), draw(0, "1z"), riichi(0), discard(0, "1z"), go_round("222z")]


@pytest.mark.parametrize(
    ("before", "event", "cause"),
    [
        ([], draw(0, "1m"), "this comes before the first deal"),
        ([], start(HAND, seat=1), "tehais does not show the hand of seat 0"),
        ([], start(HAND, oya=None, kyoku=None), "oya is missing"),
        ([], start(HAND, dora_marker="x"), "dora_marker is 'x'"),
        ([start(HAND)], draw(1), "seat 1 draws ? out of turn"),
        ([start(HAND)], draw(0), "seat 0 draws ?, which shows a tile that is hidden"),
        ([start(HAND)], "{", "this is not JSON"),
        ([start(HAND)], 7, 'must be an object with a "type"'),
        ([start(HAND)], {"type": "dahia"}, "type is 'dahia', which is no event"),
        ([start(HAND)], flat(throw(0, "1z"), throw(2, "1z")), "event 3: seat 2 draws ? out of"),
        ([start(HAND)], [start("1m" * 4 + "123456789p"), draw(0, "1m")], "a fifth copy"),
        ([start(HAND), draw(0, "1z")], discard(0, "9m"), "does not hold the tiles"),
        ([start("147m258p369s1234z"), draw(0, "5z")], riichi(0), "no discard leaves the hand"),
        ([start(HAND), draw(0, "1z"), riichi(0)], discard(0, "2m"), "the hand is not ready"),
        ([*READY, draw(0, "1m")], discard(0, "4m"), "changes a hand that is in riichi"),
        ([*READY[:-1], throw(1, "5s")], call("pon", 0, 1, "5s", "55s"), "that is in riichi"),
        ([start(HAND), go_round("9s6s", 0)], ron(0, 1), "seat 0 wins from seat 1, but is furiten"),
        (
            [start(HAND), throw(0, "1z"), draw(1), closed_kan(1, "6666s")],
            ron(0, 1),
            "only thirteen",
        ),
        (
            [start(HAND), throw(0, "1z"), call("pon", 1, 0, "1z", "11z")],
            closed_kan(1, "9999m"),
            "straight after a call",
        ),
        (
            [start(HAND), throw(0, "1z"), call("pon", 1, 0, "1z", "11z")],
            riichi(1),
            "seat 1 declares riichi with an open hand",
        ),
    ],
)
def test_a_bad_event_raises_and_leaves_the_seat_as_it_was(before, event, cause):
    seat = seated(*before)
    was = seat.position, seat.legal
    with pytest.raises(InputError, match=re.escape(cause)):
        seat.see(event)
    assert (seat.position, seat.legal) == was


def test_only_the_drawn_tile_can_be_thrown_straight_back():
    assert seated(start(HAND), draw(0, "1z"), discard(0, "2m", True)).position.river == "2m"


def test_an_action_may_be_changed_by_its_taker():
    seat = seated(start(HAND), go_round("1z5s", 0))
    wanted = json.dumps(seat.legal)
    seat.legal[0]["consumed"].clear()
    seat.legal[0].clear()
    assert json.dumps(seat.legal) == wanted


def test_a_position_outlives_the_next_event_and_a_pickle():
    seat = seated(start(HAND), draw(0, "1z"))
    position = seat.position
    seat.see(discard(0, "1z"))
    assert (position.drawn, seat.position.river) == ("1z", "1z")
    assert {pickle.loads(pickle.dumps(position))} == {position}


def test_a_seat_works_out_the_start_that_the_oldest_mjai_leaves_out():
    untold = ("bakaze", "kyoku", "honba", "kyotaku", "scores")
    game = played(4, 1, "tenhou", 1, "a riichi tile that all win on")
    told, bare = play.Seat(0), play.Seat(0)
    for event in game.events:
        told.see(event)
        bare.see({key: value for key, value in event.items() if key not in untold})
        if event["type"] == "start_kyoku":
            assert bare.position == told.position
