import numpy as np
import pytest

from generators.hands import WALLS, deal, mpsz
from handtables import HandError, InputError, mahjong
from handtables.tiles.hand import read_kinds
from handtables.tiles.winning import expected
from tests.tiles.expected_oracle import plain_scores

SIMPLES = "".join("2345678" * 4 + suit for suit in "mps")
WITH_REDS = "".join("2340678" + "2345678" * 3 + suit for suit in "mps")
# From another implementation of the model: the best discards' turn, win, score and riichi.
FIGURES = {
    ("222567m345p33667s", "", "S", 0): [
        ("6s", 3, 0.6681762, 2998.441, True),
        ("7s", 3, 0.4782407, 1672.316, True),
        ("7s", 3, 0.4782407, 1672.316, True),
    ],
    ("222567m345p33667s", "7z", "S", 1): [
        ("6s", 3, 0.6715622, 3839.768, True),
        ("5m", 3, 0.4872863, 2910.78, False),
        ("6s", 12, 0.3713156, 2123.058, True),
    ],
    ("456678m02337p056s", "9p", "E", 1): [
        ("7p", 3, 0.3907792, 6177.795, False),
        ("5s", 3, 0.3866707, 6115.26, False),
        ("6s", 12, 0.0961441, 1534.775, False),
    ],
    ("13567m13p34578s44z", "", "S", 1): [
        ("1p", 3, 0.3740547, 1015.94, False),
        ("1m", 3, 0.3658515, 1005.103, False),
        ("1p", 12, 0.0825665, 201.609, False),
    ],
    ("13089m344p223567s", "", "S", 1): [
        ("9m", 3, 0.2179135, 1323.827, False),
        ("8m", 3, 0.2148603, 1298.418, False),
        ("9m", 12, 0.0167026, 94.28, False),
    ],
    ("2346m45p11789s [555z]", "3m", "W", 1): [
        ("6m", 3, 0.6715622, 1478.76, False),
        ("5p", 3, 0.5048181, 1397.386, False),
        ("6m", 12, 0.3713156, 775.746, False),
    ],
    ("23468m45p2278s [123p]", "", "S", 1): [
        ("2m", 3, 0.0, 0.0, False),
        ("3m", 3, 0.0, 0.0, False),
        ("2m", 12, 0.0, 0.0, False),
    ],
    ("1122m3344p56s2277z", "1z", "S", 1): [
        ("5s", 3, 0.3349475, 4274.041, True),
        ("6s", 3, 0.3349475, 4274.041, True),
        ("5s", 12, 0.1562228, 1993.454, True),
    ],
    ("345m345789p3455s4z", "", "S", 2): [
        ("9p", 3, 0.4712556, 3421.239, False),
        ("4z", 3, 0.5961103, 3411.905, False),
        ("4z", 12, 0.3003512, 1484.741, True),
    ],
}


def solved(hand, **options):
    return {row[:2]: row[2:] for row in mahjong.expected_scores(hand, **options).iter_rows()}


@pytest.mark.parametrize(("hand", "indicators", "seat", "upgrades"), FIGURES)
def test_values_match_another_implementations(hand, indicators, seat, upgrades):
    found = solved(hand, indicators=indicators, seat=seat, upgrades=upgrades)
    for discard, turn, win, score, riichi in FIGURES[hand, indicators, seat, upgrades]:
        assert found[discard, turn] == (
            pytest.approx(win, abs=1e-7),
            pytest.approx(score, abs=1e-3),
            riichi,
        )


@pytest.mark.parametrize(
    ("hand", "options"),
    [
        ("19s [555z] [123m] [789p] [055p]", {"upgrades": 3, "indicators": "8s"}),
        ("3405s9p [234m] [666p] [678s]", {"turns": 5, "river": "2s", "seen": "66s"}),
        ("2344s [123m] [666p] [678s]", {"turns": 5, "seat": "E"}),
        ("46p11z9m [777z] [999s] [222p]", {"turns": 4, "players": 3, "indicators": "1m"}),
        ("46s55p (2222m) (9999p) (3333z)", {"turns": 4, "upgrades": 0, "indicators": "3s4p"}),
        ("111222333m5579p9s", {"turns": 6, "upgrades": 0, "indicators": "9m", "seat": "E"}),
        ("1122m3344p056s777z", {"turns": 4, "upgrades": 0}),
        ("119m19p19s1234556z", {"turns": 4, "upgrades": 0, "players": 3}),
        ("123m456p23789s11z", {"turns": 4}),
        ("19m19p19s1234567z", {"upgrades": 0, "seen": SIMPLES}),
        ("1m [111z] [222z] [999p] [999s]", {"turns": 30, "upgrades": 2, "seen": WITH_REDS}),
        (
            "46p11z9m [777z] [999s] [222p]",
            {"turns": 4, "players": 3, "norths": 2, "indicators": "3z"},
        ),
        (
            "234567p34588s67s",
            {"turns": 4, "upgrades": 0, "players": 3, "norths": 3, "indicators": "1z"},
        ),
        pytest.param("3466m345p3345677s", {"indicators": "2s"}, marks=pytest.mark.slow),
        pytest.param(
            "340s79p [234m] [666p] [555z]", {"upgrades": 2, "turns": 5}, marks=pytest.mark.slow
        ),
    ],
)
def test_small_hands_match_a_plain_implementation(hand, options):
    found, plain = solved(hand, **options), plain_scores(hand, **options)
    assert found.keys() == plain.keys()
    np.testing.assert_allclose(
        [found[key] for key in plain], list(plain.values()), rtol=1e-10, atol=1e-12
    )


