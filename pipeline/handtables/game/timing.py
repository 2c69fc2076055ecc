"""How far a described round has come: its turn, its wall and its rivers each tell of the others."""

from handtables.errors import InputError
from handtables.game.described import Described
from handtables.game.state import MOST_TURNS, WALLS
from handtables.tiles.rules import COPIES, MELDS, USUAL_TURN


def _usual_discards(told: Described, turn: int) -> list[int]:
    """Each seat's, at the seat's own turn in a round with no calls."""
    players = len(told.seats)
    made = players * (turn - told.must_discard) + told.wind
    if told.giver is not None:
        made += told.giver + 1 - players
    return [(made - told.wind_of(place) - 1) // players + 1 for place in range(players)]


def _first_turn(told: Described) -> int:
    """The earliest at which the seat can hold this hand and be offered this tile."""
    has_played = told.giver is not None and told.wind_of(told.giver) > told.wind
    after_calls = told.seats[0].fewest_turns + (told.drawn is not None)
    return max(told.must_discard or has_played, after_calls)


def _draws(told: Described, discards: list[int]) -> int:
    """A chi or pon takes the place of a draw. A closed kan or a north adds one."""
    melds = [meld for own in told.seats for meld in own.melds]
    extra = sum(meld.is_closed - (len(meld.tiles) < COPIES) for meld in melds)
    return max(sum(discards) + told.must_discard + extra + sum(own.norths for own in told.seats), 0)


def _discards(told: Described, turn: int) -> list[int]:
    """A river that is too short for the turn is taken to be only the end of one."""
    found = [turn - told.must_discard]
    for own, usual in zip(told.seats[1:], _usual_discards(told, turn)[1:], strict=True):
        listed = len(own.river)
        is_whole = listed > own.is_offer_added and listed + told.calls >= usual
        found.append(max(listed, 0 if is_whole else usual, own.fewest_turns))
    return found


def _turn_of_rivers(told: Described) -> int | None:
    listed = [len(own.river) for own in told.seats]
    if sum(listed) == sum(own.is_offer_added for own in told.seats):
        return None
    at_first = _usual_discards(told, 0)
    turns = [count - before for count, before in zip(listed, at_first, strict=True) if count]
    own = listed[0] + told.must_discard
    is_own_whole = listed[0] and own + told.calls + 1 >= max(turns)
    return own if is_own_whole else max(own, *turns)


def _turn_of_wall(told: Described, wall: int) -> int:
    drawn, turns = WALLS[len(told.seats)] - wall, range(_first_turn(told), MOST_TURNS)
    return min(turns, key=lambda turn: abs(_draws(told, _usual_discards(told, turn)) - drawn))


def _check_rivers(told: Described, turn: int, names: list[str]) -> None:
    # A call gives a seat one more turn, and `seen` may hold melds. Players count turns loosely.
    slack = told.calls + len(told.seen) // 3 + 1
    most = [turn - told.must_discard, *(own + slack for own in _usual_discards(told, turn)[1:])]
    for name, own, limit in zip(names, told.seats, most, strict=True):
        if len(own.river) > limit:
            raise InputError(f"{name} has {len(own.river)} discards, too many for turn {turn}")


def timed(
    told: Described, turn: int | None, wall: int | None, names: list[str]
) -> tuple[list[int], int]:
    """Each seat's discards, and the draws that are left. `names` are the seats' arguments."""
    whole, listed = WALLS[len(told.seats)], [len(own.river) for own in told.seats]
    if _draws(told, listed) > whole:
        name = names[listed.index(max(listed))]
        raise InputError(
            f"{name} and the other rivers have {sum(listed)} discards, more than a wall of {whole} "
            "draws allows"
        )
    if turn is None:
        turn = _turn_of_rivers(told)
        by_wall = None if wall is None else _turn_of_wall(told, wall)
        if turn is None or (by_wall is not None and by_wall > turn + told.calls + 1):
            turn = USUAL_TURN if by_wall is None else by_wall
        turn = max(turn, _first_turn(told))
    if turn < (first := max(told.must_discard, told.seats[0].fewest_turns)):
        raise InputError(f"turn is {turn}, but this hand is at turn {first} or later")
    _check_rivers(told, turn, names)
    discards = _discards(told, turn)
    # Each call can rob the other seats of a turn, and so can one that is only among `seen`.
    spared = (len(listed) - 1) * (told.calls + len(told.seen) // 3 + 1)
    least = max(_draws(told, [discards[0], *listed[1:]]), _draws(told, discards) - spared)
    least = max(least, (told.wind > 0 and told.must_discard) + (told.drawn is not None))
    if least > whole:
        raise InputError(f"turn is {turn}, which takes more than the wall's {whole} draws")
    if wall is not None and least > whole - wall:
        raise InputError(
            f"wall is {wall}, but the discards by turn {turn} leave at most {whole - least} draws"
        )
    # The other seats' melds, described or not, can each take a go-round from this one.
    most = _draws(told, discards) + COPIES + MELDS * (len(listed) - 1) ** 2
    if wall is not None and most < whole - wall:
        raise InputError(f"wall is {wall}, but turn {turn} leaves at least {whole - most} draws")
    return discards, max(whole - _draws(told, discards), 0) if wall is None else wall
