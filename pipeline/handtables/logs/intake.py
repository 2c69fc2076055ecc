"""Which games are new and sound. They pass on in batches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from handtables.logs.events import ID_DEAL, Game, game_id
from handtables.logs.ledger import UNFINISHED, settle
from handtables.logs.reading import Read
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
    # Stored games that had stopped early, and the one of these that goes on with each.
    outgrown: dict[str, str] = field(default_factory=dict)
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
    new: int = 0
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

    def remember(self, game: str, reach: Reach) -> None:
        self.known.add(game)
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
        return game.id not in self.known or game.id in self.unfinished.get(game.id[:ID_DEAL], ())

    def _add(self, game: Game, batch: Batch) -> None:
        outgrown = self._outgrown(game)
        if game.id in self.known and game.id not in outgrown:
            self.repeated += 1
            return
        for own in outgrown:
            del self.unfinished[own[:ID_DEAL]][own]
        self._withdraw(outgrown, game, batch)
        self.remember(game.id, Reach.of(game))
        self.new, self.stopped_early = self.new + 1, self.stopped_early + (not game.finished)
        for assumption in game.assumed:
            self.assumed[assumption].add(game.source)
        batch.games.append(game)
        batch.moves += game.moves

    def _withdraw(self, outgrown: list[str], game: Game, batch: Batch) -> None:
        """A beginning that is still in the batch leaves it, and hands on what it had outgrown."""
        waiting = {own.id for own in batch.games if own.id in outgrown} if outgrown else set()
        if waiting:
            batch.games = [own for own in batch.games if own.id not in waiting]
            batch.outgrown |= {old: game.id for old, by in batch.outgrown.items() if by in waiting}
            self.new, self.stopped_early = (
                self.new - len(waiting),
                self.stopped_early - len(waiting),
            )
        batch.outgrown |= {own: game.id for own in outgrown if own not in waiting}

    def batches(self, reads: Iterable[Read]) -> Iterator[Batch]:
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
                if batch.moves >= BATCH_MOVES:
                    yield batch
                    batch = Batch()
        yield batch
