"""Small inputs that together enter every kernel. A new kernel needs a line in CALLS."""

import json
from itertools import islice

import numpy as np
import polars as pl

from handtables import mahjong, play, poker
from handtables.advice.opponents.danger import view_of
from handtables.advice.opponents.wait_weights import SAMPLE, chances_and_slopes
from handtables.advice.opponents.waits import SIGN_COUNT
from handtables.advice.ready_hands import ReadyHands
from handtables.cards.holdem import matchups
from handtables.cards.streets import strength
from handtables.cards.streets.numbering import indexer
from handtables.cards.streets.strength_kernel import Group, add_up
from handtables.cards.three_way import equilibrium
from handtables.cards.three_way.counting import Counter
from handtables.logs.measuring import Tally
from handtables.mahjong.models import model_in
from handtables.store.folder import folder_path
from handtables.tiles.hand import counts, read_kinds
from handtables.tiles.tablebase.blocks import keys
from handtables.tiles.tablebase.solver import Solver
from tests.advice.weighing import settled
from tests.cards.oracle import CARDS
from tests.commands import run_here
from tests.logs import games

DRAWING = ["123m456p789s1122z", "19m19p19s1234567z", "1133m2288p99s115z", "45m11p [555z]"]
DISCARDING = ["258m12305p567789s", "11112222333344m", "1199m1199p1199s12z"]
BAD = ["11111m", "12x"]
WINS = {
    "hand": ["234067m345p33678s", "111m999p11s [555z] (2222z)", "1m"],
    "win": ["8s", "1s", "1m"],
}
AGAINST_RIICHI = mahjong.position(DRAWING[0], across="1z 9m 2p_ 4s*")
DEALS = ["As Ks Qs Js 9d", "2c 2d 7h 7s Td", "As As"]


def rows(hands, dtype):
    return np.array([counts(read_kinds(hand)) for hand in hands], dtype)


def command(line, *more):
    done = run_here([*line.split(), *map(str, more)])
    assert done.returncode == 0, done.stderr
    return done.stdout


def last_turns(players, tiles):
    solver, own = Solver(players, tiles), keys(players, tiles)
    return [(solver.later.copy(), solver.steps(own, 10**5)) for _ in islice(solver.turns(), 3)]


def replayed(events):
    """Without the name of the temporary file."""
    tables = games.read("\n".join(map(json.dumps, events)))
    return tables | {"games": tables["games"].drop("source")}


