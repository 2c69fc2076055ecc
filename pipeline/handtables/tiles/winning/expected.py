"""Setting up the search for a hand's expected score, within a limit on memory.

The score of discarding x from the given hand h0 at turn t is V(t) of h0 - x. `in_play.py` defines
the hands that V ranges over, `prizes.py` what a win pays, and `expected_kernel.py` the recurrence.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import comb
from threading import Condition

import numpy as np
from numpy.typing import NDArray

from handtables.errors import HandError, InputError
from handtables.tiles import melds
from handtables.tiles.encoding import FIVES, TILES, kind_of
from handtables.tiles.hand import (
    Hand,
    Tiles,
    counts,
    read_hand,
    read_reds,
    read_tiles,
    set_cause,
    spelling_cause,
)
from handtables.tiles.rules import (
    COPIES,
    KINDS,
    MAX_HAND_TEXT,
    MELDS,
    TILE_NAMES,
    tiles_in_play,
    unseen_at_start,
)
from handtables.tiles.scoring import faults
from handtables.tiles.scoring.rule_sets import Rules, reds_in_suit
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.scoring.yaku import EAST, dora_of
from handtables.tiles.shanten.lookup_kernel import Summaries, shanten
from handtables.tiles.shanten.ukeire_kernel import Masks
from handtables.tiles.winning import expected_kernel as kernel
from handtables.tiles.winning.expected_kernel import Graph
from handtables.tiles.winning.in_play import (
    MOST_GAINED,
    Given,
    Words,
    discard_of,
    find_draws,
    list_hands,
)
from handtables.tiles.winning.prizes import Counted, Stakes

MOST_HANDS = 2_500_000
# For all the searches of a process together.
MEMORY_LIMIT = 1_400_000_000
BYTES_A_HAND, BYTES_A_DRAW, BYTES_A_WIN = 96, 34, 48

CHOOSE = np.array(
    [[comb(n, k) for k in range(MOST_INDICATORS + 1)] for n in range(COPIES * KINDS + 1)], float
)


class TooFarError(HandError):
    """A search with more hands in play than memory holds."""


@dataclass(frozen=True)
class Position:
    """The hand's `seen` includes the indicators. Winds count from 0 for East."""

    hand: Hand
    indicators: Tiles
    seat: int
    round: int
    players: int
    rules: Rules

    @property
    def unseen(self) -> int:
        return unseen_at_start(self.players) - len(self.hand.seen)


@dataclass(frozen=True)
class Expected:
    """A row for each discard in play, as a tile, or one for no discard; a column for each turn."""

    discards: list[int | None]
    win: NDArray[np.float64]
    score: NDArray[np.float64]
    riichi: NDArray[np.bool_]
    upgrades: int


