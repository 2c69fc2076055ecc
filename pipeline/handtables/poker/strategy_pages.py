"""A strategy chart as pages of HTML that need no other file: a card to take along, and a drill."""

from base64 import b64encode
from itertools import groupby

import numpy as np

from handtables.cards.decks import CARD_NAMES
from handtables.cards.video.coins import FULL_BET
from handtables.cards.video.deals import card_ids
from handtables.cards.video.practice import practice_deals
from handtables.cards.video.strategy.wording import line_words
from handtables.poker.paytables import Paytable
from handtables.poker.strategy import StrategyChart
from handtables.support.pages import pages_of
from handtables.support.printing import amount, percent

SYMBOLS = dict(zip("cdhs", "♣♦♥♠", strict=True))


def _face(card: str) -> str:
    return card[0].replace("T", "10") + SYMBOLS[card[1]] if card[1] in SYMBOLS else card


def _page(name: str, table: Paytable, chart: StrategyChart, **values: object) -> str:
    paid = sorted(
        ((line, float(pay)) for line, pay in table.pays.items() if pay), key=lambda own: -own[1]
    )
    pays = [(line_words(line), amount(pay, 4), amount(FULL_BET * pay)) for line, pay in paid]
    shared = {"name": table.name, "chart": chart, "pays": pays, "coins": FULL_BET}
    return pages_of(__package__).get_template(name).render(shared, percent=percent, **values)


def card(table: Paytable, chart: StrategyChart) -> str:
    parts = groupby(chart.lines.rows(), lambda row: row[1])
    return _page("card.html", table, chart, parts=parts, face=_face)


def drill(table: Paytable, chart: StrategyChart) -> str:
    game, found = table.game, practice_deals(table.game, chart._played)
    deals = found.deals
    data = {
        "faces": list(map(_face, CARD_NAMES)),
        "names": CARD_NAMES,
        "wild": game.deck.wild_cards,
        "lines": chart.lines["dealt", "hold"].rows(),
        "usual": found.usual,
        "cards": card_ids(game.deals.keys[deals]).T.tolist(),
        # For each deal: its line, the best hold, the chart's hold, and whether it is hard.
        "facts": np.transpose(
            [chart._played[deals], game.best[deals], chart._holds[deals], found.is_hard]
        ).tolist(),
        "losses": b64encode(found.losses.T.astype("<f4").tobytes()).decode(),
    }
    return _page("drill.html", table, chart, data=data)
