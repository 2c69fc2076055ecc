"""One hand from mpsz text, or the cause that makes it no hand.

This is the definition of the notation. The SQL macros and the text kernel are tested against it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from handtables.errors import HandError, require_text
from handtables.tiles.encoding import BY_NAME, NAMES, RED, as_discarded, kind_of
from handtables.tiles.rules import (
    COPIES,
    FULL_HAND,
    HAND_SIZES,
    KINDS,
    MAX_HAND_TEXT,
    MAX_SEEN_TEXT,
    TILE_NAMES,
    tiles_in_play,
)

Tiles = tuple[int, ...]

GROUP = re.compile(r"([0-9]+)([mpsz])")
# A called meld is in square brackets, and a closed kan in round ones.
MELD = re.compile(r"[\[(][^\])]*[\])]")
EXAMPLE = "123m456p789s1122z"
NUMBER_WORDS = {5: "five", 6: "six", 7: "seven", 8: "eight"}


def kinds_of(tiles: Iterable[int]) -> Tiles:
    """In order, with each red five as a five."""
    return tuple(sorted(map(kind_of, tiles)))


class Meld(NamedTuple):
    tiles: Tiles
    is_closed: bool = False

    @property
    def kinds(self) -> Tiles:
        return kinds_of(self.tiles)

    def __str__(self) -> str:
        return ("({})" if self.is_closed else "[{}]").format(mpsz(self.tiles))


@dataclass(frozen=True)
class Hand:
    """The concealed `tiles` and the melds, with the tiles that the player sees elsewhere."""

    tiles: Tiles
    melds: tuple[Meld, ...] = ()
    seen: Tiles = ()
    river: Tiles = ()

    @cached_property
    def concealed(self) -> Tiles:
        """The kinds of the concealed tiles."""
        return kinds_of(self.tiles)

    @property
    def melded(self) -> Tiles:
        return sum((meld.tiles for meld in self.melds), ())

    @cached_property
    def outside(self) -> Tiles:
        """The kinds of the visible tiles that are not concealed in the hand."""
        return kinds_of(self.melded + self.seen + self.river)

    @property
    def must_discard(self) -> bool:
        return len(self.tiles) % 3 == 2

    @property
    def is_closed(self) -> bool:
        return all(meld.is_closed for meld in self.melds)

    @property
    def discards(self) -> dict[int, int]:
        """The tile that goes when each kind is discarded."""
        only_red = sum(1 << kind for kind in set(self.concealed) - set(self.tiles))
        return {kind: as_discarded(kind, only_red) for kind in self.concealed}

    @property
    def meld_texts(self) -> list[str]:
        return sorted(map(str, self.melds))

    def __str__(self) -> str:
        return " ".join([mpsz(self.tiles), *self.meld_texts])


def mpsz(tiles: Iterable[int]) -> str:
    names = (NAMES[tile] for tile in sorted(tiles, key=lambda tile: (kind_of(tile), -tile)))
    by_suit = groupby(names, key=lambda name: name[1])
    return "".join("".join(name[0] for name in group) + suit for suit, group in by_suit)


def with_reds(text: str, tiles: Tiles) -> str:
    """Text that holds the kinds of these tiles in blocks, with its first fives made red."""
    for suit in (NAMES[tile][1] for tile in tiles if tile >= RED):
        outside_melds = r"(?![0-9]*[mps][\])])"
        text = re.sub(f"5{outside_melds}(?=[0-9]*{suit})", "0", text, count=1)
    return text


def counts(kinds: Tiles) -> list[int]:
    return [kinds.count(kind) for kind in range(KINDS)]


def _compact(text: str) -> str:
    return re.sub(r"[ \t\r\n]", "", text).lower()


def read_tiles(text: str) -> Tiles:
    """The tiles of well-spelled mpsz, in the order in which they are written."""
    groups = GROUP.findall(_compact(text))
    return tuple(BY_NAME[digit + suit] for digits, suit in groups for digit in digits)


def read_kinds(text: str) -> Tiles:
    return kinds_of(read_tiles(text))


def read_meld(text: str) -> Meld:
    return Meld(tuple(sorted(read_tiles(text))), text[0] == "(")


def tidy_meld(text: str) -> str:
    """A good meld in its canonical spelling."""
    return str(Meld(read_kinds(text), text[0] == "("))


def spelling_cause(text: str, limit: int) -> str | None:
    if len(text) > limit:
        return f"is longer than {limit} characters"
    if stray := re.search(r"[^0-9mpszMPSZ\[\]() \t\r\n]", text):
        return f"has '{stray[0]}' (U+{ord(stray[0]):04X}), which is not mpsz"
    compact = _compact(text)
    if digits := re.search(r"([0-9]+)(?:[\[\]()]|$)", compact):
        return f"has no suit letter after {digits[1]}"
    if letter := re.search(r"(?:^|[^0-9])([mpsz])", compact):
        return f"has no digits before {letter[1]}"
    if not re.fullmatch(r"(?:\w|\[\w+\]|\(\w+\))*", compact):
        return "has a bracket that is unmatched, nested or empty"
    if honour := re.search(r"([089])[0-9]*z", compact):
        return f"has {honour[1]}z; the honours are 1z to 7z"
    return None


def set_cause(held: Sequence[int], players: int, context: str = "") -> str | None:
    in_play = tiles_in_play(players)
    for tile, count in enumerate(held):
        if count < 0:
            return f"has {count} copies of {TILE_NAMES[tile]}{context}; a count is 0 to {COPIES}"
        if count and tile not in in_play:
            return f"has {TILE_NAMES[tile]}{context}; three players play without 2m to 8m"
    for name, count in zip(TILE_NAMES, held, strict=True):
        if count > COPIES:
            return f"has {NUMBER_WORDS.get(count, f'{count} of')} {name}{context}; a set has four"
    return None


def _is_meld(tiles: Tiles) -> bool:
    first = tiles[0]
    is_run = first < 27 and first % 9 < 7 and tiles == (first, first + 1, first + 2)
    return is_run or tiles in ((first,) * 3, (first,) * 4)


def meld_cause(text: str) -> str | None:
    for meld in MELD.findall(_compact(text)):
        if not _is_meld(read_kinds(meld)):
            return f"has {meld}, which is not a run, a triplet or a kan"
        if meld[0] == "(" and len(read_kinds(meld)) != COPIES:
            return f"has {meld}, which is not a closed kan; a called meld goes in square brackets"
    return None


def _size_cause(size: int, melds: int = 0) -> str | None:
    if size not in HAND_SIZES:
        return f"has {size} concealed tiles; a hand has 3n+1 or 3n+2, up to {FULL_HAND}"
    if size + 3 * melds > FULL_HAND:
        return f"has too many melds: {size} concealed tiles leave room for {4 - size // 3}"
    return None


def tiles_cause(text: str, players: int) -> str | None:
    """What is wrong with a hand's text, whatever its size."""
    if cause := spelling_cause(text, MAX_HAND_TEXT):
        return cause
    return set_cause(counts(read_kinds(text)), players) or meld_cause(text)


