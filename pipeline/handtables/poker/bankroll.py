"""The bankroll that best play of a pay table needs. Money is in bets, and each line costs one."""

from fractions import Fraction
from functools import lru_cache

from handtables.cards.video.game import Game
from handtables.cards.video.pays import exact_share
from handtables.cards.video.ruin import MOST_LEVELS, Wager
from handtables.errors import InputError
from handtables.poker.paytables import GivenPays, paytable_of
from handtables.support.numbers import whole_number

# A number, or text such as "0.5%".
Share = float | Fraction | str

MOST_LINES = 100
LEAST_RISK = Fraction(1, 10**9)


def _hands(hands: int | None) -> int | None:
    return None if hands is None else whole_number("hands", hands, 1, MOST_LEVELS)


@lru_cache(4)
def _wager(game: Game, cashback: Fraction, lines: int) -> Wager:
    return Wager(game, cashback, lines)


def wager_of(pays: GivenPays, deck: str | None, cashback: Share, lines: int) -> Wager:
    if (share := exact_share("cashback", cashback)) >= 1:
        raise InputError(f"cashback is {cashback} of each bet. For 1%, give 0.01 or '1%'.")
    return _wager(paytable_of(pays, deck).game, share, whole_number("lines", lines, 1, MOST_LINES))


def risk_of_ruin(
    pays: GivenPays,
    bankroll: float,
    deck: str | None = None,
    cashback: Share = 0,
    hands: int | None = None,
    lines: int = 1,
) -> float:
    """The chance to lose the whole bankroll within `hands` deals, or ever."""
    if not (bets := exact_share("the bankroll", bankroll)):
        raise InputError("the bankroll is 0; give the number of bets that you can lose")
    return wager_of(pays, deck, cashback, lines).risk(bets, _hands(hands))


def bankroll_for(
    pays: GivenPays,
    risk: Share,
    deck: str | None = None,
    cashback: Share = 0,
    hands: int | None = None,
    lines: int = 1,
) -> float:
    """The fewest whole bets with at most this risk of ruin. `inf` if no bankroll is enough."""
    if not LEAST_RISK <= (share := exact_share("the risk", risk)) < 1:
        raise InputError(f"the risk is {risk}; give {float(LEAST_RISK):g} to under 1, such as 5%")
    return wager_of(pays, deck, cashback, lines).bankroll(float(share), _hands(hands))


def chance_ahead(
    pays: GivenPays, hands: int, deck: str | None = None, cashback: Share = 0, lines: int = 1
) -> float:
    """The chance to have more than at the start after `hands` deals, all of which are played."""
    return wager_of(pays, deck, cashback, lines).chance_ahead(
        whole_number("hands", hands, 1, MOST_LEVELS)
    )


def standard_deviation(pays: GivenPays, deck: str | None = None, lines: int = 1) -> float:
    """Of one line, in bets. That of all lines of n deals is this times sqrt(n * lines)."""
    return wager_of(pays, deck, 0, lines).standard_deviation
