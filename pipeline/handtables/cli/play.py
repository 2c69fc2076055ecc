"""The commands that play: bot and arena."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from handtables.cli.common import OnError, Tables, note, print_rows, status
from handtables.cli.typed_hands import RuleSet
from handtables.cli.typed_position import Opponents
from handtables.support.printing import Format

commands = typer.Typer()

# Seconds between reports of progress.
PAUSE = 5


@commands.command()
def bot(
    seat: Annotated[
        int, typer.Argument(metavar="SEAT", min=0, max=3, help="From 0, the first dealer.")
    ],
    policy: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="handtables[:quick|:deep][@FILE], solitaire, thumb or ukeire.",
        ),
    ] = "handtables",
    rules: RuleSet = "tenhou",
    opponents: Opponents = None,
    tables: Tables = None,
) -> None:
    """Play a seat in mjai: read an event or an array of them a line, and answer each line.

    Example: handtables bot 0 < events.jsonl
    """
    from handtables.play import Seat
    from handtables.play.bot import answers

    is_sound = True

    def on_bad(fault: str) -> None:
        nonlocal is_sound
        is_sound = False
        note(f"error: {fault}")

    for action in answers(Seat(seat, rules, tables, policy, opponents), sys.stdin.buffer, on_bad):
        print(json.dumps(action, separators=(",", ":")), flush=True)
    raise typer.Exit(not is_sound)


def _worded(row: Sequence[Any]) -> list[object]:
    player, games, *figures, faults = row
    forms = [".3f", ",.0f", *[".1%"] * 4]
    pairs = zip(forms, figures[::2], figures[1::2], strict=True)
    cells = (
        f"{mean:{form}}" + ("" if error is None else f" ± {error:{form}}")
        for form, mean, error in pairs
    )
    return [player, games, *cells, faults]


@commands.command()
def arena(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="A B C [D]",
            help="Each a policy of `bot`, or a quoted command, which gets its seat as an argument.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the games' logs.")
    ],
    games: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Half-games, with those in the folder.")
    ] = 100,
    seed: Annotated[int, typer.Option(min=0, help="It fixes the walls.")] = 0,
    timeout: Annotated[float, typer.Option(help="Seconds that a command has for an answer.")] = 30,
    on_error: Annotated[
        OnError,
        typer.Option(case_sensitive=False, help="When a command fails: stop, or play on for it."),
    ] = OnError.STOP,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="Of the results.")
    ] = Format.TABLE,
    opponents: Opponents = None,
    tables: Tables = None,
) -> None:
    """Match bots over rotating seats, and report their ranks and rates with standard errors.

    Example: handtables arena handtables handtables ukeire "node my_bot.js" --games 400 -o match
    """
    from handtables.play.arena import folder, results
    from handtables.play.arena.match import Match

    match, found = Match(players, seed, timeout, on_error.value, tables, opponents), {}
    with status(plain=True) as progress:
        told = time.monotonic()
        for number, result in folder.results(match, games, output, progress):
            found[number] = result
            for fault in result.faults:
                note(f"fault: {fault}")
            if sys.stderr.isatty() or time.monotonic() - told > PAUSE:
                told = time.monotonic()
                progress(f"{len(found):,} of {games:,} games")
    rows = results.rows([found[number] for number in range(games)], len(match.seatings))
    if form is Format.TABLE:
        print_rows(("player", "games", *results.FIGURES, "faults"), map(_worded, rows))
    else:
        print_rows(results.COLUMNS, rows, form)
