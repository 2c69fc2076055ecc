"""How readily each unseen tile comes to the seat, as a draw and as another seat's discard.

Where a tile lies can be told only from the discards that are in sight. A typed position may list
none, and then every unseen tile is as likely a draw.
"""

from handtables.advice.opponents.cells_kernel import copies_cell, held_cell, tile_class
from handtables.advice.opponents.measures import (
    AS_OF_EARLIER,
    AS_OF_NOW,
    NO_THIRD,
    PERIOD_TURNS,
    PERIODS,
    SAFE_FROM_THIRD,
    TURNS_EARLIER,
    UNSAFE_FROM_THIRD,
    WITH_NO_RIVERS,
)
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.opponents.view_kernel import safe_against
from handtables.game.state import Record
from handtables.support.bits import has_bit, word
from handtables.support.jit import routine, step
from handtables.tiles.rules import COPIES, KINDS

# The mean turns from now at which a hand claims a tile, as it is now.
TURNS_TO_CLAIM = 2


@step
def _between_periods(turn: int) -> tuple[int, float]:
    """A period, and the next one's share. A measure holds at the middle of its period."""
    place = (turn - (PERIOD_TURNS + 1) / 2) / PERIOD_TURNS
    period = min(max(int(place), 0), PERIODS - 2)
    return period, min(max(place - period, 0.0), 1.0)


@step
def _mixed(one: float, share: float, other: float) -> float:
    return one + share * (other - one)


@step
def _weigh_draws(view: Record, model: Record, threats: Record) -> None:
    """A tile that lies in the wall now stays there, so today's measure holds for every draw."""
    turn, total = view.seats[0].turns + 1, 0.0
    first, later = _between_periods(turn)
    # At the deal nothing is known, and so it is with no rivers.
    known = view.listed * min((turn - 1) / ((PERIOD_TURNS - 1) / 2), 1.0)
    for kind in range(KINDS):
        unseen, tile, rate = max(view.unseen[kind] - 1, 0), tile_class(kind), 0.0
        for period, share in ((first, 1 - later), (first + 1, later)):
            factor = model.draws_by_held[period][held_cell(view, kind)]
            rate += share * factor * model.draws[period, unseen, tile]
        threats.drawn[kind] = _mixed(1.0, known, rate)
        total += threats.drawn[kind] * view.unseen[kind]
    for kind in range(KINDS):
        threats.shares[kind] = threats.drawn[kind] * view.unseen[kind] / total
        threats.drawn[kind] *= view.unseen_total / total


@routine
def _chosen(
    view: Record, model: Record, as_of: int, state: int, third: int, suji: int, kind: int
) -> float:
    """The rate at which a seat that may choose discards a copy."""
    turn, rate = view.seats[0].turns + TURNS_TO_CLAIM + TURNS_EARLIER * as_of, 0.0
    (first, later), held = _between_periods(turn), view.held[kind]
    factors = model.offers_by_copies[word(state == RIICHI_STATE or third != NO_THIRD)]
    for period, share in ((first, 1 - later), (first + 1, later)):
        factor = _mixed(
            factors[WITH_NO_RIVERS, period][copies_cell(view, held, COPIES - held, kind)],
            view.listed,
            factors[as_of, period][copies_cell(view, held, view.unseen[kind], kind)],
        )
        factor = 1.0 if third == SAFE_FROM_THIRD else factor
        rate += share * factor * model.offers[state, third, suji, period, tile_class(kind)]
    return rate


@step
def _weigh_offers(view: Record, model: Record, threats: Record) -> None:
    """A seat in riichi throws what it draws. The others mind the first such seat."""
    declared, safe = 0, 0
    for place in range(view.players - 1, 0, -1):
        if view.seats[place].state == RIICHI_STATE:
            declared, safe = declared + 1, safe_against(view.seats[place])
    free = view.players - 1 - declared
    for state in range(RIICHI_STATE + 1):
        now = later = 0.0
        for kind in range(KINDS):
            third = SAFE_FROM_THIRD if has_bit(safe, kind) else UNSAFE_FROM_THIRD
            third, drawn = third if declared else NO_THIRD, threats.drawn[kind]
            for as_of in (AS_OF_NOW, AS_OF_EARLIER):
                for suji in range(2):
                    chosen = _chosen(view, model, as_of, state, third, suji, kind)
                    threats.offered[as_of, state, suji, kind] = free * chosen + declared * drawn
            wary = _chosen(view, model, AS_OF_NOW, state, UNSAFE_FROM_THIRD, 0, kind)
            now += view.unseen[kind] * threats.offered[AS_OF_NOW, state, 0, kind]
            later += view.unseen[kind] * (max(free - 1, 0) * wary + (declared + 1) * drawn)
        threats.offered_later[state] = later / now


@routine
def weigh_supply(view: Record, model: Record, threats: Record) -> None:
    _weigh_draws(view, model, threats)
    _weigh_offers(view, model, threats)


@step
def offered_to(threats: Record, hand: Record, state: int, suji: int, kind: int) -> float:
    """A hand that lies ahead claims later, and by then some of today's copies have gone."""
    return float(threats.offered[AS_OF_EARLIER if hand.depth else AS_OF_NOW, state, suji, kind])
