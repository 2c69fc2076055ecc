"""A game as the JSON of Tenhou's viewer."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from handtables.game import moves
from handtables.game.state import LENGTHS, STARTING_SCORES
from handtables.logs.converting.told import Told, deltas_of, with_pons
from handtables.logs.events import Game, Round, Win
from handtables.logs.formats import tenhou_json
from handtables.logs.formats.tenhou_json import JUST_DRAWN, UNKNOWN, WON
from handtables.logs.ledger import WALL_ENDS
from handtables.tiles.encoding import BY_TENHOU_CODE, HIDDEN
from handtables.tiles.scoring.points import payments
from handtables.tiles.scoring.yaku import BONUSES, YAKU, YAKUMAN

CODES = {tile: code for code, tile in BY_TENHOU_CODE.items()}
LETTERS = {type: letter for letter, (type, _) in tenhou_json.LETTERS.items()}
# The first of the words that are read for each.
ENDINGS = {ending: word for word, ending in reversed(tenhou_json.ENDINGS.items())}
LENGTH_SIGNS = {length: sign for sign, length in reversed(tenhou_json.LENGTHS.items())}
ROOM_SIGNS = {room: sign for sign, room in tenhou_json.ROOMS.items()}
YAKU_TEXTS = {name: text for text, name in tenhou_json.YAKU_BY_TEXT.items()}
YAKU_BY_NAME = {yaku.name: yaku for yaku in YAKU + BONUSES}
WINDS = "東南西北"
# By their base points.
LIMITS = {2000: "満貫", 3000: "跳満", 4000: "倍満", 6000: "三倍満", 8000: "役満"}
# The base points that a win can have, from those of 1 han and 20 fu.
BASES = sorted({min(fu << han, 2000) for fu in (25, *range(20, 120, 10)) for han in range(3, 7)})
BASES += [3000, 4000, 6000, *range(8000, 56_000, 8000)]


def lacks(game: Game) -> Iterator[str]:
    for number, played in enumerate(game.rounds):
        if any(HIDDEN in hand for hand in played.deal):
            yield "a hidden hand"
        if played.ending == "abort":
            yield f"the penalty that ends round {number}"
        if not played.scores or not all(deltas_of(played, win) for win in played.wins):
            yield f"round {number} without its scores"


def _meld(word: int) -> str:
    """The letter stands before the called tile, at a place that tells the giver."""
    type = moves.type_of(word)
    marked, *rest = (str(CODES[tile]) for tile in moves.tiles_of(word))
    place = (moves.seat_of(word) - moves.other_of(word) - 1) % 4
    if type == moves.CLOSED_KAN:
        *rest, marked = marked, *rest
    place = 3 if type == moves.CLOSED_KAN or (type, place) == (moves.OPEN_KAN, 2) else place
    return "".join([*rest[:place], LETTERS[type], marked, *rest[place:]])


def _takes_and_gives(played: Round) -> list[tuple[list[int | str], list[int | str]]]:
    seats: list[tuple[list[int | str], list[int | str]]] = [([], []) for _ in range(4)]
    declares = False
    for word in with_pons(played):
        (takes, gives), type = seats[moves.seat_of(word)], moves.type_of(word)
        code = CODES.get(moves.tile_of(word), 0)
        if type == moves.DRAW:
            takes.append(code)
        elif type == moves.DISCARD:
            is_drawn = moves.other_of(word) != moves.FROM_HAND and takes[-1] == code
            code = JUST_DRAWN if is_drawn else code
            gives.append(f"{LETTERS[moves.RIICHI]}{code}" if declares else code)
        elif type <= moves.OPEN_KAN:
            takes.append(_meld(word))
            gives += [0] * (type == moves.OPEN_KAN)
        elif type <= moves.NORTH:
            gives.append(f"{LETTERS[type]}{code}" if type == moves.NORTH else _meld(word))
        declares = type == moves.RIICHI or (declares and type == moves.INDICATOR)
    return seats


def _value_text(played: Round, win: Win, told: Told) -> str:
    way = win.seat == played.dealer, win.seat == win.from_seat, len(played.deal), 0
    base = next((base for base in reversed(BASES) if payments(base, *way)[0] == told.points), 0)
    _, _, dealer, other = payments(base, *way)
    size = LIMITS.get(min(base, max(LIMITS)), f"{told.fu}符{told.han}飜" if told.fu else "")
    if not (base and win.seat == win.from_seat):
        return f"{size}{told.points}点"
    return f"{size}{other}点∀" if win.seat == played.dealer else f"{size}{other}-{dealer}点"


def _yaku_texts(played: Round, win: Win, told: Told) -> Iterator[str]:
    calls = (moves.CHI, moves.PON, moves.OPEN_KAN)
    is_open = any(moves.type_of(m) in calls and moves.seat_of(m) == win.seat for m in played.moves)
    seat_wind = (win.seat - played.number.dealer) % len(played.deal)
    texts = YAKU_TEXTS | {"seat_wind": f"自風 {WINDS[seat_wind]}"}
    texts["round_wind"] = f"場風 {WINDS[played.number.wind]}"
    for name, _, count in (each.partition(":") for each in (told.yaku or "").split()):
        yaku = YAKU_BY_NAME.get(name)
        han = int(count or ((yaku.open_han if is_open else yaku.closed_han) if yaku else YAKUMAN))
        yield f"{texts[name]}({'役満' if han >= YAKUMAN and not count else f'{han}飜'})"


def _of_four(figures: Sequence[int] | None) -> list[int]:
    return [*(figures or ()), *[0] * 4][:4]


def _result(played: Round, wins: Sequence[Told]) -> list[Any]:
    if played.wins:
        result: list[Any] = [WON]
        for win, told in zip(played.wins, wins, strict=True):
            texts = _value_text(played, win, told), *_yaku_texts(played, win, told)
            result += [
                _of_four(deltas_of(played, win)),
                [win.seat, win.from_seat, win.seat, *texts],
            ]
        return result
    if played.ending not in WALL_ENDS:
        return [ENDINGS.get(str(played.ending), UNKNOWN)]
    if any(played.deltas or ()):
        return [ENDINGS.get(played.ending, "流局"), _of_four(played.deltas)]
    return ["全員聴牌" if "tenpai" in played.outcomes else "全員不聴"]


def _round(played: Round, wins: Sequence[Told]) -> list[Any]:
    wind, dealer, counters = played.number
    turned = (word for word in played.moves if moves.type_of(word) == moves.INDICATOR)
    ura = max((win.ura for win in played.wins), key=len, default=())
    items = [[4 * wind + dealer, counters, played.sticks], _of_four(played.scores)]
    items += [
        [CODES[moves.tile_of(word)] for word in turned],
        [CODES[t] for t in ura if t != HIDDEN],
    ]
    lists: list[Any] = []
    for hand, turns in zip([*played.deal, b""], _takes_and_gives(played), strict=False):
        lists += [[CODES[tile] for tile in hand], *turns]
    return [*items, *lists, _result(played, wins)]


def written(game: Game, wins: Sequence[Sequence[Told]]) -> str:
    """`wins` has those of each round. Placement points are the scores' gains, with no uma."""
    length = "" if game.last_wind is None else LENGTH_SIGNS[LENGTHS[game.last_wind]]
    rules = "三" * (game.players == 3) + ROOM_SIGNS.get(str(game.room), "") + length
    rules += "喰" * game.open_tanyao + "赤" * (game.red_fives > 0) + "祝" * game.has_own_payments
    reds = (
        {"aka51": 1, "aka52": 2, "aka53": 1}
        if game.red_fives == 4
        else {"aka": game.red_fives // 3}
    )
    log: dict[str, Any] = {"title": ["", ""], "name": [*game.names, *[""] * 4][:4]}
    log["rule"] = {"disp": rules, **reds}
    if game.log_id:
        log["ref"] = game.log_id
    if game.ratings:
        log["rate"] = list(game.ratings)
    log["log"] = [_round(*pair) for pair in zip(game.rounds, wins, strict=True)]
    if game.final_scores:
        gains = (
            (score, (score - STARTING_SCORES[game.players]) / 1000) for score in game.final_scores
        )
        log["sc"] = [*(figure for pair in gains for figure in pair), 0, 0][:8]
    return json.dumps(log, ensure_ascii=False, separators=(",", ":")) + "\n"
