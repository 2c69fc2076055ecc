"""SQL's quick reading against the plain reader, on hands that are good or nearly so."""

from random import Random

import polars as pl
import pytest

from handtables import mahjong
from handtables.tiles.rules import TILE_NAMES


def spelled(random):
    """From a few neighbouring kinds, so that fifth copies and equal kans are common."""
    first = random.randrange(34)
    kinds = [*TILE_NAMES[first : first + random.choice([1, 3, 9, 30])], random.choice(TILE_NAMES)]
    calls = random.choice([0, 0, 1, 2, 3, 4])
    tiles = random.choices(kinds, k=max(13 - 3 * calls + random.choice([0, 0, 1, 1, -1, 3, -3]), 0))
    suits = [("".join(t[0] for t in tiles if t[1] == suit), suit) for suit in "mpsz"]
    groups = [digits + suit for digits, suit in suits if digits]
    parts = random.choice([groups, tiles, random.sample(groups, len(groups))]).copy()
    for rank, suit in random.choices(kinds, k=calls):
        run = "".join(random.sample([str((int(rank) + up) % 10) for up in range(3)], 3))
        digits = random.choice([run, run, rank * 3, rank * 4, rank * 4])
        meld = f"({digits}{suit})" if random.random() < 0.15 else f"[{digits}{suit}]"
        parts.insert(len(parts) if random.random() < 0.95 else 0, meld)
    text = random.choice(["", " "]).join(parts).replace("5", "0", random.choice([0, 0, 1]))
    return text.upper() if random.random() < 0.1 else text


@pytest.mark.parametrize("players", [3, 4])
def test_every_layout_gives_the_plain_readers_answer_or_cause(connection, players):
    random = Random(players)
    texts = [spelled(random) for _ in range(6000)]
    texts += ["1z" + "(1111m)" * 4, "1111m" + "[1111m]" * 3, "1m" * 16, "9s" * 100, "(9999s)" * 28]
    hands = pl.DataFrame({"hand": texts}).with_row_index().to_arrow()  # noqa: F841
    found = connection.sql(
        f"""SELECT error, try_shanten(hand, players := {players}) AS shanten,
            CASE WHEN error IS NULL THEN ukeire(hand, players := {players}) END AS ukeire
        FROM (SELECT *, hand_error(hand, players := {players}) AS error FROM hands)
        ORDER BY index"""
    ).pl()
    expected = mahjong.analyze(texts, players).with_columns(
        pl.when(pl.col("best_discard").is_null()).then("ukeire")
    )
    assert found.rows() == expected.select("error", "shanten", "ukeire").rows()
    assert 500 < found["error"].null_count() < 5500
