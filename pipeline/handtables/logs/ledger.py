"""How each round ended and who paid: what a log leaves out is filled in, and the rest checked."""

from collections.abc import Iterator, Sequence
from operator import add, sub
from typing import NamedTuple

import numpy as np

from handtables.game import aborts, endings, moves
from handtables.game.aborts import NINE_TERMINALS, TERMINALS_TO_ABORT, TRIPLE_RON
from handtables.game.fields import BrokenError
from handtables.game.state import STARTING_SCORES, Record
from handtables.game.sticks import final_scores, sticks_paid
from handtables.game.table import refusal
from handtables.logs import mending
from handtables.logs.events import Game, Round
from handtables.logs.replay import replay
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import ORPHANS
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.rule_sets import Rules

UNFINISHED, UNKNOWN = "unfinished", "unknown"
WINS, WALL_ENDS = ("ron", "tsumo"), ("exhaustive", "nagashi_mangan")


class End(NamedTuple):
    """Of a round, as the replay left it."""

    fault: int
    culprit: int
    last: int
    is_over: bool
    wall: int
    table: Record


class Seat(NamedTuple):
    waits: int
    is_hidden: bool
    turns: int
    riichi_turn: int


def _kind_of_draw(played: Round, end: End, seats: Sequence[Seat]) -> str:
    """Where the log gives no reason that we know. A penalty is an `abort`."""
    last, offered = moves.seat_of(end.last), kind_of(moves.tile_of(end.last))
    deltas = played.deltas or [0]
    if moves.type_of(end.last) == moves.DRAW:
        shown = int(np.count_nonzero(end.table["seats"]["held"][last].take(ORPHANS)))
        terminals = TERMINALS_TO_ABORT if seats[last].is_hidden else shown
        is_declared = aborts.may_abort(end.table, last, terminals) and not any(deltas)
        return NINE_TERMINALS if is_declared else "abort"
    others = [*seats[:last], *seats[last + 1 :]]
    claims = sum(seat.waits >> offered & 1 for seat in others if not seat.is_hidden)
    if claims and not any(deltas) and (abort := aborts.abort_after(end.table, claims)):
        return abort
    most_for_tenpai = endings.paid_at_draw(4, 1, True)
    is_fined = sum(delta < 0 for delta in deltas) == 1 and -min(deltas) > most_for_tenpai
    if end.wall == 0 and not is_fined:
        return WALL_ENDS[max(deltas) > most_for_tenpai]
    if any(deltas):
        return "abort"
    # A hidden hand may have claimed the tile too.
    claims += sum(seat.is_hidden for seat in others)
    return aborts.abort_after(end.table, 0) or aborts.abort_after(end.table, claims) or "abort"


def _outcomes(played: Round, seats: Sequence[Seat]) -> list[str | None]:
    deltas, outcomes = played.deltas or [0] * len(seats), list[str | None]([None] * len(seats))
    if played.wins:
        outcomes = ["paid" if played.ending == "tsumo" else "bystander" for _ in seats]
        outcomes[played.wins[0].from_seat] = "deal_in"
        for win in played.wins:
            outcomes[win.seat] = "win"
    elif played.ending == "nagashi_mangan":
        outcomes = ["nagashi_mangan" if delta > 0 else "paid" for delta in deltas]
    elif played.ending == "exhaustive":
        known = [seat for seat in seats if not seat.is_hidden]
        for at, seat in enumerate(seats):
            # With nothing paid, all are as ready as any one.
            like = known[0] if seat.is_hidden and known and played.deltas else seat
            if any(deltas) or not like.is_hidden:
                outcomes[at] = (
                    "tenpai" if (deltas[at] > 0 if any(deltas) else like.waits) else "noten"
                )
    elif played.ending not in (UNFINISHED, UNKNOWN):
        outcomes = ["abort" for _ in seats]
    return outcomes


def _close(played: Round, end: End, seats: Sequence[Seat]) -> list[int]:
    """Set its ending. Returns the sticks that each seat paid."""
    if played.wins:
        played.ending = WINS[played.wins[0].seat == played.wins[0].from_seat]
    elif not end.is_over:
        played.ending = UNKNOWN if played.is_closed else UNFINISHED
    else:
        played.ending = played.ending or _kind_of_draw(played, end, seats)
        if played.deltas is None and played.ending not in WALL_ENDS:
            played.deltas = [0] * len(seats)
    riichi_turns, turns = [seat.riichi_turn for seat in seats], [seat.turns for seat in seats]
    return sticks_paid(riichi_turns, turns, end.last, played.ending in ("ron", TRIPLE_RON))


def _is_next(played: Round, after: Round, players: int) -> bool:
    """In a log that may skip rounds."""
    again, passed = (
        endings.next_round(players, played.number, stays, True) for stays in (True, False)
    )
    return after.number == again or after.number._replace(counters=0) == passed


def _has_gaps(game: Game, scores: list[int] | None) -> bool:
    """Whether the log lacks East 1, or a seat's deal that no bust explains."""
    dealers = {played.dealer for played in game.rounds}
    lacks_dealer = len(dealers) < game.players and min(scores or [0]) >= 0
    return lacks_dealer or game.rounds[0].number != endings.RoundNumber()


def _may_have_ended(game: Game, scores: list[int] | None) -> bool:
    """Under any rules, and as an east game unless the log tells its length."""
    last_wind = (game.last_wind or 0) if game.length else 0
    return endings.may_end(game.players, last_wind, game.round.number, scores or [0])


