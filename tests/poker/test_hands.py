"""Naming and ranking hands: Python, the kernels and SQL give the same answers and refusals."""

import unicodedata
from itertools import product
from random import Random

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from phevaluator import evaluate_cards

from handtables import HandError, InputError, poker
from handtables.cards.decks import DECKS
from handtables.cards.text.parsing import MAX_CHARACTERS, SEPARATORS, SPELLINGS, parse_cards
from tests.cards import oracle

ROYAL = "As Ks Qs Js Ts"
NOISE = [*"10AaKkJjOoWwsScxXeRr '\"\\%\0\n♠♧\ufe0f\u017f\u212a\u0441🂡🂬é", "10", "Jo", "Joker"]


@pytest.fixture(scope="module")
def over(connection):
    """The rows of some expressions of `c`, for a column of hands."""

    def select(expressions, hands):
        connection.register(
            "dealt", pa.table({"c": pa.array(hands, pa.string()), "n": range(len(hands))})
        )
        return connection.execute(f"SELECT {expressions} FROM dealt ORDER BY n").fetchall()

    return select


def dealt_ids(count, size):
    return np.random.default_rng(size).permuted(np.tile(np.arange(52), (count, 1)), axis=1)[
        :, :size
    ]


def mangled_hand(random, spellings=tuple(SPELLINGS)):
    """Cards in any spelling, sometimes with a slip of the hand."""
    text = ""
    for _ in range(random.choice([0, 1, 4, 5, 5, 5, 6, 6, 7, 7, 8, 30])):
        text += random.choice(spellings) + random.choice(["", "", " ", ", ", *SEPARATORS])
    if random.random() < 0.3:
        text = " ".join(random.choices(oracle.CARDS, k=random.randint(4, 8)))
    for _ in range(random.choice([0, 0, 0, 1, 1, 3])):
        place = random.randint(0, len(text))
        text = text[:place] + random.choice(["", *NOISE]) + text[place + random.randrange(2) :]
    return text.ljust(random.choice([0] * 20 + [MAX_CHARACTERS, MAX_CHARACTERS + 1]))


def python_cause(text, deck):
    try:
        parse_cards(text, DECKS[deck])
    except HandError as error:
        return error.cause
    return None


@pytest.mark.parametrize(
    ("cards", "deck", "category", "rank"),
    [
        ("Ad 2d 3d 4d 5d", "standard", "straight_flush", 10),
        ("9c Th Jh Qh Kh 2h 3h", "standard", "flush", 821),
        ("2d 6s 6c 3d 10c", "standard", "low_pair", 5270),
        ("6♠\ufe0f 6♥ 6♦ K♠ K♥", "standard", "full_house", 264),
        ("asKSqs,jS, S10", "standard", "royal_flush", 1),
        ("🂡🂮\ufe0f 🂭🂫 🂪", "standard", "royal_flush", 1),
        ("🂱 🃁 🃑 🂡 🃏", "one_joker", "five_of_a_kind", None),
        ("Joker H9 C7 C8 CK", "one_joker", "jacks_or_better", None),
        ("Ad As Ac Th 2d Jo Jo", "two_jokers", "five_of_a_kind", None),
        ("c100rTd 0R 10h", "two_jokers", "five_of_a_kind", None),
        ("As 6d 7c 8h 9s", "short_deck", "straight", None),
        ("Kc Kd Kh Ks W", "bug", "four_of_a_kind", None),
    ],
)
def test_hands_that_trip_other_calculators(rows, cards, deck, category, rank):
    assert poker.analyze([cards], deck).rows() == [(category, rank, None)]
    assert poker.describe(cards, deck)["category"] == category
    assert rows("SELECT poker_category($1, deck := $2)", cards, deck) == [(category,)]
    if rank:
        assert rows("SELECT poker_rank(?)", cards) == [(poker.rank(cards),)] == [(rank,)]


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("Ad 3s 5c 5h Jo", "has Jo, which is not in the standard deck"),
        ("As As Kd Qd Jd", "has As twice"),
        ("6\u0441 Tc 9h 2d 3d", "has the unknown card '6\u0441' with U\\+0441"),
        ("AsKdQxJh2c", "has the unknown card 'Qx';"),
        ("As Kd", "has 2 cards; a hand has 5 to 7"),
        (ROYAL.ljust(100_000), "is longer than 200 characters"),
    ],
    ids=range(6),
)
def test_a_bad_hand_is_refused_with_its_cause(rows, cards, cause):
    for macro in ("poker_rank", "poker_category"):
        with pytest.raises(duckdb.Error, match=cause):
            rows(f"SELECT {macro}(?)", cards)
        assert rows(f"SELECT try_{macro}(?)", cards) == [(None,)]
    with pytest.raises(HandError, match=cause):
        poker.rank(cards)
    with pytest.raises(HandError, match=f"^row 1: .*{cause}"):
        poker.rank([ROYAL, cards])


@pytest.mark.parametrize("size", [5, 6, 7])
def test_ranks_equal_phevaluators(over, size):
    ids = dealt_ids(10_000, size).tolist()
    texts = [" ".join(oracle.CARDS[card] for card in hand) for hand in ids]
    expected = [evaluate_cards(*hand) for hand in ids]
    assert poker.rank(ids).tolist() == poker.rank(texts).tolist() == expected
    assert over("poker_rank(c)", texts) == list(zip(expected))


