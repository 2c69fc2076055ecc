"""One hand from mpsz text, or the cause that makes it no hand.

This is the definition of the notation. The SQL macros and the text kernel are tested against it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, repeat

from handtables.errors import HandError, require_text
from handtables.tiles.rules import (
    COPIES,
    FULL_HAND,
    HAND_SIZES,
    KINDS,
    MAX_HAND_TEXT,
    MAX_SEEN_TEXT,
    SUIT_LETTERS,
    TILE_NAMES,
    tiles_in_play,
)

Tiles = tuple[int, ...]

GROUP = re.compile(r"([0-9]+)([mpsz])")
# A called meld is in square brackets, and a closed kan in round ones.
MELD = re.compile(r"[\[(][^\])]*[\])]")
EXAMPLE = "123m456p789s1122z"
NUMBER_WORDS = {5: "five", 6: "six", 7: "seven", 8: "eight"}


@dataclass(frozen=True)
class Hand:
    """`melds` holds the closed kans too, and `closed_kans` says of which tiles they are."""

    concealed: Tiles
    melds: tuple[Tiles, ...] = ()
    closed_kans: Tiles = ()
    seen: Tiles = ()
    river: Tiles = ()
    # The fives that are red: concealed, in each meld, and among the seen tiles and the river.
    reds: Tiles = ()
    meld_reds: tuple[Tiles, ...] = ()
    visible_reds: Tiles = ()

    @property
    def must_discard(self) -> bool:
        return len(self.concealed) % 3 == 2

    @property
    def outside(self) -> Tiles:
        """The visible tiles that are not concealed in the hand."""
        return sum(self.melds, self.seen + self.river)

    @property
    def red_discards(self) -> dict[str | None, str]:
        """The fives that are held only red, such as 5m, with their names as such: 0m."""
        only = (tile for tile in self.reds if self.reds.count(tile) == self.concealed.count(tile))
        return {TILE_NAMES[tile]: mpsz([tile], (tile,)) for tile in only}

    @property
    def meld_texts(self) -> list[str]:
        return sorted(
            ("({})" if meld[0] in self.closed_kans else "[{}]").format(mpsz(meld, reds))
            for meld, reds in zip(self.melds, self.meld_reds or repeat(()), strict=False)
        )

    def without_reds(self) -> "Hand":
        return replace(self, reds=(), meld_reds=(), visible_reds=())

    def __str__(self) -> str:
        return " ".join([mpsz(self.concealed, self.reds), *self.meld_texts])


def mpsz(tiles: Iterable[int], reds: Tiles = ()) -> str:
    by_suit = groupby(sorted(tiles), key=lambda tile: tile // 9)
    return "".join(
        "".join(str(tile % 9 + 1) for tile in group).replace("5", "0", reds.count(9 * suit + 4))
        + SUIT_LETTERS[suit]
        for suit, group in by_suit
    )


def with_reds(text: str, reds: Tiles) -> str:
    """Text that holds the concealed tiles in blocks, with their first fives made red."""
    for tile in reds:
        outside_melds = r"(?![0-9]*[mps][\])])"
        text = re.sub(f"5{outside_melds}(?=[0-9]*{SUIT_LETTERS[tile // 9]})", "0", text, count=1)
    return text


def counts(tiles: Tiles) -> list[int]:
    return [tiles.count(tile) for tile in range(KINDS)]


def _compact(text: str) -> str:
    return re.sub(r"[ \t\r\n]", "", text).lower()


def _tiles(compact: str) -> Tiles:
    return tuple(
        sorted(
            9 * SUIT_LETTERS.index(letter) + (int(digit) or 5) - 1
            for digits, letter in GROUP.findall(compact)
            for digit in digits
        )
    )


def read_tiles(text: str) -> Tiles:
    """The sorted tiles of well-spelled mpsz."""
    return _tiles(_compact(text))


def read_reds(text: str) -> Tiles:
    """The red fives of well-spelled mpsz."""
    return _tiles(re.sub("[1-9]", "", _compact(text)))


def tidy_meld(text: str) -> str:
    """A good meld in its canonical spelling."""
    return text[0] + mpsz(read_tiles(text)) + text[-1]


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


def _meld_cause(compact: str) -> str | None:
    for meld in MELD.findall(compact):
        if not _is_meld(_tiles(meld)):
            return f"has {meld}, which is not a run, a triplet or a kan"
        if meld[0] == "(" and len(_tiles(meld)) != COPIES:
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
    return set_cause(counts(read_tiles(text)), players) or _meld_cause(_compact(text))


def read_hand(text: str, players: int = 4, seen: str = "", river: str = "") -> Hand:
    require_text("the hand", text)
    require_text("seen", seen)
    require_text("river", river)
    if cause := tiles_cause(text, players):
        raise HandError(text, cause)
    compact = _compact(text)
    concealed = _tiles(MELD.sub("", compact))
    written = sorted(MELD.findall(compact), key=_tiles)
    melds = tuple(map(_tiles, written))
    if cause := _size_cause(len(concealed), len(melds)):
        raise HandError(text, cause)
    for name, visible in (("seen list", seen), ("river", river)):
        if cause := spelling_cause(visible, MAX_SEEN_TEXT):
            raise HandError(text, f"comes with a {name} that {cause}")
    hand = Hand(
        concealed,
        melds,
        closed_kans=tuple(_tiles(meld)[0] for meld in written if meld[0] == "("),
        seen=read_tiles(seen),
        river=read_tiles(river),
        reds=read_reds(MELD.sub("", compact)),
        meld_reds=tuple(map(read_reds, written)),
        visible_reds=read_reds(seen + river),
    )
    if cause := set_cause(counts(concealed + hand.outside), players, " with the seen tiles"):
        raise HandError(text, cause)
    return hand


def read_counts(held: Sequence[int], players: int = 4, seen: str = "", river: str = "") -> Hand:
    """A hand from its 34 counts."""
    if cause := set_cause(held, players) or _size_cause(sum(held)):
        raise HandError(" ".join(map(str, held)), cause)
    tiles = (tile for tile, count in enumerate(held) for _ in range(count))
    return read_hand(mpsz(tiles), players, seen, river)
