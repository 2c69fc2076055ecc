import re
from html.parser import HTMLParser

import pytest

from generators.log_writers import mjai_text
from handtables import mahjong
from handtables.logs.review.costs import review
from handtables.logs.review.page import render
from tests.logs.games import NAMES, SCRIPTED, changed


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def with_riichi(event):
    """Seat 1 is hidden, and in riichi from its first discard."""
    if event["type"] == "start_game":
        event["names"] = [NAMES[1], "<script>alert(1)</script>", NAMES[0], ""]
    if event["type"] == "start_kyoku":
        event["tehais"][1] = ["?"] * 13
    if event["type"] == "hora":
        event["deltas"][2] += 1000
    is_first = (event["type"], event.get("actor")) == ("dahai", 1)
    return [{"type": "reach", "actor": 1}] * is_first + [event]


@pytest.fixture
def log(tmp_path):
    (tmp_path / "<i>.jsonl").write_text(mjai_text(changed(SCRIPTED, with_riichi)))
    return tmp_path / "<i>.jsonl"


def test_a_cost_is_the_difference_of_two_expected_scores(log, tables):
    found = review(log, None, 2, 1, str(tables), lambda _: None)
    assert [choice.played.discard for choice in found.choices] == ["4z", "9s", "1s"]
    for choice in found.choices:
        beside = {name: choice.position[name] for name in ("indicators", "seen", "river")}
        values = mahjong.expected_scores(choice.position["hand"], seat="W", **beside)
        scores = dict(values.filter(turn=choice.position["turn"])["discard", "score"].rows())
        assert choice.cost == pytest.approx(max(scores.values()) - scores[choice.played.discard])


def test_the_page_is_whole_and_names_stay_text(log, tables):
    found = review(log, None, 0, 1, str(tables), lambda _: None)
    text = render(found, 10)
    page = Page(text)
    assert all(name in page.text for name in ("<script>alert(1)</script>", NAMES[0], "<i>.jsonl"))
    assert not {"script", "i", "link", "img"} & {tag for tag, _ in page.tags}
    used = {attributes["href"] for _, attributes in page.tags if "href" in attributes}
    assert used == {f"#{attributes['id']}" for tag, attributes in page.tags if tag == "symbol"}
    costly = sorted((c for c in found.choices if c.cost > 0.5), key=lambda c: -c.cost)
    cards = re.findall("<article>.*?</article>", text, re.DOTALL)
    assert len(cards) == len(costly) > 1
    for card, choice in zip(cards, costly, strict=True):
        marked = dict(re.findall(r'tile (played|best)" role="img" aria-label="(..)"', card))
        assert marked == {"played": choice.played.discard, "best": choice.best.discard}
        assert ("Against the riichi" in card) == (choice.position["turn"] > 1)


def test_a_step_back_needs_an_upgrade_and_the_page_says_so(log, tables):
    log.write_text(mjai_text([*SCRIPTED[:9], SCRIPTED[9] | {"pai": "3p"}]))
    without, with_one = (review(log, None, 2, n, str(tables), lambda _: None) for n in (0, 1))
    assert (without.unvalued, with_one.unvalued) == (1, 0)
    assert "a step back with no upgrade: 1." in render(without, 10)


def test_a_review_counts_norths_and_values_a_late_turn_as_the_last(log, tables):
    hand, hidden = "234567p34588s67s", ["?"] * 13
    deals = [mahjong.convert(hand, "mjai"), hidden, hidden]
    events = [SCRIPTED[1] | {"tehais": deals, "scores": [35000] * 3}]
    events += [{"type": kind, "actor": 0, "pai": "N"} for kind in ("tsumo", "nukidora")]
    spare = mahjong.convert(re.sub(r"\d", r"\g<0>" * 4, "19m189p19s12567z"), "mjai")
    for at, tile in enumerate([*spare, "W", "W", "N", "N"]):
        events += [{"type": kind, "actor": at % 3, "pai": tile} for kind in ("tsumo", "dahai")]
    log.write_text(mjai_text(events))
    found = review(log, None, 0, 0, str(tables), lambda _: None)
    first, *_, last = found.choices
    values = mahjong.expected_scores(
        first.position["hand"], indicators="3z", seat="E", norths=1, players=3, upgrades=0
    )
    assert first.played.score == values.filter(discard="1m", turn=1)["score"].item()
    assert (last.position["turn"], found.unvalued) == (18, 0)


def test_the_best_discard_after_a_call_is_never_a_swap(log, tables):
    deal = mahjong.convert("123m456p2399s777z", "mjai")
    start = SCRIPTED[1] | {"tehais": [["?"] * 13, deal, ["?"] * 13, ["?"] * 13]}
    chi = {"type": "chi", "actor": 1, "target": 0, "pai": "4m", "consumed": ["2m", "3m"]}
    turn = [{"type": kind, "actor": 0, "pai": "4m"} for kind in ("tsumo", "dahai")]
    log.write_text(mjai_text([start, *turn, chi, {"type": "dahai", "actor": 1, "pai": "2s"}]))
    [choice] = review(log, None, 1, 1, str(tables), lambda _: None).choices
    values = mahjong.expected_scores(choice.position["hand"], indicators="3z").filter(turn=1)
    assert values.sort("score")["discard"][-1] == "1m"
    assert choice.best.discard != "1m"


def test_the_command_needs_one_game_and_a_seat_that_is_shown(log, tmp_path, cli):
    words = "logs", "review", log, "-o", tmp_path / "page.html"
    assert "choose --seat 0 or 2 or 3" in cli(*words, "--seat", 1, status=1).stderr
    assert "also the output" in cli(*words[:-1], log, status=1).stderr
    log.write_text(log.read_text() * 2)
    assert "--game" in cli(*words, status=1).stderr
    assert not (tmp_path / "page.html").exists()
    cli(*words, "--game", 2, "--seat", 2)
    assert f"Review of {NAMES[0]}" in Page((tmp_path / "page.html").read_text("utf-8")).text
