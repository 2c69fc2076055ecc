"""The reason for an action, as a player would say it. Every figure is the model's own."""

from collections.abc import Iterator

from handtables.advice.actions import Action, Weighed
from handtables.advice.advantages import Advantages
from handtables.advice.causes import PLACEMENT, largest, split
from handtables.advice.estimate.features_kernel import AIMS, ORPHANS_AIM
from handtables.advice.near_yaku import SEVEN_PAIRS
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.outlook import DEAL_IN, FOLDS, MERIT, POINTS, RANK, TENPAI, WIN
from handtables.advice.wording import ITS_RISK, hundreds, share, tiles_named
from handtables.game import moves
from handtables.game.moves import ABORT, DISCARD, MELD_NAMES, NORTH, PASS, RIICHI
from handtables.game.position import SIDES
from handtables.tiles.encoding import NAMES, kind_of
from handtables.tiles.hand import mpsz

# Merits that differ by less are a near tie. A merit is about a point.
NEAR_TIE = 60
# An opponent who is so likely to be ready is a threat, and a hand that so seldom wins has given up.
THREAT, GIVEN_UP = 0.25, 0.03
# A lower risk is not worth a word, and a tile with no more risk than the safest still folds.
SLIGHT, NEARLY_AS_SAFE = 0.001, 0.02
# Seven pairs is the plan if it has half of a closed hand's reach. The feature is that share's root.
MOSTLY_PAIRS = 0.5**0.5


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
        self.in_riichi, self.advantages = bool(seat["state"] == RIICHI_STATE), Advantages(weighed)
        self.threats = [other for other, ready in enumerate(weighed.ready) if ready >= THREAT]
        self.harms = weighed.harms.tolist() if self.threats else []
        self.rows = rows = weighed.actions
        self.may_win = any(row.type == moves.WIN for row in rows)
        self.riichi_with = {row.discard: row for row in rows if row.type == RIICHI}
        self.least_shanten = min((row.shanten for row in rows if row.type == DISCARD), default=0)
        self.least_risk = min(row.risk for row in rows)

    def _safety(self, row: Action) -> Iterator[str]:
        if self.threats and row.discard is not None:
            kind, tile = kind_of(row.discard), NAMES[row.discard]
            worst = min(self.threats, key=lambda other: self.harms[other][kind][POINTS])
            side = SIDES[self.weighed.players][worst]
            why = f"({side}: {self.advantages.stakes.safety_of(worst, kind)})"
            if self.harms[worst][kind][DEAL_IN]:
                yield f"{tile} risks {share(row.risk)} {why}"
            else:
                others = f" but for {share(row.risk)} against the others" * (row.risk >= SLIGHT)
                yield f"{tile} is safe {why}{others}"

    def _aim(self, row: Action) -> str:
        if row.aim == ORPHANS_AIM:
            return AIMS[row.aim]
        if row.outlook[WIN] <= GIVEN_UP:
            return ""
        is_pairs = self.weighed.features_of(row)["seven_pairs"] > MOSTLY_PAIRS
        return " or ".join(filter(None, (SEVEN_PAIRS * bool(is_pairs), AIMS[row.aim])))

    def _state(self, row: Action) -> str:
        if not self.weighed.wall:
            return f"{row.shanten}-shanten" if row.shanten > 0 else "ready"
        if row.shanten > 0:
            aim = self._aim(row)
            return f"{row.shanten}-shanten with {row.ukeire} tiles" + f", toward {aim}" * bool(aim)
        is_pairs = row.accepted.bit_count() == 1 and self.advantages.hand(row).pairs == 6
        waits = tiles_named(row.accepted) + f" for {SEVEN_PAIRS}" * is_pairs
        lacks_yaku = row.lacks_yaku and row.type != RIICHI and not self.in_riichi
        flaws = ", furiten" * self.advantages.is_furiten(row) + ", no yaku for a ron" * lacks_yaku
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
            return f"Wins {hundreds(row.mean_win)}{ura}"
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
        return f"{start}, and wins {share(win)} for {hundreds(row.mean_win)}"

    def _beside_a_win(self, row: Action, other: Action) -> str:
        if placement := self.weighed.placement:
            worths = (self.weighed.placement_after(each) or 0.0 for each in (row, other))
            ours, others = map(placement.printed, worths)
            return f"the place is worth {ours}, against {others} after {name_of(other)}"
        if rank_now := self.weighed.rank_now:
            rank, theirs = (rank_now + each.outlook[RANK] for each in (row, other))
            return f"the expected rank is {rank:.2f}, against {theirs:.2f} after {name_of(other)}"
        gap = row.outlook[POINTS] - other.outlook[POINTS]
        how = "more" if gap > 0 else "less"
        return f"it is worth {hundreds(abs(gap))} {how} than {name_of(other)}"

    def difference(self, row: Action, other: Action) -> str:
        """What the better of the two has over the other, in the largest part of their gap."""
        worse, better = sorted((row, other), key=lambda each: each.outlook[MERIT])
        if better.outlook[MERIT] - worse.outlook[MERIT] < NEAR_TIE:
            return f"about as good as {name_of(other)}"
        if moves.WIN in (row.type, other.type):
            return self._beside_a_win(row, other)
        cause = largest(split(self.weighed, worse, better))
        advantage = self.advantages.of(cause, worse, better)
        if cause == PLACEMENT:
            aim = "placement" if self.weighed.placement else "rank"
            how, who = ("better", ": it") if row is better else ("worse", ", which")
            return f"{how} for {aim} than {name_of(other)}{who} {advantage}"
        subject = f"compared with {name_of(other)}, it" if row is better else name_of(other)
        return f"{subject} {advantage}"

    def __iter__(self) -> Iterator[str]:
        """The best row is set against the next, and each other against the best."""
        for row in (rows := self.rows):
            others = rows[1:2] if row is rows[0] else rows[:1]
            differences = [self.difference(row, other) for other in others]
            tells_its_risk = row is not rows[0] and ITS_RISK in differences[0]
            safety = () if tells_its_risk else self._safety(row)
            yield "; ".join([self._plan(row), *safety, *differences]) + "."
