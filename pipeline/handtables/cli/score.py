"""The score command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handtables.cli.common import OutputFormat, Players, Tables, data_stdout, print_rows, remark
from handtables.cli.typed_hands import (
    Dora,
    HandWords,
    Indicators,
    Norths,
    Round,
    RuleSet,
    Seat,
    as_typed,
    in_mpsz,
    typed_indicators,
    typed_tiles,
)
from handtables.support.json_text import json_text
from handtables.support.printing import Format, markdown_text
from handtables.tiles.scoring.situation import WINNING_EXAMPLE
from handtables.tiles.scoring.yaku import BONUSES, YAKU, yaku_text

if TYPE_CHECKING:
    from handtables.tiles.scoring.report import Score

commands = typer.Typer()

PAYERS = {"E": "East", "S": "South", "W": "West", "N": "North", "discarder": "the discarder"}
PAYERS["sticks"] = "riichi sticks"


def _flag(name: str, text: str) -> Any:
    return typer.Option(f"--{name}", help=text)


def _print_score(found: "Score", form: Format) -> None:
    def say(text: str) -> None:
        print(markdown_text(text) if form is Format.MARKDOWN else text, end="\n\n")

    worth = [] if found.yakuman else [f"{found.han} han {found.fu} fu"]
    summary = ", ".join(filter(None, [*worth, found.limit, f"{found.points} points"]))
    say(f"{found.blocks}: {summary}")
    named = {yaku.name: yaku for yaku in (*YAKU, *BONUSES)}
    rows = [
        (name, named[name].english, named[name].japanese, han) for name, han in found.yaku.items()
    ]
    print_rows(("yaku", "english", "japanese", "han"), rows, form)
    print()
    if found.fu_parts:
        total = sum(fu for _, fu in found.fu_parts)
        last = "total" if total == found.fu else f"total {total}, rounded up"
        print_rows(("fu for", "fu"), [*found.fu_parts, (last, found.fu)], form)
        print()
    print_rows(
        ("paid by", "points"), [(PAYERS[k], paid) for k, paid in found.payments.items()], form
    )


@commands.command()
def score(
    hand: HandWords,
    win: Annotated[
        str, typer.Option(metavar="TILE", help="The winning tile, which HAND may leave out.")
    ],
    tsumo: Annotated[bool, _flag("tsumo", "By self-draw, not on a discard.")] = False,
    riichi: Annotated[bool, _flag("riichi", "Riichi was declared.")] = False,
    double_riichi: Annotated[bool, _flag("double-riichi", "On the first discard.")] = False,
    ippatsu: Annotated[bool, _flag("ippatsu", "Within a go-round of riichi.")] = False,
    haitei: Annotated[
        bool, typer.Option("--haitei", "--houtei", help="On the last tile or discard.")
    ] = False,
    rinshan: Annotated[bool, _flag("rinshan", "On a replacement tile.")] = False,
    chankan: Annotated[bool, _flag("chankan", "By robbing a kan.")] = False,
    first_draw: Annotated[bool, _flag("first-draw", "On the player's first draw.")] = False,
    seat: Seat = "S",
    round_wind: Round = "E",
    dora: Dora = None,
    indicators: Indicators = None,
    ura_dora: Annotated[
        list[str] | None, typer.Option(metavar="TILES", help="The ura dora.")
    ] = None,
    ura_indicators: Annotated[
        list[str] | None,
        typer.Option(
            "--ura-indicator", "--ura-indicators", metavar="TILES", help="Or their indicators."
        ),
    ] = None,
    norths: Norths = 0,
    counters: Annotated[int, typer.Option("--counters", "--honba", help="Repeat counters.")] = 0,
    sticks: Annotated[int, typer.Option(help="Riichi sticks that the winner takes.")] = 0,
    players: Players = 4,
    rules: RuleSet = "tenhou",
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Score a winning hand: its yaku, its fu line by line, and who pays what.

    Example: handtables score 234m067p34588s 555z --win 3s --riichi --dora 8s
    """
    from handtables import mahjong

    typed, tile = " ".join(hand), typed_tiles("--win", win)
    shown = typed_indicators(dora, indicators, players)
    hidden = typed_indicators(ura_dora, ura_indicators, players, "--ura-")
    with as_typed(typed, WINNING_EXAMPLE):
        found = mahjong.score(
            in_mpsz(typed),
            tile,
            tsumo=tsumo,
            riichi=riichi,
            double_riichi=double_riichi,
            ippatsu=ippatsu,
            haitei=haitei,
            rinshan=rinshan,
            chankan=chankan,
            first_draw=first_draw,
            seat=seat,
            round=round_wind,
            indicators=shown,
            ura_indicators=hidden,
            norths=norths,
            counters=counters,
            sticks=sticks,
            players=players,
            rules=rules,
        )
    if hidden and not (riichi or double_riichi):
        remark("ura dora count only with riichi, so they are left out")
    if form is Format.JSON:
        print(json_text(asdict(found)), file=data_stdout())
    elif form is Format.CSV:
        row = (found.han, found.fu, found.yakuman, found.points, yaku_text(found.yaku))
        print_rows(("han", "fu", "yakuman", "points", "yaku"), [row], form)
    else:
        _print_score(found, form)
