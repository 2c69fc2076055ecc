"""One hand at a glance."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from handtables.tiles.encoding import name_of
from handtables.tiles.hand import Hand, Tiles, mpsz, read_kinds
from handtables.tiles.rules import COPIES, FORMS, ORPHANS, TILE_NAMES
from handtables.tiles.shanten.blocks import Blocks, best_split
from handtables.tiles.shanten.direct import by_form, nearest
from handtables.tiles.shanten.forms import PAIRS_NEEDED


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
    # By the kind that is discarded, best first.
    by_kind: dict[int | None, Option]

    @property
    def options(self) -> list[Option]:
        return list(self.by_kind.values())

    @property
    def shanten(self) -> int:
        return min(shanten for shanten in self.by_form.values() if shanten is not None)

    @property
    def form(self) -> str:
        """The nearest one, and regular where that is as near."""
        return next(form for form, shanten in self.by_form.items() if shanten == self.shanten)

    def special_parts(self) -> tuple[Tiles, Tiles, Tiles]:
        """The pairs, single tiles and spare tiles toward seven pairs or thirteen orphans."""
        tiles, is_pairs = self.hand.concealed, self.form == "seven_pairs"
        kinds = [tile for tile in dict.fromkeys(tiles) if is_pairs or tile in ORPHANS]
        pairs = [tile for tile in kinds if tiles.count(tile) > 1][: None if is_pairs else 1]
        singles = [tile for tile in kinds if tile not in pairs]
        singles = singles[: PAIRS_NEEDED - len(pairs) if is_pairs else None]
        spare = Counter(tiles) - Counter(2 * pairs + singles)
        return tuple(pairs), tuple(singles), tuple(spare.elements())

    def by_chance(self, wins: Mapping[int | None, float]) -> list[tuple[Option, float]]:
        """The options that have a chance to win, best first. A complete hand has only that."""
        found = [(option, wins[kind]) for kind, option in self.by_kind.items() if kind in wins]
        return sorted(found, key=lambda own: -own[1]) or [(Option(None, self.shanten, "", 0), 1.0)]

    def live_copies(self, option: Option) -> dict[str, int]:
        visible = self.hand.concealed + self.hand.outside
        accepted = read_kinds(option.accepted_tiles)
        return {TILE_NAMES[tile]: COPIES - visible.count(tile) for tile in accepted}


def _option(hand: Hand, discard: int | None, players: int) -> Option:
    left, visible = list(hand.concealed), hand.concealed + hand.outside
    if discard is not None:
        left.remove(discard)
    lacking, accepted = nearest(by_form(tuple(left), players))
    ukeire = sum(COPIES - visible.count(tile) for tile in accepted)
    goes = None if discard is None else hand.discards[discard]
    return Option(name_of(goes), lacking - 1, mpsz(accepted), ukeire)


def _options(hand: Hand, players: int) -> dict[int | None, Option]:
    """Best first: by shanten, then ukeire."""
    goes = hand.discards
    kinds = sorted(goes, key=goes.__getitem__) if hand.must_discard else [None]
    found = {kind: _option(hand, kind, players) for kind in kinds}
    return dict(sorted(found.items(), key=lambda own: (own[1].shanten, -own[1].ukeire)))


def explain(hand: Hand, players: int) -> Explanation:
    shanten = [form.lacking - 1 for form in by_form(hand.concealed, players)]
    by_name = dict(zip_longest(FORMS, shanten))
    return Explanation(hand, by_name, best_split(hand, players), _options(hand, players))
