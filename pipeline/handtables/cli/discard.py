"""The discard command."""

from itertools import starmap, zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OutputFormat, Players, Tables, print_rows, remark, status
from handtables.cli.typed_hands import (
    Dora,
    HandWords,
    Indicators,
    Norths,
    River,
    Round,
    RuleSet,
    Seat,
    Seen,
    Upgrades,
    as_typed,
    state_of,
    typed_hand,
    typed_indicators,
    typed_tiles,
    typed_turn,
)
from handtables.errors import TablesError
from handtables.store.folder import Folder, folder_path
from handtables.store.large.shelf import Shelf
from handtables.support.printing import Format, markdown_text
from handtables.tiles.hand import Hand, mpsz, read_kinds
from handtables.tiles.rules import MAX_TURNS, TURNS, USUAL_TURN
from handtables.tiles.scoring.yaku import dora_of

if TYPE_CHECKING:
    from handtables.mahjong.advice import Advice

commands = typer.Typer()

FIGURES = {"win", "best play", "good wait", "next ukeire"}


def _rounded(row: "Advice", no_yaku: bool, best_play: float | None) -> dict[str, object]:
    marks = (
        ["no yaku"] * (no_yaku and row.shanten == 0)
        + ["furiten"] * row.furiten
        + ["steps back"] * row.steps_back
    )
    return {
        "discard": row.discard or "-",
        "score": round(row.score),
        "win": f"{row.win:.1%}",
        "best play": "" if best_play is None else f"{best_play:.1%}",
        "riichi": "yes" if row.riichi else "no" if row.shanten == 0 else "",
        "shanten": row.shanten,
        "kinds": row.kinds,
        "ukeire": row.ukeire,
        "good wait": "" if row.good_wait is None else f"{row.good_wait:.0%}",
        "next ukeire": "" if row.next_ukeire is None else f"{row.next_ukeire:.1f}",
        "accepted tiles": row.accepted_tiles,
        "note": ", ".join(marks),
    }


def _best_play(
    rows: list["Advice"], hand: Hand, players: int, turn: int, folder: str
) -> list[float]:
    """Each row's chance in the tablebase. Nothing if that part is not built, or is damaged."""
    from handtables.stages.mahjong_tablebase_keys import TABLEBASE

    if not Shelf(Folder.locate(folder), TABLEBASE).path.exists():
        return []
    from handtables.mahjong.tablebase import lookups

    try:
        wins = lookups.at_turn(hand, players, turn, folder)
    except TablesError as error:
        remark(f"the best play is left out: {error}")
        return []
    return [wins[row.kind] for row in rows if wins]


def _print_rounded(
    rows: list["Advice"], no_yaku: list[bool], best_play: list[float], form: Format
) -> None:
    shown = list(starmap(_rounded, zip_longest(rows, no_yaku, best_play)))
    columns = [name for name in shown[0] if any(row[name] != "" for row in shown)]
    for name in FIGURES & set(columns) if form is Format.TABLE else ():
        width = max(len(name), *(len(str(row[name])) for row in shown))
        for row in shown:
            row[name] = f"{row[name]:>{width}}"
    print_rows(columns, ([row[name] for name in columns] for row in shown), form)


@commands.command()
def discard(
    hand: HandWords,
    dora: Dora = None,
    indicators: Indicators = None,
    seat: Seat = "S",
    round_wind: Round = "E",
    turn: Annotated[
        int | None,
        typer.Option(min=0, help=f"Draws made so far. Default: by --river, or else {USUAL_TURN}."),
    ] = None,
    seen: Seen = "",
    river: River = "",
    norths: Norths = 0,
    upgrades: Upgrades = 1,
    turns: Annotated[int, typer.Option(min=1, max=MAX_TURNS, help="Draws in all.")] = TURNS,
    players: Players = 4,
    rules: RuleSet = "tenhou",
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """What to discard: each tile's expected score, with dora, upgrades and riichi.

    Example: handtables discard 23577m2468p45788s --dora 4p --turn 6
    """
    held = typed_hand(hand, players, seen, river)
    beside = {
        "indicators": typed_indicators(dora, indicators, players),
        "seen": typed_tiles("--seen", seen),
        "river": typed_tiles("--river", river),
        "seat": seat,
        "round": round_wind,
    }
    from handtables.game.alone import read_alone
    from handtables.mahjong import advice, expectation
    from handtables.mahjong.turns import usual_turn

    turn = typed_turn(usual_turn(held, turns) if turn is None else turn, turns)
    folder = folder_path(tables)
    with as_typed(" ".join(hand)), status() as progress:
        progress(f"Solving {held}")
        position = read_alone(str(held), players, rules, norths=norths, **beside)
        found = expectation.solved(position, upgrades, turns, folder, or_fewer=True)
    used = f"{found.upgrades} upgrade{'s' * (found.upgrades != 1)}"
    if found.upgrades < upgrades:
        remark(f"this hand is too far from ready for {upgrades}, so it is searched with {used}")
    rows = advice.advise(position, found, turn, folder)
    best_play = _best_play(rows, held, players, turn, folder) if turns == TURNS else []
    no_yaku = [not held.is_closed and advice.has_no_yaku(row, found) for row in rows]
    is_lost = no_yaku[0] and not found.win.any()
    lost = f"has no yaku, and reaches none with {used}, so shanten and ukeire rank its discards"
    if form in (Format.CSV, Format.JSON):
        if is_lost:
            remark(f"this hand {lost}")
        full = [(*row, *best_play[at : at + 1]) for at, row in enumerate(rows)]
        print_rows([*advice.Advice._fields, *["best_play"] * bool(best_play)], full, form)
        return
    shown = mpsz(dora_of(tile, players) for tile in read_kinds(position.indicators)) or "none"
    state = state_of(advice.shanten_of(position, folder))
    title = f"{held}: {state}, at turn {turn} of {turns}, dora {shown}"
    print(markdown_text(title) if form is Format.MARKDOWN else title, end="\n\n")
    _print_rounded(rows, no_yaku, best_play, form)
    if is_lost:
        print(f"\nThis hand {lost}.")
    print(
        f"\nAssumes one player who wins by self-draw, with {used}: no opponents, calls or ippatsu."
    )
    if best_play:
        print(
            "Best play is the tablebase's chance, which knows no yaku and no seen or melded tiles."
        )
