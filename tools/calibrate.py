"""What danger and the advice predict on some logs, against what happened, by tenths.

    python -m tools.calibrate advice LOGS [EVERY]     of the default bot's self-play
    python -m tools.calibrate danger LOGS [EVERY]     of any games that show every hand
    python -m tools.calibrate suji LOGS [EVERY]       the same, by kind of tile and live suji
    python -m tools.calibrate estimate LOGS [EVERY]   the estimate's loss against the search

It takes one decision in EVERY.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from handtables import logs, mahjong
from handtables.advice.model import Model
from handtables.advice.outlook import DEAL_IN, POINTS
from handtables.advice.search.hands import SEARCHED
from handtables.advice.weighing import scales
from handtables.game.position import SIDES, record_of, without_scores
from handtables.game.table import legal_of
from handtables.mahjong import lookups
from handtables.mahjong.models import model_in
from handtables.store.folder import folder_path
from handtables.support.lanes import LANES
from handtables.tiles.encoding import NAMES, kind_of
from handtables.tiles.hand import read_kinds
from handtables.tiles.rules import KINDS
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
        best = mahjong.advise(own.position, notes=False).row(0, named=True)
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


def estimate_losses(path: str, every: int) -> Iterator[tuple[str, float, float]]:
    """In points, among the discards that keep a hand's shanten: the estimate's, and the widest."""
    shipped, weigher = model_in(None), scales()
    model = Model(shipped.measured, {**shipped.parameters, "search_margin": 1e6}, shipped.network)
    for decision in islice(logs.decisions(path), 0, None, every):
        position = without_scores(decision.position)
        if not position.drawn or mahjong.shanten(position.hand, position.players) != 2:
            continue
        tables = lookups.both(folder_path(None), position.players)
        weigher.begin(position, legal_of(position, tables), model, "normal", tables)
        weigher.value(0)
        options = weigher.decision["options"][: weigher.decision["groups"][0]["end"]]
        options = options[options["hand"]["role"] == SEARCHED]
        harms = weigher.decision["harms"].reshape(-1, KINDS, LANES)[-1]
        harms = harms[list(map(kind_of, options["discard"].tolist()))]
        searched, estimated = (
            options[name][:, POINTS] * (1 - harms[:, DEAL_IN]) + harms[:, POINTS]
            for name in ("outlooks", "estimate")
        )
        others = position.right + position.across + position.left
        table = "a riichi" if "*" in others else "melds" if "[" in others else "a quiet table"
        if len(options):
            choices = searched[[estimated.argmax(), options["hand"]["ukeire"].argmax()]]
            yield (
                f"{'open' if '[' in position.hand else 'closed'}, {table}",
                *(searched.max() - choices),
            )


def report_losses(name: str, samples: np.ndarray) -> Iterator[str]:
    pairs = zip(samples.mean(0), samples.std(0) / len(samples) ** 0.5, strict=True)
    yield f"| {name} | {len(samples):,} | {' | '.join(f'{m:.1f} ± {e:.1f}' for m, e in pairs)} |"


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
    samplers = {"advice": advice_samples, "danger": danger_samples, "suji": suji_samples}
    sampler = (samplers | {"estimate": estimate_losses})[subject]
    reporter = report if subject in samplers else report_losses
    by_name: dict[str, list[list[float]]] = {}
    for name, *sample in sampler(path, int(every)):
        by_name.setdefault(name, []).append(sample)
    for name, samples in sorted(by_name.items()):
        print(*reporter(name, np.array(samples, float)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
