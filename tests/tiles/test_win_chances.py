from fractions import Fraction
from functools import cache
from math import comb

import duckdb
import numpy as np
import pytest

from generators.hands import WALLS, deal, mpsz
from handtables import HandError, InputError, mahjong
from handtables.tiles.hand import counts, read_hand
from handtables.tiles.rules import TILE_NAMES
from handtables.tiles.winning import search
from tests.tiles.peers import awkward_hands, changed, peer_accepted, peer_shanten, peer_spare


def plain_chances(text, players=4, seen="", turns=18, number=Fraction, capped=True):
    """The model as it is stated, on xiangting's tiles: {(discard, turn): (tenpai, win)}."""
    hand = read_hand(text, players, seen)
    outside, unseen = counts(hand.outside), {4: 123, 3: 95}[players] - len(hand.seen)

    @cache
    def drawing(held, goal):
        if peer_shanten(held, players) <= goal:
            return [1] * (turns + 1)
        live = {tile: 4 - held[tile] - outside[tile] for tile in peer_accepted(held, players)}
        draws = [(n, discarding(changed(held, tile, 1), goal)) for tile, n in live.items() if n]
        value = [number(0)] * (turns + 1)
        for turn in reversed(range(turns)):
            gain = number(sum(n * (later[turn + 1] - value[turn + 1]) for n, later in draws))
            value[turn] = value[turn + 1] + gain / max(unseen - turn, capped * sum(live.values()))
        return value

    @cache
    def discarding(held, goal):
        if peer_shanten(held, players) <= goal:
            return [1] * (turns + 1)
        options = [drawing(changed(held, tile, -1), goal) for tile in peer_spare(held, players)]
        return [max(values) for values in zip(*options, strict=True)]

    held, starts = tuple(counts(hand.concealed)), {}
    for tile in peer_spare(held, players) if hand.must_discard else ():
        starts[TILE_NAMES[tile]] = changed(held, tile, -1)
    return {
        (name, turn): (float(drawing(start, 0)[turn]), float(drawing(start, -1)[turn]))
        for name, start in (starts or {None: held}).items()
        for turn in range(hand.must_discard, turns)
    }


def solved(*arguments):
    return {row[:2]: row[2:] for row in mahjong.win_chances(*arguments).iter_rows()}


def assert_same(found, expected):
    assert list(found) == list(expected)
    np.testing.assert_allclose(list(found.values()), list(expected.values()), rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    ("hand", "discard", "published"),
    [
        ("234578m1689p357s1z", "1p", {1: 0.151062765214, 6: 0.065361491775, 12: 0.005704955242}),
        ("234578m1689p357s1z", "2m", {1: 0.138728435287, 6: 0.05715860747, 12: 0.004513752672}),
        ("234578m1689p357s1z", "8m", {1: 0.087877056925, 6: 0.033539455145, 12: 0.002361398915}),
        ("2255m55p66677888s", "6s", {1: 0.352978657243}),
    ],
)
def test_chances_match_mahjong_win_prob(hand, discard, published):
    found = solved(hand)
    assert {turn: found[discard, turn][1] for turn in published} == pytest.approx(
        published, abs=1e-9
    )


def test_mahjong_win_prob_differs_only_where_it_draws_with_a_chance_above_one():
    # After 6s the hand accepts 118 tiles, and from turn 6 fewer than that are unseen.
    hand, published = "2255m55p66677888s", {6: 0.264223675227, 12: 0.134919081838}
    uncapped, found = plain_chances(hand, number=float, capped=False), solved(hand)
    for turn, chance in published.items():
        assert uncapped["6s", turn][1] == pytest.approx(chance, abs=1e-9)
        assert found["6s", turn][1] < chance
    assert_same(found, plain_chances(hand, number=float))


@pytest.mark.parametrize(
    "arguments",
    [
        ("1m",),
        ("1111z",),
        ("159m17z", 4, "", 8),
        ("1399m5p [222m]", 4, "55p4m"),
        ("13m456p789s11z [2222m]",),
        ("119m19p19s123456z", 3),
        ("1199m1144p2z3z4z77s", 3, "22z3z", 6),
        ("123456789m1111p", 4, "", 25),
    ],
)
def test_small_hands_match_exact_fractions(arguments):
    assert_same(solved(*arguments), plain_chances(*arguments))


@pytest.mark.parametrize("players", [3, 4])
def test_awkward_hands_match_the_plain_recursion(players):
    hands = awkward_hands(players)
    hands = hands[np.isin(mahjong.shanten(hands, players), (0, 1, 2))]
    for hand in mpsz(np.random.default_rng(1).permutation(hands)[:30]):
        assert_same(solved(hand, players, "", 5), plain_chances(hand, players, "", 5, float))


