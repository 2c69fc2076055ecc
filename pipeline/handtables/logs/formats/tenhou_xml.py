"""Tenhou's XML, or mjlog. Tags are scanned, since real logs are not all valid XML."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

import numpy as np

from handtables.game import aborts, fields, moves
from handtables.game.fields import BrokenError
from handtables.game.moves import OTHER, PLACE, TYPE_MASK, move
from handtables.logs.events import Game, Round, Win
from handtables.logs.formats import runs
from handtables.tiles.encoding import BY_PLAIN_ID, BY_TENHOU_ID
from handtables.tiles.rules import COPIES
from handtables.tiles.scoring.yaku import YAKUMAN

Attributes = dict[str, str]

GO = re.compile(r"<(GO\b[^<>]*)>")
# Tenhou puts a gap at the end of some tags, but never in or after a draw or a discard.
ANY_LOOSE_TURN = re.compile(r"<[TUVWDEFG]\d++(?!/><)")
LOOSE_TURN = re.compile(r"<([TUVWDEFG]\d+)\b[^<>]*>[^<]*")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
ATTRIBUTE = re.compile(r'\s(\w++)\s*+=\s*+"([^"]*+)', re.ASCII)
NAME = re.compile(r"/?\w*")
TURN = re.compile(r"[TUVWDEFG]\d+")

NO_REDS, NO_OPEN_TANYAO, TO_SOUTH, OWN_PAYMENTS = 0x2, 0x4, 0x8, 0xE00
ROOMS = {0: "general", 0x80: "upper", 0x20: "special", 0xA0: "phoenix"}
ENDINGS = {
    "nm": "nagashi_mangan",
    "yao9": aborts.NINE_TERMINALS,
    "kaze4": aborts.FOUR_WINDS,
    "reach4": aborts.FOUR_RIICHI,
    "kan4": aborts.FOUR_KANS,
    "ron3": aborts.TRIPLE_RON,
}
YAKU_BY_ID = dict(
    enumerate(
        (
            "menzen_tsumo riichi ippatsu chankan rinshan haitei houtei pinfu tanyao iipeikou "
            f"{'seat_wind ' * 4}{'round_wind ' * 4}haku hatsu chun double_riichi chiitoitsu chanta "
            "ittsu sanshoku sanshoku_doukou sankantsu toitoi sanankou shousangen honroutou "
            "ryanpeikou junchan honitsu chinitsu renhou tenhou chiihou daisangen suuankou "
            "suuankou_tanki tsuuiisou ryuuiisou chinroutou chuuren junsei_chuuren kokushi "
            "kokushi_13 daisuushii shousuushii suukantsu dora ura_dora red_five"
        ).split()
    )
)

# By the set's red fives.
TILES = {0: BY_PLAIN_ID, 3: BY_TENHOU_ID}
BY_TEXT = {reds: {str(n): tile for n, tile in tiles.items()} for reds, tiles in TILES.items()}
# The same for the moves of tags. That of a draw or a discard has its tile's number, from 1, on top.
KNOWN = {
    reds: {
        f"{letter}{number}/>": move(kind, seat, tile) | number + 1 << PLACE
        for kind, letters in ((moves.DRAW, "TUVW"), (moves.DISCARD, "DEFG"))
        for seat, letter in enumerate(letters)
        for number, tile in tiles.items()
    }
    for reds, tiles in TILES.items()
}


def _numbers(tag: Attributes, name: str, fewest: int = 0) -> list[int]:
    text = tag.get(name, "")
    try:
        found = list(map(int, text.split(","))) if text else []
    except ValueError:
        raise fields.wrong(name, text, "whole numbers between commas") from None
    if len(found) < fewest:
        raise fields.wrong(name, tag.get(name), f"{fewest} number{'s' * (fewest > 1)}")
    return found


def _seat(tag: Attributes, name: str) -> int:
    return fields.seat(name, _numbers(tag, name, 1)[0])


def _meld(seat: int, code: int, tiles: Mapping[int, int]) -> int:
    giver, called = (seat + (code & 3)) % 4, 0
    if code & 4:
        base, called = divmod(code >> 10, 3)
        # Always from the seat before, which not every writer spells out.
        lowest, kind, giver = 9 * (base // 7) + base % 7, moves.CHI, (seat + 3) % 4
        numbers = [COPIES * (lowest + at) + (code >> 3 + 2 * at & 3) for at in range(3)]
    elif code & 24:
        base, called = divmod(code >> 9, 3)
        numbers, kind = [COPIES * base + copy for copy in range(COPIES)], moves.PON
        left_out = numbers.pop(code >> 5 & 3)
        if not code & 8:
            return move(moves.ADDED_KAN, seat, fields.tile("the added tile", left_out, tiles))
    elif code & 32:
        return move(moves.NORTH, seat, fields.tile("the north", code >> 8, tiles))
    else:
        base, called = divmod(code >> 8, COPIES)
        numbers, kind = [COPIES * base + copy for copy in range(COPIES)], moves.OPEN_KAN
    meld = fields.tiles("the meld", numbers, tiles)
    if kind == moves.OPEN_KAN and giver == seat:
        return moves.closed_kan(seat, meld)
    return move(kind, seat, meld.pop(called), giver, meld)


def _start_round(game: Game, tag: Attributes, place: int) -> None:
    if not game.rounds and not tag.get("hai3"):
        game.players = 3
    seed, reds = _numbers(tag, "seed", 6), game.red_fives
    wind, dealer = divmod(fields.number("the round", seed[0], 0, fields.ROUND_NUMBERS - 1), 4)
    hands = (f"hai{seat}" for seat in range(game.players))
    new = Round(
        wind,
        _seat(tag, "oya") if "oya" in tag else dealer,
        fields.count("the counters", seed[1]),
        fields.count("the sticks", seed[2]),
        fields.scores("ten", _numbers(tag, "ten"), game.players, 100),
        [fields.dealt(name, tag.get(name, "").split(","), BY_TEXT[reds]) for name in hands],
        place,
    )
    new.add(move(moves.INDICATOR, 0, fields.tile("the indicator", seed[5], TILES[reds])), place)
    game.start(new)


def _deltas(game: Game, tag: Attributes) -> list[int]:
    """Also notes the final scores, which come with the last result."""
    if "owari" in tag:
        whole = {"owari": ",".join(tag["owari"].split(",")[::2])}
        game.final_scores = fields.scores("owari", _numbers(whole, "owari"), game.players, 100)
        game.finished = True
    return fields.scores("sc", _numbers(tag, "sc")[1::2], game.players, 100)


def _win(game: Game, tag: Attributes) -> Win:
    ura = fields.tiles("doraHaiUra", _numbers(tag, "doraHaiUra"), TILES[game.red_fives])
    win = Win(_seat(tag, "who"), _seat(tag, "fromWho"), _deltas(game, tag), ura)
    fu, points, *_ = _numbers(tag, "ten", 2) if "ten" in tag else (0, 0)
    win.fu = fields.number("fu", fu, 0, 1000) or None
    win.points = fields.number("the points", points, 0, fields.MOST_POINTS) or None
    listed = _numbers(tag, "yaku")
    pairs = [*zip(listed[::2], listed[1::2], strict=False)]
    pairs += [(number, YAKUMAN) for number in _numbers(tag, "yakuman")]
    if pairs and all(number in YAKU_BY_ID for number, _ in pairs):
        win.yaku = {YAKU_BY_ID[number]: fields.number("han", han, 0, 99) for number, han in pairs}
    return win


def _apply(game: Game, name: str, tag: Attributes, place: int) -> int:
    """Returns the word that may stand for the tag wherever it comes again, or 0."""
    tiles, word = TILES[game.red_fives], 0
    match name:
        case "GO":
            [bits, *_] = _numbers(tag, "type", 1)
            game.red_fives = 0 if bits & NO_REDS else 3
            game.open_tanyao, game.room = not bits & NO_OPEN_TANYAO, ROOMS[bits & max(ROOMS)]
            game.length = "south" if bits & TO_SOUTH else "east"
            game.has_own_payments = bool(bits & OWN_PAYMENTS or tag.get("csrule"))
        case "UN" if "n0" in tag and "n1" in tag and not game.names:
            game.names = fields.texts([unquote(tag.get(f"n{seat}", "")) for seat in range(4)])
            game.ratings = fields.ratings(tag.get("rate", "").split(","))
        case "INIT":
            _start_round(game, tag, place)
        case "N":
            code = fields.number("m", _numbers(tag, "m", 1)[0], 0, 0xFFFF)
            word = _meld(_seat(tag, "who"), code, tiles)
        case "REACH" if tag.get("step") != "2":
            word = move(moves.RIICHI, _seat(tag, "who"))
        case "DORA":
            tile = fields.tile("hai", _numbers(tag, "hai", 1)[0], tiles)
            word = move(moves.INDICATOR, 0, tile)
        case "AGARI":
            game.round.add_win(_win(game, tag), place)
        case "RYUUKYOKU":
            game.round.end_in_draw(ENDINGS.get(tag.get("type", "")), _deltas(game, tag), place)
        case "/mjloggm":
            # Tenhou ends a whole game with `owari`. Looser writers have neither it nor names.
            game.finished |= not game.names
        case _ if TURN.fullmatch(name):
            raise fields.wrong("the tile", name[1:], "a number from 0 to 135")
    if word:
        game.round.add(word, place)
    return word


def _words(tags: list[str], known: dict[str, int]) -> runs.Words:
    """A discard is tsumogiri when its number is that of the draw before it."""
    words = runs.look_up(tags, known)
    [turns] = np.nonzero(numbers := words >> PLACE)
    words ^= numbers << PLACE
    is_same = numbers[turns[1:]] == numbers[turns[:-1]]
    words[turns[1:]] |= (is_same & (words[turns[1:]] & TYPE_MASK == moves.DISCARD)) << OTHER
    return words


def _game(text: str, first_place: int) -> Game:
    game, tags = Game("tenhou_xml", "tag {}"), text.split("<")[1:]
    if tags and ">" not in tags[-1]:
        tags.pop()
    # The rules come first, since they say what the numbers of tiles mean.
    if go := GO.search(text):
        _try(game, go[1], first_place + text.count("<", 0, go.start()))
    known = KNOWN[game.red_fives]
    for run, index in runs.runs(_words(tags, known), first_place):
        runs.add_run(game, run)
        is_due = index < len(tags) and not game.fault
        if is_due and (word := _try(game, tags[index], first_place + index)):
            runs.learn(known, tags[index], word)
    return game


def _try(game: Game, tag: str, place: int) -> int:
    try:
        return _apply(game, NAME.findall(tag[:20])[0], dict(ATTRIBUTE.findall(tag)), place)
    except BrokenError as error:
        game.refuse(error, place)
        return 0


def games(text: str) -> Iterator[Game]:
    text, place = COMMENT.sub("", text), 1
    if "='" in text:
        text = text.replace("'", '"')
    if ANY_LOOSE_TURN.search(text):
        text = LOOSE_TURN.sub(r"<\1/>", text)
    for own in re.split("(?=<mjloggm)", text) if text.count("<mjloggm") > 1 else [text]:
        yield _game(own, place)
        place += own.count("<")
