"""The annotate command."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from handtables.cli.common import OnError, Players, Tables, progress_console, remark, standard_or
from handtables.cli.repeats import given_twice
from handtables.cli.typed_cards import Pay, hinting_at_deck, typed_paytable
from handtables.cli.typed_hands import RuleSet, Upgrades
from handtables.cli.typed_position import Effort, Opponents, PlaceWorths
from handtables.errors import InputError
from handtables.store.folder import Folder, folder_path

commands = typer.Typer()


class GameName(StrEnum):
    MAHJONG = "mahjong"
    POKER = "poker"
    SCORE = "score"
    ADVICE = "advice"
    EQUITY = "equity"


# The options that only some games take.
OPTIONS = {
    GameName.MAHJONG: {
        "--players",
        "--win-at-turn",
        "--seen-column",
        "--river-column",
        "--turn-column",
        "--expected-score",
        "--tablebase",
        "--upgrades",
        "--rules",
    },
    GameName.POKER: {
        "--deck",
        "--paytable",
        "--pay",
        "--held-column",
        "--strength",
        "--board-column",
    },
    GameName.EQUITY: {"--board-column", "--game"},
    GameName.SCORE: {"--players", "--win-column", "--rules"},
    GameName.ADVICE: {"--players", "--rules", "--effort", "--placement", "--opponents"},
}


def _option(name: str, metavar: str, text: str, *aliases: str) -> Any:
    return typer.Option(name, *aliases, metavar=metavar, help=text)


@contextmanager
def _progress_bar(shown: bool) -> Iterator[Callable[[int, float | None], None]]:
    if not shown:
        yield lambda rows, share: None
        return
    from rich.progress import Progress

    with Progress(console=progress_console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("0 rows", total=None)
        yield lambda rows, share: bar.update(
            task, description=f"{rows:,} rows", completed=share, total=1 if share else None
        )


@commands.command()
def annotate(
    game: Annotated[
        GameName, typer.Argument(metavar="mahjong|score|advice|poker|equity", case_sensitive=False)
    ],
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="CSV, TSV, Parquet, JSON Lines, xlsx or a hand a line; - is stdin."
        ),
    ] = Path("-"),
    selectors: Annotated[
        list[str] | None,
        _option(
            "--column",
            "C",
            "The hands: a name, a number, or a range such as d1..d10, 1..14. "
            "For equity it repeats, with a column for each player.",
        ),
    ] = None,
    output: Annotated[
        Path | None, _option("--output", "FILE", "Write here, not to standard output.", "-o")
    ] = None,
    form: Annotated[
        str | None,
        _option("--format", "F", "csv, tsv, jsonl, parquet or xlsx. Default: by suffix, or csv."),
    ] = None,
    notation: Annotated[
        str,
        _option("--notation", "N", "For numbers: ids34 or ids136; for poker, ids or suit-rank."),
    ] = "auto",
    on_error: Annotated[
        OnError, typer.Option(case_sensitive=False, help="Stop at a bad hand, or fill `error`.")
    ] = OnError.STOP,
    players: Players = 4,
    seen_column: Annotated[
        str | None, _option("--seen-column", "C", "Mahjong: visible tiles other than own discards.")
    ] = None,
    river_column: Annotated[
        str | None, _option("--river-column", "C", "Mahjong: the player's own discards.")
    ] = None,
    turn_column: Annotated[
        str | None, _option("--turn-column", "C", "Mahjong: add the chances at each row's turn.")
    ] = None,
    win_at_turn: Annotated[
        int | None, _option("--win-at-turn", "T", "Mahjong: add the best discard's chances.")
    ] = None,
    expected_score: Annotated[
        bool,
        typer.Option("--expected-score", help="Mahjong: at that turn, add the best score too."),
    ] = False,
    tablebase: Annotated[
        bool,
        typer.Option("--tablebase", help="Mahjong: take those chances from the tablebase."),
    ] = False,
    upgrades: Upgrades = 1,
    win_column: Annotated[
        str | None, _option("--win-column", "C", "Score: the winning tiles. Default: win.")
    ] = None,
    rules: RuleSet = "tenhou",
    effort: Effort = "normal",
    placement: PlaceWorths = None,
    opponents: Opponents = None,
    deck: Annotated[
        str | None,
        _option("--deck", "DECK", "Poker: the deck. Default: the pay table's own, or standard."),
    ] = None,
    paytable: Annotated[
        str | None, _option("--paytable", "NAME|FILE", "Poker: add each deal's best hold.")
    ] = None,
    changes: Pay = None,
    held_column: Annotated[
        str | None, _option("--held-column", "C", "Poker: the cards held; add the value lost.")
    ] = None,
    strength: Annotated[
        bool, typer.Option("--strength", help="Poker: add a hold'em hand's strength.")
    ] = False,
    board_column: Annotated[
        str | None, _option("--board-column", "C", "The boards, for the strength or the equity.")
    ] = None,
    played: Annotated[
        str, _option("--game", "NAME", "Equity: holdem, omaha, omaha_hi_lo or short_deck.")
    ] = "holdem",
    input_form: Annotated[
        str | None,
        _option(
            "--from", "F", "csv, tsv, lines, jsonl, json, parquet or xlsx. Default: by suffix."
        ),
    ] = None,
    encoding: Annotated[
        str, _option("--encoding", "E", "Of the input. Japanese Excel saves cp932.")
    ] = "utf-8-sig",
    separator: Annotated[
        str | None, _option("--separator", "S", "A character, tab or space. Default: found.")
    ] = None,
    header_row: Annotated[
        int | None, typer.Option(min=1, max=10_000, metavar="N", help="Default: found.")
    ] = None,
    sheet: Annotated[str | None, _option("--sheet", "NAME", "The sheet of an xlsx file.")] = None,
    tables: Tables = None,
) -> None:
    """Add shanten and ukeire, a score, advice, poker figures or equities to each row of a file.

    Example: handtables annotate mahjong hands.csv --column tehai -o answers.parquet
    """
    from handtables.annotate import annotation, annotators
    from handtables.annotate.source import Layout

    columns = {"seen": seen_column, "river": river_column, "turn": turn_column, "held": held_column}
    columns["board"], strength = (
        board_column,
        strength or (board_column is not None and game is GameName.POKER),
    )
    column, *more = dict.fromkeys(selectors) if selectors else [None]
    if more and game is not GameName.EQUITY:
        raise given_twice("--column", column, more[0])
    find_players = None
    others = {part: selector for part, selector in columns.items() if selector is not None}
    given = {
        "--players": players != 4,
        "--win-at-turn": win_at_turn is not None,
        "--expected-score": expected_score,
        "--tablebase": tablebase,
        "--upgrades": upgrades != 1,
        "--win-column": win_column is not None,
        "--rules": rules != "tenhou",
        "--effort": effort != "normal",
        "--placement": placement is not None,
        "--opponents": opponents is not None,
        "--deck": deck not in (None, "standard"),
        "--paytable": paytable is not None,
        "--pay": bool(changes),
        "--strength": strength,
        "--game": played != "holdem",
        **{f"--{part}-column": True for part in others},
    }
    for option in (option for option in given if given[option] and option not in OPTIONS[game]):
        games = " and ".join(name for name in OPTIONS if option in OPTIONS[name])
        raise InputError(f"{option} is for {games} only")
    if win_at_turn is not None and turn_column is not None:
        raise InputError("--win-at-turn and --turn-column both give the turn; leave one out")
    for option in ("--expected-score", "--tablebase"):
        if given[option] and win_at_turn is None and turn_column is None:
            raise InputError(f"{option} needs a turn: pass --win-at-turn or --turn-column")
    for option in ("--held-column", "--pay"):
        if given.get(option) and paytable is None:
            raise InputError(f"{option} needs the game: pass --paytable")
    if strength and (given["--deck"] or given["--paytable"]):
        raise InputError("the strength is for hold'em; leave out --deck and --paytable")
    if tablebase and (seen_column or river_column):
        remark("the tablebase's columns know nothing of seen tiles or the river")
    if game is GameName.MAHJONG and not expected_score and (upgrades, rules) != (1, "tenhou"):
        raise InputError("--upgrades and --rules go with --expected-score")
    if standard_or(file) is None and sys.stdin.isatty():
        raise InputError("name a file of hands, or pipe one in")
    annotator: annotators.Annotator
    if game is GameName.MAHJONG:
        annotator = annotators.Mahjong(
            notation.lower(),
            players,
            win_at_turn,
            tables,
            "turn" in others,
            upgrades if expected_score else None,
            rules,
            tablebase,
        )
    elif game is GameName.ADVICE:
        from handtables.advice.placement import read_placement
        from handtables.annotate.advice import Advice
        from handtables.mahjong.advising import Adviser

        adviser = Adviser(folder_path(tables), effort.lower(), opponents, read_placement(placement))
        annotator = Advice(adviser, notation.lower(), players, rules)
    elif game is GameName.SCORE:
        annotator, others["win"] = (
            annotators.Scoring(notation.lower(), players, rules),
            win_column or "win",
        )
    elif game is GameName.EQUITY:
        from handtables.annotate.equity import Equity, player_columns
        from handtables.cards.games import game_named

        annotator = Equity(notation.lower(), game_named(played), folder_path(tables))
        named = [own.strip() for text in selectors or () for own in text.split(",")]
        column, find_players = next(iter(named), None), partial(player_columns, selectors=named)
    elif strength:
        from handtables.annotate.strength import Strength

        annotator = Strength(notation.lower(), Folder.locate(tables))
    else:
        pays = None if paytable is None else typed_paytable(paytable, deck, output, changes)
        deck = pays.deck if pays else deck or "standard"
        annotator = annotators.Poker(notation.lower(), deck, tables, pays)
    job = annotation.Job(
        standard_or(file),
        standard_or(output),
        column,
        others,
        on_error is OnError.KEEP,
        form,
        Layout(input_form, encoding, separator, header_row, sheet),
        tables,
        find_players,
    )
    rows_on_screen = job.output is None and sys.stdout.isatty()
    with _progress_bar(sys.stderr.isatty() and not rows_on_screen) as progress, hinting_at_deck():
        report = annotation.annotate(annotator, job, progress)
    sys.stdout.flush()
    for text in report.remarks():
        remark(text)
