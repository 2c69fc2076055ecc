"""The solver and its keys, with no files."""

from itertools import combinations_with_replacement, permutations
from math import comb

import numpy as np
import pytest

from generators.hands import deal, mpsz
from handtables import mahjong
from handtables.mahjong import lookups
from handtables.tiles.rules import DRAWING_SIZES, TURNS, tiles_in_play
from handtables.tiles.tablebase import census, keys_kernel
from handtables.tiles.tablebase.blocks import keys
from handtables.tiles.tablebase.solver import Solver
from tests.routes import dealt
from tests.tiles.peers import awkward_hands, peer_shanten
from tests.tiles.tablebase_oracle import chance

FINE = 10**9
GAMES = [3, 4]


def options(hands, players):
    discards, found = np.empty((len(hands), 14), np.int8), np.empty((len(hands), 14), np.int32)
    keys_kernel.keys_after_discards(hands, keys_kernel.numbering(players), discards, found)
    return discards, found


def keys_of(hands, players):
    return options(np.ascontiguousarray(hands, np.uint8), players)[1][:, 0]


def solve(players, tiles, unseen=None):
    """[turn, class], and a last turn of zeros."""
    solver, own = Solver(players, tiles, unseen), keys(players, tiles)
    values = np.zeros((TURNS + 1, len(own)))
    for turn in solver.turns():
        values[turn] = solver.steps(own, FINE) / FINE
    return values


def every_hand(players, tiles):
    chosen = np.array(list(combinations_with_replacement(tiles_in_play(players), tiles)))
    return np.eye(34, dtype=np.uint8)[chosen].sum(axis=1, dtype=np.uint8)


def assert_like_plain_recursion(hands, players, turn):
    tiles = int(hands[0].sum())
    found = solve(players, tiles)[turn, keys_of(hands, players) - keys(players, tiles).start]
    plain = [chance(tuple(hand), turn, players) for hand in hands.tolist()]
    assert max(plain) > 0
    assert found == pytest.approx(plain, abs=1e-6)


@pytest.mark.parametrize(
    ("players", "tiles", "turn"),
    [(3, 1, 0), (4, 1, 0), (3, 4, 17), pytest.param(4, 4, 15, marks=pytest.mark.slow)],
)
def test_every_small_hand_agrees_with_plain_recursion(players, tiles, turn):
    assert_like_plain_recursion(every_hand(players, tiles), players, turn)


@pytest.mark.parametrize("players", GAMES)
@pytest.mark.parametrize("tiles", [7, pytest.param(10, marks=pytest.mark.slow)])
def test_the_last_turns_of_longer_hands_agree_with_plain_recursion(players, tiles):
    walls = [[0, 8, 9, 10, 11, 27], [9, 10, 11, 18, 19, 20], [0, 8, 27, 28], list(range(9, 18))]
    walls += [[0, 1, 2, 9, 10, 11, 24, 25, 26]] * (players == 4)
    hands = np.vstack([deal(6, tiles, wall) for wall in walls])
    assert_like_plain_recursion(hands, players, 16)


@pytest.mark.parametrize(("players", "wall"), [(4, 123), (3, 95)])
def test_with_a_constant_wall_its_own_play_wins_as_often_as_it_says(players, wall):
    """A draw is one of the tiles outside the hand. Short hands leave more than `wall` of them."""
    kinds, games, random = tiles_in_play(players), 40_000, np.random.default_rng(5)
    wall += 13 - 7
    values, first = solve(players, 7, wall), keys(players, 7).start
    hands = deal(games, 7, kinds)
    promised, won = values[0, keys_of(hands, players) - first].mean(), 0
    for turn in range(1, TURNS + 1):
        ends, rows = np.cumsum(4 - hands[:, kinds], axis=1), np.arange(len(hands))
        assert (ends[:, -1] == wall).all()
        drawn = (random.integers(wall, size=(len(hands), 1)) < ends).argmax(axis=1)
        hands[rows, np.array(kinds)[drawn]] += 1
        wins = mahjong.shanten(hands, players) == -1
        discards, left = options(hands, players)
        best = np.where(left < 0, -1, values[turn, (left - first).clip(0)]).argmax(axis=1)
        hands[rows, discards[rows, best]] -= 1
        hands, won = hands[~wins], won + wins.sum()
    assert won / games == pytest.approx(promised, abs=3 * 0.5 / games**0.5)


def test_the_classes_are_as_many_as_published():
    assert [len(keys(4, tiles)) for tiles in (7, 10, 13)] == [187_376, 10_187_475, 322_565_293]


@pytest.mark.parametrize("players", GAMES)
def test_a_key_names_one_class_and_the_deals_add_up(players, tables):
    summaries, own = lookups.summaries(str(tables), players), keys(players, 4)
    assert np.unique(keys_of(every_hand(players, 4), players)).tolist() == list(own)
    for tiles in DRAWING_SIZES:
        some = np.random.default_rng(1).choice(len(keys(players, tiles)), 30)
        some += keys(players, tiles).start
        hands = [census.hand_of(players, tiles, key) for key in some.tolist()]
        assert keys_of(hands, players).tolist() == some.tolist()
    for tiles in DRAWING_SIZES[:-1]:
        deals, _ = census.describe(players, tiles, keys(players, tiles), summaries)
        assert deals.sum() == pytest.approx(comb(4 * len(tiles_in_play(players)), tiles), rel=1e-12)


def test_mirroring_and_renaming_suits_and_honours_keep_the_key():
    hands = dealt(3000, 4)
    hands = hands[hands.sum(axis=1) % 3 == 1]
    for suits in permutations([np.arange(9), np.arange(17, 8, -1), np.arange(18, 27)]):
        order = np.concatenate([*suits, np.roll(np.arange(27, 34), 3)])
        assert (keys_of(hands[:, order], 4) == keys_of(hands, 4)).all()


@pytest.mark.parametrize("players", GAMES)
def test_the_kernel_knows_a_complete_hand(players):
    hands = awkward_hands(players)
    hands = hands[hands.sum(axis=1) % 3 == 2]
    forms = np.zeros((2, 34), np.uint8)
    forms[0, 27:], forms[1, [0, 8, 9, 17, 18, 26, *range(27, 34)]], forms[1, 0] = 2, 1, 2
    hands = np.vstack([hands, forms])
    complete = [peer_shanten(hand, players) == -1 for hand in hands.tolist()]
    assert sum(complete) > 50
    assert (options(hands, players)[1][:, -1] == keys_kernel.COMPLETE).tolist() == complete


@pytest.mark.parametrize("players", GAMES)
def test_sql_numbers_hands_as_the_kernel_does(players, rows):
    hands = dealt(3000, players)
    is_drawing, given = hands.sum(axis=1) % 3 == 1, "unnest(?) WITH ORDINALITY t(hand, n)"
    query = f"SELECT tablebase_key(hand, players := {players}) FROM {given} ORDER BY n"
    wanted = np.where(is_drawing, keys_of(hands, players), None)
    assert [key for (key,) in rows(query, mpsz(hands))] == wanted.tolist()
    query = f"SELECT n, key FROM {given}, tablebase_discards(hand, players := {players})"
    left = options(hands[~is_drawing], players)[1].tolist()
    wanted = [(n, key) for n, own in enumerate(left, 1) for key in own if key >= 0]
    assert sorted(rows(query, mpsz(hands[~is_drawing]))) == sorted(wanted)


def test_keys_never_change_since_users_store_them(sql):
    assert sql("SELECT tablebase_key('234578m689p357s1z')") == 226_230_573
    assert sql("SELECT tablebase_key('234078m1689p357s')") == 283_356_613
