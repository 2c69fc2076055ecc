"""A verdict's label, reason and figures tell one story."""

import re

import polars as pl
import pytest

from handtables import logs, mahjong, play
from handtables.advice.causes import CAUSES
from tests.logs.games import game
from tests.logs.scenes import scene

PARTS = [f"{cause}_cost" for cause in CAUSES]
CAUSES_OF = {
    "a slower hand": {"speed"},
    "a cheaper hand": {"value"},
    "the wrong wait": {"speed", "value"},
    "too bold": {"safety"},
    "too careful": {"speed", "value", "readiness"},
    "not ready at the draw": {"readiness"},
    "blind to the scores": {"placement"},
}
WORDS = {
    "safety": "risks|fold|push|safer tiles",
    "readiness": "ready at the draw",
    "placement": "worse for rank",
}


@pytest.fixture(scope="module")
def slips():
    games = [game(4, 1408), game(3, 154), *map(play.Match(["thumb"] * 4, seed=39).play, range(3))]
    rows = pl.concat(logs.reviews(games, seat, effort="quick") for seat in range(3))
    return rows.filter(pl.col("habit").is_not_null())


def test_the_parts_add_up_and_the_largest_names_the_slip(slips):
    assert set(slips["cause"]) == set(CAUSES) and len(slips) > 400
    for row in slips.rows(named=True):
        assert sum(row[part] for part in PARTS) == pytest.approx(row["cost"], abs=0.1)
        assert row[f"{row['cause']}_cost"] == max(row[part] for part in PARTS)
        assert row["cause"] in CAUSES_OF.get(row["habit"], CAUSES), row
        assert row["note"].endswith(f"; {row['reason']}.")
        if not {"win", "abort"} & {row["action"], row["best_action"]}:
            assert re.search(WORDS.get(row["cause"], ""), row["reason"]), row
        assert ("kan" in row["habit"]) <= ("kan" in (row["action"], row["best_action"]))
        assert row["topic"] != "calls" or {"chi", "pon"} & {row["action"], row["best_action"]}


def test_the_figures_bear_the_cause_out(slips):
    for row in slips.rows(named=True):
        if row["cause"] == "speed":
            assert row["best_win"] > row["win"], row
        if row["cause"] == "safety":
            assert row["best_deal_in"] < row["deal_in"] or row["risk"] > row["best_risk"], row
        if row["habit"] == "too careful":
            assert row["risk"] <= row["best_risk"], row
        if "[" in row["hand"] or row["action"] in ("chi", "pon"):
            assert not re.search("(toward|for) (thirteen orphans|seven pairs)", row["note"]), row


def test_a_move_is_called_a_mistake_only_after_a_closer_search(slips):
    assert set(slips.filter(grade="mistake")["effort"]) == {"normal"}
    assert slips.filter(grade="small loss")["cost"].max() > 300
    assert slips.filter(grade="mistake")["cost"].min() < 350


def test_a_red_five_that_is_thrown_is_a_cheaper_hand():
    row = logs.reviews(scene("234m067p3478s22s3z", "5p", "0p", False), 1).row(-1, named=True)
    assert (row["habit"], row["cause"]) == ("a cheaper hand", "value")
    assert row["reason"].endswith("keeps the red five 0p")


def test_a_riichi_on_the_poorer_wait_is_no_riichi_too_many():
    """Discarding 6s leaves a two-sided wait, and 3s a closed one."""
    events = scene("12399m567p34s111z", "6s", "3s", False)
    events.insert(-1, {"type": "reach", "actor": 1})
    row = logs.reviews(events, 1).row(-1, named=True)
    assert (row["action"], row["best_tile"], row["habit"]) == ("riichi", "6s", "the wrong wait")


def note(hand, tile, **told):
    rows = mahjong.advise(mahjong.position(hand, **{"indicators": "3z"} | told))
    return rows.filter(action="discard", tile=tile)["note"].item()


def test_a_reason_names_the_opponent_what_it_shows_and_the_place_at_stake():
    told = {"left": "1m 9p 2z 3s 9m 6p 1z 4z 7s 3m [555z] [666z]", "round": "S4"}
    words = note("1357m2446p34489s7z", "7z", scores=[30000, 27000, 22000, 21000], **told)
    assert "7z (the third dragon) from the dealer on the left, who shows two value melds" in words
    assert words.endswith("dealing in would drop you from second to last.")


def test_a_call_whose_win_would_fix_last_place_is_a_matter_of_placement():
    told = {"offered": "5z", "turn": 4, "round": "S4", "scores": [35000, 12000, 32000, 21000]}
    rows = mahjong.advise(mahjong.position("23m11456p789s255z", indicators="8m", **told))
    assert "worse for rank than passing" in rows.filter(action="pon")["note"].item()


def test_seven_pairs_is_named_where_it_is_the_plan():
    assert "toward seven pairs" in note("1144m2288p99s5s135z", "5s")
    assert "ready on 1z for seven pairs" in note("1144m2288p5599s13z", "3z")
    assert "seven pairs" not in note("234m567p3478s11s9s1z", "3s")
