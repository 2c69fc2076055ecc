"""Replaying rounds that show every hand, and tallying what the measures count."""

from math import log

from handtables.advice.opponents import measures
from handtables.advice.opponents.cells_kernel import (
    copies_cell,
    hand_place,
    held_cell,
    period_of,
    points_cell,
    ready_cell,
    tile_class,
    turn_place,
    yaku_cell,
)
from handtables.advice.opponents.measures import (
    FORCED_DISCARD,
    FREE_DISCARD,
    SELF_DRAW,
    TURNS_EARLIER,
    WITH_NO_RIVERS,
)
from handtables.advice.opponents.tallies import EVERY, SAMPLES, TOTAL, WEIGHT
from handtables.advice.opponents.view import KINDS_IN_PLAY, RIICHI_STATE
from handtables.advice.opponents.view_kernel import read_view, safe_against
from handtables.advice.opponents.waits import Floats, mask_of
from handtables.game import safety
from handtables.game.legal_kernel import Moves
from handtables.game.moves import DISCARD, DRAW
from handtables.game.play_kernel import deal, play_move
from handtables.game.state import Counts, Record
from handtables.game.state_kernel import is_furiten, kind_of, seat_of, tile_of, type_of, waits_of
from handtables.game.wins_kernel import least_ron
from handtables.support.bits import has_bit, lowest_bit, without_lowest, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.rules import COPIES, FULL_HAND, KINDS, tiles_in_play
from handtables.tiles.shanten.arrays_kernel import Lookups

_shut_off = step(safety.shut_off)
THREE_PLAYER_KINDS = mask_of(tiles_in_play(3))


@step
def _add(cell: Floats, total: float, weight: float) -> None:
    if weight > 0:
        cell[TOTAL], cell[WEIGHT], cell[SAMPLES] = (
            cell[TOTAL] + total,
            cell[WEIGHT] + weight,
            cell[SAMPLES] + 1,
        )


@step
def _shows(tally: Record, seat: int) -> Record:
    return tally.in_view.seats[(seat - tally.in_view.seat) % tally.in_view.players]


@step
def _chance_to_end(tally: Record, seat: int, tile: int, ends: bool) -> None:
    shows = _shows(tally, seat)
    if tally.can_win[seat]:
        _add(tally.endings[shows.state, tile, turn_place(shows.turns)], ends, 1.0)


@routine
def _note_draw(table: Record, seat: int, tally: Record) -> None:
    """The hidden hands tell the chance of every tile, where the draw itself would tell of one."""
    view, turn = tally.in_view, table.seats[seat].turns + 1
    walled = view.unseen_total
    for other in range(table.players):
        for kind in range(KINDS if other != seat else 0):
            walled -= word(table.seats[other].held[kind])
    for kind in range(KINDS):
        unseen = in_wall = word(view.unseen[kind])
        for other in range(table.players):
            in_wall -= word(table.seats[other].held[kind]) * (other != seat)
        shares, period = (in_wall / walled, unseen / view.unseen_total), period_of(turn)
        _add(tally.draws[period, max(unseen - 1, 0), tile_class(kind)], *shares)
        _add(tally.draws_by_held[period][held_cell(view, kind)], *shares)


@step
def _note_copies(tally: Record, seat: int, kind: int, any_riichi: int, is_offered: bool) -> None:
    turns, cells = _shows(tally, seat).turns, tally.offers_by_copies[any_riichi]
    for as_of in range(1 + (turns > TURNS_EARLIER)):
        then = tally.copies[seat, turns - 1 - TURNS_EARLIER * as_of]
        cell = copies_cell(tally.in_view, then.held[kind], then.unseen[kind], kind)
        _add(cells[as_of, period_of(turns)][cell], is_offered, then.unseen[kind] / then.total)
    held, players = tally.copies[seat, turns - 1].held[kind], tally.in_view.players
    cell = cells[WITH_NO_RIVERS, period_of(turns)][
        copies_cell(tally.in_view, held, COPIES - held, kind)
    ]
    is_in_play = players == 4 or has_bit(THREE_PLAYER_KINDS, kind)
    _add(
        cell,
        is_offered,
        is_in_play * (COPIES - held) / (COPIES * KINDS_IN_PLAY[players] - FULL_HAND),
    )


@routine
def _note_offer(tally: Record, seat: int, offered: int) -> None:
    """To a seat, by one that may choose."""
    shows, third = _shows(tally, seat), -1
    for other in range(tally.in_view.players - 1, -1, -1):
        if other != seat and _shows(tally, other).state == RIICHI_STATE:
            third = safe_against(_shows(tally, other))
    safe, period = safe_against(shows), period_of(shows.turns)
    latest, any_riichi = (
        tally.copies[seat, shows.turns - 1],
        third >= 0 or shows.state == RIICHI_STATE,
    )
    for kind in range(KINDS):
        against = measures.SAFE_FROM_THIRD if has_bit(third, kind) else measures.UNSAFE_FROM_THIRD
        against, suji = (
            measures.NO_THIRD if third < 0 else against,
            has_bit(_shut_off(safe, 0), kind),
        )
        if not has_bit(safe, kind):
            cell = tally.offers[shows.state, against, suji, period, tile_class(kind)]
            _add(cell, kind == offered, latest.unseen[kind] / latest.total)
            if against != measures.SAFE_FROM_THIRD:
                _note_copies(tally, seat, kind, word(any_riichi), kind == offered)


