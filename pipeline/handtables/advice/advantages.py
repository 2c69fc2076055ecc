"""What one action has over another, for a cause: the fact behind the figures, as a player says it.

Each is the rest of a sentence whose subject is the better action.
"""

from collections.abc import Iterator
from functools import cached_property
from math import expm1

from handtables.advice.actions import Action, Weighed
from handtables.advice.causes import PLACEMENT, READINESS, SAFETY, SPEED, VALUE
from handtables.advice.estimate.features_kernel import AIMS
from handtables.advice.near_yaku import HandLeft
from handtables.advice.opponents.reasons import REASONS, reasons_of
from handtables.advice.opponents.view import FLUSH, RIICHI_STATE
from handtables.advice.outlook import DEAL_IN, POINTS, TENPAI, WIN
from handtables.game.endings import rank_of
from handtables.game.moves import ABORT, MELD_NAMES, NORTH, RIICHI
from handtables.game.needs import place_named
from handtables.game.position import SIDES
from handtables.support.numbers import rough_percent
from handtables.tiles.encoding import FIVES, NAMES, RED, kind_of
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring.points import STICK

# A figure is worth naming if it is so many times the other's.
CLEARLY = 1.08
# This tile is the danger, and not those to come, if it has this share of the gap in deal-ins.
SHARE_NOW = 0.3
NUMERALS = ("no", "one", "two", "three", "four")


def hundreds(points: float) -> str:
    return f"{round(points, -2):,.0f}"


def share(chance: float) -> str:
    return rough_percent(chance) if chance < 0.095 else f"{chance:.0%}"


def tiles_named(kinds: int) -> str:
    return mpsz(kind for kind in range(KINDS) if kinds >> kind & 1)


def _several(count: int, noun: str) -> str:
    return f"{NUMERALS[count]} {noun}{'s' * (count > 1)}"


