"""The tournament commands: icm and push-fold."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OutputFormat, Tables, note, print_rows, status
from handtables.cli.reports import FOR_PEOPLE
from handtables.errors import InputError
from handtables.support.printing import Format, amount, percent
from handtables.support.typed_numbers import typed_numbers

if TYPE_CHECKING:
    import polars as pl

commands = typer.Typer()
Ante = Annotated[float, typer.Option(help="Each player's, in big blinds, such as 0.125.")]
PRIZES = "Of each paid place, such as 50,30,20."


@commands.command()
def icm(
    stacks: Annotated[list[str], typer.Argument(metavar="STACK...", help="Up to 20, in any unit.")],
    prizes: Annotated[str, typer.Option(metavar="N,N,...", help=PRIZES)],
    form: OutputFormat = Format.TABLE,
) -> None:
    """What each stack of a tournament is worth in prizes.

    Example: handtables icm 5000 3000 2000 --prizes 50,30,20
    """
    from handtables import poker

    chips, paid = typed_numbers("the stacks", " ".join(stacks)), typed_numbers("--prizes", prizes)
    worths = poker.icm(chips, paid).tolist()
    rows: list[tuple[object, ...]] = []
    for player, (stack, worth) in enumerate(zip(chips, worths, strict=True), 1):
        of_chips, share = stack / sum(chips), worth / sum(worths)
        shown = amount(stack), percent(of_chips, 2), amount(worth, 4), percent(share, 2)
        rows.append((player, *(shown if form in FOR_PEOPLE else (stack, of_chips, worth, share))))
    print_rows(("player", "stack", "of_chips", "value", "of_prizes"), rows, form)
    if form in FOR_PEOPLE:
        print(f"\nPrizes: {' / '.join(amount(own, 4) for own in paid)}")


def _cell(name: str, share: float) -> str:
    return "." if share < 0.005 else name if share > 0.995 else f"{share:.0%}"


def _print_grid(title: str, shares: Mapping[str, float]) -> None:
    from handtables.cards.holdem.hands import GRID, share_of_hands

    print(f"{title} {share_of_hands(shares):.1%} of hands:")
    for row in GRID:
        print(" ".join(f"{_cell(name, shares.get(name, 0)):>3}" for name in row))


def _print_heads_up(found: pl.DataFrame) -> None:
    _print_grid("The small blind pushes", dict(found["hand", "push"].rows()))
    print()
    _print_grid("The big blind calls with", dict(found["hand", "call"].rows()))
    print("\nA dot folds, and a percentage mixes.")
    print(f"The small blind gains {found['value'][0]:+.4f} big blinds a hand.")


def _print_three(found: pl.DataFrame, unit: str) -> None:
    from handtables.cards.holdem.terms import written_with_shares
    from handtables.cards.three_way.stakes import SPOT_TITLES
    from handtables.poker.tournaments import results_by_seat

    seats = results_by_seat(found)
    for (spot,), rows in found.group_by("spot", maintain_order=True):
        _print_grid(SPOT_TITLES[spot], shares := dict(rows["hand", "share"].rows()))
        print(f"range: {written_with_shares(shares) or 'no hand'}\n")
    print(f"A dot folds, and a percentage mixes. These are {unit}:\n")
    shown = [(seat, amount(value, 4), amount(gain, 7)) for seat, (value, gain) in seats.items()]
    print_rows(("seat", "value", "could still gain"), shown)


@commands.command()
def push_fold(
    stack: Annotated[
        float | None, typer.Option(help="Heads-up: the shorter one before posting, in big blinds.")
    ] = None,
    stacks: Annotated[
        str | None,
        typer.Option(metavar="N,N,N", help="Three, in big blinds, from the button."),
    ] = None,
    ante: Ante = 0,
    big_blind_ante: Annotated[
        float, typer.Option(help="With --stacks: the big blind's alone.")
    ] = 0,
    prizes: Annotated[
        str | None, typer.Option(metavar="N,N,...", help=f"With --stacks. {PRIZES} Default: chips.")
    ] = None,
    others: Annotated[
        str | None,
        typer.Option(metavar="N,N,...", help="With --prizes: the stacks not in the hand."),
    ] = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --stacks: also draw a .png or .svg.")
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """With short stacks, for two players or three: which hands to push, and which to call.

    Example: handtables push-fold --stack 10 --ante 0.125
    """
    from handtables import poker
    from handtables.poker.tournaments import spots_that_come

    if (stack is None) == (stacks is None):
        raise InputError("pass --stack 10 for two players, or --stacks 10,8,12 for three")
    if stack is not None:
        if big_blind_ante or prizes or others or chart:
            raise InputError("--big-blind-ante, --prizes, --others and --chart go with --stacks")
        found = poker.push_fold(stack, ante, tables)
    else:
        paid = None if prizes is None else typed_numbers("--prizes", prizes)
        chips, rest = (
            typed_numbers("--stacks", stacks or ""),
            typed_numbers("--others", others or ""),
        )
        with status() as progress:
            progress("Finding the equilibrium")
            found = poker.push_fold_three(chips, ante, big_blind_ante, paid, rest, tables)
        asked = {"Stacks": chips, "ante": [ante], "big blind ante": [big_blind_ante]}
        asked |= {"prizes": paid or [], "others": rest}
        title = "; ".join(
            f"{name} {' / '.join(amount(own, 4) for own in values)}"
            for name, values in asked.items()
            if any(values)
        )
    if chart:
        from handtables import charts

        charts.save(charts.push_fold_three(spots_that_come(found, chips), title), chart)
        note(f"Wrote {chart}")
    if form is not Format.TABLE:
        print_rows(found.columns, found.rows(), form)
    elif stack is not None:
        _print_heads_up(found)
    else:
        print(f"{title}\n")
        _print_three(
            spots_that_come(found, chips), "in the prizes' unit" if prizes else "big blinds a hand"
        )
