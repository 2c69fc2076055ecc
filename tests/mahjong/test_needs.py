"""What a seat needs, against a plain scoring of every win."""

from math import ceil
from random import Random

import pytest

from handtables import InputError, mahjong

HAND, SIDES = "123m456p23789s99m", {4: ["right", "across", "left"], 3: ["right", "left"]}
BEHIND = {"round": "S4", "scores": [36000, 16000, 23500, 24500]}


def bases(is_tsumo):
    """Of every han and fu that a hand can have, under Tenhou's rules."""
    cells = [(han, fu) for han in range(1, 5) for fu in range(30, 111, 10)]
    cells += [(han, 25) for han in range(3 if is_tsumo else 2, 5)]
    if is_tsumo:
        cells = [cell for cell in cells if cell != (1, 110)] + [(2, 20), (3, 20), (4, 20)]
    limits = [3000, 4000, 6000, *range(8000, 48001, 8000)]
    return sorted({min(fu * 2 ** (han + 2), 2000) for han, fu in cells}) + limits


def win(scores, seat, payer, base, counters):
    """The points and the new scores. The seats go from the dealer."""
    after, points, others = list(scores), 0, [n for n in range(len(scores)) if n != seat]
    for other in others if payer is None else [payer]:
        shares = (2 if 0 in (seat, other) else 1) if payer is None else 6 if seat == 0 else 4
        paid = ceil(base * shares / 100) * 100
        extra = 100 * counters * (1 if payer is None else len(others))
        points += paid
        after[other] -= paid + extra
        after[seat] += paid + extra
    return points, after


def place(scores, seat, dealer):
    order = sorted(range(len(scores)), key=lambda n: (-scores[n], (n + dealer) % len(scores)))
    return order.index(seat) + 1


@pytest.mark.parametrize("players", [4, 3])
def test_each_row_is_the_least_of_all_wins_that_take_the_place(players):
    random, rows = Random(players), 0
    for _ in range(150):
        seat, dealer, counters, sticks = (random.randrange(n) for n in (players, players, 4, 3))
        step = random.choice([100, 1000, 4000])
        scores = [30000 + step * random.randint(-7, 7) for _ in range(players)]
        told = {"round": f"S{dealer + 1}", "seat": "ESWN"[seat], "scores": scores}
        position = mahjong.position(
            "123p456p23789s99m", players=players, counters=counters, sticks=sticks, **told
        )
        wanted = []
        for rank in range(1, place(scores, seat, dealer)):
            for after, way in enumerate(["tsumo", *SIDES[players]]):
                payer, enough = (seat + after) % players if after else None, []
                for base in bases(not after):
                    points, new = win(scores, seat, payer, base, counters)
                    new[seat] += 1000 * sticks
                    enough += [points] * (place(new, seat, dealer) <= rank)
                wanted.append((rank, way, min(enough, default=None)))
        found = mahjong.needs(position)
        assert found["rank", "way", "points"].rows() == wanted, position
        for _, way, points, han, fu in found.filter(found["han"] < 5).rows():
            payer = None if way == "tsumo" else (seat + 1) % players
            assert win(scores, seat, payer, min(fu * 2 ** (han + 2), 2000), 0)[0] == points
        rows += len(wanted)
    assert rows > 300


def from_left(hand, **told):
    rows = mahjong.needs(mahjong.position(hand, round="S4", **told))
    return rows.filter(rank=3, way="left")["points"].item()


def test_a_riichi_stick_counts_unless_the_win_is_on_its_tile():
    """The dealer is far ahead, and third place is 2,500 away."""
    told = {"scores": [45000, 15000, 17500, 21500], "left": "1z 2z 9p 1s*"}
    assert from_left("123m456p56789s99m", offered="1s", **told) == 1600
    assert from_left(HAND, offered="1s", **told) == 2600


def test_where_no_win_will_do_the_row_is_null():
    told = {"scores": [90000, 1000, 4000, 5000], "rules": "ema"}
    rows = mahjong.needs(mahjong.position(HAND, **told)).filter(rank=1, way="across")
    assert rows.row(0) == (1, "across", None, None, None)


def test_the_commands_show_it_and_ask_for_scores(cli):
    words = HAND, "--round", "S4", "--scores", "36000,16000,23500,24500"
    for command in ("needs", "advise"):
        assert "3,900 (3 han 30 fu)" in cli(command, *words).stdout
    assert "han" not in cli("advise", *words[:2], "E1", *words[3:]).stdout.split("At turn")[1]
    assert "3,right,3900,3,30" in cli("needs", *words, "--format", "csv").stdout
    assert "is first" in cli("needs", *words, "--seat", "E").stdout
    assert "scores" in cli("needs", HAND, status=1).stderr
    assert mahjong.needs(mahjong.position(HAND, seat="E", **BEHIND)).is_empty()
    with pytest.raises(InputError, match="scores"):
        mahjong.needs(mahjong.position(HAND))
