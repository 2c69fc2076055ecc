import subprocess
import sys

import numba
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from generators.hands import mpsz
from handtables import HandError, InputError, mahjong
from handtables.mahjong import compiled
from handtables.tiles.hand import counts, read_kinds
from handtables.tiles.rules import TILE_NAMES
from tests.tiles.peers import awkward_hands, peer_accepted, peer_discards, peer_shanten

both_games = pytest.mark.parametrize("players", [3, 4])


def held(text):
    return np.array(counts(read_kinds(text)))


def of_size(remainder, players=4):
    hands = awkward_hands(players)
    return hands[hands.sum(axis=1) % 3 == remainder]


def peer_arrays(hand, players):
    shanten, ukeire, accepted = [mahjong.BAD] * 34, [-1] * 34, [0] * 34
    for name, left, tiles, live in peer_discards(hand, players):
        tile = TILE_NAMES.index(name)
        shanten[tile], ukeire[tile], accepted[tile] = left, live, sum(1 << t for t in tiles)
    return [shanten, ukeire, accepted]


def as_lists(found):
    return [column.tolist() for column in found]


@both_games
def test_accepted_tiles_equal_xiangting(players):
    hands = of_size(1, players)
    expected = [peer_accepted(hand, players) for hand in hands.tolist()]
    for found in (
        mahjong.accepted(hands, players),
        mahjong.accepted(mpsz(hands), players),
        [mahjong.accepted(hand, players) for hand in hands],
    ):
        assert [np.flatnonzero(row).tolist() for row in found] == expected


@both_games
def test_every_discard_equals_xiangting(players):
    hands = of_size(2, players)
    expected = [peer_arrays(hand, players) for hand in hands.tolist()]
    assert np.stack(mahjong.discards(hands, players), axis=1).tolist() == expected
    assert [as_lists(mahjong.discards(hand, players)) for hand in hands] == expected


def read_only(hand):
    hand = hand.copy()
    hand.flags.writeable = False
    return hand


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        tuple,
        read_only,
        pd.Series,
        pl.Series,
        pa.array,
        bytearray,
        lambda hand: hand.astype(np.float16),
        lambda hand: hand.astype(np.int64),
        lambda hand: hand.astype(np.uint64),
        lambda hand: hand.astype(">i4"),
        lambda hand: hand.astype(np.float32),
        lambda hand: [float(count) for count in hand],
        lambda hand: np.repeat(hand, 3)[::3],
        lambda hand: hand[::-1].copy()[::-1],
        lambda hand: mpsz(hand[None])[0],
    ],
)
def test_one_hand_in_any_form_gives_one_answer(form):
    for hand in of_size(2)[::150]:
        found = mahjong.shanten(form(hand))
        assert type(found) is int
        assert found == peer_shanten(hand.tolist())
        assert as_lists(mahjong.discards(form(hand))) == peer_arrays(hand.tolist(), 4)
    for hand in of_size(1)[::150]:
        assert np.flatnonzero(mahjong.accepted(form(hand))).tolist() == peer_accepted(hand.tolist())


@pytest.mark.parametrize("shape", [(2, 3), (1, 2, 3), (6, 1), (0, 5)])
def test_a_batch_keeps_its_shape(shape):
    drawing, discarding = (of_size(n)[: np.prod(shape)] for n in (1, 2))
    for answer, hands in [
        (mahjong.shanten, discarding),
        (mahjong.accepted, drawing),
        (lambda hands: mahjong.discards(hands).ukeire, discarding),
    ]:
        flat, found = answer(hands), answer(hands.reshape(*shape, 34))
        assert found.shape == shape + flat.shape[1:]
        assert np.array_equal(found.ravel(), flat.ravel())
    if all(shape):
        assert mahjong.shanten(drawing.reshape(*shape, 34).tolist()).shape == shape


def test_seen_tiles_count_alike_as_text_and_as_counts():
    hand, white = held("23m11z5z"), TILE_NAMES.index("5z")
    assert mahjong.discards(hand).ukeire[white] == 8
    for seen in ("114m", held("114m"), held("114m").tolist(), held("114m").astype(float)):
        assert mahjong.discards(hand, seen=seen).ukeire[white] == 5
        assert mahjong.discards([hand, hand], seen=seen).ukeire[:, white].tolist() == [5, 5]
    for seen in (["1m", "44m"], [held("1m"), held("44m")]):
        assert mahjong.discards([hand, hand], seen=seen).ukeire[:, white].tolist() == [7, 6]
    assert mahjong.discards("23m11z5z [111m]", seen=held("4m")).ukeire[white] == 4


def test_drawing_a_fifth_copy_is_marked():
    after = held("1111m234p") + np.eye(34)
    found = mahjong.shanten(after, on_error="mark")
    assert found[0] == mahjong.BAD
    assert found[1:].tolist() == [peer_shanten(hand) for hand in after[1:].astype(int).tolist()]
    with pytest.raises(HandError, match=r"^row 0: .* has five 1m"):
        mahjong.shanten(after)


@pytest.mark.parametrize("count", [5, 256, 257, -1, -255, 2**32 + 1, 0.5, np.nan, np.inf])
def test_an_impossible_count_is_marked_or_refused(count):
    good = held("11m").astype(type(count))
    bad = np.array([*good[:-1], count])
    assert mahjong.shanten(np.array([good, bad]), on_error="mark").tolist() == [-1, mahjong.BAD]
    assert compiled.shanten(compiled.load(), bad) == mahjong.BAD
    assert (compiled.discards(compiled.load(), good, bad).ukeire == -1).all()
    for hand in (bad, bad.tolist()):
        assert mahjong.shanten(hand, on_error="mark") == mahjong.BAD
        assert not mahjong.accepted(hand, on_error="mark").any()
        assert (mahjong.discards(hand, on_error="mark").ukeire == -1).all()
        assert (mahjong.discards(good, seen=hand, on_error="mark").ukeire == -1).all()
        for ask in (mahjong.shanten, mahjong.accepted, lambda h: mahjong.discards(good, seen=h)):
            with pytest.raises(InputError, match=r"7z|\[33\]"):
                ask(hand)


