"""One hand's score, with the reasons for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from handtables.tiles.hand import Hand, mpsz, with_reds
from handtables.tiles.rules import KINDS
from handtables.tiles.scoring import fu, points
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.situation import WIND_LETTERS
from handtables.tiles.scoring.yaku import BONUSES, EAST, YAKU, Win

WAITS = ("two-sided", "closed", "edge", "single", "double-pair")


@dataclass(frozen=True)
class Score:
    """`yaku` has each name's han, dora included. `payments` is by seat, or from the `discarder`.

    Any riichi `sticks` are a payment too, and are among the `points`.
    A yakuman counts 13 han and no fu. `yakuman` is 0 for a counted one, which `limit` names.
    """

    han: int
    fu: int
    yakuman: int
    points: int
    yaku: dict[str, int]
    payments: dict[str, int]
    limit: str
    # The fu before rounding, a line for each reason.
    fu_parts: tuple[tuple[str, int], ...]
    blocks: str
    wait: str


def _tiles(mask: int) -> list[int]:
    return [tile for tile in range(KINDS) if mask >> tile & 1]


def _blocks(hand: Hand, value: Mapping[str, int]) -> str:
    rest, blocks = list(hand.concealed), []
    called = {meld.kinds[0] for meld in hand.melds if meld.kinds[0] == meld.kinds[1]}
    sets = [[tile] * 3 for tile in _tiles(value["triplets"]) if tile not in called]
    sets += [[tile] * 2 for tile in _tiles(value["pair"])]
    is_pairs = not value["pair"] and len(set(rest)) == len(rest) // 2
    while rest:
        first = rest[0]
        other = (
            [first, first + 1, first + 2] if value["pair"] else rest[:2] if is_pairs else rest[:]
        )
        blocks.append(sets.pop() if sets else other)
        for tile in blocks[-1]:
            rest.remove(tile)
    return with_reds(" ".join([*map(mpsz, sorted(blocks)), *hand.meld_texts]), hand.tiles)


def _block_fu(value: Mapping[str, int], win: Win, rules: Rules) -> Iterator[tuple[str, int]]:
    for tile in _tiles(value["triplets"]):
        is_kan, is_concealed = (value[mask] >> tile & 1 for mask in ("kans", "concealed"))
        words = f"{'concealed' if is_concealed else 'open'} {'kan' if is_kan else 'triplet'}"
        worth = fu.triplet_fu(1 << tile, value["concealed"], value["kans"])
        yield f"{words} {mpsz([tile] * (3 + is_kan))}", worth
    yield f"pair {mpsz(_tiles(value['pair']) * 2)}", fu.pair_fu(value["pair"], win, rules)
    yield f"{WAITS[value['wait']]} wait", fu.wait_fu(value["wait"])


def _fu_parts(
    value: Mapping[str, int], closed: bool, win: Win, rules: Rules
) -> list[tuple[str, int]]:
    if value["yakuman"]:
        return []
    if not value["pair"]:
        return [("seven pairs", fu.SEVEN_PAIRS_FU)]
    parts = list(_block_fu(value, win, rules))
    way = (
        "self-draw"
        if win.tsumo
        else "closed hand on a discard"
        if closed
        else "open hand with no fu"
    )
    parts.append((way, fu.winning_fu(sum(worth for _, worth in parts), closed, win.tsumo)))
    return [("base", fu.BASE_FU), *(part for part in parts if part[1])]


def report(
    hand: Hand, facts: Mapping[str, int], rules: Rules, value: Mapping[str, int], bonuses: list[int]
) -> Score:
    """`value` has the fields of the kernel's `Value`."""
    seat, players, tsumo = facts["seat"], facts["players"], bool(facts["tsumo"])
    closed = hand.is_closed
    yaku = {
        made.name: (made.closed_han if closed else made.open_han)
        * (2 if made.doubles and rules.double_yakuman else 1)
        for place, made in enumerate(YAKU)
        if value["yaku"] >> place & 1
    }
    yaku |= {bonus.name: han for bonus, han in zip(BONUSES, bonuses, strict=True) if han}
    total, discarder, dealer, other = points.payments(
        value["base"], seat == 0, tsumo, players, facts["counters"]
    )
    by_seat = {WIND_LETTERS[at]: other if at else dealer for at in range(players) if at != seat}
    paid = by_seat if tsumo else {"discarder": discarder}
    if sticks := points.STICK * facts["sticks"]:
        paid["sticks"] = sticks
    win = Win(tile=0, tsumo=tsumo, seat=EAST << seat, round=EAST << facts["round"])
    return Score(
        han=value["han"],
        fu=value["fu"],
        yakuman=value["yakuman"],
        points=total + sticks,
        yaku=yaku,
        payments=paid,
        limit=points.limit_name(value["base"], value["yakuman"]),
        fu_parts=tuple(_fu_parts(value, closed, win, rules)),
        blocks=_blocks(hand, value),
        wait=WAITS[value["wait"]],
    )