def test_every_class_has_phevaluators_rank(rows):
    for example, rank, found in rows(
        "SELECT example, rank, poker_rank(example) FROM poker_classes"
    ):
        assert evaluate_cards(*example.split()) == rank == found


@pytest.mark.parametrize("deck", DECKS)
def test_categories_equal_trying_every_card_for_each_wild_one(over, deck):
    random = Random(deck)
    hands = [oracle.rich_hand(random, deck, size) for size in (5, 6, 7) * 400]
    expected, texts = (
        [oracle.category(hand, deck) for hand in hands],
        list(map(" ".join, hands)),
    )
    assert poker.analyze(texts, deck)["category"].to_list() == expected
    assert over(f"poker_category(c, '{deck}')", texts) == list(zip(expected))


@pytest.mark.parametrize("deck", ["standard", "two_jokers", "deuces_wild", "short_deck"])
def test_the_three_parsers_agree_on_mangled_hands(over, deck):
    random = Random(deck)
    texts = [mangled_hand(random) for _ in range(3000)]
    found = poker.analyze(texts, deck)
    assert found["error"].to_list() == [python_cause(text, deck) for text in texts]
    rank = "try_poker_rank(c)" if deck == "standard" else "NULL"
    in_sql = over(f"try_poker_category(c, '{deck}'), {rank}, poker_error(c, '{deck}')", texts)
    assert in_sql == found.rows()
    assert 0 < found["error"].null_count() < len(texts)


def test_sql_reads_every_spelling(over):
    names = [*oracle.CARDS, "Jo"]
    assert over("_poker_text(c)", list(SPELLINGS)) == [(names[c],) for c in SPELLINGS.values()]


def test_each_unicode_card_is_the_one_that_its_name_says():
    words = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE"
    names = product(words.split(), ["CLUBS", "DIAMONDS", "HEARTS", "SPADES"])
    pictures = [unicodedata.lookup(f"PLAYING CARD {rank} OF {suit}") for rank, suit in names]
    assert [SPELLINGS[picture] for picture in pictures] == list(range(52))


def test_null_gives_null(over):
    macros = "poker_rank(c), poker_category(c), try_poker_category(c), poker_error(c)"
    assert over(macros, [None]) == [(None,) * 4]
    assert poker.analyze([None, ROYAL]).rows() == [(None,) * 3, ("royal_flush", 1, None)]
    with pytest.raises(InputError, match="row 1 has no hand"):
        poker.rank([ROYAL, None])


def test_an_unknown_deck_is_refused_even_by_the_try_form(rows):
    for macro in ("poker_category", "try_poker_category", "poker_error"):
        with pytest.raises(duckdb.Error, match="there is no deck 'short'"):
            rows(f"SELECT {macro}(?, 'short')", ROYAL)
    with pytest.raises(InputError, match="Nearest: short_deck"):
        poker.analyze([ROYAL], "short")


@pytest.mark.parametrize("name", ["cards", "deck", "key", "rank", "category", "_cards", "_deck"])
def test_a_callers_column_may_have_any_name(rows, name):
    found = rows(
        f"""SELECT poker_rank({name}) AS r, poker_category({name}, other) AS c
            FROM (VALUES ('{ROYAL}', 'bug'), ('2c 3c 4c 5c 7d', 'standard')) t({name}, other)
            WHERE r = 1 AND c = 'royal_flush'"""
    )
    assert found == [(1, "royal_flush")]


@pytest.mark.parametrize("column", [list, np.array, pl.Series, pd.Series, pa.array])
def test_any_column_of_strings_is_ranked(column):
    assert poker.rank(column([ROYAL, "2c 3c 4c 5c 7d"] * 2)[1:]).tolist() == [7462, 1, 7462]


def test_ids_may_have_any_integer_type_and_layout():
    ids = dealt_ids(70_000, 7)
    expected = poker.rank(ids)
    assert np.array_equal(poker.rank(np.asfortranarray(ids, np.uint8)), expected)
    assert np.array_equal(poker.rank(ids.astype(">i8")[::-1, ::-1]), expected[::-1])
    assert expected[-1] == evaluate_cards(*ids[-1].tolist())


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        (-1, "id -1"),
        (256, "id 256"),
        (2**40 + 9, "id 1099"),
        (53, "id 53"),
        (52, "Jo"),
        (0, "2c twice"),
    ],
)
def test_a_bad_id_is_refused_with_its_row(card, cause):
    with pytest.raises(HandError, match=f"^row 1: .*{cause}"):
        poker.rank(np.array([[0, 1, 2, 3, 4], [0, 1, 2, 3, card]]))


@pytest.mark.parametrize("size", [0, 4, 8])
def test_an_array_of_another_width_is_refused(size):
    with pytest.raises(HandError, match=f"has {size} cards"):
        poker.rank(dealt_ids(2, size))


def test_no_hands_give_no_ranks():
    assert poker.rank([]).size == poker.analyze([]).height == 0
