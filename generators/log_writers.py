"""Write a game of `selfplay.play` as mjai, and as Tenhou's XML and JSON."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from zlib import crc32

import xiangting

from generators.selfplay import PLAYERS, Event, tile_counts

KINDS = [*(f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)), *"ESWNPFC"]
REDS = {"5mr": 16, "5pr": 52, "5sr": 88}
PLAIN = {
    name: [tile for tile in range(4 * kind, 4 * kind + 4) if tile not in REDS.values()]
    for kind, name in enumerate(KINDS)
}
CODES = {name: 11 + kind + kind // 9 for kind, name in enumerate(KINDS)}
CODES |= {"5mr": 51, "5pr": 52, "5sr": 53}
TSUMOGIRI = 60

# riichienv's reason: the type in XML, and the tag in JSON.
DRAWS = {
    "exhaustive_draw": (None, "流局"),
    "nagashimangan": ("nm", "流し満貫"),
    "kyushu_kyuhai": ("yao9", "九種九牌"),
    "sufuurenta": ("kaze4", "四風連打"),
    "suucha_riichi": ("reach4", "四家立直"),
    "suukansansen": ("kan4", "四槓散了"),
    "sanchaho": ("ron3", "三家和了"),
}
LIMITS = ["", "満貫", "跳満", "倍満", "三倍満", "役満"]
YAKU = (  # noqa: SIM905
    "門前清自摸和,立直,一発,槍槓,嶺上開花,海底摸月,河底撈魚,平和,断幺九,一盃口,"
    "自風 東,自風 南,自風 西,自風 北,場風 東,場風 南,場風 西,場風 北,役牌 白,役牌 發,役牌 中,"
    "両立直,七対子,混全帯幺九,一気通貫,三色同順,三色同刻,三槓子,対々和,三暗刻,小三元,混老頭,"
    "二盃口,純全帯幺九,混一色,清一色,人和,天和,地和,大三元,四暗刻,四暗刻単騎,字一色,緑一色,"
    "清老頭,九蓮宝燈,純正九蓮宝燈,国士無双,国士無双１３面,大四喜,小四喜,四槓子,ドラ,裏ドラ,赤ドラ"
).split(",")
YAKUMAN, URA = range(37, 52), 53

# By the number of players: the phoenix room's east-south game, and its placement points.
GAME_TYPES = {4: 0xA9, 3: 0xB9}
RULE_NAMES = {4: "鳳南喰赤", 3: "三鳳南喰赤"}
PAR = {4: 30000, 3: 40000}
UMA_BELOW_FIRST = {4: [10, -10, -20], 3: [0, -20]}
DANS, DAN_NAMES = [16, 17, 16, 18], ["七段", "八段", "七段", "九段"]
RATES = [2104.25, 2188.71, 2053.08, 2240.66]


def _four(values: Sequence[object], filler: object = 0) -> list:
    return [*values, filler][:4]


def _commas(values: Iterable[object]) -> str:
    return ",".join(map(str, values))


def _tag(name: str, **attributes: object) -> str:
    written = (f' {key}="{value}"' for key, value in attributes.items() if value is not None)
    return f"<{name}{''.join(written)}/>"


def _rounds(events: list[Event]) -> Iterator[list[Event]]:
    for index, event in enumerate(events):
        if event["type"] == "start_kyoku":
            start = index
        elif event["type"] == "end_kyoku":
            yield events[start:index]


def _round_seed(start: Event) -> list[int]:
    return [4 * "ESWN".index(start["bakaze"]) + start["oya"], start["honba"], start["kyotaku"]]


def _is_yakuman(meta: Event) -> bool:
    return meta["yaku"][0][0] in YAKUMAN


def _limit(meta: Event) -> int:
    is_mangan = meta["fu"] << meta["han"] + 2 >= 2000 or meta["han"] >= 5
    return is_mangan + sum(meta["han"] >= least for least in (6, 8, 11, 13))


def _listed_yaku(win: Event) -> list[list[int]]:
    """Ura dora come last, and after riichi they are listed even when there are none."""
    han = dict(win["meta"]["yaku"])
    if win["ura_markers"]:
        han[URA] = han.pop(URA, 0)
    return [list(pair) for pair in han.items()]


class _Table:
    """A round in Tenhou's tile numbers. A tile gets its number when it first appears."""

    def __init__(self, start: Event) -> None:
        self.start, self.random = start, Random(str(start["tehais"]))
        self.unused = {name: tiles.copy() for name, tiles in PLAIN.items()}
        self.hands = [[self.number(name) for name in hand] for hand in start["tehais"]]
        self.indicators = [self.number(start["dora_marker"])]
        self.ura: list[int] = []
        self.melds: list[list[int]] = [[] for _ in self.hands]
        self.scores, self.sticks = list(start["scores"]), start["kyotaku"]
        # The tile last drawn, discarded, added or extracted, and who did so.
        self.tile, self.mover = -1, start["oya"]

    def number(self, name: str) -> int:
        if name in REDS:
            return REDS[name]
        copies = self.unused[name]
        return copies.pop(int(self.random.random() * len(copies)))

    def take(self, seat: int, name: str) -> int:
        """The copy held longest, so that a discard from the hand is never the number drawn."""
        copies, hand = PLAIN.get(name) or [REDS[name]], self.hands[seat]
        for tile in hand:
            if tile in copies:
                hand.remove(tile)
                return tile
        raise ValueError(f"seat {seat} holds no {name}")

    def deal(self) -> str:
        dice = [self.random.randrange(6) for _ in range(2)]
        hands = [self.random.sample(hand, 13) for hand in self.hands]
        return _tag(
            "INIT",
            seed=_commas([*_round_seed(self.start), *dice, self.indicators[0]]),
            ten=self.hundreds(),
            oya=self.start["oya"],
            **{f"hai{seat}": _commas(hand) for seat, hand in enumerate(_four(hands, []))},
        )

    def hundreds(self) -> str:
        return _commas(score // 100 for score in _four(self.scores))

    def play(self, event: Event) -> str:
        """Apply an event, and return its element."""
        seat = event.get("actor")
        match event["type"]:
            case "tsumo":
                self.tile, self.mover = self.number(event["pai"]), seat
                self.hands[seat].append(self.tile)
                return f"<{'TUVW'[seat]}{self.tile}/>"
            case "dahai":
                is_drawn = event["tsumogiri"]
                self.tile = self.hands[seat].pop() if is_drawn else self.take(seat, event["pai"])
                self.mover = seat
                return f"<{'DEFG'[seat]}{self.tile}/>"
            case "reach":
                return _tag("REACH", who=seat, step=1)
            case "reach_accepted":
                self.scores[seat] -= 1000
                self.sticks += 1
                return _tag("REACH", who=seat, ten=self.hundreds(), step=2)
            case "dora":
                self.indicators.append(self.number(event["dora_marker"]))
                return _tag("DORA", hai=self.indicators[-1])
            case "hora":
                return self.win(event)
            case "ryukyoku":
                return self.draw(event)
            case "kakan":
                return _tag("N", who=seat, m=self.add_to_pon(seat, event["pai"]))
            case _:
                self.melds[seat].append(self.meld(event))
                return _tag("N", who=seat, m=self.melds[seat][-1])

    def meld(self, event: Event) -> int:
        seat = event["actor"]
        if event["type"] == "kita":
            self.tile = self.take(seat, "N")
            return self.tile << 8 | 32
        own = [self.take(seat, name) for name in event["consumed"]]
        if event["type"] == "ankan":
            return min(own) << 8
        giver, tiles = (event["target"] - seat) % 4, sorted([*own, self.tile])
        if event["type"] == "daiminkan":
            return self.tile << 8 | giver
        kind, called = tiles[0] // 4, tiles.index(self.tile)
        if event["type"] == "pon":
            left_out = 6 - sum(tile % 4 for tile in tiles)
            return (3 * kind + called) << 9 | left_out << 5 | 8 | giver
        copies = sum((tile % 4) << (3 + 2 * place) for place, tile in enumerate(tiles))
        return (3 * (kind // 9 * 7 + kind % 9) + called) << 10 | copies | 4 | giver

    def add_to_pon(self, seat: int, name: str) -> int:
        self.tile, melds = self.take(seat, name), self.melds[seat]
        (pon,) = (m for m in melds if m & 12 == 8 and (m >> 9) // 3 == self.tile // 4)
        kan = melds[melds.index(pon)] = pon - 8 + 16
        return kan

    def pay(self, deltas: list[int]) -> str:
        pairs = zip(_four(self.scores), _four(deltas), strict=True)
        self.scores = [score + delta for score, delta in zip(self.scores, deltas, strict=True)]
        return _commas(points // 100 for pair in pairs for points in pair)

    def win(self, event: Event) -> str:
        seat, meta = event["actor"], event["meta"]
        self.ura = self.ura or [self.number(name) for name in event["ura_markers"]]
        sticks, self.sticks = self.sticks, 0
        if _is_yakuman(meta):
            yaku = {"yakuman": _commas(number for number, _ in meta["yaku"])}
        else:
            yaku = {"yaku": _commas(map(_commas, _listed_yaku(event)))}
        return _tag(
            "AGARI",
            ba=_commas([self.start["honba"], sticks]),
            hai=_commas(sorted({*self.hands[seat], self.tile})),
            m=_commas(reversed(self.melds[seat])) or None,
            machi=self.tile,
            ten=_commas([meta["fu"], meta["points"], _limit(meta)]),
            **yaku,
            doraHai=_commas(self.indicators),
            doraHaiUra=_commas(self.ura) if event["ura_markers"] else None,
            who=seat,
            fromWho=event["target"],
            paoWho=meta.get("liable"),
            sc=self.pay(event["deltas"]),
        )

    def shown(self, event: Event) -> list[int]:
        """The seats that show their hands at a draw."""
        seats, players = range(len(self.hands)), PLAYERS[len(self.hands)]
        match event["reason"]:
            case "exhaustive_draw" if any(event["deltas"]):
                return [seat for seat in seats if event["deltas"][seat] > 0]
            case "exhaustive_draw" | "nagashimangan" | "suucha_riichi":
                hands = [tile_counts(hand) for hand in self.hands]
                away = [xiangting.calculate_replacement_number(hand, players) for hand in hands]
                return [seat for seat in seats if away[seat] == 1]
            case "kyushu_kyuhai":
                return [self.mover]
            case "sanchaho":
                return [seat for seat in seats if seat != self.mover]
        return []

    def draw(self, event: Event) -> str:
        return _tag(
            "RYUUKYOKU",
            type=DRAWS[event["reason"]][0],
            ba=_commas([self.start["honba"], self.sticks]),
            sc=self.pay(event["deltas"]),
            **{f"hai{seat}": _commas(sorted(self.hands[seat])) for seat in self.shown(event)},
        )

    def standings(self) -> list[tuple[int, int]]:
        """Each of four seats' final score and placement points, if the game ends here."""
        scores, players = self.scores.copy(), len(self.scores)
        first, *others = sorted(range(players), key=lambda seat: -scores[seat])
        scores[first] += 1000 * self.sticks
        points = [0] * players
        for seat, uma in zip(others, UMA_BELOW_FIRST[players], strict=True):
            points[seat] = (scores[seat] - PAR[players] + 400) // 1000 + uma
        points[first] = -sum(points)
        return list(zip(_four(scores), _four(points), strict=True))


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def mjai_text(events: list[Event]) -> str:
    public = ({key: event[key] for key in event if key != "meta"} for event in events)
    return "".join(f"{_compact(event)}\n" for event in public)


def tenhou_xml(events: list[Event], names: Sequence[str]) -> str:
    """`names` has one name for each player."""
    players = len(events[1]["scores"])
    wall_seed = b64encode(Random(str(events[1])).randbytes(2496)).decode()
    # Tenhou encodes every byte of a name, letters and digits too.
    encoded = ["".join(f"%{byte:02X}" for byte in name.encode()) for name in names[:players]]
    elements = [
        _tag("SHUFFLE", seed=f"mt19937ar-sha512-n288-base64,{wall_seed}", ref=""),
        _tag("GO", type=GAME_TYPES[players], lobby=0),
        _tag(
            "UN",
            **{f"n{seat}": name for seat, name in enumerate(_four(encoded, ""))},
            dan=_commas(_four(DANS[:players])),
            rate=_commas(_four(RATES[:players], "1500.00")),
            sx=_commas(_four("MFMM"[:players], "C")),
        ),
        _tag("TAIKYOKU", oya=0),
    ]
    for start, *moves in _rounds(events):
        table = _Table(start)
        elements += [table.deal(), *map(table.play, moves)]
    owari = _commas(f"{score // 100},{points:.1f}" for score, points in table.standings())
    elements[-1] = f'{elements[-1].removesuffix("/>")} owari="{owari}"/>'
    return f'<mjloggm ver="2.3">{"".join(elements)}</mjloggm>'


def _codes(names: Iterable[str]) -> list[int]:
    """Sorted, with a red five after the plain ones."""
    return [CODES[name] for name in sorted(names, key=lambda name: (CODES[name[:2]], name))]


def _call_text(call: Event) -> str:
    letter = {"chi": "c", "pon": "p", "daiminkan": "m"}[call["type"]]
    tiles = list(map(str, _codes(call["consumed"])))
    place = {3: 0, 2: 1, 1: len(tiles)}[(call["target"] - call["actor"]) % 4]
    tiles.insert(place, f"{letter}{CODES[call['pai']]}")
    return "".join(tiles)


def _takes_and_gives(moves: list[Event], seat: int) -> list[list[int | str]]:
    takes: list[int | str] = []
    gives: list[int | str] = []
    pons, declares = {}, False
    for move in (move for move in moves if move.get("actor") == seat):
        match move["type"]:
            case "tsumo":
                takes.append(CODES[move["pai"]])
            case "reach":
                declares = True
            case "dahai":
                tile = TSUMOGIRI if move["tsumogiri"] else CODES[move["pai"]]
                gives.append(f"r{tile}" if declares else tile)
                declares = False
            case "chi":
                takes.append(_call_text(move))
            case "pon":
                pons[move["pai"][:2]] = _call_text(move)
                takes.append(_call_text(move))
            case "daiminkan":
                takes.append(_call_text(move))
                gives.append(0)
            case "kakan":
                gives.append(pons[move["pai"][:2]].replace("p", f"k{CODES[move['pai']]}"))
            case "ankan":
                gives.append("{}{}{}a{}".format(*_codes(move["consumed"])))
            case "kita":
                gives.append("f44")
    return [takes, gives]


def _win_texts(win: Event, dealer: int) -> list[str]:
    meta = win["meta"]
    size = LIMITS[_limit(meta)] or f"{meta['fu']}符{meta['han']}飜"
    most, least = meta["payments"][0], meta["payments"][-1]
    if win["actor"] != win["target"]:
        value = f"{size}{most}点"
    else:
        value = f"{size}{most}点∀" if win["actor"] == dealer else f"{size}{least}-{most}点"
    if _is_yakuman(meta):
        return [value, *(f"{YAKU[number]}(役満)" for number, _ in meta["yaku"])]
    return [value, *(f"{YAKU[number]}({han}飜)" for number, han in _listed_yaku(win))]


def _result(moves: list[Event], table: _Table) -> list[object]:
    last = moves[-1]
    if last["type"] == "hora":
        result: list[object] = ["和了"]
        for win in (move for move in moves if move["type"] == "hora"):
            seats = [win["actor"], win["target"], win["meta"].get("liable", win["actor"])]
            result += [_four(win["deltas"]), [*seats, *_win_texts(win, table.start["oya"])]]
        return result
    tag = DRAWS[last["reason"]][1]
    if any(last["deltas"]):
        return [tag, _four(last["deltas"])]
    if last["reason"] == "exhaustive_draw":
        return ["全員聴牌" if table.shown(last) else "全員不聴"]
    return [tag]


def tenhou_json(events: list[Event], names: Sequence[str]) -> str:
    """`names` has one name for each player."""
    players, log = len(events[1]["scores"]), []
    for start, *moves in _rounds(events):
        table = _Table(start)
        for move in moves:
            table.play(move)
        indicators = [CODES[e["dora_marker"]] for e in (start, *moves) if "dora_marker" in e]
        ura = max((move.get("ura_markers", []) for move in moves), key=len)
        items = [_round_seed(start), _four(start["scores"]), indicators, [CODES[u] for u in ura]]
        for seat, hand in enumerate(_four(start["tehais"], [])):
            items += [_codes(hand), *_takes_and_gives(moves, seat)]
        log.append([*items, _result(moves, table)])
    game = {
        "ver": 2.3,
        "ref": f"2024010100gm-{GAME_TYPES[players]:04x}-0000-{crc32(_compact(log).encode()):08x}",
        "log": log,
        "ratingc": f"PF{players}",
        "rule": {"disp": RULE_NAMES[players], "aka53": 1, "aka52": 1, "aka51": 1},
        "lobby": 0,
        "dan": _four(DAN_NAMES[:players], "新人"),
        "rate": _four(RATES[:players], 1500),
        "sx": _four("MFMM"[:players], "C"),
        "sc": [number for standing in table.standings() for number in standing],
        "name": _four(names[:players], ""),
    }
    return _compact(game)
