"""Short rounds that are written by hand, from seat 0's chair unless another is named."""

from handtables import mahjong, play

HIDDEN = ["?"] * 13


def names(tiles):
    return mahjong.convert(tiles, "mjai")


def start(hand, seat=0, players=4, **more):
    hands = [names(hand) if at == seat else HIDDEN for at in range(players)]
    told = {"bakaze": "E", "kyoku": 1, "honba": 0, "kyotaku": 0, "oya": 0, "dora_marker": "W"}
    return {"type": "start_kyoku", **told, "scores": [25000] * players, "tehais": hands} | more


def draw(seat, tile=None):
    return {"type": "tsumo", "actor": seat, "pai": names(tile)[0] if tile else "?"}


def discard(seat, tile, tsumogiri=False):
    return {"type": "dahai", "actor": seat, "pai": names(tile)[0], "tsumogiri": tsumogiri}


def throw(seat, tile):
    """A drawn tile that goes straight back."""
    return [draw(seat, tile), discard(seat, tile, True)]


def go_round(tiles, first=1, players=4):
    """The seats from `first` on each throw one of the tiles."""
    pairs = enumerate(names(tiles), first)
    return [event for seat, tile in pairs for event in throw(seat % players, tile)]


def riichi(seat):
    return {"type": "reach", "actor": seat}


def call(kind, seat, giver, tile, consumed):
    told = {"type": kind, "actor": seat, "target": giver}
    return told | {"pai": names(tile)[0], "consumed": names(consumed)}


def closed_kan(seat, tiles):
    return {"type": "ankan", "actor": seat, "consumed": names(tiles)}


def ron(seat, giver):
    return {"type": "hora", "actor": seat, "target": giver}


def flat(*events):
    return [one for own in events for one in (flat(*own) if type(own) is list else [own])]


def seated(*events, seat=0, rules="tenhou"):
    own = play.Seat(seat, rules)
    own.see(flat(*events))
    return own


def types(seat):
    return {action["type"] for action in seat.legal}


def discards(seat):
    return {action["pai"] for action in seat.legal if action["type"] == "dahai"}
