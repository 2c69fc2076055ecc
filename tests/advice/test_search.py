"""The search and its recurrence, against plain implementations and the exact solitaire values."""

import re
from itertools import product

import numpy as np
import pytest

from handtables import mahjong
from handtables.advice import weighing
from handtables.advice.opponents.measures import ENDINGS, FORCED_DISCARD, SELF_DRAW
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.outlook import MERIT, POINTS, SILENT, WIN, WITH_IPPATSU
from handtables.advice.search import recurrence_kernel
from handtables.advice.search.graph import RIICHI_ROWS, room_for
from handtables.advice.search.hands import SEARCHED
from handtables.mahjong.models import model_in
from handtables.tiles.hand import counts, mpsz, read_kinds
from tests.advice.oracle import plain_outlooks
from tests.advice.weighing import begun, model_with, samples

# Of each lane: merit, rank, points, win, won, deal-in, folds and tenpai.
TOLERANCES = np.array([0.5, 1e-4, 0.5, 1e-4, 0.5, 1e-4, 1e-4, 1e-4])


@pytest.mark.parametrize(
    ("hand", "told"),
    [
        ("234m567p3478s11s1z9s", {"across": "1z 9m 2p_ 7z 6z 8m 4s*", "wall": 14, "turn": 14}),
        ("23m55p46s9s55z12z [789p]", {"turn": 15, "scores": [31000, 22000, 28000, 19000]}),
    ],
)
def test_every_figure_is_that_of_a_plain_recurrence(hand, told, monkeypatch):
    def directly(kernel, *arguments):
        answer = original(kernel, *arguments)
        if kernel is recurrence_kernel.solve:
            decisions, graph, solved = arguments
            for root, wanted in plain_outlooks(graph, decisions[0]).items():
                assert (abs(solved.reshape(-1, 3, 8)[root] - wanted) < TOLERANCES).all()
            sizes.append((graph.sizes["nodes"][0], graph.sizes["typical"][0] > 0))
        return answer

    original, sizes = weighing.directly, []
    monkeypatch.setattr(weighing, "directly", directly)
    mahjong.advise(mahjong.position(hand, indicators="3z", **told))
    assert [has_blends for _, has_blends in sizes] == [True, False]
    assert sizes[1][0] > 50


def alone(decision, draws):
    """With no opponents, and the draws of the released expected score."""
    decision["forecast"] = np.zeros(1, decision.dtype["forecast"])[0]
    decision["forecast"]["steps"] = draws + 1
    decision["forecast"]["draws"][:draws] = 1 / (123 - np.arange(draws))
    decision["threats"]["drawn"] = 1


@pytest.mark.parametrize(
    ("tiles", "melds"), [("46s55p", "(2222m) (9999p) (3333z)"), ("35m77p", "[555z] [123s] [789s]")]
)
@pytest.mark.parametrize("draws", [1, 5])
def test_with_no_opponents_the_recurrence_gives_the_released_values(tiles, melds, draws):
    """On the released search's own hands in play: the given one, and those ready after one draw."""
    start, laid = (
        read_kinds(tiles),
        counts(read_kinds(melds.translate(dict.fromkeys(b"[]()", " ")))),
    )
    swaps = {
        tuple(sorted((*start[:at], *start[at + 1 :], kind)))
        for at, kind in product(range(4), range(34))
    }
    possible = (hand for hand in swaps if max(np.add(counts(hand), laid)) <= 4)
    hands = [start, *sorted(h for h in possible if h != start and mahjong.shanten(mpsz(h)) == 0)]
    (graph, _), edges, turns, choices = room_for(0), [], [], []

    def paid(held, kind, riichi):
        told = {"tsumo": True, "riichi": riichi, "rules": "wrc"}
        points = mahjong.score(f"{mpsz(held)} {melds}", mpsz([kind]), **told).points
        return np.array([points, 0, points, 0, 0, 0, 0, 0])

    for number, held in enumerate(hands):
        first, waits = len(edges), 0
        for kind, live in enumerate(4 - np.add(counts(held), laid)):
            full, target = tuple(sorted((*held, kind))), len(edges) + 1
            edges.append((target, live, -1))
            if live and mahjong.shanten(mpsz(full)) < 0:
                graph.targets.reshape(-1, 2, 8)[target], waits = (
                    paid(full, kind, False),
                    waits + live,
                )
                graph.riichis.reshape(-1, RIICHI_ROWS, 8)[number, [0, 2]] += live * paid(
                    full, kind, "(" in melds
                )
                continue
            left = {hands.index(h) for at in range(5) if (h := full[:at] + full[at + 1 :]) in hands}
            turns.append((target, len(choices), len(choices) + len(left), 0))
            choices += [(node, 34) for node in left]
        riichi = number if "(" in melds else -1
        graph.nodes[number] = (
            first,
            len(edges),
            len(edges),
            0,
            (0, 0, 0),
            waits,
            0,
            riichi,
            True,
            False,
        )
    graph.edges[: len(edges)], graph.turns[: len(turns)] = edges, turns
    graph.choices[: len(choices)], graph.sizes[["nodes", "turns", "roots"]] = (
        choices,
        (len(hands), len(turns), 1),
    )
    decisions, solved = weighing.Scales().decisions, np.zeros((3, 8), np.float32)
    alone(decisions[0], draws)
    recurrence_kernel.solve(decisions, graph, solved.ravel())
    best = solved[[SILENT, WITH_IPPATSU]].max(0)
    wanted = mahjong.expected_scores(f"{tiles} {melds}", turns=draws, rules="wrc")["score"][0]
    assert best[POINTS] == best[MERIT] == pytest.approx(wanted, rel=1e-5)


