"""Strategy charts: what their words say, what they cost, and how they are shown."""

import json
from functools import cache
from random import Random

import pytest

from handtables import InputError, PaytableWarning, poker
from handtables.cards.video.shipped import SHIPPED
from handtables.poker.paytables import paytable_of
from handtables.poker.strategy_pages import as_on_cards
from tests.cards import oracle
from tests.poker.chart_reader import return_as_read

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


def test_a_chart_that_is_asked_to_be_too_short_stays_safe_and_says_so():
    with pytest.warns(PaytableWarning, match="1 line would lose over 1 bet"):
        chart = poker.strategy_chart(JACKS, lines=1)
    assert len(chart.lines) < 8 and chart.worst_loss <= 1
    assert chart.hold("As Ks Qs Js Ts") == "As Ks Qs Js Ts"


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        (JACKS, None),
        ("deuces_wild_nsud", 20),
        slow(JACKS, 12),
        *(slow(name, None) for name in SHIPPED if name != JACKS),
        slow("triple_double_bonus_9_7", 10),
        slow("joker_poker_kings_or_better", 15),
    ],
)
def test_a_player_who_reads_the_words_reaches_the_printed_return(name, lines):
    chart, game = chart_of(name, lines), paytable_of(name).game
    assert return_as_read(chart, game) == pytest.approx(chart.expected_return, abs=1e-9)
    assert not any(" or " in words for words in chart.lines["hold"])
    assert 0 <= chart.worst_loss <= 1
    assert len(chart.lines) <= lines if lines else 0 <= chart.cost <= 0.0005


def test_short_charts_keep_big_hands_and_name_their_worst_deal():
    assert len(chart_of("deuces_wild_nsud", 20).hold("2c 2d 2h As Ks").split()) == 5
    chart = chart_of(JACKS, 12)
    assert chart.hold("5c 6c 7c 8c 8d") == "5c 6c 7c 8c"
    assert chart.hold("8c 9c Tc Jc Jd") == "8c 9c Tc Jc"
    deals = [" ".join(oracle.rich_hand(Random(n), "standard", 5)) for n in range(500)]
    deals = [chart.worst_deal, *deals]
    losses = poker.best_holds(deals, JACKS, list(map(chart.hold, deals)))["loss"]
    assert losses[0] == pytest.approx(chart.worst_loss) == losses.max()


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
        assert f"<span>{as_on_cards(words)}</span>" in card
    assert "<td>royal flush<td>800<td>4,000" in card and "worst deal" in done.stdout
    assert "<td>four of a kind<" in card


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
