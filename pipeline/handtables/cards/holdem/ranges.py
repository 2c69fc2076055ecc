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
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e-\d+)?"
TERM = r"[^\s,;{}\[\]:@]+"
END = r"(?![^\s,;}\[])"
# A piece is a bracket, a weight for all that follows, or a term with any weight of its own.
PIECE = re.compile(
    rf"""\[(?P<slash>/?)\ ?(?P<bracket>{NUMBER}%?)?\ ?\]
    | (?P<heading>{NUMBER}%(?!:(?:{NUMBER}%|[01]?\.\d+|[01]){END})|{NUMBER}(?!:{NUMBER}%?{END})):
    | (?P<term>{TERM})(?:(?P<sign>[:@])(?P<weight>{NUMBER}%?)(?!{TERM}))?
    | (?P<stray>[^\s,;{{}}])""",
    re.VERBOSE | re.IGNORECASE,
)
TOP = re.compile(rf"(?:({NUMBER})%?-)?({NUMBER})%")
DECIMAL_COMMA = re.compile(
    rf"(?<!{TERM[:-1]}){TERM}(?::0|@0|@\d+(?=,\d+(?:, |$| )))(?:,\d+)(?!{TERM}|[:@])"
)
LOOSE_PERCENTAGE = re.compile(rf"(?<!{TERM[:-1]}){TERM} {NUMBER}%(?!:)")


class Range(NamedTuple):
    """`notes` say how a term was read, where a reader may want to know."""

    text: str
    weights: Weights
    notes: list[str]


def _tidy(text: str) -> str:
    text = " ".join(normalize("NFKC", text).replace("\ufeff", "").split())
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


def _terms(text: str) -> Iterator[tuple[str, float | None]]:
    """Each with its weight, where one is written."""
    pieces, heading, bracket, opened = list(PIECE.finditer(text)), None, None, None
    percents = (
        own["bracket"] or own["heading"] or (own["sign"] == "@" and own["weight"]) for own in pieces
    )
    shows_percent = any(float(own.rstrip("%")) > 1 for own in percents if own)
    for piece in pieces:
        if piece["term"] and piece["weight"]:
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
    return hands_of(term)


def read_range(text: str, order: Order) -> Range:
    """A written weight overrules the 1 of a term that has none."""
    require_text("a range", text)
    if len(text) > MAX_CHARACTERS:
        raise HandError(text, f"is longer than {MAX_CHARACTERS:,} characters")
    tidy, notes = _tidy(text), list[str]()
    if found := DECIMAL_COMMA.search(tidy):
        raise HandError(found[0], "may have a decimal comma; write a point, or a space after it")
    if found := LOOSE_PERCENTAGE.search(tidy):
        raise HandError(found[0], "may be a weight or the best hands; write AA:50% or AA, 50%")
    plain, given = list[int](), dict[int, float]()
    terms = [(tidy, None)] if known_hand(tidy) is not None else dict.fromkeys(_terms(tidy))
    for term, weight in terms:
        hands = _hands(term, order, notes)
        if weight is None:
            plain += hands
        elif any(given.setdefault(hand, weight) != weight for hand in hands):
            raise HandError(term, "gives a second weight to a hand; name each hand once")
    weights = np.zeros(len(HANDS))
    weights[plain], weights[list(given)] = 1, list(given.values())
    return Range(text, weights, notes)
