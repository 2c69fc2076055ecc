"""Short logs in which seat 1 makes one telling decision. The other hands are hidden."""

from handtables import mahjong
from tests.logs.games import SCRIPTED

# Its hand, the tile that it draws or is offered, its move, and whether the dealer is in riichi.
CASES = [
    ("234m567p3478s119s", "1z", "3s", False, "efficiency", "a slower hand"),
    ("1357m2446p34489s", "2z", "5m", True, "defence", "too bold"),
    ("340m067p3478s119s", "9p", "4s", True, "defence", "too careful"),
    ("111m567p34789s22z", "1z", "1z", False, "riichi", "a missed riichi"),
    ("123m456p235678s9m", "4s", "chi", False, "calls", "a call too many"),
]


def named(events, names):
    return [events[0] | {"names": names}, *events[1:]]


def scene(hand, tile, move, is_riichi):
    """The dealer discards 4s."""
    deals = [["?"] * 13, mahjong.convert(hand, "mjai"), ["?"] * 13, ["?"] * 13]
    events = [SCRIPTED[0], SCRIPTED[1] | {"tehais": deals}]
    events += [{"type": "tsumo", "actor": 0, "pai": "?"}]
    events += [{"type": "reach", "actor": 0}] * is_riichi
    events += [{"type": "dahai", "actor": 0, "pai": "4s"}]
    if move == "chi":
        call = {"type": "chi", "actor": 1, "target": 0, "pai": tile, "consumed": ["2s", "3s"]}
        return [*events, call]
    drawn, gone = (mahjong.convert(own, "mjai")[0] for own in (tile, move))
    turn = [{"type": "tsumo", "actor": 1, "pai": drawn}, {"type": "dahai", "actor": 1, "pai": gone}]
    return events + turn
