"""What simpler ways of playing lose against the best one, on a seeded sample of deals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.mahjong import lookups
from handtables.mahjong.batch import CHUNK, Batch, Counts
from handtables.mahjong.frames import best_chances
from handtables.mahjong.tablebase import lookups as tablebase
from handtables.support.jit import in_parallel
from handtables.tiles.rules import COPIES, FORMS, KINDS, TURNS, tiles_in_play, unseen_at_start
from handtables.tiles.shanten import ukeire_kernel
from handtables.tiles.shanten.ukeire_kernel import DISCARD, UKEIRE

SEED = 1
# Playing for ukeire is simulated, so each deal is played this often.
GAMES_A_DEAL = 10


class Cost(NamedTuple):
    play: str
    lost: float
    standard_error: float


def _deal(count: int, tiles: int, players: int, random: np.random.Generator) -> Counts:
    wall = np.zeros(KINDS, np.int64)
    wall[tiles_in_play(players)] = COPIES
    return random.multivariate_hypergeometric(wall, tiles, count).astype(np.uint8)


def _analyzed(hands: Counts, players: int, folder: str) -> NDArray[np.int64]:
    """Shanten, ukeire and the discard that keeps the most: [figure, hand]."""
    tables, masks = lookups.both(folder, players)
    out = np.empty((3, len(hands)), np.int64)

    def look_up(rows: slice) -> None:
        own = hands[rows]
        found, reds = np.empty((UKEIRE + 1, len(own)), np.int64), np.zeros(len(own), np.int64)
        ukeire_kernel.analyze(own, 0 * own, reds, tables, masks, found)
        out[:, rows] = found[: len(FORMS)].min(axis=0), found[UKEIRE], found[DISCARD]

    in_parallel(look_up, len(hands), CHUNK)
    return out


def most_ukeire(
    deals: Counts, turn: int, players: int, folder: str, random: np.random.Generator
) -> NDArray[np.float64]:
    """Keep a draw that lowers shanten or raises ukeire, and discard for the most ukeire.

    Each game adds up its chances to win and goes on as if it had not, which lessens the noise.
    """
    kinds = np.array(tiles_in_play(players))
    hands, one, games = deals.copy(), np.eye(KINDS, dtype=np.uint8), np.arange(len(deals))
    won = np.zeros(len(hands))
    for now in range(turn, TURNS):
        shanten, ukeire, _ = _analyzed(hands, players, folder)[:, :, None]
        drawn = (hands[:, None] + one[kinds]).reshape(-1, KINDS)
        after, widest, discard = _analyzed(drawn, players, folder).reshape(3, len(hands), -1)
        live, unseen = COPIES - hands[:, kinds], unseen_at_start(players) - now
        waits = (live * (after == -1)).sum(axis=1)
        won += (1 - won) * waits / unseen
        is_kept = (after >= 0) & ((after < shanten) | (widest > ukeire))
        ends = np.cumsum(live * is_kept, axis=1)
        pick = random.random(len(hands)) * np.maximum(unseen - waits, ends[:, -1])
        moves, choice = pick < ends[:, -1], (pick[:, None] < ends).argmax(axis=1)
        hands[moves] += (one[kinds[choice]] - one[discard[games, choice]])[moves]
    return won


def costs(count: int, tiles: int, turn: int, players: int, folder: str) -> Iterator[Cost]:
    random = np.random.default_rng(SEED)
    deals = _deal(count, tiles, players, random)
    batch = Batch.of(deals, players)
    best = tablebase.best_at(batch, turn, folder)[1]
    games = [most_ukeire(deals, turn, players, folder, random) for _ in range(GAMES_A_DEAL)]
    for play, wins in (
        ("most ukeire", np.mean(games, axis=0)),
        ("keep shanten", best_chances(batch, turn, TURNS)["win"].to_numpy()),
    ):
        yield Cost(play, (best - wins).mean(), (best - wins).std(ddof=1) / np.sqrt(count))
