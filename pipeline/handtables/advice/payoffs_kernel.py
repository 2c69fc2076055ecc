"""Pricing each end of a round."""

from handtables.advice import ranks
from handtables.advice.opponents.view import KINDS_IN_PLAY, RIICHI_STATE
from handtables.advice.outlook import (
    DEAL_IN,
    DECLARED,
    FU_PLACES,
    HANS,
    IN_RIICHI,
    MERIT,
    POINTS,
    RANK,
    SILENT,
    TENPAI,
    UNDECLARED,
    WIN,
    WITH_IPPATSU,
    WON,
)
from handtables.advice.payoffs import (
    BASES,
    FROM_A_THIRD,
    FROM_ALL,
    FROM_THE_SEAT,
    MEANS,
    MIDDLING_WIN,
    USUAL_BASES,
)
from handtables.game import endings
from handtables.game.state import Record
from handtables.support.bits import count_bits, has_bit, word
from handtables.support.jit import routine, step
from handtables.support.lanes import LANES, Lanes, add_to_row, plus, row_of, set_row, times
from handtables.tiles.rules import FULL_HAND
from handtables.tiles.scoring.fu import SEVEN_PAIRS_FU
from handtables.tiles.scoring.kernel import base_points, payments
from handtables.tiles.scoring.points import STICK
from handtables.tiles.scoring.yaku import YAKUMAN
from handtables.tiles.winning.workspace import mixed

_ends_game, _hands_left = step(endings.ends_game), step(endings.hands_left)
_rank_of, _paid_at_draw = step(endings.rank_of), step(endings.paid_at_draw)
_fill_odds, _mean_rank = step(ranks.fill_odds), step(ranks.mean_rank)
_mean_weighted_rank = step(ranks.mean_weighted_rank)


@routine
def _expected_ranks(
    view: Record, model: Record, payoffs: Record, dealer_stays: int
) -> tuple[float, float]:
    """In a game that goes on from the scores `after`: the plain one, and the weighted one."""
    players, dealer = view.players, view.dealer + 1 - dealer_stays
    left = _hands_left(players, view.last_wind, view.round_wind, view.dealer) - 1 + dealer_stays
    _fill_odds(model, players, left, dealer, payoffs.after, view.seat, payoffs.odds)
    rank = _mean_rank(players, payoffs.odds)
    if not view.placement.ranks[0]:
        return rank, rank
    return rank, _mean_weighted_rank(players, payoffs.odds, view.placement)


@routine
def _value(
    view: Record, model: Record, payoffs: Record, declared: int, dealer_stays: int, may_end: bool
) -> None:
    """Make `latest` the outlook of the `changes`, to which the seat's new stick is added."""
    latest, scores = payoffs.latest, payoffs.after
    payoffs.changes[view.seat] -= _new_stick(view, declared)
    for lane in range(LANES):
        latest[lane] = 0
    latest[MERIT] = latest[POINTS] = payoffs.changes[view.seat]
    if not view.has_scores:
        return
    for seat in range(view.players):
        scores[seat] = view.scores[seat] + payoffs.changes[seat]
    hand = view.last_wind, view.round_wind, view.dealer
    is_over = may_end and _ends_game(view.rules, view.players, *hand, scores, dealer_stays > 0)
    payoffs.is_over = is_over
    if is_over:
        place = _rank_of(scores, view.players, view.seat)
        rank, weighted = float(place), view.placement.ranks[place - 1] or float(place)
    else:
        rank, weighted = _expected_ranks(view, model, payoffs, dealer_stays)
    latest[RANK], change = rank - payoffs.rank_now, weighted - payoffs.weighted_now
    parameters = model.parameters
    latest[MERIT] = parameters.tie_share * latest[POINTS] - parameters.points_a_rank * change


@step
def _new_stick(view: Record, declared: int) -> int:
    """A riichi that is declared already has been paid for."""
    return STICK * (declared and view.seats[0].state != RIICHI_STATE)


@routine
def _value_win(
    view: Record, model: Record, payoffs: Record, declared: int, winner: int, payer: int, base: int
) -> None:
    """The seats count from the viewer. A winner who is the payer has drawn the tile."""
    players = view.players
    winner, payer = (view.seat + winner) % players, (view.seat + payer) % players
    is_dealer, is_tsumo = winner == view.dealer, winner == payer
    won, discarder, dealer, other = payments(base, is_dealer, is_tsumo, players, view.counters)
    for seat in range(players):
        paid = discarder if seat == payer else dealer if seat == view.dealer else other
        payoffs.changes[seat] = -paid
    payoffs.changes[winner] = won + STICK * view.sticks + _new_stick(view, declared)
    _value(view, model, payoffs, declared, word(is_dealer), True)
    if winner == view.seat:
        payoffs.latest[WIN] = 1
        payoffs.latest[WON] = payments(base, is_dealer, is_tsumo, players, 0)[0]
    elif payer == view.seat:
        payoffs.latest[DEAL_IN] = 1


