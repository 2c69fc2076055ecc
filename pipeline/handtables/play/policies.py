"""Ways to choose among a seat's legal moves."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from handtables.game import moves
from handtables.game.advice.search import EFFORTS
from handtables.game.moves import DISCARD, NORTH, PASS, RIICHI, WIN, first_of
from handtables.game.position import Position, record_of
from handtables.mahjong import discards, expectation
from handtables.mahjong.advising import Adviser
from handtables.play.thumb import thumb
from handtables.support.names import unknown
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import KINDS
from handtables.tiles.winning.expected import Expected, TooFarError

# It gets a position, its legal moves, and the tables folder and measured play to use.
Policy = Callable[[Position, Sequence[int], Adviser], int]

# The bound on the work of `solitaire`, in hands in play.
MOST_HANDS = 60_000


def widest_first(position: Position, legal: Sequence[int], folder: str) -> list[int]:
    """The legal discards, by shanten, ukeire and tile."""
    table, seat = record_of(position)
    held, seen = table["seats"]["held"][seat, :KINDS], table["face_up"][:KINDS]
    after = discards(held, position.players, seen, tables=folder)
    shanten, ukeire = after.shanten.tolist(), after.ukeire.tolist()

    def merit(move: int) -> tuple[int, int, int]:
        tile = moves.tile_of(move)
        return shanten[kind_of(tile)], -ukeire[kind_of(tile)], tile

    return sorted((move for move in legal if moves.type_of(move) == DISCARD), key=merit)


def ukeire(position: Position, legal: Sequence[int], adviser: Adviser) -> int:
    move = first_of(legal, WIN, NORTH, RIICHI, PASS)
    return move or widest_first(position, legal, adviser.folder)[0]


def _within_bound(position: Position, turns: int, folder: str) -> Expected | None:
    for upgrades in (1, 0):
        with suppress(TooFarError):
            return expectation.solved(position, upgrades, turns, folder, most_hands=MOST_HANDS)
    return None


def solitaire(position: Position, legal: Sequence[int], adviser: Adviser) -> int:
    if move := first_of(legal, WIN, NORTH, PASS):
        return move
    folder, turn = adviser.folder, position.turn
    widest = widest_first(position, legal, folder)
    draws = max(position.wall // position.players, 1)
    found = _within_bound(position, turn + draws, folder) if len(widest) > 1 else None
    if found is None:
        return widest[0]
    scores = dict(zip(found.discards, found.score[:, turn].round(6).tolist(), strict=True))
    best = max(widest, key=lambda move: scores.get(moves.tile_of(move), 0))
    declares = dict(zip(found.discards, found.riichi[:, turn], strict=True)).get(
        moves.tile_of(best)
    )
    return (first_of(legal, RIICHI) if declares else None) or best


def advised(position: Position, legal: Sequence[int], adviser: Adviser) -> int:
    if len(legal) == 1:
        return legal[0]
    best = adviser.weighing(position).rows(legal)[0]
    return (first_of(legal, RIICHI) if best.type == RIICHI else None) or best.move


def _at(effort: str) -> Policy:
    return lambda position, legal, adviser: advised(
        position, legal, replace(adviser, effort=effort)
    )


POLICIES: dict[str, Policy] = {
    "handtables": advised,
    **{f"handtables:{effort}": _at(effort) for effort in EFFORTS},
    "solitaire": solitaire,
    "thumb": thumb,
    "ukeire": ukeire,
}
DEFAULT = "handtables"


def policy_named(name: str) -> Policy:
    if name not in POLICIES:
        raise unknown("policy", name, POLICIES)
    return POLICIES[name]
