import json
import random
import re
import unicodedata
from collections import Counter

import polars as pl
import pytest

from handtables.errors import HandError
from handtables.tiles.text.notations import NOTATIONS, mpsz_column, to_mpsz

TILES = [f"{rank}{suit}" for suit in "mpsz" for rank in range(1, 10)][:34]
RANKS = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"]
UNICODE_NAMES = [
    *(f"{rank} OF {suit}" for suit in ("CHARACTERS", "CIRCLES", "BAMBOOS") for rank in RANKS),
    *(f"{wind} WIND" for wind in ("EAST", "SOUTH", "WEST", "NORTH")),
    *(f"{dragon} DRAGON" for dragon in ("WHITE", "GREEN", "RED")),
]
PICTURES = [unicodedata.lookup(f"MAHJONG TILE {name}") for name in UNICODE_NAMES]
MJAI = [*TILES[:27], *"ESWNPFC"]
KANJI = [*(rank + suit for suit in "萬筒索" for rank in "１２３４５６７８９"), *"東南西北白發中"]


def tiles_of(mpsz):
    plain = mpsz.lower().replace(" ", "").replace("0", "5")
    assert re.fullmatch(r"([0-9]+[mpsz])*", plain), mpsz
    groups = re.findall("([0-9]+)(.)", plain)
    return Counter(rank + suit for ranks, suit in groups for rank in ranks)


def spellings(kinds):
    counts = [kinds.count(kind) for kind in range(34)]
    yield "".join(TILES[kind] for kind in kinds).upper()
    yield json.dumps([TILES[kind] for kind in kinds])
    yield "".join(TILES[kind][::-1] for kind in kinds)
    yield " ".join(MJAI[kind] for kind in kinds)
    yield "".join(MJAI[kind] for kind in kinds)
    yield str([MJAI[kind] for kind in kinds])
    yield "".join(PICTURES[kind] + "\ufe0f" for kind in kinds)
    yield "\u3000".join(KANJI[kind] for kind in kinds)
    yield json.dumps(counts)
    yield "".join(map(str, counts))


def test_every_notation_spells_the_same_tiles():
    chance = random.Random(1)
    hands = [chance.sample(range(136), chance.choice([1, 2, 5, 13, 14])) for _ in range(300)]
    cases = {notation: [] for notation in NOTATIONS}
    for ids in hands:
        kinds = [tile // 4 for tile in ids]
        tiles = Counter(TILES[kind] for kind in kinds)
        cases["auto"] += [(text, tiles) for text in spellings(kinds)]
        cases["ids34"].append((" ".join(map(str, kinds)), tiles))
        cases["ids136"].append((json.dumps(ids), tiles))
    for notation, pairs in cases.items():
        texts, expected = zip(*pairs, strict=True)
        found = mpsz_column(pl.Series(texts), notation)["text"]
        assert list(map(tiles_of, found)) == list(expected)


@pytest.mark.parametrize(
    ("text", "mpsz"),
    [
        ("5mr 5pr 5sr S P", "0m0p0s2z5z"),
        ("m345p406", "345m406p"),
        ("m123東東 [p555]", "123m1z1z[555p]"),
        ("123S 456P S P", "123s456p2z5z"),
        ("[1m 2m]", "1m2m"),
        ("[123m] 11z [456p]", "[123m] 11z [456p]"),
        ("発発［中中中］", "6z6z[7z7z7z]"),
        ("一萬二萬三萬", "1m2m3m"),
        ("一二三萬四五六筒", "123m456p"),
        ("②③④ 東東", "234p1z1z"),
        ("①23s", "1p23s"),
        ("②③④筒二三索", "234p23s"),
        ("一二三②③④５６７白白", "123m234p567s5z5z"),
        ("四赤五六萬 赤⑤ 赤5s 4赤56p", "406m0p0s406p"),
        ("233r57p", "23307p"),
        ("r5m 5rp 5s赤", "0m0p0s"),
        ("https://tenhou.net/2/?q=123m406p11z", "123m406p11z"),
        ("tenhou.net/2/?p=11z&x=1", "11z"),
        ("234688m 34s # 6666P 234p", "234688m34s(6666p)[234p]"),
        ("11m#234p111z", "11m[234p][111z]"),
        ("11M # 2222P", "11M[2222p]"),
        ("11m # 中中中 (1111s)", "11m[7z7z7z](1111s)"),
        ("11m（2222s）", "11m(2222s)"),
        ("m06777s22267,z5555", "06777m22267s(5555z)"),
        ("m06777 s22267, z5555", "06777m22267s(5555z)"),
        ("m11*,p1-23,z666=,s5505+,", "11m[123p][666z][5505s]"),
        ("m123456789,z5555", "123456789m5555z"),
        ("m123,p456,s789,z11", "123m456p789s11z"),
        ("[]", ""),
        ("", ""),
    ],
)
def test_one_hand_is_rewritten(text, mpsz):
    assert to_mpsz(text) == mpsz


@pytest.mark.parametrize(
    ("text", "notation", "cause"),
    [
        ("123東東", "auto", "no suit"),
        ("7,123m4p", "auto", "no suit"),
        ("12 E E", "auto", "no suit"),
        ("12🀇🀇", "auto", "no suit"),
        ("123②③", "auto", "no suit"),
        ("12三萬", "auto", "no suit"),
        ("0 1 2 3", "auto", "--notation ids34"),
        ("5 " + "0 " * 33, "auto", "outside 0 to 4"),
        ("-1 " + "0 " * 33, "auto", "outside 0 to 4"),
        ("256 " + "0 " * 33, "auto", "outside 0 to 4"),
        ("0 34", "ids34", "0 to 33"),
        ("1m 2m", "ids34", "0 to 33"),
        ("0 -1", "ids136", "0 to 135"),
        ("7 7", "ids136", "twice"),
        ("1m" * 501, "auto", "1,000 characters"),
    ],
)
def test_a_doubtful_spelling_is_refused(text, notation, cause):
    with pytest.raises(HandError, match=cause):
        to_mpsz(text, notation)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_any_text_gets_mpsz_or_a_cause_whatever_its_neighbours(notation):
    chance = random.Random(2)
    pieces = [*"0123459 mpszSPECr[]()#赤②-,\"'-.\t\0東萬一１🀄\ufe0f", "0 " * 16, "9" * 30, "123m"]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(20_000)]
    found = mpsz_column(pl.Series([*texts, None]), notation)
    assert found.row(-1) == (None, None)
    assert (found["text"].is_null() != found["cause"].is_null())[:-1].all()
    for row in range(60):
        assert mpsz_column(pl.Series([texts[row]]), notation).row(0) == found.row(row)
