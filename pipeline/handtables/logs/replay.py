"""Games through the replay kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from handtables.game import moves
from handtables.game.legal_kernel import MOST_LEGAL
from handtables.game.start import dealt_hands, new_tables
from handtables.game.state import Record
from handtables.logs import replay_kernel as kernel
from handtables.logs.calls_kernel import CALL, MOST_CALLS
from handtables.logs.events import Game, Round
from handtables.logs.replay_kernel import POSITION, POSITION_TEXTS, ROUND, Moves, Notes
from handtables.logs.texts_kernel import LONGEST, Texts
from handtables.logs.threats_kernel import THREAT
from handtables.mahjong import lookups
from handtables.tiles.scoring.rule_sets import RULES, rules_named

_rules_named = cache(rules_named)


@dataclass(frozen=True)
class Replay:
    """The games' rounds in order: their tables as they ended, and what was noted."""

    tables: Record
    notes: Notes


def _dealer_of(own: Round) -> int:
    """Where the log does not tell, it is the seat that draws first."""
    draws = (move for move in own.moves if moves.type_of(move) == moves.DRAW)
    return moves.seat_of(next(draws, 0))


def moves_as_seen(rounds: Sequence[Round]) -> Moves:
    played = np.frombuffer(bytearray().join(own.moves for own in rounds), np.int64)
    kernel.order_as_seen(played)
    return played


def replay(games: Sequence[Game], folder: str, with_positions: bool) -> Replay:
    """The games have as many players each. Only sound ones can have their positions noted."""
    players, given = games[0].players, [own for game in games for own in game.rounds]
    for own in (own for own in given if own.dealer is None):
        own.dealer = _dealer_of(own)
    rules = np.array([_rules_named(game.rules) for game in games], RULES)
    tables = new_tables(given, players, rules.repeat([len(game.rounds) for game in games]))
    rounds, played = np.zeros(len(given), ROUND), moves_as_seen(given)
    rounds["end_move"] = np.cumsum([len(own.moves) for own in given])
    rounds["first_move"][1:] = rounds["end_move"][:-1]
    rows = int(np.count_nonzero(played & moves.TYPE_MASK == moves.DISCARD)) * with_positions
    notes = Notes(
        rounds,
        Texts.room(1, 4 * len(given)),
        Texts.room(1, len(given)),
        np.zeros(rows, POSITION),
        Texts.room(len(POSITION_TEXTS), rows),
        np.zeros((players - 1) * rows, THREAT),
        np.zeros(MOST_CALLS * len(played) * with_positions, CALL),
        np.zeros(LONGEST, np.uint8),
        np.zeros(MOST_LEGAL, np.int64),
    )
    hands = dealt_hands(given, players)
    threats, calls = kernel.replay(tables, hands, played, lookups.both(folder, players), notes)
    return Replay(
        tables, notes._replace(threats=notes.threats[:threats], calls=notes.calls[:calls])
    )
