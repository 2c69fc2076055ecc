"""The advantages that lie in the table and not in the hand: opponents, the draw and the scores."""

from collections.abc import Iterator
from functools import cached_property

from handtables.advice.actions import Action, Weighed
from handtables.advice.causes import lets_its_wins_go
from handtables.advice.opponents.reasons import REASONS, reasons_of
from handtables.advice.opponents.view import FLUSH, RIICHI_STATE
from handtables.advice.outlook import DEAL_IN, POINTS, TENPAI, WIN
from handtables.advice.wording import ITS_RISK, UNEXPLAINED, hundreds, share
from handtables.game.endings import rank_of
from handtables.game.moves import MELD_NAMES, RIICHI
from handtables.game.needs import place_named
from handtables.game.position import SIDES
from handtables.tiles.encoding import NAMES, kind_of
from handtables.tiles.scoring.points import STICK

# This tile is the danger, and not those to come, if it has this share of the gap in deal-ins.
SHARE_NOW = 0.3
# An opponent who is less likely to be ready goes unnamed.
WORTH_NAMING = 0.15
MANGAN_RON, DEALERS_MANGAN_RON = 8000, 12_000
NUMERALS = ("no", "one", "two", "three", "four")


def _several(count: int, noun: str) -> str:
    return f"{NUMERALS[count]} {noun}{'s' * (count > 1)}"


