"""A warm request to the app beside the function that it calls, on one open connection."""

import json
from collections.abc import Iterator
from functools import partial
from http.client import HTTPConnection
from statistics import median

import numpy as np

from benchmarks.timing import Ratio, seconds
from handtables import mahjong, poker
from handtables.cards.decks import CARD_NAMES
from handtables.cards.video.shipped import SHIPPED
from handtables.tiles.hand import mpsz
from tests.served import served

CASES = 200


def _at(function):
    return lambda **given: function(mahjong.position(**given))


def measure() -> Iterator[Ratio]:
    random = np.random.default_rng(1)
    hands = [
        {"hand": mpsz(sorted((random.permutation(136)[:14] // 4).tolist()))} for _ in range(CASES)
    ]
    last = [own | {"round": "S4", "scores": [31000, 22000, 27000, 20000]} for own in hands]
    decks = ["".join(CARD_NAMES[card] for card in random.permutation(52)) for _ in range(CASES)]
    pays = {line: int(pay) for line, pay in SHIPPED["jacks_or_better_9_6"][1].items()}
    won = {"hand": "234m567p34588s678s", "win": "3s"}
    questions = {
        "advise": (_at(mahjong.advise), hands),
        "danger": (_at(mahjong.danger), hands),
        "needs": (_at(mahjong.needs), last),
        "score": (
            mahjong.score,
            [won | {"counters": n % 20, "sticks": n // 20} for n in range(CASES)],
        ),
        "equity": (
            poker.equity,
            [{"hands": [own[:4], own[4:8]], "board": own[8:14]} for own in decks],
        ),
        "range_equity": (
            poker.range_equity,
            [{"ranges": ["15%", "40%"], "board": own[:6]} for own in decks],
        ),
        "paytable": (
            poker.analyze_paytable,
            [{"pays": pays | {"royal_flush": 801 + n}} for n in range(40)],
        ),
    }
    with served() as app:
        connection = HTTPConnection("127.0.0.1", app.port)

        def request(name: str, body: bytes) -> None:
            connection.request("POST", f"/api/{name}", body)
            reply = connection.getresponse()
            assert reply.read()
            assert reply.status == 200

        for name, (function, cases) in questions.items():
            ours = median(
                seconds(partial(request, name, json.dumps(own).encode()), 1) for own in cases
            )
            alone = median(seconds(partial(function, **own), 1) for own in cases)
            yield Ratio(f"POST /api/{name}", ours, "the function", alone, 1 / 3)