def _goes_on_at_tenhou(game: Game, scores: list[int], seats: Sequence[Seat]) -> bool:
    last, (wind, dealer, _) = game.round, game.round.number
    if last.ending not in (*WINS, *WALL_ENDS):
        return True
    # The payments of a nagashi mangan do not tell who is ready.
    ready = [
        seat
        for seat, outcome in enumerate(last.outcomes)
        if outcome == "tenpai" or (outcome != "noten" and seats[seat].waits)
    ]
    stays = endings.deals_again(dealer, [win.seat for win in last.wins], ready)
    last_wind = game.last_wind or 0
    return not endings.ends_game(Rules(), game.players, last_wind, wind, dealer, scores, stays)


def _check_final_scores(
    game: Game, told: list[int], scores: list[int], sticks: int, seats: Sequence[Seat]
) -> None:
    """`scores` are what the rounds leave, and `sticks` is what those on the table are worth."""
    gains = list(map(sub, told, scores))
    if min(gains) >= 0 and sum(gains) in (0, sticks):
        return
    # An editor that cuts rounds out of a game leaves its final scores.
    may_be_cut = game.format == "tenhou_json"
    if may_be_cut and _goes_on_at_tenhou(game, scores, seats):
        game.finished = False
    elif mending.has_placement_points(told, scores, sticks):
        game.final_scores = None
        game.assumed.append(mending.PLACEMENT)
    elif may_be_cut and _has_gaps(game, scores):
        game.finished = False
    else:
        cause = f"the final scores are {told}, but the rounds leave {scores}"
        raise BrokenError(cause, game.final_place or game.rounds[-1].moves[-1] >> moves.PLACE)


def _settle(game: Game, ends: Sequence[tuple[End, list[Seat]]]) -> None:
    scores: list[int] | None = [STARTING_SCORES[game.players]] * game.players
    sticks, before, was_won = 0, None, False
    for played, after, (end, seats) in zip(
        game.rounds, [*game.rounds[1:], None], ends, strict=True
    ):
        if end.fault:
            error = refusal(end.culprit, end.fault)
            raise error if end.culprit else BrokenError(error.cause, played.place)
        if after and not (end.is_over or played.is_closed):
            raise BrokenError("a round starts, but the one before has no result", after.place)
        played.follow(game.players, before, was_won)
        played.scores = scores = played.scores or scores
        played.sticks = sticks = sticks if played.sticks is None else played.sticks
        paid = _close(played, end, seats)
        left = scores and [score - STICK * laid for score, laid in zip(scores, paid, strict=True)]
        sticks += sum(paid)
        assumed = mending.total_the_wins(played, STICK * sticks)
        if not game.has_own_payments:
            assumed += mending.add_sticks(played, STICK * sticks)
        is_followed = after and (not game.may_skip_rounds or _is_next(played, after, game.players))
        if played.deltas is None and left and after and after.scores and is_followed:
            played.deltas = list(map(sub, after.scores, left))
        scores = played.deltas and left and list(map(add, left, played.deltas))
        is_won = bool(played.wins)
        if played.ending == UNKNOWN:
            assumed.append(mending.NO_RESULT)
            is_won = sum(played.deltas or ()) != 0
        taken, sticks = (STICK * sticks, 0) if is_won else (0, sticks)
        if not game.has_own_payments and played.deltas and sum(played.deltas) != taken:
            cause = f"the deltas add up to {sum(played.deltas)}, but the sticks won to {taken}"
            raise BrokenError(cause, played.moves[-1] >> moves.PLACE)
        is_chained = is_followed and not game.has_own_payments
        is_chained = is_chained and (bool(assumed) or not game.may_skip_rounds)
        if is_chained and scores and after and after.scores and after.scores != scores:
            cause = f"the scores are {after.scores}, but the round before leaves {scores}"
            raise BrokenError(cause, after.place)
        if is_chained and scores and after and after.sticks not in (None, sticks):
            cause = f"there are {after.sticks} sticks, but the round before leaves {sticks}"
            raise BrokenError(cause, after.place)
        game.assumed += assumed
        played.outcomes, before, was_won = (
            _outcomes(played, seats),
            played.number,
            bool(played.wins),
        )
    game.finished &= game.rounds[-1].ending != UNFINISHED
    game.finished &= not (game.may_skip_rounds and _has_gaps(game, scores))
    # Tenhou's JSON marks no end, so without final scores to check, the last round must tell.
    if game.may_skip_rounds or (game.format == "tenhou_json" and game.has_own_payments):
        game.finished &= _may_have_ended(game, scores)
    if scores and game.finished and game.final_scores and not game.has_own_payments:
        _check_final_scores(game, game.final_scores, scores, STICK * sticks, ends[-1][1])
    scores = scores and final_scores(scores, sticks)
    game.final_scores = (game.final_scores or scores) if game.finished else None


def _ends(games: Sequence[Game], folder: str) -> Iterator[tuple[End, list[Seat]]]:
    replayed = replay(games, folder, with_positions=False)
    noted, seats = replayed.notes.rounds, replayed.tables["seats"][:, : games[0].players]
    facts = [noted[name] for name in End._fields[:2]]
    facts += [replayed.tables[name] for name in End._fields[2:-1]]
    seat_facts = [
        noted["waits"][:, : games[0].players],
        *(seats[name] for name in Seat._fields[1:]),
    ]
    ends = map(End, *(column.tolist() for column in facts), replayed.tables)
    for end, *columns in zip(ends, *(column.tolist() for column in seat_facts), strict=True):
        yield end, list(map(Seat, *columns))


def settle(games: Sequence[Game], folder: str) -> None:
    """Afterwards each game is whole, or has its fault."""
    for players in STARTING_SCORES:
        alike = [game for game in games if game.players == players and not game.fault]
        ends = _ends(alike, folder)
        for game in alike:
            try:
                _settle(game, [next(ends) for _ in game.rounds])
            except BrokenError as error:
                game.refuse(error)
