"""How good hands are on boards, in any game. A *side* is the high half of the pot, or the low."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE
from handtables.cards.games import LOW, Game, Ranking
from handtables.cards.holdem import by_ranks
from handtables.cards.keys import Keys, hand_of
from handtables.cards.ranking.choosing import Score, card_sets, subsets
from handtables.cards.ranking.evaluator import Evaluator
from handtables.cards.text.parsing import parse_cards

# As [side, player, case]. The highest wins, and 0 is no low hand.
Merits = NDArray[np.int16]


@dataclass(frozen=True)
class Judge:
    """`scorer` is quicker than `evaluator` for many hands, but must first load compiled code."""

    game: Game
    evaluator: Callable[[Ranking], Evaluator]
    scorer: Callable[[Ranking], Score]

    def sides(self) -> Iterator[Score]:
        yield self.scorer(self.game.ranking)
        if self.game.worst_low:
            score = self.scorer(LOW)
            worst = score(np.array([hand_of(parse_cards(self.game.worst_low, LOW.deck))]))
            yield lambda hands: np.maximum(worst + 1 - score(hands), 0)

    def merits(self, hands: Keys, boards: Keys) -> Merits:
        """`hands` is [player, 1] or [player, case]. The boards have three cards or more."""
        if self.game.must_use is None:
            return np.array([score(hands | boards) for score in self.sides()])
        own = subsets(hands, int(hands.flat[0]).bit_count(), self.game.must_use)
        shared = subsets(boards, int(boards[0]).bit_count(), FIVE - self.game.must_use)[:, None]

        def best(score: Score) -> Any:
            return reduce(np.maximum, (score(pairs | shared).max(axis=0) for pairs in own))

        return np.array(list(map(best, self.sides())))

    def live(self, gone: int) -> list[int]:
        return [card for card in self.game.ranking.deck.cards if not gone >> card & 1]

    def on_runouts(self, hands: list[int], board: int, dead: int) -> tuple[Merits, Keys]:
        """From the flop on: the merits, and the cards that finish the board in each case."""
        runouts = card_sets(self.live(sum(hands) | board | dead), FIVE - board.bit_count())
        return self.merits(np.array(hands)[:, None], runouts | board), runouts

    def on_every_board(self, hands: list[int], board: int, dead: int) -> tuple[Merits, Keys | None]:
        """The merits in some cases, and their weights if they differ. No card is in two masks."""
        live, left = self.live(sum(hands) | board | dead), FIVE - board.bit_count()
        if self.game.must_use is None:
            known = np.array(hands) | board, np.array(hand_of(live))
            cases = by_ranks.cases(self.evaluator(self.game.ranking), *known, left)
            scores, weights = (np.concatenate(parts, axis=-1) for parts in zip(*cases, strict=True))
            return scores[None], weights
        if board:
            return self.on_runouts(hands, board, dead)[0], None
        from handtables.cards.holdem.omaha_kernel import on_every_board
        from handtables.support.jit import in_parallel

        by_three = self.merits(np.array(hands)[:, None], card_sets(live, FIVE - self.game.must_use))
        found = np.empty((*by_three.shape[:2], comb(len(live), FIVE)), np.int16)
        rows, out = (own.reshape(-1, own.shape[-1]) for own in (by_three, found))
        in_parallel(
            lambda at: on_every_board(rows[at.start], len(live), out[at.start]), len(out), 1
        )
        return found, None