def test_with_no_opponents_a_grown_graph_gives_what_counting_gives():
    """With two draws, 1-shanten must draw a tile that makes it ready, and then one that wins."""
    hand, melds, wanted = read_kinds("2357m1p99s"), "[555z] [789s]", np.zeros(2)
    live = 4 - np.array(counts(hand + read_kinds("555z789s")))

    def wins(held, left):
        for kind in np.flatnonzero(left):
            if mahjong.shanten(full := mpsz([*held, kind])) < 0:
                points = mahjong.score(
                    f"{full} {melds}", mpsz([kind]), tsumo=True, rules="wrc"
                ).points
                yield left[kind] / 122 * np.array([points, 1])

    for kind in np.flatnonzero(live):
        full, left = [*hand, kind], live - (np.arange(34) == kind)
        after = (sum(wins(full[:at] + full[at + 1 :], left), np.zeros(2)) for at in range(8))
        wanted += live[kind] / 123 * max(after, key=lambda figures: figures[0])
    position = mahjong.position(f"{mpsz(hand)} {melds}", rules="wrc")
    weigher = begun(position, model=model_with(narrow_choice=0))
    alone(weigher.decision, 2)
    weigher.decision["options"]["hand"]["role"] = SEARCHED
    assert weigher.grow()
    weigher.search()
    assert wanted[1] > 0
    assert weigher.solved[[POINTS, WIN]] == pytest.approx(wanted, rel=1e-5)


def test_seats_in_riichi_win_from_each_other_at_the_rate_of_forced_discards():
    rivers = {"right": "9s 1p 2z 3m*", "across": "1z 9m 2p 4s*", "left": "1m 6z 8p 7s*"}
    ends = begun(mahjong.position("1357m2446p34489s2z", seat="E", **rivers)).decision["forecast"][
        "ends"
    ]
    # Each of the three draws once in its fifth turn, and sees two discards of the others.
    rates = model_in(None).measured[4][ENDINGS][RIICHI_STATE, :, 4]
    wanted = 1 - np.exp(-3 * (rates[SELF_DRAW] + 2 * rates[FORCED_DISCARD]))
    assert ends[0, 0, 0] == pytest.approx(wanted)


def searched(hand, tile, **told):
    rows = mahjong.advise(mahjong.position(hand, **{"indicators": "3z"} | told))
    return rows.filter(action="discard", tile=tile).row(0, named=True)


def test_a_searched_win_is_paid_its_dora():
    """The hand has one yaku and 30 fu, so two more han pay 3,900 for 1,000, or 4,000 for 1,100.

    A few of its wins are on the last tile, and have a han more.
    """
    plain, rich = (
        searched("123m456p22s78s1z [555z]", "1z", indicators=tile, wall=20) for tile in ("3z", "1s")
    )
    assert 1000 <= plain["score"] <= 1150 and 3900 <= rich["score"] <= 4200


def test_a_hand_with_a_yaku_calls_its_way_to_ready():
    """With no draw left, only a call can make it ready for the payment."""
    calling, stuck = (
        mahjong.advise(mahjong.position(hand, wall=3))["value"].item()
        for hand in ("123m9977p78s1z [555z]", "123m19p47s123z [555z]")
    )
    assert calling > stuck + 100


def test_an_estimate_that_is_below_a_searched_one_stays_below_it():
    compared = 0
    for sample in samples(2)[::5]:
        weigher = weighing.scales()
        weigher.begin(sample.position, sample.legal, model_in(None), "normal", sample.lookups)
        weigher.value(0)
        options = weigher.decision["options"][: weigher.decision["groups"][0]["end"]]
        options = options[options["hand"]["shanten"] > 0]
        is_searched, merits = options["hand"]["role"] == SEARCHED, options["outlooks"][:, MERIT]
        if is_searched.any():
            best = options[is_searched][merits[is_searched].argmax()]
            below = ~is_searched & (options["estimate"][:, MERIT] < best["estimate"][MERIT])
            never = weigher.decision["never"][MERIT]
            assert (merits[below] <= max(best["outlooks"][MERIT], never) + 1).all()
            compared += below.sum()
    assert compared > 100


@pytest.mark.parametrize("effort", ["quick", "normal"])
def test_renaming_the_suits_moves_no_value(effort):
    def values(position, suits):
        renamed = str.maketrans("mps", suits)
        told = {
            name: re.sub(r"(?<=\d)[mps]", lambda suit: suit[0].translate(renamed), value)
            if isinstance(value, str)
            else value
            for name, value in position.arguments().items()
        }
        rows = mahjong.advise(mahjong.position(**told), effort, notes=False).fill_null("")
        back = str.maketrans(suits, "mps")
        named = rows["action", "tile", "consumed", "value"].rows()
        return {
            (action, (tile + used).translate(back)): value for action, tile, used, value in named
        }

    for number, sample in enumerate(samples(2)[::12]):
        suits = ["msp", "pms", "psm", "smp", "spm"][number % 5]
        wanted = pytest.approx(values(sample.position, "mps"), abs=0.05)
        assert values(sample.position, suits) == wanted, (sample.position, suits)
