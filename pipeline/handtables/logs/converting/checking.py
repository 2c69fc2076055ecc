"""Games as the text of another format, which is read back to see that nothing changed."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from handtables.game.state import STARTING_SCORES
from handtables.logs.converting import to_mjai, to_tenhou
from handtables.logs.converting.told import Told, wins_told
from handtables.logs.decoding import games_of
from handtables.logs.events import Game
from handtables.logs.ledger import settle
from handtables.logs.sources import Log


class Target(NamedTuple):
    """`lacks` names what the format cannot hold of a game."""

    title: str
    suffix: str
    lacks: Callable[[Game], Iterator[str]]
    written: Callable[[Game, Sequence[Sequence[Told]]], str]


TARGETS = {
    "mjai": Target("mjai", ".jsonl", to_mjai.lacks, to_mjai.written),
    "tenhou": Target("Tenhou's JSON", ".json", to_tenhou.lacks, to_tenhou.written),
}


class Converted(NamedTuple):
    """It has its `text`, or else its `fault`."""

    game: Game
    text: str = ""
    fault: str = ""


def _changes(game: Game, back: Game) -> Iterator[str]:
    if back.fault and game.has_own_payments:
        yield "a room's own payments"
    if back.fault and game.may_skip_rounds:
        yield "an excerpt that skips rounds"
    if back.fault:
        yield f"this game, which would be read as broken: {back.fault}"
    if back.id != game.id:
        yield "the order of its moves"
    if back.rules != game.rules:
        yield f"the rules {game.rules}"
    for number, pair in enumerate(zip(game.rounds, back.rounds, strict=True)):
        for fact in ("number", "scores", "sticks", "ending", "deltas"):
            before, after = (getattr(played, fact) for played in pair)
            if before not in (None, after):
                yield f"the {fact} of round {number}"


def converted(games: Sequence[Game], target: Target, folder: str) -> Iterator[Converted]:
    """The games are settled."""
    for players in STARTING_SCORES:
        fit = []
        for game in (game for game in games if game.players == players):
            if lack := next(target.lacks(game), None):
                yield Converted(game, fault=f"{target.title} cannot hold {lack}")
            else:
                fit.append(game)
        texts = list(map(target.written, fit, wins_told(fit, folder) if fit else ()))
        backs = [back for text in texts for back in games_of(Log("", text.encode())) or ()]
        settle(backs, folder)
        for game, text, back in zip(fit, texts, backs, strict=True):
            lack = next(_changes(game, back), None)
            yield (
                Converted(game, fault=f"{target.title} cannot hold {lack}")
                if lack
                else Converted(game, text)
            )
