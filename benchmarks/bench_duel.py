"""The CPU seconds of a duel for a given error, beside those of a match of two against two."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Budget, Ratio
from handtables import play
from handtables.advice import model_text
from handtables.mahjong.models import model_in
from handtables.play.arena.results import Standings, result_of

QUICK, DUELS, MATCHES, ERROR = "handtables:quick", 100, 300, 0.02


def _seconds(a: str, b: str) -> tuple[float, float]:
    """For a gain with that error, which falls with the root of the time."""
    play.duel(a, b, 1, seed=1, workers=0)
    started = time.process_time()
    error = play.duel(a, b, DUELS, workers=0).error
    duel, started = (time.process_time() - started) * (error / ERROR) ** 2, time.process_time()
    match = play.Match([a, b, a, b])
    _, error = Standings([result_of(match.play(n)) for n in range(MATCHES)], 2).lead(a, b)
    # A lead is four thirds of a gain, since what one seat gains the other three lose.
    return duel, (time.process_time() - started) * (0.75 * error / ERROR) ** 2


def measure() -> Iterator[Ratio | Budget]:
    with tempfile.TemporaryDirectory() as folder:
        shipped, file = model_in(None), Path(folder, "model.txt")
        changed = shipped.varied({"speed": 1.05 * shipped.parameters["speed"]})
        file.write_text(model_text.written(changed, ()), "utf-8")
        duel, match = _seconds(f"{QUICK}@{file}", QUICK)
    yield Ratio(f"a duel to ± {ERROR}, of one parameter moved by 5%", duel, "a match", match, 10)
