"""How a round starts, and the tables that rounds start on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handtables.game.endings import RoundNumber, next_round
from handtables.game.state import HALF_GAME, TABLE, Counts, Record
from handtables.tiles.encoding import HIDDEN
from handtables.tiles.rules import DEALT
from handtables.tiles.scoring.rule_sets import RULES, Rules

HIDDEN_HAND = bytes([HIDDEN] * DEALT)


@dataclass
class Start:
    """None is whatever has not been told. `deal` has each seat's tiles."""

    wind: int | None
    dealer: int | None
    counters: int | None
    sticks: int | None
    scores: list[int] | None
    deal: list[bytes]

    @property
    def number(self) -> RoundNumber:
        return RoundNumber(self.wind or 0, self.dealer or 0, self.counters or 0)

    def follow(self, players: int, before: RoundNumber | None, was_won: bool) -> None:
        """The oldest mjai tells neither wind nor counters, so they come from the round before."""
        if self.wind is not None and self.counters is not None:
            return
        number = RoundNumber()
        if before:
            number = next_round(players, before, self.dealer == before.dealer, was_won)
        self.wind = number.wind if self.wind is None else self.wind
        self.counters = number.counters if self.counters is None else self.counters


def new_tables(starts: Sequence[Start], players: int, rules: Sequence[Rules] | Record) -> Record:
    """Before the deal. There are rules for each start, or one set for all."""
    # As bytes, so that the gaps between the fields are zero too.
    tables = np.zeros(len(starts) * TABLE.itemsize, np.uint8).view(TABLE)
    tables["players"], tables["has_number"], tables["last_wind"] = players, True, HALF_GAME
    tables["rules"] = np.array(rules, RULES)
    tables["round_wind"] = [start.wind or 0 for start in starts]
    tables["dealer"] = [start.dealer or 0 for start in starts]
    tables["counters"] = [start.counters or 0 for start in starts]
    tables["sticks"] = [start.sticks or 0 for start in starts]
    tables["has_scores"] = [start.scores is not None for start in starts]
    tables["seats"]["score"][:, :players] = [start.scores or [0] * players for start in starts]
    return tables


def dealt_hands(starts: Sequence[Start], players: int) -> Counts:
    """As [start, seat, tile], with four seats."""
    absent = HIDDEN_HAND * (4 - players)
    tiles = b"".join(b"".join(start.deal) + absent for start in starts)
    return np.frombuffer(tiles, np.uint8).reshape(-1, 4, DEALT)