def read_hand(text: str, players: int = 4, seen: str = "", river: str = "") -> Hand:
    require_text("the hand", text)
    require_text("seen", seen)
    require_text("river", river)
    if cause := tiles_cause(text, players):
        raise HandError(text, cause)
    concealed = tuple(sorted(read_tiles(MELD.sub("", text))))
    melds = tuple(sorted(map(read_meld, MELD.findall(text)), key=lambda meld: meld.kinds))
    if cause := _size_cause(len(concealed), len(melds)):
        raise HandError(text, cause)
    for name, visible in (("seen list", seen), ("river", river)):
        if cause := spelling_cause(visible, MAX_SEEN_TEXT):
            raise HandError(text, f"comes with a {name} that {cause}")
    hand = Hand(concealed, melds, read_tiles(seen), read_tiles(river))
    if cause := set_cause(counts(hand.concealed + hand.outside), players, " with the seen tiles"):
        raise HandError(text, cause)
    return hand


def read_counts(held: Sequence[int], players: int = 4, seen: str = "", river: str = "") -> Hand:
    """A hand from its 34 counts."""
    if cause := set_cause(held, players) or _size_cause(sum(held)):
        raise HandError(" ".join(map(str, held)), cause)
    tiles = (tile for tile, count in enumerate(held) for _ in range(count))
    return read_hand(mpsz(tiles), players, seen, river)
