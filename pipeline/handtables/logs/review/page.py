"""A review, the index of several and a quiz, as HTML pages that need no other file."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from jinja2 import Environment
from markupsafe import Markup, escape

from handtables.advice.parameters import STARTS
from handtables.game.position import typed_arguments
from handtables.logs.review.boards import board_of, in_order, text_of
from handtables.logs.review.habits import Habits
from handtables.logs.review.quiz import Quiz
from handtables.logs.review.reviewing import Review
from handtables.logs.review.verdicts import LEAST_MISTAKE, MISTAKE, Verdict
from handtables.support.numbers import rough_percent
from handtables.support.pages import joined, pages_of
from handtables.support.printing import counted
from handtables.tiles.encoding import BY_NAME, NAMES, kind_of
from handtables.tiles.hand import read_tiles
from handtables.tiles.text.pictures import picture

# An index that holds this is ours, and may be replaced.
SIGNATURE = "handtables logs review"
# The chart's inner size, and the points between its lines.
WIDTH, HEIGHT, GRID = 300, 130, 10_000
TILES_IN_WORDS = re.compile(r"\b(?:\d+[mpsz])+\b")


class Held(NamedTuple):
    name: str
    is_drawn: bool
    is_played: bool
    is_best: bool
    danger: str


class Chart(NamedTuple):
    lines: list[str]
    levels: list[tuple[int, float]]


def _held(verdict: Verdict, seat: int) -> Iterator[Held]:
    """The drawn tile comes last. Of equal tiles, the last has the marks."""
    tiles, drawn = in_order(verdict.hands[seat]), verdict.position.drawn
    if drawn:
        tiles.append(tiles.pop(tiles.index(BY_NAME[drawn])))
    options = verdict.options[verdict.played], verdict.options[0]
    played, best = (own.tile if own.action in ("discard", "riichi") else None for own in options)
    for at, tile in enumerate(tiles, 1):
        name, is_last = NAMES[tile], tile not in tiles[at:]
        risk = 100 * verdict.risks[kind_of(tile)] if verdict.risks else None
        danger = "" if risk is None else "<1" if 0 < risk < 1 else f"{risk:.0f}"
        marks = is_last and name == played, is_last and name == best
        yield Held(name, bool(drawn) and at == len(tiles), *marks, danger)


def _chart(course: Sequence[Sequence[int]]) -> Chart:
    low, high = min(map(min, course)) // GRID * GRID, (max(map(max, course)) // GRID + 1) * GRID

    def height(score: int) -> float:
        return round(HEIGHT * (high - score) / (high - low), 1)

    step = WIDTH / (len(course) - 1)
    lines = [
        " ".join(f"{at * step:.1f},{height(score)}" for at, score in enumerate(scores))
        for scores in zip(*course, strict=True)
    ]
    levels = range(low, high + 1, GRID * ((high - low) // (8 * GRID) + 1))
    return Chart(lines, [(level, height(level)) for level in levels])


def _number(value: float | None, sign: str = "") -> str:
    return (
        "–"
        if value is None
        else f"{round(value):{sign if round(value) else ''},}".replace("-", "−")
    )


def _spaced(tiles: str) -> str:
    return text_of(in_order(read_tiles(tiles)))


def _with_tiles(words: str) -> Markup:
    span = '<span class="tiles">{}</span>'
    return Markup(TILES_IN_WORDS.sub(lambda tiles: span.format(_spaced(tiles[0])), escape(words)))


@cache
def _script(name: str) -> dict[str, str]:
    """A page's own, after the one that draws tiles. Only a script with this hash may run."""
    script = joined(__package__, "dom.js", "tiles.js", "terms.js", f"{name}.js")
    return {"script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}


@cache
def review_pages() -> Environment:
    pages = pages_of(__package__)
    pages.filters |= {
        "number": _number,
        "percent": rough_percent,
        "counted": counted,
        "spaced": _spaced,
        "typed": typed_arguments,
        "with_tiles": _with_tiles,
    }
    pages.globals |= {
        "pictures": {name: picture(name) for name in NAMES},
        "board_of": board_of,
        "held": _held,
        "chart_of": _chart,
        "SIGNATURE": SIGNATURE,
        "MISTAKE": MISTAKE,
        "LEAST_MISTAKE": LEAST_MISTAKE,
        "POINTS_A_RANK": round(STARTS["points_a_rank"]),
        "WIDTH": WIDTH,
        "HEIGHT": HEIGHT,
    }
    return pages


def review_page(review: Review, top: int, index: str | None = None, in_app: bool = False) -> str:
    """`top` is how many mistakes the summary lists, and `index` the address of an index."""
    values = {"review": review, "names": review.names, "habits": Habits().add(review)}
    values |= {"in_app": in_app}
    return (
        review_pages()
        .get_template("review.html")
        .render(values | _script("steps"), top=top, index=index)
    )


def index_page(habits: Habits) -> str:
    return review_pages().get_template("index.html").render(_script("steps"), habits=habits)


def quiz_page(quiz: Quiz) -> str:
    """Its progress is kept under a name that only a quiz with the same answers has."""
    answers = [(each.key, each.verdict.options) for each in quiz.questions]
    name = sha256(repr([(key, [row[:3] for row in rows]) for key, rows in answers]).encode())
    page = review_pages().get_template("quiz.html")
    return page.render(_script("quiz"), questions=quiz.questions, name=name.hexdigest()[:16])
