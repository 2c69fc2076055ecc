"""A player who knows only a strategy chart's words, in their usual sense, and none of its code."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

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
        ladders = [[own.index(rank) for rank in self.kinds] or [0] for own in (RANKS, "A" + RANKS)]
        self.gaps = min(max(own) - min(own) + 1 - len(own) for own in ladders)

    def is_draw(self, goal):
        royal = set(self.ranks) <= set("TJQKA")
        goals = {
            "royal flush": self.suited and royal,
            "straight flush": self.suited and self.straights,
            "flush": self.suited,
            "straight": self.straights,
            "open straight": not self.gaps and "A" not in self.ranks and not self.wilds,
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
        if name.startswith("four deuces with "):
            kicker = {"ace": "A", "joker": "Jo"}[name.split()[-1]]
            others = [card for card in self.cards if card[0] != "2"]
            return self.size == 5 and len(others) == 1 and others[0].startswith(kicker)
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
            return sorted(detail) == sorted(self.ranks)
        ends = [RANK_OF[word] for word in detail.split(" to ")]
        return ends[0] <= RANKS.index(self.ranks[0]) <= ends[-1]

    def is_in(self, details):
        """A list means any of them, `and` both, and `not` leaves some out."""
        wanted, _, but = (part.strip("; ") for part in details.partition("not "))
        choices = [one.split(" and ") for one in wanted.split(", ") if one]
        is_wanted = not choices or any(all(map(self.has, own)) for own in choices)
        return is_wanted and not any(self.has(own) for own in but.split(", ") if own)

    def place(self, lines, wilds):
        """The first line that it fits, and its order under the rule for several holds."""
        for number, (keeps_wilds, parts) in enumerate(lines):
            if self.wilds == wilds * keeps_wilds:
                names = [name for name, details in parts if self.is_a(name) and self.is_in(details)]
                gaps = [self.gaps * bool(re.search("to an? .*straight", own)) for own in names]
                if names:
                    ranks = [*map(RANKS.index, self.ranks)]
                    return number, -self.size, min(gaps), -self.highs, ranks
        return (len(lines),)


def _parsed(line):
    words = line.removesuffix(", with no wild card")
    return words == line, re.findall(r"([^,(]+)(?: \((.*?)\))?(?:, |$)", words)


def _counts(section):
    """Of the deuces and the jokers that a section's heading names."""
    found = {noun: n.replace("no", "0") for n, noun in re.findall(r"(\w+) (deuce|joker)", section)}
    return int(found.get("deuce", 0)), int(found.get("joker", 0))


def _wilds(cards, deck):
    wild = [card for card in cards if oracle.is_wild(card, deck)]
    return len(wild) - wild.count("Jo"), wild.count("Jo")


def return_as_read(chart, game):
    """Where the words leave a choice, it takes the worst. The game only deals and pays."""
    deck, names = game.deck.name, [*oracle.CARDS, "Jo", "Jo"]
    high = next((rule.split(": ")[1] for rule in chart.rules if rule.startswith("A high card")), "")
    # Holds that differ only in which suits are mixed read alike.
    alike, numbers, counts = {}, [], []
    for mask in game.deals.held.tolist():
        cards = [name for card, name in enumerate(names) if mask >> card & 1]
        suits = {card[1] for card in cards if not oracle.is_wild(card, deck)}
        look = tuple(card if card == "Jo" else card[0] for card in cards), len(suits) == 1
        numbers.append(alike.setdefault(look, (len(alike), cards))[0])
        counts.append(_wilds(cards, deck))
    holds = [Hold(cards, deck, high) for _, cards in alike.values()]
    held, dealt = np.array(numbers)[game.deals.subsets], np.array(counts)[game.deals.subsets[-1]]
    values, total = game.values(), 0
    for (section,), rows in chart.lines.group_by("dealt"):
        lines, wilds = list(map(_parsed, rows["hold"])), _counts(section)
        deals = (dealt == wilds).all(axis=1)
        places = {own: holds[own].place(lines, sum(wilds)) for own in np.unique(held[:, deals])}
        ranked, orders = sorted(places, key=places.get), np.zeros(len(holds), int)
        orders[ranked] = np.cumsum([0, *(places[a] != places[b] for a, b in pairwise(ranked))])
        own = orders[held[:, deals]]
        worst = np.where(own == own.min(axis=0), values[:, deals], np.inf).min(axis=0)
        total += worst @ game.deals.weights[deals]
    return total / game.deals.weights.sum()