@pytest.mark.parametrize(
    "form",
    [
        list,
        pa.array,
        lambda rows: pl.Series(rows, dtype=pl.List(pl.Float32)),
        lambda rows: pl.DataFrame([row or [None] * 34 for row in rows], orient="row"),
        lambda rows: pd.DataFrame([row or [None] * 34 for row in rows]).convert_dtypes(),
    ],
)
def test_a_missing_row_of_counts_is_marked(form):
    rows = [None, held("11m").tolist()]
    assert mahjong.shanten(form(rows), on_error="mark").tolist() == [mahjong.BAD, -1]


def test_booleans_are_counts_and_none_is_nothing_seen():
    hand = held("12m45p1z") > 0
    assert mahjong.shanten([hand]).tolist() == [mahjong.shanten(hand)] == [1]
    for seen, ukeire in ((None, 24), ([], 24), (held("3m") > 0, 23)):
        assert mahjong.discards(hand, seen=seen).ukeire[27] == ukeire
        assert as_lists(mahjong.discards([hand], seen=seen)) == [
            [row] for row in as_lists(mahjong.discards(hand, seen=seen))
        ]


def test_bad_and_missing_texts_are_marked():
    hands = ["11m", None, "8z", "1m"]
    assert mahjong.shanten(hands, on_error="mark").tolist() == [-1, 127, 127, 0]
    assert mahjong.accepted(hands, on_error="mark").any(axis=1).tolist() == [0, 0, 0, 1]
    assert mahjong.discards(hands, on_error="mark").ukeire[:, 0].tolist() == [2, -1, -1, -1]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: mahjong.discards(held("1m")), r"^'1m' has 1 concealed .* Use accepted\(\)"),
        (lambda: mahjong.accepted(["1m", "11m"]), r"^row 1: '11m' .* Use discards\(\)"),
        (lambda: mahjong.shanten([[held("1m"), held("123m")]]), r"^hands\[0, 1\]: .* 3 concealed"),
        (lambda: mahjong.shanten(held("2m"), 3), "three players play without"),
        (lambda: mahjong.discards(held("11m"), seen=held("111m")), "five 1m with the seen tiles"),
        (lambda: mahjong.discards(held("11m"), 3, held("2m")), "2m seen; three players"),
        (lambda: mahjong.discards(held("11m"), seen=np.zeros((2, 34))), r"shape \(2, 34\)"),
        (lambda: mahjong.discards(held("11m"), seen=np.zeros(33, int)), "not 33"),
        (lambda: mahjong.discards(held("11m"), held("1z")), "by name: seen="),
        (lambda: mahjong.discards(held("11m"), seen=-held("1z")), "-1 copies of 1z seen"),
        (lambda: mahjong.analyze(["11m"], seen=held("1z")), "^seen must be"),
        (lambda: mahjong.shanten([held("11m"), None]), r"hands\[1, 0\] is missing"),
        (lambda: mahjong.shanten(held("11m")[:33]), "34 counts a row, not 33"),
        (lambda: mahjong.shanten(np.ma.masked_equal(held("11m"), 2)), "masked"),
        (lambda: mahjong.shanten(held("11m"), on_error="keep"), "'raise' or 'mark'"),
        (lambda: mahjong.shanten("11m", "four"), "3 or 4"),
        (lambda: mahjong.shanten(held("11m"), 2), "3 or 4"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def own_loop(loaded, hands, seen):
    out = np.zeros((len(hands), 4, 34), np.int64)
    for row in numba.prange(len(hands)):
        out[row, 0] = compiled.shanten(loaded, hands[row])
        out[row, 1] = compiled.accepted(loaded, hands[row])
        out[row, 2] = compiled.discards(loaded, hands[row]).accepted
        out[row, 3] = compiled.discards(loaded, hands[row], seen).ukeire
    return out


def check_own_loop(loop, players):
    hands, seen = np.vstack([awkward_hands(players), np.full(34, 9)]), held("19m55p1z")
    found, marking = loop(compiled.load(players), hands, seen), {"on_error": "mark"}
    assert np.array_equal(found[:, 0, 0], mahjong.shanten(hands, players, **marking))
    assert np.array_equal(found[:, 1], mahjong.accepted(hands, players, **marking))
    assert np.array_equal(found[:, 2], mahjong.discards(hands, players, **marking).accepted)
    assert np.array_equal(found[:, 3], mahjong.discards(hands, players, seen, **marking).ukeire)


@pytest.mark.slow
def test_a_users_compiled_loop_gets_the_same_answers():
    # In a process of its own, since numba's threads would break this one's later forks.
    program = f"""from {__name__} import *
loop = numba.njit(parallel=True)(own_loop)
check_own_loop(loop, 4), check_own_loop(loop, 3)"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_compiled_call_neither_frees_nor_leaks_its_arrays():
    loaded, hand, seen = compiled.load(), held("11m"), held("1z")
    arrays = [*loaded[:-1], hand, seen]
    before = list(map(sys.getrefcount, arrays))
    for _ in range(3):
        assert compiled.shanten(loaded, hand) == -1
        compiled.accepted(loaded, hand), compiled.discards(loaded, hand, seen)
    assert list(map(sys.getrefcount, arrays)) == before
