"""With NUMBA_DISABLE_JIT=1 every kernel runs as plain Python, and answers as it does compiled."""

import os
import pickle
import pkgutil
import subprocess
import sys
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import handtables
from handtables.support import jit, plain


def small_answers(tables):
    from tests.support.small_inputs import CALLS, comparable

    return {name: comparable(call(tables)) for name, call in CALLS.items()}


def watch_kernels():
    """The names of the kernels that are not yet entered. No module may have made one before."""
    waiting, make_kernel = set(), jit.kernel

    def kernel(function):
        name = f"{function.__module__}.{function.__name__}"
        waiting.add(name)

        @wraps(function)
        def watched(*arguments, **named):
            waiting.discard(name)
            return function(*arguments, **named)

        return make_kernel(watched)

    jit.kernel = kernel
    for module in pkgutil.walk_packages(handtables.__path__, "handtables."):
        if module.name != "handtables.__main__":
            import_module(module.name)
    assert waiting
    return waiting


@pytest.mark.slow
def test_every_kernel_answers_alike_as_plain_python(solved, tmp_path):
    out = tmp_path / "answers"
    # NumPy only warns of a scalar that overflows.
    command = [sys.executable, "-W", "error::RuntimeWarning", "-m", __name__, solved, out]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, check=True)
    answers, never_entered = pickle.loads(out.read_bytes())
    for name, compiled in small_answers(solved).items():
        assert answers[name] == compiled, name
    assert not never_entered, "add a call to small_inputs.py"


SEAT = np.dtype([("held", "u1", 9), ("melds", "i1", (2, 3)), ("score", "i2"), ("won", "?")])
TABLE = np.dtype([("seats", SEAT, 4), ("dealer", SEAT), ("size", "u1")])


class Room(NamedTuple):
    tables: np.ndarray
    counts: np.ndarray


def shuffle(room, first):
    table = room.tables[1]
    table.seats[2].held[5] += 200
    table.seats[2].held[5] += 100
    table.seats[2].melds[1, 2] -= 129
    table.seats[2].won = 2
    table.dealer = table.seats[2]
    table.dealer.score = 1000 * table.dealer.held[5]
    first["size"] = -1
    for seat in table.seats:
        seat.score += seat.won + seat.won
    for count in room.counts[1:]:
        room.counts[0] += count << 4
    return (first.size << 40) + room.tables.dealer[1].score + (room.counts[1] - 300)


def test_views_widen_and_cut_integers_as_compiled_code_does():
    def outcome(run):
        room = Room(np.zeros(2, TABLE), np.array([1, 250, 7], np.uint8))
        return run(room, room.tables[0]), room.tables.tobytes(), room.counts.tolist()

    assert outcome(plain.on_views(shuffle)) == outcome(jit.kernel(shuffle))


if __name__ == "__main__":
    waiting = watch_kernels()
    Path(sys.argv[2]).write_bytes(pickle.dumps((small_answers(sys.argv[1]), waiting)))
