"""Whole games on the referee, from starts and walls that lead to the rare endings."""

from random import Random
from typing import NamedTuple

from riichienv import ActionType, GameType, RiichiEnv

from generators.selfplay import choose
from tests.play.referee import REFEREES

MODES = {
    (4, 0): GameType.YON_TONPUSEN,
    (4, 1): GameType.YON_HANCHAN,
    (3, 0): GameType.SAN_TONPUSEN,
    (3, 1): GameType.SAN_HANCHAN,
}
EAGER = ("TSUMO", "RON", "KYUSHU_KYUHAI", "ANKAN", "RIICHI", "DISCARD", "PASS")

# The first tiles of each hand from the dealer's on, the first draws, and the replacement tiles.
WALLS = {
    "nine terminals": (["19m19p19s123z2468p"], "5s", ""),
    "eight terminals": (["19m19p19s12z24688p"], "5s", ""),
    "four winds": ([], "1111z", ""),
    "four dragons": ([], "5555z", ""),
    "three winds": ([], "1112z", ""),
    "four riichi": (
        ["123456789p11s55z", "123456789p22s66z", "123456789p33s77z", "123456789p44s11z"],
        "9999s",
        "",
    ),
    "a self-draw straight after riichi": (["123456789p11s55z"], "9s2345z", ""),
    "four kans": (["11114444p7777s1z", "2222s"], "23z", "5566z"),
    "four kans of one seat": (["11114444p7777s1z"], "1z", "11z23z"),
    "a riichi tile that two win on": (
        ["111999p999s1122z", "234678p234s67s55p", "234678p234s67s88p"],
        "8s",
        "",
    ),
    "a riichi tile that all win on": (
        ["111999p999s1122z", "234678p234s67s55p", "234678p234s67s88p", "234567p2346755s"],
        "8s",
        "",
    ),
}


class Played(NamedTuple):
    """`claims` and `may_abort` go by the number of events so far."""

    events: list
    claims: dict
    may_abort: set
    scores: list
    ranks: list


def _wall(players, name, random):
    spare = [tile for tile in range(136) if players == 4 or not 4 <= tile < 32]
    random.shuffle(spare)

    def taken(text):
        tiles, digits = [], []
        for letter in text:
            if letter.isdigit():
                digits.append(int(letter))
                continue
            for kind in (9 * "mpsz".index(letter) + digit - 1 for digit in digits):
                tiles.append(next(tile for tile in spare if tile // 4 == kind))
                spare.remove(tiles[-1])
            digits = []
        return tiles

    hands, draws, replacements = WALLS[name]
    hands = [taken(hand) for hand in (hands + [""] * players)[:players]]
    draws, replacements = taken(draws), taken(replacements)
    hands = [hand + [spare.pop() for _ in range(13 - len(hand))] for hand in hands]
    dealt = [tile for first in (0, 4, 8) for hand in hands for tile in hand[first : first + 4]]
    return dealt + [hand[12] for hand in hands] + draws + spare + replacements[::-1]


def _eager(view):
    def order(action):
        types = [getattr(ActionType, name) for name in EAGER]
        place = types.index(action.action_type) if action.action_type in types else len(types)
        return place, action.tile != view.drawn_tile

    return min(view.legal_actions(), key=order)


def played(players, last_wind, rules, seed, wall=None, **start):
    """`start` is for the referee's `reset`. On one of `WALLS`, all take the first round's bait."""
    random, claims, may_abort = Random(seed), {}, set()
    env = RiichiEnv(MODES[players, last_wind], seed=random.getrandbits(62), rule=REFEREES[rules]())
    views = env.reset(wall=wall and _wall(players, wall, random), **start)
    first_round = env.oya, env.honba
    while not env.done():
        wall = wall if (env.oya, env.honba) == first_round else None
        actions = {
            seat: _eager(view) if wall else choose(view, players, random)
            for seat, view in sorted(views.items())
        }
        if rons := sum(action.action_type == ActionType.RON for action in actions.values()):
            claims[len(env.mjai_log)] = rons
        offers = (action.action_type for view in views.values() for action in view.legal_actions())
        if ActionType.KYUSHU_KYUHAI in offers:
            may_abort.add(len(env.mjai_log))
        views = env.step(actions)
    return Played(env.mjai_log, claims, may_abort, list(env.scores()), list(env.ranks()))
