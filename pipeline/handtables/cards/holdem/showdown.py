"""Every way that the board can finish for known hands.

Boards with the same ranks are one case, with a weight, unless they give someone a flush. Those are
cases by their cards of that suit and their other ranks. No board makes flushes in two suits.
"""

from collections.abc import Iterator
from math import comb, lcm
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import FIVE, RANKS
from handtables.cards.games import Game
from handtables.cards.keys import (
    Keys,
    hand_of,
    one_of_each,
    rank_counts,
    rank_keys,
    sizes,
    suit_keys,
)
from handtables.cards.ranking.choosing import subsets
from handtables.cards.ranking.evaluator import Evaluator
from handtables.cards.video.deals import BATCH, numbered_sets

PLAYERS = range(2, 10)
# Any number of players can share a pot of so many chips.
POT = lcm(*PLAYERS)


class Showdown(NamedTuple):
    """For each hand: the boards that it wins alone, shares and loses, and its share of the pots."""

    wins: Keys
    ties: Keys
    losses: Keys
    equity: list[float]


def _draws(live: Keys, most: int) -> list[tuple[Keys, Keys]]:
    """For 0 to `most` cards from a rank key: their sorted rank keys, and the ways to draw each."""
    keys, ways, drawn = np.zeros(1, np.int64), np.ones(1, np.int64), np.zeros(1, np.int64)
    for one, copies in zip(one_of_each(range(len(RANKS))), rank_counts(live).tolist(), strict=True):
        taken, before = np.nonzero(np.arange(copies + 1)[:, None] + drawn <= most)
        choices = np.array([comb(copies, count) for count in range(copies + 1)])
        keys, drawn = keys[before] + taken * one, drawn[before] + taken
        ways = ways[before] * choices[taken]
    return [(keys[drawn == count], ways[drawn == count]) for count in range(most + 1)]


def _cases(evaluator: Evaluator, known: Keys, live: Keys, left: int) -> Iterator[tuple[Keys, Keys]]:
    """Each hand's score in some cases, and their weights. `known` is the hands with the board."""
    ranks, weights = _draws(rank_keys(live), left)[left]
    plain = evaluator.look_up(rank_keys(known)[:, None] + ranks, 0, suited=False)
    for held, own in zip(suit_keys(known), suit_keys(live), strict=True):
        needed = range(max(FIVE - sizes(held).max(), 0), left + 1)
        if not needed:
            continue
        in_suit, off_suit = _draws(own, left), _draws(rank_keys(live) - own, left - needed[0])
        for count in needed:
            (suited, _), (others, ways) = in_suit[count], off_suit[left - count]
            flushes = evaluator.look_up(held[:, None] + suited, 0, suited=True)
            same_ranks = np.searchsorted(ranks, np.add.outer(others, suited).ravel())
            ways = ways.repeat(len(suited))
            np.subtract.at(weights, same_ranks, ways)
            yield np.maximum(plain.take(same_ranks, 1), np.tile(flushes, len(others))), ways
    yield plain, weights


def _chosen(
    evaluator: Evaluator, game: Game, hands: Keys, board: int, live: int
) -> Iterator[tuple[Keys, Keys]]:
    """Where a hand must use so many of its cards, each board is a case."""
    assert game.must_use is not None
    deck, shared = game.ranking.deck, FIVE - game.must_use
    runouts, parts = numbered_sets(deck, FIVE - board.bit_count()), numbered_sets(deck, shared)
    boards, parts = runouts[runouts & ~live == 0] | board, parts[parts & ~(live | board) == 0]
    own = subsets(hands, game.hole_cards, game.must_use)
    best = evaluator.score(own[..., None] | parts).max(axis=0).astype(np.int16)
    for start in range(0, len(boards), BATCH):
        places = parts.searchsorted(subsets(boards[start : start + BATCH], FIVE, shared))
        yield best[:, places].max(axis=1), np.ones(places.shape[1], np.int64)


def showdown(evaluator: Evaluator, game: Game, hands: list[int], board: int, dead: int) -> Showdown:
    """All are masks of cards, and no card is in two of them."""
    live = hand_of(game.ranking.deck.cards) - sum(hands) - board - dead
    if game.must_use is None:
        cases = _cases(evaluator, np.array(hands) | board, np.array(live), FIVE - board.bit_count())
    else:
        cases = _chosen(evaluator, game, np.array(hands), board, live)
    scores, weights = (np.concatenate(parts, axis=-1) for parts in zip(*cases, strict=True))
    is_best = scores == scores.max(axis=0)
    sharers, boards = is_best.sum(axis=0), int(weights.sum())
    wins, best = is_best @ (weights * (sharers == 1)), is_best @ weights
    chips = (is_best @ (weights * (POT // sharers))).tolist()
    return Showdown(wins, best - wins, boards - best, [won / (POT * boards) for won in chips])
