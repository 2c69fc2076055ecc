"""What one action loses against a better one, in parts that add up."""

from handtables.advice.actions import Action, Weighed
from handtables.advice.near_yaku import HandLeft
from handtables.advice.outlook import DEAL_IN, MERIT, POINTS, TENPAI, WIN

CAUSES = SPEED, VALUE, SAFETY, READINESS, PLACEMENT = (
    "speed",
    "value",
    "safety",
    "readiness",
    "placement",
)
# These only apportion a gap: about what a seat loses in a round that it neither wins nor deals
# into, and what being ready at an exhaustive draw gains over that.
BYSTANDING, WORTH_OF_TENPAI = 1000, 2500
# Close scores make every point count for more. Past this factor, the scores are the cause.
MOST_WORTH_OF_A_POINT = 3
# The share of another hand's wins that is too small to come from the tiles.
FAR_LESS = 0.25


def _deal_in_loss(weighed: Weighed, row: Action) -> float:
    """This tile has its own price, and later ones the usual."""
    later = (row.outlook[DEAL_IN] - row.risk) * weighed.usual_loss
    return weighed.loss_now(row) + later - row.outlook[DEAL_IN] * BYSTANDING


def lets_its_wins_go(weighed: Weighed, row: Action, other: Action) -> bool:
    """Whether it wins far less often than its tiles allow, since its wins would fix a low place."""
    if not weighed.is_near_the_end or row.outlook[WIN] >= FAR_LESS * other.outlook[WIN]:
        return False
    hand, is_wide = HandLeft(weighed.view, row), 2 * row.ukeire >= other.ukeire
    has_yaku = not row.lacks_yaku and (bool(hand.yaku) or not hand.is_open or not row.shanten)
    is_as_near = row.shanten < other.shanten or (row.shanten == other.shanten and is_wide)
    return has_yaku and is_as_near and row.ukeire > 0


def _in_points(weighed: Weighed, worse: Action, better: Action) -> dict[str, float]:
    slower, faster = sorted((worse, better), key=lambda row: row.outlook[WIN])
    parts = {
        SPEED: (better.outlook[WIN] - worse.outlook[WIN]) * (faster.mean_win + BYSTANDING),
        VALUE: (better.mean_win - worse.mean_win) * slower.outlook[WIN],
        SAFETY: _deal_in_loss(weighed, worse) - _deal_in_loss(weighed, better),
        READINESS: (better.outlook[TENPAI] - worse.outlook[TENPAI]) * WORTH_OF_TENPAI,
    }
    if worse.outlook[DEAL_IN] <= better.outlook[DEAL_IN] and worse.risk <= better.risk:
        parts[SAFETY] = min(parts[SAFETY], 0.0)
    # The rest, such as sticks, goes to the parts that point its way, so that none changes sign.
    rest = better.outlook[POINTS] - worse.outlook[POINTS] - sum(parts.values())
    alike = {cause: part for cause, part in parts.items() if part * rest > 0} or {VALUE: 1.0}
    return {
        cause: part + rest * alike.get(cause, 0) / sum(alike.values())
        for cause, part in parts.items()
    }


def split(weighed: Weighed, worse: Action, better: Action) -> dict[str, float]:
    """The gap in merit, by cause. A part is negative where the worse action is ahead."""
    cost, points = (better.outlook[lane] - worse.outlook[lane] for lane in (MERIT, POINTS))
    worth = min(cost / points, MOST_WORTH_OF_A_POINT) if points > 0 else 1.0
    parts = {cause: worth * part for cause, part in _in_points(weighed, worse, better).items()}
    if lets_its_wins_go(weighed, worse, better):
        parts[SPEED] = min(parts[SPEED], 0.0)
    return parts | {PLACEMENT: cost - sum(parts.values())}


def largest(parts: dict[str, float]) -> str:
    return max(parts, key=parts.__getitem__)
