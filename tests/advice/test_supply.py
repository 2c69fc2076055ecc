"""How readily each tile comes to the seat: the measures, and how the model reads them."""

from collections import Counter

import polars as pl
import pytest

from handtables import mahjong
from handtables.advice.opponents.measures import AS_OF_NOW, DRAWS_BY_HELD, OFFERS_BY_COPIES
from handtables.advice.opponents.tallies import TOTAL, WEIGHT
from handtables.advice.opponents.view import QUIET_STATE
from handtables.logs.measuring import Tally
from handtables.store.folder import folder_path
from handtables.tiles.encoding import BY_NAME
from tests.advice.weighing import begun, self_play, settled
from tests.logs.oracle import KINDS, Round, named, plain
from tests.mahjong.test_danger import games
from tools.calibrate_waits import calibration, kind_of_wait

RIVERS = {
    "river": "1m 9m 1p 9p 1s 2z 8m",
    "right": "9s 1m 4z 8p 2s 7m 3p",
    "across": "9m 4z 1p 8s 2m 6s 7p",
    "left": "2z 9p 1s 2p 8m 3s 4m",
    "seat": "E",
    "indicators": "2z",
}


def supply(hand, **told):
    """Each tile's weight as a draw, and as a discard."""
    threats = begun(mahjong.position(hand, **told)).decision["threats"]
    rows = threats["drawn"], threats["offered"][AS_OF_NOW, QUIET_STATE, 0]
    return [{name: row[BY_NAME[name]] for name in KINDS} for row in rows]


@pytest.mark.parametrize("hand", ["345m456p3478s1166z", "345m3478s1166z [456p]"])
def test_with_no_rivers_every_unseen_tile_is_as_likely_a_draw(hand):
    drawn, _ = supply(hand, turn=9)
    assert list(drawn.values()) == pytest.approx([1] * 34, abs=0.02 * ("[" in hand) + 1e-9)


def test_two_copies_on_the_table_say_more_than_two_in_the_hand():
    """Nobody keeps a guest wind that is twice out. One that nobody has thrown may be a pair."""
    drawn, offered = supply("345m456p3478s1166z", **RIVERS)
    assert drawn["4z"] > 1.2 * drawn["1z"] > 1.2 * drawn["5m"]
    assert offered["4z"] > 1.2 * offered["1z"]


def test_a_dora_is_kept():
    drawn, offered = supply("345m456p3478s5566z", **RIVERS | {"indicators": "7z"})
    assert drawn["5z"] < 0.95 * drawn["6z"] and offered["5z"] < 0.7 * offered["6z"]


def plain_tallies(events):
    """Of honours: in the wall, by period and held copies; discarded, by held and face-up ones."""
    walled, offered, starts = Counter(), Counter(), []
    for number, event in enumerate(events):
        starts += [number] * (event["type"] == "start_kyoku")
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        played, counted = Round(events[start:end]), {}
        for event in played.events:
            if event["type"] == "dahai":
                seat, tile = played.seats[event["actor"]], plain(named(event["pai"]))
                seen = Counter(played.in_sight(seat)[1])
                hidden = Counter(
                    plain(t) for s in played.seats if s is not seat for t in s.concealed
                )
                unseen, period = 136 - seen.total(), min(len(seat.river) // 6, 2)
                for kind in KINDS[27:]:
                    in_wall, held = 4 - seen[kind] - hidden[kind], seat.concealed.count(kind)
                    walled[period, held] += in_wall / (unseen - hidden.total())
                is_quiet = not any(each.in_riichi for each in played.seats)
                for other, (then, held) in counted.items() if is_quiet and "z" in tile else ():
                    watcher = played.seats[other]
                    if watcher is not seat and tile not in {*watcher.river, *watcher.passed}:
                        offered[min(held[tile], 2), min(then[tile] - held[tile], 2)] += 1
                counted[event["actor"]] = seen, Counter(seat.concealed)
            if "actor" in event:
                played.apply(event)
    return walled, offered


def test_the_tallies_are_those_of_a_plain_replay():
    events, tally = games(4, 2)[0], Tally(4, folder_path(None))
    [game] = settled([events])
    for played in game.rounds:
        played.wins = []  # only an import scores them
    tally.add([game])
    walled, offered = plain_tallies(list(events))
    draws = tally.tallies[0][DRAWS_BY_HELD.name][..., -1, :].sum((1, 2))
    offers = tally.tallies[0][OFFERS_BY_COPIES.name][0, AS_OF_NOW, ..., -1, :].sum((0, 1))
    assert len(walled) > 6 and offered.total() > 100 and (draws[0, :3, WEIGHT] > 0).all()
    for (period, held), total in walled.items():
        assert draws[period, min(held, 3), TOTAL] == pytest.approx(total)
    assert {cell: offers[cell][TOTAL] for cell in offered} == offered


@pytest.mark.parametrize(
    ("held", "pairs", "accepted", "kind"),
    [
        ([9, 27], [9, 27], [9, 27], "an honour pair"),
        ([27], [], [27], "a single honour"),
        ([1, 2], [], [0, 3], "two sides"),
        ([8, 13], [8, 13], [8, 13], "a terminal"),
        ([7, 8], [], [6], "a middle tile"),
    ],
)
def test_a_wait_has_the_kind_that_a_player_would_name(held, pairs, accepted, kind):
    masks = (sum(1 << tile for tile in tiles) for tiles in (held, pairs, accepted))
    assert kind_of_wait(*masks) == kind


@pytest.mark.slow
def test_on_new_games_no_kind_of_wait_looks_better_or_worse_than_it_is():
    """Within three standard errors and a twentieth."""
    rows = calibration(self_play(100), 2).filter(pl.col("hands") > 150)
    gap = (pl.col("predicted") - pl.col("happened")).abs()
    kinds = rows.filter(pl.col("hand").is_in(["an honour pair", "two sides", "a middle tile"]))
    assert len(kinds) == 12 and rows["hand"].n_unique() >= 9
    assert rows.filter(gap > 3 * pl.col("error") + pl.col("predicted") / 20).rows() == []
