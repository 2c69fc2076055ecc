"""Nearly every line or tag of a log is a move that has stood in another, and needs no parsing."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from handtables.game.fields import TOO_EARLY, BrokenError
from handtables.game.moves import PLACE, TYPE_MASK
from handtables.logs.events import Game

Words = NDArray[np.int64]

# For a piece that is known to say nothing. An unknown one is 0.
NOTHING = TYPE_MASK
MOST_KNOWN, LONGEST_KNOWN = 50_000, 120


def look_up(pieces: Sequence[str], known: Mapping[str, int]) -> Words:
    return np.frombuffer(array("q", list(map(known.get, pieces, repeat(0)))), np.int64)


def learn(known: dict[str, int], piece: str, word: int) -> None:
    if len(piece) < LONGEST_KNOWN and len(known) < MOST_KNOWN:
        known[piece] = word


def runs(words: Words, first_place: int) -> Iterator[tuple[bytes, int]]:
    """The known moves up to each unknown piece, and its index. The last index is past the end."""
    is_move = (words != 0) & (words != NOTHING)
    places = np.arange(first_place, first_place + len(words))
    moves, start = (words | places << PLACE)[is_move].tobytes(), 0
    unknown = np.flatnonzero(words == 0)
    ends = words.itemsize * np.cumsum(is_move)[unknown]
    for end, index in zip(ends.tolist(), unknown.tolist(), strict=True):
        yield moves[start:end], index
        start = end
    yield moves[start:], len(words)


def add_run(game: Game, run: bytes) -> None:
    if game.rounds:
        game.rounds[-1].moves.frombytes(run)
    elif run and not game.fault:
        game.refuse(BrokenError(TOO_EARLY), array("q", run)[0] >> PLACE)
