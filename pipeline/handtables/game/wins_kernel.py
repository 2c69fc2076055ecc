"""What a seat's win on the latest tile is worth."""

from handtables.game.moves import ADDED_KAN, CHI, CLOSED_KAN, DISCARD, DRAW, PON
from handtables.game.state import Counts, Record
from handtables.game.state_kernel import kind_of, meld_size, tile_at, tile_of, type_of, wind_of
from handtables.support.bits import lowest_index, without_lowest, word
from handtables.support.jit import routine, step
from handtables.tiles import melds
from handtables.tiles.encoding import NORTH_TILE, RED, TILES
from handtables.tiles.scoring import yaku
from handtables.tiles.scoring.kernel import Value, best_reading, payments
from handtables.tiles.scoring.yaku import EAST, NO_LUCK, Win

_with_meld, _dora_of = step(melds.with_meld), step(yaku.dora_of)


@step
def packed_melds(own: Record) -> int:
    packed = 0
    for at in range(own.meld_count):
        move = word(own.melds[at])
        first = min(kind_of(tile_of(move)), kind_of(tile_at(move, 1)), kind_of(tile_at(move, 2)))
        kan = melds.CLOSED_KAN if type_of(move) == CLOSED_KAN else melds.OPEN_KAN
        shape = (
            melds.RUN if type_of(move) == CHI else melds.TRIPLET if type_of(move) == PON else kan
        )
        packed = _with_meld(packed, shape, first)
    return packed


@step
def owned(own: Record, tile: int) -> int:
    """The copies in the hand, its melds and its norths: of a kind, or of a red five."""
    copies = word(own.held[tile]) + word(own.norths) * (tile == NORTH_TILE)
    for at in range(own.meld_count):
        for which in range(meld_size(own.melds[at])):
            melded = tile_at(word(own.melds[at]), which)
            copies += tile == melded or tile == kind_of(melded)
    return copies


@step
def _dora(table: Record, own: Record, indicators: Counts, count: int) -> int:
    han = 0
    for at in range(count):
        han += owned(own, _dora_of(kind_of(word(indicators[at])), word(table.players)))
    return han


@routine
def bonuses_of(
    table: Record, own: Record, ura: Counts, ura_count: int
) -> tuple[int, int, int, int]:
    """The han of each of `yaku.BONUSES`, for a hand that holds its winning tile."""
    reds = 0
    for red in range(RED, TILES):
        reds += owned(own, red)
    dora = _dora(table, own, table.indicators, table.indicator_count)
    return dora, _dora(table, own, ura, ura_count), reds, word(own.norths)


@routine
def value_of(table: Record, seat: int, tile: int, bonus: int) -> Value:
    """For a hand that holds its winning tile. `bonus` is the han that are no yaku."""
    own, last = table.seats[seat], type_of(table.last)
    rinshan = last == DRAW and table.is_replacement
    win = Win(
        tile=kind_of(tile),
        seat=EAST << wind_of(table, seat),
        round=EAST << word(table.round_wind),
        tsumo=last == DRAW,
        riichi=own.riichi_turn > 0,
        double_riichi=own.double_riichi,
        ippatsu=own.ippatsu,
        haitei=table.wall == 0 and last <= DISCARD and not rinshan,
        rinshan=rinshan,
        chankan=last == ADDED_KAN,
        first_draw=last == DRAW and own.turns == 0 and not table.is_interrupted,
    )
    return best_reading(own.held, packed_melds(own), win, bonus, table.rules)


@routine
def least_ron(table: Record, seat: int, waits: int) -> int:
    """The points of the cheapest of these waits, with no riichi or luck. 0 if one has no yaku."""
    own, wind, least = table.seats[seat], wind_of(table, seat), -1
    while waits and least:
        kind, waits = lowest_index(waits), without_lowest(waits)
        own.held[kind] += 1
        win = Win(kind, EAST << wind, EAST << word(table.round_wind), False, *NO_LUCK)
        bonus = sum(bonuses_of(table, own, table.indicators, 0))
        base = best_reading(own.held, packed_melds(own), win, bonus, table.rules).base
        own.held[kind] -= 1
        least = base if least < 0 else min(least, base)
    return payments(least, wind == 0, False, word(table.players), 0)[0]
