"""Which cell of a measure a seat is in. Measuring and the model both ask here."""

from handtables.advice.opponents.measures import (
    FLUSH_HAND,
    IPPATSU_HAND,
    LIKELY_FLUSH,
    MOST_COUNTED,
    MOST_SHOWN_DORA,
    MOST_THROWN_BACK,
    MOST_VALUE_HAN,
    PERIOD_TURNS,
    PERIODS,
    RIICHI_HAND,
)
from handtables.advice.opponents.view import FLUSH, RIICHI_STATE
from handtables.game.safety import NUMBERS
from handtables.game.state import Record
from handtables.support.bits import word
from handtables.support.jit import step
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import COPIES, MELDS, TURNS


@step
def turn_place(turns: int) -> int:
    return min(max(turns, 1), TURNS) - 1


@step
def period_of(turns: int) -> int:
    return min(turn_place(turns) // PERIOD_TURNS, PERIODS - 1)


@step
def tile_class(kind: int) -> int:
    """From the terminals inward, and then the honours."""
    return min(kind % 9, 8 - kind % 9, 3) if kind < EAST_TILE else 4


@step
def copies_cell(view: Record, held: int, unseen: int, kind: int) -> tuple[int, int, int, int]:
    is_dora, face_up = word(view.dora[kind] > 0), COPIES - held - unseen
    return is_dora, min(held, MOST_COUNTED), min(face_up, MOST_COUNTED), tile_class(kind)


@step
def held_cell(view: Record, kind: int) -> tuple[int, int, int, int]:
    unseen, held = max(view.unseen[kind] - 1, 0), min(view.held[kind], COPIES - 1)
    return unseen, word(view.dora[kind] > 0), held, tile_class(kind)


@step
def ready_cell(seat: Record, is_facing: int) -> tuple[int, int, int, int]:
    return (
        word(seat.calls),
        is_facing,
        min(seat.thrown_back, MOST_THROWN_BACK),
        turn_place(seat.turns),
    )


@step
def yaku_cell(seat: Record, is_facing: int) -> tuple[int, int, int, int, int]:
    yaku, suit = min(word(seat.value_han), MOST_VALUE_HAN), seat.clues[FLUSH] & NUMBERS
    if suit and not yaku:
        yaku = LIKELY_FLUSH + (suit & seat.river != 0)
    dora = min(word(seat.dora), MOST_SHOWN_DORA)
    return word(seat.calls), is_facing, period_of(seat.turns), yaku, dora


@step
def is_surely_ready(seat: Record) -> bool:
    return bool(seat.state == RIICHI_STATE or seat.melds == MELDS)


@step
def hand_place(seat: Record) -> int:
    if seat.state == RIICHI_STATE:
        return IPPATSU_HAND if seat.ippatsu else RIICHI_HAND
    return FLUSH_HAND if seat.clues[FLUSH] else min(word(seat.calls), 2)


@step
def points_cell(seat: Record, hand: int, has_kan: int, won_on: int) -> tuple[int, ...]:
    return hand, word(seat.is_dealer), has_kan, won_on, min(word(seat.dora), MOST_SHOWN_DORA)
