"""What everyone can see of one seat. Danger and its measurement both read a seat through this.

A set of kinds is a mask.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.moves import TSUMOGIRI
from handtables.game.position import Position, indicators_of, melds_of, record_of
from handtables.game.safety import NUMBERS
from handtables.tiles.encoding import NORTH_TILE, RED, kind_of
from handtables.tiles.hand import Meld, Tiles
from handtables.tiles.rules import COPIES, KINDS, tiles_in_play
from handtables.tiles.scoring.yaku import CHARACTERS, DRAGONS, EAST, HONORS, ORPHANS, dora_of

STATES = ("quiet", "melds", "riichi")
QUIET, OPEN, IN_RIICHI = range(len(STATES))
SUITS = tuple(CHARACTERS << 9 * suit for suit in range(3))
# So many discards are early ones.
EARLY = 6


class Evidence(NamedTuple):
    """The masks that tell of a wait. Discards after a riichi tell nothing."""

    always: int
    dora: int
    chosen: int  # its discards
    early: int
    last: int  # the riichi tile, or else its latest discard from the hand
    before: int  # its discard from the hand before that
    hoarded: int  # the suits of which it has discarded nothing
    stale: int  # what has been discarded since its hand last changed
    flush: int  # the suit and the honours, if it looks like a flush
    outside: int  # the other suits then
    barred: int  # the terminals and honours, if all simples looks like its only yaku
    needed: int  # its value tiles, if it is open and shows none
    triplets: int  # every kind, if it shows only triplets, and several


@dataclass(slots=True)
class Seen:
    """`wind` and `round_wind` count from 0 for East."""

    wind: int
    round_wind: int
    melds: tuple[Meld, ...] = ()
    norths: int = 0
    turns: int = 0
    # Its discards since the last one from the hand.
    since: int = 0
    in_riichi: bool = False
    ippatsu: bool = False
    river: int = 0
    passed: int = 0
    listed: int = 0
    chosen: int = 0
    early: int = 0
    last: int = 0
    before: int = 0
    stale: int = 0

    def discards(self, kind: int, is_thrown_back: bool, declares: bool) -> None:
        bit = 1 << kind
        self.river, self.turns, self.ippatsu = self.river | bit, self.turns + 1, declares
        if self.in_riichi:
            return
        self.listed, self.chosen, self.passed = self.listed + 1, self.chosen | bit, 0
        self.early |= bit * (self.listed <= EARLY and not declares)
        self.in_riichi, self.since = declares, (self.since + 1) * is_thrown_back
        if declares or not is_thrown_back:
            self.before, self.last, self.stale = self.last, bit, 0

    def lets_pass(self, kind: int) -> None:
        self.passed, self.stale = self.passed | 1 << kind, self.stale | 1 << kind

    @property
    def safe(self) -> int:
        """A hand that waits on one of these cannot win on a discard."""
        return self.river | self.passed

    @property
    def calls(self) -> int:
        return _shown(self.melds).calls

    @property
    def state(self) -> int:
        return IN_RIICHI if self.in_riichi else OPEN if self.calls else QUIET

    @property
    def values(self) -> int:
        return DRAGONS | EAST << self.wind | EAST << self.round_wind

    @property
    def flush(self) -> int:
        """The suit and the honours, if its melds and its river both fit a flush. Else 0."""
        calls, melded = _shown(self.melds)[:2]
        for suit in SUITS if calls and self.listed >= EARLY - 2 else ():
            spared = (self.chosen & suit).bit_count() < calls and not self.early & suit
            if spared and not melded & NUMBERS & ~suit and (calls > 1 or self.listed >= EARLY):
                return suit | HONORS
        return 0

    def shown_dora(self, dora: Tiles) -> int:
        tiles = [tile for meld in self.melds for tile in meld.tiles] + [NORTH_TILE] * self.norths
        return self.norths + sum(dora.count(kind_of(tile)) + (tile >= RED) for tile in tiles)

    def evidence(self, dora: Tiles) -> Evidence:
        (calls, melded, is_triplets), flush = _shown(self.melds), self.flush
        hoarded = sum(suit for suit in SUITS if not self.chosen & suit) * (self.listed >= EARLY)
        needed = self.values * bool(calls and not melded & self.values)
        return Evidence(
            1,
            sum(1 << kind for kind in set(dora)),
            self.chosen,
            self.early,
            self.last,
            self.before,
            hoarded,
            self.stale * (not self.in_riichi),
            flush,
            NUMBERS & ~flush if flush else 0,
            ORPHANS & ~needed if needed and not (melded & ORPHANS or flush) else 0,
            needed,
            -is_triplets,
        )


class _Shown(NamedTuple):
    calls: int
    kinds: int
    is_triplets: bool


@lru_cache(maxsize=1 << 12)
def _shown(melds: tuple[Meld, ...]) -> _Shown:
    kinds, calls = (
        {kind for own in melds for kind in own.kinds},
        sum(not m.is_closed for m in melds),
    )
    is_triplets = calls > 1 and all(len(set(own.kinds)) == 1 for own in melds)
    return _Shown(calls, sum(1 << kind for kind in kinds), is_triplets)


def dora_tiles(indicators: Tiles, players: int) -> Tiles:
    return tuple(dora_of(kind_of(tile), players) for tile in indicators)


@cache
def whole_set(players: int) -> NDArray[np.int64]:
    return COPIES * np.bincount(tiles_in_play(players), minlength=KINDS)


class Sight(NamedTuple):
    """A position as danger reads it. `seats` are in the order of play, from its own."""

    seats: list[Seen]
    unseen: NDArray[np.int64]
    dora: Tiles
    counters: int


def sight_of(position: Position) -> Sight:
    table, number = record_of(position)
    records, players, dealer = table["seats"], int(table["players"]), int(table["dealer"])
    seats = [Seen((seat - dealer) % players, int(table["round_wind"])) for seat in range(players)]
    since = [0] * players
    for seat, tile, how, declares, _ in table["discards"][: table["steps"]].tolist():
        kind, own = kind_of(tile), seats[seat]
        own.stale |= since[seat]
        own.discards(kind, how == TSUMOGIRI, declares)
        since = [later | 1 << kind for later in since]
        since[seat] = 0
    facts = records[["passed", "turns", "norths", "ippatsu", "meld_count"]].tolist()
    for seat, own in enumerate(seats):
        own.passed, own.turns, own.norths, own.ippatsu, has_melds = facts[seat]
        own.melds, own.stale = melds_of(records[seat]) if has_melds else (), own.stale | own.passed
    unseen = whole_set(players) - table["face_up"][:KINDS] - records["held"][number, :KINDS]
    dora = dora_tiles(indicators_of(table), players)
    return Sight(seats[number:] + seats[:number], unseen, dora, int(table["counters"]))
