"""Which games are new and sound. They pass on in batches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from handtables.logs.events import ID_DEAL, Game, game_id
from handtables.logs.ledger import settle
from handtables.logs.reading import Read

# About 250,000 discards.
BATCH_MOVES = 800_000


@dataclass
class Batch:
    games: list[Game] = field(default_factory=list)
    # Stored games that had stopped early, and that these go on with.
    outgrown: list[str] = field(default_factory=list)
    moves: int = 0


@dataclass
class Intake:
    """`on_broken` gets a log's source and its fault, and says whether to go on."""

    folder: str
    on_broken: Callable[[str, str], bool]
    known: set[str] = field(default_factory=set)
    # By the start of their ids: the stored unfinished games, and their moves.
    unfinished: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    new: int = 0
    stopped_early: int = 0
    repeated: int = 0
    broken: int = 0
    empty: int = 0
    disputed_wins: int = 0

    def remember(self, game: str, finished: bool, moves: int) -> None:
        self.known.add(game)
        if not finished:
            self.unfinished[game[:ID_DEAL]][game] = moves

    def _outgrown(self, game: Game) -> list[str]:
        if not (alike := self.unfinished.get(game.id[:ID_DEAL])):
            return []
        play = game.play()
        sizes = {size for size in alike.values() if size < game.moves + game.finished}
        return [own for size in sizes if (own := game_id(play[:size], game.players)) in alike]

    def _is_wanted(self, game: Game) -> bool:
        return game.id not in self.known or game.id in self.unfinished.get(game.id[:ID_DEAL], ())

    def _add(self, game: Game, batch: Batch) -> None:
        for own in (outgrown := self._outgrown(game) if self._is_wanted(game) else []):
            del self.unfinished[own[:ID_DEAL]][own]
        if game.id in self.known and game.id not in outgrown:
            self.repeated += 1
            return
        self.known.add(game.id)
        self.new, self.stopped_early = self.new + 1, self.stopped_early + (not game.finished)
        batch.games.append(game)
        batch.outgrown += outgrown
        batch.moves += game.moves

    def batches(self, reads: Iterable[Read]) -> Iterator[Batch]:
        batch = Batch()
        for read in reads:
            games = [game for own in read for game in own]
            self.empty += read.count([])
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
