"""The layout of `equity --next`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from handtables.cards.decks import RANKS, SUITS
from handtables.cli.common import note, print_rows, say
from handtables.support.printing import Figure, Format, counted

if TYPE_CHECKING:
    import polars as pl


def _print_player(name: str, rows: pl.DataFrame) -> None:
    say(f"{name}: {rows['equity'].dot(rows['chance']):.1%} now")
    cells = {card: Figure(f"{100 * own:.1f}") for card, own in rows["card", "equity"].rows()}
    lines = (
        [suit, *(cells.get(rank + suit, Figure(".")) for rank in RANKS[::-1])]
        for suit in SUITS[::-1]
    )
    print_rows(["%", *RANKS[::-1]], lines)
    outs = rows.filter("is_out")
    for words, cards in (("", outs.filter(lead=1)), (" to a share", outs.filter(outs["lead"] < 1))):
        if len(cards):
            print(f"{counted(len(cards), 'out')}{words}: {' '.join(cards['card'])}")
    print()


def show_next_cards(
    found: pl.DataFrame, names: Sequence[str], chart: Path | None, form: Format
) -> None:
    if chart:
        from handtables import charts

        charts.save(charts.next_cards(found, names), chart)
        note(f"Wrote {chart}")
    sampled = f"Sampled: one standard error is at most {max(found['error']):.2%}."
    how = sampled if found["samples"][0] else "Exact: every showdown is counted."
    if form is not Format.TABLE:
        print_rows(found.columns, found.rows(), form)
        note(how)
        return
    for player, name in enumerate(names, 1):
        _print_player(name, found.filter(player=player))
    print(how)
