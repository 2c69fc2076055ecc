"""From a table and its legal moves to the options of a decision."""

from handtables.advice.decision import NO_DISCARD
from handtables.advice.opponents.view import EARLY_ONES, LAST, RIICHI_STATE, SUITS
from handtables.advice.opponents.view_kernel import read_view, safe_against
from handtables.advice.search import hands_kernel as hands
from handtables.game import aborts
from handtables.game.moves import CHI, DISCARD, NORTH, OPEN_KAN, PASS, PON, RIICHI, WIN
from handtables.game.play_kernel import play_move
from handtables.game.state import MOST_KANS, Record
from handtables.game.state_kernel import (
    copies_in,
    kind_of,
    meld_size,
    plain_move,
    seat_of,
    swaps_of,
    tile_at,
    tile_of,
    type_of,
)
from handtables.game.wins_kernel import packed_melds
from handtables.support.bits import has_bit, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.encoding import EAST_TILE, NORTH_TILE, RED, TILES
from handtables.tiles.rules import COPIES, FULL_HAND, KINDS, MELDS
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.held_kernel import with_kind
from handtables.tiles.winning.workspace import mixed

_has_four_winds, _has_four_riichi = step(aborts.has_four_winds), step(aborts.has_four_riichi)
_ends_for_kans = step(aborts.ends_for_kans)


@routine
def _read_hand(player: Record, view: Record, hand: Record) -> None:
    hand.m = hand.p = hand.s = hand.z = hand.once = hand.twice = hand.thrice = hand.four_times = 0
    hand.melded = hand.has_run = hand.reds = hand.dropped = hand.gained = hand.again = (
        hand.depth
    ) = 0
    hand.dropped_again = 0
    hand.melds, hand.is_open, hand.sets = (
        packed_melds(player),
        player.calls > 0,
        MELDS - player.meld_count,
    )
    hand.han = word(player.norths) * (1 + view.dora[NORTH_TILE])
    for kind in range(KINDS):
        for _ in range(player.held[kind]):
            hands.hold(hand, with_kind(hands.held_of(hand), kind))
    for red in range(RED, TILES):
        hand.reds |= (player.held[red] > 0) << kind_of(red)
        hand.han += player.held[red]
    for number in range(player.meld_count):
        meld = word(player.melds[number])
        hand.has_run |= type_of(meld) == CHI
        for which in range(meld_size(meld)):
            tile = tile_at(meld, which)
            hand.melded |= 1 << kind_of(tile)
            hand.han += view.dora[kind_of(tile)] + (tile >= RED)


@routine
def _add_option(decision: Record, hand: Record, move: int, discard: int, lookups: Lookups) -> None:
    option = decision.options[decision.option_count]
    option.move, option.discard, option.hand, option.aim, option.lacks_yaku = (
        move,
        discard,
        hand,
        0,
        0,
    )
    option.aborts = option.is_double = False
    if discard != NO_DISCARD:
        hands.discard(option.hand, kind_of(discard), discard >= RED)
    hands.survey(decision, option.hand, lookups)
    option.distance = hands.distance_of(decision, option.hand, lookups)
    decision.option_count += 1


@step
def _close_group(decision: Record, before: int, unturned: int, against: int) -> Record:
    """Of the options that no group has yet, if there are any."""
    group = decision.groups[decision.group_count]
    group.first = decision.groups[decision.group_count - 1].end if decision.group_count else 0
    group.end, group.before, group.unturned, group.against = (
        decision.option_count,
        before,
        unturned,
        against,
    )
    group.is_replaced, group.aborts, group.is_double = False, False, decision.in_view.is_double
    decision.group_count += group.end > group.first
    return group


@routine
def _aborts(table: Record) -> bool:
    """After a discard that nobody wins on."""
    return _has_four_winds(table) or _has_four_riichi(table) or _ends_for_kans(table)


@step
def _add_discards(table: Record, decision: Record, lookups: Lookups) -> None:
    """Of a tile that is both drawn and held, the drawn one goes. It is listed first."""
    listed = 0
    for number in range(decision.legal_count):
        move = decision.legal[number]
        if type_of(move) == DISCARD and not has_bit(listed, tile_of(move)):
            listed |= 1 << tile_of(move)
            _add_option(decision, decision.hand, move, tile_of(move), lookups)
            if not table.seats[decision.in_view.seat].turns or table.kans == MOST_KANS:
                decision.table = table
                play_move(decision.table, move, lookups)
                decision.options[decision.option_count - 1].aborts = _aborts(decision.table)
    _close_group(decision, decision.in_view.players - 1, 0, -1)


@step
def _add_double_riichi(decision: Record) -> None:
    """Its wins have a han more than those of a later riichi, so it is valued apart."""
    for number in range(decision.option_count):
        if decision.options[number].hand.shanten == 0:
            decision.options[decision.option_count] = decision.options[number]
            decision.options[decision.option_count].is_double = True
            decision.option_count += 1
    _close_group(decision, decision.in_view.players - 1, 0, -1).is_double = True


