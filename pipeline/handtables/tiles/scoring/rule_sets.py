"""The rules that differ between rule sets."""

from typing import NamedTuple

from handtables.errors import InputError
from handtables.support.names import unknown

YES_OR_NO = dict.fromkeys(("yes", "true", "t", "y", "1", "1.0"), True) | dict.fromkeys(
    ("no", "false", "f", "n", "0", "0.0"), False
)


class Rules(NamedTuple):
    """The defaults are Tenhou's."""

    # In the set: none, one in each suit, or those and a second 5p.
    red_fives: int = 3
    # 4 han 30 fu and 3 han 60 fu are mangan.
    round_up_mangan: bool = False
    # 13 han is a yakuman.
    counted_yakuman: bool = True
    yakuman_add_up: bool = True
    # The four yakuman that are marked `doubles` count twice.
    double_yakuman: bool = False
    # For a pair of the wind of both seat and round.
    double_wind_fu: int = 4
    open_tanyao: bool = True
    # After a chi or pon, a tile that would have made the same call may be discarded.
    swap_calls: bool = False
    # A round can end early: for nine terminals, or for four winds, riichi or kans.
    aborts: bool = True
    # Thirteen orphans may win on a closed kan.
    rob_closed_kan: bool = False
    # Riichi takes 1,000 points in hand, and a draw still to come.
    riichi_needs_points: bool = True
    riichi_needs_draw: bool = True
    # A kan in riichi must keep every reading of the hand, and not only its waits.
    strict_riichi_kan: bool = False
    # Three wins on one tile abort the round.
    triple_ron_aborts: bool = True
    # A score below zero ends the game.
    ends_below_zero: bool = True
    # Until somebody has 30,000 (40,000 of three players), the game goes on for one more wind.
    extra_rounds: bool = True
    # A dealer who leads after the last hand does not deal again.
    dealer_stops: bool = True

    def __str__(self) -> str:
        """As `rules_named` reads it: the nearest rule set, and the switches that differ from it."""

        def switches(name: str) -> list[str]:
            pairs = zip(self._fields, self, RULE_SETS[name], strict=True)
            return [f"{rule}={value}".lower() for rule, value, usual in pairs if value != usual]

        nearest = min(RULE_SETS, key=lambda name: len(switches(name)))
        return ",".join([nearest, *switches(nearest)])


# The same as the fields of a NumPy record. The scorer reads either alike.
RULES = [(name, "i1") for name in Rules._fields]

_CONTEST = Rules(
    aborts=False,
    riichi_needs_points=False,
    strict_riichi_kan=True,
    triple_ron_aborts=False,
    ends_below_zero=False,
    extra_rounds=False,
    dealer_stops=False,
)
RULE_SETS = {
    "tenhou": Rules(),
    "mahjong_soul": Rules(double_yakuman=True, rob_closed_kan=True, triple_ron_aborts=False),
    "m_league": _CONTEST._replace(
        round_up_mangan=True, counted_yakuman=False, double_wind_fu=2, riichi_needs_draw=False
    ),
    "wrc": _CONTEST._replace(
        red_fives=0, round_up_mangan=True, double_wind_fu=2, riichi_needs_draw=False
    ),
    "ema": _CONTEST._replace(
        red_fives=0, counted_yakuman=False, yakuman_add_up=False, rob_closed_kan=True
    ),
}
RULE_SETS["ema2025"] = RULE_SETS["ema"]._replace(round_up_mangan=True)
NUMBERS = {"red_fives": (0, 3, 4), "double_wind_fu": (2, 4)}


def _switch(name: str, value: object) -> int:
    if name not in Rules._fields:
        raise unknown("rule switch", name, Rules._fields)
    choices = {str(number): number for number in NUMBERS[name]} if name in NUMBERS else YES_OR_NO
    if (text := str(value).strip().lower()) not in choices:
        allowed = " or ".join(choices) if name in NUMBERS else "yes or no"
        raise InputError(f"the rule {name} is {text[:40]!r}; it must be {allowed}")
    return choices[text]


def rules_named(rules: "str | Rules") -> Rules:
    """From a `Rules`, or from text such as `tenhou` or `wrc,red_fives=3,open_tanyao=no`."""
    if isinstance(rules, Rules):
        return Rules._make(_switch(*pair) for pair in rules._asdict().items())
    if not isinstance(rules, str):
        raise InputError(f"rules must be a name or a Rules, not a {type(rules).__name__}")
    parts = [part.strip().replace(" ", "_").replace("-", "_") for part in rules.lower().split(",")]
    name = "tenhou" if "=" in parts[0] else parts.pop(0)
    if name not in RULE_SETS:
        raise unknown("rule set", name, RULE_SETS)
    pairs = ([side.strip("_") for side in part.partition("=")[::2]] for part in parts)
    changes: dict[str, int] = {}
    for key, value in pairs:
        if changes.setdefault(key, chosen := _switch(key, value)) != chosen:
            raise InputError(f"the rule {key} is given twice, with different values")
    return Rules._make((RULE_SETS[name]._asdict() | changes).values())


def reds_in_suit(red_fives: int, suit: int) -> int:
    return (red_fives > 0) + (red_fives == 4 and suit == 1)
