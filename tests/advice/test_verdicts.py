"""Whole kinds of position on which club players agree."""

from itertools import product

import numpy as np
import pytest

from handtables import mahjong
from handtables.advice.outlook import NEW_RIICHI, POINTS, WIN
from handtables.advice.weighing import scales
from handtables.game import moves
from handtables.mahjong.models import model_in
from tests.advice.weighing import begun, samples

LEVEL, AHEAD = [25000] * 4, [14000, 52000, 19000, 15000]
# Each with a tile that wins it: cheaply, on the low side of its wait, or with a riichi to come.
READY = [
    ("345m678p23678s99p", "4s"),
    ("234m345p34567s22p", "8s"),
    ("234m234p23789s55m", "1s"),
    ("678m11p46789s [777z]", "5s"),
    ("345m34p66s [222s] [678p]", "5p"),
    ("1122m4477p3399s6z", "6z"),
]


def first(hand, effort="normal", **told):
    position = mahjong.position(hand, **{"indicators": "3z"} | told)
    return mahjong.advise(position, effort, notes=False).row(0)[:2]


@pytest.mark.parametrize(("hand", "tile"), READY)
@pytest.mark.parametrize("way", ["drawn", "left", "across"])
def test_a_win_is_taken(hand, tile, way):
    concealed, *melds = hand.split()
    told = {} if way == "drawn" else {"offered": tile, "offered_by": way}
    hand = " ".join([concealed + tile * (way == "drawn"), *melds])
    for turn, seat, scores in product((2, 6, 11, 15, 17), "ES", (None, LEVEL, AHEAD)):
        table = {"turn": turn, "seat": seat, "scores": scores, "round": "E3"}
        assert first(hand, **told, **table)[0] == "win", table


@pytest.mark.parametrize(("hand", "tile"), READY)
def test_a_seat_in_last_place_takes_its_wins_before_the_last_hand(hand, tile):
    behind = [38000, 7000, 30000, 25000], [33000, 15000, 27000, 25000]
    for name, scores, turn in product(("E4", "S1", "S3"), behind, (4, 9, 14)):
        table = {"turn": turn, "scores": scores, "round": name}
        rows = mahjong.advise(mahjong.position(hand, offered=tile, **table), notes=False)
        assert rows["action"][0] == "win" and rows["rank"].is_between(rows["rank"][0], 4).all()


def test_a_win_that_would_bust_a_seat_and_end_the_game_in_third_is_let_go():
    told = {"offered": "4s", "offered_by": "across", "round": "E2", "turn": 4}
    assert first("345m678p23678s99p", scores=[34000, 31500, 34000, 500], **told)[0] == "pass"


@pytest.mark.parametrize(
    "hand",
    [
        "222m444p666888s3z",
        "222m444p666888s7z",
        "19m19p19s1234566z",
        "99m19p19s1234567z",
        "123m9p555666777z",
        "1112345678999p",
    ],
)
def test_a_yakuman_stays_silent(hand):
    for turn, scores in product((4, 8, 12), (None, LEVEL)):
        told = {"turn": turn, "scores": scores, "indicators": "3m"}
        assert first(hand + "5s", **told) == ("discard", "5s"), told


@pytest.mark.parametrize("turn", [1, 3])
def test_a_lone_guest_wind_goes_before_a_dragon_or_a_middle_tile(turn):
    for hand in ("2478m346p22678s45z", "2378m3457p2268s47z"):
        assert first(hand, turn=turn, indicators="1p")[1] == "4z"


@pytest.mark.parametrize("effort", ["quick", "normal"])
def test_thirteen_orphans_is_worth_playing_from_ten_kinds(effort):
    """The rule of thumb: nine kinds win about 4 times in 100, and ten kinds about 10."""
    for hand, chance, action in (
        ("159m159p1258s1235z", 0.04, "abort"),
        ("159m159p1259s1235z", 0.1, "discard"),
    ):
        for seat in "ES":
            rows = mahjong.advise(mahjong.position(hand, turn=1, seat=seat), effort)
            assert rows["action"][0] == action and (rows["score"] >= 0).all()
            assert rows.filter(tile="5m")["win"].item() == pytest.approx(chance, rel=0.3)


def test_a_hand_that_lacks_a_dead_orphan_plays_for_a_regular_win():
    rows = mahjong.advise(mahjong.position("19m19p1s12355z46s35p", turn=2, seen="7777z"))
    assert rows["win"][0] > 0.03 and rows["score"][0] < 8000 and rows["tile"][0] != "5z"


def test_a_fourth_pair_takes_no_way_to_win_from_a_hand():
    """Seven pairs brings it nearer, and it can still pon both value pairs."""
    paired, broken = (
        mahjong.advise(mahjong.position(hand, turn=3)).row(0, named=True)
        for hand in ("2778m39p334s5566z", "278m39p334s25566z")
    )
    assert (paired["shanten"], broken["shanten"]) == (2, 3)
    assert paired["win"] > 0.9 * broken["win"] > 0.1


def test_two_efforts_give_a_row_much_the_same_chance():
    """So the searched rows of an answer are on the scale of the estimated ones."""
    pairs = []
    for sample in samples(2)[::2]:
        rows = []
        for effort in ("quick", "normal"):
            scales().weigh(sample.position, sample.legal, model_in(None), effort, sample.lookups)
            listed = scales().decision["rows"][: scales().decision["row_count"]]
            rows.append({(row["type"], row["move"]): row["outlook"][WIN] for row in listed})
        best = next(iter(rows[1]))
        if best[0] != moves.WIN and rows[0][best] != rows[1][best]:
            pairs.append((rows[0][best], rows[1][best]))
    quick, normal = np.array(pairs).T
    assert len(pairs) > 200
    assert quick.mean() == pytest.approx(normal.mean(), rel=0.05)
    assert np.quantile(abs(quick - normal), 0.99) < 0.08


def test_after_a_new_riichi_somebody_is_ready_at_the_draw():
    """So a hand that is not ready pays at least 1,000, and a ready one gets at most 1,500."""
    forecast = begun(mahjong.position("2358m3479p55789s3z")).decision["forecast"]
    not_ready, ready, _ = forecast["exhausted"].reshape(3, 2, -1)[:, NEW_RIICHI, POINTS]
    assert -3000 < not_ready <= -1000 and 0 < ready <= 1500
    assert forecast["stick"][POINTS] == 1000
