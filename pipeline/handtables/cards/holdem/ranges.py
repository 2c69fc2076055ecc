"""Reading a range as people paste it. Inside, a range is a weight for each of the 1,326 hands."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from handtables.cards.holdem.hands import HANDS, OF_CLASS, Weights, class_name
from handtables.cards.holdem.terms import CONNECTORS, hands_of, known_hand, written
from handtables.errors import HandError, require_text

# It gives the classes, best first.
Order = Callable[[], Sequence[str]]

MAX_CHARACTERS = 100_000
# Neither gives back what it has taken, so a long one is read once.
NUMBER = r"(?>(?:\d+\.?\d*|\.\d+)(?:e-\d+)?)"
IN_TERM = r"[^\s,;{}\[\]:@]"
TERM = rf"{IN_TERM}++"
END = r"(?![^\s,;}\[])"
# A piece is a bracket, a weight for all that follows, or a term with any weight of its own.
PIECE = re.compile(
    rf"""\[(?P<slash>/?)\ ?(?P<bracket>{NUMBER}%?)?\ ?\]
    | (?P<heading>{NUMBER}%(?!:(?:{NUMBER}%|[01]?\.\d+|[01]){END})|{NUMBER}(?!:{NUMBER}%?{END})):
    | (?P<term>{TERM})(?:(?P<sign>[:@])(?P<weight>{NUMBER}%?)(?!{IN_TERM}))?
    | (?P<stray>[^\s,;{{}}])""",
    re.VERBOSE | re.IGNORECASE,
)
TOP = re.compile(rf"(?:({NUMBER})%?-)?({NUMBER})%")
DECIMAL_COMMA = re.compile(
    rf"(?<!{IN_TERM}){TERM}(?::0|@0|@\d++(?=,\d++(?:, |$| ))),\d++(?!{IN_TERM}|[:@])"
)
LOOSE_PERCENTAGE = re.compile(rf"(?<!{IN_TERM}){TERM} {NUMBER}%(?!:)")
QUOTES = re.compile("[\"'`‘’“”„\ufeff]")
# Brackets round the whole text, as a program prints a list.
LIST = re.compile(rf"\[(?! ?/| ?{NUMBER}%? ?\])([^\[\]]*+)\]")
NOT = "!"
# A percentage is surely a list's size within the first share of it, and may be within the second.
FITS, MAY_FIT = 0.05, 0.1

# With its weight, where one is written.
Term = tuple[str, float | None]


class Range(NamedTuple):
    """`notes` say how a term was read, where a reader may want to know."""

    text: str
    weights: Weights
    notes: list[str]


def _tidy(text: str) -> str:
    if group := re.search(rf"{NOT} ?{QUOTES.pattern}[^,; \"'”’]*+[,; ]", text):
        raise HandError(group[0], f"leaves out a group; write {NOT} before each of its terms")
    text = " ".join(QUOTES.sub(" ", normalize("NFKC", text)).split())
    if listed := LIST.fullmatch(text):
        text = listed[1].strip()
    text = re.sub(f"{NOT} ?", f",{NOT}", text)
    text = re.sub(r" ?([-:@]) ?", r"\1", re.sub("[–—−]", "-", text))
    text = re.sub(r" (?=[+%])", "", text)
    text = re.sub(rf"(?i)\btop ?(?=(?:{NUMBER}%?-)?{NUMBER}%)", ",", text)
    return re.sub(r"(?i)\bany (?:two|2)\b(?: cards)?", "any", text)


def _weight(piece: str, number: str, is_percent: bool, shows_percent: bool) -> float:
    """`is_percent` tells this form's usual unit, and `shows_percent` that the range uses it."""
    value, has_sign = float(number.rstrip("%")), number.endswith("%")
    if not has_sign and is_percent and 0 < value <= 1 and not shows_percent:
        cause = f"may mean {value:g}% or {100 * value:g}%; write the one that you mean, with its %"
        raise HandError(piece, cause)
    if not has_sign and not is_percent and value > 1:
        heading = f", or {piece.replace(':', '%: ')} for a weight in front" * piece[:2].isdigit()
        raise HandError(piece, f"has a weight above 1; for {number}%, write it with the %{heading}")
    if value > 100:
        raise HandError(piece, "has a weight above 100%")
    return value / 100 if has_sign or is_percent else value


def _terms(text: str) -> Iterator[Term]:
    pieces, heading, bracket, opened = list(PIECE.finditer(text)), None, None, None
    percents = (
        own["bracket"] or own["heading"] or (own["sign"] == "@" and own["weight"]) for own in pieces
    )
    shows_percent = any(float(own.rstrip("%")) > 1 for own in percents if own)
    for piece in pieces:
        if piece["term"] and piece["weight"]:
            if piece["term"].startswith(NOT):
                raise HandError(piece[0], f"has both {NOT} and a weight; write only one of them")
            yield (
                piece["term"],
                _weight(piece[0], piece["weight"], piece["sign"] == "@", shows_percent),
            )
        elif piece["term"]:
            yield piece["term"], heading if bracket is None else bracket
        elif piece["heading"]:
            heading = _weight(piece[0], piece["heading"], True, shows_percent)
        elif piece["slash"] and bracket is not None and piece["bracket"] in (None, opened):
            bracket = None
        elif piece["bracket"] and not piece["slash"] and bracket is None:
            bracket, opened = (
                _weight(piece[0], piece["bracket"], True, shows_percent),
                piece["bracket"],
            )
        else:
            near = text[max(piece.start() - 8, 0) : piece.end() + 8]
            raise HandError(
                near, f"has a stray '{piece[0]}'; write weights like AA:0.5 or [50]AA[/50]"
            )
    if bracket is not None:
        raise HandError(text, "has a weight in brackets that is not closed, as in [50]AA[/50]")