@step
def _order_kinds(decision: Record) -> None:
    """The suits go by a hash of all that the seat sees of each."""
    view, marks = decision.in_view, decision.kind_order
    for suit in range(len(SUITS)):
        mark = mixed(hands.held_of(decision.hand).keys[suit])
        for kind in range(9 * suit, 9 * suit + 9):
            mark = mixed(
                mark
                + view.unseen[kind]
                + COPIES**2 * view.dora[kind]
                + word(view.red[kind] > 0) * 8
            )
        for place in range(view.players):
            seat = view.seats[place]
            for kinds in (
                seat.river,
                seat.passed,
                seat.melded,
                seat.clues[EARLY_ONES],
                seat.clues[LAST],
            ):
                mark = mixed(mark + ((kinds & SUITS[suit]) >> 9 * suit))
        marks[suit] = mixed(mark + (decision.hand.reds & SUITS[suit] > 0))
    m, p, s = marks[0], marks[1], marks[2]
    places = (m > p) + (m > s), (p >= m) + (p > s), (s >= m) + (s >= p)
    for kind in range(KINDS):
        marks[kind] = 9 * places[kind // 9] + kind % 9 if kind < EAST_TILE else kind


@step
def _add_pass(table: Record, decision: Record, lookups: Lookups) -> None:
    view, last = decision.in_view, word(table.last)
    if view.may_win and view.seats[0].state == RIICHI_STATE:
        decision.hand.dropped = 1 << kind_of(tile_of(last))
    _add_option(decision, decision.hand, plain_move(PASS, view.seat, 0, 0), NO_DISCARD, lookups)
    decision.options[0].aborts = type_of(last) == DISCARD and _aborts(table)
    giver = (seat_of(last) - view.seat) % view.players if last else 0
    before = view.players - giver - (type_of(last) == DISCARD) if giver else view.players - 1
    _close_group(decision, before, 0, -1).aborts = _ends_for_kans(table)


@routine
def _add_meld(table: Record, decision: Record, move: int, lookups: Lookups) -> None:
    """A call has an option for each tile that may then go. After a kan or a north comes a draw."""
    decision.table = table
    player, hand = decision.table.seats[decision.in_view.seat], decision.trials[0]
    play_move(decision.table, move, lookups)
    _read_hand(player, decision.in_view, hand)
    if type_of(move) >= OPEN_KAN:
        _add_option(decision, hand, move, NO_DISCARD, lookups)
        return
    for tile in range(TILES):
        if copies_in(player.held, tile) and not has_bit(swaps_of(table, move), kind_of(tile)):
            _add_option(decision, hand, move, tile, lookups)


@kernel
def list_options(
    tables: Record, seat: int, models: Record, decisions: Record, lookups: Lookups
) -> int:
    """Returns the number of groups. With no legal move, the one option is a pass."""
    table, decision, view = tables[0], decisions[0], decisions[0].in_view
    read_view(table, seat, view)
    view.may_win = decision.wins_early = False
    for number in range(decision.legal_count):
        view.may_win |= type_of(decision.legal[number]) == WIN
    decision.wall, decision.parameters = table.wall, models[0].parameters
    decision.option_count = decision.group_count = decision.row_count = 0
    decision.is_declaring, decision.unturned = table.seats[seat].declares, -1
    shows = view.seats[0]
    decision.furiten = safe_against(shows) if shows.state == RIICHI_STATE else shows.river
    for digit in range(len(decision.live)):
        decision.live[digit] = 0
        for kind in range(KINDS):
            decision.live[digit] |= has_bit(view.unseen[kind], digit) << kind
    _read_hand(table.seats[seat], view, decision.hand)
    _order_kinds(decision)
    is_first = not (table.seats[seat].turns or table.is_interrupted)
    view.is_double = table.seats[seat].double_riichi or (is_first and decision.is_declaring)
    _add_discards(table, decision, lookups)
    for number in range(decision.legal_count):
        if type_of(decision.legal[number]) == RIICHI and is_first:
            _add_double_riichi(decision)
    if not decision.option_count:
        _add_pass(table, decision, lookups)
    for number in range(decision.legal_count):
        if CHI <= type_of(decision.legal[number]) <= PON:
            _add_meld(table, decision, decision.legal[number], lookups)
    # Where the pass cannot be searched, neither are the calls.
    passed = decision.options[0]
    against = passed.distance if passed.distance == passed.hand.shanten else FULL_HAND
    _close_group(decision, view.players - 1, 0, against)
    for number in range(decision.legal_count):
        if OPEN_KAN <= type_of(decision.legal[number]) <= NORTH:
            _add_meld(table, decision, decision.legal[number], lookups)
            group = _close_group(decision, 0, word(type_of(decision.legal[number]) != NORTH), -1)
            group.is_replaced, group.aborts = True, _ends_for_kans(decision.table)
    return word(decision.group_count)
