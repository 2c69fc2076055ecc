"""Reading a table from one seat. Danger and its measurement both go through this."""

from handtables.advice.opponents import view as names
from handtables.advice.opponents.view import (
    BEFORE,
    CHOSEN,
    CLUES,
    EARLY,
    EARLY_ONES,
    LAST,
    OPEN_STATE,
    QUIET_STATE,
    RIICHI_STATE,
    STALE,
    SUITS,
)
from handtables.game.moves import CHI, TSUMOGIRI
from handtables.game.safety import NUMBERS
from handtables.game.state import Record
from handtables.game.state_kernel import kind_of, meld_size, red_of, tile_at, type_of, wind_of
from handtables.support.bits import count_bits, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.encoding import FIVES, NORTH_TILE, RED
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.scoring import rule_sets, yaku
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.yaku import DRAGONS, EAST, HONORS, ONES, ORPHANS

CLUE_COUNT = len(CLUES)
_dora_of, _reds_in_suit = step(yaku.dora_of), step(rule_sets.reds_in_suit)


@step
def safe_against(seat: Record) -> int:
    """A hand that waits on one of these cannot win on a discard."""
    return word(seat.river | seat.passed)


@step
def _read_tiles(table: Record, viewer: int, view: Record) -> None:
    held, view.unseen_total, view.dora_kinds = table.seats[viewer].held, 0, 0
    face_up, discards = -word(table.indicator_count), 0
    for kind in range(KINDS):
        view.held[kind], face_up = held[kind], face_up + word(table.face_up[kind])
        copies = 0 if table.players == 3 and 0 < kind < 8 else COPIES
        view.unseen[kind] = copies - word(table.face_up[kind]) - word(held[kind])
        view.unseen_total += view.unseen[kind]
        view.dora[kind], view.red[kind] = 0, 0
    for seat in range(table.players):
        player = table.seats[seat]
        discards += word(player.turns)
        # Of a meld, only a called tile was a discard.
        face_up += word(player.calls) - word(player.norths)
        for number in range(player.meld_count):
            face_up -= meld_size(word(player.melds[number]))
    view.listed = min(max(face_up, 0) / discards, 1.0) if discards else 1.0
    for number in range(table.indicator_count):
        kind = _dora_of(kind_of(word(table.indicators[number])), word(table.players))
        view.dora[kind] += 1
        view.dora_kinds |= 1 << kind
    for five in FIVES:
        seen = word(table.face_up[red_of(five)]) + word(held[red_of(five)])
        left = max(_reds_in_suit(word(table.rules.red_fives), five // 9) - seen, 0)
        view.red[five] = min(left / max(view.unseen[five], 1), 1)


@step
def _read_discard(seat: Record, discard: Record) -> None:
    bit, is_thrown_back = 1 << kind_of(word(discard.tile)), discard.how == TSUMOGIRI
    seat.river |= bit
    if seat.state == RIICHI_STATE:
        return
    seat.choices += 1
    seat.clues[CHOSEN] |= bit
    seat.clues[EARLY_ONES] |= bit * (seat.choices <= EARLY and not discard.declares)
    seat.clues[STALE] |= seat.unanswered
    seat.thrown_back = (seat.thrown_back + 1) * is_thrown_back
    if discard.declares or not is_thrown_back:
        seat.clues[BEFORE], seat.clues[LAST], seat.clues[STALE] = seat.clues[LAST], bit, 0
    if discard.declares:
        seat.state = RIICHI_STATE


@step
def _flush_of(seat: Record, melded: int) -> int:
    """The suit and the honours, if its melds and its river fit a flush of just one. Else 0."""
    fitting = 0
    has_shown_enough = seat.choices >= (EARLY - 2 if seat.calls > 1 else EARLY)
    for suit in SUITS:
        is_spared = count_bits(seat.clues[CHOSEN] & suit) < seat.calls
        strays = seat.clues[EARLY_ONES] & suit | melded & NUMBERS & ~suit
        fitting |= suit * (has_shown_enough and is_spared and not strays)
    return fitting | HONORS if count_bits(fitting) == count_bits(SUITS[0]) else 0


@step
def _read_melds(player: Record, view: Record, seat: Record) -> None:
    melded = runs = 0
    seat.triplets = seat.kans = 0
    seat.dora = word(player.norths) * (1 + view.dora[NORTH_TILE])
    for number in range(player.meld_count):
        meld = word(player.melds[number])
        first = min(kind_of(tile_at(meld, 0)), kind_of(tile_at(meld, 1)), kind_of(tile_at(meld, 2)))
        runs |= (type_of(meld) == CHI) << first
        seat.triplets |= (type_of(meld) != CHI) << kind_of(tile_at(meld, 0))
        seat.kans += meld_size(meld) == COPIES
        for which in range(meld_size(meld)):
            melded |= 1 << kind_of(tile_at(meld, which))
            seat.dora += view.dora[kind_of(tile_at(meld, which))] + (tile_at(meld, which) >= RED)
    flush, seat.melded = _flush_of(seat, melded), melded
    needed = seat.values if seat.calls and not melded & seat.values else 0
    is_simple = needed and not (melded & ORPHANS or flush)
    seat.clues[names.FLUSH], seat.clues[names.OUTSIDE] = flush, NUMBERS & ~flush if flush else 0
    seat.clues[names.NEEDED], seat.clues[names.BARRED] = (
        needed,
        ORPHANS & ~needed if is_simple else 0,
    )
    seat.clues[names.TRIPLETS] = -1 if seat.calls > 1 and not runs else 0
    is_straight = runs & runs >> 3 & runs >> 6 & ONES
    seat.run_han = (is_straight | runs & runs >> 9 & runs >> 18) != 0


@step
def _read_seat(table: Record, number: int, view: Record, seat: Record) -> None:
    """After its river."""
    player = table.seats[number]
    seat.passed, seat.turns, seat.ippatsu = player.passed, player.turns, player.ippatsu
    seat.melds, seat.calls, seat.is_dealer = player.meld_count, player.calls, number == table.dealer
    seat.values = DRAGONS | EAST << wind_of(table, number) | EAST << word(table.round_wind)
    seat.state = OPEN_STATE if player.calls else seat.state
    seat.clues[STALE] = (seat.clues[STALE] | seat.passed) * (seat.state != RIICHI_STATE)
    for suit in SUITS:
        seat.clues[names.HOARDED] |= suit * (
            seat.choices >= EARLY and not seat.clues[CHOSEN] & suit
        )
    _read_melds(player, view, seat)
    seat.value_han = count_bits(seat.triplets & DRAGONS)
    for wind in (wind_of(table, number), word(table.round_wind)):
        seat.value_han += count_bits(seat.triplets & EAST << wind)
    view.scores[number] = player.score
    view.sticks += player.riichi_turn > 0
    view.has_riichi |= player.riichi_turn > 0


@routine
def add_common_clues(view: Record) -> None:
    """Those that are the same for every seat."""
    shown = scarce = 0
    for kind in range(KINDS):
        shown |= (view.unseen[kind] < COPIES) << kind
        scarce |= (view.unseen[kind] < COPIES - 1) << kind
    for place in range(view.players):
        clues = view.seats[place].clues
        clues[names.ALWAYS], clues[names.DORA] = 1, view.dora_kinds
        clues[names.SHOWN], clues[names.SCARCE] = shown, scarce


@routine
def read_view(table: Record, viewer: int, view: Record) -> None:
    players, player = word(table.players), table.seats[viewer]
    view.players, view.seat, view.dealer, view.rules = players, viewer, table.dealer, table.rules
    view.round_wind, view.counters, view.sticks = table.round_wind, table.counters, table.sticks
    view.last_wind = table.last_wind
    view.indicators, view.has_scores, view.has_riichi = table.indicator_count, table.has_scores, 0
    is_poor = table.rules.riichi_needs_points and table.has_scores and player.score < STICK
    view.may_declare = player.riichi_turn > 0 or not is_poor
    _read_tiles(table, viewer, view)
    for place in range(players):
        seat = view.seats[place]
        seat.state, seat.river, seat.choices, seat.thrown_back = QUIET_STATE, 0, 0, 0
        seat.unanswered = 0
        for clue in range(CLUE_COUNT):
            seat.clues[clue] = 0
    for number in range(table.steps):
        discard = table.discards[number]
        seat = view.seats[(discard.seat + players - viewer) % players]
        _read_discard(seat, discard)
        for place in range(players):
            view.seats[place].unanswered |= 1 << kind_of(word(discard.tile))
        seat.unanswered = 0
    for place in range(players):
        _read_seat(table, (viewer + place) % players, view, view.seats[place])
    add_common_clues(view)


@kernel
def read(tables: Record, viewer: int, views: Record) -> None:
    read_view(tables[0], viewer, views[0])
