"""Which games are new and sound. They pass on in batches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import ge
from typing import NamedTuple

from handtables.logs.decoding import Read
from handtables.logs.events import ID_DEAL, Game, game_id
from handtables.logs.ledger import UNFINISHED, settle
from handtables.logs.tables import FORMAT_1_LACKS
from handtables.support.printing import counted

# About 250,000 discards.
BATCH_MOVES = 800_000
MOST_NAMED = 10


class Reach(NamedTuple):
    """How far a log goes. Its id tells only of its moves, and a result is none."""

    moves: int
    results: int
    finished: bool

    @staticmethod
    def of(game: Game) -> "Reach":
        results = sum(len(own.wins) + (own.ending != UNFINISHED) for own in game.rounds)
        return Reach(game.moves, results, game.finished)


@dataclass
class Batch:
    games: list[Game] = field(default_factory=list)
    # The stored games that these go on with, or have in today's format.
    withdrawn: set[str] = field(default_factory=set)
    moves: int = 0


@dataclass
class Named:
    """How many of something there are, and the first few of them."""

    count: int = 0
    names: list[str] = field(default_factory=list)

    def add(self, name: str) -> None:
        self.count += 1
        if len(self.names) < MOST_NAMED and name not in self.names:
            self.names.append(name)

    def __str__(self) -> str:
        return ", ".join(self.names) + " and others" * (len(self.names) == MOST_NAMED < self.count)


@dataclass
class Intake:
    """`on_broken` gets a log's source and its fault, and says whether to go on."""

    folder: str
    on_broken: Callable[[str, str], bool]
    known: set[str] = field(default_factory=set)
    # By the start of their ids: the stored unfinished games, and how far they go.
    unfinished: dict[str, dict[str, Reach]] = field(default_factory=lambda: defaultdict(dict))
    # The games that are stored in an earlier format.
    outdated: dict[str, Reach] = field(default_factory=dict)
    new: int = 0
    upgraded: int = 0
    stopped_early: int = 0
    repeated: int = 0
    broken: int = 0
    disputed_wins: int = 0
    empty: Named = field(default_factory=Named)
    skipped: Named = field(default_factory=Named)
    assumed: dict[str, Named] = field(default_factory=lambda: defaultdict(Named))

    def remarks(self) -> Iterator[str]:
        """What was passed over or assumed."""
        for files, what in ((self.skipped, "skipped, as no log"), (self.empty, "with no game")):
            if files.count:
                yield f"{counted(files.count, 'file')} {what}: {files}"
        for assumption, rounds in self.assumed.items():
            yield f"in {counted(rounds.count, 'round')} {assumption}: {rounds}"
        if self.outdated:
            games = counted(len(self.outdated), "game")
            yield f"the folder has {games} of format 1, and lacks {FORMAT_1_LACKS}"

    def remember(self, game: str, reach: Reach, is_outdated: bool = False) -> None:
        self.known.add(game)
        if is_outdated:
            self.outdated[game] = reach
        if not reach.finished:
            self.unfinished[game[:ID_DEAL]][game] = reach

    def _outgrown(self, game: Game) -> list[str]:
        if not (alike := self.unfinished.get(game.id[:ID_DEAL])) or not self._is_wanted(game):
            return []
        play, reach = game.play(), Reach.of(game)
        shorter = {own: told.moves for own, told in alike.items() if told < reach}
        ids = {size: game_id(play[:size], game.players) for size in set(shorter.values())}
        return [own for own, size in shorter.items() if ids[size] == own]

    def _is_wanted(self, game: Game) -> bool:
        is_open = game.id in self.outdated or game.id in self.unfinished.get(game.id[:ID_DEAL], ())
        return is_open or game.id not in self.known

    def _upgrades(self, game: Game) -> bool:
        """A log that tells less than the stored one does not."""
        stored = self.outdated.get(game.id)
        return stored is not None and all(map(ge, Reach.of(game), stored))

    def _add(self, game: Game, batch: Batch) -> None:
        outgrown = self._outgrown(game)
        is_new = game.id not in self.known or game.id in outgrown
        if not is_new and not self._upgrades(game):
            self.repeated += 1
            return
        self._withdraw(outgrown if is_new else [*outgrown, game.id], batch)
        self.remember(game.id, Reach.of(game))
        self.new, self.upgraded = self.new + is_new, self.upgraded + (not is_new)
        self.stopped_early += is_new and not game.finished
        for assumption in game.assumed:
            self.assumed[assumption].add(game.source)
        batch.games.append(game)
        batch.moves += game.moves

    def _withdraw(self, games: list[str], batch: Batch) -> None:
        """One that is still in the batch just leaves it."""
        waiting = {own.id for own in batch.games if own.id in games} if games else set()
        if waiting:
            batch.games = [own for own in batch.games if own.id not in waiting]
            uncounted = len(waiting - batch.withdrawn)
            self.new, self.stopped_early = self.new - uncounted, self.stopped_early - uncounted
        batch.withdrawn |= set(games) - waiting
        for game in games:
            self.outdated.pop(game, None)
            self.unfinished.get(game[:ID_DEAL], {}).pop(game, None)

    def batches(self, reads: Iterable[Read], moves: int | None = None) -> Iterator[Batch]:
        batch = Batch()
        for read in reads:
            for source, games in read:
                if not games:
                    (self.skipped if games is None else self.empty).add(source)
            games = [game for _, own in read for game in own or ()]
            settle([game for game in games if self._is_wanted(game)], self.folder)
            for game in games:
                if game.fault:
                    self.broken += 1
                    if not self.on_broken(game.source, game.fault):
                        yield batch
                        return
                else:
                    self._add(game, batch)
                if batch.moves >= (moves or BATCH_MOVES):
                    yield batch
                    batch = Batch()
        yield batch
