"""What a run of hands does to a bankroll. Money is counted in bets, and a line costs one."""

from fractions import Fraction
from functools import cache, cached_property
from math import ceil, floor, inf, lcm, log, sqrt
from typing import NamedTuple

import numpy as np

from handtables.cards.keys import Keys
from handtables.cards.video.game import Floats, Game
from handtables.cards.video.play import Play
from handtables.errors import InputError

# Pays are whole numbers of some fraction of a bet, a *level*. Time grows with the levels bet.
MOST_LEVELS = 5_000_000
MOST_LEVELS_WON = 500_000
BLOCK_LEVELS = 512
NEGLIGIBLE = 1e-16


def _convolved(one: Floats, other: Floats) -> Floats:
    length = len(one) + len(other) - 1
    size = 1 << length.bit_length()
    return np.fft.irfft(np.fft.rfft(one, size) * np.fft.rfft(other, size), size)[:length]


def _trimmed(chances: Floats) -> Floats:
    return chances[: np.flatnonzero(chances > NEGLIGIBLE).max(initial=0) + 1]


def _block_back(risks: Floats, won: Floats, hands: int, ruined_at: Keys) -> Floats:
    """The risks at the start of a block of hands, from those at its end.

    Level i, counted in all that was won so far, is ruin from hand `ruined_at[i]` on, and `risks` is
    of the levels above those. `won[n, i]` is the chance to win i levels in n hands. Play goes on as
    if there were no ruin, and each level's correction brings its risk up to 1 when it is ruined.
    """
    width, size = won.shape[1], len(ruined_at)
    ends = np.concatenate([np.ones(size), risks, np.zeros(width)])
    levels = np.flatnonzero(ruined_at < hands)
    # The difference of two places is the place in `won` of the way from one to the other.
    places = ruined_at[levels] * width + levels
    ways = won.take(places - places[:, None], mode="wrap")
    corrections = np.zeros(len(levels))
    for level, hand in reversed(list(enumerate(ruined_at[levels].tolist()))):
        free = won[hands - hand] @ ends[level : level + width]
        corrections[level] = 1 - free - ways[level] @ corrections
    starts = _convolved(ends[:-width], won[hands, ::-1])[width - 1 :]
    starts[levels] += won.take(places - levels[:, None]) @ corrections
    return starts[: len(risks)]


class Odds(NamedTuple):
    """The different pays, rising, and their chances for each kind of deal, with its weight."""

    pays: list[Fraction]
    chances: Floats
    deals: Keys
    expected_return: Fraction

    @staticmethod
    def of_best_play(game: Game) -> "Odds":
        expected = game.play(game.best).expected_return
        return Odds(*game.chances(game.best), game.deals.weights, expected)

    @staticmethod
    def with_no_draw(play: Play) -> "Odds":
        paid = [play.pays.get(line, Fraction(0)) for line, n in play.combinations.items() if n]
        pays, counts = sorted(set(paid)), np.array([n for n in play.combinations.values() if n])
        chances = np.eye(len(pays))[list(map(pays.index, paid))]
        return Odds(pays, chances, counts, play.expected_return)


