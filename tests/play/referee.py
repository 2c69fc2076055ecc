"""Self-play on riichienv, with a `Seat` beside each of its players."""

import json
from random import Random

from riichienv import GameRule, RiichiEnv

from generators.selfplay import MODES, WINS, choose
from handtables import play
from handtables.game.mjai import gist
from handtables.play.bot import ASIDES
from handtables.tiles.rules import ORPHANS

REFEREES = {"tenhou": GameRule.default_tenhou, "mahjong_soul": GameRule.default_mjsoul}


def _steps(env, views, rules, chosen, is_over):
    seats = [play.Seat(number, rules) for number in range(env.num_players)]
    while not is_over():
        for number, view in views.items():
            events = list(map(json.loads, view.new_events()))
            moves = [event for event in events if event["type"] not in ASIDES]
            for event in events:
                seats[number].see(event)
                if event["type"] not in ASIDES and event is not moves[-1]:
                    yield seats[number], set()
            theirs = {gist(json.loads(a.to_mjai())) for a in view.legal_actions()}
            # It offers a closed kan to thirteen orphans before it tells of that kan.
            if theirs != {("hora", ""), ("none", "")} or seats[number].position.offered:
                yield seats[number], theirs
        views = env.step({seat: chosen(views[seat]) for seat in sorted(views)})


def steps(seed, players, rules="tenhou"):
    """Each seat after each move, with the actions that the referee allows it there."""
    random = Random(seed)
    env = RiichiEnv(game_mode=MODES[players], seed=random.getrandbits(62), rule=REFEREES[rules]())
    return _steps(env, env.reset(), rules, lambda view: choose(view, players, random), env.done)


def _stacked_wall(random, players):
    """Each seat is dealt and draws mostly from a few neighbouring kinds, or the orphans."""
    tiles = [tile for tile in range(136) if players == 4 or not 4 <= tile < 32]
    firsts = (random.randrange(0 if players == 4 else 9, 29) for _ in range(players))
    liked = [
        ORPHANS if random.random() < 0.15 else range(first, first + random.randint(4, 7))
        for first in firsts
    ]
    seats = [seat for _ in range(3) for seat in range(players) for _ in range(4)]
    seats += [turn % players for turn in range(len(tiles) - len(seats))]
    wall = []
    for seat in seats:
        [tile] = random.choices(tiles, [60 if tile // 4 in liked[seat] else 1 for tile in tiles])
        tiles.remove(tile)
        wall.append(tile)
    return wall


def stacked_steps(seed, players, rules="tenhou"):
    """As `steps`, for one round that is rich in kans, many-sided waits and wins that are let go."""
    random = Random(seed)
    env = RiichiEnv(game_mode=MODES[players], seed=seed, rule=REFEREES[rules]())
    views = env.reset(wall=_stacked_wall(random, players))

    def chosen(view):
        for _ in range(20):
            if (action := choose(view, players, random)).action_type not in WINS:
                break
        return action

    def is_over():
        return env.done() or (env.oya, env.honba) != (0, 0)

    return _steps(env, views, rules, chosen, is_over)
