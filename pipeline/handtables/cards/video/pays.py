"""Pay tables as people write them, made exact."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from handtables.cards.video.lines import LINES, OUTCOMES, paying_line, paying_lines
from handtables.errors import InputError
from handtables.support.names import unknown

Pays = Mapping[str, Fraction]

MAX_PAY = 10**9
MAX_DIGITS = 30
MAX_NAME = 100

NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?|[0-9]+/0*[1-9][0-9]*")
# 1,000 and 1.000 are a thousand in one country and one in another.
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+")

# Words that mean the same in a line's name. Those of "" mean nothing.
SAME_WORDS = {
    "2": "two twos deuces 2s",
    "3": "three threes 3s",
    "4": "four fours 4s",
    "5": "five fives 5s",
    "j": "jacks",
    "k": "king kings ks",
    "a": "ace aces",
    "pair": "pairs",
    "with": "w",
    "joker": "jokers",
    "no": "without",
    "": "thru through to any kicker or",
}
WORDS = {word: plain for plain, words in SAME_WORDS.items() for word in words.split()}
OTHER_NAMES = {
    "royal_flush": (
        "royal",
        "natural royal",
        "natural royal flush",
        "royal flush natural",
        "royal flush no deuces",
        "royal flush no joker",
    ),
    "wild_royal_flush": (
        "wild royal",
        "joker royal",
        "royal flush wild",
        "deuces royal",
        "deuces royal flush",
        "joker royal flush",
        "royal with deuces",
        "royal with joker",
        "royal flush with wild",
        "royal flush with deuces",
        "royal flush with joker",
    ),
    "four_aces_with_2_4": ("four aces with 2 3 4", "four aces 2 4"),
    "four_2_4_with_a_4": ("four 2 3 4 with a 2 3 4", "four 2 4 a 4"),
    "four_2_4": ("four 2 3 4",),
    "four_of_a_kind": ("quads",),
    "three_of_a_kind": ("trips",),
    "kings_or_better": ("pair of kings or better",),
    "jacks_or_better": ("pair of jacks or better",),
    "nothing": (
        "all other",
        "all others",
        "other",
        "non paying",
        "non winner",
        "no win",
        "no pay",
        "loser",
        "loss",
    ),
}


def _letters(name: str) -> str:
    """What stays of a line's name however it is typed."""
    text = re.sub(r"['’]s\b", "", name.lower()).replace("w/o", "no ")
    words = re.findall(r"[^\W_]+", re.sub(r"\+\s*$", " or better", text))
    return "".join(WORDS.get(word, word) for word in words)


KNOWN_NAMES = {
    _letters(name): line for line in LINES for name in (line, *OTHER_NAMES.get(line, ()))
}


def find_line(name: object) -> str | None:
    is_name = isinstance(name, str) and len(name) <= MAX_NAME
    return KNOWN_NAMES.get(_letters(str(name))) if is_name else None


def is_bare_pair(name: object) -> bool:
    return isinstance(name, str) and _letters(name[:MAX_NAME]) in (
        "pair",
        "onepair",
        "1pair",
        "apair",
    )


def _line_named(name: object, deck: str, lines: Collection[str]) -> str:
    """The line that a name stands for, among the `lines` of a deck."""
    line = find_line(name)
    if is_bare_pair(name):
        raise InputError(
            f"which pairs does '{name}' pay? Write Jacks or Better, or Kings or Better; for every "
            "pair, write Jacks or Better and Low Pair."
        )
    if line is None:
        raise unknown("line", name, lines)
    if line not in lines:
        raise InputError(
            f"the {deck} deck has no line {line}. Name the game's deck (--deck), or choose from: "
            f"{', '.join(lines)}."
        )
    return line


def money_cause(text: str) -> str:
    return (
        f"the pay '{text}' looks like money, and a pay counts coins. Divide it by the coin's "
        "value: $1234.50 on a quarter machine is 4938 coins."
    )


def _number(text: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise InputError(f"the pay '{text[:MAX_DIGITS]}...' is longer than {MAX_DIGITS} characters")
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole, small = re.sub("[.,]", "", text), text.replace(",", ".")
        small = small.rstrip("0").rstrip(".") if small.endswith("0") else small + "0"
        raise InputError(f"the pay '{text}' is ambiguous; write {whole} or {small}")
    if DECIMAL_COMMA.fullmatch(text):
        return Fraction(text.replace(",", "."))
    if re.search("[$€£¥円]", text):
        raise InputError(money_cause(text))
    if not NUMBER.fullmatch(text):
        raise InputError(f"the pay '{text}' is not a number of 0 or more, like 25, 2.5 or 4000/3")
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


def exact_pays(
    rows: Iterable[tuple[str, object, object]], deck: str, lines: Collection[str]
) -> dict[str, Fraction]:
    """A pay table from rows of place, name and pay. An error starts with its row's place."""
    pays = {}
    for place, name, pay in rows:
        try:
            # Tables list what pays nothing under any name, and for hands that cannot occur.
            is_idle = is_bare_pair(name) or find_line(name) not in (None, *lines)
            if is_idle and _exact_pay(pay) == 0:
                continue
            line = _line_named(name, deck, lines)
            if line in pays:
                raise InputError(f"{line} is listed twice; keep one")
            pays[line] = _exact_pay(pay)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not pays:
        raise InputError("the pay table has no lines")
    return pays


def _kind(outcome: str) -> str:
    """The widest line that a pay table would print for an outcome."""
    return [line for line in paying_lines(outcome) if line != "nothing"][-1]


def outcome_pay(outcome: str, pays: Pays) -> Fraction:
    return pays.get(paying_line(outcome, pays), Fraction(0))


def gaps(pays: Pays, lines: Collection[str]) -> Iterator[str]:
    """Where a line that is left out makes a hand pay less than a worse one."""
    outcomes = [outcome for outcome in OUTCOMES if outcome in lines]
    # Where the deck splits four of a kind, that line has no hands of its own.
    outcomes = [o for o in outcomes if o != "four_of_a_kind" or "four_5_k" not in lines]
    short = {}
    for place, outcome in enumerate(outcomes):
        worse = [other for other in outcomes[place:] if _kind(other) != _kind(outcome)]
        rival = max(worse, key=lambda other: outcome_pay(other, pays), default=outcome)
        if outcome not in pays and outcome_pay(outcome, pays) < outcome_pay(rival, pays):
            short[outcome] = rival
    named = set()
    for outcome, rival in short.items():
        # The widest line that is missing and would pay only hands that fall short.
        line = [
            line
            for line in paying_lines(outcome)
            if line not in pays and all(o in short for o in outcomes if line in paying_lines(o))
        ] or [outcome]
        if line[-1] not in named:
            named.add(line[-1])
            yield (
                f"the pay table has no line {line[-1]}, so that hand pays "
                f"{outcome_pay(outcome, pays)} while {paying_line(rival, pays)} pays "
                f"{outcome_pay(rival, pays)}. Add {line[-1]}, with a pay of 0 if that is meant."
            )
