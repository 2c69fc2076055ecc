"""A whole position as it is typed on the command line, for the commands that take one."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handtables.cli.common import Players
from handtables.cli.typed_hands import (
    Dora,
    HandWords,
    Indicators,
    Norths,
    RuleSet,
    Seat,
    Seen,
    as_typed,
    in_mpsz,
    typed_indicators,
    typed_tiles,
)

if TYPE_CHECKING:
    from handtables.game.position import Position

Opponents = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="From `logs fit` or `logs measure`. Default: ours."),
]


Effort = Annotated[str, typer.Option(metavar="E", help="How far to search: quick, normal or deep.")]
PlaceWorths = Annotated[
    str | None,
    typer.Option(metavar="1ST,2ND,...", help="What each final place is worth: 90,45,0,-135."),
]
Length = Annotated[str, typer.Option(metavar="WIND", help="The game's last wind: east or south.")]


def _text(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def _position(
    hand: HandWords,
    right: Annotated[
        str, _text("RIVER", "A river in order, then melds: '1z 9m 2p_ 4s* [555z]'. * is riichi.")
    ] = "",
    across: Annotated[str, _text("RIVER", "Likewise. _ marks a drawn tile thrown back.")] = "",
    left: Annotated[str, _text("RIVER", "Likewise. Default: a quiet opponent.")] = "",
    river: Annotated[str, _text("TILES", "Your own discards, in order.")] = "",
    dora: Dora = None,
    indicators: Indicators = None,
    seen: Seen = "",
    seat: Seat = "S",
    round: Annotated[str, _text("ROUND", "Its wind, or with its number: S4.")] = "E1",
    turn: Annotated[
        int | None, _text("N", "Default: by the rivers or the wall, or else 6.")
    ] = None,
    wall: Annotated[int | None, _text("N", "The draws that are left.")] = None,
    drawn: Annotated[str, _text("TILE", "Default: the hand's last concealed tile.")] = "",
    called: Annotated[str, _text("TILE", "The tile just called into the last meld.")] = "",
    offered: Annotated[str, _text("TILE", "Another's discard, for a hand of 13.")] = "",
    offered_by: Annotated[str, _text("SIDE", "left, across or right.")] = "left",
    offered_as: Annotated[
        str, _text("HOW", "discard; or added_kan, closed_kan or north, to rob it.")
    ] = "discard",
    scores: Annotated[str | None, _text("E,S,W,N", "By seat wind.")] = None,
    counters: Annotated[int, typer.Option("--counters", "--honba", help="On the table.")] = 0,
    sticks: Annotated[int, typer.Option(help="Riichi sticks from earlier rounds.")] = 0,
    norths: Norths = 0,
    players: Players = 4,
    rules: RuleSet = "tenhou",
    length: Length = "south",
    declares: Annotated[
        bool, _flag("--declares", "You have called riichi, and must discard.")
    ] = False,
    rinshan: Annotated[bool, _flag("--rinshan", "The drawn tile is a replacement.")] = False,
    over: Annotated[bool, _flag("--over", "The round has ended.")] = False,
    order: Annotated[str, _text("WINDS", "Who made each discard, in order: ESWNSW.")] = "",
    turns: Annotated[str, _text("BY_SEAT", "The discards made, listed or not: 'E:5 W:4'.")] = "",
    passed: Annotated[str, _text("BY_SEAT", "The tiles let go by: 'E:1z9m W:4p'.")] = "",
    calls: Annotated[str, _text("BY_SEAT", "Each call's tile and giver: 'S:3m-E,5z-W+5z'.")] = "",
    ippatsu: Annotated[str, _text("WINDS", "The seats that have it, or none.")] = "",
    double_riichi: Annotated[str, _text("WINDS", "Likewise.")] = "",
) -> "Position":
    given = {name: value for name, value in locals().items() if name != "dora"}
    from handtables import mahjong

    with as_typed(" ".join(hand)):
        given["hand"] = in_mpsz(" ".join(hand))
    given["indicators"] = typed_indicators(dora, indicators, players)
    for name in ("seen", "drawn", "called", "offered"):
        given[name] = typed_tiles(f"--{name}", given[name])
    return mahjong.position(**given)


def takes_a_position(command: Callable[..., None]) -> Callable[..., None]:
    """Its first parameter becomes the hand and the options that describe a position."""
    typed = inspect.signature(_position).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @wraps(command)
    def typed_command(**options: Any) -> None:
        command(_position(**{name: options.pop(name) for name in typed}), **options)

    every = [each.replace(kind=each.KEYWORD_ONLY) for each in (*typed.values(), *own)]
    vars(typed_command)["__signature__"] = inspect.Signature(every)
    typed_command.__annotations__ = {each.name: each.annotation for each in every}
    return typed_command
