"""Games through the replay kernel."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handtables.logs import events
from handtables.logs import replay_kernel as kernel
from handtables.logs.events import DEALT, HIDDEN, KIND_MASK, NAMES, BrokenError, Game, Round
from handtables.logs.mat import POSITION, POSITION_TEXTS, ROUND, SEAT, SEAT_TEXTS, Mat, Records
from handtables.logs.moves_kernel import CAUSES
from handtables.logs.texts_kernel import Texts
from handtables.mahjong import lookups

NO_SEAT = bytes([HIDDEN] * DEALT)
DOINGS = {
    events.DRAW: "seat {seat} draws {tile}",
    events.DISCARD: "seat {seat} discards {tile}",
    events.CHI: "seat {seat} calls chi on {tile} from seat {other}",
    events.PON: "seat {seat} calls pon on {tile} from seat {other}",
    events.OPEN_KAN: "seat {seat} calls kan on {tile} from seat {other}",
    events.ADDED_KAN: "seat {seat} adds {tile} to a kan",
    events.CLOSED_KAN: "seat {seat} makes a closed kan of {tile}",
    events.NORTH: "seat {seat} extracts {tile} as a north",
    events.RIICHI: "seat {seat} declares riichi",
    events.WIN: "seat {seat} wins from seat {other}",
    events.NO_WIN: "a draw is declared",
    events.INDICATOR: "the indicator {tile} is turned",
}


@dataclass(frozen=True)
class Replay:
    """The records of the games' rounds, in order; of four seats for each; and of the discards."""

    rounds: Records
    seats: Records
    seat_texts: Texts
    positions: Records
    texts: Texts


def dealer_of(own: Round) -> int:
    if own.dealer is not None:
        return own.dealer
    draws = (word for word in own.moves if word & KIND_MASK == events.DRAW)
    return events.parts_of(next(draws, 0))[1]


def replay(games: Sequence[Game], folder: str, with_positions: bool) -> Replay:
    """The games have as many players each. Only sound ones can have their positions noted."""
    players, given = games[0].players, [own for game in games for own in game.rounds]
    rounds = np.zeros(len(given), ROUND)
    rounds["end_move"] = np.cumsum([len(own.moves) for own in given])
    rounds["first_move"][1:] = rounds["end_move"][:-1]
    rounds["players"], rounds["dealer"] = players, list(map(dealer_of, given))
    absent = NO_SEAT * (4 - players)
    deals = np.frombuffer(b"".join(b"".join(own.deal) + absent for own in given), np.uint8)
    moves = np.frombuffer(b"".join(own.moves for own in given), np.int64)
    rows = int(np.count_nonzero(moves & KIND_MASK == events.DISCARD)) * with_positions
    out = (
        np.zeros((len(given), 4), SEAT),
        Texts.room(len(SEAT_TEXTS), 4 * len(given)),
        np.zeros(rows, POSITION),
        Texts.room(len(POSITION_TEXTS), rows),
    )
    tables = lookups.both(folder, players)
    kernel.replay(rounds, deals.reshape(-1, 4, DEALT), moves, Mat.empty(), *tables, *out)
    return Replay(rounds, *out)


def refusal(own: Round, fault: int, culprit: int) -> BrokenError:
    if not culprit:
        return BrokenError(f"the hands are dealt{CAUSES[fault]}", own.place)
    kind, seat, other, tile = events.parts_of(culprit)
    doing = DOINGS[kind].format(seat=seat, other=other, tile=NAMES[tile])
    return BrokenError(doing + CAUSES[fault], culprit >> events.PLACE)