def _top(term: str, shares: Sequence[float], order: Order) -> list[str]:
    """Whole classes, cut where their number of hands is nearest."""
    if not shares[0] <= shares[1] <= 100:
        raise HandError(term, "is no share of the hands; write it like 15% or 10%-25%")
    sizes = np.array([0, *accumulate(len(OF_CLASS[name]) for name in order())])
    first, last = (abs(sizes - len(HANDS) * share / 100).argmin() for share in shares)
    return list(order()[first : max(last, shares[1] > 0)])


def _hands(term: str, order: Order, notes: list[str]) -> Sequence[int]:
    if top := TOP.fullmatch(term):
        classes = _top(term, [float(share or 0) for share in top.groups()], order)
        notes.append(f"{term} is {written(classes) or 'no hand'}.")
        return [hand for name in classes for hand in OF_CLASS[name]]
    if (above := CONNECTORS.get(term.upper().replace("10", "T"))) is not None:
        taken = " and ".join(dict.fromkeys(class_name(HANDS[hand]) for hand in hands_of(term)))
        notes.append(
            f"{term} is {taken} alone, since + raises only the lower card. "
            f"For the connectors above it, write {term[:-1]}-{above}."
        )
    if re.fullmatch(r"(?i)[^A]0?x[so]?\+", term):
        notes.append(f"{term} is {written({class_name(HANDS[hand]) for hand in hands_of(term)})}.")
    return hands_of(term)


def _range(text: str, terms: Sequence[Term], order: Order) -> Range:
    """A written weight overrules the 1 of a term that has none, and ! overrules both."""
    plain, given, left_out, taken_back = set[int](), dict[int, float](), set[int](), set[int]()
    notes: list[str] = []
    for term, weight in terms:
        hands = _hands(term.removeprefix(NOT) or term, order, notes)
        if term.startswith(NOT):
            left_out.update(hands)
            taken_back.update(hand for hand in hands if hand in plain or hand in given)
        elif not taken_back.isdisjoint(hands):
            raise HandError(
                term, f"names again a hand that {NOT} took out; put it before the {NOT}"
            )
        elif weight is None:
            plain.update(hands)
        elif any(given.setdefault(hand, weight) != weight for hand in hands):
            raise HandError(term, "gives a second weight to a hand; name each hand once")
    weights = np.zeros(len(HANDS))
    weights[list(plain)], weights[list(given)] = 1, list(given.values())
    weights[list(left_out)] = 0
    return Range(text, weights, notes)


def _with_percentage(text: str, terms: Sequence[Term], order: Order, is_first: bool) -> Range:
    """Range tools print a list's size in front of it. Any other percentage adds the best hands."""
    percentage, listed = (terms[0][0], terms[1:]) if is_first else (terms[-1][0], terms[:-1])
    alone, union = _range(text, listed, order), _range(text, terms, order)
    size = 100 * alone.weights.sum() / len(HANDS)
    gap, decimals = abs(float(percentage[:-1]) - size), len(percentage[:-1].partition(".")[2])
    # Tools round or cut the last digit. A small whole number may be near by chance.
    fits = gap < 0.1**decimals if decimals else gap <= min(0.5, FITS * size)
    if is_first and fits:
        alone.notes.insert(0, f"{percentage} is the size of the list after it, and adds no hand.")
        return alone
    may_fit = gap <= max(MAY_FIT * size, 0.1**decimals / 2) if is_first else fits and decimals
    if may_fit and (alone.weights != union.weights).any():
        cause = (
            f"may be the size of the list beside it, which is {size:.1f}%, or add the best hands; "
            f"remove it, or to add them write 0%-{percentage}"
        )
        raise HandError(percentage, cause)
    if is_first:
        union.notes.append(f"The list after {percentage} is {size:.1f}%, and the range is both.")
    return union


def read_range(text: str, order: Order) -> Range:
    require_text("a range", text)
    if len(text) > MAX_CHARACTERS:
        raise HandError(text, f"is longer than {MAX_CHARACTERS:,} characters")
    tidy = _tidy(text)
    if found := DECIMAL_COMMA.search(tidy):
        raise HandError(found[0], "may have a decimal comma; write a point, or a space after it")
    if found := LOOSE_PERCENTAGE.search(tidy):
        raise HandError(found[0], "may be a weight or the best hands; write AA:50% or AA, 50%")
    terms: list[Term] = [(tidy, None)]
    if known_hand(tidy) is None:
        terms = list(dict.fromkeys(_terms(tidy)))
    added = [term for term in terms if not term[0].startswith(NOT)]
    if terms and not added:
        raise HandError(
            text, f"only takes hands out; say from what, as in random,{terms[0][0]:.20}"
        )
    tops = [term for term in added if TOP.fullmatch(term[0])]
    if len(tops) == 1 < len(added) and tops[0] in (terms[0], terms[-1]):
        percentage, weight = tops[0]
        if weight is None and "-" not in percentage:
            return _with_percentage(text, terms, order, tops[0] == terms[0])
    return _range(text, terms, order)
