"""One round in progress, for Python that follows it a move at a time."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from handtables.game import legal_kernel, play_kernel
from handtables.game.fields import BrokenError
from handtables.game.legal_kernel import MOST_LEGAL, Moves
from handtables.game.moves import DISCARD, DRAW, OPEN_KAN, PLACE, TSUMOGIRI, describe
from handtables.game.position import Position, record_of
from handtables.game.start import Start, dealt_hands, new_tables
from handtables.game.state import HALF_GAME, TABLE, Counts, Record
from handtables.game.state_kernel import is_offer, plain_move, seat_of, tile_of, type_of
from handtables.support.bits import word
from handtables.support.jit import entry_point, kernel, step
from handtables.tiles.encoding import TILES
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.shanten.arrays_kernel import Lookups


@kernel
def _deal(tables: Record, hands: Counts) -> int:
    return play_kernel.deal(tables[0], hands[0])


@kernel
def _play(tables: Record, lookups: Lookups, move: int) -> int:
    return play_kernel.play_move(tables[0], move, lookups)


@kernel
def _legal(tables: Record, lookups: Lookups, seat: int, out: Moves) -> int:
    return legal_kernel.legal_moves(tables[0], seat, lookups, out)


@step
def _latest_for(table: Record, seat: int) -> int:
    """The latest move if the seat may answer it, in the one form that a typed position has too."""
    last = word(table.last)
    if table.is_over or is_offer(last) == (seat_of(last) == seat) or type_of(last) == OPEN_KAN:
        return 0
    if not is_offer(last):
        return last
    is_thrown = type_of(last) == DISCARD and table.discards[table.steps - 1].how == TSUMOGIRI
    return plain_move(type_of(last), seat_of(last), tile_of(last), word(is_thrown))


@kernel
def _hide(tables: Record, seat: int) -> None:
    """Leave only what this seat sees, and what the arguments of a position can tell."""
    table = tables[0]
    table.last, table.is_won = _latest_for(table, seat), False
    table.is_replacement &= type_of(table.last) == DRAW
    for number in range(4):
        player = table.seats[number]
        player.has_won = False
        player.declares &= number == seat and not table.is_over
        if number != seat:
            player.is_hidden = True
            for tile in range(TILES):
                player.held[tile] = 0
    for number in range(table.steps):
        table.discards[number].how = table.discards[number].how == TSUMOGIRI


_entries: dict[Callable[..., Any], Callable[..., Any]] = {}


def _call(compiled: Callable[..., Any], *arguments: object) -> Any:
    """Each of these kernels always gets the same types."""
    if compiled not in _entries:
        _entries[compiled] = entry_point(compiled, *arguments)
    return _entries[compiled](*arguments)


def refusal(move: int, fault: int) -> BrokenError:
    """With no move, it is the deal that is refused."""
    doing = describe(move) if move else "the hands are dealt"
    return BrokenError(doing + play_kernel.CAUSES[fault], move >> PLACE if move else None)


class Table:
    """All of its state is in `memory`, which may be saved and put back."""

    def __init__(
        self, start: Start, players: int, rules: Rules, lookups: Lookups, last_wind: int = HALF_GAME
    ) -> None:
        self.players, self._lookups = players, lookups
        self.memory = bytearray(new_tables([start], players, [rules]).data.cast("B"))
        self._tables = np.frombuffer(self.memory, TABLE)
        self._tables["last_wind"], self._moves = last_wind, np.empty(MOST_LEGAL, np.int64)
        if fault := _call(_deal, self._tables, dealt_hands([start], players)):
            raise refusal(0, fault)

    def copy(self) -> "Table":
        twin = copy(self)
        twin.memory = self.memory.copy()
        twin._tables = np.frombuffer(twin.memory, TABLE)
        return twin

    @property
    def record(self) -> Record:
        return self._tables[0]

    def play(self, move: int) -> None:
        """A move that no rule set allows raises `BrokenError`, and spoils the table."""
        if fault := _call(_play, self._tables, self._lookups, move):
            raise refusal(move, fault)

    def legal(self, seat: int) -> list[int]:
        count = _call(_legal, self._tables, self._lookups, seat, self._moves)
        return self._moves[:count].tolist() if count else []

    def position(self, seat: int) -> Position:
        seen = self.memory.copy()
        _call(_hide, np.frombuffer(seen, TABLE), seat)
        return Position(bytes(seen), seat)


def legal_of(position: Position, lookups: Lookups) -> list[int]:
    table, seat = record_of(position)
    tables, found = np.frombuffer(bytearray(table.tobytes()), TABLE), np.empty(MOST_LEGAL, np.int64)
    return found[: _call(_legal, tables, lookups, seat, found)].tolist()  # type: ignore[no-any-return]


def after_moves(position: Position, made: list[int], lookups: Lookups) -> Position:
    """`made` are legal moves of the seat itself."""
    table, seat = record_of(position)
    tables = np.frombuffer(memory := bytearray(table.tobytes()), TABLE)
    for move in made:
        if fault := _call(_play, tables, lookups, move):
            raise refusal(move, fault)
    _call(_hide, tables, seat)
    return Position(bytes(memory), seat)
