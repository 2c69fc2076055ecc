"""One game under Tenhou's rules. Nothing else in the product uses riichienv."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from handtables.errors import HandtablesError
from handtables.game.mjai import KYOKU_FIRST, Event, gist
from handtables.play.arena.players import Ask
from handtables.play.functions import QUOTED, PlayerError

# It gets the seat and the fault. If it returns, the seat throws back every tile from then on.
OnFault = Callable[[int, PlayerError], None]

MODES = {
    (4, "south"): "YON_HANCHAN",
    (4, "east"): "YON_TONPUSEN",
    (3, "south"): "SAN_HANCHAN",
    (3, "east"): "SAN_TONPUSEN",
}


def library() -> Any:
    try:
        import riichienv
    except ImportError:
        raise HandtablesError(
            "the arena needs its referee, riichienv. In the checkout, run "
            "`.venv/bin/pip install -e '.[arena]'`; elsewhere, `pip install riichienv`."
        ) from None
    return riichienv


@cache
def _gist_of_text(text: str) -> tuple[str, ...]:
    return gist(json.loads(text))


def allowed(view: Any, answer: Event) -> Any:
    """The referee's own action for an answer."""
    alike = []
    with suppress(KeyError, TypeError):
        wanted = gist(answer)
        alike = [own for own in view.legal_actions() if _gist_of_text(own.to_mjai()) == wanted]
    if not alike or answer.get("actor", view.player_id) != view.player_id:
        raise PlayerError(f"answered {json.dumps(answer):.{QUOTED}}, which is not legal")
    throws_back = answer.get("tsumogiri", True)
    return next((own for own in alike if (own.tile == view.drawn_tile) == throws_back), alike[0])


def _idle(view: Any) -> Any:
    """Pass, or else discard: the drawn tile if that is legal."""

    def keenness(action: Any) -> tuple[bool, ...]:
        type = _gist_of_text(action.to_mjai())[0]
        return type == "none", type == "dahai", action.tile == view.drawn_tile

    return max(view.legal_actions(), key=keenness)


def walls_of(seed: int, number: int) -> int:
    """The referee's seed. It deals the same walls from near ones, so they are spread."""
    return Random(f"{seed} {number}").getrandbits(62)


def new_game(players: int, walls: int, length: str = "south") -> Any:
    """`walls` seeds the wall of every round, whatever is played."""
    riichienv = library()
    mode = getattr(riichienv.GameType, MODES[players, length])
    return riichienv.RiichiEnv(mode, seed=walls, rule=riichienv.GameRule.default_tenhou())


def news(view: Any, length: str) -> list[str]:
    """The events since the seat's last view. The first tells it its seat and the game's length."""
    events: list[str] = view.new_events()
    if events and '"start_game"' in events[0]:
        told = {"id": view.player_id, "kyoku_first": KYOKU_FIRST[length]}
        events[0] = json.dumps(json.loads(events[0]) | told, separators=(",", ":"))
    return events


def play(asks: Sequence[Ask], walls: int, on_fault: OnFault, length: str = "south") -> list[Event]:
    game, playing = new_game(len(asks), walls, length), dict(enumerate(asks))

    def action_of(seat: int, view: Any) -> Any:
        if seat in playing:
            events = news(view, length)
            try:
                return allowed(view, playing[seat](events))
            except PlayerError as error:
                del playing[seat]
                place = f"at event {len(game.mjai_log)}: {events[-1]:.{QUOTED}}"
                on_fault(seat, PlayerError(f"{error.fault}, {place}", error.trace))
        return _idle(view)

    views = game.reset()
    while not game.done():
        views = game.step({seat: action_of(seat, views[seat]) for seat in sorted(views)})
    for seat, ask in playing.items():
        # The game is over, so a bot may leave without an answer.
        with suppress(PlayerError):
            ask(news(views.get(seat) or game.get_observation(seat), length))
    events: list[Event] = game.mjai_log
    events[-1]["scores"] = list(game.scores())
    return events
