"""Tenhou's JSON, which Mahjong Soul's converters write too. It has no order of turns."""

import re
from collections.abc import Iterator
from itertools import count, zip_longest
from typing import Any, NamedTuple
from urllib.parse import unquote

from handtables.game import aborts, fields, moves
from handtables.game.fields import BrokenError
from handtables.game.moves import move
from handtables.logs.events import MOST_ROUNDS, Game, Round, Win
from handtables.logs.formats import json_stream
from handtables.tiles.encoding import BY_TENHOU_CODE as TILES
from handtables.tiles.scoring.yaku import BONUSES, YAKU, YAKUMAN

LINK = "#json="
JUST_DRAWN = 60
MELD = re.compile(r"((?:\d\d){0,3})([cpmkafr])((?:\d\d){1,4})", re.ASCII)
# The move, and the tiles that are written.
LETTERS = {
    "c": (moves.CHI, 3),
    "p": (moves.PON, 3),
    "m": (moves.OPEN_KAN, 4),
    "k": (moves.ADDED_KAN, 4),
    "a": (moves.CLOSED_KAN, 4),
    "f": (moves.NORTH, 1),
    "r": (moves.RIICHI, 1),
}
WON, UNKNOWN = "和了", "不明"
ENDINGS = {
    "流し満貫": "nagashi_mangan",
    "九種九牌": aborts.NINE_TERMINALS,
    "四風連打": aborts.FOUR_WINDS,
    "四家立直": aborts.FOUR_RIICHI,
    **dict.fromkeys(("四槓散了", "四開槓"), aborts.FOUR_KANS),
    **dict.fromkeys(("三家和了", "三家和"), aborts.TRIPLE_RON),
}
LENGTHS = {"東": "east", "East": "east", "南": "south", "South": "south"}
ROOMS = {"般": "general", "上": "upper", "特": "special", "鳳": "phoenix"}
YAKU_BY_TEXT = {
    **{yaku.japanese.replace("么", "幺"): yaku.name for yaku in YAKU + BONUSES},
    **{f"役牌 {yaku.japanese}": yaku.name for yaku in YAKU if len(yaku.japanese) == 1},
    **{f"自風 {wind}": "seat_wind" for wind in "東南西北"},
    **{f"場風 {wind}": "round_wind" for wind in "東南西北"},
    "国士無双１３面": "kokushi_13",
    "人和": "renhou",
}
YAKU_TEXT = re.compile(r"(.*)\((?:([0-9]{1,2})飜|役満)\)")
FU_TEXT = re.compile(r"([0-9]{1,3})符")
MOST_TURNS, MOST_BRANCHES = 50, 2000


class Turn(NamedTuple):
    """A take, and the moves of its give. A call's `claims` and a discard's `offers` are alike."""

    take: int
    gives: list[int]
    claims: tuple[int, int] | None
    offers: tuple[int, int] | None
    is_last: bool


def _meld(text: str, letters: str) -> tuple[int, int, list[int]]:
    """Its move, the place of its marked tile, and its tiles' numbers."""
    if (found := MELD.fullmatch(text)) and found[2] in letters:
        kind, size = LETTERS[found[2]]
        if len(digits := found[1] + found[3]) == 2 * size:
            return kind, len(found[1]) // 2, [int(digits[2 * at :][:2]) for at in range(size)]
    raise fields.wrong("a meld", text, f"tiles with one of the letters {letters}")


def _turn(seat: int, take: object, give: object) -> Turn:
    claims, offers, gives = None, None, []
    if isinstance(take, str):
        kind, marked, numbers = _meld(take, "cpm")
        meld, giver = fields.tiles("a meld", numbers, TILES), (seat + max(3 - marked, 1)) % 4
        claims = giver, meld.pop(marked)
        taken = move(kind, seat, claims[1], giver, meld)
    else:
        kind, taken = moves.DRAW, move(moves.DRAW, seat, fields.tile("a take", take, TILES))
    if kind == moves.OPEN_KAN:
        return Turn(taken, [], claims, None, False)
    if isinstance(give, str):
        kind, marked, numbers = _meld(give, "rkaf")
        if kind == moves.RIICHI:
            gives, give = [move(kind, seat)], numbers[0]
        else:
            meld = fields.tiles("a meld", numbers, TILES)
            is_closed = kind == moves.CLOSED_KAN
            own = moves.closed_kan(seat, meld) if is_closed else move(kind, seat, meld[marked])
            return Turn(taken, [own], claims, None, False)
    if give is not None:
        is_drawn = give == JUST_DRAWN and not claims
        offers = seat, fields.tile("a give", take if is_drawn else give, TILES)
        gives.append(move(moves.DISCARD, seat, offers[1], is_drawn))
    return Turn(taken, gives, claims, offers, give is None)


def _in_order(turns: list[list[Turn]], dealer: int) -> list[Turn]:
    """A call may belong to a later discard of the same tile, so each is tried and taken back."""
    branches = count()

    def from_here(seat: int, at: list[int], is_called: bool) -> list[Turn] | None:
        order: list[Turn] = []
        while at[seat] < len(turns[seat]):
            turn = turns[seat][at[seat]]
            if bool(turn.claims) != is_called or next(branches) > MOST_BRANCHES * MOST_TURNS:
                return None
            order.append(turn)
            at[seat], is_called = at[seat] + 1, False
            if turn.is_last:
                break
            if not turn.offers:
                continue
            # From the seat before, so that a pon comes before the next seat's chi.
            for caller in ((seat - back) % len(turns) for back in range(1, len(turns))):
                own = turns[caller]
                if at[caller] < len(own) and own[at[caller]].claims == turn.offers:
                    rest = from_here(caller, at.copy(), True)
                    if rest is not None:
                        return order + rest
            seat = (seat + 1) % len(turns)
        return order if at == list(map(len, turns)) else None

    if (order := from_here(dealer, [0] * len(turns), False)) is None:
        raise BrokenError("the takes and gives fit no order of turns")
    return order


