"""`arena`, the whole command, beside the referee alone on the same number of games."""

import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import Budget, Ratio, run_process
from handtables.play import Match
from handtables.play.arena.referee import new_game
from handtables.support.jit import cores

GAMES, PLAYERS = 200, ["ukeire"] * 4


def _referee_alone() -> float:
    """Seconds an event, when each seat takes its first legal action."""
    started, events = time.perf_counter(), 0
    for number in range(20):
        game = new_game(4, Match(PLAYERS).walls(number))
        views = game.reset()
        while not game.done():
            views = game.step({seat: view.legal_actions()[0] for seat, view in views.items()})
        events += len(game.mjai_log)
    return (time.perf_counter() - started) / events


def measure() -> Iterator[Ratio | Budget]:
    events = sum(len(Match(PLAYERS).play(number)) for number in range(20)) / 20
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "handtables", "arena", *PLAYERS, "--games", GAMES]
        each = run_process([*command, "-o", out])[0] / GAMES
    yield Budget("arena, four ukeire seats, a half-game", 1000 * each, 250, "ms")
    alone = _referee_alone() * events / cores()
    yield Ratio("arena, four ukeire seats, a half-game", each, "the referee alone", alone, 0.1)
