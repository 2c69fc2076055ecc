"""The plain reader, the SQL macros and the kernels give the same answers and the same refusals.

FUZZ_ROUNDS=n runs more seeds. Set NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR with it.
"""

import os
import random

import polars as pl
import pytest

from handtables import HandError, mahjong
from handtables.tiles.hand import read_hand
from handtables.tiles.rules import HAND_SIZES, TILE_NAMES, tiles_in_play

NOISE = [
    *"0123456789mpszMPSZ[]() \t\n",
    "[]",
    "x",
    "東",
    "１",
    "\0",
    "ſ",
    "\v",
    "'",
    "\\",
    "1" * 190,
]


def spelled(choose, tiles):
    if choose.random() < 0.5:
        tiles = sorted(tiles, key=TILE_NAMES.index)
    text = "".join(
        name[0] if name[1] == following[1] and choose.random() < 0.95 else name
        for name, following in zip(tiles, [*tiles[1:], "--"], strict=False)
    )
    return text.replace("5", "0", 1) if choose.random() < 0.1 else text


def mangled(choose, text):
    while choose.random() < 0.25:
        place = choose.randint(0, len(text))
        text = text[:place] + choose.choice(["", *NOISE]) + text[place + choose.randint(0, 1) :]
    return text.upper() if choose.random() < 0.05 else text


def random_case(choose, players):
    kinds = tiles_in_play(choose.choice([players] * 9 + [4]))
    wall = [TILE_NAMES[tile] for tile in choose.sample(kinds, choose.choice([4, 9, 27]))] * 4
    text = spelled(choose, choose.sample(wall, choose.choice(HAND_SIZES)))
    while choose.random() < 0.3:
        first = choose.choice(kinds[:-2])
        meld = choose.choice([[first] * 3, [first] * 4, [first, first + 1, first + 2]])
        brackets = choose.choice(["[{}]"] * (9 if len(meld) == 3 else 1) + ["({})"])
        meld = brackets.format(spelled(choose, [TILE_NAMES[tile] for tile in meld]))
        text = choose.choice([f"{text} {meld}", meld + text])
    visible = (spelled(choose, choose.sample(wall, choose.choice([0] * 5 + [1, 5]))) for _ in "12")
    return mangled(choose, text), *(tiles and mangled(choose, tiles) for tiles in visible)


def plain_reading(hand, seen, river, players):
    try:
        read_hand(hand, players, seen, river)
        return str(read_hand(hand.replace("0", "5"))), None
    except HandError as error:
        return None, error.cause


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_ROUNDS", 1))))
def test_all_three_readers_agree(connection, rows, seed, players):
    choose = random.Random(seed)
    cases = [random_case(choose, players) for _ in range(3000)]
    frame = pl.DataFrame(cases, ["hand", "seen", "river"], orient="row")
    kernel = mahjong.analyze(frame["hand"], players, frame["seen"], river=frame["river"])
    expected = [plain_reading(*case, players) for case in cases]
    assert kernel.select("mpsz", "error").rows() == expected
    assert 600 < kernel["error"].null_count() < 2400

    connection.register("cases", frame.hstack(kernel).to_arrow())
    differences = f"""
        SELECT hand, seen FROM cases WHERE error IS DISTINCT FROM (
            WITH given AS (VALUES (hand, seen, {players}, river))
            SELECT _cause FROM _read_hand('given'))
        UNION ALL SELECT hand, seen FROM cases
        WHERE seen || river = ''
          AND try_shanten(hand, players := {players}) IS DISTINCT FROM shanten"""
    assert rows(differences) == []

    connection.register("good", frame.hstack(kernel).drop_nulls("mpsz").to_arrow())
    differences = f"""
        SELECT hand, seen FROM good
        WHERE shanten_regular(hand, players := {players}) IS DISTINCT FROM shanten_regular
           OR shanten_seven_pairs(hand, players := {players}) IS DISTINCT FROM shanten_seven_pairs
           OR ukeire IS DISTINCT FROM coalesce(
                ukeire(hand, seen, {players}, river := river),
                (SELECT first(d.ukeire ORDER BY d.shanten, d.ukeire DESC)
                 FROM discards(hand, seen, {players}, river := river) d))"""
    assert rows(differences) == []
