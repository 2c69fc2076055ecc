"""The name of a slip: by what kind of action it differs from the best, or else by its cause."""

from typing import NamedTuple

from handtables.advice import outlook
from handtables.advice.actions import Action, Weighed
from handtables.advice.causes import PLACEMENT, READINESS, SAFETY, SPEED, VALUE
from handtables.advice.notes import GIVEN_UP, NEARLY_AS_SAFE, THREAT
from handtables.advice.outlook import MERIT
from handtables.game.moves import ABORT, CHI, DISCARD, MELD_NAMES, NORTH, PON, RIICHI, WIN

GROUPS = ("efficiency", "defence", "calls", "riichi", "kans", "wins", "placement")
EFFICIENCY, DEFENCE, CALLS, DECLARING, KANS, WINS, PLACES = GROUPS


class Habit(NamedTuple):
    group: str
    words: str


BY_CAUSE = {
    SPEED: Habit(EFFICIENCY, "a slower hand"),
    VALUE: Habit(EFFICIENCY, "a cheaper hand"),
    SAFETY: Habit(DEFENCE, "too bold"),
    READINESS: Habit(EFFICIENCY, "not ready at the draw"),
    PLACEMENT: Habit(PLACES, "blind to the scores"),
}
TIMID, WRONG_WAIT = Habit(DEFENCE, "too careful"), Habit(EFFICIENCY, "the wrong wait")
# The actions that have a name, each with its group. Of two, the earlier one names the slip.
ACTIONS = {WIN: Habit(WINS, "win"), ABORT: Habit(WINS, "abort"), NORTH: Habit(KANS, "north")}
ACTIONS |= dict.fromkeys(sorted(MELD_NAMES.keys() - {CHI, PON, NORTH}), Habit(KANS, "kan"))
ACTIONS |= dict.fromkeys((CHI, PON), Habit(CALLS, "call")) | {RIICHI: Habit(DECLARING, "riichi")}


def _is_about_the_tile(rows: list[Action], played: Action) -> bool:
    """Whether the discard costs more than declaring, or not declaring, does."""
    best = rows[0]
    if {played.type, best.type} - {DISCARD, RIICHI}:
        return False
    twin = next((r for r in rows if (r.type, r.discard) == (played.type, best.discard)), None)
    merits = played.outlook[MERIT] + best.outlook[MERIT]
    return played.shanten > 0 or (twin is not None and 2 * twin.outlook[MERIT] > merits)


def _by_action(played: Action, best: Action) -> Habit | None:
    made, due = ACTIONS.get(played.type), ACTIONS.get(best.type)
    for action in ACTIONS.values():
        if action == made == due:
            return action._replace(words=f"the wrong {action.words}")
        if action == made:
            article = "an" if played.type == ABORT else "a"
            return action._replace(words=f"{article} {action.words} too many")
        if action == due:
            return action._replace(words=f"a missed {action.words}")
    return None


def _gives_way(weighed: Weighed, played: Action) -> bool:
    """Whether it takes one of the safest tiles against a threat, where the best goes on."""
    best, least = weighed.actions[0], min(row.risk for row in weighed.actions)
    is_safest = played.risk < least + NEARLY_AS_SAFE and played.risk <= best.risk
    backs_off = played.shanten > best.shanten or best.risk > played.risk + NEARLY_AS_SAFE
    backs_off |= played.outlook[outlook.WIN] < GIVEN_UP
    return max(weighed.ready) >= THREAT and is_safest and backs_off


def habit_of(weighed: Weighed, played: Action, cause: str) -> Habit:
    best = weighed.actions[0]
    if not _is_about_the_tile(weighed.actions, played) and (habit := _by_action(played, best)):
        return habit
    if cause in (SPEED, VALUE, READINESS) and _gives_way(weighed, played):
        return TIMID
    has_other_wait = played.shanten == best.shanten == 0 and played.accepted != best.accepted
    return WRONG_WAIT if has_other_wait and cause in (SPEED, VALUE) else BY_CAUSE[cause]
