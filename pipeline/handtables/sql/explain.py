"""One hand at a glance. It asks the SQL macros, which start faster than the kernels."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from handtables.sql.connections import answering
from handtables.store.folder import Location
from handtables.tiles.hand import Hand, mpsz, read_tiles
from handtables.tiles.rules import COPIES, FORMS, TILE_NAMES
from handtables.tiles.shanten.blocks import Blocks, best_split


class Option(NamedTuple):
    """What a discard leaves. A hand about to draw has one option, with no discard."""

    discard: str | None
    shanten: int
    accepted_tiles: str
    ukeire: int


@dataclass(frozen=True)
class Explanation:
    hand: Hand
    by_form: dict[str, int | None]
    blocks: Blocks
    options: list[Option]

    @property
    def shanten(self) -> int:
        return min(shanten for shanten in self.by_form.values() if shanten is not None)

    @property
    def form(self) -> str:
        """The nearest one, and regular where that is as near."""
        return next(form for form, shanten in self.by_form.items() if shanten == self.shanten)

    def live_copies(self, option: Option) -> dict[str, int]:
        visible = self.hand.concealed + self.hand.outside
        accepted = read_tiles(option.accepted_tiles)
        return {TILE_NAMES[tile]: COPIES - visible.count(tile) for tile in accepted}


def explain(hand: Hand, players: int, tables: Location) -> Explanation:
    # In the words that every release's macros know, since the database may be an older one.
    values = {"hand": str(replace(hand, closed_kans=())), "players": players}
    forms = ", ".join(f"shanten_{form}($hand, players := $players)" for form in FORMS)
    if hand.must_discard:
        query = "FROM discards($hand, seen := $seen, players := $players)"
    else:
        query = """SELECT NULL, shanten($hand, players := $players),
            accepted_tiles($hand, players := $players),
            ukeire($hand, seen := $seen, players := $players)"""
    with answering(tables) as connection:
        [by_form] = connection.execute(f"SELECT {forms}", values).fetchall()
        rows = connection.execute(query, values | {"seen": mpsz(hand.seen + hand.river)}).fetchall()
    red = hand.red_discards
    options = [Option(*row) for row in rows]
    return Explanation(
        hand,
        dict(zip(FORMS, by_form, strict=True)),
        best_split(hand, players),
        sorted(options, key=lambda option: (option.shanten, -option.ukeire, option.discard in red)),
    )
