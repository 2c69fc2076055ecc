"""One hand at a glance."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from handtables.tiles.hand import Hand, mpsz, read_tiles
from handtables.tiles.rules import COPIES, FORMS, TILE_NAMES
from handtables.tiles.shanten.blocks import Blocks, best_split
from handtables.tiles.shanten.direct import by_form, nearest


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


def _option(hand: Hand, discard: int | None, players: int) -> Option:
    left, visible = list(hand.concealed), hand.concealed + hand.outside
    if discard is not None:
        left.remove(discard)
    lacking, accepted = nearest(by_form(tuple(left), players))
    ukeire = sum(COPIES - visible.count(tile) for tile in accepted)
    return Option(
        None if discard is None else TILE_NAMES[discard], lacking - 1, mpsz(accepted), ukeire
    )


def options(hand: Hand, players: int) -> list[Option]:
    """Best first: by shanten, then ukeire. Of equal ones, a red five comes last."""
    discards = sorted(set(hand.concealed)) if hand.must_discard else [None]
    found, red = (_option(hand, discard, players) for discard in discards), hand.red_discards
    return sorted(found, key=lambda option: (option.shanten, -option.ukeire, option.discard in red))


def explain(hand: Hand, players: int) -> Explanation:
    shanten = [form.lacking - 1 for form in by_form(hand.concealed, players)]
    by_name = dict(zip_longest(FORMS, shanten))
    return Explanation(hand, by_name, best_split(hand, players), options(hand, players))
