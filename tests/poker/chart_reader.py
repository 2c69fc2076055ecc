"""A player who knows only a strategy chart's words, and shares no code with the product."""

import re
from collections import Counter
from itertools import combinations

from tests.cards import oracle
from tests.cards.oracle import RANKS

STRAIGHTS = [set(("A" + RANKS)[low : low + 5]) for low in range(10)]
RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace"
WORDS = RANK_WORDS.split()
RANK_OF = {"deuces": 0, "sixes": 4} | {w + s: r for r, w in enumerate(WORDS) for s in ("", "s")}
OF_A_KIND = {"pair": 2, "three of a kind": 3, "four of a kind": 4, "five of a kind": 5}
KICKERS = {"aces with 2-4": ("A", "234"), "2-4 with A-4": ("234", "A234")}


class Hold:
    def __init__(self, cards, deck, high):
        self.cards, self.deck, self.size = cards, deck, len(cards)
        natural = [card for card in cards if not oracle.is_wild(card, deck)]
        self.ranks = "".join(sorted((c[0] for c in natural), key=RANKS.index, reverse=True))
        self.wilds, self.kinds = self.size - len(natural), Counter(self.ranks)
        self.suited = len({card[1] for card in natural}) == 1
        self.highs = sum(rank in high for rank in self.kinds)
        self.straights = [s for s in STRAIGHTS if s >= set(self.ranks)]
        open_ones = [s for s in self.straights if oracle.WILD_RANKS.get(deck) not in s]
        self.gaps = 6 - len(natural) - len(open_ones)

    def is_draw(self, goal):
        royal = set(self.ranks) <= set("TJQKA")
        goals = {
            "royal flush": self.suited and royal,
            "straight flush": self.suited and self.straights,
            "flush": self.suited,
            "straight": self.straights,
            "open straight": self.straights and not self.gaps,
            "suited": self.suited,
            "unsuited": royal and not self.suited,
        }
        return len(self.kinds) == len(self.ranks) > 1 and goals[goal]

    def is_a(self, name):
        if found := re.fullmatch(r"(\d) to an? (.*)", name):
            return self.size == int(found[1]) and self.is_draw(found[2])
        name = re.sub("^the wild cards? and ", "", name)
        if found := re.fullmatch(r"(\d) (\w+) (high )?cards", name):
            count = int(found[1]) - self.wilds * (found[2] == "suited")
            is_high = not found[3] or self.highs == len(self.ranks)
            return len(self.ranks) == count and self.is_draw(found[2]) and is_high
        if found := re.fullmatch(r"(one )?(high |low )?(card|pair)", name):
            if found[2] and (found[2] == "high ") != bool(self.highs):
                return False
            return len(self.kinds) == 1 and len(self.ranks) == (1 if found[1] else 2 - self.wilds)
        if name in OF_A_KIND:
            return len(self.kinds) == 1 < len(self.ranks) and self.size == OF_A_KIND[name]
        if name.split(" ", 1)[-1] in KICKERS:
            count, kind = name.split(" ", 1)
            (most, kickers), shape = KICKERS[kind], self.kinds.most_common()
            is_shaped = [n for _, n in shape] == [WORDS.index(count) + 2, 1]
            return is_shaped and shape[0][0] in most and shape[1][0] in kickers
        if name == "two pair":
            return [*self.kinds.values()] == [2, 2]
        if name == "nothing: draw five" or name.endswith(" alone"):
            return not self.ranks
        assert name.replace(" ", "_") in oracle.order(self.deck), name
        return self.size == 5 and oracle.category(self.cards, self.deck) == name.replace(" ", "_")

    def has(self, detail):
        if found := re.fullmatch(r"(at least |at most )?(\d|no) (gap|high card)s?", detail):
            own = self.gaps if found[3] == "gap" else self.highs
            over = own - int(found[2].replace("no", "0"))
            return {"at least ": over >= 0, "at most ": over <= 0, None: over == 0}[found[1]]
        if detail in ("no ace", "10 to A"):
            return detail == "10 to A" or "A" not in self.ranks
        if re.fullmatch(f"[{RANKS}]+", detail):
            return detail == self.ranks
        ends = [RANK_OF[word] for word in detail.split(" to ")]
        return ends[0] <= RANKS.index(self.ranks[0]) <= ends[-1]

    def preference(self, line):
        gaps = self.gaps if "straight" in line else 0
        # Kickers of one line are worth the same.
        highs = 0 if " with " in line else self.highs
        return -self.size, gaps, -highs, [*map(RANKS.index, self.ranks)]

    def fits(self, line):
        for name, details in re.findall(r"([^,(]+)(?: \((.*?)\))?(?:, |$)", line):
            choices = [one.split(" and ") for one in re.split(", (?:or )?", details) if one]
            if self.is_a(name) and (not choices or any(all(map(self.has, c)) for c in choices)):
                return True
        return False


def playable(chart, deal, deck):
    """The holds that fit the first line that any fits, and that the chart's rule prefers."""
    high = next((rule[19:] for rule in chart.rules if rule.startswith("The high cards")), "")
    wilds = sum(oracle.is_wild(card, deck) for card in deal)
    holds = [Hold(cards, deck, high) for size in range(6) for cards in combinations(deal, size)]
    for section, line in chart.lines.select("dealt", "hold").rows():
        if section and int(section.split()[0].replace("no", "0")) != wilds:
            continue
        words = line.removesuffix(", with no wild card")
        if fits := [h for h in holds if h.wilds == wilds * (words == line) and h.fits(words)]:
            best = min(hold.preference(words) for hold in fits)
            return {" ".join(hold.cards) for hold in fits if hold.preference(words) == best}
    raise AssertionError(f"no line fits {deal}")
