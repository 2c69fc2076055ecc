"""The best hold of each deal in a column or a file, and what the hold played lost."""

import csv
from random import Random

import pytest

from handtables import poker
from handtables.cards.video.shipped import SHIPPED
from tests.cards import oracle


@pytest.mark.parametrize("name", ["jacks_or_better_9_6", "double_joker_9_5", "deuces_and_joker"])
def test_a_column_agrees_with_one_deal_at_a_time_in_any_order_of_cards(name):
    random = Random(name)
    deals = [oracle.rich_hand(random, SHIPPED[name][0].name, 5) for _ in range(60)]
    held = [random.sample(deal, random.randrange(6)) for deal in deals]
    found = poker.best_holds([*map(" ".join, deals)], name, [*map(" ".join, held)])
    for deal, kept, row in zip(deals, held, found.iter_rows(named=True), strict=True):
        values = {tuple(sorted(h.split())): v for h, v in poker.holds(" ".join(deal), name).rows()}
        best = values[tuple(sorted(row["best_hold"].split()))]
        assert best == row["best_value"] == max(values.values())
        assert row["held_value"] == values[tuple(sorted(kept))] == pytest.approx(best - row["loss"])


def test_annotate_adds_the_loss_and_names_each_bad_row(cli):
    text = """hand,kept
Js Jd 9s Ts 2c,jd JS
Js Jd 9s Ts 2c,none
Js Jd 9s Ts 2c,
Js Jd 9s Ts 2c,Js Jh
Js Jd 9s Ts 2c,Js Js
Js Jd 9s Ts 2c 3c,Js
"""
    options = ("--paytable", "jacks_or_better_9_6", "--held-column", "kept", "--on-error", "keep")
    done = cli("annotate", "poker", "-", "--column", "hand", *options, input=text)
    best, none, empty, foreign, twice, six = csv.DictReader(done.stdout.splitlines())
    assert (best["best_hold"], float(best["loss"])) == ("Js Jd", 0)
    assert round(float(best["best_value"]), 6) == 1.536540
    assert none["loss"] == empty["loss"] > "1"
    assert "a hold of Jh, which is not in the deal" in foreign["error"]
    assert "a hold that has Js twice" in twice["error"]
    assert "has 6 cards; a deal has 5" in six["error"]


def test_held_cards_need_a_pay_table(cli):
    done = cli("annotate", "poker", "-", "--held-column", "kept", input="hand,kept\n", status=1)
    assert "pass --paytable" in done.stderr


def test_a_joker_in_the_standard_deck_gets_a_hint(cli):
    assert "pass --deck one_joker" in cli("poker", "Jo As Ks Qs Js", status=1).stderr
    done = cli("annotate", "poker", "-", input="hand\nJo As Ks Qs Js\n", status=1)
    assert "pass --deck one_joker" in done.stderr