def advised(*hands):
    """Roughly, since compiled code keeps more digits between some steps."""
    found = (mahjong.advise(mahjong.position(hand, turn=16), "quick") for hand in hands)
    return [own.select("action", "tile", pl.col("value") // 50).rows()[:2] for own in found]


def ready_hands():
    values = ReadyHands(model_in(None), 4).values(True, "riichi", 16)
    return [value.riichi[0] // 500 for _, value in islice(values, 3)]


def tallied(events):
    tally = Tally(4, folder_path(None))
    [game] = settled([events])
    # A folder's games have these from its table of wins.
    game.round.wins[0].points, game.round.wins[0].tile = 32_000, 0
    tally.add([game])
    return tally.tallies["discards"], tally.tallies["ready"].round(3)


def slopes_of_a_riichi():
    samples = np.zeros(1, SAMPLE)
    samples["seat"], samples["unseen"] = view_of(AGAINST_RIICHI)["seats"][:, 2], 3
    both = chances_and_slopes(samples, np.ones(SIGN_COUNT), np.zeros(SIGN_COUNT, np.int64))
    return [part.round(6) for part in both]


def followed(events):
    seat = play.Seat(2)
    return [(seat.see(event), seat.legal, repr(seat.position)) for event in events]


def wins_on_two_boards():
    """The stage that calls it has no small input."""
    scores, wins = np.array([[3, 0, 7], [2, 2, 1]], np.int16), np.zeros((3, 3), np.int16)
    matchups._compare(scores, scores, wins)
    return wins


def on_one_board():
    """A river's hands alone, since the streets have no small table."""
    index, river = poker.hand_index("AsKs 2s3s4s5s9d"), np.zeros(indexer().count(7), np.int16)
    strength.sweep_rivers(range(index, index + 1), river)
    turn, sums = np.array([poker.hand_index("AsKs 2s3s4s5s")]), np.zeros((1, 2))
    group = Group(0x8888, np.array([[51, 47]]), 1 << np.arange(52), np.empty(52, np.int64))
    add_up(indexer().numbering, group, river, np.empty(0), sums)
    return strength.histograms(6, turn, river, 4), strength.rivers_of(6, turn, 99)[::999], sums


def three_all_in():
    rows = np.array([[0, 0, 1]])
    counts = Counter(["AA", "KK"]).counts(rows)
    return counts, equilibrium._Sum(equilibrium.showdowns_of(rows, counts)).over(np.ones(2))


# Each gets a folder with the tablebase of small hands.
CALLS = {
    "shanten of one": lambda _: mahjong.shanten(DRAWING[0]),
    "shanten of text": lambda _: mahjong.shanten(DRAWING + DISCARDING + BAD, on_error="mark"),
    "shanten of bytes": lambda _: mahjong.shanten(rows(DISCARDING, np.uint8)),
    "shanten of words": lambda _: mahjong.shanten(rows(DISCARDING, np.int64)),
    "accepted": lambda _: mahjong.accepted(DRAWING + BAD, on_error="mark"),
    "discards": lambda _: mahjong.discards(DISCARDING, seen="5z"),
    "analyze": lambda _: mahjong.analyze(DRAWING + DISCARDING + BAD, seen="6z", keep_red=True),
    "scores": lambda _: mahjong.scores(WINS | {"tsumo": [True] * 3, "indicators": ["2s"] * 3}),
    "win chances": lambda _: mahjong.win_chances("258m1239p567789s1z", turns=4),
    "discard": lambda _: command("discard 3466m340p3345677s --dora 3s --upgrades 0 --format json"),
    "an upgrade": lambda _: mahjong.expected_scores("35m77p [555z] [123s] [789s]", turns=3),
    "tablebase solver": lambda _: last_turns(4, 4),
    "tablebase keys": lambda tables: mahjong.tablebase_chances("13m55p1z", tables=tables),
    "findings": lambda tables: command("tablebase findings --tiles 1 --deals 2 --tables", tables),
    "poker text": lambda _: poker.analyze([*DEALS, "Ah Kh Qh Jh Th 2c 2d"]),
    "poker ids": lambda _: poker.rank(np.array([[0, 5, 10, 15, 51], [3, 7, 11, 15, 19]], np.uint8)),
    "hold'em": lambda _: wins_on_two_boards(),
    "ranges": lambda _: poker.range_equity(["AKs", "QQ:0.5,AK", "9d9c,AsKs"], "Td7s8d2d", "", True),
    "three-way": lambda _: three_all_in(),
    "omaha": lambda _: poker.equity(
        ["2c2d2h2s", "3c3d3h4s"], dead="".join(CARDS[20:]), game="omaha"
    ),
    "next card": lambda _: poker.next_cards(["AKs", "QQ"], "Td7s8d2d"),
    "streets": lambda _: on_one_board(),
    "video poker": lambda _: poker.best_holds(DEALS, "jacks_or_better_9_6", ["As Ks", "", ""]),
    "advice": lambda _: advised("35m77p2s [555z] [123s] [789s]", "123m77p [555z] [123s] [789s]"),
    "danger": lambda _: mahjong.danger(AGAINST_RIICHI)["deal_in"].round(6).to_list(),
    "ready hands": lambda _: ready_hands(),
    "tallies": lambda _: tallied(games.SCRIPTED),
    "weights of waits": lambda _: slopes_of_a_riichi(),
    "a seat": lambda _: followed(games.SCRIPTED),
    "a log": lambda _: replayed(games.SCRIPTED),
}


def comparable(answer):
    if isinstance(answer, pl.DataFrame):
        return answer.to_dicts()
    if isinstance(answer, dict):
        return {name: comparable(part) for name, part in answer.items()}
    if isinstance(answer, tuple | list):
        return list(map(comparable, answer))
    return answer.tolist() if isinstance(answer, np.ndarray) else answer
