"""Ways to choose among a seat's legal moves."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from handtables.advice.placement import Placement
from handtables.advice.weighing import EFFORTS
from handtables.errors import InputError
from handtables.game import moves
from handtables.game.moves import DISCARD, NORTH, PASS, RIICHI, WIN, first_of
from handtables.game.position import Position, record_of
from handtables.mahjong import discards, expectation
from handtables.mahjong.advising import Adviser
from handtables.mahjong.models import model_in
from handtables.play.functions import Function, file_of, function_named
from handtables.play.thumb import thumb
from handtables.store.folder import Location, folder_path
from handtables.support.names import unknown
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import KINDS
from handtables.tiles.winning.expected import Expected, TooFarError

# It gets a position, its legal moves, and the tables folder, effort and model to use.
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
    type, move = adviser.best(position, legal)
    return (first_of(legal, RIICHI) if type == RIICHI else None) or move


DEFAULT = "handtables"
POLICIES: dict[str, Policy] = {
    **dict.fromkeys((DEFAULT, *(f"{DEFAULT}:{effort}" for effort in EFFORTS)), advised),
    "solitaire": solitaire,
    "thumb": thumb,
    "ukeire": ukeire,
}


class BuiltIn(NamedTuple):
    """Its adviser's `opponents` is the model file that it plays by, or None for ours."""

    policy: Policy
    adviser: Adviser

    @property
    def uses_a_model(self) -> bool:
        return self.policy is advised


# What a user names: a policy, a function, `FILE.py:FUNCTION`, or in a match a command.
Player = str | Function


def is_built_in(player: Player) -> bool:
    return isinstance(player, str) and player.partition("@")[0] in POLICIES


def is_command(player: Player) -> bool:
    return isinstance(player, str) and not (is_built_in(player) or file_of(player))


def built_in(
    name: str, tables: Location, opponents: Location, placement: Placement | None = None
) -> BuiltIn:
    """A file after `@` takes the place of `opponents`."""
    policy, has_file, file = str(name).partition("@")
    if policy not in POLICIES:
        raise unknown("policy", policy, POLICIES)
    if has_file and not (file and POLICIES[policy] is advised):
        raise InputError(f"the player {name!r} is wrong: a model is named as {DEFAULT}@FILE")
    effort = policy.partition(":")[2] or "normal"
    adviser = Adviser(folder_path(tables), effort, file or opponents, placement)
    return BuiltIn(POLICIES[policy], adviser)


def chooser_of(
    player: Player, tables: Location, opponents: Location, placement: Placement | None = None
) -> BuiltIn | Function:
    if placement and not (
        isinstance(player, str) and POLICIES.get(player.partition("@")[0]) is advised
    ):
        raise InputError(f"placement is for the policy {DEFAULT}, and no other plays by it")
    if callable(player):
        return player
    is_function = isinstance(player, str) and not is_built_in(player) and file_of(player)
    return function_named(player) if is_function else built_in(player, tables, opponents, placement)


def check_model(chooser: BuiltIn | Function, players: int | None) -> None:
    if isinstance(chooser, BuiltIn):
        model_in(chooser.adviser.opponents, players if chooser.uses_a_model else None)
        if chooser.adviser.placement and players:
            chooser.adviser.placement.check(players)
