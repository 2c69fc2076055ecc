import json
from collections import Counter

import polars as pl
import pytest

from handtables import InputError, LogWarning, logs, play
from handtables.game.mjai import gist
from tests.logs.games import SCRIPTED, SEEDS, game
from tests.logs.test_replay import assert_same, tables_of
from tests.promises.views import seen_from

UNCHOSEN = ("tsumo", "dora", "reach_accepted")


@pytest.mark.parametrize("key", [SEEDS[1], SEEDS[3], SEEDS[5], SEEDS[8]], ids=str)
def test_every_move_is_a_decision_and_every_call_let_go_is_a_pass(key):
    found, tables = list(logs.decisions(game(*key))), tables_of(key)
    made = [(e["actor"], gist(e)) for e in game(*key) if "actor" in e and e["type"] not in UNCHOSEN]
    endings = Counter(tables["rounds"]["ending"])
    made += [(None, ("hora", ""))] * 3 * endings["triple_ron"]
    made += [(None, ("ryukyoku", ""))] * endings["nine_terminals"]
    taken = [own for own in found if own.action["type"] != "none"]
    assert Counter(gist(action) for _, action in taken) == Counter(what for _, what in made)
    assert all(own.action in own.legal for own in found)
    columns = "game", "round", "step", "seat"
    discards = [own for own in found if own.action["type"] == "dahai"]
    rows = [(own.game, own.round, own.step, own.seat, own.position.hand) for own in discards]
    assert rows == tables["positions"].select(*columns, "hand").rows()
    offers = tables["calls"].filter(pl.col("seat") != pl.col("from_seat")).group_by(*columns)
    let_go = offers.agg(is_known=~(pl.col("taken") | pl.col("overruled")).any()).filter("is_known")
    passes = [own for own in found if own.action["type"] in ("none", "hora")]
    with_calls = {
        (own.game, own.round, own.step, own.seat)
        for own in passes
        if own.position.offered and any("consumed" in action for action in own.legal)
    }
    assert set(let_go.select(*columns).rows()) == with_calls


def test_a_position_is_what_a_seat_sees_and_a_hidden_hand_decides_nothing():
    events, seat, seen = game(*SEEDS[0]), play.Seat(2), set()
    for event in events:
        seat.see(event)
        seen.add(seat.position)
    own = list(logs.decisions(events, seat=2))
    assert len(own) > 100
    assert {position for position, _ in own} <= seen
    assert list(logs.decisions(seen_from(2, events))) == own


def test_it_streams_and_a_broken_game_stops_it_or_is_a_warning():
    def games():
        yield SCRIPTED
        yield [*SCRIPTED[:2], {"type": "dahai", "actor": 3, "pai": "E"}]
        pulled.append(True)
        yield game(*SEEDS[5])

    pulled, found = [], logs.decisions(games())
    assert next(found).action["pai"] == "P"
    assert not pulled
    with pytest.raises(InputError, match="game 2 in memory: line 3: seat 3 discards"):
        list(found)
    with pytest.warns(LogWarning, match="game 2 in memory"):
        assert len({own.game for own in logs.decisions(games(), on_error="keep")}) == 2


def test_read_takes_events_as_dicts_or_text_and_lists_of_games():
    for given in (SCRIPTED, [SCRIPTED], map(json.dumps, SCRIPTED), json.dumps(SCRIPTED)):
        assert_same(logs.read(given), tables_of(None))
    lines = [*(json.dumps(event, indent=1) for event in SCRIPTED), "", "\n"]
    for given in (lines, json.dumps(SCRIPTED, indent=1)):
        assert_same(logs.read(given), tables_of(None))
    assert len(logs.read([*SCRIPTED, *game(*SEEDS[5])])["games"]) == 2
    with pytest.raises(InputError, match="neither a path nor an event"):
        logs.read([{"type": {1}}])
