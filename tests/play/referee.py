"""Self-play on riichienv, with a `Seat` beside each of its players."""

import json
from random import Random

from riichienv import GameRule, RiichiEnv

from generators.selfplay import MODES, choose
from handtables import play
from handtables.play.arena.referee import gist
from handtables.play.bot import ASIDES

REFEREES = {"tenhou": GameRule.default_tenhou, "mahjong_soul": GameRule.default_mjsoul}


def steps(seed, players, rules="tenhou"):
    """Each seat after each move, with the actions that the referee allows it there."""
    random = Random(seed)
    env = RiichiEnv(game_mode=MODES[players], seed=random.getrandbits(62), rule=REFEREES[rules]())
    seats, views = [play.Seat(number, rules) for number in range(players)], env.reset()
    while not env.done():
        for number, view in views.items():
            events = list(map(json.loads, view.new_events()))
            moves = [event for event in events if event["type"] not in ASIDES]
            for event in events:
                seats[number].see(event)
                if event["type"] not in ASIDES and event is not moves[-1]:
                    yield seats[number], set()
            yield seats[number], {gist(json.loads(a.to_mjai())) for a in view.legal_actions()}
        views = env.step({seat: choose(views[seat], players, random) for seat in sorted(views)})
