"""A slow, plain replay of mjai events. Tiles are mpsz names such as `0m` and `7z`."""

from itertools import combinations

import xiangting

PLAYERS = {4: xiangting.PlayerCount.FOUR, 3: xiangting.PlayerCount.THREE}
DRAWS = {4: 70, 3: 55}
KINDS = [f"{rank}{suit}" for suit in "mpsz" for rank in range(1, 10)][:34]
HONORS = dict(zip("ESWNPFC", KINDS[27:], strict=True))


def named(pai):
    return "0" + pai[1] if pai.endswith("r") else HONORS.get(pai, pai)


def plain(tile):
    return tile.replace("0", "5")


def mpsz(tiles):
    ordered = sorted(tiles, key=lambda tile: (plain(tile), tile))
    ranks = {suit: "".join(tile[0] for tile in ordered if tile[1] == suit) for suit in "mpsz"}
    return "".join(found + suit for suit, found in ranks.items() if found)


def without(tiles, *gone):
    left = list(tiles)
    for tile in gone:
        left.remove(tile)
    return left


def safety(tile, river, passed, visible):
    rank, suit = int(tile[0]), tile[1]
    if tile in river | passed:
        return "in river" if tile in river else "passed"
    if suit == "z":
        return f"honour, {visible.count(tile) - 1} seen"
    ways = [way for way in (-1, 1) if 1 <= rank + 3 * way <= 9]
    furiten = {way for way in ways if f"{rank + 3 * way}{suit}" in river | passed}
    walled = {way for way in ways for n in (1, 2) if visible.count(f"{rank + n * way}{suit}") == 4}
    if len(furiten | walled) == len(ways):
        return "suji" if len(furiten) == len(ways) else "behind a wall"
    return "half suji" if furiten else "none"


def is_meld(kinds):
    run = sorted(int(kind[0]) for kind in kinds if kind[1] == kinds[0][1] != "z")
    return len(set(kinds)) == 1 or (len(run) == 3 and run == list(range(run[0], run[0] + 3)))


class Seat:
    def __init__(self, deal):
        self.concealed = [named(pai) for pai in deal]
        self.melds = []  # (brackets, tiles)
        self.river = []
        self.swaps, self.passed = [], set()
        self.declaring = self.in_riichi = self.passed_a_win = False

    def melded(self):
        return [tile for _, tiles in self.melds for tile in tiles]

    def hand(self):
        melds = [brackets[0] + mpsz(tiles) + brackets[1] for brackets, tiles in self.melds]
        return " ".join([mpsz(self.concealed), *melds])


