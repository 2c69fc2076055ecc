"""The lines of a pay table that depend on ranks, and the one name of each."""

from dataclasses import dataclass
from itertools import groupby

from handtables.cards.decks import ACE, DEUCE, JACK, KING, RANK_PLURALS, RANK_WORDS, RANKS

Ranks = frozenset[int]

ANY = frozenset(range(len(RANKS)))
LOW = frozenset(range(JACK))
SIZE_WORDS = {2: "pair_of", 3: "three", 4: "four", 5: "five"}


def runs(ranks: Ranks) -> list[list[int]]:
    """Neighbouring ranks together. An ace with no king comes first, below the deuce."""
    ladder = [ACE, *range(ACE)] if KING not in ranks else list(range(len(RANKS)))
    return [list(run) for is_in, run in groupby(ladder, ranks.__contains__) if is_in]


def _spelled(ranks: Ranks, words: tuple[str, ...]) -> str:
    def short(rank: int) -> str:
        return RANKS[rank].lower().replace("t", "10")

    return "_and_".join(
        f"{short(run[0])}_{short(run[-1])}" if run[1:] else words[run[0]] for run in runs(ranks)
    )


@dataclass(frozen=True)
class RankLine:
    """So many of a kind, of these ranks. Only four of a kind has kickers."""

    size: int
    ranks: Ranks = ANY
    kickers: Ranks = ANY
    # Whether the hand must hold a wild card or must not; None takes both.
    wild: bool | None = None

    def within(self, other: "RankLine") -> bool:
        is_narrower = self.ranks <= other.ranks and self.kickers <= other.kickers
        return is_narrower and other.wild in (None, self.wild)

    @property
    def name(self) -> str:
        if self in OWN_NAMES:
            return OWN_NAMES[self]
        least = min(self.ranks)
        if self.size == 2 and least < ACE and self.ranks == frozenset(range(least, ACE + 1)):
            name = f"{RANK_PLURALS[least]}_or_better"
        else:
            ranks = "of_a_kind" if self.ranks == ANY else _spelled(self.ranks, RANK_PLURALS)
            name = f"{SIZE_WORDS[self.size]}_{ranks}"
        if self.kickers != ANY:
            name += f"_with_{_spelled(self.kickers, RANK_WORDS)}"
        return {None: "", False: "natural_", True: "wild_"}[self.wild] + name


FIVE_WILDS = RankLine(4, frozenset([DEUCE]), wild=True)
OWN_NAMES = {
    FIVE_WILDS: "four_deuces_with_joker",
    RankLine(2, LOW, wild=False): "low_pair",
    RankLine(2, LOW, wild=True): "joker_anything",
}
