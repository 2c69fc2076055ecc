"""A quick policy of rules of thumb. It calls and folds, and needs no measured play."""

from collections.abc import Sequence

import numpy as np

from handtables.advice.opponents.danger import view_of
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.game import moves
from handtables.game.moves import CHI, DISCARD, NORTH, PASS, PON, RIICHI, WIN, first_of
from handtables.game.position import Position, hand_of, record_of
from handtables.game.safety import shut_off
from handtables.mahjong import discards, shanten
from handtables.mahjong.advising import Adviser
from handtables.tiles.encoding import EAST_TILE, kind_of
from handtables.tiles.hand import counts
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.yaku import HONORS, ORPHANS

# Against a riichi, a 1-shanten hand goes on until it has made so many discards.
PUSHING_TURNS = 9


class _Hand:
    def __init__(self, position: Position, folder: str) -> None:
        self.position, self.folder, hand = position, folder, hand_of(position)
        seats = view_of(position)["seats"][0, : position.players]
        self.values, turns, self.calls = seats[["values", "turns", "calls"]][0].tolist()
        # The kinds that are safe against each riichi.
        others = seats[["river", "passed", "state"]][1:].tolist()
        self.threats = [river | passed for river, passed, state in others if state == RIICHI_STATE]
        self.held = np.array(counts(hand.concealed))
        self.shanten = shanten(self.held, position.players, folder)
        values = (kind for kind in range(KINDS) if self.values >> kind & 1)
        self.has_value = any(self.held[kind] > 2 or kind in hand.melded for kind in values)
        self.orphans = sum(ORPHANS >> kind_of(tile) & 1 for tile in hand.tiles + hand.melded)
        self.folds = bool(self.threats) and self.shanten > (turns < PUSHING_TURNS)

    def wants(self, call: int) -> bool:
        """A value pair; and a step nearer, with a value triplet or toward all simples."""
        called, *used = map(kind_of, moves.tiles_of(call))
        if self.values >> called & 1 and self.held[called] == 2:
            return True
        is_simple = self.orphans < 2 and not any(ORPHANS >> kind & 1 for kind in (called, *used))
        has_yaku = self.has_value or (is_simple and (self.shanten > 1 or self.calls > 0))
        left = self.held - np.array(counts(tuple(used)))
        return has_yaku and shanten(left, self.position.players, self.folder) < self.shanten

    def discard(self, legal: Sequence[int]) -> int:
        seen = record_of(self.position)[0]["face_up"][:KINDS]
        after = discards(self.held, self.position.players, seen, tables=self.folder)

        def merit(move: int) -> tuple[int, ...]:
            kind = kind_of(tile := moves.tile_of(move))
            width = -after.shanten[kind], after.ukeire[kind]
            if self.folds:
                safe = sum(kinds >> kind & 1 for kinds in self.threats)
                fair = sum((shut_off(kinds, 0) | HONORS) >> kind & 1 for kinds in self.threats)
                return safe, fair, *width, -tile
            spoils_simples = bool(self.calls and not self.has_value and ORPHANS >> kind & 1)
            from_the_edge = min(kind % 9, 8 - kind % 9, 3) if kind < EAST_TILE else -1
            return spoils_simples, *width, -from_the_edge, -tile

        return max((move for move in legal if moves.type_of(move) == DISCARD), key=merit)


def thumb(position: Position, legal: Sequence[int], adviser: Adviser) -> int:
    if move := first_of(legal, WIN, NORTH):
        return move
    hand = _Hand(position, adviser.folder)
    calls = (move for move in legal if moves.type_of(move) in (CHI, PON) and not hand.folds)
    return (
        next(filter(hand.wants, calls), None)
        or first_of(legal, PASS, RIICHI)
        or hand.discard(legal)
    )
