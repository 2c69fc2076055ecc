"""The advice's recurrence as its docstring states it: one hand, step and table at a time."""

from functools import cache

import numpy as np

from handtables.advice.outlook import DEAL_IN, FOLDS, MERIT, USUAL
from handtables.advice.search.graph import RIICHI_ROWS


def plain_outlooks(graph, decision):
    """For each root: silent, in riichi, and declaring."""
    forecast = decision["forecast"]
    steps, luck = forecast["steps"], forecast["luck"].astype(float)
    draws, claims, threats, ends, lasting, kept, stick = (
        forecast[name].astype(float)
        for name in ("draws", "claims", "new_riichi", "ends", "lasting", "kept", "stick")
    )
    shapes = {"ended": (2, 2), "harms": (2, 35), "thrown": (2, 4), "exposed": (2,)}
    ended, harms, thrown, exposed = (
        forecast[name].astype(float).reshape(-1, *shape, 8) for name, shape in shapes.items()
    )
    drawn, places = forecast["exhausted"].reshape(3, 2, 8), graph.targets.reshape(-1, 2, 8)
    meetings = {turn["target"]: turn for turn in graph.turns[: graph.sizes["turns"][0]]}

    def best(*outlooks):
        return max(outlooks, key=lambda own: own[MERIT])

    def throw(outlook, harm):
        return (1 - harm[DEAL_IN]) * outlook + harm

    def others_first(k, stance, table, going_on):
        further = 1 if table else threats[k, stance]
        mixed = (1 - further) * going_on(0) + further * going_on(1)
        return ended[k, stance, table] + (1 - ends[k, stance, table]) * mixed

    @cache
    def safely(k, table):
        return (
            drawn[0, table]
            if k == steps
            else others_first(k, 0, table, lambda own: safely(k + 1, own))
        )

    def exposure(node, k, table):
        own, factor = graph.nodes["exposure"][node, [table, USUAL]]
        risked = lasting[k] * (kept[k, table] * own + forecast["usual"][k, table] * factor)
        return risked * (throw(safely(k + 1, table), exposed[k, table]) - safely(k + 1, table))

    @cache
    def later_riichi(node, k):
        if k == steps:
            return 0
        mixed = threats[k, 0] * exposure(node, k, 1) + (1 - threats[k, 0]) * later_riichi(
            node, k + 1
        )
        return (1 - ends[k, 0, 0]) * mixed

    def fold(node, k, table):
        added = exposure(node, k, 0) + (
            exposure(node, k, 1) if table else later_riichi(node, k + 1)
        )
        return safely(k + 1, table) + np.eye(8)[FOLDS] + added

    def offered(place, k, table):
        if place not in meetings:
            return places[place, table].astype(float)
        choices = graph.choices[meetings[place]["first"] : meetings[place]["end"]].tolist()
        return best(
            *(throw(value(node, k + 1, table), harms[k, table, kind]) for node, kind in choices)
        )

    @cache
    def surviving(node, k, table):
        first, middle, end = graph.nodes[["first", "claims", "end"]][node].tolist()
        pushed = (throw(value(node, k + 1, table), harm) for harm in thrown[k, table, :3])
        found = sum(best(own, fold(node, k, table)) for own in pushed) / 3
        for edges, chance, is_lucky in (
            (graph.edges[first:middle], draws[k], luck[k, 0]),
            (
                graph.edges[middle:end],
                claims[k, 0, table] * luck[k, 1] * graph.nodes["is_ready"][node],
                True,
            ),
            (graph.edges[middle:end], claims[k, 0, table] * (1 - luck[k, 1]), False),
        ):
            gains = (
                n
                * (best(found, offered(place + 2 * bool(is_lucky and kind >= 0), k, table)) - found)
                for place, n, kind in edges.tolist()
            )
            found = found + chance * sum(gains)
        return found

    @cache
    def riichi(node, k, table, is_new):
        if k == steps:
            return drawn[2, table]
        own = graph.nodes[node]
        wins = graph.riichis.reshape(-1, RIICHI_ROWS, 8)[own["riichi"], 2 * is_new :]
        tsumo, ron = wins[:2] + luck[k, :, None] * (wins[4:6] - wins[:2])

        def going_on(at):
            missed = throw(riichi(node, k + 1, at, False), thrown[k, at, 3])
            drawn_wins, rons = tsumo + at * own["tsumo"] * stick, ron + at * own["ron"] * stick
            after_draw = draws[k] * drawn_wins + (1 - draws[k] * own["tsumo"]) * missed
            return claims[k, 1, at] * rons + (1 - claims[k, 1, at] * own["ron"]) * after_draw

        return others_first(k, 1, table, going_on)

    def silent(node, k, table):
        return others_first(k, 0, table, lambda own: surviving(node, k, own))

    @cache
    def value(node, k, table):
        if k == steps:
            return drawn[int(graph.nodes["is_ready"][node]), table]
        if graph.nodes["is_blend"][node]:
            parts = graph.edges[graph.nodes["first"][node] : graph.nodes["end"][node]].tolist()
            return sum(weight * value(part, k, table) for part, weight, _ in parts)
        may_declare = graph.nodes["riichi"][node] >= 0 and k < steps - 1
        return best(silent(node, k, table), *[riichi(node, k, table, True)] if may_declare else [])

    def holds(node):
        if graph.nodes["riichi"][node] < 0:
            return [(value if graph.nodes["is_blend"][node] else silent)(node, 0, 0)] * 3
        return [silent(node, 0, 0), *(riichi(node, 0, 0, is_new) for is_new in (False, True))]

    roots = np.flatnonzero(graph.nodes["first_step"][: graph.sizes["roots"][0]] == 0).tolist()
    return {root: holds(root) for root in roots}
