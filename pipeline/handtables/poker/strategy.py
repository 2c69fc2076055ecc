"""A pay table's strategy chart, with its exact return and its costliest exceptions."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from handtables.cards.decks import RANKS
from handtables.cards.keys import Keys
from handtables.cards.text.reading import DEAL, parse_cards, spell
from handtables.cards.video.deals import KEEPS, card_ids
from handtables.cards.video.game import Game
from handtables.cards.video.strategy.chart import Chart, derive
from handtables.poker.draw import spelled
from handtables.poker.paytables import GivenPays, paytable_of
from handtables.support.forks import require_polars
from handtables.support.numbers import whole_number

EXCEPTIONS = 10


@dataclass(frozen=True)
class StrategyChart:
    """Play the first of `lines` that fits. `cost` is the return lost against best play.

    `lines` has `line, dealt, hold, example, example_hold, probability`. `exceptions` has `line,
    better, example, chart_hold, best_hold, probability, cost`, the costliest first. `rules` says
    how to read the lines.
    """

    lines: pl.DataFrame
    exceptions: pl.DataFrame
    rules: tuple[str, ...]
    expected_return: float
    cost: float
    _game: Game = field(repr=False)
    _holds: Keys = field(repr=False)

    def hold(self, cards: str) -> str:
        """The cards that the chart keeps, in the order given; '' keeps nothing."""
        dealt = np.array(parse_cards(cards, self._game.deck, DEAL))
        number, bits = self._game.deals.locate(dealt[:, None])
        return spell(dealt[bits[:, 0] & self._holds[number] > 0].tolist())


def _rules(game: Game, chart: Chart) -> tuple[str, ...]:
    text = " ".join(words for _, words in chart.lines)
    high = ", ".join(RANKS[rank] for rank in sorted(chart.kinds.high))
    terms = {
        "Find the section for the wild cards dealt. Keep them: they count as cards of the hold.": (
            game.deck.wild_cards
        ),
        "Play the first line that fits.": True,
        "Where several holds fit a line, keep the one with more cards, then fewer gaps, then more "
        "high cards, then lower cards.": True,
        f"The high cards are {high}.": "high" in text,
        "A gap is a straight that the cards cannot make: 8-9-T has none, 8-9-J and J-Q-K one, "
        "8-T-Q and Q-K-A two. An open straight has no gap.": "gap" in text or "open" in text,
        "A straight through the wild rank counts as one that they cannot make.": (
            game.deck.wild_four and ("gap" in text or "open" in text)
        ),
    }
    return tuple(rule for rule, applies in terms.items() if applies)


def _deals(game: Game, chart: Chart) -> pl.DataFrame:
    """A row for each class of deals, the more common first."""
    deals, values = game.deals, game.values()
    each, cards = np.arange(len(deals.keys)), card_ids(deals.keys)
    columns = {
        "line": chart.played + 1,
        "better": chart.kinds.numbers[0, deals.subsets[game.best, each]],
        "example": spelled(cards, True),
        "chart_hold": spelled(cards, KEEPS.T[:, chart.holds]),
        "best_hold": spelled(cards, KEEPS.T[:, game.best]),
        "probability": deals.weights / deals.weights.sum(),
        "loss": values[game.best, each] - values[chart.holds, each],
    }
    return pl.DataFrame(columns).sort(-pl.col("probability"), maintain_order=True)


def _lines(chart: Chart, deals: pl.DataFrame) -> pl.DataFrame:
    typical = pl.col("example", "chart_hold").filter(pl.col("loss") == pl.col("loss").min())
    found = deals.group_by("line").agg(
        typical.gather(typical.len() // 3).first(), pl.sum("probability")
    )
    dealt, words = map(pl.Series, zip(*chart.lines, strict=True))
    return found.sort("line").select(
        "line",
        dealt.alias("dealt"),
        words.alias("hold"),
        "example",
        pl.col("chart_hold").alias("example_hold"),
        "probability",
    )


def _exceptions(chart: Chart, deals: pl.DataFrame) -> pl.DataFrame:
    worst = pl.col("example", "chart_hold", "best_hold").get(pl.col("loss").arg_max())
    found = (
        deals.filter(pl.col("loss") > 0)
        .group_by("line", "better")
        .agg(worst, pl.sum("probability"), cost=pl.col("loss").dot("probability"))
        .sort(-pl.col("cost"), "line", "better")
        .head(EXCEPTIONS)
    )
    return found.with_columns(
        better=pl.Series([*map(chart.kind_words, found["better"])], dtype=pl.String)
    )


def strategy_chart(
    pays: GivenPays, deck: str | None = None, lines: int | None = None
) -> StrategyChart:
    """Derive a chart for any pay table, of at most `lines` lines, and price it over every deal."""
    require_polars("poker.strategy_chart")
    lines = None if lines is None else whole_number("lines", lines, 0, 10**9)
    game = paytable_of(pays, deck).game
    chart = derive(game, lines)
    played, best = (game.play(holds).expected_return for holds in (chart.holds, game.best))
    deals = _deals(game, chart)
    found = _lines(chart, deals), _exceptions(chart, deals), _rules(game, chart)
    return StrategyChart(*found, float(played), float(best - played), game, chart.holds)
