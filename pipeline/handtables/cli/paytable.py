"""The paytable command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handtables.cards.video.coins import FIVE_COINS, FULL_BET, SUSPICIOUS_RETURN
from handtables.cli.common import OutputFormat, Tables, note
from handtables.cli.reports import FOR_PEOPLE, report
from handtables.cli.typed_cards import (
    CardsDealt,
    DeckName,
    NoDraw,
    Pay,
    PaytableName,
    draw_facts,
    typed_paytable,
    typed_share,
)
from handtables.errors import InputError
from handtables.support.printing import Format, Row, amount, one_in, percent

if TYPE_CHECKING:
    from handtables.poker import PaytableAnalysis

SHOWN_COLUMNS = ("line", "pay", f"for {FULL_BET} coins", "chance", "how often", "return")
DEALT_COLUMNS = ("line", "pay for 1", "hands", *SHOWN_COLUMNS[3:])

commands = typer.Typer()


def _shown_lines(lines: Sequence[tuple[Any, ...]]) -> list[Row]:
    """The lines that pay nothing are one row."""
    rows = [(line, pay, chance) for line, pay, _, chance, _ in lines]
    if not any(pay for line, pay, _ in rows if line == "nothing"):
        lost = sum(chance for _, pay, chance in rows if not pay)
        rows = [row for row in rows if row[1]] + [("nothing", 0, lost)] * (lost > 0)
    return [
        (
            line,
            amount(pay, 4),
            amount(FULL_BET * pay),
            percent(chance),
            one_in(chance),
            percent(pay * chance),
        )
        for line, pay, chance in rows
    ]


def _for_dealt_hands(lines: Sequence[tuple[Any, ...]]) -> list[Row]:
    """A table game has no coins, and few enough hands to count."""
    total = sum(count for _, _, count, _, _ in lines)
    counts = {line: count for line, pay, count, _, _ in lines if pay}
    lost = total - sum(counts.values())
    return [
        (row[0], row[1], amount(counts.get(str(row[0]), lost)), *row[3:])
        for row in _shown_lines(lines)
    ]


def _fraction(analysis: "PaytableAnalysis") -> str:
    """Over all combinations, where that is a whole number."""
    total = int(analysis.lines["combinations"].sum())
    paid = analysis.exact_return * total
    return f"{paid}/{total}" if paid.denominator == 1 else str(analysis.exact_return)


def _shown_figure(name: str, value: Any, draw: bool) -> object:
    if name in ("break_even_royal", "solved_pay") and not draw:
        return f"{amount(value, 4)} for 1, which is {amount(value - 1, 4)} to 1"
    if name in ("break_even_royal", "solved_pay"):
        return f"{amount(value, 4)} a coin, {amount(FULL_BET * value)} for {FULL_BET} coins"
    if name == "variance":
        return amount(value, 4)
    return percent(value) if isinstance(value, float) else value


@commands.command()
def paytable(
    name: PaytableName,
    deck: DeckName = None,
    pays: Pay = None,
    no_draw: NoDraw = False,
    cards: CardsDealt = None,
    break_even: Annotated[
        bool,
        typer.Option("--break-even", help="Also find the royal flush pay that returns 100%."),
    ] = False,
    solve: Annotated[
        str | None,
        typer.Option(metavar="LINE", help="Also find this line's pay that returns the target."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="RETURN", help="For --solve, such as 99.5% or 0.995. Default: 100%."),
    ] = None,
    strategy: Annotated[
        str | None,
        typer.Option(
            "--strategy",
            metavar="NAME|FILE",
            help="Play as is best for this other pay table, and show what that costs.",
        ),
    ] = None,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Show the exact return of a video poker pay table or a side bet, line by line.

    Example: handtables paytable jacks_or_better_9_6 --break-even
    """
    from handtables.cards.video.line_names import find_line
    from handtables.cards.video.pays import is_for_full_bet
    from handtables.poker import analyze_paytable, break_even_royal, solve_pay

    if target is not None and solve is None:
        raise InputError("--target goes with --solve LINE, which names the pay to change")
    goal = typed_share("--target", "1" if target is None else target, SUSPICIOUS_RETURN)
    game = typed_paytable(name, deck, None, pays, no_draw, cards)
    heading = {"paytable": game.name, "deck": game.deck} | draw_facts(game, form in FOR_PEOPLE)
    shown = best = analyze_paytable(game, tables=tables)
    if best.expected_return > SUSPICIOUS_RETURN and best.draw and not is_for_full_bet(game.pays):
        note(FIVE_COINS)
    extras: dict[str, object] = {}
    if strategy is not None:
        other = typed_paytable(strategy, game.deck)
        shown = analyze_paytable(game, strategy=other, tables=tables)
        heading["strategy"] = other.name
        extras["best_return"] = best.expected_return
        extras["cost"] = best.expected_return - shown.expected_return
    if break_even:
        extras["break_even_royal"] = break_even_royal(game, tables=tables)
    if solve is not None:
        pay = solve_pay(game, solve, goal, tables=tables)
        extras |= {"solved_line": find_line(solve), "target": float(goal), "solved_pay": pay}
    figures: dict[str, object] = {
        "expected_return": shown.expected_return,
        "variance": shown.variance,
    }
    if not shown.draw or form not in FOR_PEOPLE:
        figures |= {"exact_return": _fraction(shown), "house_edge": shown.house_edge}
        figures["hit_rate"] = shown.hit_rate
    if shown.by_other_lines:
        figures["paid_by_other_lines"] = shown.by_other_lines
    figures |= extras
    if form in FOR_PEOPLE:
        figures = {name: _shown_figure(name, value, shown.draw) for name, value in figures.items()}
        columns, show = (
            (SHOWN_COLUMNS, _shown_lines) if shown.draw else (DEALT_COLUMNS, _for_dealt_hands)
        )
        report(heading, "lines", columns, show(shown.lines.rows()), figures, form)
    else:
        report(heading, "lines", shown.lines.columns, shown.lines.rows(), figures, form)
