"""Slips that would give a believable wrong figure are named on every route."""

import pytest

from handtables import InputError, PaytableWarning, poker
from handtables.cards.video.shipped import SHIPPED

JACKS = SHIPPED["jacks_or_better_9_6"][1]


def test_pays_for_five_coins_are_doubted_wherever_they_are_read(cli, tmp_path):
    five = {line: 5 * pay for line, pay in JACKS.items()}
    (tmp_path / "five.csv").write_text("".join(f"{line},{pay}\n" for line, pay in five.items()))
    for words in (["paytable"], ["bankroll"], ["poker", "As Ks Qs Js 9s", "--paytable"]):
        assert cli(*words, tmp_path / "five.csv").stderr.count("divide them by 5") == 1
    with pytest.warns(PaytableWarning, match="five coins"):
        poker.holds("As Ks Qs Js 9s", five)


@pytest.mark.parametrize("deck", ["one_joker", "two_jokers", "deuces_wild"])
def test_five_wild_cards_need_a_deck_that_has_them(deck):
    with pytest.raises(InputError, match="too few wild cards for the line 'Five Jokers'"):
        poker.analyze_paytable({"Five Jokers": 1000}, deck)


def test_a_target_without_its_percent_sign_is_refused():
    with pytest.raises(InputError, match="give '99%'"):
        poker.solve_pay(JACKS, "flush", 99)


def test_a_file_named_by_a_string_is_told_apart():
    with pytest.raises(InputError, match=r"pass Path\('mine.csv'\)"):
        poker.analyze_paytable("mine.csv")


def test_a_deck_with_no_shipped_game_says_how_to_rank_holds(cli):
    assert "--paytable FILE" in cli("poker", "As Ks Qs Js 9s", "--deck", "sevens_wild").stderr


def test_a_bad_hold_is_blamed_on_its_own_column(cli):
    words = ("annotate", "poker", "-", "--paytable", "jacks_or_better_9_6", "--held-column", "kept")
    done = cli(*words, input="cards,kept\nAs Ks Qs Js 9s,Ah\n", status=1)
    assert 'row 2, column "kept"' in done.stderr
