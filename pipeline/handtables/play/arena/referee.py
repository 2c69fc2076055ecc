"""One half-game under Tenhou's rules. Nothing else in the product uses riichienv."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from handtables.errors import HandtablesError
from handtables.game.mjai import Event
from handtables.play.arena.players import QUOTED, Ask, PlayerError

# It gets the seat and the fault. If it returns, the seat throws back every tile from then on.
OnFault = Callable[[int, str], None]

NAMING_A_TILE = ("dahai", "chi", "pon", "daiminkan", "kakan")


def library() -> Any:
    try:
        import riichienv
    except ImportError:
        raise HandtablesError(
            "the arena needs its referee, riichienv. In the checkout, run "
            "`.venv/bin/pip install -e '.[arena]'`; elsewhere, `pip install riichienv`."
        ) from None
    return riichienv


def gist(action: Event) -> tuple[str, ...]:
    """What two spellings of an action share."""
    type = action["type"]
    consumed = action.get("consumed", ()) if type in ("chi", "pon", "daiminkan", "ankan") else ()
    tile = action["pai"] if type in NAMING_A_TILE else ""
    return "kita" if type == "nukidora" else type, tile, *sorted(consumed)


@cache
def _gist_of_text(text: str) -> tuple[str, ...]:
    return gist(json.loads(text))


def _allowed(view: Any, answer: Event) -> Any:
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


def new_game(players: int, walls: int) -> Any:
    """`walls` seeds the wall of every round, whatever is played."""
    riichienv = library()
    mode = riichienv.GameType.YON_HANCHAN if players == 4 else riichienv.GameType.SAN_HANCHAN
    return riichienv.RiichiEnv(mode, seed=walls, rule=riichienv.GameRule.default_tenhou())


def play(asks: Sequence[Ask], walls: int, on_fault: OnFault) -> list[Event]:
    game, playing = new_game(len(asks), walls), dict(enumerate(asks))

    def action_of(seat: int, view: Any) -> Any:
        if seat in playing:
            events = view.new_events()
            try:
                return _allowed(view, playing[seat](events))
            except PlayerError as error:
                del playing[seat]
                on_fault(seat, f"{error}, at event {len(game.mjai_log)}: {events[-1]:.{QUOTED}}")
        return _idle(view)

    views = game.reset()
    while not game.done():
        views = game.step({seat: action_of(seat, views[seat]) for seat in sorted(views)})
    for seat, ask in playing.items():
        # The game is over, so a bot may leave without an answer.
        with suppress(PlayerError):
            ask((views.get(seat) or game.get_observation(seat)).new_events())
    events: list[Event] = game.mjai_log
    events[-1]["scores"] = list(game.scores())
    return events
