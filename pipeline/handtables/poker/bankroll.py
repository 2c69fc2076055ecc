"""The bankroll that best play of a pay table needs. Money is in bets, and each line costs one."""

from fractions import Fraction
from functools import lru_cache

from handtables.cards.video.game import Game
from handtables.cards.video.payout import payout_of
from handtables.cards.video.pays import Machine, exact_share
from handtables.cards.video.play import as_dealt
from handtables.cards.video.ruin import MOST_LEVELS, Odds, Wager
from handtables.errors import InputError
from handtables.poker.paytables import GivenPays, Paytable, paytable_of
from handtables.support.numbers import whole_number

# A number, or text such as "0.5%".
Share = float | Fraction | str

MOST_LINES = 100
LEAST_RISK = Fraction(1, 10**9)


def _hands(hands: int | None) -> int | None:
    return None if hands is None else whole_number("hands", hands, 1, MOST_LEVELS)


@lru_cache(4)
def _wager(game: Game, cashback: Fraction, lines: int) -> Wager:
    return Wager(Odds.of_best_play(game), cashback, lines)


@lru_cache(4)
def _side_bet(
    machine: Machine, pays: tuple[tuple[str, Fraction], ...], cashback: Fraction
) -> Wager:
    play = as_dealt(payout_of(machine.deck, dict(pays), machine.cards))
    return Wager(Odds.with_no_draw(play), cashback, 1)


def wager_of(table: Paytable, cashback: Share, lines: int) -> Wager:
    if (share := exact_share("cashback", cashback)) >= 1:
        raise InputError(f"cashback is {cashback} of each bet. For 1%, give 0.01 or '1%'.")
    lines = whole_number("lines", lines, 1, MOST_LINES)
    if table.machine.draw:
        return _wager(table.game, share, lines)
    if lines > 1:
        raise InputError("several lines are several draws to one deal, and this game has no draw")
    return _side_bet(table.machine, tuple(table.pays.items()), share)


def risk_of_ruin(
    pays: GivenPays,
    bankroll: float,
    deck: str | None = None,
    cashback: Share = 0,
    hands: int | None = None,
    lines: int = 1,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> float:
    """The chance to lose the whole bankroll within `hands` deals, or ever."""
    if not (bets := exact_share("the bankroll", bankroll)):
        raise InputError("the bankroll is 0; give the number of bets that you can lose")
    return wager_of(paytable_of(pays, deck, draw, cards), cashback, lines).risk(bets, _hands(hands))


def bankroll_for(
    pays: GivenPays,
    risk: Share,
    deck: str | None = None,
    cashback: Share = 0,
    hands: int | None = None,
    lines: int = 1,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> float:
    """The fewest whole bets with at most this risk of ruin. `inf` if no bankroll is enough."""
    if not LEAST_RISK <= (share := exact_share("the risk", risk)) < 1:
        raise InputError(f"the risk is {risk}; give {float(LEAST_RISK):g} to under 1, such as 5%")
    return wager_of(paytable_of(pays, deck, draw, cards), cashback, lines).bankroll(
        float(share), _hands(hands)
    )


def chance_ahead(
    pays: GivenPays,
    hands: int,
    deck: str | None = None,
    cashback: Share = 0,
    lines: int = 1,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> float:
    """The chance to have more than at the start after `hands` deals, all of which are played."""
    return wager_of(paytable_of(pays, deck, draw, cards), cashback, lines).chance_ahead(
        whole_number("hands", hands, 1, MOST_LEVELS)
    )


def standard_deviation(
    pays: GivenPays,
    deck: str | None = None,
    lines: int = 1,
    *,
    draw: bool | None = None,
    cards: int | None = None,
) -> float:
    """Of one line, in bets. That of all lines of n deals is this times sqrt(n * lines)."""
    return wager_of(paytable_of(pays, deck, draw, cards), 0, lines).standard_deviation
