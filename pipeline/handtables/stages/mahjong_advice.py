"""Riichi or silence, and push or fold: the advice's recurrence on a plain ready hand."""

from itertools import product

import polars as pl

from handtables.stages.mahjong_measured import PLAYERS
from handtables.store.measured import SHIPPED
from handtables.store.schema import (
    Basis,
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    within_unit_interval,
)

SOURCE = "From the advice's model. A value is the mean change of score."
HAND = (
    PLAYERS,
    Column("dealer", Type.BOOLEAN, "Whether the seat deals."),
    Column("threat", Type.TEXT, "none, riichi or dealer's riichi."),
    Column("turn", Type.INT8, "The seat's discards, with this one."),
    Column("wait", Type.TEXT, "two-sided; or one tile: middle (4 to 6), outer, suji or honour."),
    Column("live", Type.INT8, "Its unseen copies."),
    Column("han", Type.INT8, "Without riichi. A closed hand of 0 has no yaku."),
)
POINTS = Column("points", Type.INT32, "What its ron pays without riichi.")
OPEN = Column("open", Type.BOOLEAN, "Whether it has called. A closed hand may push with riichi.")
RISK = Column("risk", Type.INT8, "The discard's chance to deal in, in percent.")


def _table(
    name: str, about: str, key: tuple[Column, ...], one: str, other: str, *more: Column
) -> Table:
    """`one` and `other` are the two choices."""
    values = [
        Column(f"{own}_value", Type.INT32, f"Of {own}, to ten points.") for own in (one, other)
    ]
    verdict = f"FROM this WHERE {one} != ({one}_value > {other}_value)"
    return Table(
        name,
        f"{about} {SOURCE}",
        key=tuple(column.name for column in key),
        basis=Basis.MEASURED,
        columns=(
            *key,
            POINTS,
            *values,
            Column(one, Type.BOOLEAN, "Whether that is better."),
            *more,
        ),
        invariants=(
            Invariant("The verdict is the higher value.", verdict),
            within_unit_interval(*(column.name for column in more)),
        ),
    )


def _win(choice: str) -> Column:
    return Column(f"{choice}_win", Type.DOUBLE, f"The chance to win with {choice}.")


RIICHI_OR_DAMA = _table(
    "mahjong_riichi_or_dama",
    "A closed ready hand that declares riichi, or stays silent and takes no upgrade.",
    HAND,
    *("riichi", "dama", _win("riichi"), _win("dama")),
)
PUSH_OR_FOLD = _table(
    "mahjong_push_or_fold",
    "A ready hand against a riichi, which risks a discard or folds with about two more safe tiles.",
    (*HAND, OPEN, RISK),
    *("push", "fold", _win("push")),
)


def _verdict(one: float, other: float) -> tuple[int, int, bool]:
    first, second = round(one / 10) * 10, round(other / 10) * 10
    return first, second, first > second


def compute(_: Frames) -> Frames:
    from handtables.advice import model_text, ready_hands

    model, declared, pushed = model_text.read(SHIPPED.read_text("utf-8"), SHIPPED.name), [], []
    by_players = {players: ready_hands.ReadyHands(model, players) for players in model.measured}
    for players, dealer, threat in product(by_players, (False, True), ready_hands.THREAT_NAMES):
        for turn in (
            ()
            if dealer and threat == ready_hands.THREAT_NAMES[-1]
            else ready_hands.turns_of(players)
        ):
            for hand, values in by_players[players].values(dealer, threat, turn):
                key, points = (
                    (players, dealer, threat, turn, *hand[:3]),
                    hand.points(dealer, players),
                )
                (riichi, riichi_win), (dama, dama_win) = values[:2]
                if not hand.is_open:
                    wins = round(riichi_win, 3), round(dama_win, 3)
                    declared.append((*key, points, *_verdict(riichi, dama), *wins))
                value, win = max(values[:2])
                for risk in ready_hands.RISKS if threat != ready_hands.THREAT_NAMES[0] else ():
                    push = value + (values.deal_in - value) * risk / 100
                    verdict = *_verdict(push, values.fold), round(win * (1 - risk / 100), 3)
                    pushed.append((*key, hand.is_open, risk, points, *verdict))
    pairs = ((RIICHI_OR_DAMA, declared), (PUSH_OR_FOLD, pushed))
    return {own.name: pl.DataFrame(rows, own.column_names, orient="row") for own, rows in pairs}


STAGE = Stage(
    "Riichi or silence, and push or fold.", (RIICHI_OR_DAMA, PUSH_OR_FOLD), compute, data=(SHIPPED,)
)