class Round:
    def __init__(self, events):
        self.events = events
        self.seats = [Seat(deal) for deal in events[0]["tehais"]]
        self.wall = DRAWS[len(self.seats)]
        # Which indicators a discarder has seen follows from the kans, wherever the log puts them.
        self.indicators = [named(e["dora_marker"]) for e in events if "dora_marker" in e]
        self.kans, self.owes_indicator = 0, False
        # Each tile that has left a concealed hand, once, whatever became of it.
        self.face_up = []

    def shanten_and_accepted(self, concealed):
        counts = [list(map(plain, concealed)).count(kind) for kind in KINDS]
        away, flags = xiangting.calculate_necessary_tiles(counts, PLAYERS[len(self.seats)])
        return away - 1, [kind for bit, kind in enumerate(KINDS) if flags >> bit & 1]

    def expose(self, seat, tiles):
        seat.concealed = without(seat.concealed, *tiles)
        self.face_up += tiles

    def offer(self, giver, tile):
        """If play goes on after this, every other seat has passed the tile."""
        self.expose(giver, [tile])
        for seat in self.seats:
            seat.passed |= {plain(tile)} if seat is not giver else set()
            waiting = seat.in_riichi and seat is not giver
            if waiting and plain(tile) in self.shanten_and_accepted(seat.concealed)[1]:
                seat.passed_a_win = True

    def apply(self, event):
        kind, seat = event["type"], self.seats[event["actor"]]
        tile = named(event["pai"]) if "pai" in event else None
        consumed = [named(pai) for pai in event.get("consumed", [])]
        if kind == "tsumo":
            seat.concealed.append(tile)
            self.wall, seat.swaps = self.wall - 1, []
        elif kind == "reach":
            seat.declaring = True
        elif kind == "dahai":
            self.offer(seat, tile)
            seat.river.append(tile)
            seat.passed = seat.passed if seat.in_riichi else set()
            seat.in_riichi, seat.declaring = seat.in_riichi or seat.declaring, False
        elif kind in ("chi", "pon", "daiminkan"):
            self.expose(seat, consumed)
            seat.melds.append(("[]", [*consumed, tile]))
            seat.swaps = [own for own in KINDS if is_meld([own, *map(plain, consumed)])]
        elif kind == "ankan":
            self.expose(seat, consumed)
            seat.melds.append(("()", consumed))
        elif kind == "kakan":
            self.offer(seat, tile)
            (pon,) = (tiles for _, tiles in seat.melds if sorted(tiles) == sorted(consumed))
            pon.append(tile)
        elif kind == "kita":
            self.offer(seat, "4z")
        if kind in ("daiminkan", "kakan", "ankan"):
            self.kans += 1
        if kind != "tsumo":
            self.owes_indicator = kind in ("daiminkan", "kakan")

    def in_sight(self, seat):
        indicators = self.indicators[: 1 + self.kans - self.owes_indicator]
        return indicators, [plain(tile) for tile in seat.concealed + self.face_up + indicators]

    def position(self, index):
        event, seat = self.events[index], self.seats[self.events[index]["actor"]]
        discard = named(event["pai"])
        indicators, visible = self.in_sight(seat)
        options = {}
        for tile in (tile for tile in set(seat.concealed) if plain(tile) not in seat.swaps):
            shanten, accepted = self.shanten_and_accepted(without(seat.concealed, tile))
            options[tile] = shanten, sum(4 - visible.count(kind) for kind in accepted), accepted
        shanten, ukeire, accepted = options[discard]
        lowest = min(away for away, _, _ in options.values())
        waits = accepted if shanten == 0 else []
        has_discarded_a_wait = any(plain(tile) in waits for tile in [*seat.river, discard])
        in_riichi = [n for n, other in enumerate(self.seats) if other.in_riichi and other != seat]
        following = next(e for e in self.events[index + 1 :] if e["type"] != "dora")
        return {
            "step": self.steps(),
            "seat": event["actor"],
            "turn": len(seat.river) + 1,
            "hand": seat.hand(),
            "after": " ".join([mpsz(without(seat.concealed, discard)), *seat.hand().split()[1:]]),
            "seat_wind": "ESWN"[(event["actor"] - self.events[0]["oya"]) % len(self.seats)],
            "round_wind": self.events[0]["bakaze"],
            "discard": discard,
            "tsumogiri": event["tsumogiri"],
            "riichi": seat.declaring,
            "in_riichi": seat.in_riichi,
            "riichi_seats": "".join(map(str, in_riichi)),
            "river": "".join(seat.river),
            "indicators": "".join(indicators),
            "seen": mpsz(without(self.face_up, *seat.river, *seat.melded())),
            "shanten": shanten,
            "ukeire": ukeire,
            "waits": mpsz(waits),
            "best_ukeire": max(live for away, live, _ in options.values() if away == lowest),
            "furiten": has_discarded_a_wait or seat.passed_a_win,
            "dealt_in": following["type"] == "hora",
            "wall": self.wall,
        }

    def steps(self):
        return sum(len(seat.river) for seat in self.seats)

    def positions(self, index):
        return [self.position(index)] if self.events[index]["type"] == "dahai" else []

    def threats(self, index):
        event = self.events[index]
        for number, other in enumerate(self.seats if event["type"] == "dahai" else ()):
            if number != event["actor"] and (other.in_riichi or other.melds):
                shanten, accepted = self.shanten_and_accepted(other.concealed)
                river, visible = (
                    set(map(plain, other.river)),
                    self.in_sight(self.seats[event["actor"]])[1],
                )
                visible += KINDS[1:8] * 4 * (len(self.seats) == 3)
                lines = [
                    {f"{low}{suit}", f"{low + 3}{suit}"}
                    for suit in "mps"[4 - len(self.seats) :]
                    for low in range(1, 7)
                ]
                later = [e for e in self.events[index + 1 :] if e["type"] != "dora"]
                yield {
                    "step": self.steps(),
                    "seat": event["actor"],
                    "opponent": number,
                    "riichi": other.in_riichi,
                    "melds": len(other.melds),
                    "ready": shanten == 0,
                    "waits": mpsz(accepted) if shanten == 0 else "",
                    "safety": safety(plain(named(event["pai"])), river, other.passed, visible),
                    "live_suji": sum(not line & (river | other.passed) for line in lines),
                    "dealt_in": later[0]["type"] == "hora"
                    and any(e["type"] == "hora" and e["actor"] == number for e in later),
                }

    def claims(self, giver, tile):
        """(seat, kind, tile, consumed)"""
        has_all_kans = any(sum(len(m) == 4 for _, m in seat.melds) == 4 for seat in self.seats)
        for number, seat in enumerate(
            self.seats if self.wall and (self.kans < 4 or has_all_kans) else ()
        ):
            if number == giver or seat.in_riichi:
                continue
            alike = [own for own in seat.concealed if plain(own) == plain(tile)]
            if len(alike) == 3 and self.kans < 4:
                yield number, "kan", tile, alike
            for two in set(combinations(sorted(seat.concealed), 2)):
                kinds, kind = list(map(plain, two)), "pon" if set(two) <= set(alike) else "chi"
                may_chi = len(self.seats) == 4 and number == (giver + 1) % 4
                if is_meld([plain(tile), *kinds]) and (kind == "pon" or may_chi):
                    rest = without(seat.concealed, *two)
                    if not all(is_meld([plain(own), *kinds]) for own in rest):
                        yield number, kind, tile, two

    def own_calls(self, number, drawn):
        seat = self.seats[number]
        held = [*seat.concealed, drawn]
        if len(self.seats) == 3 and "4z" in ([drawn] if seat.in_riichi else held):
            yield number, "north", "4z", ["4z"]
        for kind in set(map(plain, held)) if self.kans < 4 else ():
            alike = [own for own in held if plain(own) == kind]
            if any([kind] * 3 == list(map(plain, meld)) for _, meld in seat.melds):
                yield number, "kan", alike[0], alike
            if len(alike) == 4:
                before, after = map(
                    self.shanten_and_accepted, (seat.concealed, without(held, *alike))
                )
                if not seat.in_riichi or (kind == plain(drawn) and before == after):
                    yield number, "kan", kind, alike

    def calls(self, index):
        event, options = self.events[index], []
        if event["type"] == "dahai":
            options = self.claims(event["actor"], named(event["pai"]))
        elif event["type"] == "tsumo" and self.wall > 1:
            options = self.own_calls(event["actor"], named(event["pai"]))
        for number, kind, tile, consumed in options:
            made = next(
                e for e in self.events[index + 1 :] if e["type"] not in ("dora", "reach_accepted")
            )
            used = {"kakan": [made.get("pai")], "kita": ["N"]}.get(
                made["type"], made.get("consumed", ())
            )
            is_own, higher = made.get("actor") == number, ["pon", "daiminkan"] * (kind == "chi")
            yield {
                "step": self.steps(),
                "seat": number,
                "kind": kind,
                "tile": tile,
                "from_seat": event["actor"],
                "consumed": mpsz(consumed),
                "taken": is_own and mpsz(map(named, used)) == mpsz(consumed),
                "overruled": not is_own
                and number != event["actor"]
                and made["type"] in ("hora", "ryukyoku", *higher),
            }

    def rows(self, table):
        for index, event in enumerate(self.events):
            yield from getattr(self, table)(index)
            if "actor" in event:
                self.apply(event)


def rows(events, table):
    """Of a whole game: its positions, threats or calls."""
    starts = [index for index, event in enumerate(events) if event["type"] == "start_kyoku"]
    return [
        {"round": number, **row}
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True))
        for row in Round(events[start:end]).rows(table)
    ]