def _moves(order: list[Turn], indicators: list[int]) -> Iterator[int]:
    """With the indicators where Tenhou turns them: an open kan's is owed until the next move."""
    unturned = [move(moves.INDICATOR, 0, tile) for tile in reversed(indicators)]
    due, owed = 1, 0
    for word in (word for turn in order for word in (turn.take, *turn.gives)):
        kind = moves.type_of(word)
        if kind == moves.DISCARD or moves.OPEN_KAN <= kind <= moves.NORTH:
            due += owed + (kind == moves.CLOSED_KAN)
            owed = kind in (moves.OPEN_KAN, moves.ADDED_KAN)
        while due and unturned and kind <= moves.DISCARD:
            due -= 1
            yield unturned.pop()
        yield word
    yield from reversed(unturned)


def _win(deltas: object, told: object, ura: list[int], players: int) -> Win:
    winner, discarder, *rest = fields.items("a win", told, 2)
    seats = fields.seat("the winner", winner), fields.seat("the discarder", discarder)
    win = Win(*seats, fields.scores("the deltas", deltas, players), ura)
    value, *texts = map(fields.text, rest[1:] or [""])
    if fu := FU_TEXT.match(value):
        win.fu = int(fu[1])
    found = [own for text in texts if (own := YAKU_TEXT.fullmatch(text))]
    if texts and len(found) == len(texts):
        hans = [int(own[2] or YAKUMAN) for own in found]
        win.han = min(sum(hans), 999)
        if all(own[1] in YAKU_BY_TEXT for own in found):
            win.yaku = {YAKU_BY_TEXT[own[1]]: han for own, han in zip(found, hans, strict=True)}
    return win


def _add_round(game: Game, items: list[Any], place: int) -> None:
    if not game.rounds and (len(items) < 16 or not items[13]):
        game.players = 3
    players = game.players
    head, scores, indicators, ura, *lists = fields.items("the round", items, 4 + 3 * players)
    number, counters, sticks = fields.items("the round's head", head, 3)[:3]
    wind, dealer = divmod(fields.number("the round", number, 0, fields.ROUND_NUMBERS - 1), 4)
    new = Round(
        wind,
        fields.number("the dealer", dealer, 0, players - 1),
        fields.count("the counters", counters),
        fields.count("the sticks", sticks),
        fields.scores("the scores", scores, players),
        [fields.dealt("a deal", lists[3 * seat], TILES) for seat in range(players)],
        place,
    )
    game.start(new)
    turns = []
    for seat in range(players):
        takes = fields.items("the takes", lists[3 * seat + 1], most=MOST_TURNS)
        gives = fields.items("the gives", lists[3 * seat + 2], most=len(takes))
        turns.append([_turn(seat, *pair) for pair in zip_longest(takes, gives)])
    for word in _moves(_in_order(turns, dealer), fields.tiles("indicators", indicators, TILES)):
        new.add(word, place)
    tag, *result = (len(lists) % 3 and fields.items("the result", lists[-1])) or [UNKNOWN]
    if tag == WON:
        ura = fields.tiles("the ura indicators", ura, TILES)
        for pair in zip_longest(result[::2] or [None], result[1::2]):
            new.add_win(_win(*pair, ura, players), place)
    elif tag != UNKNOWN:
        deltas = fields.scores("the deltas", (result and result[0]) or [0] * 4, players)
        new.end_in_draw(ENDINGS.get(str(tag)), deltas, place)


def _game(log: object) -> Game:
    game, place = Game("tenhou_json", "log[{}]", finished=True), 0
    try:
        if not isinstance(log, dict):
            raise fields.wrong("the game", log, 'an object with a "log"')
        game.names, game.ratings = fields.texts(log.get("name")), fields.ratings(log.get("rate"))
        game.log_id, game.may_skip_rounds = fields.text(log.get("ref")) or None, not log.get("sc")
        if isinstance(rule := log.get("rule"), dict):
            shown = fields.text(rule.get("disp"))
            game.room = next((room for sign, room in ROOMS.items() if sign in shown[:2]), None)
            game.length = next((name for sign, name in LENGTHS.items() if sign in shown), None)
            game.has_own_payments = "祝" in shown
            game.open_tanyao = not game.room or "喰" in shown
            reds = [value for key, value in rule.items() if key.startswith("aka")]
            game.red_fives = 4 if rule.get("aka52") == 2 else 3 * (any(reds) or not reds)
        for place, items in enumerate(fields.items("log", log.get("log"), 0, MOST_ROUNDS)):
            _add_round(game, fields.items("the round", items), place)
        for earlier in game.rounds[:-1]:
            earlier.is_closed = True
        if log.get("sc"):
            game.final_scores = fields.scores(
                "sc", fields.items("sc", log["sc"])[::2], game.players
            )
    except BrokenError as error:
        game.refuse(error, place)
    return game


def games(text: str) -> Iterator[Game]:
    if not text.lstrip().startswith(("{", "[")):
        links = (line.partition(LINK)[2] for line in text.split("\n"))
        text = "\n".join(unquote(re.sub(r"&\w+=\w*\s*$", "", link)) for link in links)
    for log in json_stream.values(text):
        if type(log) is json_stream.Broken:
            (game := Game("tenhou_json", "line {}")).refuse(log.error)
            yield game
        else:
            yield _game(log)
