"""A slow, plain replay of mjai events. Tiles are mpsz names such as `0m` and `7z`."""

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


def is_meld(kinds):
    run = sorted(int(kind[0]) for kind in kinds if kind[1] == kinds[0][1] != "z")
    return len(set(kinds)) == 1 or (len(run) == 3 and run == list(range(run[0], run[0] + 3)))


class Seat:
    def __init__(self, deal):
        self.concealed = [named(pai) for pai in deal]
        self.melds = []  # (brackets, tiles)
        self.river = []
        self.swaps = []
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

    def position(self, index):
        event, seat = self.events[index], self.seats[self.events[index]["actor"]]
        discard = named(event["pai"])
        indicators = self.indicators[: 1 + self.kans - self.owes_indicator]
        visible = [plain(tile) for tile in seat.concealed + self.face_up + indicators]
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
            "step": sum(len(other.river) for other in self.seats),
            "seat": event["actor"],
            "turn": len(seat.river) + 1,
            "hand": seat.hand(),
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

    def positions(self):
        for index, event in enumerate(self.events):
            if event["type"] == "dahai":
                yield self.position(index)
            if "actor" in event:
                self.apply(event)


def positions(events):
    """A row for each discard of a whole game."""
    starts = [index for index, event in enumerate(events) if event["type"] == "start_kyoku"]
    return [
        {"round": number, **position}
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True))
        for position in Round(events[start:end]).positions()
    ]
