"""A chart's lines in players' words."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from handtables.cards.decks import ACE, FIVE, RANK_PLURALS, RANK_WORDS, RANKS, TEN, Deck
from handtables.cards.video.rank_lines import ANY, Ranks
from handtables.cards.video.strategy.kinds import Family, Kind

EVERY_COUNT = range(FIVE + 1)
TO_STRAIGHTS = (Family.STRAIGHT, Family.STRAIGHT_FLUSH)


class Phrase(NamedTuple):
    """Words for some of the kinds of one shape."""

    name: str
    detail: str = ""
    # The ranks of which a kind's highest card must be one.
    tops: Collection[int] | None = None
    ranks: tuple[int, ...] | None = None
    gaps: range = EVERY_COUNT
    highs: range = EVERY_COUNT
    # The holds that it leaves out by name.
    but: tuple[tuple[int, ...], ...] = ()
    # Whether it lists cards, as several may in one pair of brackets.
    is_listed: bool = False

    def takes(self, kind: Kind) -> bool:
        has_ranks = self.ranks in (None, kind.ranks) and kind.ranks not in self.but
        has_top = self.tops is None or not kind.ranks or kind.ranks[0] in self.tops
        return has_ranks and has_top and kind.gaps in self.gaps and kind.highs in self.highs

    @property
    def words(self) -> str:
        """What stands in its brackets."""
        but = f"not {', '.join(map(_spelled, self.but))}" * bool(self.but)
        return "; ".join(filter(None, (self.detail, but)))


# The phrases of one line of a chart, each with the shape that it is about.
Wording = list[tuple[Kind, Phrase]]

OF_A_KIND = {2: "pair", 3: "three of a kind", 4: "four of a kind", 5: "five of a kind"}


def line_words(line: str) -> str:
    """Of `four_2_4_with_a_4`, "four 2-4 with A-4"."""
    words = [word.upper() if len(word) == 1 else word for word in line.split("_")]
    text = words[0]
    for before, word in pairwise(words):
        text += ("-" if not before.islower() and not word.islower() else " ") + word
    return text.replace("of A kind", "of a kind")


def section_words(deck: Deck, counts: Collection[int]) -> str:
    names = [RANK_PLURALS[deck.wild_rank].removesuffix("s")] if deck.wild_rank is not None else []
    names += ["joker"] * bool(deck.jokers)
    return ", ".join(map(_some, counts, names))


def _some(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"


def _by_rank(name: str, ranks: tuple[str, ...]) -> Iterator[Phrase]:
    yield Phrase(name)
    for length in range(ACE):
        for low in range(ACE + 1 - length):
            ends = dict.fromkeys((ranks[low], ranks[low + length]))
            yield Phrase(name, " to ".join(ends), range(low, low + length + 1), is_listed=True)


def _high_or_low(name: str, high: Ranks) -> Iterator[Phrase]:
    if high:
        yield Phrase(name.format("high"), tops=high)
        yield Phrase(name.format("low"), tops=ANY - high)


def _spelled(ranks: tuple[int, ...]) -> str:
    """As printed cards do: KQJ, but A23."""
    is_low = ranks[ranks[0] == ACE] < TEN
    rising = sorted(ranks, key=lambda rank: (rank + 1) % len(RANKS))
    return "".join(RANKS[rank] for rank in (rising if is_low else ranks))


def _listed(name: str, kinds: Collection[Kind]) -> Iterator[Phrase]:
    for ranks in sorted({kind.ranks for kind in kinds if kind.ranks}, reverse=True):
        yield Phrase(name, _spelled(ranks), ranks=ranks, is_listed=True)


def _by_cards(name: str, high_name: str, kinds: Collection[Kind]) -> Iterator[Phrase]:
    yield from _listed(name, kinds)
    yield Phrase(high_name, highs=range(max(kind.size for kind in kinds), FIVE))


def _counts(noun: str, better: str) -> Iterator[tuple[str, range]]:
    """Any number, exact ones, and those that are at least as good as one."""
    yield "", EVERY_COUNT
    for count in range(FIVE):
        yield _some(count, noun), range(count, count + 1)
    for count in range(1, FIVE):
        span = range(count, FIVE) if better == "at least" else range(count + 1)
        yield f"{better} {_some(count, noun)}", span


def _by_gaps(name: str) -> list[Phrase]:
    phrases = (
        Phrase(name, " and ".join(filter(None, (gap_text, high_text))), gaps=gaps, highs=highs)
        for high_text, highs in _counts("high card", "at least")
        for gap_text, gaps in _counts("gap", "at most")
    )
    return sorted(phrases, key=lambda phrase: len(phrase.detail.split()))


def _phrases(shape: Kind, kinds: Collection[Kind], high: Ranks) -> Iterator[Phrase]:
    """The plainer first."""
    family, size = shape.family, shape.size
    wild = "the wild card" + "s" * (shape.wilds > 1)
    beside = f"{wild} and " * bool(shape.wilds)
    draw = f"{size} to a {family.name.lower().replace('_', ' ')}"
    match family:
        case Family.PAT:
            yield Phrase(line_words(shape.name))
        case Family.KICKER:
            yield Phrase(line_words(shape.name).replace("four", "three", 1))
        case Family.TWO_PAIR:
            yield Phrase("two pair")
        case Family.OF_A_KIND:
            yield from _high_or_low("{} pair", high) if size == 2 else ()
            yield from _by_rank(OF_A_KIND[size], RANK_PLURALS)
        case Family.ROYAL_FLUSH:
            yield Phrase(draw)
            yield from _by_cards(draw, f"{size} suited high cards", kinds)
            yield Phrase(draw, "no ace", range(ACE))
        case Family.UNSUITED:
            cards = f"{beside}{size - shape.wilds} unsuited"
            yield from _by_cards(f"{cards} cards", f"{cards} high cards", kinds)
            yield Phrase(f"{cards} cards", "10 to A")
        case Family.ONE_CARD:
            yield from _high_or_low(beside + "one {} card", high)
            yield from _by_rank(beside + "one card", RANK_WORDS)
        case Family.NOTHING:
            yield Phrase(f"{wild} alone" if shape.wilds else "nothing: draw five")
        case _:
            if (family, size, shape.wilds) == (Family.STRAIGHT, FIVE - 1, 0):
                yield Phrase("4 to an open straight", tops=range(ACE), gaps=range(1))
            yield from _by_gaps(draw)
            yield from _listed(draw, kinds)


def _avoiding(phrase: Phrase, rivals: Collection[Kind]) -> Phrase | None:
    """The phrase with its exceptions, if those have names."""
    taken = [kind for kind in rivals if phrase.takes(kind)]
    if not all(kind.family in TO_STRAIGHTS and kind.ranks for kind in taken):
        return None
    return phrase._replace(but=tuple(sorted((kind.ranks for kind in taken), reverse=True)))


def _covering(shape: Kind, left: set[Kind], rivals: Collection[Kind], high: Ranks) -> list[Phrase]:
    def merit(phrase: Phrase) -> tuple[int, int]:
        """Each hold that must be named is one more thing to learn."""
        taken = [kind for kind in left if phrase.takes(kind)]
        plain = sum(not kind.ranks for kind in taken)
        return (plain, len(taken) - len(phrase.but)) if taken else (-1, 0)

    phrases, found = (
        [*filter(None, (_avoiding(p, rivals) for p in _phrases(shape, left, high)))],
        [],
    )
    while left:
        found.append(max(phrases, key=merit))
        left = {kind for kind in left if not found[-1].takes(kind)}
    return found


def wordings(played: Collection[Kind], barred: Collection[Kind], high: Ranks) -> list[Wording]:
    """Lines that take in every kind played and none that is barred.

    A name has one condition or one list of cards in a line; a further one starts the next line.
    """
    lines: list[Wording] = []
    for shape in dict.fromkeys(kind.shape for kind in played):
        left, rivals = ([kind for kind in own if kind.shape == shape] for own in (played, barred))
        places: dict[str, dict[object, int]] = {}
        for phrase in _covering(shape, set(left), rivals, high):
            own = places.setdefault(phrase.name, {})
            at = own.setdefault(phrase.is_listed or phrase.words, len(own))
            lines += [[]] if at == len(lines) else []
            lines[at].append((shape, phrase))
    return lines


def text_of(line: Wording) -> str:
    details: dict[str, list[str]] = {}
    for _, phrase in line:
        details.setdefault(phrase.name, []).append(phrase.words)
    return ", ".join(
        f"{name} ({', '.join(found)})" if all(found) else name for name, found in details.items()
    )
