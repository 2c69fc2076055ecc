"""Hands as they are typed on the command line, in any notation."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from handtables.cli.common import remark
from handtables.errors import HandError, InputError
from handtables.tiles.hand import EXAMPLE, Hand, mpsz, read_hand, read_kinds, spelling_cause
from handtables.tiles.rules import MAX_SEEN_TEXT, MAX_UPGRADES
from handtables.tiles.scoring.yaku import indicators_for
from handtables.tiles.text.plain import PLAIN

HandWords = Annotated[
    list[str], typer.Argument(metavar="HAND", help="In mpsz, such as 13m456p789s11z [2222m].")
]
Seen = Annotated[
    str, typer.Option("--seen", metavar="TILES", help="Visible tiles other than your own discards.")
]
River = Annotated[str, typer.Option("--river", metavar="TILES", help="Your own discards.")]
Seat = Annotated[str, typer.Option(metavar="WIND", help="Your seat: E, S, W or N. E deals.")]
Round = Annotated[str, typer.Option("--round", metavar="WIND", help="The round's wind.")]
Dora = Annotated[
    list[str] | None, typer.Option("--dora", metavar="TILES", help="The dora, as books give them.")
]
Indicators = Annotated[
    list[str] | None,
    typer.Option("--indicator", "--indicators", metavar="TILES", help="Or their indicators."),
]
Norths = Annotated[int, typer.Option(help="Three players: norths set aside.")]
Upgrades = Annotated[
    int,
    typer.Option(
        min=0, max=MAX_UPGRADES, help="Draws that may only improve the hand, or step back."
    ),
]
RuleSet = Annotated[
    str,
    typer.Option(
        "--rules",
        metavar="RULES",
        help="tenhou, mahjong_soul, m_league, wrc, ema or ema2025; then any switches: "
        "wrc,red_fives=3.",
    ),
]


@contextmanager
def as_typed(text: str, example: str = EXAMPLE) -> Iterator[None]:
    """A refusal quotes what was typed, not what it was rewritten to."""
    try:
        yield
    except HandError as error:
        raise InputError(f"{HandError(text, error.cause)}. A hand looks like {example}.") from None


def in_mpsz(text: str) -> str:
    if re.fullmatch(PLAIN, text):
        return text
    from handtables.tiles.text.notations import to_mpsz

    return to_mpsz(text)


def typed_tiles(option: str, text: str) -> str:
    """An option's tiles in mpsz."""
    try:
        tiles = text and in_mpsz(text)
        if cause := spelling_cause(tiles, MAX_SEEN_TEXT):
            raise HandError(text, cause)
    except HandError as error:
        raise InputError(f"{error.at(option)}. Tiles look like 55m19p7z.") from None
    return tiles


def typed_turn(turn: int, turns: int) -> int:
    from handtables.mahjong.turns import checked_turn

    if (valued := checked_turn(turn, turns)) < turn:
        remark(f"turn {turn} is valued as the last one, {valued}")
    return valued


def state_of(shanten: int) -> str:
    return {-1: "complete", 0: "ready (tenpai)"}.get(shanten, f"{shanten}-shanten")


def typed_indicators(
    dora: list[str] | None, indicators: list[str] | None, players: int, prefix: str = "--"
) -> str:
    """In mpsz, from whichever of the two options was given."""
    if dora and indicators:
        raise InputError(f"{prefix}dora and {prefix}indicator say the same; leave one out")
    if not dora:
        return typed_tiles(f"{prefix}indicator", " ".join(indicators or ()))
    before = indicators_for(players)
    tiles = read_kinds(typed_tiles(f"{prefix}dora", " ".join(dora)))
    if not before.keys() >= set(tiles):
        raise InputError(f"{prefix}dora is {mpsz(tiles)}; three players play without 2m to 8m")
    return mpsz(before[tile] for tile in tiles)


def typed_hand(words: list[str], players: int, seen: str = "", river: str = "") -> Hand:
    text, others = " ".join(words), (typed_tiles("--seen", seen), typed_tiles("--river", river))
    with as_typed(text):
        return read_hand(in_mpsz(text), players, *others)
