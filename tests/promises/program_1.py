"""A user's program, written against release 1. It prints its answers as JSON.

It runs in a folder with `hands.csv` and `pays.csv`. $HANDTABLES_DIR holds the tables.
"""

from asking import command, report

import handtables
from handtables import charts, mahjong, poker

HAND, DEAL, JACKS = "234578m1689p357s1z", "As Ks Qs Js 9s", "jacks_or_better_9_6"
HANDS = [HAND, "13m456p789s11z [2222m]", "340m11z", "19m19p19s1234567z", "123m", None]
QUERIES = [
    "FROM mine",
    "FROM my_ready_hands",
    "SELECT try_shanten(hand), hand_error(hand) FROM mine",
    "SELECT ukeire('23m11z', '1m', 4), accepted_tiles('19m11z', players := 3)",
    f"FROM discards('{HAND}', seen := '66m')",
    f"SELECT win_probability([30, 16, 8], 12), win_chance('{HAND}', 6, '1p', 4)",
    f"SELECT poker_rank('{DEAL}'), poker_category('As Ah Ad Ac Jo', 'one_joker')",
    f"FROM holds('{DEAL}', '{JACKS}')",
    f"SELECT paytable_return('{JACKS}')",
]
COMMANDS = [
    f"mahjong {HAND} --seen 66m --format json",
    f"win {HAND} --turn 6 --format json",
    "annotate mahjong hands.csv --win-at-turn 5 --format jsonl",
    "paytable pays.csv --break-even --format json",
    "query dealt_hands_against_exact --param file=hands.csv --format json",
    "query ukeire_given_up --param file=hands.csv --format json",
]

with handtables.connect() as connection:
    answers = {query: connection.execute(query).fetchall() for query in QUERIES}
answers |= {words: command(words) for words in COMMANDS}
answers |= {
    "shanten": mahjong.shanten(HANDS[:4]).tolist(),
    "analyze": mahjong.analyze(HANDS, 4, "1p").to_dicts(),
    "blocks": vars(mahjong.blocks(HAND)),
    "win_chances": mahjong.win_chances(HAND, 4, "1p", 12).to_dicts(),
    "best_chances": mahjong.best_chances(HANDS, 6).to_dicts(),
    "rank": poker.rank([DEAL]).tolist(),
    "describe": poker.describe(DEAL),
    "holds": poker.holds(DEAL, JACKS).to_dicts(),
    "paytable": poker.analyze_paytable({"royal": 800, "four aces": 80}).lines.to_dicts(),
    "chart": [bar.get_height() for bar in charts.starting_shanten().axes[0].patches],
}
report(answers)
