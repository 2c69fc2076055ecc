"""Pay tables as people write them, made exact."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import NamedTuple

from handtables.cards.decks import DECKS, FIVE, Deck
from handtables.cards.video.coins import FULL_BET
from handtables.cards.video.finals import ROYAL, WILD_ROYAL, finals_of
from handtables.cards.video.finishes import takes
from handtables.cards.video.line_names import (
    MAX_NAME,
    NATURAL_ROYAL,
    PAIR,
    find_line,
    is_bare_pair,
    is_five_wilds,
    says_natural,
    unpriced_cause,
)
from handtables.cards.video.outcomes import LINES
from handtables.cards.video.payout import Pays
from handtables.errors import InputError
from handtables.support.names import unknown

# Whole decks, whose wild cards stand for anything.
VIDEO_DECKS = tuple(deck for deck in DECKS.values() if not deck.bug and not deck.lowest_rank)

MAX_PAY = 10**9
MAX_DIGITS = 30
MAX_LINES = 100

NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?|[0-9]+/0*[1-9][0-9]*")
# 1,000 and 1.000 are a thousand in one country and one in another.
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
# Odds leave the stake out: 40 to 1 pays 41.
ODDS = re.compile(r"(?i)([0-9][0-9.,]*)(?:[ -]*to[ -]*| ?[:-] ?|/(?=1$))([1-9][0-9]{0,3})")
PAYS_IN_WORDS = {"even money": 2, "evens": 2, "push": 1, "loss": 0, "lose": 0, "loses": 0}
DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+")


class Machine(NamedTuple):
    """What a pay table is for."""

    deck: Deck
    draw: bool = True
    cards: int = FIVE

    def can_make(self, line: str) -> bool:
        return bool(takes(finals_of(self.deck, self.cards), line))


def line_named(name: object, machine: Machine) -> str:
    """The line that a name stands for, if the machine can make it."""
    line, deck = find_line(name), machine.deck
    if is_bare_pair(name) and not machine.draw:
        return PAIR
    if is_bare_pair(name):
        raise InputError(
            f"which pairs does '{name}' pay? Name the least, as in Jacks or Better; for every "
            "pair, write Twos or Better. For a game with no draw, pass --no-draw."
        )
    if line is None and (cause := unpriced_cause(str(name))):
        raise InputError(f"the line '{str(name)[:MAX_NAME]}' {cause}")
    if line is None:
        raise unknown("line", name, filter(machine.can_make, LINES))
    if is_five_wilds(str(name)) and len(deck.wild_cards) < FIVE:
        raise InputError(f"the {deck.name} deck has too few wild cards for the line '{name}'")
    if not machine.can_make(line):
        if machine.cards != FIVE and Machine(deck).can_make(line):
            raise InputError(f"no hand of {machine.cards} cards is at best {line}")
        others = [other.name for other in VIDEO_DECKS if Machine(other).can_make(line)]
        advice = (
            f" Name the game's deck (--deck, or `deck` in Python and SQL): {', '.join(others)}."
            * bool(others)
        )
        raise InputError(f"the {deck.name} deck has no line {line}.{advice}")
    return line


def as_listed(line: str, pays: Pays) -> str:
    """A pay table's own name for the royal flush, which has two."""
    royals = {ROYAL, NATURAL_ROYAL}
    return next(iter(royals & pays.keys()), line) if line in royals else line


def money_cause(text: str) -> str:
    return (
        f"the pay '{text}' looks like money, and a pay counts coins. Divide it by the coin's "
        "value: $1234.50 on a quarter machine is 4938 coins."
    )


def _number(text: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise InputError(f"the pay '{text[:MAX_DIGITS]}...' is longer than {MAX_DIGITS} characters")
    if odds := ODDS.fullmatch(text):
        return _number(re.sub(r",(?=[0-9]{3}\b)", "", odds[1])) / int(odds[2]) + 1
    if text.lower() in PAYS_IN_WORDS:
        return Fraction(PAYS_IN_WORDS[text.lower()])
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole, small = re.sub("[.,]", "", text), text.replace(",", ".")
        small = small.rstrip("0").rstrip(".") if small.endswith("0") else small + "0"
        raise InputError(f"the pay '{text}' is ambiguous; write {whole} or {small}")
    if DECIMAL_COMMA.fullmatch(text):
        return Fraction(text.replace(",", "."))
    if re.search("[$€£¥円]", text):
        raise InputError(money_cause(text))
    if not NUMBER.fullmatch(text):
        raise InputError(f"the pay '{text}' is not a number of 0 or more, like 25, 2.5 or 3 to 1")
    return Fraction(text)


def _exact_pay(pay: object) -> Fraction:
    """A float stands for the decimal that it prints as, so that 0.1 + 0.2 ties with 0.3."""
    if isinstance(pay, str):
        exact = _number(pay.strip())
    elif isinstance(pay, bool) or not isinstance(pay, Real | Decimal):
        raise InputError(f"a pay is a number, not {type(pay).__name__}")
    elif isinstance(pay, Rational):
        exact = Fraction(int(pay.numerator), int(pay.denominator))
    else:
        decimal = Decimal(str(pay))
        if not decimal.is_finite() or abs(decimal.adjusted()) > MAX_DIGITS:
            raise InputError(f"the pay {str(pay)[:MAX_DIGITS]} is not between 0 and {MAX_PAY:,}")
        exact = Fraction(decimal)
    if not 0 <= exact <= MAX_PAY:
        raise InputError(f"a pay is between 0 and {MAX_PAY:,}")
    if exact.denominator > 10**MAX_DIGITS:
        raise InputError(f"a pay has at most {MAX_DIGITS} decimals")
    return exact


def exact_share(name: str, share: object) -> Fraction:
    """Of 0.01 or of '1%'."""
    text = str(share).strip().replace(",", ".")
    number = text.removesuffix("%").rstrip()
    if len(text) > 2 * MAX_DIGITS or not NUMBER.fullmatch(number):
        raise InputError(f"{name} is '{text[:MAX_DIGITS]}'; write a share, like 0.01 or 1%")
    return Fraction(number) / (100 if number != text else 1)


def is_for_full_bet(pays: Pays) -> bool:
    """Whether these look like the machine's last column. A game's least pay is 1 or 2 a coin."""
    paid = [pay for pay in pays.values() if pay]
    return len(paid) >= FULL_BET and min(paid) in (FULL_BET, 2 * FULL_BET)


def exact_pays(rows: Iterable[tuple[str, object, object]], machine: Machine) -> dict[str, Fraction]:
    """A pay table from rows of place, name and pay. An error starts with its row's place."""
    pays: dict[str, Fraction] = {}
    is_natural = False
    for place, name, pay in rows:
        try:
            # Tables list what pays nothing under any name, and the lines of other decks' games.
            line = find_line(name)
            is_idle = (line and not machine.can_make(line)) or (machine.draw and is_bare_pair(name))
            is_idle = is_idle or (line == "four_deuces" and not machine.deck.wild_four)
            if is_idle and _exact_pay(pay) == 0:
                continue
            line = line_named(name, machine)
            is_natural |= line == ROYAL and says_natural(name)
            if line in pays:
                raise InputError(f"{line} is listed twice; keep one")
            if len(pays) == MAX_LINES:
                raise InputError(f"a pay table has at most {MAX_LINES} lines")
            pays[line] = _exact_pay(pay)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not pays:
        raise InputError("the pay table has no lines")
    if is_natural and machine.deck.wild_cards and WILD_ROYAL not in pays:
        return {NATURAL_ROYAL if line == ROYAL else line: pay for line, pay in pays.items()}
    return pays
