"""What every route to shanten is tested on: hands, their answers, and the code in the docs."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import handtables
from generators.hands import WALLS, deal, mpsz
from handtables.tiles.rules import FORMS, HAND_SIZES, tiles_in_play

DOCS = Path(__file__).parents[1] / "docs"
BAD_HANDS = ["11111m", "123m", "1188z", "1230z", "1122", "m1m", "", "1112223334445556m", "12x34m"]


def code_blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


@cache
def dealt(count, players):
    """Count arrays of every legal size, half of them full hands; many hold four of a tile."""
    walls = [*WALLS.values(), list(range(9, 18)), [0, 8, 13, 24, 25, 26, 27, 33]]
    walls = [[tile for tile in wall if tile in tiles_in_play(players)] for wall in walls]
    sizes = [*HAND_SIZES, *[13, 14] * 3]
    deals = [(size, wall) for wall in walls for size in sizes if size <= 4 * len(wall)]
    each = -(-count // len(deals))
    return np.vstack([deal(each, size, wall, seed) for seed, (size, wall) in enumerate(deals)])


def answers(texts, players):
    """What the SQL macros say: the hand, its shanten, and that of each form."""
    forms = ", ".join(f"shanten_{form}(hand, players := {players}) AS {form}" for form in FORMS)
    with handtables.connect() as connection:
        connection.register("hands", pl.DataFrame({"hand": texts}).with_row_index())
        return connection.sql(
            f"SELECT hand, shanten(hand, players := {players}) AS shanten, {forms} "
            "FROM hands ORDER BY index"
        ).pl()


@cache
def cases(count, players):
    """Good hands and bad ones as text, and their shanten or None."""
    good = answers(mpsz(dealt(count, players)), players)
    bad = BAD_HANDS + ["1122m"] * (players == 3)
    return good["hand"].to_list() + bad, good["shanten"].to_list() + [None] * len(bad)
