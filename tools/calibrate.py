"""What danger and the advice predict on some logs, against what happened, by tenths.

    python -m tools.calibrate advice LOGS [EVERY]     of the default bot's self-play
    python -m tools.calibrate danger LOGS [EVERY]     of any games that show every hand
    python -m tools.calibrate suji LOGS [EVERY]       the same, by kind of tile and live suji

It takes one decision in EVERY.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from handtables import logs, mahjong
from handtables.game.position import SIDES, record_of
from handtables.tiles.encoding import NAMES
from handtables.tiles.hand import read_kinds
from handtables.tiles.scoring.points import STICK

SEAT = ["game", "round", "seat"]
# The kinds of tile, by number and reason, and the live suji that have published figures.
SUJI_KINDS = {"19": "not suji", "456": "not suji", "37": "suji"}
LIVE_SUJI = (16, 12, 9, 6, 3)
FEWEST_FOR_TENTHS = 2_000


class HeldTile(NamedTuple):
    """Against one opponent."""

    in_riichi: bool
    live_suji: int
    tile: str
    reason: str
    chance: float
    deals_in: bool


def advice_samples(path: str, every: int) -> Iterator[tuple[str, float, float]]:
    """The first row's figures. A win that is on offer is no prediction."""
    tables = logs.read(path)
    paid = tables["positions"].filter("riichi", ~pl.col("dealt_in")).select(*SEAT, paid=True)
    ends = tables["round_seats"].join(paid, SEAT, "left").select(*SEAT, "outcome", "delta", "paid")
    results = ends.rows_by_key(SEAT, unique=True)
    for own in islice(logs.decisions(path), 0, None, every):
        best = mahjong.advise(own.position).row(0, named=True)
        if best["action"] not in ("win", "abort"):
            outcome, delta, declares = results[own.game, own.round, own.seat]
            table, seat = record_of(own.position)
            stick = STICK * bool(declares and not table["seats"]["riichi_turn"][seat])
            yield "win", best["win"], outcome == "win"
            yield "deal_in", best["deal_in"], outcome == "deal_in"
            yield "value", best["value"], delta - stick


def held_tiles(path: str, every: int) -> Iterator[HeldTile]:
    """Each held tile that is not proved safe, at a draw of a seat that is not in riichi."""
    tables = logs.read(path)
    ready = tables["positions"].select(
        *SEAT,
        before="step",
        can_win=~pl.col("furiten")
        & (pl.col("riichi") | pl.col("in_riichi") | (pl.col("wait_points") > 0)),
    )
    threats = (
        tables["threats"]
        .sort("step")
        .join_asof(
            ready.rename({"seat": "opponent"}).sort("before"),
            left_on="step",
            right_on="before",
            by=["game", "round", "opponent"],
            check_sortedness=False,
        )
    )
    listed = threats.select(
        *SEAT, "step", "opponent", "riichi", "live_suji", "waits", "can_win"
    ).rows_by_key([*SEAT, "step"])
    for own in islice(logs.decisions(path), 0, None, every):
        position, others = own.position, listed.get((own.game, own.round, own.seat, own.step), [])
        if (
            not (others and position.drawn)
            or "*" in position.river
            or own.action["type"] != "dahai"
        ):
            continue
        held = {NAMES[kind] for kind in read_kinds(position.hand.split()[0])}
        rows = mahjong.danger(position).filter(pl.col("tile").is_in(held), pl.col("deal_in") > 0)
        for opponent, in_riichi, live_suji, waits, can_win in others:
            if in_riichi and sum(other[1] for other in others) > 1:
                continue
            side = SIDES[position.players][(opponent - own.seat) % position.players - 1]
            winning = {NAMES[kind] for kind in read_kinds(waits if can_win else "")}
            against = rows.filter(opponent=side)["tile", "reason", "deal_in"]
            for tile, reason, chance in against.rows():
                yield HeldTile(in_riichi, live_suji, tile, reason, chance, tile in winning)


def danger_samples(path: str, every: int) -> Iterator[tuple[str, float, float]]:
    for own in held_tiles(path, every):
        yield "a lone riichi" if own.in_riichi else "melds", own.chance, own.deals_in


def suji_samples(path: str, every: int) -> Iterator[tuple[str, float, float]]:
    for own in held_tiles(path, every):
        for numbers, reason in SUJI_KINDS.items():
            is_of_the_kind = own.tile[0] in numbers and own.reason.removesuffix("; dora") == reason
            if own.in_riichi and own.live_suji in LIVE_SUJI and is_of_the_kind:
                yield f"{numbers} {reason}, {own.live_suji} live", own.chance, own.deals_in


def log_loss(chances: np.ndarray, happened: np.ndarray) -> float:
    return -np.log(np.where(happened, chances, 1 - chances).clip(1e-6)).mean()


def report(name: str, samples: np.ndarray) -> Iterator[str]:
    predicted, happened = samples.T
    unit, form = (1, ",.0f") if name == "value" else (100, ".1f")
    means = (f"{unit * own.mean():{form}}" for own in (predicted, happened))
    yield "{}: {:,} samples, {} predicted, {} happened".format(name, len(samples), *means)
    if len(samples) < FEWEST_FOR_TENTHS:
        return
    if name != "value":
        losses = (log_loss(own, happened) for own in (predicted, happened.mean()))
        yield "log loss {:.4f}, and {:.4f} with one constant".format(*losses)
    tenths = np.array_split(predicted.argsort(kind="stable"), 10)
    for what, values in (("predicted", predicted), ("happened", happened)):
        means = (f"{unit * values[own].mean():{form}}" for own in tenths)
        yield f"| {name}, {what} | {' | '.join(means)} |"


def main(subject: str, path: str, every: str = "1") -> None:
    sampler = {"advice": advice_samples, "danger": danger_samples, "suji": suji_samples}[subject]
    by_name: dict[str, list[list[float]]] = {}
    for name, *sample in sampler(path, int(every)):
        by_name.setdefault(name, []).append(sample)
    for name, samples in sorted(by_name.items()):
        print(*report(name, np.array(samples, float)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
