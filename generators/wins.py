"""Seeded winning hands, rich in kans, several readings and yakuman, and the peers' view of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import riichienv
from mahjong.hand_calculating.hand_config import HandConfig, OptionalRules
from mahjong.meld import Meld

from handtables.tiles.rules import ORPHANS, tiles_in_play
from handtables.tiles.scoring.rule_sets import Rules

RED_IDS = (16, 52, 88)
HONORS = list(range(27, 34))
NORTH = 30
# The kinds of tile that a hand is made from.
THEMES = [
    *[list(range(34))] * 5,
    *(list(range(9 * suit, 9 * suit + 9)) for suit in range(3)),
    [*range(9, 18), *HONORS],
    [*range(18, 23)],
    [*range(10, 14), *range(19, 23), *range(1, 5)],
    [0, 1, 2, 6, 7, 8, 9, 10, 11, 15, 16, 17, 18, 19, 20, 24, 25, 26, 27, 33],
    [*range(9, 18), 20, 21, 22, 28],
    list(ORPHANS),
    list(ORPHANS[:6]),
    [*HONORS, 9, 10, 11],
    [27, 28, 29, 30, 13],
    [19, 20, 21, 23, 25, 32],
    [1, 10, 19, 4, 13, 22],
]


@dataclass
class Win:
    """Tiles are Tenhou's ids. A meld is its kind (run, triplet, kan or closed) and its tiles."""

    concealed: list[int]
    melds: list[tuple[str, list[int]]]
    tile: int
    indicators: list[int]
    ura_indicators: list[int]
    facts: dict[str, int]

    def row(self, has_reds: bool = True) -> dict[str, object]:
        """As the arguments of `mahjong.score`."""

        def text(ids: list[int]) -> str:
            digits = dict.fromkeys("mpsz", "")
            for tile in sorted(ids):
                is_red = has_reds and tile in RED_IDS
                digits["mpsz"[tile // 36]] += "0" if is_red else str(tile // 4 % 9 + 1)
            return "".join(found + suit for suit, found in digits.items() if found)

        melds = (f" ({text(ids)})" if k == "closed" else f" [{text(ids)}]" for k, ids in self.melds)
        return {
            **self.facts,
            "hand": text(self.concealed) + "".join(melds),
            "win": text([self.tile]),
            "indicators": text(self.indicators),
            "ura_indicators": text(self.ura_indicators),
            "seat": "ESWN"[self.facts["seat"]],
            "round": "ESWN"[self.facts["round"]],
        }

    def for_mahjong(self, rules: Rules) -> dict[str, object]:
        """As the arguments of `HandCalculator.estimate_hand_value`."""
        f, kinds = self.facts, {"run": Meld.CHI, "triplet": Meld.PON}
        options = OptionalRules(
            has_open_tanyao=rules.open_tanyao,
            has_aka_dora=rules.red_fives > 0,
            has_double_yakuman=rules.double_yakuman,
            kazoe_limit=HandConfig.KAZOE_LIMITED
            if rules.counted_yakuman
            else HandConfig.KAZOE_SANBAIMAN,
            kiriage=rules.round_up_mangan,
            is_three_player=f["players"] == 3,
        )
        config = HandConfig(
            is_tsumo=f["tsumo"],
            is_riichi=f["riichi"],
            is_daburu_riichi=f["double_riichi"],
            is_ippatsu=f["ippatsu"],
            is_rinshan=f["rinshan"],
            is_chankan=f["chankan"],
            is_haitei=f["haitei"] and f["tsumo"],
            is_houtei=f["haitei"] and not f["tsumo"],
            is_tenhou=f["first_draw"] and f["seat"] == 0,
            is_chiihou=f["first_draw"] and f["seat"] != 0,
            player_wind=27 + f["seat"],
            round_wind=27 + f["round"],
            tsumi_number=f["counters"],
            num_nuki_dora=f["norths"],
            options=options,
        )
        return {
            "tiles": self.concealed + [tile for _, ids in self.melds for tile in ids],
            "win_tile": self.tile,
            "melds": [Meld(kinds.get(k, Meld.KAN), ids, k != "closed") for k, ids in self.melds],
            "dora_indicators": self.indicators,
            "ura_dora_indicators": self.ura_indicators,
            "config": config,
        }

    def for_riichienv(self) -> tuple[tuple[object, ...], tuple[object, ...]]:
        """As the arguments of its native `HandEvaluator`, and of that one's `calc`."""
        f, native = self.facts, riichienv._riichienv
        kinds = {"run": "Chi", "triplet": "Pon", "kan": "Daiminkan", "closed": "Ankan"}
        melds = [
            native.Meld(getattr(native.MeldType, kinds[kind]), ids, kind != "closed")
            for kind, ids in self.melds
        ]
        winds = [native.Wind.East, native.Wind.South, native.Wind.West, native.Wind.North]
        conditions = native.Conditions(
            **{
                name: f[name]
                for name in ("tsumo", "double_riichi", "ippatsu", "rinshan", "chankan")
            },
            riichi=f["riichi"],
            haitei=f["haitei"] and f["tsumo"],
            houtei=f["haitei"] and not f["tsumo"],
            tsumo_first_turn=f["first_draw"],
            player_wind=winds[f["seat"]],
            round_wind=winds[f["round"]],
            honba=f["counters"],
            kita_count=f["norths"],
            is_sanma=f["players"] == 3,
            num_players=f["players"],
        )
        waiting = sorted(tile for tile in self.concealed if tile != self.tile)
        return (waiting, melds), (self.tile, self.indicators, self.ura_indicators, conditions)


def _blocks(random: Random, kinds: list[int], players: int) -> list[tuple[str, list[int]]]:
    """The kind of each is empty if it is concealed."""
    luck = random.random()
    if luck < 0.01:
        return [("", [*ORPHANS, random.choice(ORPHANS)])]
    if luck < 0.02:
        return [("", [9 + rank for rank in (0, 0, 8, 8, *range(9), random.randrange(9))])]
    if luck < 0.09 and len(kinds) >= 7:
        return [("", random.sample(kinds, 7) * 2)]
    starts = [t for t in kinds if t < 27 and t % 9 < 7 and t + 1 in kinds and t + 2 in kinds]
    calls, kans = random.choice([0, 0, 0.4, 0.8]), random.choice([0, 0, 0.3, 0.9])
    runs = random.choice([0.2, 0.7, 0.9]) if starts else 0
    blocks = [("", [random.choice(kinds)] * 2)]
    for _ in range(4):
        is_called = random.random() < calls
        if random.random() < runs:
            first = random.choice(starts)
            blocks.append(("run" * (is_called and players == 4), [first, first + 1, first + 2]))
        elif random.random() < kans:
            blocks.append(("kan" if is_called else "closed", [random.choice(kinds)] * 4))
        else:
            blocks.append(("triplet" * is_called, [random.choice(kinds)] * 3))
    return blocks


def _facts(
    random: Random, kinds: set[str], is_alone: bool, norths: int, players: int
) -> dict[str, int]:
    def maybe(chance: float) -> bool:
        return random.random() < chance

    has_kan, tsumo = bool(kinds & {"kan", "closed"}), maybe(0.5)
    first_draw = tsumo and not kinds and not norths and maybe(0.02)
    riichi = kinds <= {"closed"} and not first_draw and maybe(0.5)
    rinshan = tsumo and (has_kan or norths > 0) and maybe(0.15)
    chankan = not tsumo and is_alone and maybe(0.1)
    ippatsu = riichi and not rinshan and maybe(0.2)
    haitei = not (rinshan or chankan or first_draw) and maybe(0.05)
    return {
        "tsumo": tsumo,
        "riichi": riichi,
        "double_riichi": riichi and not (ippatsu and (haitei or has_kan)) and maybe(0.1),
        "ippatsu": ippatsu,
        "haitei": haitei,
        "rinshan": rinshan,
        "chankan": chankan,
        "first_draw": first_draw,
        "seat": random.randrange(players),
        "round": random.randrange(3),
        "norths": norths,
        "counters": random.choice([0, 0, 1, 3]),
        "players": players,
    }


def wins(count: int, players: int = 4, seed: int = 1) -> Iterator[Win]:
    """Complete hands in situations that can occur. Some have no yaku."""
    random, in_play = Random(seed), tiles_in_play(players)
    themes = [[tile for tile in theme if tile in in_play] for theme in THEMES]
    while count:
        blocks = _blocks(random, random.choice(themes), players)
        shown = random.choices(in_play, k=2 * random.choice([1, 1, 1, 2, 4]))
        norths = random.choice([0, 0, 1, 2]) if players == 3 else 0
        used = Counter([*shown, *[NORTH] * norths, *(t for _, tiles in blocks for t in tiles)])
        if max(used.values()) > 4:
            continue
        wall = {tile: random.sample(range(4 * tile, 4 * tile + 4), n) for tile, n in used.items()}
        dealt = [(kind, sorted(wall[tile].pop() for tile in tiles)) for kind, tiles in blocks]
        concealed = [tile for kind, ids in dealt if not kind for tile in ids]
        melds, tile = [meld for meld in dealt if meld[0]], random.choice(concealed)
        facts = _facts(random, {kind for kind, _ in melds}, used[tile // 4] == 1, norths, players)
        ids, half = [wall[tile].pop() for tile in shown], len(shown) // 2
        yield Win(concealed, melds, tile, ids[:half], ids[half:] * facts["riichi"], facts)
        count -= 1
