"""Strategy charts: what their words say, what they cost, and how they are shown."""

import json
from functools import cache
from random import Random

import pytest

from handtables import InputError, poker
from handtables.cards.video.shipped import SHIPPED
from tests.cards import oracle
from tests.poker.chart_reader import playable

JACKS = "jacks_or_better_9_6"
chart_of = cache(lambda name, lines=None: poker.strategy_chart(name, lines=lines))


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def test_the_full_chart_of_jacks_or_better_is_within_five_thousandths_of_a_point():
    chart = chart_of(JACKS)
    assert 0 < chart.cost <= 0.00005
    assert round(chart.expected_return + chart.cost, 8) == 0.99543904
    assert {"4 to a royal flush", "low pair"} < set(chart.lines["hold"])
    assert chart.lines["probability"].sum() == pytest.approx(1)
    assert chart.exceptions["cost"].sum() == pytest.approx(chart.cost)


def test_twenty_lines_return_as_much_as_the_best_known_simple_strategy():
    chart = chart_of(JACKS, 20)
    assert len(chart.lines) <= 20
    assert chart.expected_return >= 0.9946


def test_a_chart_of_one_line_draws_five_and_returns_what_a_dealt_hand_pays():
    dealt = [4, 36, 624, 3744, 5108, 10200, 54912, 123552, 337920]
    pays = [800, 50, 25, 9, 6, 4, 3, 2, 1]
    chart = chart_of(JACKS, 1)
    assert chart.hold("As Ks Qs Js Ts") == ""
    paid = sum(count * pay for count, pay in zip(dealt, pays, strict=True))
    assert chart.expected_return == pytest.approx(paid / 2_598_960, abs=1e-15)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_chart_is_within_five_hundredths_of_a_point(name):
    assert 0 <= chart_of(name).cost <= 0.0005


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        (JACKS, None),
        (JACKS, 20),
        ("deuces_wild_full_pay", None),
        *(slow(JACKS, lines) for lines in (5, 12)),
        *(slow(name, None) for name in ("double_bonus_10_7", "triple_double_bonus_9_7")),
        *(slow(name, None) for name in ("joker_poker_kings_or_better", "double_joker_9_5")),
        slow("deuces_wild_nsud", 25),
    ],
)
def test_a_player_who_reads_the_words_keeps_what_was_priced(name, lines):
    chart, deck, random = chart_of(name, lines), SHIPPED[name][0].name, Random(name)
    deals = [oracle.rich_hand(random, deck, 5) for _ in range(300)]
    deals += [random.sample(oracle.DECK_CARDS[deck], 5) for _ in range(300)]
    for deal in [*deals, *map(str.split, chart.lines["example"])]:
        assert chart.hold(" ".join(deal)) in playable(chart, deal, deck), deal


def test_examples_are_played_as_shown_and_exceptions_lose():
    chart = chart_of(JACKS)
    assert [*map(chart.hold, chart.lines["example"])] == chart.lines["example_hold"].to_list()
    assert chart.exceptions["cost"].is_sorted(descending=True)
    for deal, own, best in chart.exceptions.select("example", "chart_hold", "best_hold").rows():
        values = dict(poker.holds(deal, JACKS).rows())
        assert values[chart.hold(deal)] == values[own] < values[best] == max(values.values())


@pytest.mark.parametrize(("lines", "cause"), [(4, "5 lines or more"), (2.5, "whole number")])
def test_an_impossible_length_is_refused(lines, cause):
    with pytest.raises(InputError, match=cause):
        poker.strategy_chart("deuces_wild_full_pay", lines=lines)


def test_the_command_writes_markdown_and_a_card_on_which_a_name_stays_text(cli, tmp_path):
    name = "<img src=x>$LINES.csv"
    (tmp_path / name).write_text("".join(f"{k},{v}\n" for k, v in SHIPPED[JACKS][1].items()))
    done = cli("strategy", name, "--card", "card.html", "--format", "markdown", cwd=tmp_path)
    card = (tmp_path / "card.html").read_text()
    assert "<h1>&lt;img src=x&gt;$LINES.csv</h1>" in card
    for words in chart_of(JACKS).lines["hold"]:
        assert f"| {words} " in done.stdout
        assert f"<span>{words}</span>" in card


def test_the_command_gives_json_and_names_a_bad_card_file(cli):
    found = json.loads(cli("strategy", JACKS, "--lines", 20, "--format", "json").stdout)
    assert found["lines"] == chart_of(JACKS, 20).lines.to_dicts()
    assert found["cost"] == chart_of(JACKS, 20).cost
    assert "end card.pdf in .html" in cli("strategy", JACKS, "--card", "card.pdf", status=1).stderr


@pytest.mark.parametrize(
    ("name", "lines"),
    [("jacks_or_better_9_6", 10), ("double_double_bonus_9_6", 12), ("deuces_wild_full_pay", 12)],
)
def test_a_short_chart_keeps_a_dealt_royal(name, lines):
    assert len(poker.strategy_chart(name, lines=lines).hold("Tc Jc Qc Kc Ac").split()) == 5
