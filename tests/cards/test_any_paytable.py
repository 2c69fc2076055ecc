"""Pay tables whose lines depend on ranks: their names, who pays, and what best play returns."""

from fractions import Fraction
from itertools import combinations
from random import Random

import duckdb
import pytest

from handtables import InputError, poker
from handtables.cards.video.game import Game
from handtables.cards.video.line_names import find_line
from handtables.cards.video.outcomes import are_stored
from handtables.cards.video.shipped import SHIPPED
from tests.cards import oracle

pytestmark = pytest.mark.filterwarnings("ignore::handtables.errors.PaytableWarning")

JACKS = dict(SHIPPED["jacks_or_better_9_6"][1])
DEUCES = dict(SHIPPED["deuces_wild_full_pay"][1])
SEVENS = {line.replace("deuces", "sevens"): pay for line, pay in DEUCES.items()}


@pytest.mark.parametrize(
    ("printed", "line"),
    [
        ("Four Aces/Eights", "four_aces_and_eights"),
        ("4 Aces or 8s", "four_aces_and_eights"),
        ("Four 2-6/9-K", "four_2_6_and_9_k"),
        ("Four Js, Qs, Ks", "four_j_k"),
        ("Four 2s/4s", "four_deuces_and_fours"),
        ("Four Aces w/ any J, Q, K", "four_aces_with_j_k"),
        ("Five 3-5", "five_3_5"),
        ("5 3s, 4s, 5s", "five_3_5"),
        ("Five aces", "five_aces"),
        ("Four deuces + ace", "four_deuces_with_ace"),
        ("Four Deuces and a Joker", "four_deuces_with_joker"),
        ("Five Wilds", "four_deuces_with_joker"),
        ("Natural four of a kind", "natural_four_of_a_kind"),
        ("4 of a Kind with Joker", "wild_four_of_a_kind"),
        ("Tens or Better", "tens_or_better"),
        ("Pair of 10s", "tens_or_better"),
        ("Pair of aces", "pair_of_aces"),
    ],
)
def test_a_line_is_read_as_machines_print_it_and_by_its_own_name(printed, line):
    assert find_line(printed) == find_line(line) == line


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Sequential Royal", "depends on the order of the cards"),
        ("Reversible royal flush", "depends on the order of the cards"),
        ("Royal Flush in Spades", "depends on suits"),
        ("Four Aces with kicker", "does not say which kickers count"),
    ],
)
def test_a_line_that_ranks_do_not_settle_is_refused_by_name(line, cause):
    with pytest.raises(InputError, match=f"the line '{line}' {cause}"):
        poker.analyze_paytable({**JACKS, line: 10_000})


@pytest.mark.parametrize(
    ("cards", "deck", "more", "pay"),
    [
        ("Ac Ad Ah As 2c", "standard", {"Four Aces": 80, "Four Aces with 2-4": 400}, 400),
        ("Ac Ad Ah As 5c", "standard", {"Four Aces": 80, "Four Aces with 2-4": 400}, 80),
        # The most specific line pays, even where a wider one pays more.
        ("8c 8d 8h 8s 5c", "standard", {"Four 5-K": 50, "Four Eights": 10}, 10),
        # Neither is more specific, so the higher pay counts.
        ("8c 8d 8h 8s 5c", "standard", {"Four 7-8": 50, "Four 8-9": 60}, 60),
        ("Qc Qd 2h 3s 5c", "standard", {"Pair of Aces": 2}, 1),
        ("Ac Ad 2h 3s 5c", "standard", {"Pair of Aces": 2}, 2),
        ("9c 9d 9h Jo 5c", "one_joker", {"Natural four of a kind": 40}, 25),
        ("9c 9d 9h 9s 5c", "one_joker", {"Natural four of a kind": 40}, 40),
        # Three wild cards join the rank that pays more.
        ("2c 2d 2h 4s Kc", "deuces_wild", {"Four 3-5": 7}, 7),
        ("2c 2d 2h 2s Ac", "deuces_wild", {"Five Aces": 80}, 200),
        ("2c 2d 2h Jo 9c", "deuces_and_joker", {"Five Nines": 80}, 80),
        ("2c 2d 2h 2s Jo", "deuces_and_joker", {"Five Wilds": 2000}, 2000),
    ],
)
def test_which_line_pays_a_hand(cards, deck, more, pay):
    pays = {**(DEUCES if "deuces" in deck else JACKS), **more}
    assert dict(poker.holds(cards, pays, deck).rows())[cards] == pay


