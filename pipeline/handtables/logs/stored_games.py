"""The games of a logs folder as rounds of moves again. It needs only what format 1 has too.

A row of `positions` tells a turn: the melds that are new in its hand, the draws that left the wall,
and the discard. So a round's moves end with its last discard.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from handtables.game import moves
from handtables.game.moves import (
    ADDED_KAN,
    CHI,
    DISCARD,
    DRAW,
    INDICATOR,
    NORTH,
    OPEN_KAN,
    PON,
    RIICHI,
    plain_move,
)
from handtables.game.state import WALLS
from handtables.logs.events import Game, Round, Win
from handtables.logs.folder import without
from handtables.logs.parts import Part
from handtables.tiles.encoding import BY_NAME, NORTH_TILE
from handtables.tiles.hand import MELD, Meld, read_meld, read_tiles
from handtables.tiles.scoring.rule_sets import rules_named
from handtables.tiles.scoring.situation import WIND_LETTERS

Row = dict[str, Any]

TURN = ("seat", "hand", "drawn", "discard", "tsumogiri", "riichi", "wall", "indicators")


@lru_cache(maxsize=1 << 12)
def _melds(text: str) -> list[Meld]:
    return list(map(read_meld, MELD.findall(text)))


def _parts_of(hand: str) -> tuple[Counter[int], list[Meld]]:
    concealed, _, melds = hand.partition(" ")
    return Counter(read_tiles(concealed)), _melds(melds)


def _call(seat: int, meld: Meld, discard: int) -> int:
    rest = list(meld.tiles)
    rest.remove(called := moves.tile_of(discard))
    type = OPEN_KAN if len(rest) == 3 else PON if meld.kinds[0] == meld.kinds[1] else CHI
    return moves.move(type, seat, called, moves.seat_of(discard), rest)


def _new_melds(seat: int, before: list[Meld], now: list[Meld], discard: int) -> list[int]:
    """Any call comes first."""
    changed = ((old, new) for old, new in zip(before, now, strict=False) if old != new)
    added = [next(iter(Counter(new.tiles) - Counter(old.tiles))) for old, new in changed]
    new = now[len(before) :]
    return [
        *(_call(seat, meld, discard) for meld in new if not meld.is_closed),
        *(moves.closed_kan(seat, meld.tiles) for meld in new if meld.is_closed),
        *(plain_move(ADDED_KAN, seat, tile, 0) for tile in added),
    ]


def _laid_in_a_turn(
    seat: int, before: tuple[str, str], row: Sequence[Any], draws: int, discard: int
) -> Iterator[int]:
    """The moves before its last draw, in an order that the hand allows.

    `before` is the hand and the discard of the seat's turn before, and `discard` the latest move.
    """
    (held, melds), (after, new), drawn = _parts_of(before[0]), _parts_of(row[1]), row[2]
    held -= Counter(read_tiles(before[1]))
    laid = _new_melds(seat, melds, new, discard)
    if laid and moves.type_of(laid[0]) <= OPEN_KAN:
        held -= Counter(moves.consumed_by(laid[0]))
        yield laid.pop(0)
    laid += [plain_move(NORTH, seat, NORTH_TILE, 0)] * max(draws - len(laid) - 1, 0)
    needs = {move: Counter(moves.consumed_by(move)) for move in laid}
    gained = sum(map(needs.__getitem__, laid), after) - held - Counter(read_tiles(drawn or ""))
    while laid:
        laid.sort(key=lambda move: ((needs[move] - held).total(), not needs[move] & gained))
        need = needs[move := laid.pop(0)]
        wanted = (tile for other in laid for tile in needs[other] & gained)
        tile = next(iter([*(need - held), *(need & gained), *wanted, *gained, NORTH_TILE]))
        held, gained = held + Counter([tile]) - need, gained - Counter([tile])
        yield from (plain_move(DRAW, seat, tile, 0), move)


def _add_moves(played: Round, deals: list[str], turns: Iterator[Sequence[Any]], shown: str) -> None:
    """`shown` has the indicators at the round's end."""
    hands, wall, discard, turned = [(deal, "") for deal in deals], WALLS[len(deals)], 0, ""
    for row in turns:
        seat, hand, drawn, thrown, is_thrown_back, declares, left, indicators = row
        if wall - left != 1 or hand.count("[") != hands[seat][0].count("["):
            played.moves.extend(_laid_in_a_turn(seat, hands[seat], row, wall - left, discard))
        if indicators != turned:
            played.moves.extend(_turning(indicators[len(turned) :]))
        if drawn is not None:
            played.moves.append(plain_move(DRAW, seat, BY_NAME[drawn], 0))
        if declares:
            played.moves.append(plain_move(RIICHI, seat, 0, 0))
        played.moves.append(
            discard := plain_move(DISCARD, seat, BY_NAME[thrown], bool(is_thrown_back))
        )
        hands[seat], wall, turned = (hand, thrown), left, indicators
    played.moves.extend(_turning(shown[len(turned) :]))


def _turning(indicators: str) -> list[int]:
    return [plain_move(INDICATOR, 0, tile, 0) for tile in read_tiles(indicators)]


def _round(row: Row, seats: list[Row], wins: list[Row]) -> Round:
    scores, deltas = ([seat[name] for seat in seats] for name in ("score", "delta"))
    return Round(
        WIND_LETTERS.index(row["round_wind"]),
        row["dealer"],
        row["counters"],
        row["sticks"],
        None if None in scores else scores,
        [bytes(sorted(read_tiles(seat["deal"]))) for seat in seats],
        place=0,
        wins=[
            Win(win["seat"], win["from_seat"], None, points=win["points"], tile=BY_NAME[win["win"]])
            for win in wins
            if win["points"] and win["win"]
        ],
        ending=row["ending"],
        deltas=None if None in deltas else deltas,
        outcomes=[seat["outcome"] for seat in seats],
    )


def _by(rows: pa.Table, *key: str) -> dict[tuple[Any, ...], list[Row]]:
    grouped = defaultdict[tuple[Any, ...], list[Row]](list)
    for row in rows.to_pylist():
        grouped[tuple(row[name] for name in key)].append(row)
    return grouped


def whole_games(part: Part, withdrawn: Collection[str]) -> list[Game]:
    """The finished ones that show every hand."""
    round_seats = part.read("round_seats")
    hidden = round_seats.filter(pc.field("deal").is_null())["game"].to_pylist()
    rows = without(part.read("games"), {*withdrawn, *hidden}).filter(pc.field("finished"))
    seats, rounds = (_by(part.read(name), "game") for name in ("seats", "rounds"))
    at_seats, wins = _by(round_seats, "game", "round"), _by(part.read("wins"), "game", "round")
    columns = part.read("positions", ["game", "round", *TURN]).to_pydict().values()
    turns = {
        key: [row[2:] for row in alike]
        for key, alike in groupby(zip(*columns, strict=True), lambda row: row[:2])
    }
    games = []
    for row in rows.to_pylist():
        rules, scores = rules_named(row["rules"]), [s["final_score"] for s in seats[row["game"],]]
        game = Game("", "", id=row["game"], players=row["players"], length=row.get("length"))
        game.red_fives, game.open_tanyao, game.finished = rules.red_fives, rules.open_tanyao, True
        game.final_scores = None if None in scores else scores
        for told in rounds[row["game"],]:
            key = told["game"], told["round"]
            game.rounds.append(played := _round(told, at_seats[key], wins[key]))
            deals = [seat["deal"] for seat in at_seats[key]]
            _add_moves(played, deals, iter(turns.get(key, ())), told["indicators"])
        games.append(game)
    return games
