"""From the valued options to a row for each legal action, best first."""

from handtables.advice.decision import NO_DISCARD
from handtables.advice.opponents.forecast_kernel import riichi_aborts
from handtables.advice.opponents.view import RIICHI_STATE
from handtables.advice.outlook import (
    DEAL_IN,
    IN_RIICHI,
    MERIT,
    POINTS,
    RANK,
    SILENT,
    WITH_IPPATSU,
)
from handtables.advice.payoffs_kernel import is_last_hand, offered_win
from handtables.advice.planning_kernel import ANY_OPPONENT
from handtables.advice.search.hands import SEARCHED
from handtables.advice.search.recurrence_kernel import thrown
from handtables.advice.search.wins_kernel import han_and_fu
from handtables.game import sticks
from handtables.game.moves import (
    ABORT,
    ADDED_KAN,
    CHI,
    DISCARD,
    DRAW,
    NORTH,
    PASS,
    PON,
    RIICHI,
    WIN,
)
from handtables.game.state import Record
from handtables.game.state_kernel import add, kind_of, other_of, tile_of, type_of
from handtables.game.wins_kernel import bonuses_of, value_of
from handtables.support.bits import word
from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import LANES, row_of, set_row, times
from handtables.tiles.scoring.points import STICK
from handtables.tiles.shanten.ukeire_kernel import ukeire_of

# Merits that differ by less are a tie.
LEAST_MERIT = 0.01
_is_riichi_tile = step(sticks.is_riichi_tile)


@step
def _new_row(decision: Record, type: int, move: int) -> Record:
    """With nothing won or lost."""
    row = decision.rows[decision.row_count]
    decision.row_count += 1
    row.type, row.move, row.discard, row.shanten = type, move, NO_DISCARD, -1
    row.accepted = row.ukeire = row.aim = row.lacks_yaku = row.is_searched = row.aborts = (
        row.risk
    ) = 0
    set_row(row.outlook, 0, times(0.0, row_of(decision.harms, 0)))
    return row


@routine
def _add_row(decision: Record, option: Record, type: int, hold: int) -> None:
    row, hand, shows = _new_row(decision, type, option.move), option.hand, decision.in_view.seats[0]
    row.discard, row.shanten, row.accepted = option.discard, hand.shanten, hand.accepted
    row.aim, row.lacks_yaku, row.is_searched = option.aim, option.lacks_yaku, hand.role == SEARCHED
    row.ukeire = ukeire_of(hand.accepted, (decision.live[0], decision.live[1], decision.live[2]))
    if shows.state == RIICHI_STATE:
        hold = WITH_IPPATSU if shows.ippatsu and type == PASS else IN_RIICHI
    row.aborts = option.aborts or (type == RIICHI and riichi_aborts(decision.in_view, 1, 0))
    outlook = row_of(option.outlooks, hold)
    if row.aborts:
        outlook = row_of(decision.payoffs[decision.in_view.seat].aborted, word(hold != SILENT))
    offered = tile_of(option.move) if type in (ADDED_KAN, NORTH) else option.discard
    if offered != NO_DISCARD:
        outlook = thrown(outlook, decision.harms, ANY_OPPONENT + kind_of(offered))
        row.risk = decision.harms[LANES * (ANY_OPPONENT + kind_of(offered)) + DEAL_IN]
    set_row(row.outlook, 0, outlook)


@step
def _keep_best_discard(decision: Record) -> None:
    """Of the last two rows, if they are one call."""
    rows, last = decision.rows, decision.row_count - 1
    if last and rows[last].move == rows[last - 1].move:
        if rows[last].outlook[MERIT] > rows[last - 1].outlook[MERIT]:
            rows[last - 1] = rows[last]
        decision.row_count -= 1


@step
def _order(row: Record) -> tuple[int, bool, int, int, int]:
    merit = round(float(row.outlook[MERIT]) / LEAST_MERIT)
    return -merit, row.type != PASS, row.shanten, -row.ukeire, row.discard


@step
def _sort(decision: Record) -> None:
    rows, spare = decision.rows, len(decision.rows) - 1
    for number in range(1, decision.row_count):
        place, rows[spare] = number, rows[number]
        while place and _order(rows[spare]) < _order(rows[place - 1]):
            rows[place], place = rows[place - 1], place - 1
        rows[place] = rows[spare]


@kernel
def add_win(tables: Record, models: Record, decisions: Record, move: int) -> None:
    decision, view = decisions[0], decisions[0].in_view
    decision.table = tables[0]
    table, tile = decision.table, tile_of(word(decision.table.last))
    player = table.seats[view.seat]
    add(player.held, tile, type_of(table.last) != DRAW)
    bonus = sum(bonuses_of(table, player, table.indicators, 0))
    han, fu = han_and_fu(value_of(table, view.seat, tile, bonus), 0)
    payer, payoffs = (other_of(move) - view.seat) % view.players, decision.payoffs[view.seat]
    giver = table.seats[other_of(move)]
    saves_stick = _is_riichi_tile(word(table.last), word(giver.riichi_turn), word(giver.turns))
    outlook = offered_win(view, models[0], payoffs, payer, han, fu, word(saves_stick))
    set_row(_new_row(decision, WIN, move).outlook, 0, outlook)
    decision.wins_early = view.has_scores and not (payoffs.is_over or is_last_hand(view))


@step
def _go_by_points(decision: Record, row: Record) -> None:
    """Beside a win that fixes no place, playing on is worth no more than its points say.

    By the rank model alone, a seat that trails would let a win go for the chance of a wild round.
    """
    win, payoffs = decision.rows[0].outlook, decision.payoffs[decision.in_view.seat]
    tie_share, behind = decision.parameters.tie_share, win[POINTS] - row.outlook[POINTS]
    to_last = decision.in_view.players - payoffs.rank_now - win[RANK]
    sticks = min(behind / STICK, to_last / max(-payoffs.stick[RANK], 1e-9))
    merit = win[MERIT] - tie_share * behind - sticks * (payoffs.stick[MERIT] - tie_share * STICK)
    if merit < row.outlook[MERIT]:
        row.outlook[MERIT], row.outlook[RANK] = merit, win[RANK] - sticks * payoffs.stick[RANK]


@kernel
def rank_rows(decisions: Record) -> tuple[int, int]:
    """Returns the type and the move of the best."""
    decision, may_declare, least = (
        decisions[0],
        decisions[0].is_declaring > 0,
        len(decisions[0].trials),
    )
    has_double = 0
    for number in range(decision.option_count):
        least = min(least, decision.options[number].hand.shanten)
        has_double |= decision.options[number].is_double
    for number in range(decision.legal_count):
        may_declare |= type_of(decision.legal[number]) == RIICHI
        if type_of(decision.legal[number]) == ABORT:
            _new_row(decision, ABORT, decision.legal[number]).shanten = least
    for number in range(decision.option_count):
        option = decision.options[number]
        type = type_of(option.move)
        if not (decision.is_declaring or option.is_double):
            _add_row(decision, option, type, SILENT)
        is_ready = type == DISCARD and option.hand.shanten == 0
        if is_ready and may_declare and option.is_double == has_double:
            _add_row(decision, option, RIICHI, WITH_IPPATSU)
        if type in (CHI, PON):
            _keep_best_discard(decision)
    for number in range(1, decision.row_count if decision.wins_early else 0):
        _go_by_points(decision, decision.rows[number])
    _sort(decision)
    return decision.rows[0].type, decision.rows[0].move
