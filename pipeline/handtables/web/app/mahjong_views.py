"""What the pages of mahjong show. A view that returns fields sends the browser on to them."""

import shlex

from handtables import mahjong
from handtables.game.needs import is_near_the_end
from handtables.game.position import record_of, typed_arguments
from handtables.logs.review.boards import board_of
from handtables.logs.review.picking import Wanted
from handtables.mahjong.advising import Adviser
from handtables.mahjong.dangers import safest_first
from handtables.mahjong.needing import needs_grid
from handtables.support.numbers import whole_number
from handtables.web.app.forms import Form
from handtables.web.app.pasting import pasted_position
from handtables.web.app.questions import POSITION, QUESTIONS

ADVICE = ("effort", "placement")


def table(form: Form) -> dict[str, str] | None:
    if form["paste"]:
        with form.trying("paste"):
            fields = pasted_position(form["paste"])
            mahjong.position(
                **QUESTIONS["danger"].read({n: fields[n] for n in POSITION & {*fields}})
            )
            return fields
    if not form["hand"]:
        return None
    with form.trying("hand", *POSITION, *ADVICE):
        given = QUESTIONS["danger"].read(form.filled(*POSITION))
        position = form.shown["position"] = mahjong.position(**given)
        if form["move"]:
            with form.trying("draw"):
                return typed_arguments(form.ask("play_on")) | form.filled(*ADVICE)
        form.shown["board"] = board_of(position, [()] * position.players)
        form.shown["advice"] = form.ask("advise").to_dicts()
        form.shown["danger"] = safest_first(position, None)
        form.commands.append(QUESTIONS["danger"].typed(given))
        if is_near_the_end(record_of(position)[0]):
            form.shown["needs"] = needs_grid(position, form.tables)
            form.commands.append(QUESTIONS["needs"].typed(given))
    return None


def score(form: Form) -> None:
    if form["hand"]:
        with form.trying("hand", *QUESTIONS["score"].model.model_fields):
            form.shown["score"] = form.ask("score")


def review(form: Form) -> None:
    if not form["logs"]:
        return
    with form.trying("logs"):
        drop = form.reviews.drop(form["logs"])
        form.shown |= {"players": drop.read().most_common(), "drop": drop}
    if form.errors or not (chosen := form.filled("player", "seat")):
        return
    with form.trying("player", "seat", "effort"):
        seat = whole_number("seat", form["seat"], 0, 3) if form["seat"] else None
        wanted = Wanted(seat, form.typed["player"] if form["player"] else None)
        adviser = Adviser(form.tables, form["effort"] or "normal")
        work = form.shown["work"] = form.reviews.work(form["logs"], wanted, adviser)
        if work.error:
            form.errors["player"] = work.error
        files = [path.name for path in drop.files] if len(drop.files) < 4 else ["FOLDER"]
        options = (f"--{name}={own}" for name, own in (chosen | form.filled("effort")).items())
        outputs = "-o reviews --quiz quiz.html --on-error keep"
        form.commands.append(f"handtables logs review {shlex.join([*files, *options])} {outputs}")