def read_position(
    text: str,
    indicators: str,
    seen: str,
    river: str,
    seat: int,
    round_wind: int,
    players: int,
    rules: Rules,
) -> Position:
    hand = read_hand(text, players, seen, river)
    if cause := spelling_cause(indicators, MAX_HAND_TEXT):
        raise HandError(text, f"comes with a list of indicators that {cause}")
    shown = read_tiles(indicators)
    hand = replace(
        hand, seen=hand.seen + shown, visible_reds=hand.visible_reds + read_reds(indicators)
    )
    reds = Counter(sum(hand.meld_reds, hand.reds + hand.visible_reds))
    if cause := set_cause(counts(hand.concealed + hand.outside), players, " with the indicators"):
        raise HandError(text, cause)
    if lacking := MELDS - len(hand.concealed) // 3 - len(hand.melds):
        raise HandError(
            text,
            f"lacks {lacking} of its melds, which its score depends on; write each, as in [555z]",
        )
    if len(shown) > MOST_INDICATORS:
        raise HandError(text, faults.CAUSES[faults.INDICATORS])
    for five in (five for five in reds if reds[five] > reds_in_suit(rules.red_fives, five // 9)):
        raise HandError(text, faults.CAUSES[faults.REDS].format(tile=TILE_NAMES[five]))
    if seat >= players:
        raise InputError("seat is N, and three players have no such seat")
    return Position(hand, shown, seat, round_wind, players, rules)


def _by_kind(tiles: Tiles, reds: Tiles) -> Words:
    found = np.bincount(np.array(tiles, int), minlength=TILES)
    for five in reds:
        found[five] -= 1
        found[KINDS + five // 9] += 1
    return found


def _given(position: Position, reach: int) -> Given:
    hand, copies = position.hand, np.zeros(TILES, np.int64)
    held = _by_kind(hand.concealed, hand.reds)
    visible = held + _by_kind(hand.outside, sum(hand.meld_reds, hand.visible_reds))
    copies[tiles_in_play(position.players)] = COPIES
    for suit, five in enumerate(FIVES):
        # Where all the fives are in sight, one that is not written red is taken as plain.
        reds = min(reds_in_suit(position.rules.red_fives, suit), copies[five] - visible[five])
        copies[five], copies[KINDS + suit] = copies[five] - reds, reds
    kinds = np.repeat(np.arange(TILES), held)
    places = np.bincount(kinds, 1 << np.arange(len(kinds)), TILES).astype(np.int64)
    return Given(kinds, places, copies - visible, len(kinds) // 3, int(hand.must_discard), reach)


def _stakes(position: Position) -> Stakes:
    hand, packed = position.hand, 0
    for meld in hand.melds:
        kan = melds.CLOSED_KAN if meld[0] in hand.closed_kans else melds.OPEN_KAN
        kind = kan if len(meld) == COPIES else melds.TRIPLET if meld[0] == meld[1] else melds.RUN
        packed = melds.with_meld(packed, kind, meld[0])
    points_to = np.array([dora_of(tile, position.players) for tile in range(KINDS)])
    dora = np.bincount(points_to[list(position.indicators)], minlength=KINDS)
    dora = dora[list(map(kind_of, range(TILES)))]
    dora[KINDS:] += 1
    called = sum(hand.melds, ())
    return Stakes(
        position.rules,
        position.players,
        EAST << position.seat,
        EAST << position.round,
        packed,
        len(hand.melds) == len(hand.closed_kans),
        len(position.indicators),
        _by_kind(called, ()),
        int(dora @ _by_kind(called, sum(hand.meld_reds, ()))),
        dora,
        points_to,
        CHOOSE,
    )


class _Memory:
    """Lets a search on one thread wait until those on the others leave it room."""

    def __init__(self) -> None:
        self._taken, self._changed = 0, Condition()

    @contextmanager
    def taking(self, size: int) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._taken + size <= MEMORY_LIMIT)
            self._taken += size
        try:
            yield
        finally:
            with self._changed:
                self._taken -= size
                self._changed.notify_all()


_memory = _Memory()


def _values(
    position: Position,
    given: Given,
    keys: Words,
    draws: Words,
    waits: Words,
    reached: Words,
    first: int,
) -> NDArray[np.float64]:
    """As [turn, hand, WIN or SCORE or RIICHI], for the `first` hands."""
    drawn, wins = (int(np.bitwise_count(masks).sum()) for masks in (draws, waits))
    ready = np.count_nonzero(waits)
    size = BYTES_A_HAND * len(keys) + BYTES_A_DRAW * drawn + BYTES_A_WIN * wins
    if size > MEMORY_LIMIT:
        raise MemoryError
    with _memory.taking(size):
        graph = Graph(
            ends=np.empty(len(keys), np.uint32),
            targets=np.empty(drawn, np.uint32),
            copies=np.empty(drawn, np.uint8),
            choosers=np.empty(drawn + wins, np.uint32),
            choices=np.empty(drawn + wins, np.uint32),
            points=np.empty(wins),
            ready=np.empty(ready, np.uint32),
            riichi=np.zeros((ready, 3)),
        )
        meetings = np.zeros((drawn + 1, 2), np.int64)
        places, choices = kernel.link(
            given, _stakes(position), keys, draws, waits, meetings, graph, Counted.empty()
        )
        del meetings
        graph = graph._replace(choosers=graph.choosers[:choices], choices=graph.choices[:choices])
        out = np.zeros((len(reached), first, 3))
        later, now = np.zeros((2, places, 2))
        kernel.solve(graph, reached, position.unseen, later, now, out)
    return out


def _in_order(discard: int | None) -> tuple[int, int]:
    """By kind, with a red five before the plain one, as in mpsz."""
    return (0, 0) if discard is None else (kind_of(discard), -discard)


def expected(
    position: Position, upgrades: int, turns: int, tables: Summaries, masks: Masks
) -> Expected:
    hand, least = position.hand, np.empty(1, np.int8)
    if turns > position.unseen:
        raise HandError(str(hand), f"has only {position.unseen} unseen tiles for {turns} turns")
    shanten(np.array([counts(hand.concealed)], np.uint8), tables, least)
    size = len(hand.concealed) - hand.must_discard
    # No hand is further than its own size in gained tiles and in shanten.
    given = _given(position, min(max(int(least[0]), 0) + upgrades, 2 * size))
    ends = np.zeros(min(given.reach, size) + 1, np.int64)
    keys = np.empty(MOST_HANDS + 1, np.int64)
    try:
        if len(ends) > MOST_GAINED:
            raise MemoryError
        list_hands(given, tables, masks, keys, ends)
        if ends[-1] > MOST_HANDS:
            raise MemoryError
        keys, (draws, waits) = keys[: ends[-1]], np.empty((2, ends[-1]), np.int64)
        find_draws(given, tables, masks, keys, draws, waits)
        reached = ends[np.minimum(np.arange(turns), len(ends) - 1)]
        values = _values(position, given, keys, draws, waits, reached, int(ends[0]))
    except MemoryError:
        advice = "ask for fewer" if upgrades else "`handtables win` still ranks its discards"
        asked = f"{upgrades} upgrade{'s' * (upgrades != 1)}"
        cause = f"is too far from ready to search with {asked}; {advice}"
        raise TooFarError(str(hand), cause) from None
    discards = [discard_of(given, key) for key in keys[: ends[0]].tolist()]
    order = sorted(range(len(discards)), key=lambda row: _in_order(discards[row]))
    win, score, riichi = values[:, order].transpose(2, 1, 0)
    return Expected([discards[row] for row in order], win, score, riichi > 0, upgrades)


def expected_within_reach(
    position: Position, upgrades: int, turns: int, tables: Summaries, masks: Masks
) -> Expected:
    """With as many of the upgrades as the search can hold."""
    for fewer in range(upgrades, 0, -1):
        with suppress(TooFarError):
            return expected(position, fewer, turns, tables, masks)
    return expected(position, 0, turns, tables, masks)