def plain_pay(cards, deck, pays):
    category = oracle.category(cards, deck)
    ranks = [card[0] for card in cards if not oracle.is_wild(card, deck)]
    most = max(ranks, key=ranks.count, default="")
    finer = {
        "four_deuces": {"A": "four_deuces_with_ace", "": "four_deuces_with_joker"}.get(most),
        "five_of_a_kind": {"A": "five_aces", **dict.fromkeys("345", "five_3_5")}.get(
            most, "five_6_k"
        ),
        "four_of_a_kind": {**dict.fromkeys("A8", "four_aces_and_eights"), "7": "four_sevens"}.get(
            most, "four_2_6_and_9_k"
        ),
        "low_pair": "tens_or_better" if most == "T" else None,
        "jacks_or_better": "tens_or_better",
    }
    return pays.get(finer.get(category), pays.get(category, 0))


@pytest.mark.parametrize(
    ("deck", "pays"),
    [(deck.name, pays) for deck, pays in SHIPPED.values() if not are_stored(deck, pays)]
    + [("sevens_wild", SEVENS)],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_holds_equal_drawing_every_card(deck, pays):
    random = Random(f"{deck} {len(pays)}")
    for _ in range(6):
        deal = oracle.rich_hand(random, deck, 5)
        rest = [card for card in oracle.DECK_CARDS[deck] if card not in deal]
        for hold, value in poker.holds(" ".join(deal), pays, deck).rows():
            if len(kept := hold.split()) >= 3:
                draws = combinations(rest, 5 - len(kept))
                paid = [plain_pay([*kept, *drawn], deck, pays) for drawn in draws]
                assert value == pytest.approx(Fraction(sum(paid), len(paid)), rel=1e-15)


@pytest.mark.parametrize("name", ["double_double_bonus_9_6", "joker_poker_kings_or_better"])
def test_the_draw_tables_and_the_general_method_agree_to_the_last_combination(name):
    game = Game(*SHIPPED[name])
    assert game.play(game.best).lines().equals(poker.analyze_paytable(name).lines)


def test_pays_of_any_precision_are_compared_exactly():
    pays, factor = SHIPPED["tens_or_better_6_5"][1], Fraction(10**25 + 1, 10**25)
    scaled = poker.analyze_paytable({line: pay * factor for line, pay in pays.items()})
    assert scaled.lines["combinations"].equals(poker.analyze_paytable(pays).lines["combinations"])


@pytest.mark.parametrize(
    ("line", "target"), [("Full House", "100%"), ("flush", 0.98), ("Four Sevens", "99.9%")]
)
def test_a_solved_pay_gives_the_target_return(line, target):
    pay = poker.solve_pay(JACKS, line, target)
    found = poker.analyze_paytable({**JACKS, find_line(line): pay}).expected_return
    share = float(target.strip("%")) / 100 if isinstance(target, str) else target
    assert found == pytest.approx(share, abs=1e-12)


def test_a_target_out_of_reach_is_refused():
    with pytest.raises(InputError, match=r"more than 0\.5 even if a flush pays nothing"):
        poker.solve_pay(JACKS, "flush", "50%")


def test_sql_holds_takes_a_file_a_map_and_a_struct(rows, tmp_path):
    pays = {"Tens or Better": 1, "Four Aces/Eights": 80}
    (file := tmp_path / "mine.csv").write_text("Tens or Better,1\nFour Aces/Eights,80\n")
    expected = poker.holds("8c 8d Ts Th 2c", pays).rows()
    assert rows("FROM holds('8c 8d Ts Th 2c', ?)", str(file)) == expected
    for sql in (f"MAP {pays}", str(pays)):
        assert rows(f"FROM holds('8c 8d Ts Th 2c', {sql})") == expected
    wild = "FROM holds('7c 7d 7h 7s 2c', {'four sevens': 200}, deck := 'sevens_wild') LIMIT 1"
    assert rows(wild) == [("7c 7d 7h 7s 2c", 200)]
    with pytest.raises(duckdb.Error, match="there is no line 'Flsh'"):
        rows("FROM holds('8c 8d Ts Th 2c', {'Flsh': 6})")
