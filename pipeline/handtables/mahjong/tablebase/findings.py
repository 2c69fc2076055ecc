"""What the best play makes of a random deal: exact means over every deal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from handtables.errors import InputError
from handtables.mahjong import lookups
from handtables.mahjong.tablebase.lookups import SCALE, reader_of
from handtables.store.large.shelf import file_keys
from handtables.store.locking import Progress
from handtables.support.jit import in_parallel
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import DRAWING_SIZES, FULL_HAND, KINDS
from handtables.tiles.tablebase import census
from handtables.tiles.tablebase.blocks import keys


@dataclass(frozen=True)
class Findings:
    """For the turns that are built. The worst hand is that of the first of them."""

    turns: list[int]
    shares: NDArray[np.float64]  # of the deals, by shanten
    wins: NDArray[np.float64]  # [turn, shanten]
    worst_hand: str
    worst_win: float

    @property
    def means(self) -> NDArray[np.float64]:
        return self.wins @ self.shares


def findings(
    players: int, tiles: int, folder: str, progress: Progress = lambda _: None
) -> Findings:
    if tiles not in DRAWING_SIZES:
        raise InputError(f"tiles is {tiles!r}; a hand that is about to draw has 1, 4, 7, 10 or 13")
    reader, tables = reader_of(folder), lookups.summaries(folder, players)
    turns = [turn for *game, turn in reader.parts if game == [players, tiles]]
    if not turns:
        raise reader.missing((players, tiles, 0))
    files, lowest = file_keys(keys(players, tiles)), []
    dealt, won = np.zeros((len(files), FULL_HAND)), np.zeros((len(files), len(turns), FULL_HAND))

    def count(numbers: slice) -> None:
        number, own = numbers.start, files[numbers.start]
        progress(f"Reading the tablebase: {number / len(files):.0%}")
        deals, shanten = census.describe(players, tiles, own, tables)
        dealt[number] = np.bincount(shanten, deals, FULL_HAND)
        for at, turn in enumerate(turns):
            steps = reader.whole_file((players, tiles, turn), number)
            census.tally(deals, shanten, steps, won[number, at])
            if at == 0:
                lowest.append((int(steps.min()), own[steps.argmin()]))

    in_parallel(count, len(files), 1)
    deals, (steps, key) = np.trim_zeros(dealt.sum(axis=0), "b"), min(lowest)
    wins = won.sum(axis=0)[:, : len(deals)] / deals / SCALE
    worst = mpsz(np.repeat(range(KINDS), census.hand_of(players, tiles, key)).tolist())
    return Findings(turns, deals / deals.sum(), wins, worst, steps / SCALE)
