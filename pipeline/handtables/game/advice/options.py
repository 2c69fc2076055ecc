"""The hands that a seat's legal moves leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from handtables.game import moves
from handtables.game.moves import ADDED_KAN, CHI, CLOSED_KAN, NORTH, PON
from handtables.game.position import Position, record_of
from handtables.game.state import tiles_in
from handtables.tiles import melds
from handtables.tiles.encoding import NORTH_TILE, RED, kind_of
from handtables.tiles.hand import Tiles

SHAPES = {CHI: melds.RUN, PON: melds.TRIPLET, CLOSED_KAN: melds.CLOSED_KAN}


@dataclass(frozen=True)
class Holding:
    """`melds` are the moves that made them."""

    tiles: Tiles
    melds: tuple[int, ...]
    norths: int

    @staticmethod
    def of(position: Position) -> "Holding":
        table, seat = record_of(position)
        own = table["seats"][seat]
        return Holding(
            tiles_in(own["held"]),
            tuple(own["melds"][: own["meld_count"]].tolist()),
            int(own["norths"]),
        )

    def after(self, move: int) -> "Holding":
        """A meld or a north."""
        tiles, type, kept = list(self.tiles), moves.type_of(move), self.melds
        for tile in moves.consumed_by(move):
            tiles.remove(tile)
        if type == NORTH:
            return replace(self, tiles=tuple(tiles), norths=self.norths + 1)
        if type == ADDED_KAN:
            kind = kind_of(moves.tile_of(move))
            kept = tuple(own for own in kept if moves.meld_of(own).kinds != (kind,) * 3)
        return Holding(tuple(tiles), (*kept, move), self.norths)

    def told(self, dora: Sequence[int]) -> list[int]:
        """As the search takes it, up to `dropped`. `dora` is the han of each kind."""
        packed, laid, types = 0, [NORTH_TILE] * self.norths, list(map(moves.type_of, self.melds))
        melded = 0
        for move, type in zip(self.melds, types, strict=True):
            kinds = moves.meld_of(move).kinds
            packed = melds.with_meld(packed, SHAPES.get(type, melds.OPEN_KAN), min(kinds))
            laid, melded = (
                laid + moves.tiles_of(move),
                melded | sum(1 << kind for kind in set(kinds)),
            )
        reds = [tile for tile in self.tiles if tile >= RED]
        han = self.norths + len(reds) + sum(dora[kind_of(tile)] + (tile >= RED) for tile in laid)
        is_open = any(type != CLOSED_KAN for type in types)
        return [
            packed,
            melded,
            CHI in types,
            is_open,
            sum(1 << kind_of(tile) for tile in set(reds)),
            han,
        ]


class Option(NamedTuple):
    """A move, the hand after any meld, and the tile that then goes, or None."""

    move: int
    holding: Holding
    discard: int | None


def after_call(holding: Holding, call: int, may_swap: bool) -> Iterator[Option]:
    left, used = holding.after(call), tuple(map(kind_of, moves.consumed_by(call)))
    barred = 0 if may_swap else moves.swaps(kind_of(moves.tile_of(call)), *used)
    return (
        Option(call, left, tile)
        for tile in dict.fromkeys(left.tiles)
        if not barred >> kind_of(tile) & 1
    )
