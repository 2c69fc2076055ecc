"""The model of the expected score as it is stated, on xiangting and the `mahjong` package."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import comb, inf, prod

from mahjong.hand_calculating.hand import HandCalculator

from generators.wins import Win
from handtables.tiles.encoding import kind_of
from handtables.tiles.hand import read_hand, read_kinds, read_tiles
from handtables.tiles.rules import TILE_NAMES, tiles_in_play
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.situation import FLAGS
from tests.tiles.peers import peer_shanten


def kinds_of(tiles):
    """A kind is a tile, and whether it is red."""
    return Counter((kind_of(tile), tile >= 34) for tile in tiles)


def frozen(kinds):
    return tuple(sorted(kinds.elements()))


def plain_scores(
    text, indicators="", seat="S", seen="", river="", upgrades=1, turns=18, players=4, norths=0
):
    """{(discard, turn): (win, score, riichi)}"""
    seen += "4z" * norths
    hand, shown = read_hand(text, players), read_kinds(indicators)
    start, every = kinds_of(hand.tiles), tiles_in_play(players) * 4
    for red in (34, 35, 36)[players == 3 :]:
        every[every.index(kind_of(red))] = red
    called = [frozen(kinds_of(meld.tiles)) for meld in hand.melds]
    wall = kinds_of(every) - kinds_of(read_tiles(seen + river + indicators))
    wall -= Counter(sum(called, ()))
    unseen = {4: 123, 3: 95}[players] - len(read_kinds(seen)) - len(shown)
    closed_kans = [meld.kinds[0] for meld in hand.melds if meld.is_closed]
    is_closed = len(hand.melds) == len(closed_kans)

    @cache
    def shanten(held):
        tiles = [tile for tile, _ in held]
        return peer_shanten([tiles.count(tile) for tile in range(34)], players)

    reach = max(shanten(frozen(start)), 0) + upgrades

    @cache
    def discards(held):
        left = {kind: frozen(Counter(held) - Counter([kind])) for kind in held}
        return {k: h for k, h in left.items() if (Counter(h) - start).total() + shanten(h) <= reach}

    @cache
    def draws(held):
        return [
            (kind, n, tuple(sorted((*held, kind)))) for kind, n in (wall - Counter(held)).items()
        ]

    @cache
    def points(held, kind, riichi, ura):
        used = Counter()

        def ids(kinds):
            found = []
            for tile, is_red in kinds:
                used[tile] += not is_red
                found.append(4 * tile + (0 if is_red else used[tile] % 4))
            return found

        concealed, melds = ids(held), []
        for meld in called:
            kan = "closed" if meld[0][0] in closed_kans else "kan"
            melds.append(
                (
                    kan if len(meld) == 4 else "triplet" if meld[0][0] == meld[1][0] else "run",
                    sorted(ids(meld)),
                )
            )
        facts = dict.fromkeys([*FLAGS, "round", "counters"], 0) | {"norths": norths}
        facts |= {"tsumo": True, "riichi": riichi, "seat": "ESWN".index(seat), "players": players}
        win = Win(
            concealed,
            melds,
            concealed[held.index(kind)],
            [4 * t + 1 for t in shown],
            [4 * t + 1 for t in ura],
            facts,
        )
        found = HandCalculator.estimate_hand_value(**win.for_mahjong(Rules()))
        return 0 if found.error else found.cost["total"]

    @cache
    def in_riichi(held, kind):
        live = Counter(tile for tile, _ in (wall - Counter(held)).elements())
        total = 0
        for ura in combinations_with_replacement(live, len(shown)):
            ways = prod(comb(live[tile], ura.count(tile)) for tile in set(ura))
            total += ways and ways * points(held, kind, True, ura)
        return total / comb(live.total(), len(shown))

    @cache
    def fixed(held, turn):
        if turn == turns or shanten(held) or not is_closed:
            return 0
        later = fixed(held, turn + 1)
        gains = [
            in_riichi(after, kind) - later
            for kind, n, after in draws(held)
            if shanten(after) < 0
            for _ in range(n)
        ]
        return later + sum(gains) / max(unseen - turn, len(gains))

    @cache
    def value(held, turn):
        if turn == turns:
            return 0, 0, False
        win, score, _ = value(held, turn + 1)
        more_win, more_score, count = [], [], unseen - turn
        for kind, n, after in draws(held):
            options = [value(left, turn + 1)[:2] for left in discards(after).values()]
            if shanten(after) < 0 and (paid := points(after, kind, False, ())):
                options.append((1, paid))
            more_win += n * [max(chance for chance, _ in options) - win]
            more_score += n * [max(worth for _, worth in options) - score]
        win += sum(more_win) / count
        score += min(sum(more_score) / count, max(more_score) if win >= 1 else inf)
        riichi = fixed(held, turn)
        return (
            min(1, win),
            max(score, riichi),
            riichi >= score * (1 - 1e-12) > 0,
        )

    firsts = {None: frozen(start)}
    if hand.must_discard:
        firsts = {
            "0" + TILE_NAMES[t][1] if red else TILE_NAMES[t]: h
            for (t, red), h in discards(frozen(start)).items()
        }
    return {
        (name, turn): value(held, turn)
        for name, held in firsts.items()
        for turn in range(hand.must_discard, turns)
    }
