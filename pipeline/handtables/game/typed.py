"""A position from the words in which a player describes it. Each refusal names its argument."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from handtables.errors import HandError, InputError, require_text
from handtables.game.called import mark_called
from handtables.game.described import Described, Discard, Player, position_of
from handtables.game.details import DETAILS
from handtables.game.moves import ADDED_KAN, CLOSED_KAN, DISCARD
from handtables.game.position import (
    CALLED_MARK,
    NORTH_TEXT,
    OFFERS,
    RIICHI_MARK,
    SIDES,
    TSUMOGIRI_MARK,
    Position,
    with_length,
)
from handtables.game.state import MOST_KANS, MOST_TURNS, WALLS
from handtables.game.timing import timed
from handtables.game.typed_scores import read_scores
from handtables.support.numbers import whole_number
from handtables.tiles.encoding import NAMES, NORTH_TILE, RED, kind_of
from handtables.tiles.hand import (
    MELD,
    Hand,
    Tiles,
    counts,
    kinds_of,
    meld_cause,
    read_hand,
    read_meld,
    read_tiles,
    set_cause,
    spelling_cause,
)
from handtables.tiles.rules import COPIES, MAX_SEEN_TEXT, MELDS
from handtables.tiles.scoring.rule_sets import YES_OR_NO, Rules, reds_in_suit, rules_named
from handtables.tiles.scoring.situation import MOST_COUNTERS, MOST_INDICATORS, wind
from handtables.tiles.shanten.direct import by_form, nearest

MARKS = RIICHI_MARK + TSUMOGIRI_MARK + CALLED_MARK
# Tiles of one suit, and the marks of the last of them.
MARKED = re.compile(rf"([0-9\s]+[mpsz])([{re.escape(MARKS)}\s]*)")
NORTH_ASIDE = re.compile(r"\s*".join(map(re.escape, NORTH_TEXT)))
ROUND = re.compile(r"\s*([^0-9]*?)[\s-]*([0-9]*)局?\s*")


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except HandError as error:
        raise error.at(name) from None


def _spelled(name: str, text: Any, marks: str = "") -> str:
    """In lower case, with spaces for commas."""
    require_text(name, text)
    plain: str = text[: MAX_SEEN_TEXT + 1].lower().replace(",", " ")
    unmarked = re.sub(rf"(?<=[mpsz])[{re.escape(marks)}\s]+", "", plain) if marks else plain
    if cause := spelling_cause(unmarked if len(plain) <= MAX_SEEN_TEXT else plain, MAX_SEEN_TEXT):
        raise HandError(text, cause, name)
    return plain


def _tiles(name: str, text: Any, most: int = MAX_SEEN_TEXT) -> Tiles:
    tiles = read_tiles(_spelled(name, text))
    if len(tiles) > most:
        raise HandError(text, f"has {len(tiles)} tiles; there can be only {most}", name)
    return tiles


def _player(name: str, text: Any) -> Player:
    """A river in order, then melds and norths."""
    plain = _spelled(name, text, MARKS)
    plain, norths = NORTH_ASIDE.subn(" ", plain)
    if cause := meld_cause(plain):
        raise HandError(text, cause, name)
    river: list[Discard] = []
    for tiles, marks in MARKED.findall(MELD.sub(" ", plain)):
        *earlier, last = read_tiles(tiles)
        river += [*map(Discard, earlier), Discard(last, *(mark in marks for mark in MARKS))]
    return Player(river, tuple(map(read_meld, MELD.findall(plain))), norths)


def _check_player(name: str, text: str, own: Player, players: int) -> None:
    riichis, is_open = sum(d.declares for d in own.river), not all(m.is_closed for m in own.melds)
    has_chi = any(len(set(meld.kinds)) > 1 for meld in own.melds)
    faults = {
        "has two riichi tiles": riichis > 1,
        "has a riichi tile, but the hand is open": riichis and is_open,
        f"has more than {MELDS} melds": len(own.melds) > MELDS,
        "has a north set aside, which takes three players": own.norths and players == 4,
        "has a chi, and three players cannot call one": has_chi and players == 3,
    }
    for cause in (cause for cause, holds in faults.items() if holds):
        raise HandError(text, cause, name)


def _round(text: Any, players: int) -> tuple[int, int | None]:
    """Its wind, and the number of its hand if that is told."""
    found = ROUND.fullmatch(str(text)[:40])
    if not found or not found[1]:
        raise InputError(f"round is {text!r:.40}; write it as E or S4, and honba as counters")
    number = whole_number("round: its number", found[2], 1, players) if found[2] else None
    return wind("round", found[1]), number


def _flag(name: str, value: Any) -> bool:
    if (text := str(value).strip().lower()) not in YES_OR_NO:
        raise InputError(f"{name} is {value!r:.40}; it must be yes or no")
    return YES_OR_NO[text]


def _latest(name: str, text: Any, among: Tiles, where: str) -> int | None:
    """The one tile that has just come to the hand."""
    for tile in _tiles(name, text, 1):
        if tile not in among:
            raise HandError(text, f"is not {where}", name)
        return tile
    return None


def _with_offer(own: Player, tile: int) -> Player:
    is_listed = own.river and own.river[-1].tile == tile and not own.river[-1].is_called
    return (
        own if is_listed else replace(own, river=[*own.river, Discard(tile)], is_offer_added=True)
    )


def _choice(name: str, text: Any, choices: Collection[str]) -> str:
    if (chosen := str(text).strip().lower()) not in choices:
        raise InputError(f"{name} is {chosen!r:.40}; it must be {' or '.join(choices)}")
    return chosen


def _shows(own: Player, offer: int, tile: int) -> bool:
    """Whether the player has the kan or the north that offers this tile."""
    if offer not in (ADDED_KAN, CLOSED_KAN):
        return tile == NORTH_TILE and own.norths > 0
    kans = (meld for meld in own.melds if len(meld.tiles) == COPIES)
    return any(tile in kan.tiles and kan.is_closed == (offer == CLOSED_KAN) for kan in kans)


def _excess(tiles: Sequence[int], players: int, rules: Rules) -> str | None:
    for red in (tile for tile in tiles if tile >= RED):
        if tiles.count(red) > (most := reds_in_suit(rules.red_fives, red - RED)):
            return f"has a red {NAMES[kind_of(red)]} too many; the rule red_fives allows {most}"
    return set_cause(counts(kinds_of(tiles)), players, " with the other tiles")


def _check_ready(hand: Hand, drawn: int | None, players: int, river: str) -> None:
    held = list(hand.concealed)
    if drawn is not None:
        held.remove(kind_of(drawn))
    if nearest(by_form(tuple(held), players))[0] != 1:
        without = "" if drawn is None else f" without the drawn {NAMES[drawn]}"
        raise HandError(river, f"has a riichi tile, but the hand is not ready{without}", "river")


def _hand(text: Any, players: int) -> Hand:
    with _about("hand"):
        hand = read_hand(text, players)
        if lacking := MELDS - len(hand.tiles) // 3 - len(hand.melds):
            raise HandError(text, f"lacks {lacking} of its melds; write each, as in [555z]")
    return replace(hand, melds=tuple(map(read_meld, MELD.findall(text))))


def _seats(given: Mapping[str, Any], hand: Hand, players: int) -> dict[str, Player]:
    """By the argument that describes each, in the order of play from the seat itself."""
    if players == 3 and given["across"]:
        raise InputError("across is described, and three players have only right and left")
    seats = {name: _player(name, given[name]) for name in ("river", *SIDES[players])}
    if seats["river"].melds or seats["river"].norths:
        raise HandError(given["river"], "has a meld; your own go in hand, or in norths", "river")
    norths = whole_number("norths", given["norths"], 0, COPIES)
    if norths and players == 4:
        raise InputError(f"norths is {norths}, and only three players set them aside")
    _check_player("hand", given["hand"], Player([], hand.melds, norths), players)
    seats["river"] = replace(seats["river"], melds=hand.melds, norths=norths)
    for name, own in seats.items():
        _check_player(name, given[name], own, players)
    kans = 0
    for name, own in seats.items():
        if (kans := kans + sum(len(meld.tiles) == COPIES for meld in own.melds)) > MOST_KANS:
            raise HandError(given[name], f"has a kan past the table's {MOST_KANS}", name)
    return seats


def _check_tiles(given: Mapping[str, Any], told: Described, names: list[str]) -> None:
    """The argument that brings the tile too many is the one that is named."""
    own, *others = told.seats
    sources = [
        ("hand", [*told.tiles, *(tile for meld in own.melds for tile in meld.tiles)]),
        ("norths", [NORTH_TILE] * own.norths),
        ("indicators", list(told.indicators)),
        ("river", replace(own, melds=(), norths=0).face_up),
    ]
    for name, other in zip(names[1:], others, strict=True):
        sources += [
            (name, replace(other, river=other.river[: -other.is_offer_added or None]).face_up)
        ]
    sources += [("seen", list(told.seen))]
    sources += [("offered", [other.river[-1].tile]) for other in others if other.is_offer_added]
    tiles: list[int] = []
    for name, more in sources:
        tiles += more
        if cause := _excess(tiles, len(told.seats), told.rules):
            raise HandError(str(given[name]), cause, name)


def _check_moment(given: Mapping[str, Any], told: Described) -> None:
    player = told.seats[0]
    is_free = not (player.calls or any(discard.declares for discard in player.river))
    has_kan = player.norths or any(len(meld.tiles) == COPIES for meld in player.melds)
    if told.declares and not (told.drawn is not None and is_free):
        raise InputError("declares is for a closed hand that has drawn and is not yet in riichi")
    if told.declares and nearest(by_form(kinds_of(told.tiles), len(told.seats)))[0] > 1:
        raise InputError("declares is given, but no discard leaves the hand ready")
    if told.rinshan and not (told.drawn is not None and has_kan):
        raise InputError("rinshan is for a hand that has drawn after its own kan or north")
    for name in (name for name in ("drawn", "called", "offered") if told.is_over and given[name]):
        raise InputError(f"{name} is given, but the round is over")


def read_position(given: Mapping[str, Any]) -> Position:
    """`given` has every argument of `mahjong.position`."""
    players, rules = whole_number("players", given["players"], 3, 4), rules_named(given["rules"])
    require_text("hand", given["hand"])
    given = {**given, "hand": given["hand"].replace(",", " ")}
    hand, seat = _hand(given["hand"], players), wind("seat", given["seat"])
    if seat >= players:
        raise InputError("seat is N, and three players have no such seat")
    seats, giver, robbed = _seats(given, hand, players), None, None
    side = _choice("offered_by", given["offered_by"], SIDES[players])
    offer = OFFERS[_choice("offered_as", given["offered_as"], OFFERS)]
    for tile in _tiles("offered", given["offered"], 1):
        if hand.must_discard:
            raise HandError(given["offered"], "comes while the hand must discard", "offered")
        giver = list(seats).index(side)
        if offer == DISCARD:
            seats[side] = _with_offer(seats[side], tile)
        elif _shows(seats[side], offer, tile):
            giver, robbed = giver - 1, (offer, giver, tile)
        else:
            raise HandError(given["offered"], f"is in no such meld or north of {side}", "offered")

    callable_ = hand.melds[-1].tiles if hand.melds and len(hand.melds[-1].tiles) == 3 else ()
    may_hold = hand.tiles * hand.must_discard, callable_ * hand.must_discard
    called = _latest("called", given["called"], may_hold[1], "in the last meld of a hand of 14")
    drawn = _latest("drawn", given["drawn"], may_hold[0], "a concealed tile of a hand of 14")
    if None not in (drawn, called):
        raise InputError("drawn and called are both given; a discard follows one or the other")
    is_over = _flag("over", given["over"])
    if hand.must_discard and drawn is None and called is None and not is_over:
        drawn = read_tiles(MELD.sub("", given["hand"]))[-1]
    if any(discard.declares for discard in seats["river"].river) and not is_over:
        _check_ready(hand, drawn, players, given["river"])

    told = Described(
        list(seats.values()),
        hand.tiles,
        _tiles("indicators", given["indicators"], MOST_INDICATORS),
        _tiles("seen", given["seen"]),
        seat,
        *_round(given["round"], players),
        rules,
        drawn,
        called,
        giver,
        read_scores(given["scores"], players),
        whole_number("counters", given["counters"], 0, MOST_COUNTERS),
        whole_number("sticks", given["sticks"], 0, MOST_COUNTERS),
    )
    told.robbed, told.is_over = robbed, is_over
    told.declares, told.rinshan = (_flag(name, given[name]) for name in ("declares", "rinshan"))
    for name in DETAILS:
        require_text(name, given[name])
        told.details[name] = given[name]
    _check_moment(given, told)
    mark_called(told)
    _check_tiles(given, told, list(seats))
    turn, wall = given["turn"], given["wall"]
    turn = None if turn is None else whole_number("turn", turn, 0, MOST_TURNS)
    wall = None if wall is None else whole_number("wall", wall, 0, WALLS[players])
    return with_length(position_of(told, *timed(told, turn, wall, list(seats))), given["length"])