class Advantages:
    def __init__(self, weighed: Weighed) -> None:
        self.weighed, self.view = weighed, weighed.view
        self._hands: dict[int, HandLeft] = {}

    def hand(self, row: Action) -> HandLeft:
        if id(row) not in self._hands:
            self._hands[id(row)] = HandLeft(self.view, row)
        return self._hands[id(row)]

    def is_furiten(self, row: Action) -> bool:
        gone = 0 if row.discard is None else 1 << kind_of(row.discard)
        return bool(row.accepted & (int(self.view["seats"][0]["river"]) | gone))

    @cached_property
    def _reasons(self) -> list[list[int]]:
        reasons: list[list[int]] = reasons_of(self.view).tolist()
        return reasons

    def safety_of(self, other: int, kind: int) -> str:
        return REASONS[self._reasons[other][kind]].replace(";", ",")

    def _of_waits(self, worse: Action, better: Action) -> Iterator[str]:
        if self.is_furiten(worse) and not self.is_furiten(better):
            yield "is not furiten"
        if worse.lacks_yaku and worse.type != RIICHI and not better.lacks_yaku:
            yield "has a yaku for a ron"
        if worse.lacks_yaku and better.type == RIICHI != worse.type:
            yield "gives the hand a yaku for a ron"
        if better.ukeire > worse.ukeire:
            yield f"waits on {better.ukeire} live tiles, against {worse.ukeire}"
        if worse.type == RIICHI != better.type:
            yield "does not warn the others, and can still change its wait"
        if better.type == RIICHI != worse.type:
            yield "makes the others fold, so the round lasts longer"
        if better.accepted != worse.accepted:
            waits = tiles_named(better.accepted), tiles_named(worse.accepted)
            yield f"waits on {waits[0]}, which is likelier to come than {waits[1]}"

    def _of_shapes(self, worse: Action, better: Action) -> Iterator[str]:
        """Of two hands with one shanten."""
        good, poor = self.weighed.features_of(better), self.weighed.features_of(worse)
        more, wider = better.accepted & ~worse.accepted, f"{better.ukeire} tiles"
        also = f"also takes {tiles_named(more)}" if more else "is wider"
        if better.ukeire > CLEARLY * worse.ukeire:
            yield f"{also}: {wider}, against {worse.ukeire}"
        for feature, words in (
            ("wait", "ends on a wider wait"),
            ("next_ukeire", "is wider after its next useful draw"),
        ):
            ours, theirs = expm1(good[feature]), expm1(poor[feature])
            if ours > CLEARLY * theirs:
                yield f"{words}: about {ours:.1f} tiles, against {theirs:.1f}"
        if yaku := self.hand(better).yaku_over(self.hand(worse)):
            yield f"keeps {yaku} in reach, so it can win without riichi"
        for feature, words in (
            ("pon_copies", "can pon more of its tiles"),
            ("wait_offered", "ends on a wait that the others throw more readily"),
            ("upgrades", "has more draws that improve its shape"),
        ):
            if expm1(good[feature]) > CLEARLY * expm1(poor[feature]):
                yield words
        if better.ukeire > worse.ukeire:
            yield f"{also}: {wider}, against {worse.ukeire}"

    def _speed(self, worse: Action, better: Action) -> Iterator[str]:
        good, poor = self.hand(better), self.hand(worse)
        if worse.type == ABORT:
            yield "has a hand that is worth playing"
        if better.shanten < worse.shanten:
            yield "is a step nearer to ready" if better.shanten else "is ready now"
        if better.shanten == worse.shanten == 0:
            yield from self._of_waits(worse, better)
        if poor.is_open and not poor.yaku and (good.yaku or not good.is_open):
            yield f"keeps a way to a yaku: {next(iter(good.yaku)) if good.is_open else 'riichi'}"
        if poor.is_open and not poor.yaku and better.aim and better.shanten > worse.shanten:
            yield f"goes back for the yaku that the hand lacks: {AIMS[better.aim]}"
        if better.shanten > worse.shanten and better.ukeire > worse.ukeire:
            yield f"trades a hand with {worse.ukeire} tiles for a wider one, with {better.ukeire}"
        if better.shanten == worse.shanten > 0:
            yield from self._of_shapes(worse, better)
        if better.type in MELD_NAMES and better.discard is None:
            yield "gets a further draw"
        if better.risk < worse.risk / CLEARLY and worse.risk > 0.01:
            yield "is less likely to end the round with a deal-in"
        for dora in self._dora_kept(worse, better):
            yield f"{dora}, so the hand is worth playing on for longer"
        yield "keeps tiles that join up more easily"

    def _dora(self, tile: int | None) -> int:
        return 0 if tile is None else int(self.view["dora"][kind_of(tile)]) + (tile >= RED)

    def _dora_kept(self, worse: Action, better: Action) -> Iterator[str]:
        if worse.discard is not None and self._dora(worse.discard) > self._dora(better.discard):
            what = "red five" if worse.discard >= RED else "dora"
            yield f"keeps the {what} {NAMES[worse.discard]}"

    def _value(self, worse: Action, better: Action) -> Iterator[str]:
        good, poor = self.hand(better), self.hand(worse)
        if better.mean_win <= worse.mean_win:
            saves = worse.type == RIICHI != better.type
            yield "saves the stick" if saves else "loses less when it does not win"
        yield from self._dora_kept(worse, better)
        if better.type == RIICHI != worse.type:
            yield "adds riichi, with its chance of ippatsu and ura dora"
        if poor.is_open > good.is_open:
            yield "keeps the hand closed, for riichi"
        if better.type in MELD_NAMES and better.discard is None:
            yield "takes a han" if better.type == NORTH else "adds a dora indicator, and fu"
        if yaku := good.yaku_over(poor):
            yield f"keeps {yaku} in reach"
        if better.shanten > worse.shanten:
            yield f"goes back a step for a dearer hand, of about {hundreds(better.mean_win)}"
        more = better.accepted & ~worse.accepted if better.shanten == worse.shanten else 0
        if dora := more & int(self.view["dora_kinds"]):
            yield f"can still take the dora {tiles_named(dora)}"
        if any(more >> five & 1 and self.view["red"][five] for five in FIVES):
            yield "can still take a red five"
        if better.shanten and worse.shanten:
            runs = (self.weighed.features_of(row)["all_runs"] for row in (better, worse))
            if next(runs) > CLEARLY * next(runs):
                yield "is nearer to pinfu"
        yield f"wins about {hundreds(better.mean_win - worse.mean_win + 50)} more in han and fu"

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
        harms = harms[:, kind_of(row.discard)] if row.discard is not None and row.risk else harms
        harms = harms if harms.ndim == 2 else harms.sum(1)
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
        now, then = self._place_after({}), self._place_after({0: -loss, other + 1: loss + sticks})
        places = place_named(now, players), place_named(then, players)
        return f"dealing in would drop you from {places[0]} to {places[1]}" * (then > now)

    def _safety(self, worse: Action, better: Action) -> Iterator[str]:
        more_now = self.weighed.loss_now(worse) - self.weighed.loss_now(better)
        more = (worse.outlook[DEAL_IN] - better.outlook[DEAL_IN]) * self.weighed.usual_loss
        (other, loss), is_late = self._feared(worse), self.weighed.is_near_the_end
        drop = f", and {self._drop(worse)}" if is_late and self._drop(worse) else ""
        if worse.discard is not None and more_now > max(SHARE_NOW * more, 0):
            why = self.safety_of(other, kind_of(worse.discard))
            yield (
                f"keeps {NAMES[worse.discard]} ({why}) from {self._opponent(other)}: "
                f"it risks {share(worse.risk)} for {hundreds(loss)}{drop}"
            )
        threat = f" against {self._opponent(other)}" * (self.weighed.ready[other] > 0.15) + drop
        if worse.type == RIICHI != better.type:
            yield f"can still fold{threat}"
        if worse.type in MELD_NAMES and better.type not in MELD_NAMES:
            yield f"keeps more tiles to fold with{threat}"
        if worse.shanten < better.shanten:
            yield f"does not have to push on{threat}"
        yield f"keeps safer tiles for later{threat}"

    def _readiness(self, worse: Action, better: Action) -> Iterator[str]:
        chances = share(better.outlook[TENPAI]), share(worse.outlook[TENPAI])
        yield f"is paid for being ready at the draw {chances[0]} of the time, against {chances[1]}"

    def _place_by_winning(self, row: Action) -> int:
        others = self.weighed.players - 1
        paid = dict.fromkeys(range(1, others + 1), -row.mean_win / others)
        return self._place_after(paid | {0: row.mean_win + STICK * int(self.view["sticks"])})

    def _placement(self, worse: Action, better: Action) -> Iterator[str]:
        is_safer = better.outlook[DEAL_IN] < worse.outlook[DEAL_IN]
        good, poor = self._place_by_winning(better), self._place_by_winning(worse)
        place, other, now = (
            place_named(rank, self.weighed.players) for rank in (good, poor, self._place_after({}))
        )
        if good < poor and better.outlook[WIN] > 0.01:
            yield (
                f"plays for the {hundreds(better.mean_win)} that would make you {place}, "
                f"where {hundreds(worse.mean_win)} leaves you {other}"
            )
        if is_safer and (drop := self._drop(worse)):
            yield f"is safer, and {drop}"
        if better.outlook[WIN] > worse.outlook[WIN]:
            verb = "keep" if place == now else "make"
            yield f"is quicker, and its win would {verb} you {place}"
        if is_safer:
            yield f"is safer, and at {now} you have more to lose than to gain"
        if better.mean_win > worse.mean_win:
            yield f"plays for more, since a cheap win does little for you at {now}"
        yield from self._readiness(worse, better)

    def of(self, cause: str, worse: Action, better: Action) -> str:
        """The first fact that holds."""
        facts = {
            SPEED: self._speed,
            VALUE: self._value,
            SAFETY: self._safety,
            READINESS: self._readiness,
            PLACEMENT: self._placement,
        }
        return next(facts[cause](worse, better))
