"""How many boards each hand wins against each other one.

Only one board of each class is played. A match-up's count is then the mean over the 24 namings of
the suits, each of which makes those boards a different member of their class.
"""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import STANDARD
from handtables.cards.holdem.hands import HANDS, MASKS
from handtables.cards.holdem.suits import NAMINGS, renamed_hands
from handtables.cards.keys import Keys
from handtables.cards.ranking.classes import RANK_CEILING, rank_evaluator
from handtables.cards.ranking.kernel import Scorer, Scores
from handtables.cards.video.deals import Deals
from handtables.support.jit import in_parallel, kernel

# So many boards' scores fit the processor's cache.
BOARDS_AT_ONCE = 64
# So many boards' wins fit 16 bits, the width in which the comparisons run side by side.
BOARDS_A_TASK = 4096


@kernel
def _compare(scores: Scores, rivals: Scores, wins: NDArray[np.int16]) -> None:
    for hand in range(len(wins)):
        beaten = wins[hand]
        for board in range(len(scores)):
            own, others = scores[board, hand], rivals[board]
            if own:
                for other in range(len(beaten)):
                    beaten[other] += own > others[other]


def _wins_on(boards: Keys, scorer: Scorer) -> NDArray[np.int16]:
    wins = np.zeros((len(HANDS), len(HANDS)), np.int16)
    for start in range(0, len(boards), BOARDS_AT_ONCE):
        some = boards[start : start + BOARDS_AT_ONCE, None]
        # A hand that shares a card with the board neither wins nor loses on it.
        scores = scorer.score_masks(np.where(some & MASKS, 0, some | MASKS))
        _compare(scores, np.where(scores, scores, RANK_CEILING), wins)
    return wins


def heads_up_wins() -> Keys:
    """Row a, column b: the boards on which `HANDS[a]` beats `HANDS[b]`, if they share no card."""
    boards, scorer = Deals(STANDARD), Scorer(rank_evaluator())
    total, lock = np.zeros((len(HANDS), len(HANDS)), np.int64), Lock()

    def play(part: slice) -> None:
        keys, weights = boards.keys[order[part]], boards.weights[order[part]]
        for weight in np.unique(weights):
            wins = _wins_on(keys[weights == weight], scorer)
            with lock:
                np.add(total, weight * wins, out=total)

    order = boards.weights.argsort()
    in_parallel(play, len(order), BOARDS_A_TASK)
    namings = list(map(renamed_hands, NAMINGS))
    return sum((total[hands][:, hands] for hands in namings), 0 * total) // len(namings)