@step
def _note_waits(tally: Record, seat: int, samples: Record) -> None:
    shows = _shows(tally, seat)
    count, is_due = tally.sample_count[shows.state], tally.discards % EVERY[shows.state] == 0
    if tally.can_win[seat] and is_due and count < samples.shape[1]:
        sample, winning = samples[shows.state, count], tally.winning[seat]
        sample.seat, sample.winning = shows, 0 if winning & safe_against(shows) else winning
        for kind in range(KINDS):
            sample.unseen[kind] = tally.in_view.unseen[kind]
        tally.sample_count[shows.state] += 1


@routine
def _before_discard(
    table: Record, move: int, ending: Record, is_last: bool, tally: Record, samples: Record
) -> None:
    seat, player = seat_of(move), table.seats[seat_of(move)]
    read_view(table, seat, tally.in_view)
    if player.turns and type_of(table.last) == DRAW:
        _chance_to_end(tally, seat, SELF_DRAW, False)
    if player.turns and not player.riichi_turn:
        calls, faced, turn = tally.calls[seat], tally.faced[seat], turn_place(player.turns)
        _add(tally.moves[measures.DECLARES, calls, faced, turn], player.declares, 1.0)
        _add(tally.moves[measures.CALLS, calls, faced, turn], player.calls > calls, 1.0)
    if player.riichi_turn and player.riichi_turn == player.turns:
        _add(tally.unbroken, player.ippatsu, 1.0)
    for other in range(table.players):
        if other != seat and table.seats[other].turns:
            is_won = is_last and ending.points[other] > 0 and ending.payer[other] == seat
            _chance_to_end(
                tally, other, FORCED_DISCARD if player.riichi_turn else FREE_DISCARD, is_won
            )
            _note_waits(tally, other, samples)
            if not player.riichi_turn:
                _note_offer(tally, other, kind_of(tile_of(move)))
    _note_draw(table, seat, tally)
    view, seen = tally.in_view, tally.copies[seat, player.turns]
    for kind in range(KINDS):
        seen.held[kind], seen.unseen[kind] = view.held[kind], view.unseen[kind]
    seen.total = view.unseen_total
    tally.discards += 1


@routine
def _after_discard(table: Record, seat: int, tally: Record, lookups: Lookups) -> None:
    player, tally.winning[seat] = table.seats[seat], 0
    waits = left = waits_of(player.held, lookups)
    while left:
        has_yaku = player.riichi_turn or least_ron(table, seat, lowest_bit(left)) > 0
        tally.winning[seat] |= lowest_bit(left) if has_yaku else 0
        left = without_lowest(left)
    can_win = tally.winning[seat] != 0 and not is_furiten(player, waits)
    tally.can_win[seat], tally.calls[seat] = can_win or player.riichi_turn > 0, player.calls
    read_view(table, seat, tally.in_view)
    tally.faced[seat] = tally.in_view.has_riichi
    if not player.riichi_turn:
        _add(tally.ready[ready_cell(_shows(tally, seat), tally.faced[seat])], can_win, 1.0)
        _add(tally.ready_by_yaku[yaku_cell(_shows(tally, seat), tally.faced[seat])], can_win, 1.0)


@routine
def _note_ending(table: Record, ending: Record, tally: Record) -> None:
    view = tally.in_view
    read_view(table, 0, view)
    for seat in range(table.players):
        shows, points, change = _shows(tally, seat), ending.points[seat], ending.change[seat]
        if points:
            won_on = measures.ON_DORA if view.dora[ending.kind[seat]] else measures.ON_PLAIN
            if ending.payer[seat] == seat:
                won_on = measures.ON_SELF_DRAW
                _chance_to_end(tally, seat, SELF_DRAW, True)
            cell = points_cell(shows, hand_place(shows), word(view.indicators > 1), won_on)
            _add(tally.points[cell], points, 1.0)
            tally.log_points[cell][0] += log(points)
            tally.log_points[cell][1] += log(points) ** 2
        if ending.is_exhausted and shows.state != RIICHI_STATE:
            _add(tally.tenpai[view.has_riichi, shows.calls], ending.is_ready[seat], 1.0)
        left = min(ending.hands_left, tally.changes.shape[2]) - 1
        for side, sign in ((0, 1), (1, -1)):
            _add(
                tally.changes[side, shows.is_dealer, left],
                max(sign * change, 0),
                ending.has_changes,
            )


@kernel
def add_rounds(
    tables: Record,
    hands: Counts,
    moves: Moves,
    endings: Record,
    lookups: Lookups,
    tallies: Record,
    samples: Record,
) -> None:
    """The moves of a round go up to its last discard, or to an indicator after that."""
    tally, first = tallies[0], 0
    for number in range(len(tables)):
        table, ending, last = tables[number], endings[number], 0
        deal(table, hands[number])
        for seat in range(4):
            tally.can_win[seat] = 0
        for place in range(first, ending.end_move):
            last = place if type_of(moves[place]) == DISCARD else last
        for place in range(first, ending.end_move):
            move, seat = word(moves[place]), seat_of(moves[place])
            if type_of(move) == DISCARD:
                _before_discard(table, move, ending, place == last, tally, samples)
            play_move(table, move, lookups)
            if type_of(move) == DISCARD:
                _after_discard(table, seat, tally, lookups)
        _note_ending(table, ending, tally)
        first = ending.end_move
