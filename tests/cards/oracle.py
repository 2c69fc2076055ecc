"""A plain evaluator that shares nothing with the product: try every card for every wild one."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement

RANKS = "23456789TJQKA"
CARDS = [rank + suit for rank in RANKS for suit in "cdhs"]
DECK_CARDS = {
    "standard": CARDS,
    "one_joker": [*CARDS, "Jo"],
    "two_jokers": [*CARDS, "Jo", "Jo"],
    "deuces_wild": CARDS,
    "sevens_wild": CARDS,
    "deuces_and_joker": [*CARDS, "Jo"],
    "bug": [*CARDS, "Jo"],
    "short_deck": CARDS[16:],
    "short_deck_trips_high": CARDS[16:],
}
WILD_RANKS = {"deuces_wild": "2", "deuces_and_joker": "2", "sevens_wild": "7"}
BEST = "royal_flush four_deuces wild_royal_flush five_of_a_kind straight_flush four_of_a_kind"
WORST = "two_pair jacks_or_better low_pair joker_anything high_card"
BETWEEN = {
    "short_deck": "flush full_house straight three_of_a_kind",
    "short_deck_trips_high": "flush full_house three_of_a_kind straight",
}
SETS = {
    (5,): "five_of_a_kind",
    (1, 4): "four_of_a_kind",
    (2, 3): "full_house",
    (1, 1, 3): "three_of_a_kind",
    (1, 2, 2): "two_pair",
}


@cache
def order(deck):
    between = BETWEEN.get(deck, "full_house flush straight three_of_a_kind")
    best = BEST.replace("deuces", "sevens") if deck == "sevens_wild" else BEST
    return f"{best} {between} {WORST}".split()


def is_wild(card, deck):
    return card == "Jo" or card[0] == WILD_RANKS.get(deck)


def _made(ranks, suited, wild, deck):
    counts = Counter(ranks)
    run = "".join(sorted(ranks, key=RANKS.index))
    straight = run in RANKS or run == ("6789A" if deck.startswith("short") else "2345A")
    if straight and suited:
        yield "straight_flush"
        if run == "TJQKA":
            yield "wild_royal_flush" if wild else "royal_flush"
    yield from ["flush"] * suited + ["straight"] * straight
    yield SETS.get(tuple(sorted(counts.values())), "high_card")
    for rank in (rank for rank, count in counts.items() if count == 2):
        yield "jacks_or_better" if rank in "JQKA" else "low_pair"


@cache
def _five(ranks, suited, deck):
    wilds = 5 - len(ranks)
    found = set()
    for stand_ins in map("".join, combinations_with_replacement(RANKS, wilds)):
        made = set(_made(ranks + stand_ins, suited, wilds, deck))
        if deck == "bug" and stand_ins not in ("", "A"):
            made = {name for name in made if "flush" in name or name == "straight"}
        if "low_pair" in made and len(set(ranks)) == len(ranks):
            made = made - {"low_pair"} | {"joker_anything"}
        found |= made
    return min(found, key=order(deck).index)


def category(cards, deck):
    found = set()
    for five in combinations(cards, 5):
        if sum(card[0] == WILD_RANKS.get(deck) for card in five) == 4:
            found.add(order(deck)[1])
            continue
        naturals = [card for card in five if not is_wild(card, deck)]
        ranks = "".join(sorted(card[0] for card in naturals))
        found.add(_five(ranks, len({card[1] for card in naturals}) == 1, deck))
    return min(found, key=order(deck).index)


def rich_hand(random, deck, size):
    """A hand from a few neighbouring ranks or one suit, so that the rare categories come up."""
    cards, low = DECK_CARDS[deck], random.randrange(len(RANKS))
    ranks = (RANKS * 2)[low : low + random.choice([3, 5, 6, 13])]
    suits = random.sample("cdhs", random.choice([1, 2, 4, 4]))
    pool = [c for c in cards if is_wild(c, deck) or (c[0] in ranks and c[1] in suits)]
    return random.sample(pool if len(pool) >= size else cards, size)