@step
def _base_of(view: Record, han: int, fu_place: int) -> int:
    fu = 10 * fu_place if fu_place else SEVEN_PAIRS_FU
    return word(base_points(han, fu, max(han - YAKUMAN, 0), view.rules))


@step
def _value_own_wins(view: Record, model: Record, payoffs: Record, declared: int) -> None:
    """A ron is as likely from each seat."""
    base, rons, tsumos = -1, 2 * declared * HANS * FU_PLACES, (2 * declared + 1) * HANS * FU_PLACES
    ron = tsumo = times(0.0, row_of(payoffs.latest, 0))
    for cell in range(HANS * FU_PLACES):
        if base != _base_of(view, cell // FU_PLACES, cell % FU_PLACES):
            base, ron = _base_of(view, cell // FU_PLACES, cell % FU_PLACES), times(0.0, ron)
            for payer in range(view.players - 1, -1, -1):
                _value_win(view, model, payoffs, declared, 0, payer, base)
                tsumo = row_of(payoffs.latest, 0)
                ron = plus(ron, times((payer > 0) / (view.players - 1), tsumo))
        set_row(payoffs.by_han, rons + cell, ron)
        set_row(payoffs.by_han, tsumos + cell, tsumo)


@step
def is_last_hand(view: Record) -> bool:
    return bool(_hands_left(view.players, view.last_wind, view.round_wind, view.dealer) <= 1)


@step
def _value_stick(view: Record, model: Record, payoffs: Record) -> None:
    """In the last hand its worth for the rank is all or nothing, so only its points count."""
    set_row(payoffs.stick, 0, times(0.0, row_of(payoffs.latest, 0)))
    for sign, sticks in ((1.0, 1), (-1.0, 0)):
        for seat in range(view.players):
            payoffs.changes[seat] = (seat == view.seat) * (MIDDLING_WIN + STICK * sticks)
        _value(view, model, payoffs, UNDECLARED, word(view.seat == view.dealer), False)
        add_to_row(payoffs.stick, 0, sign, row_of(payoffs.latest, 0))
    if view.has_scores and is_last_hand(view):
        payoffs.stick[RANK], payoffs.stick[MERIT] = 0, model.parameters.tie_share * STICK


@step
def _value_their_wins(view: Record, model: Record, payoffs: Record, declared: int) -> None:
    for winner in range(1, view.players):
        first = (3 * declared + winner - 1) * 3 * BASES
        for row in range(first, first + 3 * BASES):
            set_row(payoffs.theirs, row, times(0.0, row_of(payoffs.latest, 0)))
        for payer in range(view.players):
            way = FROM_THE_SEAT if payer == 0 else FROM_ALL if payer == winner else FROM_A_THIRD
            share = 1 / (view.players - 2) if way == FROM_A_THIRD else 1.0
            for base in range(BASES):
                _value_win(view, model, payoffs, declared, winner, payer, word(USUAL_BASES[base]))
                row = first + way * BASES + base
                add_to_row(payoffs.theirs, row, share, row_of(payoffs.latest, 0))


@step
def _value_draws(view: Record, model: Record, payoffs: Record, declared: int) -> None:
    players = view.players
    for ready in range(1 << players):
        for place in range(players):
            paid = _paid_at_draw(players, count_bits(ready), has_bit(ready, place) > 0)
            payoffs.changes[(view.seat + place) % players] = paid
        dealer_stays = has_bit(ready, (view.dealer - view.seat) % players)
        _value(view, model, payoffs, declared, dealer_stays, True)
        payoffs.latest[TENPAI] = has_bit(ready, 0)
        set_row(payoffs.exhausted, 16 * declared + ready, row_of(payoffs.latest, 0))
    for seat in range(players):
        payoffs.changes[seat] = 0
    _value(view, model, payoffs, declared, 1, False)
    set_row(payoffs.aborted, declared, row_of(payoffs.latest, 0))


@step
def _count_hidden_dora(view: Record, payoffs: Record, indicators: int) -> None:
    each = min(indicators / KINDS_IN_PLAY[view.players], 0.99)
    payoffs.dora[0] = (1 - each) ** FULL_HAND
    for dora in range(FULL_HAND):
        payoffs.dora[dora + 1] = (
            payoffs.dora[dora] * (FULL_HAND - dora) / (dora + 1) * each / (1 - each)
        )


@step
def _with_more(han: int, more: int) -> int:
    """A real yakuman takes no further han."""
    return han if han > YAKUMAN else min(han + more, YAKUMAN)


@routine
def _add_hidden_han(
    view: Record, payoffs: Record, hold: int, riichi_han: int, indicators: int, unbroken: float
) -> None:
    _count_hidden_dora(view, payoffs, indicators)
    declared, ippatsu = word(hold != SILENT), unbroken * (hold == WITH_IPPATSU)
    for row in range(2 * HANS * FU_PLACES):
        han, total = row // FU_PLACES % HANS, times(0.0, row_of(payoffs.latest, 0))
        first = 2 * declared * HANS * FU_PLACES + row - han * FU_PLACES
        for dora in range(FULL_HAND + 2 if indicators else 1):
            chance = (1 - ippatsu) * payoffs.dora[dora] if dora <= FULL_HAND else 0.0
            chance += ippatsu * payoffs.dora[dora - 1] if dora else 0.0
            more = declared * riichi_han + dora
            paid = row_of(payoffs.by_han, first + _with_more(han, more) * FU_PLACES)
            total = plus(total, times(chance, paid))
        set_row(payoffs.wins, 2 * hold * HANS * FU_PLACES + row, total)


@step
def _standing(view: Record, model: Record) -> int:
    key = word(model.number)
    for fact in (view.players, view.seat, view.dealer, view.round_wind, view.last_wind):
        key = mixed(key + fact)
    for fact in (view.counters, view.sticks, view.has_scores, _new_stick(view, DECLARED)):
        key = mixed(key + fact)
    for seat in range(view.players):
        key = mixed(mixed(key + view.scores[seat]) + int(view.placement.ranks[seat] * 2**40))
    rules = view.rules
    for rule in (
        rules.round_up_mangan,
        rules.counted_yakuman,
        rules.ends_below_zero,
        rules.extra_rounds,
        rules.dealer_stops,
    ):
        key = mixed(key + rule)
    return key


@routine
def price_endings(
    view: Record, model: Record, unturned: int, is_double: int, payoffs: Record
) -> None:
    """`unturned` counts the indicators that a kan of the seat's own would add.

    Most decisions of a round have the payoffs of the one before, which are then left as they are.
    """
    standing, ura = _standing(view, model), max(view.indicators, 1) + 2 * unturned
    if payoffs.standing != standing:
        payoffs.standing, payoffs.indicators = standing, 0
        for seat in range(view.players):
            payoffs.after[seat] = view.scores[seat]
        payoffs.rank_now, payoffs.weighted_now = _expected_ranks(view, model, payoffs, 1)
        _value_stick(view, model, payoffs)
        for declared in (UNDECLARED, DECLARED):
            _value_own_wins(view, model, payoffs, declared)
            _value_their_wins(view, model, payoffs, declared)
            _value_draws(view, model, payoffs, declared)
    if payoffs.indicators != 4 * ura + 2 * unturned + is_double:
        payoffs.indicators = 4 * ura + 2 * unturned + is_double
        for hold in (SILENT, IN_RIICHI, WITH_IPPATSU):
            hidden = unturned if hold == SILENT else ura
            _add_hidden_han(view, payoffs, hold, 1 + is_double, hidden, model.parameters.unbroken)


@step
def own_win(payoffs: Record, hold: int, is_tsumo: int, han: int, fu_place: int) -> Lanes:
    return row_of(payoffs.wins, ((2 * hold + is_tsumo) * HANS + han) * FU_PLACES + fu_place)


@step
def exhaustive_draw(payoffs: Record, declared: int, ready: int) -> Lanes:
    return row_of(payoffs.exhausted, 16 * declared + ready)


@step
def their_win(
    view: Record, model: Record, payoffs: Record, declared: int, other: int, way: int, points: float
) -> Lanes:
    """An opponent's, whose mean is so many points."""
    is_dealer, total = view.seats[other + 1].is_dealer > 0, times(0.0, row_of(payoffs.latest, 0))
    shares = payments(100, is_dealer, way == FROM_ALL, view.players, 0)[0] / 100
    mean, above = 0, MEANS - 1
    while mean < above:
        middle = (mean + above) // 2
        mean, above = (
            (middle + 1, above) if model.mean_bases[middle] < points / shares else (mean, middle)
        )
    for base in range(BASES):
        row = ((3 * declared + other) * 3 + way) * BASES + base
        total = plus(total, times(model.spreads[mean, base], row_of(payoffs.theirs, row)))
    return total


@routine
def offered_win(
    view: Record, model: Record, payoffs: Record, payer: int, han: int, fu_place: int, unpaid: int
) -> Lanes:
    """`han` lacks only the ura dora. A riichi whose tile is won on leaves its stick `unpaid`."""
    giver = (view.seat + payer) % view.players
    view.sticks, view.scores[giver] = view.sticks - unpaid, view.scores[giver] + STICK * unpaid
    is_declared, total = view.seats[0].state == RIICHI_STATE, times(0.0, row_of(payoffs.latest, 0))
    _count_hidden_dora(view, payoffs, max(view.indicators, 1) * is_declared)
    for dora in range(FULL_HAND + 1 if is_declared else 1):
        base = _base_of(view, _with_more(han, dora), fu_place)
        _value_win(view, model, payoffs, UNDECLARED, 0, payer, base)
        total = plus(total, times(payoffs.dora[dora], row_of(payoffs.latest, 0)))
    view.sticks, view.scores[giver] = view.sticks + unpaid, view.scores[giver] - STICK * unpaid
    return total
