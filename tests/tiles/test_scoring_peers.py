"""The scorer against the `mahjong` package and riichienv, on seeded wins."""

from functools import cache

import polars as pl
import pytest
import riichienv
from mahjong.hand_calculating.fu import FuCalculator
from mahjong.hand_calculating.hand import HandCalculator

from generators.wins import wins
from handtables import mahjong
from handtables.tiles.scoring.rule_sets import RULE_SETS, rules_named
from handtables.tiles.scoring.yaku import BONUSES, YAKU

SWITCHES = [
    "red_fives=0",
    "round_up_mangan=yes",
    "counted_yakuman=no",
    "yakuman_add_up=no,double_yakuman=yes",
    "double_wind_fu=2",
    "open_tanyao=no",
]
# Mahjong Soul's ids, from 1.
NAMES = """menzen_tsumo riichi chankan rinshan haitei houtei haku hatsu chun seat_wind round_wind
    tanyao iipeikou pinfu chanta ittsu sanshoku double_riichi sanshoku_doukou sankantsu toitoi
    sanankou shousangen honroutou chiitoitsu junchan honitsu ryanpeikou chinitsu ippatsu dora
    red_five ura_dora north tenhou chiihou daisangen suuankou tsuuiisou ryuuiisou chinroutou kokushi
    shousuushii suukantsu chuuren - junsei_chuuren suuankou_tanki kokushi_13 daisuushii"""
BY_ID = dict(enumerate(NAMES.split(), 1))


def sizes(few):
    return pytest.mark.parametrize("count", [few, pytest.param(100_000, marks=pytest.mark.slow)])


@cache
def dealt(count, players):
    return list(wins(count, players))


@cache
def frame(count, players, has_reds):
    return pl.DataFrame([win.row(has_reds) for win in dealt(count, players)])


def by_the_mahjong_package(win, rules):
    """Han, fu and points, or None for no yaku."""
    found = HandCalculator.estimate_hand_value(**win.for_mahjong(rules))
    if found.error:
        assert found.error == HandCalculator.ERR_NO_YAKU
        return None
    points, facts = found.cost["total"], win.facts
    if not any(yaku.is_yakuman for yaku in found.yaku):
        return found.han, found.fu, points
    if rules.yakuman_add_up:
        return found.han, 0, points
    # It has no such switch, so keep the largest yakuman's share of the points.
    han, bonus = (
        max(y.han_closed for y in found.yaku),
        100 * (facts["players"] - 1) * facts["counters"],
    )
    return han, 0, (points - bonus) * han // min(found.han, 78) + bonus


@pytest.fixture
def count_a_double_wind_once(monkeypatch):
    """The `mahjong` package has no switch for it."""
    original = FuCalculator.calculate_fu

    def once(hand, tile, group, config, valued_tiles, melds):
        return original(hand, tile, group, config, list(set(valued_tiles)), melds)

    return lambda: monkeypatch.setattr(FuCalculator, "calculate_fu", staticmethod(once))


@sizes(1000)
@pytest.mark.parametrize(
    ("text", "players"), [*((text, 4) for text in (*RULE_SETS, *SWITCHES)), ("tenhou", 3)]
)
def test_han_fu_and_points_are_the_mahjong_packages(count_a_double_wind_once, text, players, count):
    rules = rules_named(text)
    if rules.double_wind_fu == 2:
        count_a_double_wind_once()
    given = frame(count, players, rules.red_fives > 0)
    found = mahjong.scores(given, rules=text).select("han", "fu", "points", "error").rows()
    for row, (win, (*ours, error)) in enumerate(zip(dealt(count, players), found, strict=True)):
        expected = by_the_mahjong_package(win, rules)
        assert (None if error else tuple(ours)) == expected, given.row(row, named=True)
        assert not error or error.startswith("has no yaku")


@sizes(5000)
@pytest.mark.parametrize("players", [4, 3])
def test_yaku_han_fu_and_points_are_riichienvs(players, count):
    given, native = frame(count, players, True), riichienv._riichienv
    evaluator = native.HandEvaluator if players == 4 else native.HandEvaluator3P
    found, met = mahjong.scores(given, rules="mahjong_soul").rows(named=True), set()
    for row, (win, ours) in enumerate(zip(dealt(count, players), found, strict=True)):
        hand, situation = win.for_riichienv()
        theirs, place = evaluator(*hand).calc(*situation), given.row(row, named=True)
        assert theirs.is_win == (ours["error"] is None), place
        if theirs.is_win:
            each, from_dealer = theirs.tsumo_agari_ko, theirs.tsumo_agari_oya
            shares = each * (players - 2) + (from_dealer if win.facts["seat"] else each)
            names = {name.partition(":")[0] for name in ours["yaku"].split()}
            their_names = {BY_ID[number] for number in theirs.yaku}
            met |= names
            if {"tenhou", "kokushi"} <= names:
                continue  # it takes the dealer's first hand as thirteen-sided, whatever tile won
            assert ours["points"] == theirs.ron_agari + shares, place
            # At equal points it prefers a counted yakuman to four concealed triplets.
            if not ("suuankou" in names and "iipeikou" in their_names):
                assert (ours["han"], ours["fu"], names) == (theirs.han, theirs.fu, their_names), (
                    place
                )
    never = {"sanshoku"} if players == 3 else {"north"}
    assert met == {yaku.name for yaku in (*YAKU, *BONUSES)} - never
