"""Measuring how the seats of a folder's games play."""

from collections.abc import Iterator, Sequence

import numpy as np

from handtables.advice.opponents import tallies_kernel
from handtables.advice.opponents.measures import HANDS_SHOWN, POINTS, Measured
from handtables.advice.opponents.tallies import (
    ENDING,
    SAMPLES,
    counted_parameters,
    measured_of,
    new_tallies,
)
from handtables.errors import InputError
from handtables.game.endings import hands_left
from handtables.game.start import dealt_hands, new_tables
from handtables.game.state import Record
from handtables.logs.events import Game
from handtables.logs.folder import LogsFolder
from handtables.logs.stored_games import whole_games
from handtables.mahjong import lookups
from handtables.store.locking import Progress
from handtables.support.printing import counted
from handtables.tiles.encoding import kind_of
from handtables.tiles.scoring.rule_sets import rules_named

FEWEST_GAMES, FEWEST_WINS = 50, 30


def _endings(games: Sequence[Game]) -> Record:
    rounds = [(game, played) for game in games for played in game.rounds]
    endings = np.zeros(len(rounds), ENDING)
    endings["end_move"] = np.cumsum([len(played.moves) for _, played in rounds])
    for ending, (game, played) in zip(endings, rounds, strict=True):
        hand = game.likely_last_wind, played.wind or 0, played.dealer or 0
        ending["hands_left"] = hands_left(game.players, *hand)
        ending["is_exhausted"] = {*played.outcomes} <= {"tenpai", "noten"}
        ending["is_ready"][: game.players] = [outcome == "tenpai" for outcome in played.outcomes]
        if game.final_scores and played.scores:
            ending["has_changes"] = True
            ending["change"][: game.players] = np.subtract(game.final_scores, played.scores)
        for win in played.wins:
            ending["points"][win.seat], ending["payer"][win.seat] = win.points, win.from_seat
            ending["kind"][win.seat] = kind_of(win.tile)
    return endings


class Tally:
    """Of the games of one number of players."""

    def __init__(self, players: int, folder: str) -> None:
        self.players, self.games, self._folder = players, 0, folder
        self.tallies, self._samples = new_tallies()

    def add(self, games: Sequence[Game]) -> None:
        rounds = [played for game in games for played in game.rounds]
        rules = [rules_named(game.rules) for game in games for _ in game.rounds]
        tallies_kernel.add_rounds(
            new_tables(rounds, self.players, rules),
            dealt_hands(rounds, self.players),
            np.frombuffer(bytearray().join(played.moves for played in rounds), np.int64),
            _endings(games),
            lookups.both(self._folder, self.players),
            self.tallies,
            self._samples,
        )
        self.games += len(games)

    def lack(self) -> str | None:
        by_hand = dict(
            zip(
                HANDS_SHOWN,
                self.tallies[0][POINTS.name][..., SAMPLES].sum((1, 2, 3, 4)),
                strict=True,
            )
        )
        wins = {
            "in riichi": by_hand["riichi"],
            "with melds": by_hand["one meld"] + by_hand["more melds"],
        }
        if self.games < FEWEST_GAMES:
            games = counted(self.games, "finished game")
            return f"{games} with every hand shown, and it takes {FEWEST_GAMES}"
        for state in (state for state, count in wins.items() if count < FEWEST_WINS):
            return f"{counted(int(wins[state]), 'win')} {state}, and it takes {FEWEST_WINS}"
        return None

    def measured(self) -> Measured:
        return measured_of(self.tallies[0], self._samples, self.games)


def games_in(logs: LogsFolder, progress: Progress) -> Iterator[list[Game]]:
    """Those that can be measured, a part at a time."""
    parts = logs.checked_parts()
    for number, (part, withdrawn) in enumerate(parts.items(), 1):
        progress(f"Measuring part {number:,} of {len(parts):,}")
        yield whole_games(part, withdrawn)


def measure(
    parts: Iterator[list[Game]], name: str, folder: str, remark: Progress
) -> tuple[dict[int, Measured], dict[str, float]]:
    """For each number of players that has enough games; and the parameters that are counted."""
    tallies = [Tally(players, folder) for players in (4, 3)]
    for games in parts:
        for tally in tallies:
            if alike := [game for game in games if game.players == tally.players]:
                tally.add(alike)
    lacks = {t: f"for {t.players} players it has {lack}" for t in tallies if (lack := t.lack())}
    if len(lacks) == len(tallies):
        most = max(tallies, key=lambda tally: tally.games)
        raise InputError(f"{name} has too few games to measure: {lacks[most]}")
    for tally in (tally for tally in lacks if tally.games):
        remark(f"only the other games are measured, since {lacks[tally]}")
    enough = [tally for tally in tallies if tally not in lacks]
    measured = {tally.players: tally.measured() for tally in enough}
    return measured, counted_parameters([tally.tallies[0] for tally in enough])
