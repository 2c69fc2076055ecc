"""Seeded games of riichienv's self-play under Tenhou's rules, as mjai events."""

from collections.abc import Iterator
from itertools import permutations
from random import Random
from typing import Any

import xiangting
from mahjong.hand_calculating.hand import HandCalculator
from mahjong.hand_calculating.hand_config import HandConfig, OptionalRules
from mahjong.hand_calculating.yaku_config import YAKU_ID_TO_TENHOU_ID
from mahjong.meld import Meld
from riichienv import Action, ActionType, GameRule, GameType, MeldType, RiichiEnv, convert

Event = dict[str, Any]

PLAYERS = {4: xiangting.PlayerCount.FOUR, 3: xiangting.PlayerCount.THREE}
MODES = {4: GameType.YON_HANCHAN, 3: GameType.SAN_HANCHAN}
# How often a bot takes each chance, in the order in which it considers them.
KEENNESS = {
    ActionType.TSUMO: 0.98,
    ActionType.RON: 0.93,
    ActionType.KYUSHU_KYUHAI: 0.5,
    ActionType.KITA: 0.9,
    ActionType.ANKAN: 0.8,
    ActionType.KAKAN: 0.8,
    ActionType.RIICHI: 0.7,
    ActionType.DAIMINKAN: 0.25,
    ActionType.PON: 0.35,
    ActionType.CHI: 0.2,
}
WINS = (ActionType.TSUMO, ActionType.RON)
CALLS = (ActionType.PON, ActionType.CHI)
CARELESSNESS = 0.03
# The yaku that depend on the course of play, by riichienv's ids.
SITUATIONS = {
    "is_riichi": 2,
    "is_chankan": 3,
    "is_rinshan": 4,
    "is_haitei": 5,
    "is_houtei": 6,
    "is_daburu_riichi": 18,
    "is_ippatsu": 30,
    "is_tenhou": 35,
    "is_chiihou": 36,
}
MELDS = {int(MeldType.Chi): Meld.CHI, int(MeldType.Pon): Meld.PON}
EAST, WHITE = 27, 31

SUIT_ORDERS = list(permutations("mps"))
# Rotations come first, since they keep each dragon's dora.
DRAGON_ORDERS = ["PFC", "FCP", "CPF", "PCF", "FPC", "CFP"]
WIND_ORDERS = list(permutations("ESWN"))
DRAGON_YAKU = {"P": 18, "F": 19, "C": 20}
TILE_FIELDS = {"pai", "consumed", "tehais", "dora_marker", "ura_markers"}


