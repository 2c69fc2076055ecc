"""One term of a range, such as QQ+ or A5s-A2s, and the shortest terms for some classes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from handtables.cards.decks import ACE, CARD_NAMES, KING, RANKS, SEVEN, STANDARD
from handtables.cards.holdem.hands import HANDS, HOLE_CARDS, OF_CLASS, PLACES
from handtables.cards.text.parsing import parse_cards
from handtables.errors import HandError

EVERY_HAND = ("RANDOM", "ANY", "XX")
CLASS = re.compile(f"([{RANKS}])([{RANKS}X])([SO]?)")
LONGEST_HAND = 16
# Other tools let + raise both cards of these. Each has the last connector of its kind. With a gap
# it is only the low ones, since everyone reads QTs+ as we do.
CONNECTORS = {
    f"{RANKS[low + apart]}{RANKS[low]}{suits}+".upper(): f"A{RANKS[ACE - apart]}{suits}"
    for apart, lows in ((1, range(KING)), (2, range(SEVEN)))
    for low in lows
    for suits in ("s", "o", "")
}

# The higher rank, the lower or None for any, and the suits: s, o, neither, or one for each card.
End = tuple[int, int | None, str]


def known_hand(text: str) -> tuple[int, int] | None:
    """Two cards, the higher first."""
    with suppress(HandError):
        if len(text) <= LONGEST_HAND:
            low, high = sorted(parse_cards(text, STANDARD, range(HOLE_CARDS, HOLE_CARDS + 1)))
            return high, low
    return None


def _end(text: str) -> End | None:
    if found := CLASS.fullmatch(text.upper().replace("10", "T")):
        ranks = sorted((RANKS.index(own) for own in found.groups()[:2] if own != "X"), reverse=True)
        return ranks[0], ranks[1] if ranks[1:] else None, found[3].lower()
    if cards := known_hand(text):
        high, low = (CARD_NAMES[card] for card in cards)
        return RANKS.index(high[0]), RANKS.index(low[0]), high[1] + low[1]
    return None


def _between(one: End, other: End) -> list[tuple[int, int]]:
    """Either both ranks move together, or the lower one alone, or the higher one beside an x."""
    (high, low, suits), (last_high, last_low, last_suits) = one, other
    if suits != last_suits:
        return []
    if low is None or last_low is None:
        highs = range(min(high, last_high), max(high, last_high) + 1) if low == last_low else ()
        return [(higher, lower) for higher in highs for lower in range(higher)]
    lows = range(min(low, last_low), max(low, last_low) + 1)
    if high - low == last_high - last_low:
        return [(own + high - low, own) for own in lows]
    return [(high, own) for own in lows] if high == last_high > lows[-1] else []


def _ranks(first: End, last: End | None, is_open: bool) -> list[tuple[int, int]]:
    high, low, suits = first
    if last:
        return _between(first, last)
    if low is None:
        return _between(first, (ACE, None, suits) if is_open else first)
    top = (ACE, ACE, suits) if high == low else (high, high - 1, suits)
    return _between(first, top if is_open else first)


def _places(high: int, low: int, suits: str) -> Sequence[int]:
    if len(suits) == HOLE_CARDS:
        names = RANKS[high] + suits[0], RANKS[low] + suits[1]
        return [PLACES[CARD_NAMES.index(names[0]), CARD_NAMES.index(names[1])]]
    names_of = (RANKS[high] + RANKS[low] + own for own in ([suits] if suits else ["", "s", "o"]))
    return [hand for name in names_of for hand in OF_CLASS.get(name, ())]


@lru_cache(maxsize=4096)
def hands_of(term: str) -> Sequence[int]:
    """Places in `HANDS`."""
    if term.upper() in EVERY_HAND:
        return range(len(HANDS))
    is_open = term.endswith("+")
    first, *others = map(_end, [term[:-1]] if is_open else term.split("-", 1))
    if first and all(others):
        ranks = _ranks(first, others[0] if others else None, is_open)
        if found := [hand for own in ranks for hand in _places(*own, first[2])]:
            return tuple(found)
    cause = (
        "is no hand or range; write terms like QQ+, AKs, A5s-A2s, AsKd or 15%, with commas between"
    )
    raise HandError(term, cause)


def _spans(row: Sequence[str], classes: Collection[str]) -> Iterator[str]:
    """`row` goes from the best class of its kind down."""
    for is_in, alike in groupby(row, classes.__contains__):
        first, *rest = alike
        if is_in:
            yield (
                first if not rest else f"{rest[-1]}+" if first == row[0] else f"{first}-{rest[-1]}"
            )


def written(classes: Collection[str]) -> str:
    falling = RANKS[::-1]
    rows = [[rank + rank for rank in falling]]
    for suits in "so":
        rows += [[high + low + suits for low in falling[at:]] for at, high in enumerate(falling, 1)]
    return ", ".join(span for row in rows for span in _spans(row, set(classes)))


def written_with_shares(shares: Mapping[str, float]) -> str:
    """To the nearest hundredth."""
    rounded = {name: round(share, 2) for name, share in shares.items()}
    mixed = (f"{name}:{share:g}" for name, share in rounded.items() if 0 < share < 1)
    return ", ".join(filter(None, [written([k for k in rounded if rounded[k] == 1]), *mixed]))
