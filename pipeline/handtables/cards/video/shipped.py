"""The pay tables that come with handtables. A deck's first one is its usual game."""

import re
from fractions import Fraction

from handtables.cards.decks import DECKS, Deck
from handtables.cards.video.payout import Pays

SPELLED = {"or": "or", "and": "and", "nsud": "NSUD"}


def _pays(text: str) -> Pays:
    return {line: Fraction(pay) for line, pay in (pair.split("=") for pair in text.split())}


def _paytable(deck: str, pays: str) -> tuple[Deck, Pays]:
    return DECKS[deck], _pays(pays)


SHIPPED = {
    "jacks_or_better_9_6": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_of_a_kind=25 full_house=9 flush=6
        straight=4 three_of_a_kind=3 two_pair=2 jacks_or_better=1""",
    ),
    "bonus_poker_8_5": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_aces=80 four_2_4=40 four_5_k=25
        full_house=8 flush=5 straight=4 three_of_a_kind=3 two_pair=2 jacks_or_better=1""",
    ),
    "double_bonus_10_7": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_aces=160 four_2_4=80 four_5_k=50
        full_house=10 flush=7 straight=5 three_of_a_kind=3 two_pair=1 jacks_or_better=1""",
    ),
    "double_double_bonus_9_6": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_aces_with_2_4=400 four_2_4_with_a_4=160
        four_aces=160 four_2_4=80 four_5_k=50 full_house=9 flush=6 straight=4
        three_of_a_kind=3 two_pair=1 jacks_or_better=1""",
    ),
    "triple_double_bonus_9_7": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_aces_with_2_4=800 four_2_4_with_a_4=400
        four_aces=160 four_2_4=80 four_5_k=50 full_house=9 flush=7 straight=4
        three_of_a_kind=2 two_pair=1 jacks_or_better=1""",
    ),
    "aces_and_eights_8_5": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_aces_and_eights=80 four_sevens=50
        four_2_6_and_9_k=25 full_house=8 flush=5 straight=4 three_of_a_kind=3 two_pair=2
        jacks_or_better=1""",
    ),
    "tens_or_better_6_5": _paytable(
        "standard",
        """royal_flush=800 straight_flush=50 four_of_a_kind=25 full_house=6 flush=5
        straight=4 three_of_a_kind=3 two_pair=2 tens_or_better=1""",
    ),
    "deuces_wild_full_pay": _paytable(
        "deuces_wild",
        """royal_flush=800 four_deuces=200 wild_royal_flush=25 five_of_a_kind=15
        straight_flush=9 four_of_a_kind=5 full_house=3 flush=2 straight=2
        three_of_a_kind=1""",
    ),
    "deuces_wild_nsud": _paytable(
        "deuces_wild",
        """royal_flush=800 four_deuces=200 wild_royal_flush=25 five_of_a_kind=16
        straight_flush=10 four_of_a_kind=4 full_house=4 flush=3 straight=2
        three_of_a_kind=1""",
    ),
    "bonus_deuces_9_4_4_3": _paytable(
        "deuces_wild",
        """royal_flush=800 four_deuces_with_ace=400 four_deuces=200 wild_royal_flush=25
        five_aces=80 five_3_5=40 five_6_k=20 straight_flush=9 four_of_a_kind=4 full_house=4
        flush=3 straight=1 three_of_a_kind=1""",
    ),
    "deuces_and_joker": _paytable(
        "deuces_and_joker",
        """four_deuces_with_joker=2000 royal_flush=800 four_deuces=25 wild_royal_flush=12
        five_of_a_kind=9 straight_flush=6 four_of_a_kind=3 full_house=3 flush=3 straight=2
        three_of_a_kind=1""",
    ),
    "joker_poker_kings_or_better": _paytable(
        "one_joker",
        """royal_flush=800 five_of_a_kind=200 wild_royal_flush=100 straight_flush=50
        four_of_a_kind=20 full_house=7 flush=5 straight=3 three_of_a_kind=2 two_pair=1
        kings_or_better=1""",
    ),
    "joker_poker_two_pair": _paytable(
        "one_joker",
        """royal_flush=1000 five_of_a_kind=100 wild_royal_flush=50 straight_flush=50
        four_of_a_kind=20 full_house=10 flush=6 straight=5 three_of_a_kind=2 two_pair=1""",
    ),
    "double_joker_9_5": _paytable(
        "two_jokers",
        """royal_flush=800 five_of_a_kind=50 wild_royal_flush=100 straight_flush=25
        four_of_a_kind=9 full_house=5 flush=4 straight=3 three_of_a_kind=2 two_pair=1""",
    ),
}

# Side bets have no draw. Each has its number of cards, and its pays with the stake.
SIDE_BETS = {
    "pair_plus": (
        3,
        _pays("straight_flush=41 three_of_a_kind=31 straight=7 flush=5 pair=2"),
    ),
    "trips": (
        7,
        _pays(
            """royal_flush=51 straight_flush=41 four_of_a_kind=31 full_house=9 flush=8 straight=5
            three_of_a_kind=4"""
        ),
    ),
}


def title_of(name: str) -> str:
    """Of `jacks_or_better_9_6`, "Jacks or Better 9/6"."""
    words = re.sub(r"(?<=\d)_", "/", name).split("_")
    return " ".join(SPELLED.get(word, word.capitalize()) for word in words)
