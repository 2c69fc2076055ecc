"""The choices of a settled game: what a seat saw, what it could do, and what it did."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from handtables.game import aborts, moves
from handtables.game.moves import ABORT, ADDED_KAN, DISCARD, DRAW, INDICATOR, NO_WIN, PASS, WIN
from handtables.game.position import Position
from handtables.game.table import Table
from handtables.logs.events import Game
from handtables.logs.replay import moves_as_seen
from handtables.mahjong import lookups
from handtables.tiles.scoring.rule_sets import rules_named


class Choice(NamedTuple):
    """`step` is as in the table `calls`. `table` moves on when the next choice is asked for."""

    round: int
    step: int
    seat: int
    position: Position
    legal: list[int]
    move: int
    table: Table


def _as_legal(made: int, legal: Sequence[int]) -> int:
    """A log tells less of some moves. One that only its lobby allows stays as it is."""
    type, tile = moves.type_of(made), moves.tile_of(made)
    if made in legal or type not in (DISCARD, ADDED_KAN, WIN):
        return made
    alike = (own for own in legal if moves.type_of(own) == type)
    return next((own for own in alike if type == WIN or moves.tile_of(own) == tile), made)


def _move_of(seat: int, legal: list[int], coming: list[int], ending: str | None) -> int | None:
    """None where the log hides the choice."""
    made, by_type = coming[0], {moves.type_of(own): own for own in legal}
    for own in coming if moves.type_of(made) == WIN else [made]:
        if moves.seat_of(own) == seat and moves.type_of(own) not in (DRAW, NO_WIN, INDICATOR):
            return _as_legal(own, legal)
    if moves.type_of(made) == NO_WIN and ending in (aborts.NINE_TERMINALS, aborts.TRIPLE_RON):
        return by_type.get(ABORT if ending == aborts.NINE_TERMINALS else WIN)
    is_hidden = any(moves.is_overruled(own, made) for own in legal if moves.type_of(own) != PASS)
    return None if is_hidden else by_type.get(PASS)


def choices(game: Game, seats: Collection[int], folder: str) -> Iterator[Choice]:
    tables, rules = lookups.both(folder, game.players), rules_named(game.rules)
    for number, own in enumerate(game.rounds):
        table = Table(own, game.players, rules, tables, game.likely_last_wind)
        steps, is_offer = 0, False
        played = (moves_as_seen([own]) & moves.WITHOUT_PLACE).tolist()
        for at, made in enumerate(played):
            for seat in seats if moves.type_of(made) != INDICATOR else ():
                legal = table.legal(seat) if seat < game.players else []
                if legal and (move := _move_of(seat, legal, played[at : at + 4], own.ending)):
                    where = number, steps - is_offer, seat
                    yield Choice(*where, table.position(seat), legal, move, table)
            table.play(made)
            if moves.type_of(made) != INDICATOR:
                is_offer = moves.type_of(made) == DISCARD
                steps += is_offer
