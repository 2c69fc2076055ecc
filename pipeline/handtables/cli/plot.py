"""The plot command, with a subcommand for each chart."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import Players, Tables, say
from handtables.cli.equity import Board, Dead, joined
from handtables.cli.tablebase import Size
from handtables.cli.tournaments import Ante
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
    typed_hand,
    typed_indicators,
    typed_tiles,
)
from handtables.cli.typed_position import Opponents, takes_a_position
from handtables.errors import InputError
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import DRAWING_SIZES, TURNS, unseen_at_start

if TYPE_CHECKING:
    from handtables.game.position import Position

commands = typer.Typer()
plot = typer.Typer(no_args_is_help=True)
commands.add_typer(
    plot,
    name="plot",
    help="Draw a chart as PNG or SVG.\n\nExample: handtables plot win-grid -o grid.png",
)

UNSEEN = unseen_at_start(4)

Picture = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="The .png or .svg file to write.")
]
Draws = Annotated[int, typer.Option(help="Draws left.")]


def _draw(chart: str, output: Path, *arguments: object, **options: object) -> None:
    from handtables import charts

    charts.save(getattr(charts, chart)(*arguments, **options), output)
    say(f"Wrote {output}")


@plot.command()
def win_probability(
    output: Picture,
    accepted: Annotated[
        str, typer.Option(metavar="N,N,...", help="Accepted tiles at each stage, this one first.")
    ] = "30,16,8",
    draws: Draws = TURNS,
    unseen: Annotated[int, typer.Option(help="Unseen tiles.")] = UNSEEN,
    tables: Tables = None,
) -> None:
    """Win probability by draw, with and without replacement.

    Example: handtables plot win-probability --accepted 30,16,8 -o win.png
    """
    try:
        counts = [int(count) for count in accepted.strip("[]").replace(",", " ").split()]
    except ValueError:
        raise InputError(f"--accepted is '{accepted}'; write counts, such as 30,16,8") from None
    _draw("win_probability", output, counts, draws, unseen, tables)


@plot.command()
def win_grid(
    output: Picture,
    shanten: Annotated[int, typer.Option(help="0, 1 or 2.")] = 1,
    draws: Draws = 12,
    accepted_2: Annotated[int, typer.Option(help="Accepted tiles now, at 2-shanten.")] = 40,
    replacement: Annotated[
        bool, typer.Option("--replacement", help="Let the wall never shrink.")
    ] = False,
    tables: Tables = None,
) -> None:
    """A heat map of win probability by acceptance counts.

    Example: handtables plot win-grid --shanten 2 --draws 15 -o grid.png
    """
    _draw("win_grid", output, shanten, draws, accepted_2, replacement, tables)


@plot.command()
@takes_a_position
def danger(
    position: "Position", output: Picture, opponents: Opponents = None, tables: Tables = None
) -> None:
    """Each of the 34 tiles' chance to deal in.

    Example: handtables plot danger 23577m2468p45788s --across '1z 9m 2p_ 4s*' -o danger.png
    """
    _draw("danger", output, position, opponents)


Wait = Annotated[str, typer.Option(help="two-sided, middle, outer, suji or honour.")]
Live = Annotated[int, typer.Option(help="The wait's unseen copies.")]
Dealer = Annotated[bool, typer.Option("--dealer", help="For the dealer.")]
Threat = Annotated[str, typer.Option(help="none, riichi or dealer's riichi.")]


@plot.command()
def riichi_or_dama(
    output: Picture,
    wait: Wait = "two-sided",
    live: Live = 4,
    dealer: Dealer = False,
    threat: Threat = "none",
    players: Players = 4,
    tables: Tables = None,
) -> None:
    """What riichi gains over silence, by turn and points.

    Example: handtables plot riichi-or-dama --wait middle --live 3 -o riichi.png
    """
    _draw("riichi_or_dama", output, wait, live, dealer, threat, players, tables)


@plot.command()
def push_or_fold(
    output: Picture,
    wait: Wait = "two-sided",
    live: Live = 4,
    dealer: Dealer = False,
    threat: Threat = "riichi",
    risk: Annotated[int, typer.Option(help="Of the discard, in percent: 2, 5, 10 or 15.")] = 10,
    is_open: Annotated[bool, typer.Option("--open", help="For a hand that has called.")] = False,
    players: Players = 4,
    tables: Tables = None,
) -> None:
    """What pushing a ready hand gains over folding, by turn and points.

    Example: handtables plot push-or-fold --live 6 --risk 10 -o push.png
    """
    _draw("push_or_fold", output, wait, live, dealer, threat, players, risk, is_open, tables)


@plot.command()
def discards(
    hand: HandWords,
    output: Picture,
    players: Players = 4,
    seen: Seen = "",
    river: River = "",
    turns: Annotated[int, typer.Option(help="Turns in a game.")] = TURNS,
    tables: Tables = None,
) -> None:
    """A real hand's chance to win by turn, for each discard.

    Example: handtables plot discards 233446m4578p2245s -o discards.png
    """
    held = typed_hand(hand, players, seen, river)
    _draw(
        "discards",
        output,
        str(held),
        players,
        mpsz(held.seen),
        turns,
        tables,
        river=mpsz(held.river),
    )


@plot.command()
def expected_scores(
    hand: HandWords,
    output: Picture,
    dora: Dora = None,
    indicators: Indicators = None,
    seat: Seat = "S",
    round_wind: Round = "E",
    seen: Seen = "",
    river: River = "",
    norths: Norths = 0,
    upgrades: Upgrades = 1,
    turns: Annotated[int, typer.Option(help="Turns in a game.")] = TURNS,
    players: Players = 4,
    rules: RuleSet = "tenhou",
    tables: Tables = None,
) -> None:
    """Each discard's expected score by turn.

    Example: handtables plot expected-scores 23577m2468p45788s --dora 4p -o scores.png
    """
    _draw(
        "expected_scores",
        output,
        str(typed_hand(hand, players, seen, river)),
        indicators=typed_indicators(dora, indicators, players),
        seat=seat,
        round=round_wind,
        seen=typed_tiles("--seen", seen),
        river=typed_tiles("--river", river),
        norths=norths,
        upgrades=upgrades,
        turns=turns,
        players=players,
        rules=rules,
        tables=tables,
    )


@plot.command()
def starting_shanten(
    output: Picture,
    players: Players = 4,
    tiles: Annotated[int, typer.Option(help="13, or 14 for the dealer.")] = 13,
    tables: Tables = None,
) -> None:
    """The shanten of a dealt hand.

    Example: handtables plot starting-shanten --tiles 14 -o shanten.svg
    """
    _draw("starting_shanten", output, players, tiles, tables)


@plot.command()
def best_play(
    output: Picture, players: Players = 4, tiles: Size = DRAWING_SIZES[-1], tables: Tables = None
) -> None:
    """The chance to win with the best play, by turn and shanten. It needs the tablebase.

    Example: handtables plot best-play -o best-play.png
    """
    _draw("best_play", output, players, tiles, tables)


@plot.command()
def poker_categories(
    output: Picture,
    deck: Annotated[
        list[str] | None,
        typer.Option(help="Repeats. Default: standard, one_joker and two_jokers."),
    ] = None,
    cards: Annotated[int, typer.Option(help="Cards dealt.")] = 5,
    tables: Tables = None,
) -> None:
    """Poker categories by deck, on a log scale.

    Example: handtables plot poker-categories --deck standard --deck short_deck -o poker.png
    """
    from handtables.charts.poker import JOKER_DECKS

    _draw("poker_categories", output, deck or JOKER_DECKS, cards, tables)


@plot.command()
def starting_hands(output: Picture, tables: Tables = None) -> None:
    """The 13 x 13 grid of hold'em starting hands, by equity against a random hand.

    Example: handtables plot starting-hands -o hands.png
    """
    _draw("starting_hands", output, tables)


@plot.command()
def range_equity(
    ranges: Annotated[list[str], typer.Argument(metavar="RANGE...", help="2 to 6 ranges.")],
    output: Picture,
    board: Board = None,
    dead: Dead = None,
    tables: Tables = None,
) -> None:
    """The equity of each class of the first range against the others, on the 13 x 13 grid.

    Example: handtables plot range-equity 25% "77+,ATs+,KQs" --board Td7s8d -o equity.png
    """
    _draw("range_equity", output, ranges, joined(board), joined(dead), tables)


@plot.command()
def holdem_push_fold(output: Picture, ante: Ante = 0, tables: Tables = None) -> None:
    """Heads-up: the stack up to which each hand pushes from the small blind, and calls.

    Example: handtables plot holdem-push-fold --ante 0.125 -o nash.png
    """
    _draw("holdem_push_fold", output, ante, tables)