class Wager:
    """`lines` lines from each deal, with a share of each bet given back."""

    def __init__(self, odds: Odds, cashback: Fraction, lines: int) -> None:
        self.lines, self._price, self._pays = lines, 1 - cashback, odds.pays
        # Deals with the same chances are one case.
        self._chances, cases = np.unique(odds.chances, axis=0, return_inverse=True)
        self._weights = np.bincount(cases, odds.deals) / odds.deals.sum()
        self._gains = np.array([float(pay - self._price) for pay in self._pays])
        self.edge = odds.expected_return - self._price
        self._levels_a_bet = lcm(*(pay.denominator for pay in self._pays))
        self._risks, self._sums = cache(self._risks_by_level), cache(self._sums_of_lines)

    @property
    def standard_deviation(self) -> float:
        """Of one line. Lines share their deal, so their covariance is the variance of its value."""
        gains = self._gains - float(self.edge)
        variance = self._weights @ self._chances @ gains**2
        covariance = self._weights @ (self._chances @ gains) ** 2
        return sqrt(variance + (self.lines - 1) * covariance)

    def _growth(self, rate: float) -> float:
        """The logarithm of E[exp(-rate * gain)], for the gain of a hand."""
        with np.errstate(divide="ignore", over="ignore"):
            line = np.log1p(np.maximum(self._chances @ np.expm1(-rate * self._gains), -1))
            return float(np.log1p(max(self._weights @ np.expm1(self.lines * line), -1)))

    @cached_property
    def safety(self) -> float:
        """With no end, the risk is exp(-safety * bankroll)."""
        if self._gains[0] >= 0 or self.edge <= 0:
            return inf if self._gains[0] >= 0 else 0.0
        low, high = 1e-30, 500 / -self._gains[0]
        while high > low * (1 + 1e-14):
            middle = sqrt(low * high)
            low, high = (middle, high) if self._growth(middle) < 0 else (low, middle)
        return low

    def _stake(self, hands: int) -> Fraction:
        """The levels that so many hands cost."""
        return hands * self.lines * self._price * self._levels_a_bet

    def _won(self, hands: int) -> Floats:
        """The chance to win each number of levels in one hand, up to the stake of `hands`."""
        levels = (int(pay * self._levels_a_bet) for pay in self._pays)
        paid = tuple(level for level in levels if level <= self._stake(hands))
        most = self.lines * max(paid, default=0)
        if self._stake(hands) > MOST_LEVELS or (self.lines > 1 and most > MOST_LEVELS_WON):
            step = "" if self._levels_a_bet == 1 else f" in steps of 1/{self._levels_a_bet} bet"
            raise InputError(
                f"this run is too long to count{step}: the limits are {MOST_LEVELS:,} steps bet "
                f"in all, and {MOST_LEVELS_WON:,} won on the lines of one deal. "
                "Play fewer hands or lines, or round the pays to whole bets."
            )
        return self._sums(paid)

    def _sums_of_lines(self, paid: tuple[int, ...]) -> Floats:
        """Given the deal, the lines are independent: a sum's spectrum is a power of one line's."""
        chances, levels = self._chances[:, : len(paid)], np.array(paid, int)
        if self.lines == 1:
            return np.bincount(levels, self._weights @ chances, 1).astype(float)
        size = self.lines * max(paid, default=0) + 1
        spectrum = []
        for turns in np.array_split(np.arange(size // 2 + 1), size // 64 + 1):
            waves = np.exp(-2j * np.pi / size * np.outer(levels, turns))
            line = (chances @ waves.view(float)).view(complex)
            power = line.copy()
            for digit in f"{self.lines:b}"[1:]:
                power *= power
                if digit == "1":
                    power *= line
            spectrum.append((self._weights @ power.view(float)).view(complex))
        return np.fft.irfft(np.concatenate(spectrum), size)

    def chance_ahead(self, hands: int) -> float:
        """With money enough to play them all."""
        won, top = self._won(hands), floor(self._stake(hands)) + 1
        total = np.ones(1)
        for digit in f"{hands:b}":
            total = _trimmed(_convolved(total, total)[:top])
            total = _convolved(total, won)[:top] if digit == "1" else total
        return float(np.clip(1 - total.sum(), 0, 1))

    def _deepest_loss(self, hands: int) -> int:
        """In levels. By Chernoff's bound, the chance ever to lose more is negligible."""
        rates = np.geomspace(1e-7, 1, 40).tolist()
        bets = min((hands * max(self._growth(rate), 0) - log(NEGLIGIBLE)) / rate for rate in rates)
        return ceil(min(bets * self._levels_a_bet, self._stake(hands))) + 1

    def _risks_by_level(self, hands: int, short: Fraction) -> Floats:
        """The risks of bankrolls of 1, 2, 3 ... levels, each less the part of a level `short`."""
        one, each = self._won(hands), self._stake(1)
        risks = np.zeros(self._deepest_loss(hands))
        block = min(max(floor(BLOCK_LEVELS / each), 1), BLOCK_LEVELS, hands)
        size = ceil(block * each)
        rows = [np.ones(1)]
        for _ in range(block):
            rows.append(_trimmed(_convolved(rows[-1], one)[: len(risks) + size]))
        # The zeros at the end of each row are the ways back down, which `_block_back` looks up.
        won = np.zeros((len(rows), max(map(len, rows)) + size))
        for row, chances in zip(won, rows, strict=True):
            row[: len(chances)] = chances
        unit = each.denominator * short.denominator
        step, first = int(each * unit), int(short * unit)
        for start in reversed(range(0, hands, block)):
            played = range(start, min(start + block, hands) + 1)
            lost = np.diff([(first + hand * step) // unit for hand in played])
            risks = _block_back(risks, won, len(lost), np.arange(1, len(played)).repeat(lost))
        return np.minimum.accumulate(risks.clip(0, 1))

    def risk(self, bankroll: Fraction, hands: int | None) -> float:
        """The chance to be down by the whole bankroll at some time."""
        if hands is None:
            return float(np.exp(-self.safety * bankroll))
        levels = bankroll * self._levels_a_bet
        risks = self._risks(hands, ceil(levels) - levels)
        return float(risks[ceil(levels) - 1]) if levels <= len(risks) else 0.0

    def bankroll(self, risk: float, hands: int | None) -> float:
        """The fewest whole bets whose risk is at most this."""
        if hands is None:
            return max(ceil(-log(risk) / self.safety), 1) if self.safety else inf
        too_few = np.count_nonzero(self._risks(hands, Fraction(0)) > risk)
        return int(too_few) // self._levels_a_bet + 1