def test_a_hand_that_does_not_branch_agrees_with_the_stage_model_and_a_simulation(sql):
    # Two closed waits of four tiles each, in either order.
    found = solved("13m79p123456s11z7z")[None, 0][1]
    assert found == pytest.approx(sql("SELECT win_probability([8, 4], 18, replacement := false)"))
    wall = np.array([1] * 4 + [2] * 4 + [0] * 115, np.int8)
    draws = np.random.default_rng(1).permuted(np.tile(wall, (200_000, 1)), axis=1)[:, :18]
    won = (draws == 1).any(axis=1) & (draws == 2).any(axis=1)
    assert found == pytest.approx(won.mean(), abs=0.004)


@pytest.mark.parametrize("hand", ["123456789m1111p", "123m123p33334444z", "147m258p369s12345z"])
def test_chances_stay_within_0_and_1(hand):
    values = mahjong.win_chances(hand).select("tenpai", "win").to_numpy()
    assert 0 <= values.min() < values.max() <= 1


def test_a_ready_hand_is_tenpai_and_a_complete_one_has_won():
    assert {tenpai for tenpai, _ in solved("1112345678999m").values()} == {1}
    assert solved("11123456789999m") == {(None, turn): (1, 1) for turn in range(1, 18)}


def test_a_search_that_outgrows_its_room_starts_again_or_is_refused(monkeypatch):
    hand, sizes, make = "147m258p369s12345z", [], search._workspace
    expected = solved(hand)

    def cramped(hands, *others):
        sizes.append(hands)
        return make(hands // 1024, *others)

    monkeypatch.setattr(search, "_workspace", cramped)
    assert solved(hand) == expected
    assert len(sizes) > 2
    monkeypatch.setattr(search, "MEMORY_LIMIT", 1000)
    with pytest.raises(HandError, match="needs more than"):
        solved(hand)


def test_a_column_gets_its_best_discards(rows):
    hands = [*mpsz(deal(20, 14, WALLS["random"])), None]
    best = mahjong.best_chances([*hands, "123m"], turn=3)
    for hand, (discard, tenpai, win) in zip(hands[:-1], best.iter_rows(), strict=False):
        at_turn = {name: row for (name, turn), row in solved(hand).items() if turn == 3}
        assert at_turn[discard] == (tenpai, win)
        assert win == pytest.approx(max(row[1] for row in at_turn.values()), abs=1e-12)
    assert best[-2:].rows() == [(None, None, None)] * 2
    in_sql = rows("SELECT win_chance(hand, 3) FROM unnest(?) t(hand)", hands)
    assert [win for (win,) in in_sql] == best["win"][:-1].to_list()


def test_impossible_turns_and_hands_are_refused(sql):
    with pytest.raises(InputError, match="turns is 71"):
        mahjong.win_chances("1m", turns=71)
    with pytest.raises(duckdb.Error, match="from 0 to 70"):
        sql("SELECT win_chance('1m', 71)")
    with pytest.raises(duckdb.Error, match="'123m' has 3 concealed tiles"):
        sql("SELECT win_chance('123m', 1)")


def test_a_late_turn_is_the_last(sql):
    last = pytest.approx(3 / 106)
    assert sql("SELECT win_chance('1m', 20)") == last
    assert mahjong.best_chances(["1m"] * 2, [17, 20])["win"].to_list() == [last] * 2


def test_the_one_suit_grid_matches_the_published_figures(sql):
    query = "SELECT win FROM mahjong_one_suit_win WHERE pattern = '1122345577889' AND turn = ?"
    assert sql(query, 0) == pytest.approx(0.462711, abs=5e-7)
    assert sql(query, 12) == pytest.approx(0.0968531, abs=5e-8)
    assert sql("SELECT count(*) FROM mahjong_one_suit_win") == 93_600 * 18


def test_own_discards_are_not_live_and_do_not_shorten_the_wall_again(sql):
    hand, river = "123m456p23789s11z", "19m19p2345z"
    # Eight winning tiles among 115, and ten draws.
    expected = pytest.approx(1 - comb(107, 10) / comb(115, 10))
    assert mahjong.win_chances(hand, river=river).filter(turn=8)["win"].item() == expected
    assert sql("SELECT win_chance(?, 8, river := ?)", hand, river) == expected
    found = mahjong.best_chances([hand] * 3, [8, 8.0, None], river=[river, "14s", ""])["win"]
    assert found.to_list() == [expected, pytest.approx(1 - comb(109, 10) / comb(115, 10)), None]


@pytest.mark.parametrize("eight", [8.0, np.float32(8), np.uint8(8)])
def test_a_turn_may_be_any_whole_number(eight):
    found = mahjong.best_chances(["23m11z"], eight, turns=2 * eight)
    assert found.equals(mahjong.best_chances(["23m11z"], 8, turns=16))


@pytest.mark.parametrize(
    ("turn", "message"),
    [(8.5, "turn is 8.5"), ("x", "turn is 'x'"), ([-1], "row 0: turn is -1"), ([1, 2], "for each")],
)
def test_any_other_turn_is_refused(turn, message):
    with pytest.raises(InputError, match=message):
        mahjong.best_chances(["23m11z"], turn)
