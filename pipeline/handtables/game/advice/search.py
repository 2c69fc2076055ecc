"""The outlooks of the hands that some options leave: by search if near, else by estimate."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.advice import estimate, growth_kernel, prizes_kernel
from handtables.game.advice.forecast import Horizon, Timeline
from handtables.game.advice.forecast_kernel import NEEDED
from handtables.game.advice.graph import HOPELESS, MERIT, SILENT, TABLES, Graph
from handtables.game.advice.growth_kernel import MARGIN, Work
from handtables.game.advice.hands import SETTING, TOLD
from handtables.game.advice.options import Option
from handtables.game.advice.sketch import solved
from handtables.game.position import Position, record_of
from handtables.game.state import STICK, TABLE, Counts, Record
from handtables.support.jit import directly
from handtables.support.lanes import LANES, Floats
from handtables.tiles.encoding import FIVES, RED, kind_of
from handtables.tiles.hand import counts
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.rule_sets import reds_in_suit
from handtables.tiles.scoring.yaku import EAST
from handtables.tiles.shanten.arrays_kernel import Lookups


class Effort(NamedTuple):
    """The upgrades that a hand may take, by its shanten; a hand that is further is estimated.

    An upgrade must come within so many draws, and a graph has at most so many nodes.
    """

    upgrades: tuple[int, ...]
    upgrade_depth: int
    most_nodes: int


EFFORTS = {
    "quick": Effort((1, 1), 1, 4_000),
    "normal": Effort((2, 1, 1), 2, 30_000),
    "deep": Effort((2, 2, 1, 1), 3, 400_000),
}
# A search leaves out later upgrades. They count as so much more ukeire, as [is open, shanten],
# and as less with fewer than so many draws left.
WIDER, TIME_TO_WIDEN = np.array([[0, 2.5, 6, 8, 0, 0, 0, 0], [0, 2, 3, 4, 0, 0, 0, 0]]), 10
# With so few draws left, a hand calls to be ready even with no yaku.
LATE = 5
# An estimate beside a search counts for so much, since it is the rougher of the two.
DOUBT = 0.85
# At a quiet table, so much of the worth of the safe tiles in hand counts: they may not stay there.
KEPT = 0.3
REDS, HAN, DROPPED, SLACK = map(TOLD.index, ("reds", "han", "dropped", "slack"))

_rooms = threading.local()


def _room(nodes: int) -> tuple[Work, Graph]:
    """Each thread keeps its own, since fresh memory is slow to touch."""
    rooms = vars(_rooms)
    if str(nodes) not in rooms:
        rooms[str(nodes)] = Work.room(nodes + 2 * MARGIN), Graph.room(nodes + 2 * MARGIN)
    found: tuple[Work, Graph] = rooms[str(nodes)]
    return found


class Found(NamedTuple):
    """A row for each option. `ways` are places in `estimate.WAYS`, for a hand that is not ready."""

    outlooks: Floats  # [option, finding, lane]
    shanten: list[int]
    accepted: list[int]
    ways: list[int]
    lacks_yaku: list[bool]


def _lacks_yaku(graph: Graph, node: int) -> bool:
    """Whether a ready hand that is not furiten can win on no discard without riichi."""
    claims = graph.edges[graph.nodes["claims"][node] : graph.nodes["end"][node]]
    merits = graph.places[claims["place"] * len(TABLES) * LANES + MERIT]
    return bool(len(claims) and merits.max() < HOPELESS / 2)


class Searcher:
    def __init__(
        self, position: Position, horizon: Horizon, effort: Effort, lookups: Lookups
    ) -> None:
        self.position, self.horizon, self.effort, self.lookups = position, horizon, effort, lookups
        self.wins = horizon.payoffs.wins(max(len(horizon.sight.dora), 1), horizon.unturned)

    @cached_property
    def settings(self) -> Record:
        (table, seat), horizon, found = record_of(self.position), self.horizon, np.zeros(1, SETTING)
        sight, rules, setting = horizon.sight, horizon.payoffs.standing.rules, found[0]
        own, record, players = sight.seats[0], table["seats"][seat], len(sight.seats)
        is_poor = rules.riichi_needs_points and table["has_scores"] and record["score"] < STICK
        told = {
            "dora_kinds": sum(1 << kind for kind in set(sight.dora)),
            "values": own.values,
            "furiten": own.safe if own.in_riichi else own.river,
            "unseen_total": sight.unseen.sum(),
            "upgrade_depth": self.effort.upgrade_depth,
            "most_nodes": self.effort.most_nodes,
            "seat": EAST << own.wind,
            "round": EAST << own.round_wind,
            "may_chi": players == 4,
            "open_tanyao": rules.open_tanyao,
            "may_declare": own.in_riichi or not is_poor,
            "unseen": sight.unseen,
            "dora": np.bincount(sight.dora, minlength=KINDS),
            "drawn": horizon.drawn,
            "offered": horizon.offered[0],
            "from_left": 1 / (players - 1),
            "risks": horizon.relative_risks,
            "needed": NEEDED,
        }
        for name, value in told.items():
            setting[name] = value
        setting["safest"] = setting["risks"].argsort(1, kind="stable")
        shown = (table["face_up"] + record["held"])[RED:].tolist()
        for suit, five in enumerate(FIVES):
            left = max(reds_in_suit(rules.red_fives, suit) - shown[suit], 0)
            setting["red"][five] = min(left / max(sight.unseen[five], 1), 1)
        return found

    def _rows(self, options: Sequence[Option], missed: int) -> tuple[NDArray[np.int64], Counts]:
        dora, known, rows, held = self.settings["dora"][0].tolist(), {}, [], []
        for _, holding, tile in options:
            if id(holding) not in known:
                known[id(holding)] = holding.told(dora), counts(tuple(map(kind_of, holding.tiles)))
            told, left = map(list, known[id(holding)])
            told += [missed, -1]
            if tile is not None:
                left[kind_of(tile)] -= 1
                told[DROPPED] |= 1 << kind_of(tile)
                told[HAN] -= tile >= RED
                told[REDS] &= ~((tile >= RED) << kind_of(tile))
            rows.append(told)
            held.append(left)
        return np.array(rows, np.int64), np.array(held, np.uint8)

    def _grown(self, told: NDArray[np.int64], held: Counts) -> bool:
        return bool(
            directly(
                growth_kernel.grow,
                self.settings,
                told,
                held,
                self.lookups,
                *_room(self.effort.most_nodes),
            )
        )

    def _slacks(self, shanten: NDArray[np.int64], least: int, farthest: int) -> NDArray[np.int64]:
        upgrades = self.effort.upgrades
        if self.horizon.sight.seats[0].in_riichi:
            return np.where(shanten == 0, 0, -1)
        if farthest >= len(upgrades):
            return np.where(shanten == 0, 0, -1)
        slack = least + upgrades[max(farthest, min(least, len(upgrades) - 1))] - shanten
        return np.where(shanten < len(upgrades), slack.clip(-1), -1)

    def found(
        self, options: Sequence[Option], time: Timeline, against: int | None = None, missed: int = 0
    ) -> Found:
        """`against` is the shanten of the hand that these are weighed against, if it is not among
        them, so that both are valued alike. `missed` masks a winning tile that is let go."""
        (told, held), (work, graph) = self._rows(options, missed), _room(self.effort.most_nodes)
        self.settings[["draws", "calls_freely"]] = time.draws, time.draws <= LATE
        self.settings["wider"] = WIDER * min(time.draws / TIME_TO_WIDEN, 1)
        ahead, count = self.horizon.forecast(time), len(options)
        # With no slack nothing grows, and every hand is one that never wins.
        self._grown(told, held)
        shanten, accepted = (work.hands[name][:count].copy() for name in ("shanten", "accepted"))
        exposure = graph.nodes["exposure"][:count].mean(0)
        folds = solved(graph, ahead, count)[:, SILENT]
        least = int(shanten.min()) if against is None else min(int(shanten.min()), against - 1)
        slack = self._slacks(shanten, max(least, 0), max(least, against or 0))
        outlooks = np.repeat(folds[:, None], 3, 1)
        for told[:, SLACK] in (slack, slack.clip(-1, 0), np.where(shanten == 0, 0, -1)):
            is_searched = told[:, SLACK] >= 0
            if not is_searched.any():
                break
            if self._grown(told, held):
                tables = np.zeros(1, TABLE)
                tables["rules"] = record_of(self.position)[0]["rules"]
                directly(prizes_kernel.price, self.settings, tables, work.hands, graph, self.wins)
                outlooks = solved(graph, ahead, count)
                break
        ladder, typical = estimate.ladder_of(ahead, self.wins, exposure)
        gains, ways = estimate.gains(*estimate.reaches(self.settings, told, held), ladder)
        starts = typical + min(KEPT + self.horizon.ready.sum(), 1) * (folds - typical)
        if is_searched.any():
            merits = outlooks[:, :2, MERIT].max(1)
            best = np.where(is_searched, merits, -np.inf).argmax()
            ratio = (merits[best] - starts[best, MERIT]) / max(gains[best, MERIT], 1e-9)
            gains = gains * DOUBT * min(max(ratio, 0.3), 1.2)
        outlooks = np.where(is_searched[:, None, None], outlooks, (starts + gains)[:, None])
        lacking = [own == 0 and _lacks_yaku(graph, at) for at, own in enumerate(shanten.tolist())]
        return Found(outlooks, shanten.tolist(), accepted.tolist(), ways.tolist(), lacking)