def test_more_upgrades_never_lower_a_value_and_none_gives_the_win_chances():
    dealt = deal(3000, 14, WALLS["random"], seed=7)
    for hand in mpsz(dealt[mahjong.shanten(dealt) == 1][:6]):
        none, one, two = (solved(hand, indicators="7z", upgrades=n, rules="wrc") for n in range(3))
        for fewer, more in ((none, one), (one, two)):
            assert all(
                np.all(np.array(more[key][:2]) >= np.array(fewer[key][:2]) - 1e-9) for key in fewer
            )
        for discard, turn, _, win in mahjong.win_chances(hand, seen="7z").iter_rows():
            assert none[discard, turn][0] >= win - 1e-12
        assert len({discard for discard, _ in one}) == len(set(read_kinds(hand)))


@pytest.mark.parametrize(
    ("hand", "options", "cause"),
    [
        ("23m11z", {}, "lacks 3 of its melds"),
        ("123m456p1789s11z39m", {"seen": "2222m"}, "five 2m with the seen tiles"),
        ("123m456p23789s11z", {"indicators": "111z"}, "five 1z with the indicators"),
        ("123m456p23789s11z", {"indicators": "1"}, "indicators that has no suit letter"),
        ("123m406p23789s11z", {"rules": "ema"}, "more red 5p"),
        ("123m456p23789s11z", {"upgrades": -1}, "upgrades is -1"),
        ("123m456p23789s11z", {"norths": 1}, "only three players"),
        ("123456p23789s44z", {"norths": 3, "players": 3}, "five 4z with the norths"),
        ("123m456p23789s11z", {"seat": "X"}, "seat is 'X'"),
        ("147m258p369s12345z", {"upgrades": 2}, "too far from ready to search with 2 upgrades"),
    ],
)
def test_what_cannot_be_valued_is_refused(hand, options, cause):
    with pytest.raises(InputError, match=cause):
        mahjong.expected_scores(hand, **options)


def test_a_search_past_the_memory_limit_is_refused_or_gets_fewer_upgrades(monkeypatch, cli):
    monkeypatch.setattr(expected, "MEMORY_LIMIT", 300_000)
    with pytest.raises(HandError, match="too far"):
        mahjong.expected_scores("13567m13p34578s44z")
    assert mahjong.best_scores(["13567m13p34578s44z"], 3)["upgrades"].item() == 0
    assert "searched with 0 upgrades" in cli("discard", "13567m13p34578s44z").stderr


def test_a_column_gets_each_hands_best_discard():
    hands = ["222567m345p33667s", "456678m02337p056s", None, "23m11z"]
    found = mahjong.best_scores(
        hands, [3, 12, 3, 3], indicators=["7z", "9p", "", ""], seat=["S", "E", None, None]
    )
    for row, options in ((0, {"indicators": "7z"}), (1, {"indicators": "9p", "seat": "E"})):
        own = mahjong.expected_scores(hands[row], **options).filter(turn=[3, 12][row])
        discard, _, win, score, riichi = own.sort("score").row(-1)
        assert found.row(row) == (discard, score, win, riichi, 1, None)
    assert found.row(2) == (None,) * 6
    assert found["error"][3].startswith("lacks 3 of its melds")


@pytest.mark.parametrize(
    ("hand", "prize"), [("19m19p19s1234567z", 32000), ("1m [111z] [222z] [999p] [999s]", 12000)]
)
def test_few_unseen_tiles_give_no_more_than_the_best_prize(hand, prize):
    found = mahjong.expected_scores(hand, seen=SIMPLES, upgrades=0, turns=39)
    assert (found["score"].max(), found["win"].max()) == pytest.approx((prize, 1))
    assert mahjong.win_chances(hand, seen=SIMPLES, turns=39)["win"].max() == pytest.approx(1)


@pytest.mark.parametrize(
    "hand", ["119m19p19s123455z", "1199m1199p19s112z", "19m19p [555z] [111s] [999s]"]
)
def test_few_unseen_tiles_keep_upgrades_within_a_yakuman(hand):
    found = mahjong.expected_scores(hand, seen=SIMPLES, turns=39, rules="ema")
    assert found["score"].is_between(0, 32000 + 1e-6).all()


def test_a_late_turn_is_the_last_and_a_bad_one_costs_its_own_row():
    found = mahjong.best_scores(["222567m345p33667s"] * 6, [17, 21, -1, 2.5, "x", None], upgrades=0)
    assert found.row(1) == found.row(0)
    assert found["best_win"][0] == pytest.approx(8 / 106)
    assert all(cause.startswith("cannot be valued: turn is") for cause in found["error"][2:5])
    assert found.row(5) == (None,) * 6


def test_norths_may_be_a_column():
    hand, options = "234567p34588s67s", {"players": 3, "upgrades": 0}
    found = mahjong.best_scores([hand] * 3, 3, norths=[None, 2, 5], **options)
    assert found["expected_score"].to_list() == [
        *(solved(hand, norths=norths, **options)[None, 3][1] for norths in (0, 2)),
        None,
    ]
    assert "norths is 5" in found["error"][2]


def test_a_discard_before_any_draw_is_valued_in_full():
    hand, options = "3405s9p [234m] [666p] [678s]", {"turns": 3, "upgrades": 8}
    [(discard, score, *_)] = mahjong.best_scores([hand], 0, **options).rows()
    assert discard == "9p"
    assert score == pytest.approx(solved(hand.replace("9p", ""), **options)[None, 0][1])
