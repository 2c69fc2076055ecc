"""Setting up the search for a hand's expected score, within a limit on memory.

The score of discarding x from the given hand h0 at turn t is V(t) of h0 - x. `in_play.py` defines
the hands that V ranges over, `prizes.py` what a win pays, and `expected_kernel.py` the recurrence
on the graph of `link_kernel.py`.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import comb
from threading import Condition

import numpy as np
from numpy.typing import NDArray

from handtables.errors import HandError
from handtables.support.jit import directly
from handtables.tiles import melds
from handtables.tiles.encoding import FIVES, NORTH_TILE, RED, TILES, kind_of
from handtables.tiles.hand import (
    Hand,
    Tiles,
    counts,
    kinds_of,
)
from handtables.tiles.rules import (
    COPIES,
    KINDS,
    tiles_in_play,
    unseen_at_start,
)
from handtables.tiles.scoring.rule_sets import Rules, reds_in_suit
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.scoring.yaku import EAST, dora_of
from handtables.tiles.shanten.lookup_kernel import Summaries, shanten
from handtables.tiles.shanten.ukeire_kernel import Masks
from handtables.tiles.winning import expected_kernel, link_kernel
from handtables.tiles.winning.in_play import (
    MOST_GAINED,
    Given,
    Words,
    discard_of,
    find_draws,
    list_hands,
)
from handtables.tiles.winning.link_kernel import Graph, Hands, Meetings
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
class Expected:
    """A row for each discard in play, as a tile, or one for no discard; a column for each turn."""

    discards: list[int | None]
    win: NDArray[np.float64]
    score: NDArray[np.float64]
    riichi: NDArray[np.bool_]
    upgrades: int


def _by_tile(tiles: Tiles) -> Words:
    return np.bincount(np.array(tiles, int), minlength=TILES)


def _given(hand: Hand, stakes: Stakes, reach: int) -> Given:
    copies, tiles = np.zeros(TILES, np.int64), np.array(hand.tiles)
    visible = _by_tile(hand.tiles + hand.melded + hand.seen + hand.river)
    copies[tiles_in_play(stakes.players)] = COPIES
    for suit, five in enumerate(FIVES):
        # Where all the fives are in sight, one that is not written red is taken as plain.
        reds = min(reds_in_suit(stakes.rules.red_fives, suit), copies[five] - visible[five])
        copies[five], copies[RED + suit] = copies[five] - reds, reds
    places = np.bincount(tiles, 1 << np.arange(len(tiles)), TILES).astype(np.int64)
    return Given(tiles, places, copies - visible, len(tiles) // 3, int(hand.must_discard), reach)


def stakes_of(
    hand: Hand, indicators: Tiles, seat: int, round: int, norths: int, players: int, rules: Rules
) -> Stakes:
    """Winds count from 0 for East."""
    packed = 0
    for meld in hand.melds:
        first, second, *_ = kinds = meld.kinds
        kan = melds.CLOSED_KAN if meld.is_closed else melds.OPEN_KAN
        shape = kan if len(kinds) == COPIES else melds.TRIPLET if first == second else melds.RUN
        packed = melds.with_meld(packed, shape, first)
    points_to = np.array([dora_of(kind, players) for kind in range(KINDS)])
    dora = np.bincount(points_to[list(kinds_of(indicators))], minlength=KINDS)
    dora = dora[list(map(kind_of, range(TILES)))]
    dora[RED:] += 1
    laid = hand.melded + (NORTH_TILE,) * norths
    return Stakes(
        rules,
        players,
        EAST << seat,
        EAST << round,
        packed,
        hand.is_closed,
        len(indicators),
        _by_tile(kinds_of(laid)),
        int(dora @ _by_tile(laid)) + norths,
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
    given: Given,
    stakes: Stakes,
    unseen: int,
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
        groups = np.zeros((1 << len(given.tiles), 2), np.uint32)
        hands = Hands(keys, draws, waits, np.zeros(len(keys) + 1, np.uint32), groups)
        meetings = Meetings.room(directly(link_kernel.group, given, hands))
        places, choices = directly(
            link_kernel.link, given, stakes, hands, meetings, graph, Counted.empty()
        )
        del meetings
        graph = graph._replace(choosers=graph.choosers[:choices], choices=graph.choices[:choices])
        out = np.zeros((len(reached), first, 3))
        later, now = np.zeros((2, 2 * places))
        directly(expected_kernel.solve, graph, reached, unseen, later, now, out)
    return out


def _in_order(discard: int | None) -> tuple[int, int]:
    """By kind, with a red five before the plain one, as in mpsz."""
    return (0, 0) if discard is None else (kind_of(discard), -discard)


def expected(
    hand: Hand,
    stakes: Stakes,
    upgrades: int,
    turns: int,
    tables: Summaries,
    masks: Masks,
    most_hands: int | None = None,
) -> Expected:
    """The hand's `seen` includes the indicators and the norths."""
    unseen, least = unseen_at_start(stakes.players) - len(hand.seen), np.empty(1, np.int8)
    if turns > unseen:
        raise HandError(str(hand), f"has only {unseen} unseen tiles for {turns} turns")
    shanten(np.array([counts(hand.concealed)], np.uint8), tables, least)
    size = len(hand.concealed) - hand.must_discard
    # No hand is further than its own size in gained tiles and in shanten.
    given = _given(hand, stakes, min(max(int(least[0]), 0) + upgrades, 2 * size))
    ends = np.zeros(min(given.reach, size) + 1, np.int64)
    keys = np.empty((most_hands or MOST_HANDS) + 1, np.int64)
    try:
        if len(ends) > MOST_GAINED:
            raise MemoryError
        directly(list_hands, given, tables, masks, keys, ends)
        if ends[-1] == len(keys):
            raise MemoryError
        keys, (draws, waits) = keys[: ends[-1]], np.empty((2, ends[-1]), np.int64)
        directly(find_draws, given, tables, masks, keys, draws, waits)
        reached = ends[np.minimum(np.arange(turns), len(ends) - 1)]
        values = _values(given, stakes, unseen, keys, draws, waits, reached, int(ends[0]))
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
    hand: Hand, stakes: Stakes, upgrades: int, turns: int, tables: Summaries, masks: Masks
) -> Expected:
    """With as many of the upgrades as the search can hold."""
    for fewer in range(upgrades, 0, -1):
        with suppress(TooFarError):
            return expected(hand, stakes, fewer, turns, tables, masks)
    return expected(hand, stakes, 0, turns, tables, masks)
