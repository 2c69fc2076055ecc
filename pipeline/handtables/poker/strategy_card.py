"""A strategy chart as one page of HTML, to print and take along."""

from itertools import groupby

from handtables.poker.strategy import StrategyChart
from handtables.support.pages import pages_of
from handtables.support.printing import percent

SYMBOLS = dict(zip("cdhs", "♣♦♥♠", strict=True))


def _face(card: str) -> str:
    return card[0].replace("T", "10") + SYMBOLS[card[1]] if card[1] in SYMBOLS else card


def render(name: str, chart: StrategyChart) -> str:
    parts = groupby(chart.lines.rows(), lambda row: row[1])
    page = pages_of(__package__).get_template("strategy_card.html")
    return page.render(name=name, chart=chart, parts=parts, face=_face, percent=percent)
