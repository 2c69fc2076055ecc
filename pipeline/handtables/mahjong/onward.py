"""Playing on from a position, with a move and the seat's next draw."""

from handtables.errors import InputError, require_text
from handtables.game import moves
from handtables.game.details import NOBODY
from handtables.game.moves import ABORT, CHI, DISCARD, PASS, PON, RIICHI, WIN
from handtables.game.position import SIDES, Position, record_of
from handtables.game.table import after_moves, legal_of
from handtables.game.typed import read_position
from handtables.mahjong import lookups
from handtables.mahjong.advising import Adviser, rows_of
from handtables.mahjong.models import checked_position


def move_words(action: str, tile: str | None, consumed: str | None) -> str:
    """Only a chi or a pon can be made in two ways on one tile."""
    return " ".join(filter(None, (action, tile, consumed if action in ("chi", "pon") else None)))


def _chosen(position: Position, move: str, folder: str) -> tuple[int, int]:
    legal = legal_of(position, lookups.both(folder, position.players))
    weighed = Adviser(folder, "quick").weighed(position, legal)
    choices = {
        move_words(*row[:3]): (action.type, action.move)
        for row, action in zip(rows_of(weighed, False), weighed.actions, strict=True)
        if action.type not in (WIN, ABORT)
    }
    if (words := " ".join(move.lower().split())) not in choices:
        raise InputError(f"move is {move!r:.40}; to play on, choose from: {', '.join(choices)}")
    return choices[words]


def _draws_until_ours(position: Position, type: int) -> int:
    if type == PASS:
        return position.players - 1 - SIDES[position.players].index(position.offered_by)
    return position.players if type in (DISCARD, RIICHI) else 1


def played_on(position: Position, move: str, draw: str, folder: str) -> Position:
    require_text("move", move)
    require_text("draw", draw)
    if checked_position(position).over:
        raise InputError("move comes too late: the round is over")
    (type, made), seat = _chosen(position, move, folder), record_of(position)[1]
    played = [moves.move(RIICHI, seat)] * (type == RIICHI) + [made] * (type != PASS)
    after = after_moves(position, played, lookups.both(folder, position.players))
    if type in (CHI, PON):
        return after
    if not draw.strip():
        raise InputError("draw is missing; give the tile that you draw next")
    if (wall := after.wall - _draws_until_ours(position, type)) < 0:
        raise InputError("draw cannot come: the wall runs out first")
    concealed, _, melds = after.hand.partition(" ")
    given = after.arguments() | {"hand": f"{concealed}{draw.strip()} {melds}", "drawn": draw}
    given |= {"turn": after.turn + 1, "wall": wall, "turns": "", "offered": ""}
    given |= {"rinshan": type not in (PASS, DISCARD, RIICHI), "offered_as": "discard"}
    if type == PASS:
        given["passed"] = ""
    else:
        has_declared = type == RIICHI or position.declares
        given["ippatsu"] = position.seat if has_declared else NOBODY
    try:
        return read_position(given)
    except InputError as error:
        raise InputError(f"draw cannot be {draw!r:.40}: {error}") from None
