"""The least win that takes each place."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from handtables.errors import InputError
from handtables.game.endings import hands_left, rank_of
from handtables.game.position import SIDES, Position, record_of
from handtables.game.state import Record
from handtables.game.sticks import is_riichi_tile
from handtables.tiles.scoring.fu import BASE_FU, SEVEN_PAIRS_FU
from handtables.tiles.scoring.points import MOST_YAKUMAN, STICK, base_points, payments
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import YAKUMAN

TSUMO = "tsumo"
# More fu give no payment of their own.
USUAL_FU, MOST_FU = 30, 110
# What a seat needs matters with so many hands left.
LAST_HANDS = 2


class Need(NamedTuple):
    """The last three are None where no win is enough. Each yakuman counts as 13 han."""

    rank: int
    way: str
    points: int | None
    han: int | None
    fu: int | None


def place_named(rank: int, players: int) -> str:
    return "last" if rank == players else ("first", "second", "third")[rank - 1]


def _least_han(fu: int, is_tsumo: bool, rules: Rules) -> int | None:
    """Pinfu and seven pairs have their own han. So many fu with one han need a double wind."""
    if fu == BASE_FU:
        return 2 if is_tsumo else None
    if fu == SEVEN_PAIRS_FU:
        return 2 + is_tsumo
    return 1 + (fu == MOST_FU and (is_tsumo or rules.double_wind_fu < 4))


@cache
def _wins(is_tsumo: bool, rules: Rules) -> list[tuple[int, int, int]]:
    """Base points, han and fu, from the cheapest. Of equal ones, the commonest fu come first."""
    wins = [
        (base_points(han, fu, 0, rules), han, fu)
        for fu in (SEVEN_PAIRS_FU, *range(BASE_FU, MOST_FU + 1, 10))
        for han in range(_least_han(fu, is_tsumo, rules) or YAKUMAN, YAKUMAN)
    ]
    most = MOST_YAKUMAN if rules.yakuman_add_up else 1 + rules.double_yakuman
    wins += [(base_points(0, 0, n, rules), YAKUMAN * n, USUAL_FU) for n in range(1, most + 1)]
    return sorted(wins, key=lambda win: (win[0], win[2] != USUAL_FU, abs(win[2] - USUAL_FU)))


def unpaid_stick(position: Position) -> str | None:
    """The side whose riichi tile is on offer. It pays its stick only if that tile passes."""
    (table, seat), sides = record_of(position), SIDES[position.players]
    giver = table["seats"][(seat + 1 + sides.index(position.offered_by)) % position.players]
    declares = is_riichi_tile(int(table["last"]), int(giver["riichi_turn"]), int(giver["turns"]))
    return position.offered_by if position.offered and declares else None


def is_near_the_end(table: Record) -> bool:
    """Of a table, or of a seat's view of one."""
    hand = (int(table[name]) for name in ("players", "last_wind", "round_wind", "dealer"))
    return bool(table["has_scores"]) and hands_left(*hand) <= LAST_HANDS


def _ranks_after(position: Position, way: str, saves_stick: bool) -> Iterator[Need]:
    """Every win of that way, with the rank that it leads to."""
    (table, seat), players = record_of(position), position.players
    seats, dealer, is_tsumo = table["seats"][:players], int(table["dealer"]), way == TSUMO
    payer = seat if is_tsumo else (seat + 1 + SIDES[players].index(way)) % players
    before, sticks = seats["score"].tolist(), position.sticks + int(sum(seats["riichi_turn"] > 0))
    before[payer] += STICK * saves_stick
    for base, han, fu in _wins(is_tsumo, position.rules):
        win = base, seat == dealer, is_tsumo, players
        won, by_discarder, by_dealer, by_other = payments(*win, position.counters)
        after = [
            score - (by_discarder if other == payer else by_dealer if other == dealer else by_other)
            for other, score in enumerate(before)
        ]
        after[seat] = before[seat] + won + STICK * (sticks - saves_stick)
        yield Need(rank_of(after, players, seat), way, payments(*win, 0)[0], han, fu)


def needs_of(position: Position, may_win: bool, most_fu: int = MOST_FU) -> list[Need]:
    """From the first place. `may_win` is whether the seat can win on a tile that is on offer."""
    if not position.scores:
        raise InputError("what a seat needs depends on the scores, and the position has none")
    (table, seat), players = record_of(position), position.players
    wins = {
        way: [*_ranks_after(position, way, may_win and way == unpaid_stick(position))]
        for way in (TSUMO, *SIDES[players])
    }

    def is_enough(win: Need, rank: int) -> bool:
        return win.rank <= rank and (win.fu or 0) <= most_fu

    return [
        next(
            (win._replace(rank=rank) for win in wins[way] if is_enough(win, rank)),
            Need(rank, way, None, None, None),
        )
        for rank in range(1, rank_of(table["seats"]["score"].tolist(), players, seat))
        for way in wins
    ]
