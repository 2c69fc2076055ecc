"""What an opponent's melds show, in the chance and in the price."""

from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np
import pytest

from handtables import mahjong
from handtables.advice.opponents import danger_kernel, waits
from handtables.advice.opponents.danger import view_of
from handtables.advice.opponents.forecast import DANGER
from handtables.mahjong.models import model_in

HAND, RIVER = "123m456p46789s99m7z", "1m 9p 2z 3s 9m 6p 1z 4p 7s 3m 8s 2p"


def danger(melds, tile, river=RIVER, **told):
    position = mahjong.position(HAND, across=f"{river} {melds}", **{"indicators": "3z"} | told)
    return mahjong.danger(position).filter(opponent="across", tile=tile).row(0, named=True)


def test_the_third_dragon_and_the_fourth_wind_are_likely_and_dear():
    third, plain = danger("[555z] [666z]", "7z"), danger("[555z] [777m]", "7z")
    assert (third["reason"], plain["reason"]) == ("the third dragon", "a live honour")
    assert third["if_ready"] > 3 * plain["if_ready"] and third["points"] > 20_000
    fourth = danger("[222z] [444z] [111z]", "3z")
    assert fourth["reason"] == "the fourth wind" and fourth["points"] == pytest.approx(32_000)
    first = mahjong.advise(mahjong.position(HAND, across=f"{RIVER} [555z] [666z]")).row(0)
    assert first[1] != "7z"


def test_three_melds_of_a_suit_with_no_other_yaku_wait_in_that_suit_for_more():
    river = "1m 1s 2z 9s 3z 1z"
    flush, mixed = (
        danger(melds, "5p", river) for melds in ("[123p] [789p] [444p]", "[555z] [789p] [444m]")
    )
    assert flush["if_ready"] > mixed["if_ready"] and flush["points"] > 1.5 * mixed["points"]
    assert danger("[123p] [789p] [444p]", "5s", river)["if_ready"] < flush["if_ready"] / 10


def test_the_price_is_at_least_what_the_melds_show():
    dealer = {"seat": "W", "river": "2m"}
    assert danger("[111z] [555z]", "6s", **dealer)["points"] >= 5800
    assert danger("[444z] [555z]", "6s")["points"] >= 7700
    assert danger("[555z] [666z] [777z]", "6s")["points"] == pytest.approx(32_000)
    assert (
        danger("[111z] [555z]", "6s", **dealer)["ready"]
        > danger("[777m] [888p]", "6s", **dealer)["ready"]
    )


def test_closed_kans_and_finished_runs_are_read_too():
    assert danger("(5555z) (6666z)", "7z", indicators="3z3z3z")["points"] > 20_000
    straight, unfinished = (danger(f"[123s] [456s] {last}", "5p") for last in ("[789s]", "[678s]"))
    assert straight["if_ready"] > 4 * unfinished["if_ready"]


def test_four_melds_are_ready_on_a_single_tile():
    position = mahjong.position(HAND, across=f"{RIVER} [555z] [234m] [678m] [111s]")
    rows = mahjong.danger(position).filter(opponent="across")
    assert set(rows["ready"]) == {1} and rows["deal_in"].sum() == pytest.approx(1)
    assert not rows["reason"].str.contains("suji").any()
    assert rows.filter(tile="6s")["reason"].item() == "a single wait, beside four melds"


def test_each_plans_share_is_that_of_a_plain_count():
    """Beside three melds, a single wait has one more set, and any other wait a pair."""
    views = view_of(mahjong.position(HAND, left="1z 2z 3z [222p] [888p] [555z]"))
    danger_kernel.weigh(views, model_in(None).record(4), dangers := np.zeros(1, DANGER))
    unseen, masses = views["unseen"][0], dangers["masses"][0]

    def ways(kinds, size, has_runs=True):
        groups = combinations_with_replacement(kinds, size)
        fit = (
            g
            for g in groups
            if len({*g}) == 1
            or (has_runs and g == (*range(g[0], g[0] + 3),) and g[0] % 9 < 7 and g[0] < 27)
        )
        return sum(
            prod(comb(unseen[kind], group.count(kind)) for kind in {*group}) for group in fit
        )

    shares, circles = masses[waits.PLAN_ROOM :].reshape(-1, 2), [*range(9, 18), *range(27, 34)]
    every = np.array([ways(range(34), size) for size in (2, 3)])
    assert shares[1] == pytest.approx([ways(circles, size) for size in (2, 3)] / every)
    assert shares[6] == pytest.approx([ways(range(34), size, False) for size in (2, 3)] / every)
    assert np.flatnonzero(shares[:11].any(1)).tolist() == [1, 6]
