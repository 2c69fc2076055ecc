"""A user's program, written against release 3. It prints its answers as JSON.

It runs in a copy of `stored_3`, with release 3's own measured play as `opponents.txt`.
$HANDTABLES_DIR holds the tables, with the streets. Of a model's answers it keeps only the form.
"""

import gzip
import hashlib
import json
from pathlib import Path

from asking import command, report

import handtables
from handtables import logs, mahjong, play, poker

LOG = "match/000000.jsonl.gz"
POSITIONS = [
    {"hand": "23577m2468p45788s", "indicators": "3z", "river": "1z 9s 9p"}
    | {"across": "1z 9m 2p_ 4s*", "left": "1p 1s 2z 6z [555z]"},
    {"hand": "234m567p3478s11s9s1z", "round": "S4", "scores": [31000, 24000, 23000, 22000]},
    {"hand": "23m11456p789s255z", "offered": "5z", "scores": [25000] * 4},
    {"hand": "19m234567p34588s4z", "players": 3, "right": "1z 9p*"},
]
HANDS = ["AcKh", "AcKh Td7s8d", "7h6h 8h9h2c Ks", "4c4d Ah9s2c 4h Qd"]
QUERIES = [
    "SELECT cards, count(*), sum(weight), max(strength), max(mean_square) FROM holdem_streets "
    "GROUP BY ALL ORDER BY ALL",
    "FROM holdem_river WHERE part = 14 ORDER BY index DESC LIMIT 2",
    "SELECT hand_index('AcKh Td7s8d'), hand_strength('AcKh Td7s8d')",
    "SELECT hand, weight FROM range_hands('AKs:0.5') ORDER BY ALL",
]
COMMANDS = [
    "query logs_push_or_fold --logs games",
    "query logs_deal_in_by_safety --logs games",
    "query logs_last_hand_ranks --logs games",
    "arena thumb thumb ukeire ukeire --games 2 --seed 1 -o match",
    "arena handtables:quick thumb ukeire --games 1 --seed 1 -o advised",
]
LOGS_TABLES = ["games", "seats", "rounds", "round_seats", "wins", "positions", "calls", "threats"]


def digest(rows):
    """The same with any version of the libraries, since the answers are committed."""
    return hashlib.sha256(json.dumps(rows, default=str, sort_keys=True).encode()).hexdigest()[:8]


def columns(frame):
    keys = [name for name in ("game", "round", "step", "seat", "opponent") if name in frame.columns]
    ordered = frame.sort(keys)
    return {column.name: f"{column.dtype} {digest(column.to_list())}" for column in ordered}


def form(frame, *exact):
    types = {name: str(kind) for name, kind in frame.schema.items()}
    return {"types": types, "rows": digest(sorted(map(str, frame.select(exact).rows())))}


def told(position):
    return [getattr(position, name) for name in ("turn", "wall", "drawn", "offered", "seat")]


def followed(number):
    """The legal actions after each event. The seat's own choice is one of them."""
    seat = play.Seat(number, policy="ukeire")
    for line in gzip.decompress(Path(LOG).read_bytes()).decode().splitlines():
        seat.see(line)
        assert seat.decide() in (seat.legal or [{"type": "none"}])
        yield sorted(map(digest, seat.legal))


answers = {words: command(f"{words} --format json") for words in COMMANDS}
with handtables.connect(logs="games") as connection:
    answers |= {query: connection.sql(query).fetchall() for query in QUERIES}
    answers |= {name: columns(connection.sql(f"FROM {name}").pl()) for name in LOGS_TABLES}
for arguments in POSITIONS:
    position = mahjong.position(**arguments)
    answers[position.hand] = {"position": told(position)}
    for opponents in (None, "opponents.txt"):
        danger = mahjong.danger(position, opponents=opponents)
        advice = mahjong.advise(position, "quick", opponents=opponents)
        answers[position.hand][f"against {opponents}"] = {
            "danger": form(danger, "opponent", "tile"),
            "advice": form(advice, "action", "tile", "consumed"),
        }
for name in ("advise", "danger"):
    words = f"{name} 23577m2468p45788s --across 4s* --opponents opponents.txt"
    rows = command(f"{words} --format json")
    answers[words] = dict.fromkeys(rows[0], len(rows))
_, deal, *_, end = play.Match(["ukeire"] * 3, seed=7).play(0)
reviews = logs.reviews(LOG, seat=2, effort="quick")
answers |= {
    "Match": {"deal": digest(deal["tehais"]), "end": [end["type"], len(end["scores"])]},
    "Seat": digest(list(followed(1))),
    "decisions": digest([[told(position), action] for position, action in logs.decisions(LOG)]),
    "reviews": form(reviews, "round", "step", "action", "tile", "consumed"),
    "range_hands": digest(poker.range_hands("QQ+, A5s-A2s, AKo:0.5, 15%").rows()),
    "range_equity": poker.range_equity(["AKs,QQ", "random"], board="Td7s8d").to_dicts(),
    "hits": poker.hits("77+,ATs+,KQs", "Td7s8d").to_dicts(),
    "push_fold": {
        column.name: round(column.sum(), 4) if column.dtype.is_numeric() else digest([*column])
        for column in poker.push_fold(10, 0.125)
    },
    "hand_index": [poker.hand_index(hand) for hand in HANDS],
    "strength": [poker.strength(hand) for hand in HANDS],
    "strength_histogram": poker.strength_histogram(HANDS[1], bins=5).tolist(),
}
report(answers)
