"""A pay table's strategy chart, with its exact return and its costliest exceptions."""

import warnings
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from handtables.cards.decks import RANKS
from handtables.cards.keys import Keys
from handtables.cards.text.parsing import DEAL, parse_cards, spell
from handtables.cards.video.deals import KEEPS, card_ids
from handtables.cards.video.game import Game
from handtables.cards.video.strategy.chart import MOST_LOSS, Chart, derive
from handtables.errors import PaytableWarning
from handtables.poker.draw import spelled
from handtables.poker.paytables import GivenPays, paytable_of
from handtables.support.forks import require_polars
from handtables.support.numbers import whole_number
from handtables.support.printing import counted

EXCEPTIONS = 10


@dataclass(frozen=True)
class StrategyChart:
    """Play the first of `lines` that fits. `cost` is the return lost against best play.

    `lines` has `line, dealt, hold, example, example_hold, probability`. `exceptions` has `line,
    better, example, chart_hold, best_hold, probability, cost`, the costliest first. `rules` says
    how to read the lines. On no deal does it lose more bets than `worst_loss`, as on `worst_deal`.
    """

    lines: pl.DataFrame
    exceptions: pl.DataFrame
    rules: tuple[str, ...]
    expected_return: float
    cost: float
    _game: Game = field(repr=False)
    _holds: Keys = field(repr=False)
    worst_deal: str = ""
    worst_loss: float = 0.0
    # The line that plays each deal, from 0.
    _played: Keys = field(repr=False, default_factory=lambda: np.empty(0, np.int64))

    def hold(self, cards: str) -> str:
        """The cards that the chart keeps, in the order given; '' keeps nothing."""
        dealt = np.array(parse_cards(cards, self._game.deck, DEAL))
        number, bits = self._game.deals.locate(dealt[:, None])
        return spell(dealt[bits[:, 0] & self._holds[number] > 0].tolist())


def _rules(game: Game, chart: Chart) -> tuple[str, ...]:
    text = " ".join(words for _, words in chart.lines)
    high = ", ".join(RANKS[rank] for rank in sorted(chart.kinds.high))
    unless = ", unless the line says “with no wild card”" * ("no wild card" in text)
    by_high = "then more high cards; " * bool(high)
    terms = {
        f"Find the section for the wild cards dealt. Keep them{unless}: they count as cards of the "
        "hold.": game.deck.wild_cards,
        "Play the first line that fits.": True,
        "Where several holds fit a line, keep the one with more cards; then, toward a straight or "
        f"a straight flush, fewer gaps; {by_high}then lower cards.": True,
        f"A high card is one that pays as a pair: {high}.": high,
        "A gap is a rank that is missing between the held cards: 89T and JQK have none, 89J has "
        "one and 8TQ two. An ace is high or low.": True,
        "A wild card does not fill a gap.": game.deck.wild_cards,
        "An open straight is four ranks in a row, with no ace.": "open" in text,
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
    """Derive a chart for any pay table, of at most `lines` lines, and price it over every deal.

    If so few would throw a big hand away, it is the shortest found that does not, with a warning.
    """
    require_polars("poker.strategy_chart")
    lines = None if lines is None else whole_number("lines", lines, 0, 10**9)
    game = paytable_of(pays, deck).game
    chart = derive(game, lines)
    played, best = (game.play(holds).expected_return for holds in (chart.holds, game.best))
    deals = _deals(game, chart)
    found = _lines(chart, deals), _exceptions(chart, deals), _rules(game, chart)
    if lines is not None and len(chart.lines) > lines:
        cause = f"a chart of {counted(lines, 'line')} would lose over {counted(MOST_LOSS, 'bet')}"
        warnings.warn(f"{cause} on some deals, so it has {len(chart.lines)}", PaytableWarning, 2)
    deal, loss = deals.select(pl.col("example", "loss").get(pl.col("loss").arg_max())).row(0)
    figures = float(played), float(best - played)
    return StrategyChart(*found, *figures, game, chart.holds, deal, loss, chart.played)
