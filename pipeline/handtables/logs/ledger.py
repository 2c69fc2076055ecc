"""How each round ended and who paid: what a log leaves out is filled in, and the rest checked."""

from collections.abc import Iterator, Sequence
from operator import add, sub
from typing import NamedTuple

import numpy as np

from handtables.game import moves
from handtables.game.fields import BrokenError
from handtables.game.state import STARTING_SCORES, STICK, TERMINALS_TO_ABORT
from handtables.game.table import refusal
from handtables.logs import mending
from handtables.logs.events import Game, Round
from handtables.logs.replay import replay
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import ORPHANS
from handtables.tiles.scoring.yaku import WINDS

MOST_FOR_TENPAI = 3000
UNFINISHED, UNKNOWN = "unfinished", "unknown"
WINS, WALL_ENDS = ("ron", "tsumo"), ("exhaustive", "nagashi_mangan")


class End(NamedTuple):
    """Of a round, as the replay left it."""

    fault: int
    culprit: int
    last: int
    is_over: bool
    wall: int
    steps: int
    kans: int
    is_interrupted: bool


class Seat(NamedTuple):
    waits: int
    terminals: int
    is_hidden: bool
    discarded: int
    turns: int
    riichi_turn: int


def _kind_of_draw(own: Round, end: End, seats: Sequence[Seat]) -> str:
    """Where the log gives no reason that we know. A penalty is an `abort`."""
    last, offered = moves.seat_of(end.last), kind_of(moves.tile_of(end.last))
    deltas, is_first_go_round = own.deltas or [0], not (seats[last].turns or end.is_interrupted)
    if moves.type_of(end.last) == moves.DRAW:
        has_nine = seats[last].is_hidden or seats[last].terminals >= TERMINALS_TO_ABORT
        return "nine_terminals" if is_first_go_round and has_nine and not any(deltas) else "abort"
    others = [seat for at, seat in enumerate(seats) if at != last and not seat.is_hidden]
    claims = [seat.waits >> offered & 1 for seat in others]
    if sum(claims) == 3 and not any(deltas):
        return "triple_ron"
    is_fined = sum(delta < 0 for delta in deltas) == 1 and -min(deltas) > MOST_FOR_TENPAI
    if end.wall == 0 and not is_fined:
        return WALL_ENDS[max(deltas) > MOST_FOR_TENPAI]
    if any(deltas):
        return "abort"
    is_one_wind = all(seat.discarded == 1 << offered for seat in seats) and 1 << offered & WINDS
    if end.steps == 4 and not end.is_interrupted and is_one_wind:
        return "four_winds"
    if sum(seat.riichi_turn > 0 for seat in seats) == 4:
        return "four_riichi"
    return "four_kans" if end.kans == 4 else "triple_ron" if all(claims) else "abort"


def _outcomes(own: Round, seats: Sequence[Seat]) -> list[str | None]:
    deltas, found = own.deltas or [0] * len(seats), list[str | None]([None] * len(seats))
    if own.wins:
        found = ["paid" if own.ending == "tsumo" else "bystander" for _ in seats]
        found[own.wins[0].from_seat] = "deal_in"
        for win in own.wins:
            found[win.seat] = "win"
    elif own.ending == "nagashi_mangan":
        found = ["nagashi_mangan" if delta > 0 else "paid" for delta in deltas]
    elif own.ending == "exhaustive":
        known = [seat for seat in seats if not seat.is_hidden]
        for at, seat in enumerate(seats):
            # With nothing paid, all are as ready as any one.
            like = known[0] if seat.is_hidden and known and own.deltas else seat
            if any(deltas) or not like.is_hidden:
                found[at] = "tenpai" if (deltas[at] > 0 if any(deltas) else like.waits) else "noten"
    elif own.ending not in (UNFINISHED, UNKNOWN):
        found = ["abort" for _ in seats]
    return found


def _close(own: Round, end: End, seats: Sequence[Seat]) -> list[int]:
    """Set its ending. Returns what each seat paid for riichi."""
    if own.wins:
        own.ending = WINS[own.wins[0].seat == own.wins[0].from_seat]
    elif not end.is_over:
        own.ending = UNKNOWN if own.is_closed else UNFINISHED
    else:
        own.ending = own.ending or _kind_of_draw(own, end, seats)
        if own.deltas is None and own.ending not in WALL_ENDS:
            own.deltas = [0] * len(seats)
    paid = [STICK * (seat.riichi_turn > 0) for seat in seats]
    last, discarder = moves.type_of(end.last), moves.seat_of(end.last)
    is_claimed = own.ending in ("ron", "triple_ron") and last == moves.DISCARD
    if is_claimed and seats[discarder].riichi_turn == seats[discarder].turns:
        paid[discarder] = 0
    return paid


def _follow(own: Round, before: Round | None) -> None:
    """The oldest mjai logs tell neither wind nor counters."""
    dealer = own.dealer or 0
    if own.wind is None:
        own.wind = ((before.wind or 0) + (dealer < (before.dealer or 0))) % 4 if before else 0
    if own.counters is None:
        stays = before and (before.dealer == dealer or not before.wins)
        own.counters = (before.counters or 0) + 1 if before and stays else 0


def _is_next(own: Round, after: Round, players: int) -> bool:
    """In a log that may skip rounds."""
    number, later = ((one.wind or 0) * players + (one.dealer or 0) for one in (own, after))
    has_one_more = after.counters == (own.counters or 0) + 1
    return (later == number and has_one_more) or later == number + 1


