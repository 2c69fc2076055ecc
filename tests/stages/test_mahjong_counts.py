from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

import pytest

from handtables import mahjong
from handtables.tiles.hand import counts
from handtables.tiles.rules import tiles_in_play
from tests.tiles.peers import peer_shanten

# Four-player deals from the least shanten upwards, as published by tomohxx.
PUBLISHED = {
    13: [
        39270395383132,
        3006175115638776,
        45249205945148216,
        175141291509958900,
        192909046305573888,
        63384201353756672,
        4045365540028416,
    ],
    14: [
        12859078207674,
        2966241795738948,
        99154452630748356,
        828714358375292670,
        1867404976243926528,
        1211948980271480832,
        233501763289743360,
        6601397483077632,
    ],
}
DISTRIBUTION = """SELECT shanten, patterns, deals FROM mahjong_shanten_distribution
                  WHERE players = ? AND tiles = ? AND form = ? ORDER BY shanten"""


@pytest.mark.parametrize("tiles", PUBLISHED)
def test_starting_hands_match_the_published_counts(rows, tiles):
    assert [deals for _, _, deals in rows(DISTRIBUTION, 4, tiles, "any")] == PUBLISHED[tiles]


def test_complete_and_ready_hands(rows):
    assert rows(DISTRIBUTION, 4, 13, "any")[0][:2] == (0, 92_371_838)
    assert rows(DISTRIBUTION, 4, 14, "any")[0][:2] == (-1, 16_873_619)
    assert rows(DISTRIBUTION, 4, 14, "regular")[0] == (-1, 11_498_658, 11_353_128_141_498)
    assert rows(DISTRIBUTION, 3, 14, "any")[0] == (-1, 3_544_383, 1_321_887_397_648)
    assert rows(DISTRIBUTION, 3, 14, "seven_pairs")[0] == (-1, comb(27, 7), comb(27, 7) * 6**7)
    assert rows(DISTRIBUTION, 4, 14, "thirteen_orphans")[0] == (-1, 13, 13 * 6 * 4**12)
    assert sum(row[1] for row in rows(DISTRIBUTION, 4, 14, "any")) == 326_520_504_500


@pytest.mark.parametrize(("players", "tiles"), [(3, 1), (3, 2), (3, 4), (3, 5), (4, 4)])
def test_small_hands_match_brute_force(rows, players, tiles):
    patterns, deals = Counter(), Counter()
    for hand in combinations_with_replacement(tiles_in_play(players), tiles):
        if ways := prod(comb(4, hand.count(tile)) for tile in set(hand)):
            shanten = peer_shanten(counts(hand), players)
            patterns[shanten] += 1
            deals[shanten] += ways
    expected = [(shanten, patterns[shanten], deals[shanten]) for shanten in sorted(deals)]
    assert rows(DISTRIBUTION, players, tiles, "any") == expected


def test_one_suit_hands_match_the_published_counts(rows):
    by_shanten = """SELECT count(*) FROM mahjong_one_suit_hands WHERE tiles = ?
                    GROUP BY shanten ORDER BY shanten"""
    assert rows(by_shanten, 13) == [(40_196,), (52_791,), (613,)]
    assert rows(by_shanten, 14) == [(13_277,), (91_437,), (14_086,)]
    by_waits = rows(
        """SELECT count(*) FROM mahjong_one_suit_hands WHERE tiles = 13 AND shanten = 0
           GROUP BY accepted_kinds ORDER BY accepted_kinds"""
    )
    assert [n for (n,) in by_waits] == [14_193, 14_493, 6_739, 2_948, 1_335, 392, 79, 16, 1]


def test_the_one_suit_table_agrees_with_the_kernel(connection):
    stored = connection.sql("FROM mahjong_one_suit_hands").pl()
    found = mahjong.analyze(stored["pattern"] + "m").fill_null("")
    for column in ("shanten", "best_discard", "accepted_tiles", "ukeire"):
        assert stored[column].equals(found[column]), column
