import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from generators import hands as dealing
from handtables import HandError, InputError, mahjong
from handtables.tiles.hand import mpsz
from tests.tiles.peers import awkward_hands, peer_discards, peer_shanten

HANDS = ["123456789m1111p", "11m", "13m456p789s11z [2222m]"]


@pytest.mark.parametrize("players", [3, 4])
def test_arrays_and_strings_equal_xiangting(players):
    hands = awkward_hands(players)
    expected = [peer_shanten(hand, players) for hand in hands.tolist()]
    assert mahjong.shanten(hands, players).tolist() == expected
    assert mahjong.shanten(dealing.mpsz(hands), players).tolist() == expected


@pytest.mark.parametrize("players", [3, 4])
def test_analyze_takes_the_best_discard(players):
    hands = awkward_hands(players)
    hands = hands[hands.sum(axis=1) % 3 == 2]
    found = mahjong.analyze(hands, players).select("best_discard", "accepted_tiles", "ukeire")
    best = [peer_discards(hand, players)[0] for hand in hands.tolist()]
    assert found.rows() == [(tile, mpsz(accepted), ukeire) for tile, _, accepted, ukeire in best]


@pytest.mark.parametrize(
    "column",
    [
        list,
        tuple,
        iter,
        np.array,
        pl.Series,
        pd.Series,
        pa.array,
        lambda hands: pd.Series(hands, dtype="category"),
        lambda hands: pl.Series(hands, dtype=pl.Categorical),
        lambda hands: pa.array(hands, pa.string_view()),
        lambda hands: pa.array(["x", *hands, "y"])[1:-1],
        lambda hands: pa.chunked_array([hands[:1], hands[1:]]),
    ],
)
def test_every_kind_of_column_is_read(column):
    assert mahjong.shanten(column(HANDS)).tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    "layout",
    [
        lambda hands: hands.astype(np.int64),
        lambda hands: hands.astype(np.uint64),
        lambda hands: np.asfortranarray(hands.astype(">i2")),
        lambda hands: np.repeat(hands, 2, axis=1)[:, ::2],
        lambda hands: hands.tolist(),
        pd.DataFrame,
        lambda hands: pl.DataFrame(hands, orient="row"),
        pl.Series,
    ],
)
def test_every_layout_of_counts_is_read(layout):
    hands = awkward_hands(4)[::20]
    assert mahjong.shanten(layout(hands)).tolist() == [peer_shanten(h) for h in hands.tolist()]


def test_many_chunks_keep_their_order():
    hands = awkward_hands(4)
    order = np.random.default_rng(1).integers(len(hands), size=300_000)
    expected = mahjong.shanten(hands)[order]
    texts = pl.Series(dealing.mpsz(hands)).gather(order)
    assert (mahjong.shanten(hands[order]) == expected).all()
    assert (mahjong.shanten(texts) == expected).all()
    assert (mahjong.analyze(texts)["shanten"].to_numpy() == expected).all()


@pytest.mark.parametrize("count", [5, 256, 257, -1, 2**32 + 1, -(2**63)])
def test_an_impossible_count_is_refused_with_its_row(count):
    hands = np.zeros((3, 34), np.int64)
    hands[:, 0], hands[2, 33] = 1, count
    with pytest.raises(HandError, match=r"^row 2: .* 7z"):
        mahjong.shanten(hands)
    assert mahjong.analyze(hands)["error"].is_null().to_list() == [True, True, False]


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        (["1m", None], "row 1: the hand is missing"),
        (["1m", "123m"], "row 1: '123m' has 3 concealed tiles"),
        (np.full((1, 34), 4), "has 136 concealed tiles"),
        (np.ones((2, 33), int), "34 counts a row, not 33"),
        (np.full((2, 34), 0.5), r"hands\[0, 0\] is 0.5; a count is 0 to 4"),
        ([[1] * 34, [1] * 33], "row 1 has 33 entries"),
        ([1, 2], "34 counts a row, not 2"),
        (["1m", 2], "all strings or all rows"),
        (7, "a string, a column or an array"),
    ],
)
def test_what_is_no_column_of_hands_is_refused(hands, message):
    with pytest.raises(InputError, match=message):
        mahjong.shanten(hands)


def test_no_hands_give_no_answers():
    assert len(mahjong.shanten([])) == len(mahjong.shanten(np.zeros((0, 34), int))) == 0
    assert mahjong.analyze([]).schema == mahjong.analyze(HANDS).schema


def test_analyze_spells_hands_canonically_and_keeps_bad_rows():
    found = mahjong.analyze(["1Z [0M55m][3 21p]", None, "8z"], seen=["1z", None, None])
    assert found.select("mpsz", "accepted_tiles", "ukeire", "error").rows() == [
        ("1z [123p] [555m]", "1z", 2, None),
        (None, None, None, None),
        (None, None, None, "has 8z; the honours are 1z to 7z"),
    ]


def test_numba_loads_only_when_a_kernel_runs():
    program = """
import sys, handtables
from handtables import mahjong, poker
mahjong.blocks('11m'), handtables.connect(), handtables.scan('poker_counts')
sys.exit('numba' in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