def _may_be_whole(game: Game, last_scores: list[int] | None) -> bool:
    """A game starts with East 1, and goes on until every seat has dealt or one is below zero."""
    first, dealers = game.rounds[0], {own.dealer for own in game.rounds}
    is_over = len(dealers) == game.players or min(last_scores or [0]) < 0
    return is_over and not (first.wind or first.dealer or first.counters)


def _reaches_its_end(game: Game, scores: list[int]) -> bool:
    last, winds = game.rounds[-1], (game.last_wind or 0) + 1
    hands = (last.wind or 0) * game.players + (last.dealer or 0) + 1
    return _may_be_whole(game, scores) and (hands >= winds * game.players or min(scores) < 0)


def _check_final_scores(game: Game, told: list[int], scores: list[int], sticks: int) -> None:
    """`scores` are what the rounds leave, and `sticks` is what those on the table are worth."""
    gains = list(map(sub, told, scores))
    if min(gains) >= 0 and sum(gains) in (0, sticks):
        return
    if mending.has_placement_points(told, scores, sticks):
        game.final_scores = None
        game.assumed.append(mending.PLACEMENT)
    elif game.format == "tenhou_json" and not _reaches_its_end(game, scores):
        # An editor that cuts rounds out of a game leaves its final scores.
        game.finished = False
    else:
        cause = f"the final scores are {told}, but the rounds leave {scores}"
        raise BrokenError(cause, game.final_place or game.rounds[-1].moves[-1] >> moves.PLACE)


def _settle(game: Game, ends: Sequence[tuple[End, list[Seat]]]) -> None:
    scores: list[int] | None = [STARTING_SCORES[game.players]] * game.players
    sticks, before = 0, None
    for own, after, (end, seats) in zip(game.rounds, [*game.rounds[1:], None], ends, strict=True):
        if end.fault:
            error = refusal(end.culprit, end.fault)
            raise error if end.culprit else BrokenError(error.cause, own.place)
        if after and not (end.is_over or own.is_closed):
            raise BrokenError("a round starts, but the one before has no result", after.place)
        _follow(own, before)
        own.scores = scores = own.scores or scores
        own.sticks = sticks = sticks if own.sticks is None else own.sticks
        paid = _close(own, end, seats)
        left, sticks = scores and list(map(sub, scores, paid)), sticks + sum(paid) // STICK
        assumed = mending.total_the_wins(own, STICK * sticks)
        if not game.has_own_payments:
            assumed += mending.add_sticks(own, STICK * sticks)
        is_followed = after and (not game.may_skip_rounds or _is_next(own, after, game.players))
        if own.deltas is None and left and after and after.scores and is_followed:
            own.deltas = list(map(sub, after.scores, left))
        scores = own.deltas and left and list(map(add, left, own.deltas))
        is_won = bool(own.wins)
        if own.ending == UNKNOWN:
            assumed.append(mending.NO_RESULT)
            is_won = sum(own.deltas or ()) != 0
        taken, sticks = (STICK * sticks, 0) if is_won else (0, sticks)
        if not game.has_own_payments and own.deltas and sum(own.deltas) != taken:
            cause = f"the deltas add up to {sum(own.deltas)}, but the sticks won to {taken}"
            raise BrokenError(cause, own.moves[-1] >> moves.PLACE)
        is_chained = is_followed and not game.has_own_payments
        is_chained = is_chained and (bool(assumed) or not game.may_skip_rounds)
        if is_chained and scores and after and after.scores and after.scores != scores:
            cause = f"the scores are {after.scores}, but the round before leaves {scores}"
            raise BrokenError(cause, after.place)
        if is_chained and scores and after and after.sticks not in (None, sticks):
            cause = f"there are {after.sticks} sticks, but the round before leaves {sticks}"
            raise BrokenError(cause, after.place)
        game.assumed += assumed
        own.outcomes, before = _outcomes(own, seats), own
    game.finished &= game.rounds[-1].ending != UNFINISHED
    game.finished &= not game.may_skip_rounds or _may_be_whole(game, scores)
    if scores and game.finished and game.final_scores and not game.has_own_payments:
        _check_final_scores(game, game.final_scores, scores, STICK * sticks)
    if scores:
        scores = scores.copy()
        scores[scores.index(max(scores))] += STICK * sticks
    game.final_scores = (game.final_scores or scores) if game.finished else None


def _ends(games: Sequence[Game], folder: str) -> Iterator[tuple[End, list[Seat]]]:
    played = replay(games, folder, with_positions=False)
    noted, seats = played.notes.rounds, played.tables["seats"][:, : games[0].players]
    facts = [noted[name] for name in End._fields[:2]] + [played.tables[n] for n in End._fields[2:]]
    terminals = np.count_nonzero(seats["held"][..., ORPHANS], axis=-1)
    own_facts = [noted["waits"][:, : games[0].players], terminals]
    own_facts += [seats[name] for name in Seat._fields[2:]]
    ends = map(End, *(column.tolist() for column in facts))
    for end, *own in zip(ends, *(column.tolist() for column in own_facts), strict=True):
        yield end, list(map(Seat, *own))


def settle(games: Sequence[Game], folder: str) -> None:
    """Afterwards each game is whole, or has its fault."""
    for players in STARTING_SCORES:
        own = [game for game in games if game.players == players and not game.fault]
        ends = _ends(own, folder)
        for game in own:
            try:
                _settle(game, [next(ends) for _ in game.rounds])
            except BrokenError as error:
                game.refuse(error)