def tile_counts(tiles: list[int]) -> list[int]:
    counts = [0] * 34
    for tile in tiles:
        counts[tile // 4] += 1
    return counts


def _promise(kind: int, counts: list[int]) -> int:
    """Roughly how useful a tile is: its copies, its neighbours and its distance from the edge."""
    if kind >= EAST:
        return 6 * counts[kind]
    rank = kind % 9
    near = counts[kind - min(rank, 2) : kind + min(8 - rank, 2) + 1]
    return 3 * (counts[kind] + sum(near)) + min(rank, 8 - rank, 2)


def _discard(options: list[Action], hand: list[int], players: int, random: Random) -> Action:
    if random.random() < CARELESSNESS:
        return random.choice(options)
    counts = tile_counts(hand)
    _, spare = xiangting.calculate_unnecessary_tiles(counts, PLAYERS[players])
    sound = [option for option in options if spare >> option.tile // 4 & 1] or options
    return min(sound, key=lambda option: _promise(option.tile // 4, counts) + random.random())


def _helps(call: Action, hand: list[int], players: int) -> bool:
    left = [tile for tile in hand if tile not in call.consume_tiles]
    after = xiangting.calculate_replacement_number(tile_counts(left), PLAYERS[players])
    return after < xiangting.calculate_replacement_number(tile_counts(hand), PLAYERS[players])


def choose(view: Any, players: int, random: Random) -> Action:
    legal: dict[ActionType, list[Action]] = {}
    for action in view.legal_actions():
        legal.setdefault(action.action_type, []).append(action)
    for kind, keenness in KEENNESS.items():
        if kind in legal:
            action = random.choice(legal[kind])
            is_dragon_pon = kind == ActionType.PON and action.tile // 4 >= WHITE
            is_keen = is_dragon_pon or random.random() < keenness
            if is_keen and (kind not in CALLS or _helps(action, view.hand, players)):
                return action
    if ActionType.DISCARD in legal:
        return _discard(legal[ActionType.DISCARD], view.hand, players, random)
    return legal[ActionType.PASS][0]


def _value(env: RiichiEnv, win: Event, tile: int) -> Event:
    """Value a win with the `mahjong` package, which gives each yaku's han and Tenhou's id."""
    seat, players = win["actor"], env.num_players
    melds = [
        Meld(MELDS.get(int(meld.meld_type), Meld.KAN), list(meld.tiles), meld.opened)
        for meld in env.melds[seat]
    ]
    config = HandConfig(
        **{name: yaku in env.win_results[seat].yaku for name, yaku in SITUATIONS.items()},
        is_tsumo=seat == win["target"],
        player_wind=EAST + (seat - env.oya) % players,
        round_wind=EAST + env.round_wind,
        num_nuki_dora=len(env.kita_tiles[seat]) if players == 3 else 0,
        options=OptionalRules(
            has_open_tanyao=True,
            has_aka_dora=True,
            has_double_yakuman=False,
            is_three_player=players == 3,
        ),
    )
    value = HandCalculator.estimate_hand_value(
        sorted({*env.hands[seat], tile, *(held for meld in melds for held in meld.tiles)}),
        tile,
        melds,
        env.dora_indicators,
        config,
        ura_dora_indicators=[convert.mjai_to_tid(name) for name in win["ura_markers"]],
    )
    yaku = [
        [YAKU_ID_TO_TENHOU_ID[one.yaku_id], one.han_open if value.is_open_hand else one.han_closed]
        for one in value.yaku
    ]
    main, each = value.cost["main"], value.cost["additional"]
    payments = [main, *[each] * (players - 2)] if config.is_tsumo else [main]
    meta = {"han": value.han, "fu": value.fu, "points": sum(payments), "payments": payments}
    for kind, liable in env.pao[seat].items():
        if kind in env.win_results[seat].yaku:
            meta["liable"] = liable
    return {**meta, "yaku": sorted(yaku)}


def _values(env: RiichiEnv, actions: dict[int, Action]) -> Iterator[Event]:
    """The next deal wipes the table, so play the wins on a copy whose game ends in bankruptcy."""
    ended = env.clone()
    ended.set_scores([-1_000_000] * env.num_players)
    ended.step(actions)
    if ended.win_results:
        for win in [e for e in ended.mjai_log if e["type"] == "hora"][-len(ended.win_results) :]:
            yield _value(ended, win, actions[win["actor"]].tile)


def play(seed: int, players: int = 4) -> list[Event]:
    """One east-south game.

    Each `hora` has a `meta`: `han`, `fu`, `points` and `payments` (the largest first) without
    counters or sticks, `yaku` as pairs of Tenhou's id and han, and `liable` if a seat is.
    """
    random, values = Random(seed), []
    # riichienv deals the same walls, a round apart, from neighbouring seeds.
    walls = random.getrandbits(62)
    env = RiichiEnv(game_mode=MODES[players], seed=walls, rule=GameRule.default_tenhou())
    views = env.reset()
    while not env.done():
        actions = {seat: choose(views[seat], players, random) for seat in sorted(views)}
        if any(action.action_type in WINS for action in actions.values()):
            values += _values(env, actions)
        views = env.step(actions)
    events = env.mjai_log
    for win, value in zip((e for e in events if e["type"] == "hora"), values, strict=True):
        win["meta"] = value
    return events


def renamed(events: list[Event], variant: int) -> list[Event]:
    """The same four-player game with other names for its tiles; variant 0 changes nothing.

    Variants below 18 keep every dora and score, but for all green. The rest, up to 863, also
    reorder dragons and winds: their moves are legal, but their scores no longer fit the hands.
    """
    suits, dragons = SUIT_ORDERS[variant % 6], DRAGON_ORDERS[variant // 6 % 6]
    names = dict(zip("ESWNPFC", (*WIND_ORDERS[variant // 36], *dragons), strict=True))
    for old, new in zip("mps", suits, strict=True):
        names |= {f"{rank}{old}": f"{rank}{new}" for rank in range(1, 10)}
        names[f"5{old}r"] = f"5{new}r"
    ids = {number: DRAGON_YAKU[names[dragon]] for dragon, number in DRAGON_YAKU.items()}

    def rename(tiles: Any) -> Any:
        return names[tiles] if isinstance(tiles, str) else [rename(tile) for tile in tiles]

    copies = [event.copy() for event in events]
    for event in copies:
        for field in TILE_FIELDS.intersection(event):
            event[field] = rename(event[field])
        if "meta" in event:
            yaku = sorted([ids.get(number, number), han] for number, han in event["meta"]["yaku"])
            event["meta"] = {**event["meta"], "yaku": yaku}
    return copies
