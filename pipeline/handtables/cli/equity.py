"""The hold'em commands: equity and hits."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handtables.cli.common import OutputFormat, Tables, note, print_rows, remark
from handtables.cli.next_card import show_next_cards
from handtables.cli.reports import FOR_PEOPLE
from handtables.errors import InputError
from handtables.support.printing import Format, amount, percent
from handtables.support.typed_numbers import typed_numbers

if TYPE_CHECKING:
    import polars as pl

commands = typer.Typer()

Board = Annotated[list[str] | None, typer.Option(metavar="CARDS", help="Its cards. Repeats.")]
Dead = Annotated[
    list[str] | None, typer.Option(metavar="CARDS", help="Cards out of the deck. Repeats.")
]
WIDEST_RANGE = 40


def joined(words: list[str] | None) -> str:
    return " ".join(words or ())


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= WIDEST_RANGE else text[: WIDEST_RANGE - 3] + "..."


def _say_how_read(texts: Iterable[str], tables: Path | None) -> None:
    from handtables.poker.ranges import range_of

    for line in dict.fromkeys(own for text in texts for own in range_of(text, tables).notes):
        remark(line)


def _for_people(row: Mapping[str, object], is_exact: bool) -> dict[str, object]:
    shares = ("equity", "share", *["error"] * (not is_exact))
    shown = {name: row[name] for name in ("hand", "weight") if name in row}
    figures = {name: row[name] for name in shares if name in row}
    percents = {
        name: (isinstance(own, float) and percent(own)) or None for name, own in figures.items()
    }
    return {"range": _shortened(str(row["range"])), **shown, **percents}


def _how_found(samples: int, seed: int) -> str:
    sampled = f"Sampled: {samples:,} showdowns, with seed {seed}. The error is one standard error."
    return sampled if samples else "Exact: every showdown is counted."


def _print_hands(found: "pl.DataFrame", seed: int, form: Format) -> None:
    how = _how_found(found["samples"][0], seed) if "samples" in found else ""
    if form not in FOR_PEOPLE:
        print_rows(found.columns, found.rows(), form)
        if how:
            note(how)
        return
    shown = found.drop("samples", strict=False)
    words: list[Callable[[Any], object]] = [
        str,
        *(percent if name in ("equity", "error") else amount for name in shown.columns[1:]),
    ]
    rows = ([word(cell) for word, cell in zip(words, row, strict=True)] for row in shown.rows())
    print_rows(shown.columns, rows, form)
    if how:
        print(f"\n{how}")


@commands.command()
def equity(
    hands: Annotated[
        list[str],
        typer.Argument(
            metavar="HAND|RANGE...", help="2 to 9 hands like AsKd, or 2 to 6 ranges like QQ+,AK."
        ),
    ],
    board: Board = None,
    dead: Dead = None,
    game: Annotated[
        str, typer.Option(metavar="NAME", help="holdem, omaha, omaha_hi_lo or short_deck.")
    ] = "holdem",
    stacks: Annotated[
        str | None, typer.Option(metavar="N,N,...", help="Of known hands: add the expected chips.")
    ] = None,
    pot: Annotated[float, typer.Option(help="With --stacks: the dead money.")] = 0,
    next_card: Annotated[
        bool, typer.Option("--next", help="Show the equity on each turn or river card.")
    ] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --next: also draw a .png or .svg.")
    ] = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="A row for each hand.")] = False,
    samples: Annotated[int, typer.Option(help="Where not all can be counted.")] = 1_000_000,
    seed: Annotated[int, typer.Option(help="It fixes those samples.")] = 0,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """The share of the pot that each hand or range wins, when all are all in.

    Example: handtables equity AcKh "22+,ATs+,KQs:0.5" --board Td7s8d
    """
    from handtables import poker
    from handtables.cards.games import HOLDEM, game_named
    from handtables.poker.holdem import is_range

    cards, is_holdem = (joined(board), joined(dead)), game_named(game) is HOLDEM
    has_ranges = is_holdem and (by_hand or any(map(is_range, hands)))
    for text in (text for text in hands[:-1] if has_ranges and text.endswith(",")):
        raise InputError(f"'{text:.80}' ends in a comma; put quotes round a range with spaces")
    if (stacks is not None or pot) and (has_ranges or next_card):
        raise InputError("--stacks and --pot are for known hands, with no --next or --by-hand")
    if (chart and not next_card) or (by_hand and next_card):
        raise InputError("--chart goes with --next, and --by-hand does not")
    if next_card:
        found = poker.next_cards(hands, *cards, tables, game=game, samples=samples, seed=seed)
        _say_how_read(hands if has_ranges else (), tables)
        show_next_cards(found, list(map(_shortened, hands)), chart, form)
        return
    if not has_ranges:
        put_in = None if stacks is None else typed_numbers("--stacks", stacks)
        found = poker.equity(
            hands, *cards, tables, game=game, stacks=put_in, pot=pot, samples=samples, seed=seed
        )
        _print_hands(found, seed, form)
        return
    found = poker.range_equity(hands, *cards, by_hand, tables, samples=samples, seed=seed)
    _say_how_read(hands, tables)
    count = int((found.filter(player=1) if by_hand else found[0])["samples"].sum())
    how = _how_found(count, seed)
    if form in FOR_PEOPLE:
        shown = [_for_people(row, not count) for row in found.rows(named=True)]
        print_rows(list(shown[0]), (list(row.values()) for row in shown), form)
        print(f"\n{how}")
    else:
        print_rows(found.columns, found.rows(), form)
        note(how)


@commands.command()
def hits(
    terms: Annotated[list[str], typer.Argument(metavar="RANGE", help="Such as 77+,ATs+ or 15%.")],
    board: Board = None,
    dead: Dead = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """The exact shares of a range's made hands and draws, on a board or over all flops.

    Example: handtables hits "77+,ATs+,KQs" --board Td7s8d
    """
    import polars as pl

    from handtables import poker
    from handtables.cards.holdem.hits import DRAWS, MADE

    found = poker.hits(joined(terms), joined(board), joined(dead), tables)
    _say_how_read([joined(terms)], tables)
    if form not in FOR_PEOPLE:
        print_rows(found.columns, found.rows(), form)
        return
    for name, order in (("made", MADE), ("draw", DRAWS)):
        shares = dict(found.group_by(name).agg(pl.sum("share")).rows())
        print(end="\n" * (name == "draw"))
        print_rows(
            (name, "share"), ((k, percent(shares[k], 2)) for k in order if k in shares), form
        )
