"""The rulebook. A set of tiles is a mask with bit i for tile i; a run goes by its first tile."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from handtables.tiles import rules
from handtables.tiles.hand import read_kinds

YAKUMAN = 13
TWO_SIDED, CLOSED_WAIT, EDGE_WAIT, PAIR_WAIT, TRIPLET_WAIT = range(5)
REGULAR, SEVEN_PAIRS, THIRTEEN_ORPHANS = range(3)


def _tiles(text: str) -> int:
    return sum(1 << tile for tile in read_kinds(text))


ORPHANS = sum(1 << tile for tile in rules.ORPHANS)
WINDS, DRAGONS = _tiles("1234z"), _tiles("567z")
EAST, WHITE, GREEN, RED = map(_tiles, ("1z", "5z", "6z", "7z"))
HONORS = WINDS | DRAGONS
TERMINALS = ORPHANS & ~HONORS
ALL_GREEN = _tiles("23468s6z")
ONES, OUTER_RUNS, CHARACTERS = _tiles("1m1p1s"), _tiles("17m17p17s"), _tiles("123456789m")


class Win(NamedTuple):
    """How a hand was won. `seat` and `round` are masks of a wind."""

    tile: int
    seat: int
    round: int
    tsumo: bool
    riichi: bool = False
    double_riichi: bool = False
    ippatsu: bool = False
    haitei: bool = False
    rinshan: bool = False
    chankan: bool = False
    first_draw: bool = False


# The rest of a `Win` that has no riichi, ippatsu, haitei and so on.
NO_LUCK = (False, False, False, False, False, False, False)


class Reading(NamedTuple):
    """One way to split a winning hand and to place its winning tile."""

    form: int
    closed: bool
    tiles: int
    suits: int  # how many of the three numbered ones
    nine_gates: bool
    winning_copies: int  # concealed, the winning tile among them
    pair: int
    runs: int
    twin_runs: int  # how many pairs of equal runs
    triplets: int  # kans are triplets too
    concealed: int  # of the triplets; one that a discard completes is not
    kans: int
    triplet_count: int
    concealed_count: int
    kan_count: int
    wait: int


class Yaku(NamedTuple):
    """`open_han` is 0 for one that needs a closed hand. Dora and its kin have no condition."""

    name: str
    english: str
    japanese: str
    closed_han: int
    open_han: int
    description: str
    condition: Callable[[Reading, Win], object] | None = None
    doubles: bool = False


# fmt: off
YAKU = (
    Yaku("riichi", "Riichi", "立直", 1, 0, "Declared ready.",
         lambda hand, win: win.riichi and not win.double_riichi),
    Yaku("double_riichi", "Double riichi", "両立直", 2, 0, "Declared ready on the first discard.",
         lambda hand, win: win.double_riichi),
    Yaku("ippatsu", "One shot", "一発", 1, 0, "Won within a go-round of riichi, with no call.",
         lambda hand, win: win.ippatsu),
    Yaku("menzen_tsumo", "Fully concealed hand", "門前清自摸和", 1, 0, "Won by self-draw.",
         lambda hand, win: win.tsumo),
    Yaku("haitei", "Under the sea", "海底摸月", 1, 1, "Won on the wall's last tile.",
         lambda hand, win: win.haitei and win.tsumo),
    Yaku("houtei", "Under the river", "河底撈魚", 1, 1, "Won on the last discard.",
         lambda hand, win: win.haitei and not win.tsumo),
    Yaku("rinshan", "After a kan", "嶺上開花", 1, 1, "Won on a replacement tile.",
         lambda hand, win: win.rinshan),
    Yaku("chankan", "Robbing a kan", "槍槓", 1, 1, "Won on a tile added to another's triplet.",
         lambda hand, win: win.chankan),
    Yaku("pinfu", "Pinfu", "平和", 1, 0, "Four runs, a pair of no value and a two-sided wait.",
         lambda hand, win: hand.wait == TWO_SIDED and not hand.triplets
         and not hand.pair & (DRAGONS | win.seat | win.round)),
    Yaku("tanyao", "All simples", "断么九", 1, 1, "No terminal or honour.",
         lambda hand, win: not hand.tiles & ORPHANS),
    Yaku("iipeikou", "Pure double run", "一盃口", 1, 0, "Two equal runs.",
         lambda hand, win: hand.twin_runs == 1),
    Yaku("seat_wind", "Seat wind", "自風牌", 1, 1, "A triplet of the player's own wind.",
         lambda hand, win: hand.triplets & win.seat),
    Yaku("round_wind", "Round wind", "場風牌", 1, 1, "A triplet of the round's wind.",
         lambda hand, win: hand.triplets & win.round),
    Yaku("haku", "White dragon", "白", 1, 1, "A triplet of white dragons.",
         lambda hand, win: hand.triplets & WHITE),
    Yaku("hatsu", "Green dragon", "發", 1, 1, "A triplet of green dragons.",
         lambda hand, win: hand.triplets & GREEN),
    Yaku("chun", "Red dragon", "中", 1, 1, "A triplet of red dragons.",
         lambda hand, win: hand.triplets & RED),
    Yaku("chiitoitsu", "Seven pairs", "七対子", 2, 0, "Seven different pairs.",
         lambda hand, win: hand.form == SEVEN_PAIRS),
    Yaku("chanta", "Outside hand", "混全帯么九", 2, 1,
         "A terminal or honour in every block, with a run and an honour.",
         lambda hand, win: hand.runs and not hand.runs & ~OUTER_RUNS
         and not (hand.triplets | hand.pair) & ~ORPHANS and hand.tiles & HONORS),
    Yaku("ittsu", "Pure straight", "一気通貫", 2, 1, "123, 456 and 789 in one suit.",
         lambda hand, win: hand.runs & hand.runs >> 3 & hand.runs >> 6 & ONES),
    Yaku("sanshoku", "Mixed triple run", "三色同順", 2, 1, "The same run in all three suits.",
         lambda hand, win: hand.runs & hand.runs >> 9 & hand.runs >> 18),
    Yaku("sanshoku_doukou", "Triple triplets", "三色同刻", 2, 2,
         "The same triplet in all three suits.",
         lambda hand, win: hand.triplets & hand.triplets >> 9 & hand.triplets >> 18 & CHARACTERS),
    Yaku("toitoi", "All triplets", "対々和", 2, 2, "Four triplets.",
         lambda hand, win: hand.triplet_count == 4),
    Yaku("sanankou", "Three concealed triplets", "三暗刻", 2, 2, "Three concealed triplets.",
         lambda hand, win: hand.concealed_count == 3),
    Yaku("sankantsu", "Three kans", "三槓子", 2, 2, "Three kans.",
         lambda hand, win: hand.kan_count == 3),
    Yaku("shousangen", "Little three dragons", "小三元", 2, 2,
         "Two triplets and a pair of dragons.",
         lambda hand, win: hand.pair & DRAGONS and not DRAGONS & ~(hand.triplets | hand.pair)),
    Yaku("honroutou", "All terminals and honours", "混老頭", 2, 2, "Only terminals and honours.",
         lambda hand, win: not hand.tiles & ~ORPHANS),
    Yaku("ryanpeikou", "Twice pure double run", "二盃口", 3, 0, "Two pairs of equal runs.",
         lambda hand, win: hand.twin_runs == 2),
    Yaku("junchan", "Terminals in all blocks", "純全帯么九", 3, 2,
         "A terminal in every block, with a run.",
         lambda hand, win: hand.runs and not hand.runs & ~OUTER_RUNS
         and not (hand.triplets | hand.pair) & ~TERMINALS),
    Yaku("honitsu", "Half flush", "混一色", 3, 2, "One suit and honours.",
         lambda hand, win: hand.suits == 1 and hand.tiles & HONORS),
    Yaku("chinitsu", "Full flush", "清一色", 6, 5, "One suit alone.",
         lambda hand, win: hand.suits == 1 and not hand.tiles & HONORS),

    Yaku("tenhou", "Blessing of heaven", "天和", YAKUMAN, 0, "The dealer's hand as dealt.",
         lambda hand, win: win.first_draw and win.seat == EAST),
    Yaku("chiihou", "Blessing of earth", "地和", YAKUMAN, 0, "Another player's first draw.",
         lambda hand, win: win.first_draw and win.seat != EAST),
    Yaku("kokushi", "Thirteen orphans", "国士無双", YAKUMAN, 0,
         "Every terminal and honour, and one of them twice.",
         lambda hand, win: hand.form == THIRTEEN_ORPHANS and hand.winning_copies == 1),
    Yaku("kokushi_13", "Thirteen-sided orphans", "国士無双十三面", YAKUMAN, 0,
         "Thirteen orphans, waiting on all thirteen.",
         lambda hand, win: hand.form == THIRTEEN_ORPHANS and hand.winning_copies == 2,
         doubles=True),
    Yaku("suuankou", "Four concealed triplets", "四暗刻", YAKUMAN, 0, "Four concealed triplets.",
         lambda hand, win: hand.concealed_count == 4 and hand.wait != PAIR_WAIT),
    Yaku("suuankou_tanki", "Single-wait four concealed triplets", "四暗刻単騎", YAKUMAN, 0,
         "Four concealed triplets, waiting for the pair.",
         lambda hand, win: hand.concealed_count == 4 and hand.wait == PAIR_WAIT,
         doubles=True),
    Yaku("chuuren", "Nine gates", "九蓮宝燈", YAKUMAN, 0, "1112345678999 and one more of the suit.",
         lambda hand, win: hand.nine_gates and hand.winning_copies % 2 == 1),
    Yaku("junsei_chuuren", "Nine-sided nine gates", "純正九蓮宝燈", YAKUMAN, 0,
         "Nine gates, waiting on all nine.",
         lambda hand, win: hand.nine_gates and hand.winning_copies % 2 == 0,
         doubles=True),
    Yaku("daisangen", "Big three dragons", "大三元", YAKUMAN, YAKUMAN, "Three triplets of dragons.",
         lambda hand, win: not DRAGONS & ~hand.triplets),
    Yaku("shousuushii", "Little four winds", "小四喜", YAKUMAN, YAKUMAN,
         "Three triplets and a pair of winds.",
         lambda hand, win: hand.pair & WINDS and not WINDS & ~(hand.triplets | hand.pair)),
    Yaku("daisuushii", "Big four winds", "大四喜", YAKUMAN, YAKUMAN, "Four triplets of winds.",
         lambda hand, win: not WINDS & ~hand.triplets,
         doubles=True),
    Yaku("tsuuiisou", "All honours", "字一色", YAKUMAN, YAKUMAN, "Only honours.",
         lambda hand, win: not hand.tiles & ~HONORS),
    Yaku("chinroutou", "All terminals", "清老頭", YAKUMAN, YAKUMAN, "Only terminals.",
         lambda hand, win: not hand.tiles & ~TERMINALS),
    Yaku("ryuuiisou", "All green", "緑一色", YAKUMAN, YAKUMAN, "Only 23468s and green dragons.",
         lambda hand, win: not hand.tiles & ~ALL_GREEN),
    Yaku("suukantsu", "Four kans", "四槓子", YAKUMAN, YAKUMAN, "Four kans.",
         lambda hand, win: hand.kan_count == 4),
)
# fmt: on

# A han for each tile. They make no hand a win, and add nothing to a yakuman.
BONUSES = (
    Yaku("dora", "Dora", "ドラ", 1, 1, "Each tile that follows an indicator."),
    Yaku("ura_dora", "Ura dora", "裏ドラ", 1, 0, "With riichi, each tile after an ura indicator."),
    Yaku("red_five", "Red five", "赤ドラ", 1, 1, "Each red five."),
    Yaku("north", "North", "抜きドラ", 1, 1, "With three players, each north that was set aside."),
)

PLACES = {yaku.name: place for place, yaku in enumerate(YAKU + BONUSES)}


def yaku_text(han: Mapping[str, int]) -> str:
    """The names in the rulebook's order, each bonus with its han: `riichi pinfu dora:2`."""
    places = {name: PLACES.get(name, -1) for name in han if han[name]}
    names = sorted(places, key=places.__getitem__)
    return " ".join(f"{name}:{han[name]}" if places[name] >= len(YAKU) else name for name in names)


def dora_of(indicator: int, players: int) -> int:
    """The next tile of the suit, of the winds or of the dragons, going round."""
    if players == 3 and indicator == 0:
        return 8
    if indicator < 27:
        return indicator - indicator % 9 + (indicator + 1) % 9
    return 27 + (indicator - 26) % 4 if indicator < 31 else 31 + (indicator - 30) % 3


def indicators_for(players: int) -> dict[int, int]:
    """The indicator that makes each kind of the game a dora."""
    return {dora_of(kind, players): kind for kind in rules.tiles_in_play(players)}
