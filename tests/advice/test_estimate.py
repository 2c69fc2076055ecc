"""The estimate of far hands, against counting and against the search."""

from itertools import combinations_with_replacement, product
from math import comb, prod

import numpy as np
import pytest

from handtables import mahjong
from handtables.advice.estimate import lessons, reach, training
from handtables.advice.estimate.network import FEATURES
from handtables.advice.outlook import POINTS
from handtables.mahjong.models import model_in
from handtables.tiles.hand import counts, read_kinds
from tests.advice.weighing import begun, samples

RUNS = [(k, k + 1, k + 2) for k in range(27) if k % 9 < 7]


def estimated(hand, **told):
    weigher = begun(mahjong.position(hand, **told))
    weigher.decision["threats"]["drawn"] = 1
    weigher.grow()
    weigher.estimate()
    return weigher


def test_the_reach_is_the_sum_over_every_complete_hand():
    hand = "246m55p9s7z [123s] [123p]"
    weigher, chance = estimated(hand, seen="33m5z"), model_in(None).parameters["copy_chance"]
    held, live = counts(read_kinds(hand.split()[0])), weigher.decision["in_view"]["unseen"]
    wanted = {reach.ANY: 0, reach.THREE_COLOURS: 0}
    melds = combinations_with_replacement([*RUNS, *((k,) * 3 for k in range(34))], 2)
    for (one, other), pair in product(melds, range(34)):
        tiles = [*one, *other, pair, pair]
        lacks = {kind: max(tiles.count(kind) - held[kind], 0) for kind in tiles}
        ways = prod(comb(live[kind], lack) * chance**lack for kind, lack in lacks.items())
        wanted[reach.ANY] += ways
        wanted[reach.THREE_COLOURS] += ways * ((0, 1, 2) in (one, other))
    sums = weigher.decision["reach"]["sums"].reshape(-1, 8)[:, reach.CLOSED]
    assert sums[[*wanted]] == pytest.approx([*wanted.values()], rel=1e-4)


def test_it_looks_ahead_to_the_ukeire_after_each_draw():
    seen = estimated("23m456p789s11z35s9p").features[0]
    # Eight tiles leave a closed wait of four, and four leave a two-sided one of eight.
    assert np.exp(seen["next_ukeire"]) - 1 == pytest.approx((8 * 4 + 4 * 8) / 12)


@pytest.fixture(scope="module")
def near():
    return lessons.joined(lessons.lessons_of(samples(2)[::3], model_in(None), lessons.STAGES[0]))


def loss(choices, taught):
    values = np.where(taught.is_used, taught.searched[..., 0], -np.inf)
    chosen = np.where(taught.is_used, choices, -np.inf).argmax(1)
    return (values.max(1) - values[np.arange(len(values)), chosen]).mean()


def test_on_new_games_it_is_near_the_search_and_chooses_better_than_ukeire(near):
    points, is_used = training.estimated(model_in(None).network, near)[..., 0], near.is_used > 0
    searched, seen = near.searched[is_used][:, 0], near.features.view(FEATURES)[..., 0]
    assert len(searched) > 1000
    assert abs(points[is_used] - searched).mean() < 0.25 * abs(searched - searched.mean()).mean()
    assert loss(points, near) < 0.4 * loss(seen["ukeire"] - 9 * seen["shanten"], near)


def test_the_kernel_gives_what_the_training_fitted():
    model = model_in(None)
    sample = next(
        s for s in samples(2) if s.position.drawn and mahjong.shanten(s.position.hand) == 2
    )
    [lesson] = lessons.lessons_of([sample], model, lessons.STAGES[0])
    weigher = begun(lessons.without_scores(sample.position))
    weigher.value(0)
    count = weigher.decision["option_count"]
    gains = (
        weigher.decision["options"]["estimate"][:count, POINTS] - weigher.decision["never"][POINTS]
    )
    for points in training.estimated(model.network, lesson)[lesson.is_used > 0][:, 0]:
        assert abs(gains - points).min() < 0.1


def test_a_fresh_network_learns_its_lessons(near):
    def error(steps):
        estimates = training.estimated(training.trained({}, near, steps), near)
        return abs(estimates - near.searched)[near.is_used > 0][:, 0].mean()

    assert error(600) < 0.25 * error(1)


def test_a_far_hand_is_worth_more_with_each_step_and_with_dora():
    def first(hand, **told):
        return mahjong.advise(mahjong.position(hand, turn=2, **told), "quick").row(0, named=True)

    # The honours are the same, since they make a hand safer and so worth more.
    hands = ("147m258p369s12346z", "345m258p346s12346z", "345m234p346s12346z", "345m234p345s12346z")
    rows = list(map(first, hands))
    assert [row["shanten"] for row in rows] == [6, 5, 3, 2]
    for name in ("value", "win"):
        assert [row[name] for row in rows] == sorted({row[name] for row in rows})
    assert 0.03 < rows[2]["win"] < 0.25
    assert first(hands[2], indicators="2m3m")["score"] > 1.4 * rows[2]["score"]


def test_a_note_names_only_an_aim_that_the_hand_is_near():
    def note(hand):
        return mahjong.advise(mahjong.position(hand, turn=3), "quick")["note"][0]

    assert "toward a flush" in note("124458p34z9s3m2z [789p]")
    assert "toward a value triplet" in note("2468m35p479s55z [789p]")
    assert "toward thirteen orphans" in note("159m19p159s123456z")
    assert "toward" not in note("3478m3489p3467s99m")
