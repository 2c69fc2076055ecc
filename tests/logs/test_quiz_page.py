"""The quiz in a real browser, from a file."""

import polars as pl
import pytest

from generators.log_writers import mjai_text
from tests.browser import visiting
from tests.logs.games import SCRIPTED
from tests.logs.scenes import CASES, named, scene

pytestmark = pytest.mark.interop

NAME, SHOWN = "<script>alert(1)</script>", ".question:visible"


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("quiz")
    for number, case in enumerate(CASES):
        events = named(scene(*case[:-2]), ["a", NAME, "b", "c"])
        (path / f"{number}.jsonl").write_text(mjai_text(events))
    words = "--player", NAME, "--quiz", path / "quiz.html", "--table", path / "rows.parquet"
    cli("logs", "review", *path.glob("*.jsonl"), *words)
    return path


@pytest.fixture(scope="module")
def worst(folder):
    rows = pl.read_parquet(folder / "rows.parquet").filter(grade="mistake")
    assert len(rows) >= 4
    return rows.sort("cost", descending=True).rows(named=True)


@pytest.fixture(scope="module")
def visit(folder):
    with visiting() as opened:
        yield lambda name="quiz.html", **how: opened((folder / name).as_uri(), **how)


def button(page, action, tile):
    if action == "discard":
        return page.locator(SHOWN).get_by_label(f"discard {tile}").first
    found = page.locator(f"{SHOWN} .actions button", has_text=action)
    return found.filter(has=page.locator(f"[title^='{tile}']")).first if tile else found


def test_a_missed_question_comes_back_and_progress_outlives_a_reload(visit, worst):
    page, first = visit(width=360, has_touch=True), worst[0]
    assert page.locator(".answer:visible, .after:visible").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert NAME in page.locator(SHOWN).inner_text()
    button(page, first["action"], first["tile"]).tap()
    page.reload()
    assert "Mistake" in page.locator(".answer:visible").inner_text()
    assert page.locator("#score").inner_text() == f"0 of 1 right; {len(worst)} to go"
    for row in [*worst[1:4], first, *worst[4:]]:
        page.locator(".next:visible").click()
        button(page, row["best_action"], row["best_tile"]).click()
        assert "Best" in page.locator(".answer:visible").inner_text()
    page.locator(".next:visible").click()
    page.reload()
    assert page.locator("#done").is_visible()
    assert page.locator("#score").inner_text() == f"{len(worst)} of {len(worst) + 1} right; 0 to go"
    page.get_by_role("button", name="Start again").click()
    assert page.locator("#score").inner_text() == f"0 of 0 right; {len(worst)} to go"


def test_it_works_by_keyboard_and_a_double_click_answers_once(visit, worst):
    page = visit()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".answer:visible").count() == 1
    page.keyboard.press("Enter")
    assert page.locator(".answer:visible").count() == 0
    button(page, worst[1]["best_action"], worst[1]["best_tile"]).dblclick()
    assert " of 2 right" in page.locator("#score").inner_text()
    assert page.locator(".answer:visible").count() == 1


def test_games_without_a_mistake_give_a_page_that_says_so(visit, folder, cli):
    (folder / "short.log").write_text(mjai_text(SCRIPTED[:2]))
    cli("logs", "review", folder / "short.log", "--quiz", folder / "empty.html")
    assert "no mistake" in visit("empty.html").locator("#done:visible").inner_text()
