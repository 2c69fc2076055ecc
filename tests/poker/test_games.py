"""Omaha, short deck and lowball, against phevaluator and pokerkit."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pokerkit
import pytest
from phevaluator import evaluate_omaha_cards

from handtables import InputError, poker
from tests.cards.oracle import CARDS

PEERS = {
    "short_deck": (pokerkit.ShortDeckHoldemHand, CARDS[16:]),
    "ace_to_five": (pokerkit.RegularLowHand, CARDS),
    "deuce_to_seven": (pokerkit.StandardLowHand, CARDS),
}


def is_wheel(hand):
    return set("A2345") <= set(hand[::2])


@pytest.mark.parametrize("game", PEERS)
def test_ranks_order_hands_as_pokerkit_does(game):
    (peer, deck), random = PEERS[game], Random(1)
    # Parts of the deck, so that flushes, straights and full houses are common.
    decks = deck, deck[::2], deck[:20] + deck[-4:], deck[-12:]
    hands = ["".join(random.sample(decks[n % 4], 5 + n % 3)) for n in range(600)]
    # pokerkit takes the wheel for a straight in deuce to seven too.
    hands = [hand for hand in hands if game != "deuce_to_seven" or not is_wheel(hand)]
    ranks = poker.rank(hands, game=game).tolist()
    assert ranks[:40] == [poker.rank(hand, game) for hand in hands[:40]]
    ranked = sorted(zip(ranks, map(peer.from_game, hands), strict=True), key=lambda own: own[0])
    for (rank, hand), (next_rank, next_hand) in pairwise(ranked):
        assert hand == next_hand if rank == next_rank else hand > next_hand


@pytest.mark.parametrize(
    ("game", "hand", "rank"),
    [
        ("ace_to_five", "Ah2h3h4h5h", 1),
        ("ace_to_five", "6c4d3h2sAs KdKs", 2),
        ("ace_to_five", "AcAd2h3s4s", 1288),  # after the C(13, 5) hands with no pair
        ("ace_to_five", "KcKdKhKsQs", 6175),
        ("deuce_to_seven", "7c5d4h3s2s", 1),
        ("deuce_to_seven", "Ac5d4h3s2s", 785),  # the best ace high, after C(12, 5) - 8 hands
        ("deuce_to_seven", "AsKsQsJsTs", 7462),
        ("short_deck", "As6s7s8s9s", 6),
        ("short_deck", "Jc9d8h7s6s", 1404),
    ],
)
def test_the_ends_of_each_ranking(game, hand, rank):
    assert poker.rank(hand, game=game) == rank


@pytest.mark.parametrize(
    ("game", "hands", "board", "counts"),
    [
        ("omaha", ["AsAdKsKd", "QhJhTc9c"], "", (669247, 70, 416691)),
        ("omaha", ["AsAdKsKd", "QhJhTc9c"], "8h7h2s", (282, 0, 538)),
        ("short_deck", ["AcKd", "QhQs"], "", (102708, 1986, 96682)),
        ("short_deck", ["AcAd", "KhKs"], "", (148200, 2674, 50502)),
        ("short_deck", ["QhQs", "AcKd"], "QdJcTh", (205, 9, 192)),
    ],
)
def test_the_reference_counts(game, hands, board, counts):
    assert poker.equity(hands, board, game=game).row(0)[1:4] == counts


@pytest.mark.parametrize("seed", range(8))
def test_omaha_agrees_with_phevaluator(seed):
    deck, players, shown = Random(seed).sample(CARDS, 52), 2 + seed, 3 + seed % 3
    *hands, board, dead = ([deck.pop() for _ in range(n)] for n in [*[4] * players, shown, 2])
    wins, ties = Counter(), Counter()
    for rest in combinations(deck, 5 - shown):
        ranks = [evaluate_omaha_cards(*board, *rest, *hand) for hand in hands]
        best = [at for at, rank in enumerate(ranks) if rank == min(ranks)]
        (ties if best[1:] else wins).update(best)
    found = poker.equity([*map("".join, hands)], "".join(board), "".join(dead), game="omaha")
    assert found["wins", "ties"].rows() == [(wins[at], ties[at]) for at in range(players)]


def test_what_a_game_does_not_have_is_refused(cli):
    with pytest.raises(InputError, match=r"row 1: .* 2c, which is not in the short_deck"):
        poker.rank(["AsKsQsJsTs", "AsKsQsJs2c"], game="short_deck")
    with pytest.raises(InputError, match="no game with a board 'ace_to_five'"):
        poker.equity(["AsKs", "QdQc"], game="ace_to_five")
    words = "equity", "--game", "Omaha", "AsAdKsKd"
    assert "an Omaha hand has 4" in cli(*words, "QhJh", status=1).stderr
    assert "Only hold'em takes ranges" in cli(*words, "QQ+", status=1).stderr
    assert "34.3902%" in cli(*words, "Qh, Jh, Tc, 9c", "--board", "8h7h2s").stdout
