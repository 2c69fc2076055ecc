"""The reason for an action, as a player would say it. Every figure is the model's own."""

from collections.abc import Iterator
from operator import sub

from handtables.advice.actions import Action, Weighed
from handtables.advice.estimate.features_kernel import AIMS
from handtables.advice.opponents.reasons import REASONS, reasons_of
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.outlook import DEAL_IN, FOLDS, MERIT, POINTS, RANK, TENPAI, WIN, WON
from handtables.game import moves
from handtables.game.moves import ABORT, DISCARD, MELD_NAMES, NORTH, PASS, RIICHI
from handtables.game.position import SIDES
from handtables.support.numbers import rough_percent
from handtables.tiles.encoding import NAMES, kind_of
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import KINDS

# Merits that differ by less are a near tie. A merit is about a point.
NEAR_TIE = 60
# An opponent who is so likely to be ready is a threat, and a hand that so seldom wins has given up.
THREAT, GIVEN_UP = 0.25, 0.03
# A lower risk is not worth a word, and a tile with no more risk than the safest still folds.
SLIGHT, NEARLY_AS_SAFE = 0.001, 0.02
# In choosing the figure to name: about what being ready at a draw gains, and the share of a gap
# that a figure must explain.
WORTH_OF_TENPAI, UNEXPLAINED = 2000, 0.25
CHANCES = {WIN: "it wins", DEAL_IN: "it deals in", TENPAI: "its chance to be ready at the end is"}


def _points(points: float) -> str:
    return f"{round(points, -2):,.0f}"


def _share(chance: float) -> str:
    return rough_percent(chance) if chance < 0.095 else f"{chance:.0%}"


def _against(chance: float, other: float) -> str:
    """Two chances, with the digits that tell them apart."""
    mine, theirs = _share(chance), _share(other)
    return f"{mine}, against {theirs}" if mine != theirs else f"{chance:.1%}, against {other:.1%}"


def name_of(row: Action) -> str:
    tile = "" if row.discard is None else NAMES[row.discard]
    names = {
        DISCARD: f"discarding {tile}",
        RIICHI: f"riichi on {tile}",
        PASS: "passing",
        ABORT: "the abort",
    }
    names |= {moves.WIN: "the win", NORTH: "the north"}
    return names.get(row.type) or f"{MELD_NAMES[row.type]} with {mpsz(moves.consumed_by(row.move))}"


