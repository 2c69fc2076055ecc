"""Which discards of a described position are the tiles that its melds took."""

from collections import Counter

from handtables.game.described import Described
from handtables.tiles.encoding import RED, kind_of
from handtables.tiles.rules import COPIES
from handtables.tiles.scoring.rule_sets import reds_in_suit

# A seat's place, and a place among its discards or its melds.
Place = tuple[int, int]


def _takers(told: Described, discard: Place) -> list[Place]:
    giver, tile, found = discard[0], told.seats[discard[0]].river[discard[1]].tile, []
    for seat, own in enumerate(told.seats):
        for at, meld in enumerate(own.melds):
            is_latest = told.called is not None and (seat, at) == (0, len(own.melds) - 1)
            is_chi, is_next = len(set(meld.kinds)) > 1, seat == (giver + 1) % len(told.seats)
            fits = tile == told.called if is_latest else tile in meld.tiles
            if fits and seat != giver and not meld.is_closed and (is_next or not is_chi):
                found.append((seat, at))
    return found


def _match(told: Described, discard: Place, taken: dict[Place, Place], tried: set[Place]) -> bool:
    """Find the discard a meld, if need be by finding another for the one that has it."""
    for meld in _takers(told, discard):
        if meld not in tried:
            tried.add(meld)
            if meld not in taken or _match(told, taken[meld], taken, tried):
                taken[meld] = discard
                return True
    return False


def mark_called(told: Described) -> None:
    """A discard that would be a copy too many can only be one that another seat's meld took.

    A called one that fits no described meld is among the seen tiles, or else is one more.
    """
    seats, unclaimed, taken = told.seats, list(told.seen), dict[Place, Place]()
    tiles = Counter([*told.tiles, *told.indicators, *told.seen])
    tiles.update(tile for own in seats for tile in own.face_up)
    rivers = [(seat, at) for seat, own in enumerate(seats) for at in range(len(own.river))]
    for seat, at in sorted(rivers, key=lambda place: not seats[place[0]].river[place[1]].is_called):
        tile, *_, is_called = seats[seat].river[at]
        copies = sum(count for other, count in tiles.items() if kind_of(other) == kind_of(tile))
        is_spare_red = tile >= RED and tiles[tile] > reds_in_suit(told.rules.red_fives, tile - RED)
        is_owed = is_called or copies > COPIES or is_spare_red
        if is_owed and _match(told, (seat, at), taken, set()):
            seats[seat].river[at] = seats[seat].river[at]._replace(is_called=True)
            tiles[tile] -= not is_called
        elif is_called and tile in unclaimed:
            unclaimed.remove(tile)
        elif is_called:
            seats[seat].loose.append(tile)
            tiles[tile] += 1
    for (taker, meld), (giver, at) in taken.items():
        seats[taker].taken[meld] = giver, seats[giver].river[at].tile
