"""What the advice predicts for a hand against what happened, by what it waits for and by ukeire.

    python -m tools.calibrate_waits LOGS [EVERY]     of the default bot's self-play

A mean that is right can hide that one kind of hand looks too good. The hands are ready or
1-shanten, with no other seat in riichi. It takes one discard in EVERY.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import polars as pl

from handtables.advice.outlook import WIN
from handtables.advice.weighing import scales
from handtables.game import moves
from handtables.game.position import Position
from handtables.game.table import Table
from handtables.logs.decoding import games_of
from handtables.logs.events import Game
from handtables.logs.given import logs_of
from handtables.logs.ledger import settle
from handtables.mahjong import lookups
from handtables.mahjong.models import model_in
from handtables.store.folder import folder_path
from handtables.tiles.encoding import kind_of
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.rule_sets import rules_named
from handtables.tiles.scoring.yaku import HONORS, ONES, TERMINALS

# The lower ranks of two tiles that wait on both sides.
INNER = ONES * 0b1111110
# By shanten: the most ukeire of a narrow hand, and of a middling one.
WIDTHS = {0: (3, 6), 1: (11, 19)}


def kind_of_wait(once: int, twice: int, accepted: int) -> str:
    """The first that fits."""
    if accepted & HONORS:
        return "an honour pair" if accepted & HONORS & twice else "a single honour"
    if once & once >> 1 & INNER & accepted << 1 & accepted >> 2:
        return "two sides"
    return "a terminal" if accepted & TERMINALS else "a middle tile"


def width_of(shanten: int, ukeire: int) -> str:
    narrow, middling = WIDTHS[shanten]
    if ukeire <= narrow:
        return f"ukeire to {narrow}"
    return f"ukeire {narrow + 1} to {middling}" if ukeire <= middling else "ukeire past that"


def next_draw(later: Sequence[int], seat: int) -> int | None:
    """Its kind, unless the seat calls or the round ends first."""
    move = next((move for move in later if moves.seat_of(move) == seat), None)
    is_draw = move is not None and moves.type_of(move) == moves.DRAW
    return kind_of(moves.tile_of(move)) if is_draw else None


def discards(game: Game) -> Iterator[tuple[Position, int, int | None, bool]]:
    """Each with its move, the seat's next draw and whether it won the round."""
    tables = lookups.both(folder_path(None), game.players)
    for played in game.rounds:
        table = Table(played, game.players, rules_named(game.rules), tables, game.likely_last_wind)
        for number, move in enumerate(played.moves, 1):
            if moves.type_of(move) == moves.DISCARD:
                seat = moves.seat_of(move)
                drawn = next_draw(played.moves[number:], seat)
                yield table.position(seat), move, drawn, played.outcomes[seat] == "win"
            table.play(move)


def predictions(games: Sequence[Game], every: int) -> Iterator[tuple[object, ...]]:
    weigher, model = scales(), model_in(None)
    for number, game in enumerate(games):
        tables = lookups.both(folder_path(None), game.players)
        for position, move, drawn, has_won in islice(discards(game), 0, None, every):
            weigher.begin(position, [move], model, "normal", tables)
            decision = weigher.decision
            hand, view = decision["options"][0]["hand"], decision["in_view"]
            if (
                hand["shanten"] not in WIDTHS
                or "*" in position.right + position.across + position.left
            ):
                continue
            weigher.value(0, estimates=False)
            weigher.rank()
            once, twice, accepted, shanten, ukeire = hand[
                ["once", "twice", "accepted", "shanten", "ukeire"]
            ].tolist()
            is_accepted = accepted >> np.arange(KINDS) & 1
            chance = (is_accepted * decision["threats"]["drawn"]) @ view["unseen"]
            for group in (kind_of_wait(once, twice, accepted), width_of(shanten, ukeire)):
                key = number, shanten, group
                yield *key, "wins", float(decision["rows"][0]["outlook"][WIN]), has_won
                if drawn is not None:
                    is_useful = bool(is_accepted[drawn])
                    yield *key, "next draw", float(chance / view["unseen_total"]), is_useful


def calibration(games: Sequence[Game], every: int) -> pl.DataFrame:
    """`error` is that of the gap between the two chances, with each game as one sample."""
    keys = ["shanten", "hand", "event"]
    rows = pl.DataFrame(
        predictions(games, every), ["game", *keys, "predicted", "happened"], orient="row"
    )
    by_game = rows.group_by("game", *keys).agg(
        pl.col("predicted", "happened").sum(), hands=pl.len()
    )
    hands, gap = pl.col("hands").sum(), pl.col("happened") - pl.col("predicted")
    spread = (gap - pl.col("hands") * gap.sum() / hands).pow(2).sum().sqrt()
    means = pl.col("predicted", "happened").sum() / hands
    return by_game.group_by(keys).agg(hands, means, error=spread / hands).sort(keys)


def main(path: str, every: str = "1") -> None:
    games = [game for log in logs_of(path) for game in games_of(log)]
    settle(games, folder_path(None))
    rows = calibration(games, int(every)).rows_by_key(["shanten", "hand"])
    print("| Shanten | Hand | Hands | Next draw: predicted; happened | Wins |")
    for (shanten, hand), events in rows.items():
        cells = (f"{100 * p:.1f}; {100 * h:.1f} ± {100 * e:.1f}" for _, _, p, h, e in events)
        print(f"| {shanten} | {hand} | {events[-1][1]:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
