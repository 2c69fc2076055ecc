"""Rows of text and facts through the scorer. A bad row gets the number of its fault."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import lowest_index, word
from handtables.support.jit import kernel, mask_of, routine, step
from handtables.tiles.encoding import NORTH_TILE, RED
from handtables.tiles.melds import CLOSED_KAN, RUN, TRIPLET, last_meld
from handtables.tiles.rules import COPIES, DEALT, FULL_HAND, KINDS, MAX_HAND_TEXT
from handtables.tiles.scoring import faults, yaku
from handtables.tiles.scoring.faults import Setup
from handtables.tiles.scoring.kernel import Counts, Value, best_reading, payments
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.rule_sets import Rules, reds_in_suit
from handtables.tiles.scoring.situation import FACTS, MOST_INDICATORS
from handtables.tiles.scoring.yaku import BONUSES, EAST, Win
from handtables.tiles.text.reading_kernel import Read, fits_the_set, read_text, reds_of

Words = NDArray[np.int64]

# The rows of `facts`. The flags come first, in the order of a Win, and the rule set's number last.
SEAT, ROUND, NORTHS, COUNTERS, STICKS, PLAYERS = map(
    list(FACTS).index, ("seat", "round", "norths", "counters", "sticks", "players")
)
RULE_SET = len(FACTS)
# The rows of counts that one hand is worked on in.
CONCEALED, CALLED, WINNING, INDICATORS, URA_INDICATORS, ROOM = range(6)
# The columns of an answer: then come the han of each bonus, and the fields of a Value.
FAULT, CULPRIT, POINTS, BONUS = range(4)
VALUE = BONUS + len(BONUSES)
WIDTH = VALUE + len(Value._fields)
YAKUMAN, YAKU_MASK = (VALUE + Value._fields.index(name) for name in ("yakuman", "yaku"))


_impossible = mask_of([condition for _, condition in faults.IMPOSSIBLE])
_dora_of, _reds_in_suit = step(yaku.dora_of), step(reds_in_suit)


class Column(NamedTuple):
    data: Counts
    offsets: Words


@routine
def _read(column: Column, row: int, concealed: Counts, called: Counts) -> Read:
    text = column.data[column.offsets[row] : column.offsets[row + 1]]
    if len(text) > MAX_HAND_TEXT:
        return Read(-1, 0, 0, 0)
    return read_text(text, concealed, called, True)


@step
def _size(counts: Counts) -> int:
    size = 0
    for tile in range(KINDS):
        size += word(counts[tile])
    return size


@step
def _set_fault(
    counts: Counts, reds: int, norths: int, players: int, rules: Rules
) -> tuple[int, int]:
    """Whether one set holds the hand, the indicators and the norths."""
    for tile in range(KINDS):
        shown = word(counts[INDICATORS, tile] + counts[URA_INDICATORS, tile])
        if shown and players == 3 and 1 <= tile <= 7:
            return faults.OUT_OF_PLAY, tile
        shown += norths * (tile == NORTH_TILE)
        if word(counts[CONCEALED, tile] + counts[CALLED, tile]) + shown > COPIES:
            return faults.FIFTH, tile
    for suit in range(3):
        if reds_of(reds, suit) > _reds_in_suit(rules.red_fives, suit):
            return faults.REDS, 9 * suit + 4
    if max(_size(counts[INDICATORS]), _size(counts[URA_INDICATORS])) > MOST_INDICATORS:
        return faults.INDICATORS, 0
    return 0, 0


@step
def _setup(counts: Counts, melds: int, tile: int, norths: int, players: int) -> Setup:
    has_melds, has_kan, is_open, has_chi = melds != 0, False, False, False
    while melds:
        kind, _, melds = last_meld(melds)
        has_kan, is_open = has_kan or kind > TRIPLET, is_open or kind != CLOSED_KAN
        has_chi = has_chi or kind == RUN
    twins = word(counts[CONCEALED, tile] + counts[CALLED, tile]) - 1
    twins += word(counts[INDICATORS, tile] + counts[URA_INDICATORS, tile])
    has_spare_ura = _size(counts[URA_INDICATORS]) > _size(counts[INDICATORS])
    return Setup(players, norths, has_melds, has_kan, is_open, has_chi, has_spare_ura, twins)


@step
def _dora(counts: Counts, indicators: Counts, norths: int, players: int) -> int:
    han = 0
    for indicator in range(KINDS):
        if indicators[indicator]:
            tile = _dora_of(indicator, players)
            held = word(counts[CONCEALED, tile] + counts[CALLED, tile]) + norths * (
                tile == NORTH_TILE
            )
            han += word(indicators[indicator]) * held
    return han


@step
def _win(facts: NDArray[np.int16], tile: int) -> Win:
    return Win(
        tile=tile,
        seat=EAST << word(facts[SEAT]),
        round=EAST << word(facts[ROUND]),
        tsumo=facts[0] != 0,
        riichi=facts[1] + facts[2] != 0,
        double_riichi=facts[2] != 0,
        ippatsu=facts[3] != 0,
        haitei=facts[4] != 0,
        rinshan=facts[5] != 0,
        chankan=facts[6] != 0,
        first_draw=facts[7] != 0,
    )


@routine
def _score_row(
    texts: tuple[Column, ...],
    row: int,
    facts: NDArray[np.int16],
    rules: Rules,
    counts: Counts,
    out: Words,
) -> tuple[int, int]:
    """Returns the fault, or 0, and the tile or number that goes with it."""
    players, norths = word(facts[PLAYERS]), word(facts[NORTHS])
    hand = _read(texts[0], row, counts[CONCEALED], counts[CALLED])
    winning = _read(texts[1], row, counts[WINNING], counts[WINNING])
    dora = _read(texts[2], row, counts[INDICATORS], counts[INDICATORS])
    ura = _read(texts[3], row, counts[URA_INDICATORS], counts[URA_INDICATORS])
    is_spelled = hand.meld_count >= 0 and not winning.meld_count | dora.meld_count | ura.meld_count
    if not is_spelled or not fits_the_set(counts[CONCEALED], counts[CALLED], players):
        return faults.MISSPELLED, 0
    size = _size(counts[CONCEALED]) + 3 * hand.meld_count
    if not DEALT <= size <= FULL_HAND:
        return faults.SIZE, size
    if _size(counts[WINNING]) != 1:
        return faults.NO_WIN, 0
    tile = 0
    while not counts[WINNING, tile]:
        tile += 1
    reds = hand.reds + hand.called_reds
    if size == DEALT:
        counts[CONCEALED, tile] += 1
        reds += winning.reds
    elif not counts[CONCEALED, tile] or (winning.reds and not reds_of(hand.reds, tile // 9)):
        return faults.NOT_HELD, RED + tile // 9 if winning.reds else tile
    fault = _set_fault(counts, reds + dora.reds + ura.reds, norths, players, rules)
    if fault[0]:
        return fault
    win = _win(facts, tile)
    setup = _setup(counts, hand.melds, tile, norths, players)
    impossible = _impossible(setup, win)
    if impossible:
        return faults.FIRST_IMPOSSIBLE + lowest_index(impossible), tile

    bonuses = (
        _dora(counts, counts[INDICATORS], norths, players),
        _dora(counts, counts[URA_INDICATORS], norths, players) if win.riichi else 0,
        reds_of(reds, 0) + reds_of(reds, 1) + reds_of(reds, 2),
        norths,
    )
    value = best_reading(counts[CONCEALED], hand.melds, win, sum(bonuses), rules)
    if value.base <= 0:
        return faults.INCOMPLETE if value.base else faults.NO_YAKU, 0
    counters = word(facts[COUNTERS])
    out[POINTS] = payments(value.base, win.seat == EAST, win.tsumo, players, counters)[0]
    out[POINTS] += STICK * word(facts[STICKS])
    for place, han in enumerate(bonuses):
        out[BONUS + place] = 0 if value.yakuman else han
    for place, field in enumerate(value):
        out[VALUE + place] = field
    return 0, 0


@kernel
def score_rows(
    texts: tuple[Column, ...],
    facts: NDArray[np.int16],
    rule_sets: NDArray[Any],
    counts: Counts,
    out: Words,
) -> None:
    """Fill zeroed rows of `out`. `counts` is zeroed room for one hand.

    `texts` are the hands, winning tiles, indicators and ura indicators.
    """
    for row in range(len(out)):
        out[row, FAULT], out[row, CULPRIT] = _score_row(
            texts, row, facts[row], rule_sets[facts[row, RULE_SET]], counts, out[row]
        )
        for part in range(ROOM):
            for tile in range(KINDS):
                counts[part, tile] = 0
