"""Fitting a model to the games of a folder."""

from collections.abc import Iterator, Mapping
from random import Random

from handtables.advice import fitting, parameters
from handtables.advice.model import Model
from handtables.advice.samples import Sample
from handtables.game import moves
from handtables.game.moves import DISCARD, PASS
from handtables.game.table import Table
from handtables.logs import measuring
from handtables.logs.events import Game
from handtables.logs.folder import LogsFolder
from handtables.mahjong import lookups
from handtables.store.locking import Progress
from handtables.tiles.scoring.rule_sets import rules_named


def samples_of(game: Game, share: float, random: Random, folder: str) -> Iterator[Sample]:
    """That share of its discards. A chance to call stands as passed: only its options count."""
    tables, rules = lookups.both(folder, game.players), rules_named(game.rules)
    for played in game.rounds:
        table = Table(played, game.players, rules, tables, game.likely_last_wind)
        for move in played.moves:
            seat, is_taken = (
                moves.seat_of(move),
                moves.type_of(move) == DISCARD and random.random() < share,
            )
            if is_taken:
                yield Sample(
                    table.position(seat), table.legal(seat), move, played.outcomes[seat], tables
                )
            table.play(move)
            for other in range(game.players) if is_taken else ():
                if legal := table.legal(other):
                    yield Sample(
                        table.position(other), legal, moves.move(PASS, other), None, tables
                    )


def fitted_to(
    logs: LogsFolder,
    start: Model,
    decisions: int,
    kept: Mapping[str, float],
    folder: str,
    progress: Progress,
    remark: Progress,
) -> tuple[Model, dict[str, float]]:
    """With the standard errors of the parameters. The same games give the same samples."""
    discards = sum(len(part.read("positions", ["step"])) for part in logs.checked_parts())
    random, samples = Random(0), list[Sample]()

    def sampled() -> Iterator[list[Game]]:
        for games in measuring.games_in(logs, progress):
            for game in games:
                samples.extend(samples_of(game, decisions / discards, random, folder))
            yield games

    measured, counted = measuring.measure(sampled(), str(logs.path), folder, remark)
    samples = [sample for sample in samples if sample.position.players in measured]
    random.shuffle(samples)
    counted = {name: parameters.within_range(name, value) for name, value in counted.items()}
    model = Model(measured, {**start.parameters, **counted}, start.network)
    return fitting.fitted(model, samples, kept, progress)
