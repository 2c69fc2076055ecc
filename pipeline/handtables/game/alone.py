"""The position of a player who is alone, where nothing says who showed a tile, or when."""

from handtables.errors import HandError, InputError, require_text
from handtables.game.described import Described, Discard, Player, position_of
from handtables.game.position import Position
from handtables.game.state import WALLS
from handtables.support.numbers import whole_number
from handtables.tiles.encoding import NAMES, NORTH_TILE, RED, TILES, kind_of
from handtables.tiles.hand import counts, kinds_of, read_hand, read_tiles, set_cause, spelling_cause
from handtables.tiles.rules import COPIES, MAX_HAND_TEXT, MELDS
from handtables.tiles.scoring import faults
from handtables.tiles.scoring.rule_sets import Rules, reds_in_suit, rules_named
from handtables.tiles.scoring.situation import MOST_INDICATORS, wind


def checked_norths(norths: object, players: int) -> int:
    if (count := whole_number("norths", norths, 0, COPIES)) and players != 3:
        raise InputError(f"norths is {count}, and only three players set them aside")
    return count


def read_alone(
    text: str,
    players: int,
    rules: str | Rules,
    *,
    indicators: str,
    seen: str,
    river: str,
    seat: str,
    round: str,
    norths: object = 0,
) -> Position:
    require_text("indicators", indicators)
    winds, rules = (wind("seat", seat), wind("round", round)), rules_named(rules)
    hand = read_hand(text, players, seen, river)
    if cause := spelling_cause(indicators, MAX_HAND_TEXT):
        raise HandError(text, f"comes with a list of indicators that {cause}")
    shown = read_tiles(indicators)
    visible = hand.tiles + hand.melded + hand.seen + hand.river + shown
    if cause := set_cause(counts(kinds_of(visible)), players, " with the indicators"):
        raise HandError(text, cause)
    norths = checked_norths(norths, players)
    if cause := set_cause(
        counts(kinds_of(visible) + (NORTH_TILE,) * norths), players, " with the norths"
    ):
        raise HandError(text, cause)
    if lacking := MELDS - len(hand.tiles) // 3 - len(hand.melds):
        raise HandError(
            text,
            f"lacks {lacking} of its melds, which its score depends on; write each, as in [555z]",
        )
    if len(shown) > MOST_INDICATORS:
        raise HandError(text, faults.CAUSES[faults.INDICATORS])
    for suit, red in enumerate(range(RED, TILES)):
        if visible.count(red) > reds_in_suit(rules.red_fives, suit):
            raise HandError(text, faults.CAUSES[faults.REDS].format(tile=NAMES[kind_of(red)]))
    if winds[0] >= players:
        raise InputError("seat is N, and three players have no such seat")
    others = range(int(players) - 1)
    seats = [
        Player(list(map(Discard, hand.river)), hand.melds, norths),
        *(Player() for _ in others),
    ]
    told = Described(seats, hand.tiles, shown, hand.seen, *winds, None, rules)
    return position_of(told, [len(own.river) for own in seats], WALLS[len(seats)])
