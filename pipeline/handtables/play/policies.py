"""Ways to choose among a seat's legal moves."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from handtables.game import moves
from handtables.game.moves import CHI, DISCARD, NORTH, PASS, PON, RIICHI, WIN
from handtables.game.opponents.measures import TILE_CLASSES
from handtables.game.opponents.reading import sight_of
from handtables.game.position import Position, hand_of, record_of
from handtables.game.safety import shut_off
from handtables.mahjong import discards, expectation, shanten
from handtables.support.names import unknown
from handtables.tiles.encoding import kind_of
from handtables.tiles.hand import counts
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.yaku import HONORS, ORPHANS
from handtables.tiles.winning.expected import Expected, TooFarError

# It gets a position, its legal moves and the tables folder.
Policy = Callable[[Position, Sequence[int], str], int]

# The bound on the work of `solitaire`, in hands in play.
MOST_HANDS = 60_000


def first_of(legal: Sequence[int], *types: int) -> int | None:
    """A move of the earliest of these types that is legal."""
    return next((move for type in types for move in legal if moves.type_of(move) == type), None)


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


def ukeire(position: Position, legal: Sequence[int], folder: str) -> int:
    return first_of(legal, WIN, NORTH, RIICHI, PASS) or widest_first(position, legal, folder)[0]


def _within_bound(position: Position, turns: int, folder: str) -> Expected | None:
    for upgrades in (1, 0):
        with suppress(TooFarError):
            return expectation.solved(position, upgrades, turns, folder, most_hands=MOST_HANDS)
    return None


def solitaire(position: Position, legal: Sequence[int], folder: str) -> int:
    if move := first_of(legal, WIN, NORTH, PASS):
        return move
    widest, turn = widest_first(position, legal, folder), position.turn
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


def _by_rules(position: Position, legal: Sequence[int], folder: str) -> int:
    """Folds far from ready against a riichi, and calls toward a value triplet or all simples."""
    if move := first_of(legal, WIN, NORTH):
        return move
    own, *others = sight_of(position).seats
    hand, threats = hand_of(position), [other for other in others if other.in_riichi]
    held, players = np.array(counts(hand.concealed)), position.players
    away = shanten(held, players, folder)
    has_value = any(
        own.values >> k & 1 and (held[k] > 2 or hand.melded.count(k)) for k in range(KINDS)
    )
    orphans = sum(ORPHANS >> kind_of(tile) & 1 for tile in hand.tiles + hand.melded)
    folds = bool(threats) and away > (own.turns < 9)
    for call in (move for move in legal if moves.type_of(move) in (CHI, PON) and not folds):
        kinds = list(map(kind_of, moves.tiles_of(call)))
        is_nearer = shanten(held - counts(kinds[1:]), players, folder) < away
        is_simple = (
            orphans < 2 and (away > 1 or own.calls) and not any(ORPHANS >> k & 1 for k in kinds)
        )
        if (own.values >> kinds[0] & 1 and held[kinds[0]] == 2) or (
            is_nearer and (has_value or is_simple)
        ):
            return call
    if move := first_of(legal, PASS, RIICHI):
        return move
    widest = widest_first(position, legal, folder)

    def safety(move: int) -> tuple[int, ...]:
        kind = kind_of(moves.tile_of(move))
        safe = sum(other.safe >> kind & 1 for other in threats)
        return safe, sum((shut_off(other.safe, 0) | HONORS) >> kind & 1 for other in threats)

    if folds:
        return max(widest, key=safety)
    after = discards(held, players, position_seen(position), tables=folder)

    def merit(move: int) -> tuple[float, ...]:
        kind = kind_of(moves.tile_of(move))
        is_spare = bool(own.calls and not has_value and ORPHANS >> kind & 1)
        return (
            is_spare,
            -after.shanten[kind],
            after.ukeire[kind],
            TILE_CLASSES[kind] == 4,
            -TILE_CLASSES[kind],
        )

    return max(widest, key=merit)


def position_seen(position: Position) -> np.ndarray:
    return np.array(record_of(position)[0]["face_up"][:KINDS])


POLICIES: dict[str, Policy] = {"handtables": _by_rules, "solitaire": solitaire, "ukeire": ukeire}
DEFAULT = "handtables"


def policy_named(name: str) -> Policy:
    if name not in POLICIES:
        raise unknown("policy", name, POLICIES)
    return POLICIES[name]