class Notes:
    def __init__(self, weighed: Weighed) -> None:
        self.weighed, seat = weighed, weighed.view["seats"][0]
        self.in_riichi, self.river = bool(seat["state"] == RIICHI_STATE), int(seat["river"])
        self.threats = [other for other, ready in enumerate(weighed.ready) if ready >= THREAT]
        self.reasons = reasons_of(weighed.view).tolist() if self.threats else []
        self.harms = weighed.harms.tolist() if self.threats else []
        self.rows = rows = weighed.actions
        self.may_win = any(row.type == moves.WIN for row in rows)
        self.riichi_with = {row.discard: row for row in rows if row.type == RIICHI}
        self.least_shanten = min((row.shanten for row in rows if row.type == DISCARD), default=0)
        self.least_risk, self.usual_loss = min(row.risk for row in rows), weighed.usual_loss

    def _safety(self, row: Action) -> Iterator[str]:
        if self.threats and row.discard is not None:
            kind, tile = kind_of(row.discard), NAMES[row.discard]
            worst = min(self.threats, key=lambda other: self.harms[other][kind][POINTS])
            side, reason = SIDES[self.weighed.players][worst], REASONS[self.reasons[worst][kind]]
            why = f"({side}: {reason.replace(';', ',')})"
            if self.harms[worst][kind][DEAL_IN]:
                yield f"{tile} risks {_share(row.risk)} {why}"
            else:
                others = f" but for {_share(row.risk)} against the others" * (row.risk >= SLIGHT)
                yield f"{tile} is safe {why}{others}"

    def _state(self, row: Action) -> str:
        if not self.weighed.wall:
            return f"{row.shanten}-shanten" if row.shanten > 0 else "ready"
        if row.shanten > 0:
            aim = AIMS[row.aim] if row.outlook[WIN] > GIVEN_UP else None
            return f"{row.shanten}-shanten with {row.ukeire} tiles" + f", toward {aim}" * bool(aim)
        gone = self.river | (0 if row.discard is None else 1 << kind_of(row.discard))
        waits = mpsz(kind for kind in range(KINDS) if row.accepted >> kind & 1)
        lacks_yaku = row.lacks_yaku and row.type != RIICHI and not self.in_riichi
        flaws = ", furiten" * bool(row.accepted & gone) + ", no yaku for a ron" * lacks_yaku
        return f"ready on {waits} with {row.ukeire} live{flaws}"

    def _verb(self, row: Action) -> str:
        if self.may_win and row.type == PASS:
            how_long = "for good" if self.in_riichi else "until its next draw"
            furiten = f", which makes it furiten {how_long}" * bool(self.weighed.wall)
            return f"Lets the win go{furiten}, and stays"
        if row.type != DISCARD:
            then = (
                "a new dora and a draw"
                if row.discard is None
                else f"{NAMES[row.discard]} discarded"
            )
            verbs = {RIICHI: "Declares,", PASS: "Stays", NORTH: "Takes a han and a draw,"}
            start = "Lets the win go, and with" if self.may_win else "With"
            return verbs.get(row.type, f"{start} {then}, is")
        if row.shanten > self.least_shanten:
            return "Goes back to"
        if riichi := self.riichi_with.get(row.discard):
            # Its figures are those of the best play from here, which may well be to declare.
            is_worse = row.outlook[MERIT] < riichi.outlook[MERIT]
            return "Puts off riichi," if is_worse else "Stays silent,"
        return "Keeps" if row.shanten else "Is"

    def _plan(self, row: Action) -> str:
        if row.type == moves.WIN:
            ura = " on average, by the ura dora" * self.in_riichi
            return f"Wins {_points(row.mean_win)}{ura}"
        if row.type == ABORT:
            return "Ends the round at no cost"
        if row.aborts:
            return "Lets the win go, and the round aborts" if self.may_win else "Aborts the round"
        win, folds, tenpai = (row.outlook[lane] for lane in (WIN, FOLDS, TENPAI))
        is_safest = row.risk < self.least_risk + NEARLY_AS_SAFE
        if self.threats and win < GIVEN_UP and folds > max(tenpai, 0.2):
            return "Folds" if is_safest else "Has little to play for"
        start = f"{self._verb(row)} {self._state(row)}"
        if win < 0.005:
            return start + ", for the payment at an exhaustive draw" * bool(tenpai > 0.05)
        return f"{start}, and wins {_share(win)} for {_points(row.mean_win)}"

    def _difference(self, row: Action, other: Action) -> str:
        """The one figure that does most for the better of the two."""
        is_ahead = row.outlook[MERIT] > other.outlook[MERIT]
        gap = list(map(sub, *(row.outlook, other.outlook)[:: 1 if is_ahead else -1]))
        if gap[MERIT] < NEAR_TIE:
            return f"about as good as {name_of(other)}"
        more, fewer = ("more", "less") if is_ahead else ("less", "more")
        if moves.WIN in (row.type, other.type) and (placement := self.weighed.placement):
            worths = (self.weighed.placement_after(each) or 0.0 for each in (row, other))
            ours, others = map(placement.printed, worths)
            return f"the place is worth {ours}, against {others} after {name_of(other)}"
        if moves.WIN in (row.type, other.type) and (rank_now := self.weighed.rank_now):
            rank, theirs = (rank_now + each.outlook[RANK] for each in (row, other))
            return f"the expected rank is {rank:.2f}, against {theirs:.2f} after {name_of(other)}"
        if gap[POINTS] < NEAR_TIE:
            aim = "placement" if self.weighed.placement else "rank"
            how = f"{'better' if is_ahead else 'worse'} for {aim} than {name_of(other)}"
            price = f", though worth {_points(-gap[POINTS])} {fewer}"
            return how + price * bool(gap[POINTS] <= -NEAR_TIE)
        worth = f"it is worth {_points(gap[POINTS])} {more} than"
        if moves.WIN in (row.type, other.type):
            return f"{worth} {name_of(other)}"
        scores, chance = (row.mean_win, other.mean_win), min(row.outlook[WIN], other.outlook[WIN])
        richer = (scores[0] - scores[1]) * (1 if is_ahead else -1)
        causes = {
            WIN: gap[WIN] * (min(scores) or max(scores)),
            WON: richer * chance,
            DEAL_IN: -gap[DEAL_IN] * self.usual_loss,
            TENPAI: gap[TENPAI] * WORTH_OF_TENPAI,
            POINTS: gap[POINTS] * UNEXPLAINED,
        }
        cause = max(causes, key=causes.__getitem__)
        if cause in CHANCES:
            chances = _against(row.outlook[cause], other.outlook[cause])
            return f"{CHANCES[cause]} {chances} after {name_of(other)}"
        paid = f"a win pays {_points(richer)} {more} than after"
        return f"{paid if cause == WON else worth} {name_of(other)}"

    def __iter__(self) -> Iterator[str]:
        """The best row is set against the next, and each other against the best."""
        for row in (rows := self.rows):
            others = rows[1:2] if row is rows[0] else rows[:1]
            parts = [
                self._plan(row),
                *self._safety(row),
                *(self._difference(row, other) for other in others),
            ]
            yield "; ".join(parts) + "."
