"""The hand that an action leaves, and the yaku that it is near."""

from functools import cached_property

from handtables.advice.actions import Action
from handtables.advice.opponents.view import SUITS
from handtables.advice.search.hands_kernel import NINE, RUN_STARTS
from handtables.game import moves
from handtables.game.moves import CLOSED_KAN, MELD_NAMES, NORTH
from handtables.game.state import Record
from handtables.tiles.encoding import kind_of
from handtables.tiles.scoring.yaku import HONORS, ONES, ORPHANS

SEVEN_PAIRS, VALUE_TRIPLET = "seven pairs", "a value triplet"
# A straight and three colours are near if they lack so few of their nine tiles.
MOST_MISSING = 2
THREE_COLOURS = [ONES * 0b111 << first for first in range(7)]


class HandLeft:
    def __init__(self, view: Record, row: Action) -> None:
        seat, self.held, self.row = view["seats"][0], view["held"].tolist(), row
        self.melded, self.values = int(seat["melded"]), int(seat["values"])
        self.is_open, self.has_open_simples = bool(seat["calls"]), view["rules"]["open_tanyao"]
        if row.type in MELD_NAMES:
            for tile in moves.consumed_by(row.move):
                self.held[kind_of(tile)] -= 1
            for tile in moves.tiles_of(row.move) if row.type != NORTH else ():
                self.melded |= 1 << kind_of(tile)
            self.is_open |= row.type not in (CLOSED_KAN, NORTH)
        if row.discard is not None:
            self.held[kind_of(row.discard)] -= 1

    def _with(self, copies: int) -> int:
        return sum(1 << kind for kind, held in enumerate(self.held) if held >= copies)

    def _strays(self, kinds: int) -> int:
        """One in a meld can never go."""
        concealed = sum(held for kind, held in enumerate(self.held) if kinds >> kind & 1)
        return NINE if self.melded & kinds else concealed

    @cached_property
    def pairs(self) -> int:
        return 0 if self.melded else self._with(2).bit_count()

    @cached_property
    def yaku(self) -> dict[str, int]:
        """Those that it can have at no loss of shanten, or nearly, with the tiles that are off."""
        kinds, twice, shanten = self._with(1) | self.melded, self._with(2), self.row.shanten
        strays = {
            "a flush": min(self._strays(~(suit | HONORS)) for suit in SUITS),
            "all simples": self._strays(ORPHANS) + NINE * (self.is_open > self.has_open_simples),
            SEVEN_PAIRS: 6 - self.pairs,
        }
        missing = {
            "three colours": NINE - max((kinds & runs).bit_count() for runs in THREE_COLOURS),
            "a straight": NINE - max((kinds & suit).bit_count() for suit in SUITS),
        }
        near = {name: off for name, off in strays.items() if off <= min(shanten, MOST_MISSING)}
        near |= {
            name: off for name, off in missing.items() if off <= min(shanten + 1, MOST_MISSING)
        }
        if values := self.values & (twice | self.melded):
            made = self.values & (self._with(3) | self.melded)
            near[VALUE_TRIPLET] = -values.bit_count() - made.bit_count()
        if not self.is_open and twice & twice >> 1 & twice >> 2 & RUN_STARTS:
            near["twin runs"] = 0
        return near

    def yaku_over(self, other: "HandLeft") -> str | None:
        """One to which this hand is nearer than the other is."""
        return next((n for n, off in self.yaku.items() if off < other.yaku.get(n, NINE)), None)
