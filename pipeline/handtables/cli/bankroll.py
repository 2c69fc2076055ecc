"""The bankroll command."""

import re
from math import inf
from pathlib import Path
from typing import Annotated, Any

import typer

from handtables.cli.common import OutputFormat, note, status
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
from handtables.support.numbers import whole_number
from handtables.support.printing import Figure, Format, amount

RISKS = ["50%", "25%", "10%", "5%", "1%", "0.1%"]
# No casino gives more back.
SUSPICIOUS_CASHBACK = 0.1

commands = typer.Typer()


def _shown(name: str, value: Any, sign: str = "") -> object:
    """`sign` is that of the money."""
    if name == "hands":
        return amount(value)
    if name in ("bet", "bankroll", "expected_gain", "standard_deviation"):
        if value is None:
            return Figure("none is enough")
        return (
            Figure(f"{'-' * (value < 0)}{sign}{abs(value):,.2f}")
            if sign
            else amount(round(value, 2) + 0)
        )
    return Figure(f"{amount(100 * value, 4)}%") if isinstance(value, float) else value


def _typed_count(option: str, text: str, unit: str) -> float:
    """As the command prints them, with commas between thousands, or plain."""
    plain = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    # 1.000 is a thousand in some countries.
    if not re.fullmatch(r"(?![1-9]\d{0,2}\.\d{3}$)\d{1,15}(\.\d+)?", plain):
        raise InputError(f"{option} is '{text[:30]}'; give a number of {unit}, like 1000 or 1,000")
    return float(plain)


def _typed_money(option: str, text: str) -> tuple[str, float]:
    """Its sign, such as $, and the sum."""
    sign = "".join(letter for letter in text if letter in "$€£¥")[:1]
    return sign, _typed_count(option, text.replace(sign, "", 1).strip(), "money")


def _typed_bankroll(text: str, is_money: bool) -> float:
    if is_money:
        return _typed_money("--bankroll", text)[1]
    return _typed_count("--bankroll", text, "bets, or pass --bet and give money")


@commands.command()
def bankroll(
    name: PaytableName,
    deck: DeckName = None,
    pays: Pay = None,
    no_draw: NoDraw = False,
    cards: CardsDealt = None,
    typed_bet: Annotated[
        str | None,
        typer.Option("--bet", metavar="MONEY", help="One line's bet. Sums are then in money."),
    ] = None,
    typed_bets: Annotated[
        str | None,
        typer.Option("--bankroll", metavar="SUM", help="Also give this bankroll's risk of ruin."),
    ] = None,
    risk: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CHANCE", help="A risk to find the bankroll for, such as 5%. Repeats."
        ),
    ] = None,
    typed_hands: Annotated[
        str | None,
        typer.Option("--hands", metavar="N", help="Stop after so many deals. Default: no end."),
    ] = None,
    cashback: Annotated[
        str, typer.Option(metavar="SHARE", help="Given back on each bet, such as 0.5%.")
    ] = "0",
    lines: Annotated[int, typer.Option(metavar="N", help="Lines played from each deal.")] = 1,
    chart: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw risk by bankroll, as .png or .svg."),
    ] = None,
    form: OutputFormat = Format.TABLE,
) -> None:
    """Find the risk of ruin of a video poker game or a side bet, and the bankroll that it needs.

    Example: handtables bankroll jacks_or_better_9_6 --cashback 1% --bankroll 2000
    """
    from handtables import poker
    from handtables.cards.video.ruin import MOST_LEVELS
    from handtables.poker.bankroll import wager_of

    sign, bet = ("", 1) if typed_bet is None else _typed_money("--bet", typed_bet)
    if not bet:
        raise InputError("--bet is 0; give what one line costs, such as 1.25")
    held = None if typed_bets is None else _typed_bankroll(typed_bets, typed_bet is not None)
    bets = None if held is None else round(held / bet, 9)
    deals = None if typed_hands is None else _typed_count("--hands", typed_hands, "deals")
    hands = None if deals is None else whole_number("--hands", deals, 1, MOST_LEVELS)
    game = typed_paytable(name, deck, chart, pays, no_draw, cards)
    back = typed_share("--cashback", cashback, SUSPICIOUS_CASHBACK)
    risks = [typed_share("--risk", text, 1) for text in risk or RISKS]
    play: dict[str, Any] = {"cashback": back, "lines": lines, "hands": hands}
    with status() as progress:
        progress("Following the bankroll")
        wager = wager_of(game, back, lines)
        own = (
            {}
            if bets is None
            else {"bankroll": held, "risk_of_ruin": poker.risk_of_ruin(game, bets, **play)}
        )
        needed = [poker.bankroll_for(game, share, **play) for share in risks]
        facts: dict[str, object] = {
            "paytable": game.name,
            **draw_facts(game, form in FOR_PEOPLE),
            "cashback": float(back),
            "lines": lines,
            **({} if typed_bet is None else {"bet": bet}),
            "expected_return": float(1 + wager.edge),
            "standard_deviation": wager.standard_deviation * bet,
        }
        if hands is not None:
            facts["hands"] = hands
            facts["expected_gain"] = float(hands * lines * wager.edge) * bet
            facts["chance_ahead"] = poker.chance_ahead(game, **play)
        if chart:
            from handtables import charts

            charts.save(
                charts.risk_of_ruin(game, **play, up_to=bets or 0, bet=(typed_bet and bet) or None),
                chart,
            )
    rows: list[tuple[object, object]] = [
        (float(share), None if size == inf else round(size * bet, 9))
        for share, size in zip(risks, needed, strict=True)
    ]
    figures: dict[str, object] = {**own}
    if form in FOR_PEOPLE:
        facts, figures = (
            {k: _shown(k, v, sign) for k, v in some.items()} for some in (facts, figures)
        )
        rows = [(_shown("risk", share), _shown("bankroll", size, sign)) for share, size in rows]
    report(facts, "bankrolls", ("risk", "bankroll"), rows, figures, form)
    if hands is None and inf in needed:
        note("With no edge, endless play ends in ruin. Pass --hands N or --cashback.")
