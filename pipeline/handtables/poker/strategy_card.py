"""A strategy chart as one page of HTML, to print and take along."""

from html import escape
from importlib.resources import files
from itertools import groupby

from handtables.poker.strategy import StrategyChart
from handtables.support.printing import percent
from handtables.support.templates import fill

SYMBOLS = dict(zip("cdhs", "♣♦♥♠", strict=True))


def _cards(example: str, hold: str) -> str:
    kept, shown = hold.split(), []
    for card in example.split():
        face = card[0].replace("T", "10") + SYMBOLS[card[1]] if card[1] in SYMBOLS else card
        classes = ["red"] * (card[1] in "dh") + ["held"] * (card in kept)
        shown.append(f'<span class="{" ".join(classes)}">{face}</span>')
    return "".join(shown)


def render(name: str, chart: StrategyChart) -> str:
    rows = []
    for dealt, lines in groupby(chart.lines.rows(), lambda row: row[1]):
        rows += [f"<h2>{dealt}</h2>"] * bool(dealt)
        rows += [
            f"<p><b>{number}</b><span>{words}</span><i>{_cards(example, hold)}</i></p>"
            for number, _, words, example, hold, _ in lines
        ]
    values = {
        "NAME": escape(name),
        "RETURN": percent(chart.expected_return),
        "BEST": percent(chart.expected_return + chart.cost),
        "LINES": "\n".join(rows),
        "RULES": " ".join(chart.rules),
    }
    return fill((files(__package__) / "strategy_card.html").read_text("utf-8"), values)
