"""Deals to practise on: a fair sample, and the closest calls of each line of a chart."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE
from handtables.cards.keys import Keys
from handtables.cards.video.deals import KEEPS, card_ids
from handtables.cards.video.game import Floats, Game

USUAL, FOR_A_LINE = 2000, 30
# A deal is hard if a wrong hold comes within this share of the best one's value.
CLOSE = 0.12
MANY_OTHERS = 1 / 3


class Practice(NamedTuple):
    """The first `usual` deals come as a machine deals them. `losses` is by hold and deal."""

    deals: Keys
    usual: int
    is_hard: NDArray[np.bool_]
    losses: Floats


def practice_deals(game: Game, lines: Keys) -> Practice:
    """`lines` has each deal's line. The same game always gets the same deals."""
    values, weights, random = game.values(), game.deals.weights, np.random.default_rng(0)
    most = values.max(axis=0)
    margins = 1 - np.where(values < most, values, 0).max(axis=0) / most.clip(1e-12)
    chosen = [random.choice(len(weights), USUAL, p=weights / weights.sum())]
    for line in np.unique(lines):
        own = np.flatnonzero(lines == line)
        favour = weights[own] / (margins[own] + CLOSE / 10) ** 2
        chosen.append(random.choice(own, min(len(own), FOR_A_LINE), False, favour / favour.sum()))
    deals = np.concatenate(chosen)
    return Practice(deals, USUAL, margins[deals] < CLOSE, most[deals] - values[:, deals])


def penalty_cards(game: Game, deals: Keys, charted: Keys) -> Keys:
    """For deals on which the chart's hold is not the best, the place of the card to blame, or -1.

    It is one that both holds throw, and with many others in its place the chart would be right.
    """
    cards, best = card_ids(game.deals.keys[deals]), game.best[deals]
    shares = np.zeros((FIVE, len(deals)))
    for place in range(FIVE):
        is_thrown = (best | charted) >> place & 1 == 0
        is_free = (cards[..., None] != game.deck.cards).all(axis=0)
        rows, others = np.nonzero(is_free & is_thrown[:, None])
        changed = cards[:, rows]
        changed[place] = others
        numbers, bits = game.deals.locate(changed)
        holds = np.array([(KEEPS[own[rows]].T * bits).sum(axis=0) for own in (charted, best)])
        own, rival = np.take_along_axis(game.values(numbers), holds, 0)
        shares[place] = np.bincount(rows, own >= rival, len(deals)) / is_free.sum(axis=1)
    return np.where(shares.max(axis=0) >= MANY_OTHERS, shares.argmax(axis=0), -1)
