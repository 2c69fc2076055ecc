"""The commands that play: bot, arena and duel."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handtables.cli.common import OnError, Players, Tables, counting, note, print_rows, remark, say
from handtables.cli.typed_hands import RuleSet
from handtables.cli.typed_position import Length, Opponents, PlaceWorths
from handtables.support.printing import Format

if TYPE_CHECKING:
    from handtables.play import Duel

commands = typer.Typer()

Seed = Annotated[int, typer.Option(min=0, help="It fixes the walls.")]
Games = Annotated[int, typer.Option(min=1, max=1_000_000, help="With those in the folder.")]
ResultsFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="Of the results.")
]
POLICIES = "handtables[:quick|:deep][@FILE], solitaire, thumb, ukeire or FILE.py:FUNCTION."
DIFFERENCES = "differences.csv"


@commands.command()
def bot(
    seat: Annotated[
        int | None,
        typer.Argument(
            metavar="[SEAT]",
            min=0,
            max=3,
            help="From 0, for a host that sends no id in start_game.",
        ),
    ] = None,
    policy: Annotated[str, typer.Option(metavar="NAME", help=POLICIES)] = "handtables",
    connect: Annotated[
        str | None, typer.Option(metavar="URL", help="Play at mjsonp://HOST:PORT/ROOM.")
    ] = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="To join under.")] = "handtables",
    length: Annotated[
        str, typer.Option(metavar="WIND", help="east or south, for a host that does not tell.")
    ] = "south",
    placement: PlaceWorths = None,
    rules: RuleSet = "tenhou",
    opponents: Opponents = None,
    tables: Tables = None,
) -> None:
    """Play a seat in mjai: read an event or an array of them a line, and answer each line.

    Example: handtables bot 0 < events.jsonl
    """
    from handtables.play import Seat
    from handtables.play.bot import Bot, lines_of
    from handtables.play.connection import play_at

    is_sound, out = True, sys.stdout

    def on_bad(fault: str) -> None:
        nonlocal is_sound
        is_sound = False
        note(f"error: {fault}")

    # A function's own prints must not reach the host.
    with redirect_stdout(sys.stderr):
        player = Seat(None, rules, tables, policy, opponents, length=length, placement=placement)
        player.see({"type": "start_game", "id": seat})
        if connect is not None:
            play_at(connect, player, name)
            return
        for answer in Bot(player, name).answers(lines_of(sys.stdin.buffer), on_bad):
            print(answer, end="", file=out, flush=True)
    raise typer.Exit(not is_sound)


def _with_error(form: str, mean: float, error: float | None) -> str:
    return f"{mean:{form}}" + ("" if error is None else f" ± {error:{form}}")


def _worded(row: Sequence[Any]) -> list[object]:
    player, games, *figures, faults, _, _ = row
    forms = [".3f", ",.0f", *[".1%"] * 4]
    return [player, games, *map(_with_error, forms, figures[::2], figures[1::2]), faults]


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
    games: Games = 100,
    seed: Seed = 0,
    length: Length = "south",
    all_orders: Annotated[
        bool,
        typer.Option("--all-orders", help="Seat the players in every order, not only rotated."),
    ] = False,
    timeout: Annotated[float, typer.Option(help="Seconds that a command has for an answer.")] = 30,
    on_error: Annotated[
        OnError,
        typer.Option(case_sensitive=False, help="When a player fails: stop, or play on for it."),
    ] = OnError.STOP,
    form: ResultsFormat = Format.TABLE,
    opponents: Opponents = None,
    tables: Tables = None,
) -> None:
    """Match bots over rotating seats, and report their ranks and rates with standard errors.

    Example: handtables arena handtables handtables ukeire "node my_bot.js" --games 400 -o match
    """
    from handtables.play.arena import match_logs, results
    from handtables.play.arena.match import Match

    terms = seed, timeout, on_error.value, tables, opponents
    match, played = Match(players, *terms, length=length, all_orders=all_orders), {}
    with counting(games, "games") as count:
        for number, result in match_logs.results(match, games, output, remark):
            played[number] = result
            for fault in result.faults:
                note(f"fault: {fault}")
            count(len(played))
    standings = results.Standings([played[n] for n in range(games)], len(match.seatings))
    if form is not Format.TABLE:
        print_rows(results.COLUMNS, standings.rows(), form)
        return
    print_rows(("player", "games", *results.FIGURES, "faults"), map(_worded, standings.rows()))
    for pair in combinations(standings.sums, 2):
        one, other = pair if standings.lead(*pair)[0] >= 0 else pair[::-1]
        lead = standings.lead(one, other)
        say(f"\n{one} leads {other} by {_with_error('.3f', *lead)} of a rank.")
        say(results.verdict(one, other, *lead))


def _write_differences(result: "Duel", file: Path, tables: Path | None) -> None:
    import polars as pl

    from handtables.store.outputs import open_output

    scores = pl.col("scores").cast(pl.List(pl.String)).list.join(" ")
    with open_output(file, tables) as out:
        out.write(result.differences.unnest("arguments").with_columns(scores).write_csv().encode())


@commands.command()
def duel(
    a: Annotated[str, typer.Argument(metavar="A", help=f"The challenger: {POLICIES}")],
    b: Annotated[str, typer.Argument(metavar="B", help="The same. It plays the other seats too.")],
    games: Games = 100,
    seed: Seed = 0,
    players: Players = 4,
    length: Length = "south",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help=f"Keep the games here, with {DIFFERENCES}."
        ),
    ] = None,
    form: ResultsFormat = Format.TABLE,
    opponents: Opponents = None,
    tables: Tables = None,
) -> None:
    """Tell in minutes which of two bots is stronger, by replaying rounds from where they part.

    Example: handtables duel my_bot.py:choose thumb --games 200
    """
    from handtables.play.arena import duels

    terms, played = duels.duellists(a, b, seed, players, length, tables, opponents), {}
    folder = duels.folder_for(terms, output, remark)
    try:
        with counting(games, "games") as count:
            for number, game in duels.kept_games(terms, games, folder):
                played[number] = game
                count(len(played))
    finally:
        if output is None and (len(played) == games or not folder.has_games()):
            shutil.rmtree(folder.path, ignore_errors=True)
    result = duels.duel_of(terms, [played[number] for number in range(games)])
    if form is Format.TABLE:
        say(str(result))
    else:
        row = result.a, result.b, result.games, result.gain, result.error
        print_rows(("a", "b", "games", "gain", "error"), [row], form)
    if output:
        _write_differences(result, folder.path / DIFFERENCES, tables)
