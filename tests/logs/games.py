"""Games that together hold the rare turns of play."""

from copy import deepcopy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from generators.selfplay import play
from handtables import logs

# (players, seed). Any change to the bots deals other games, and calls for a new search.
SEEDS = [
    (4, 707),  # double riichi; a draw with nobody ready; an added kan with a red five
    (4, 826),  # triple ron; sticks left at the end; riichi furiten
    (4, 1314),  # a pon that precedes a chi of the same tile; four riichi; haitei; ippatsu
    (4, 1337),  # double ron with counters and sticks; a yakuman; an open kan with a red five
    (4, 1408),  # a robbed kan; rinshan with an indicator owed; riichi tiles called and won on
    (3, 48),  # a robbed north; a yakuman; each kind of kan; a north after a kan; everyone ready
    (3, 154),  # a closed and an added kan with an indicator owed; the abort for four kans
    (3, 269),  # a robbed kan
    (3, 394),  # a double ron that ends the game; nine terminals; two kans in a row; houtei
    (3, 408),  # a counted yakuman; the west round
    (3, 683),  # nagashi mangan; riichi furiten
]


@cache
def game(players, seed):
    """The events are shared between tests: do not change them."""
    return play(seed, players)


def _discard(seat, tile, tsumogiri=False):
    return {"type": "dahai", "actor": seat, "pai": tile, "tsumogiri": tsumogiri}


def _turn(seat, drawn, discard):
    draw = {"type": "tsumo", "actor": seat, "pai": drawn}
    return [draw, _discard(seat, discard, drawn == discard)]


def _pon(seat, giver, tile, discard):
    call = {"type": "pon", "actor": seat, "target": giver, "pai": tile, "consumed": [tile] * 2}
    return [call, _discard(seat, discard)]


_DEALS = [
    "1m 3m 9m 9m 2p 4p 6p 2s 4s 6s 8s P P",
    "2m 4m 6m 8m 1p 3p 7p 9p 1s 3s 7s S W",
    "7m 7m 3p 4p 1s 9s N P P F F C C",
    "1m 2m 5m 8m 1p 6p 8p 2s 5s 8s E S F",
]
# Two cases too rare for self-play. Seat 2 calls only the second of seat 0's white dragons, and
# draws nothing between them, so Tenhou's JSON needs backtracking. Seat 3 becomes liable.
SCRIPTED = [
    {"type": "start_game"},
    {
        "type": "start_kyoku",
        "bakaze": "E",
        "kyoku": 1,
        "honba": 0,
        "kyotaku": 0,
        "oya": 0,
        "dora_marker": "W",
        "scores": [25000] * 4,
        "tehais": [deal.split() for deal in _DEALS],
    },
    *_turn(0, "7p", "P"),
    *_turn(1, "9m", "9m"),
    *_pon(0, 1, "9m", "P"),
    *_pon(2, 0, "P", "N"),
    *_turn(3, "4m", "F"),
    *_pon(2, 3, "F", "9s"),
    *_turn(3, "C", "C"),
    *_pon(2, 3, "C", "1s"),
    *_turn(3, "6m", "E"),
    *_turn(0, "3s", "2p"),
    {
        "type": "hora",
        "actor": 2,
        "target": 0,
        "deltas": [-16000, 0, 32000, -16000],
        "ura_markers": [],
        "meta": {
            "han": 13,
            "fu": 40,
            "points": 32000,
            "payments": [32000],
            "yaku": [[39, 13]],
            "liable": 3,
        },
    },
    {"type": "end_kyoku"},
    {"type": "end_game"},
]
NAMES = ["<b>&amp;$SEATS", "雀士", "NoName", "NoName"]


def changed(events, change):
    """`change` gets a copy of each event, and returns those that take its place."""
    return [new for event in deepcopy(events) for new in change(event)]


def read(text, **options):
    with TemporaryDirectory() as folder:
        (file := Path(folder, "game.log")).write_bytes(text.encode() if type(text) is str else text)
        return logs.read(file, **options)
