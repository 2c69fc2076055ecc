"""A user's program, written against release 2. It prints its answers as JSON.

It runs in a folder with `logs`, which were imported into `games`. $HANDTABLES_DIR holds the tables,
with the tablebase of one and four tiles.
"""

from asking import command, report, summary

import handtables
from handtables import logs, mahjong, poker

HAND, WON, SHORT = "3466m345p3345677s", "234m067p34588s 555z", "23m4p66z"
WINS = {"hand": [WON, "223344m678s11222z", WON], "win": ["3s", "8s", "1z"]}
# Later releases may add rule sets.
QUERIES = [
    "FROM mahjong_points WHERE rules IN ('tenhou', 'mahjong_soul', 'm_league', 'ema', 'wrc')",
    "FROM mahjong_tablebase",
    f"FROM tablebase_discards('{SHORT}') JOIN mahjong_tablebase USING (key)",
    f"SELECT tablebase_key('23m4p6z') AS key, tablebase_win('{SHORT}', 6) AS win",
    "SELECT preflop_equity('AA', 'KK') AS classes, preflop_equity('AdAc', 'KdKc') AS cards",
]
LOGS_TABLES = ["games", "seats", "rounds", "round_seats", "wins", "positions"]
LOGS_QUERIES = [
    "logs_deal_in_rate",
    "logs_deals_against_exact",
    "logs_player_rates",
    "logs_riichi_win_rate",
    "logs_shanten_by_turn --param players=3",
    "logs_ukeire_given_up",
    "logs_value_by_yaku",
]
COMMANDS = [
    f"discard {HAND} --dora 4p --upgrades 0",
    f"score {WON} --win 3s --riichi --dora 8s",
    *(f"query {name} --logs games" for name in LOGS_QUERIES),
]

with handtables.connect(logs="games") as connection:
    queries = [*QUERIES, *(f"FROM {name}" for name in LOGS_TABLES)]
    answers = {query: summary(connection.sql(query).pl()) for query in queries}
answers |= {words: command(f"{words} --format json") for words in COMMANDS}
chart = poker.strategy_chart("jacks_or_better_9_6", lines=12)
answers |= {
    "score": vars(mahjong.score(WON, "3s", tsumo=True, indicators="7s")),
    "scores": mahjong.scores(WINS).to_dicts(),
    "expected_scores": mahjong.expected_scores(HAND, indicators="3p").to_dicts(),
    "best_scores": mahjong.best_scores([HAND, "123m"], 3, upgrades=0).to_dicts(),
    "accepted": mahjong.accepted(["23m11z", "1112345678999m"]).tolist(),
    "discards": {name: own.tolist() for name, own in mahjong.discards([HAND])._asdict().items()},
    "tablebase_chances": mahjong.tablebase_chances(SHORT).to_dicts(),
    "tablebase_best": mahjong.tablebase_best([SHORT, "1z", None], 6).to_dicts(),
    "logs.read": {name: summary(frame) for name, frame in logs.read("logs").items()},
    "equity": poker.equity(["AcKh", "KdQs", "7h6h"], "Td7s8d", "2c").to_dicts(),
    "chart": [chart.lines.columns, len(chart.lines), chart.hold("4c 4d 5h 6s 7c")],
}
report(answers)
