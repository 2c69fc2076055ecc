"""What one action has over another, for a cause: the fact behind the figures, as a player says it.

Each is the rest of a sentence whose subject is the better action.
"""

from collections.abc import Iterator
from math import expm1

from handtables.advice.actions import Action, Weighed
from handtables.advice.causes import PLACEMENT, READINESS, SAFETY, SPEED, VALUE
from handtables.advice.estimate.features_kernel import AIMS
from handtables.advice.near_yaku import HandLeft
from handtables.advice.opponents.view import SUITS
from handtables.advice.stakes import Stakes
from handtables.advice.wording import UNEXPLAINED, hundreds, tiles_named
from handtables.game.moves import ABORT, MELD_NAMES, NORTH, RIICHI
from handtables.tiles.encoding import EAST_TILE, FIVES, NAMES, RED, kind_of

# A figure is worth naming if it is so many times the other's.
CLEARLY = 1.08
# A reach is the root of a share, and two that differ by so much are worth naming.
NEARER = 0.1
REACHES = {"three_colours": "three colours", "straight": "a straight", "closed_flush": "a flush"}
REACHES |= {"outside": "an outside hand", "simples": "all simples", "seven_pairs": "seven pairs"}
REACHES |= {"value_triplet": "a value triplet", "all_triplets": "all triplets"}
YAKUMAN_RON = 32_000


class Advantages:
    def __init__(self, weighed: Weighed) -> None:
        self.weighed, self.view, self.stakes = weighed, weighed.view, Stakes(weighed)
        self._hands: dict[int, HandLeft] = {}

    def hand(self, row: Action) -> HandLeft:
        if id(row) not in self._hands:
            self._hands[id(row)] = HandLeft(self.view, row)
        return self._hands[id(row)]

    def is_furiten(self, row: Action) -> bool:
        gone = 0 if row.discard is None else 1 << kind_of(row.discard)
        return bool(row.accepted & (int(self.view["seats"][0]["river"]) | gone))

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
            is_yakuman = better.mean_win > 0.99 * YAKUMAN_RON
            yield "does not warn the others" + ", and riichi adds nothing to a yakuman" * is_yakuman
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
        hand, its_hand = self.hand(better), self.hand(worse)
        if (yaku := hand.yaku_over(its_hand)) and not (hand.is_open and its_hand.yaku):
            yield f"keeps {yaku} in reach" + ", so it can win without riichi" * (not hand.is_open)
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
        if better.shanten < worse.shanten:
            yield "is nearer to ready" if better.shanten else "is ready now"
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
        if worse.type in MELD_NAMES and worse.discard is None:
            yield "can still use those tiles otherwise"
        yield f"wins more often, {UNEXPLAINED}"

    def _speed_and_dora(self, worse: Action, better: Action) -> Iterator[str]:
        """A player would miss a dora that is thrown, though it is the smaller part."""
        facts = next(self._speed(worse, better)), *self._dora_kept(worse, better)
        yield ", and ".join(facts)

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
            yield from self._of_reach(worse, better)
        yield f"wins about {hundreds(better.mean_win - worse.mean_win + 50)} more, {UNEXPLAINED}"

    def _of_reach(self, worse: Action, better: Action) -> Iterator[str]:
        """The further ways to a han, of two hands that are not ready."""
        good, poor = self.weighed.features_of(better), self.weighed.features_of(worse)
        if worse.discard is not None and (kind := kind_of(worse.discard)) < EAST_TILE:
            near = (0b11011 << kind >> 2) & SUITS[kind // 9] & int(self.view["dora_kinds"])
            if near and not self.hand(worse).held[kind]:
                yield f"keeps {NAMES[worse.discard]}, which can join the dora {tiles_named(near)}"
        for feature, yaku in REACHES.items():
            if good[feature] > poor[feature] + NEARER:
                yield f"is nearer to {yaku}"
        if good["all_runs"] > CLEARLY * poor["all_runs"] and good["all_runs"] > good["seven_pairs"]:
            yield "is nearer to pinfu"

    def of(self, cause: str, worse: Action, better: Action) -> str:
        """The first fact that holds."""
        if better.type == ABORT:
            return "spares you a round that is likelier to cost than to pay"
        if worse.type == ABORT:
            return "plays a hand that is likelier to pay than to cost"
        facts = {
            SPEED: self._speed_and_dora,
            VALUE: self._value,
            SAFETY: self.stakes.safety,
            READINESS: self.stakes.readiness,
            PLACEMENT: self.stakes.placement,
        }
        return next(facts[cause](worse, better))
