"""A strategy chart as pages of HTML that need no other file: a card to take along, and a drill."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from itertools import groupby

import numpy as np

from handtables.cards.decks import CARD_NAMES, RANKS
from handtables.cards.video.coins import FULL_BET
from handtables.cards.video.deals import card_ids
from handtables.cards.video.practice import penalty_cards, practice_deals
from handtables.cards.video.strategy.wording import line_words
from handtables.poker.paytables import Paytable
from handtables.poker.strategy import StrategyChart
from handtables.support.pages import joined, pages_of
from handtables.support.printing import amount, percent

SYMBOLS = dict(zip("cdhs", "♣♦♥♠", strict=True))
RANK_LIST = re.compile(rf"\b[{RANKS}]{{2,4}}\b|\bT\b")


def _face(card: str) -> str:
    return card[0].replace("T", "10") + SYMBOLS[card[1]] if card[1] in SYMBOLS else "Joker"


def as_on_cards(words: str) -> str:
    """A ten is 10, as in the examples, and `not 56` cannot be taken for a line's number."""
    spaced = RANK_LIST.sub(lambda ranks: "·".join(ranks[0]).replace("T", "10"), words)
    return re.sub(r"\bnot (?=[\dA-Z])", "not the cards ", spaced)


def _page(name: str, table: Paytable, chart: StrategyChart, **values: object) -> str:
    paid = sorted(
        ((line, float(pay)) for line, pay in table.pays.items() if pay), key=lambda own: -own[1]
    )
    return (
        pages_of(__package__)
        .get_template(name)
        .render(
            values,
            title=table.title,
            chart=chart,
            sections=groupby(chart.lines.rows(), lambda row: row[1]),
            pays=[(line_words(line), amount(pay, 4), amount(FULL_BET * pay)) for line, pay in paid],
            by_other_lines=table.by_other_lines().replace("_", " "),
            coins=FULL_BET,
            percent=percent,
            as_on_cards=as_on_cards,
        )
    )


def card(table: Paytable, chart: StrategyChart) -> str:
    wild = [CARD_NAMES[card] for card in table.machine.deck.wild_cards]
    return _page("card.html", table, chart, face=_face, wild=wild)


def drill(table: Paytable, chart: StrategyChart) -> str:
    game, found = table.game, practice_deals(table.game, chart._played)
    deals, charted = found.deals, chart._holds[found.deals]
    exceptions = np.flatnonzero(found.losses[charted, np.arange(len(deals))])
    penalties = np.full(len(deals), -1)
    penalties[exceptions] = penalty_cards(game, deals[exceptions], charted[exceptions])
    facts = chart._played[deals], game.best[deals], charted, found.is_hard, penalties
    data = {
        "names": CARD_NAMES,
        "wild": game.deck.wild_cards,
        "lines": [
            (dealt, as_on_cards(words)) for dealt, words in chart.lines["dealt", "hold"].rows()
        ],
        "usual": found.usual,
        "cards": card_ids(game.deals.keys[deals]).T.tolist(),
        "facts": np.transpose(facts).tolist(),
        "losses": b64encode(found.losses.T.astype("<f4").tobytes()).decode(),
    }
    # Progress is kept under a name that only a drill of the same game and chart has.
    name = sha256(json.dumps(data).encode()).hexdigest()[:16]
    script = joined(__package__, "dom.js", "cards.js", "drill.js")
    return _page("drill.html", table, chart, data=data | {"name": name}, script=script)
