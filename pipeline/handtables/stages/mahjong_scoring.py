"""The yaku, and the points for every han and fu."""

from collections.abc import Iterator
from itertools import product

import polars as pl

from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type
from handtables.tiles.rules import SUITS_BY_PLAYERS
from handtables.tiles.scoring.fu import BASE_FU, SEVEN_PAIRS_FU
from handtables.tiles.scoring.points import MOST_YAKUMAN, base_points, limit_name, payments
from handtables.tiles.scoring.rule_sets import RULE_SETS, Rules
from handtables.tiles.scoring.yaku import BONUSES, YAKU, YAKUMAN

# Four closed kans of terminals, a double-wind pair and a single wait.
MOST_FU = 170

POINTS = Table(
    "mahjong_points",
    "What a win is paid, without counters or riichi sticks. Han and fu that no hand can have "
    "together, such as 1 han 25 fu, have no row.",
    key=("rules", "players", "dealer", "tsumo", "yakuman", "han", "fu"),
    columns=(
        Column("rules", Type.TEXT, f"{', '.join(RULE_SETS)}."),
        Column("players", Type.INT8, "3 or 4."),
        Column("dealer", Type.BOOLEAN, "Whether the winner deals."),
        Column("tsumo", Type.BOOLEAN, "By self-draw, or else on a discard."),
        Column("yakuman", Type.INT8, "How many yakuman the hand counts as; 0 if it counts han."),
        Column("han", Type.INT8, "1 to 13, which also serves for more; 13 for each yakuman."),
        Column("fu", Type.INT16, f"20, 25, or 30 to {MOST_FU} by tens; 0 for a yakuman."),
        Column("limit_name", Type.TEXT, "Such as mangan; empty below it."),
        Column("points", Type.INT32, "All that the winner is paid."),
        Column("discarder_pays", Type.INT32, "0 for a self-draw."),
        Column("dealer_pays", Type.INT32, "For another player's self-draw; else 0."),
        Column("others_pay", Type.INT32, "Each of the other players, for a self-draw; else 0."),
    ),
    invariants=(
        Invariant(
            "The payments add up to the points, in hundreds.",
            """FROM this WHERE points % 100 != 0
               OR points != discarder_pays + dealer_pays
                            + others_pay * (players - 2 + dealer::INTEGER)""",
        ),
        Invariant(
            "More han never pay less.",
            """FROM this a JOIN this b USING (rules, players, dealer, tsumo, fu)
               WHERE a.han < b.han AND a.points > b.points""",
        ),
    ),
)

YAKU_TABLE = Table(
    "mahjong_yaku",
    "Every yaku and yakuman, and the four kinds of dora.",
    key=("position",),
    lookups=("yaku",),
    columns=(
        Column("position", Type.INT8, "The order in which a score lists them, from 1."),
        Column("yaku", Type.TEXT, "The name in a score's `yaku`."),
        Column("english", Type.TEXT, "The English name."),
        Column("japanese", Type.TEXT, "The Japanese name."),
        Column(
            "kind", Type.TEXT, "yaku, yakuman, or dora: a han a tile, which wins nothing alone."
        ),
        Column("closed_han", Type.INT8, "With a closed hand; 13 for a yakuman."),
        Column("open_han", Type.INT8, "With an open hand; 0 if it needs a closed one."),
        Column("doubles", Type.BOOLEAN, "Whether it counts twice under the rule double_yakuman."),
        Column("description", Type.TEXT, "Its condition."),
    ),
    invariants=(
        Invariant("Opening a hand never adds han.", "FROM this WHERE open_han > closed_han"),
    ),
)


def _values(tsumo: bool, rules: Rules) -> Iterator[tuple[int, int, int]]:
    """Yakuman, han and fu."""
    # 20 fu is pinfu by self-draw, and 25 is seven pairs.
    least_han = {BASE_FU: 2 if tsumo else YAKUMAN + 1, SEVEN_PAIRS_FU: 2 + tsumo}
    for fu in (SEVEN_PAIRS_FU, *range(BASE_FU, MOST_FU + 1, 10)):
        yield from ((0, han, fu) for han in range(least_han.get(fu, 1), YAKUMAN + 1))
    most = MOST_YAKUMAN if rules.yakuman_add_up else 1 + rules.double_yakuman
    yield from ((yakuman, YAKUMAN * yakuman, 0) for yakuman in range(1, most + 1))


def compute(_: Frames) -> Frames:
    points = [
        (
            name,
            players,
            dealer,
            tsumo,
            yakuman,
            han,
            fu,
            limit_name(base, yakuman),
            *payments(base, dealer, tsumo, players, 0),
        )
        for (name, rules), players, dealer, tsumo in product(
            RULE_SETS.items(), SUITS_BY_PLAYERS, (False, True), (False, True)
        )
        for yakuman, han, fu in _values(tsumo, rules)
        for base in [base_points(han, fu, yakuman, rules)]
    ]
    yaku = [
        (
            at,
            y.name,
            y.english,
            y.japanese,
            kind,
            y.closed_han,
            y.open_han,
            y.doubles,
            y.description,
        )
        for at, y in enumerate((*YAKU, *BONUSES), 1)
        for kind in ["dora" if y in BONUSES else "yakuman" if y.closed_han == YAKUMAN else "yaku"]
    ]
    return {
        POINTS.name: pl.DataFrame(points, POINTS.column_names, orient="row"),
        YAKU_TABLE.name: pl.DataFrame(yaku, YAKU_TABLE.column_names, orient="row"),
    }


STAGE = Stage(
    "The yaku, and points by han and fu.", (POINTS, YAKU_TABLE), compute, name="mahjong_scoring"
)
