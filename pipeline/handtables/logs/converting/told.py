"""What both writers tell of a round beyond its moves."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from handtables.game import moves
from handtables.logs import tables
from handtables.logs.events import Game, Round, Win
from handtables.logs.replay import replay
from handtables.logs.wins import win_rows
from handtables.tiles.encoding import MJAI_NAMES, NAMES, kind_of


class Told(NamedTuple):
    """A win's value, as the table `wins` has it. `tile` is in mjai's notation."""

    han: int | None
    fu: int | None
    points: int | None
    yaku: str | None
    tile: str | None


def wins_told(games: Sequence[Game], folder: str) -> Iterator[list[list[Told]]]:
    """For each game, by round. The games have as many players each."""
    rows = (
        dict(zip(tables.WINS.column_names, row, strict=True))
        for row in win_rows(games, replay(games, folder, with_positions=False))
    )

    def told(row: dict[str, Any]) -> Told:
        tile = row["win"] and MJAI_NAMES[NAMES.index(row["win"])]
        return Told(row["han"], row["fu"], row["points"], row["yaku"], tile)

    for game in games:
        yield [[told(next(rows)) for _ in played.wins] for played in game.rounds]


def deltas_of(played: Round, win: Win) -> list[int] | None:
    """The round's are the mended ones."""
    if len(played.wins) == 1 or not (win.deltas and played.deltas):
        return played.deltas if len(played.wins) == 1 else None
    deltas = win.deltas.copy()
    deltas[win.seat] = played.deltas[win.seat]
    return deltas


def with_pons(played: Round) -> Iterator[int]:
    """Its moves, in which an added kan has its pon as its giver and its three more tiles."""
    pons: dict[int, int] = {}
    for word in (word & moves.WITHOUT_PLACE for word in played.moves):
        type, tile = moves.type_of(word), moves.tile_of(word)
        if type == moves.PON:
            pons[kind_of(tile)] = word
        if type == moves.ADDED_KAN:
            pon = pons[kind_of(tile)]
            yield moves.move(
                type, moves.seat_of(word), tile, moves.other_of(pon), moves.tiles_of(pon)
            )
        else:
            yield word
