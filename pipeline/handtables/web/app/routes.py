"""The app's addresses: the API, the pages and the uploads."""

import json
from asyncio import get_running_loop
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

import polars as pl
from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from handtables import poker
from handtables.advice.weighing import EFFORTS
from handtables.cards.decks import DECKS
from handtables.cards.games import GAMES
from handtables.errors import HandtablesError, TablesError
from handtables.game.position import SIDES
from handtables.logs.review.page import review_pages
from handtables.mahjong.onward import move_words
from handtables.poker import strategy_pages
from handtables.poker.paytables import NAMES
from handtables.support.pages import joined
from handtables.support.printing import amount, percent
from handtables.support.version import VERSION
from handtables.tiles.scoring.rule_sets import RULE_SETS
from handtables.web.app import mahjong_views, poker_views
from handtables.web.app.forms import Form
from handtables.web.app.questions import QUESTIONS, Question, rows_of
from handtables.web.app.reviews import MOST_BYTES, MOST_GAMES, Reviews

View = Callable[[Form], dict[str, str] | None]
PAGES: dict[str, tuple[str, View]] = {
    "table": ("The table", mahjong_views.table),
    "score": ("Score", mahjong_views.score),
    "review": ("Review", mahjong_views.review),
    "holdem": ("Hold'em", poker_views.holdem),
    "push-fold": ("Push or fold", poker_views.push_fold),
    "video-poker": ("Video poker", poker_views.video_poker),
}
SHEETS = ("theme.css", "tiles.css", "board.css", "cards.css", "site.css")
SCRIPTS = ("dom.js", "tiles.js", "cards.js", "form.js", "tapping.js", "painting.js", "dropping.js")
# The kernels release the GIL, so a long request holds up no other.
WORKERS = ThreadPoolExecutor(40)
JSON = "application/json"
UNKNOWN = "no such address; the pages start at /, and /openapi.json lists the API"
ROWS = {"type": "array", "items": {"type": "object"}}
ERROR = {"type": "object", "properties": {"error": {"type": "string"}}}
ANSWERS = {
    200: ("The function's rows.", ROWS),
    400: ("An argument is refused.", ERROR),
    503: ("A table is missing. The error names the command that builds it.", ERROR),
}


@cache
def templates() -> Environment:
    """They draw a table with the review's macros."""
    shared = review_pages()
    assert shared.loader
    pages = shared.overlay(
        loader=ChoiceLoader([PackageLoader(__package__, "pages"), shared.loader])
    )
    pages.globals = shared.globals | {
        "PAGES": {name: title for name, (title, _) in PAGES.items()},
        "CHOICES": {
            "effort": EFFORTS,
            "rules": RULE_SETS,
            "game": GAMES,
            "deck": DECKS,
            "paytable": NAMES,
        },
        "SIDES": SIDES,
        "MOST_BYTES": MOST_BYTES,
        "MOST_GAMES": MOST_GAMES,
        "RANGES": poker_views.RANGES,
        "move_words": move_words,
        "amount": amount,
        "percent": percent,
    }
    return pages


def _refuse(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, TablesError) else 400)


def answer_json(question: Question, body: bytes, tables: str) -> str:
    answer = question.ask(question.read(body), tables)
    if isinstance(answer, pl.DataFrame):
        return answer.write_json()
    # An exact fraction goes as text.
    return json.dumps(rows_of(answer), default=str)


def _endpoint(question: Question, tables: str) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        work = partial(answer_json, question, await request.body(), tables)
        text = await get_running_loop().run_in_executor(WORKERS, work)
        return Response(text, media_type=JSON)

    return answer


def _described(name: str, question: Question) -> dict[str, object]:
    body = {"schema": question.model.model_json_schema(), "example": question.example}
    return {
        "operationId": name,
        "summary": question.function.__name__,
        "description": question.function.__doc__,
        "requestBody": {"required": True, "content": {JSON: body}},
        "responses": {
            status: {"description": words, "content": {JSON: {"schema": schema}}}
            for status, (words, schema) in ANSWERS.items()
        },
    }


def _add_api(app: FastAPI, tables: str) -> None:
    """As plain routes: FastAPI's own take longer than the quickest functions."""
    for name, question in QUESTIONS.items():
        app.add_route(f"/api/{name}", _endpoint(question, tables), ["POST"])
    paths = {f"/api/{name}": {"post": _described(name, own)} for name, own in QUESTIONS.items()}
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "handtables", "version": VERSION},
        "paths": paths,
    }
    app.add_route("/openapi.json", lambda _: JSONResponse(whole))


def _page(name: str, view: View, tables: str, reviews: Reviews) -> Callable[[Request], Response]:
    def page(request: Request) -> Response:
        form = Form(dict(request.query_params), tables, reviews)
        if (onward := view(form)) is not None:
            return RedirectResponse(f"/{name}?{urlencode(onward)}")
        return HTMLResponse(templates().get_template(f"{name}.html").render(form=form, page=name))

    return page


def _add_pages(app: FastAPI, tables: str, reviews: Reviews) -> None:
    for name, (_, view) in PAGES.items():
        app.add_route(f"/{name}", _page(name, view, tables, reviews))
    sheet = joined("handtables.web", *SHEETS) + joined(__package__, "app.css")
    script = joined(__package__, *SCRIPTS)
    app.add_route("/", lambda _: RedirectResponse("/table"))
    app.add_route("/favicon.ico", lambda _: Response(status_code=204))
    app.add_route("/app.css", lambda _: Response(sheet, media_type="text/css"))
    app.add_route("/app.js", lambda _: Response(script, media_type="text/javascript"))

    @app.get("/video-poker/{kind}", include_in_schema=False)
    def strategy(kind: Literal["card", "drill"], request: Request) -> Response:
        table = poker_views.chosen_paytable(Form(dict(request.query_params), tables, reviews))
        return HTMLResponse(getattr(strategy_pages, kind)(table, poker.strategy_chart(table)))

    @app.post("/logs", include_in_schema=False)
    async def new_drop() -> str:
        return reviews.new_drop()

    @app.put("/logs/{drop}", include_in_schema=False)
    async def upload(drop: str, name: str, request: Request) -> None:
        size = int(request.headers.get("content-length", 0))
        with reviews.place_for(drop, name, size).open("wb") as file:
            async for piece in request.stream():
                file.write(piece)

    @app.get("/review/{work}/{name}", include_in_schema=False)
    def review_page(work: str, name: str) -> Response:
        return FileResponse(reviews.page(work, name))


def app_of(tables: str, scratch: Path) -> FastAPI:
    # FastAPI's pages of documentation would fetch their scripts from outside.
    app = FastAPI(openapi_url=None)
    app.add_exception_handler(HandtablesError, _refuse)
    app.add_exception_handler(404, lambda *_: JSONResponse({"error": UNKNOWN}, 404))
    _add_api(app, tables)
    _add_pages(app, tables, Reviews(scratch))
    return app
