import pytest

from handtables.mahjong.explain import explain
from handtables.tiles.hand import mpsz, read_counts
from tests.tiles.peers import awkward_hands, peer_accepted, peer_discards, peer_shanten


@pytest.mark.parametrize("players", [3, 4])
def test_a_glance_without_tables_equals_xiangting(players):
    for hand in awkward_hands(players)[::4].tolist():
        found = explain(read_counts(hand, players), players)
        assert found.shanten == peer_shanten(hand, players)
        if sum(hand) % 3 == 1:
            assert found.options[0].accepted_tiles == mpsz(peer_accepted(hand, players))
        else:
            expected = [(t, s, mpsz(tiles), n) for t, s, tiles, n in peer_discards(hand, players)]
            assert found.options == expected
