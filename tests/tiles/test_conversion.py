import re
from random import Random

import numpy as np
import pytest
from mahjong.tile import TilesConverter
from riichienv import convert as peer

from handtables import InputError
from handtables.mahjong import convert


@pytest.mark.parametrize("seed", range(20))
def test_each_form_is_that_of_a_peer(seed):
    ids = sorted(Random(seed).sample(range(136), 14 + seed))
    text, names = convert(ids, "mpsz", "ids136"), convert(np.array(ids), "mjai", "ids136")
    assert names == list(map(peer.tid_to_mjai, ids)) == convert(text, "mjai")
    assert text == TilesConverter.to_one_line_string(ids, print_aka_dora=True)
    assert convert(names, "counts") == TilesConverter.to_34_array(ids)
    again = convert(names, "ids136")
    assert (len(set(again)), convert(again, "mpsz", "ids136")) == (len(ids), text)
    assert convert(convert(text, "counts"), "ids34", "counts") == [number // 4 for number in ids]


def test_the_order_stays_and_one_name_is_a_list_of_one():
    assert convert(["C", "5pr", "1p", "1m"], "mpsz") == "7z01p1m"
    assert (convert("E", "mpsz"), convert("1m S", "ids34"), convert([], "mpsz")) == (
        "1z",
        [0, 28],
        "",
    )
    assert convert(16, "mjai", "ids136") == ["5mr"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2], "mpsz"), "say source="),
        (("1m", "tenho"), "there is no form of tiles 'tenho'"),
        (("11111m", "mjai"), "has five 1m"),
        (("8z", "mjai"), "has 8z"),
        ((["1m", "?"], "mpsz"), "'?' is no mjai name"),
        (([136], "mpsz", "ids136"), "tiles[0] is 136"),
        (([3, 3], "mpsz", "ids136"), "an id twice"),
        (([1] * 33, "mpsz", "counts"), "33 counts"),
        (("00m", "ids136"), "only 1 of 0m"),
    ],
)
def test_what_is_no_tiles_is_refused(arguments, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        convert(*arguments)


def test_four_plain_fives_take_the_red_ones_id_as_in_a_game_without_reds():
    assert convert("5555m", "ids136") == [17, 18, 19, 16]