class Stakes:
    def __init__(self, weighed: Weighed) -> None:
        self.weighed, self.view = weighed, weighed.view

    @cached_property
    def _reasons(self) -> list[list[int]]:
        reasons: list[list[int]] = reasons_of(self.view).tolist()
        return reasons

    def safety_of(self, other: int, kind: int) -> str:
        return REASONS[self._reasons[other][kind]].replace(";", ",")

    def _opponent(self, other: int) -> str:
        """Who it is, and what it shows."""
        seat, side = self.view["seats"][other + 1], SIDES[self.weighed.players][other]
        where = side if side == "across" else f"on the {side}"
        who = f"the {'dealer' if seat['is_dealer'] else 'seat'} {where}"
        if seat["state"] == RIICHI_STATE:
            return f"{who}, who is in riichi"
        values, melds = int(seat["triplets"] & seat["values"]).bit_count(), int(seat["melds"])
        of_value = f" ({NUMERALS[values]} of value tiles)" * (0 < values < melds)
        noun = "value meld" if values == melds else "meld"
        shows = [_several(melds, noun) + of_value] * bool(melds)
        shows += ["a likely flush"] * bool(seat["clues"][FLUSH])
        shows += [f"{seat['dora']} dora"] * bool(seat["dora"])
        return f"{who}, who " + (f"shows {' and '.join(shows)}" if shows else "may be ready by now")

    def _feared(self, row: Action) -> tuple[int, float]:
        """The opponent by whom its discard loses most, and the mean deal-in to that one."""
        harms = self.weighed.harms[: self.weighed.players - 1]
        if row.discard is not None and row.risk:
            harms = harms[:, kind_of(row.discard)]
        else:
            harms = harms.sum(1)
        other = int(harms[:, POINTS].argmin())
        return other, float(-harms[other, POINTS] / max(harms[other, DEAL_IN], 1e-12))

    def _place_after(self, changes: dict[int, float]) -> int:
        """The changes go by the order of play, from the seat itself."""
        seat, players = int(self.view["seat"]), self.weighed.players
        scores = self.view["scores"][:players].tolist()
        after = [score + changes.get((n - seat) % players, 0) for n, score in enumerate(scores)]
        return rank_of(after, players, seat)

    def _drop(self, row: Action) -> str:
        """What a deal-in does to the seat's place; empty if it stays."""
        (other, loss), players = self._feared(row), self.weighed.players
        sticks = STICK * int(self.view["sticks"])
        mangan = DEALERS_MANGAN_RON if self.view["seats"][other + 1]["is_dealer"] else MANGAN_RON
        ranks = [
            self._place_after({0: -paid, other + 1: paid + sticks * bool(paid)})
            for paid in (0, loss, max(loss, mangan))
        ]
        now, usual, worst = (place_named(rank, players) for rank in ranks)
        if ranks[1] == ranks[0]:
            return f"dealing into a mangan would drop you from {now} to {worst}" * (worst != now)
        further = f", and a mangan to {worst}" * (worst != usual)
        return f"dealing in would drop you from {now} to {usual}{further}"

    def safety(self, worse: Action, better: Action) -> Iterator[str]:
        more_now = self.weighed.loss_now(worse) - self.weighed.loss_now(better)
        more = (worse.outlook[DEAL_IN] - better.outlook[DEAL_IN]) * self.weighed.usual_loss
        (other, loss), is_late = self._feared(worse), self.weighed.is_near_the_end
        drop = f", and {fall}" if is_late and (fall := self._drop(worse)) else ""
        if worse.discard is not None and more_now > max(SHARE_NOW * more, 0):
            why = self.safety_of(other, kind_of(worse.discard))
            yield (
                f"keeps {NAMES[worse.discard]} ({why}) from {self._opponent(other)}: "
                f"{ITS_RISK} {share(worse.risk)} for {hundreds(loss)}{drop}"
            )
        threat = (
            f" against {self._opponent(other)}" * (self.weighed.ready[other] > WORTH_NAMING) + drop
        )
        if worse.type == RIICHI != better.type:
            yield f"can still fold{threat}"
        if worse.type in MELD_NAMES and better.type not in MELD_NAMES:
            yield f"keeps more tiles to fold with{threat}"
        if worse.shanten < better.shanten:
            yield f"does not have to push on{threat}"
        if worse.type == better.type and worse.shanten == better.shanten:
            yield f"keeps safer tiles for later{threat}"
        yield f"has fewer tiles to push later{threat}"

    def readiness(self, worse: Action, better: Action) -> Iterator[str]:
        chances = share(better.outlook[TENPAI]), share(worse.outlook[TENPAI])
        yield f"leaves you ready at the draw {chances[0]} of the time, against {chances[1]}"

    def _place_by_winning(self, row: Action) -> int:
        others = self.weighed.players - 1
        paid = dict.fromkeys(range(1, others + 1), -row.mean_win / others)
        return self._place_after(paid | {0: row.mean_win + STICK * int(self.view["sticks"])})

    def placement(self, worse: Action, better: Action) -> Iterator[str]:
        is_safer = better.outlook[DEAL_IN] < worse.outlook[DEAL_IN]
        good, poor = self._place_by_winning(better), self._place_by_winning(worse)
        place, other, now = (
            place_named(rank, self.weighed.players) for rank in (good, poor, self._place_after({}))
        )
        if lets_its_wins_go(self.weighed, worse, better):
            yield f"plays for a win that helps, where the other hand's would only leave you {now}"
        if good < poor and better.outlook[WIN] > 0.01:
            yield (
                f"plays for the {hundreds(better.mean_win)} that would make you {place}, "
                f"where {hundreds(worse.mean_win)} leaves you {other}"
            )
        if is_safer and (drop := self._drop(worse)):
            yield f"is safer, and {drop}"
        is_quicker = better.outlook[WIN] > worse.outlook[WIN]
        if is_quicker and good < self.weighed.players:
            why = f"would make you {place}" if place != now else f"guards your {place} place"
            yield f"wins more often, and a win {why}"
        if is_safer:
            yield f"is safer, and at {now} you have more to lose than to gain"
        if better.mean_win > worse.mean_win:
            yield f"plays for more, since a cheap win does little for you at {now}"
        if better.outlook[TENPAI] > worse.outlook[TENPAI]:
            yield from self.readiness(worse, better)
        yield f"suits the scores better, {UNEXPLAINED}"
