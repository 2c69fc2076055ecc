"""What each end of a round is worth, where that is exact."""

from math import comb

import numpy as np
import pytest

from handtables import mahjong
from handtables.advice.ranks import fill_odds, mean_rank
from handtables.mahjong.models import model_in

# It wins 1,000 on 1s, with no dora.
READY = "123m456p23789s99m"
THREE_RIICHI = {"right": "9s 3m*", "across": "9m 4s*", "left": "6z 7s*"}


def row(action, hand=READY, **told):
    rows = mahjong.advise(mahjong.position(hand, indicators="3z", **told))
    return rows.filter(action=action).row(0, named=True)


def rank_after_the_win(scores, **told):
    return row("win", offered="1s", offered_by="across", scores=scores, **{"round": "S4"} | told)[
        "rank"
    ]


def test_a_win_pays_its_points_counters_and_sticks():
    win = row("win", offered="1s", counters=2, sticks=1, right="1z 2z*")
    assert (win["value"], win["score"], win["win"]) == (1000 + 600 + 2000, 1000, 1)
    assert row("win", f"{READY}1s", seat="E")["value"] == 3 * 700


def test_a_win_in_riichi_has_the_mean_of_its_ura_dora():
    ron = [2000, 3900, 7700, 8000, 12000, 12000, 16000, 16000, 16000]
    mean = sum(
        points * comb(14, n) * 34**-n * (33 / 34) ** (14 - n) for n, points in enumerate(ron)
    )
    assert row("win", offered="1s", river="4z 1z* 2z")["score"] == pytest.approx(mean, abs=0.1)


def test_the_payment_at_an_exhaustive_draw_is_the_rules():
    def paid(hand, **told):
        return round(row("pass", hand, wall=0, **told)["value"])

    assert paid("147m258p369s1234z", **THREE_RIICHI) == -3000
    assert paid(READY, **THREE_RIICHI) == 0
    assert paid("19m258p369s12567z", players=3, right="9s 1m*", left="6z 7s*") == -2000
    assert 1500 < paid(READY) < 3000


def test_the_last_hand_ends_the_game_only_once_somebody_has_30000():
    assert rank_after_the_win([30000, 24000, 23500, 22500]) == 2
    short = [29900, 24000, 23500, 22600]
    assert 2.1 < rank_after_the_win(short) < 2.9
    assert rank_after_the_win(short, rules="tenhou,extra_rounds=no") == 2
    assert rank_after_the_win(short, round="W4") == 2


def test_a_score_below_zero_ends_the_game_where_the_rules_say_so():
    scores = [50000, 24000, 25500, 500]
    assert rank_after_the_win(scores, round="E2") == 3
    assert 2.1 < rank_after_the_win(scores, round="E2", rules="m_league") < 2.9


def test_a_tie_goes_to_the_seat_that_dealt_first():
    """In South 4 the south seat dealt first, and the dealer last."""
    assert rank_after_the_win([25000, 24000, 35000, 16000]) == 2
    assert rank_after_the_win([36000, 25000, 24000, 15000], seat="W") == 3


def test_riichi_costs_its_stick_where_nothing_can_be_won():
    rivers = {side: f"1z {river}" for side, river in THREE_RIICHI.items()}
    told = {"seen": "2222s", "rules": "wrc", "wall": 1, **rivers}
    rows = mahjong.advise(mahjong.position("123m456p13789s99m1z", **told))
    silent, declared = (
        rows.filter(action=action, tile="1z")["value"].item() for action in ("discard", "riichi")
    )
    assert silent - declared == pytest.approx(1000, abs=30)


def test_at_level_scores_the_seats_that_have_yet_to_deal_rank_higher():
    model = model_in(None).record(4)[0]
    odds = np.zeros((4, 3))
    for seat in range(4):
        fill_odds(model, 4, 2, 2, [25_000] * 4, seat, odds[seat])
    ranks = [mean_rank(4, each) for each in odds]
    assert sum(ranks) == pytest.approx(10)
    assert ranks[0] == pytest.approx(ranks[1]) and ranks[1] > 2.5 > ranks[2] == pytest.approx(
        ranks[3]
    )
