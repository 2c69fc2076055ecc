"""A duel: what one player would gain in another's place, from the rounds in which they part."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from handtables.errors import InputError
from handtables.game.position import last_wind_named
from handtables.game.state import LENGTHS
from handtables.play.arena import referee
from handtables.play.arena.folder import GamesFolder
from handtables.play.arena.match import MOST_GAMES, names_of
from handtables.play.arena.partings import DuelGame, Duellists, Ending, Parting
from handtables.play.arena.results import FEWEST_SAMPLES, mean_and_error, verdict
from handtables.play.policies import POLICIES, Player, check_model, chooser_of, is_command
from handtables.store.folder import (
    DUEL_MANIFEST,
    Location,
    folder_path,
    text_sha256,
)
from handtables.store.locking import Progress
from handtables.support.jit import cores
from handtables.support.numbers import whole_number
from handtables.support.printing import counted
from handtables.support.workers import on_workers

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Duel:
    """`gain` is how much lower a's mean final rank would be than b's, among three of b.

    `error` is its standard error, or None if they parted in too few rounds to tell it.
    """

    a: str
    b: str
    games: int
    gain: float
    error: float | None
    _played: Sequence[DuelGame] = field(repr=False)

    def __str__(self) -> str:
        partings = sum(len(game.partings) for game in self._played)
        if not partings:
            games = counted(self.games, "game")
            return f"{self.a} and {self.b} made the same moves in {games}, so the gain is 0."
        error = "" if self.error is None else f" ± {self.error:.3f}"
        return (
            f"{self.a} gains {self.gain:+.3f}{error} of a rank over {self.b}, in "
            f"{counted(self.games, 'game')}. They parted in {counted(partings, 'position')}.\n"
            + verdict(self.a, self.b, self.gain, self.error)
        )

    @cached_property
    def differences(self) -> "pl.DataFrame":
        """A row for each position in which they parted. `arguments` are `mahjong.position`'s."""
        import polars as pl

        from handtables import mahjong

        types: dict[type, Any] = {
            str: pl.String,
            int: pl.Int64,
            bool: pl.Boolean,
            list: pl.List(pl.Int64),
        }
        example = mahjong.position("123456789m1122z", scores=[25_000] * 4).arguments()
        schema: dict[str, Any] = dict.fromkeys(("game", "round_index", "actor"), pl.Int64)
        for name, kind in {"move": str, **Ending.__annotations__}.items():
            schema |= {f"{name}_{side}": kind for side in "ab"}
        schema["gain"] = pl.Float64
        schema["arguments"] = pl.Struct({name: types[type(each)] for name, each in example.items()})
        rows = [
            (
                number,
                *parting[:2],
                *parting.moves,
                *_interleaved(parting),
                _gain(parting),
                parting.arguments,
            )
            for number, game in enumerate(self._played)
            for parting in game.partings
        ]
        return pl.DataFrame(rows, schema, orient="row")


def _interleaved(parting: Parting) -> Iterator[object]:
    return (figure for pair in zip(*parting.endings, strict=True) for figure in pair)


def _gain(parting: Parting) -> float:
    return parting.endings[1].rank - parting.endings[0].rank


def duel_of(terms: Duellists, played: Sequence[DuelGame]) -> Duel:
    """Each round is a sample: the mean of its seats' gains."""
    by_game = [np.zeros(game.rounds) for game in played]
    for gains, game in zip(by_game, played, strict=True):
        for parting in game.partings:
            gains[parting.round] += _gain(parting) / terms.players
    gains = np.concatenate(by_game)
    names, rounds_a_game = names_of(terms.pair), len(gains) / len(played)
    if not any(game.partings for game in played):
        return Duel(names[0], names[1], len(played), 0.0, 0.0, played)
    mean, error_of_mean = mean_and_error(gains, np.ones(len(gains)))
    is_told = np.count_nonzero(gains) >= FEWEST_SAMPLES
    error = error_of_mean * rounds_a_game if error_of_mean and is_told else None
    return Duel(names[0], names[1], len(played), mean * rounds_a_game, error, played)


def duellists(
    a: Player,
    b: Player,
    seed: int,
    players: int,
    length: str,
    tables: Location,
    opponents: Location,
) -> Duellists:
    referee.library()
    players = whole_number("players", players, 3, 4)
    for player in (a, b):
        if is_command(player):
            raise InputError(
                f"the player {player!r} is none of {', '.join(POLICIES)}, and no function such as "
                "my_bot.py:choose. A command cannot be rewound, so it plays only in the arena."
            )
        check_model(chooser_of(player, tables, opponents), players)
    seed, length = whole_number("seed", seed, 0, 2**63), LENGTHS[last_wind_named(length)]
    return Duellists((a, b), seed, players, length, folder_path(tables), opponents)


def duel(
    a: Player,
    b: Player,
    games: int,
    seed: int = 0,
    players: int = 4,
    *,
    length: str = "south",
    tables: Location = None,
    opponents: Location = None,
    workers: int | None = None,
) -> Duel:
    """Play games of b, and where a first differs in a round, play the rest of it both ways.

    A player is a built-in policy, a function `choose(position, legal)` or `FILE.py:NAME`. There is
    a worker process for each core; with `workers=0` all is played in this one.
    """
    terms = duellists(a, b, seed, players, length, tables, opponents)
    numbers = range(whole_number("games", games, 1, MOST_GAMES))
    workers = cores() if workers is None else whole_number("workers", workers, 0, 1000)
    played = dict(on_workers(terms.play, numbers, workers))
    return duel_of(terms, [played[number] for number in numbers])


def _packed(terms: Duellists, stamp: str, number: int) -> bytes:
    text = json.dumps(terms.play(number))
    return f"{text_sha256(f'{stamp} {number} {text}')}\n{text}\n".encode()


def folder_for(terms: Duellists, path: Path | None, remark: Progress) -> GamesFolder:
    recorded = {"players": names_of(terms.pair), "seed": terms.seed}
    recorded |= {"seats": terms.players, "length": terms.length}
    return GamesFolder(path, DUEL_MANIFEST, ".txt", recorded, terms.opponents, remark)


def kept_games(terms: Duellists, games: int, folder: GamesFolder) -> Iterator[tuple[int, DuelGame]]:
    """As they come. Each file starts with a checksum, which also ties it to its place."""
    for number, data in folder.games(games, lambda stamp: partial(_packed, terms, stamp)):
        checksum, _, text = data.decode(errors="replace").strip().partition("\n")
        if checksum != text_sha256(f"{folder.stamp} {number} {text}"):
            raise InputError(
                f"{folder.file(number)} is damaged, or is not game {number} of this duel. "
                "Remove it, and that game is played again."
            )
        rounds, rows = json.loads(text)
        partings = [
            Parting(round, seat, moves, (Ending(*ends[0]), Ending(*ends[1])), arguments)
            for round, seat, moves, ends, arguments in rows
        ]
        yield number, DuelGame(rounds, partings)
