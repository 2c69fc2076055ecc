"""What the pages of poker show."""

import shlex
from contextlib import suppress

from handtables import poker
from handtables.cards.holdem.hands import share_of_hands
from handtables.cards.holdem.terms import written_with_shares
from handtables.cards.three_way.stakes import SPOT_TITLES
from handtables.errors import InputError
from handtables.poker.paytables import Paytable, pasted_paytable, paytable_of
from handtables.poker.tournaments import results_by_seat, spots_that_come
from handtables.support.numbers import whole_number
from handtables.support.typed_numbers import typed_numbers
from handtables.web.app.forms import ANSWER, Form

RANGES = tuple(f"range{number}" for number in range(1, 5))
HEADS_UP = {"push": "The small blind pushes", "call": "The big blind calls with"}
ONLY_FOR_THREE = ("big_blind_ante", "prizes", "others")
PAYS_FILE = "pays.csv"


def holdem(form: Form) -> None:
    ranges, is_holdem = form.filled(*RANGES), form["game"] in ("", "holdem")
    for name, text in ranges.items() if is_holdem else ():
        with form.trying(name):
            poker.range_hands(text, form.tables)
    if form.errors or not ranges:
        return
    texts = [*ranges.values()]
    with form.trying(ANSWER, "board", "dead", "game"):
        if len(texts) > 1 and is_holdem:
            form.shown["equity"] = form.ask("range_equity", ranges=texts).to_dicts()
        elif len(texts) > 1:
            form.shown["equity"] = form.ask("equity", hands=texts).to_dicts()
        # Once the equity has accepted all, only the board's size can rule one of these out.
        refusals = [InputError] * ("equity" in form.shown)
        with suppress(*refusals):
            if is_holdem:
                form.shown["hits"] = [(own, form.ask("hits", range=own).rows()) for own in texts]
        with suppress(*refusals):
            if refusals and form["board"]:
                by_card = form.ask("next_cards", ranges=texts).partition_by("card")
                form.shown["next"] = [rows.to_dicts() for rows in by_card]


def push_fold(form: Form) -> None:
    if not form["stacks"]:
        return
    with form.trying("stacks", "ante", *ONLY_FOR_THREE):
        lists = {
            name: typed_numbers(name, own)
            for name, own in form.filled("stacks", "prizes", "others").items()
        }
        if len(lists["stacks"]) in (1, 2):
            for name in form.filled(*ONLY_FOR_THREE):
                raise InputError(f"{name} goes with three stacks; for two, give the button 0")
            found = form.ask("push_fold", stack=min(lists["stacks"]))
            spots = {title: found["hand", name] for name, title in HEADS_UP.items()}
            form.shown["values"] = {"small blind": (found["value"][0], None)}
        else:
            found = spots_that_come(form.ask("push_fold_three", **lists), lists["stacks"])
            by_spot = {own["spot"][0]: own for own in found.partition_by("spot")}
            spots = {SPOT_TITLES[spot]: own["hand", "share"] for spot, own in by_spot.items()}
            form.shown["values"] = {
                seat.replace("_", " "): own for seat, own in results_by_seat(found).items()
            }
        grids = {title: dict(own.rows()) for title, own in spots.items()}
        form.shown["grids"] = [
            (title, share_of_hands(own), own, written_with_shares(own))
            for title, own in grids.items()
        ]


def chosen_paytable(form: Form) -> Paytable:
    """Pays that are typed come before a name."""
    draw = False if form["no_draw"] else None
    cards = whole_number("cards", form["cards"], 3, 7) if form["cards"] else None
    if form["pays"]:
        return pasted_paytable(form.typed["pays"], form["deck"] or None, draw, cards)
    return paytable_of(form["paytable"], form["deck"] or None, draw, cards)


def video_poker(form: Form) -> None:
    if not (form["pays"] or form["paytable"]):
        return
    with form.trying("pays" if form["pays"] else "paytable"):
        table = chosen_paytable(form)
        machine, name = table.machine, PAYS_FILE if form["pays"] else table.name
        form.shown |= {
            "table": table,
            "analysis": poker.analyze_paytable(table, tables=form.tables),
        }
        form.shown["edited"] = {
            "pays": "\n".join(f"{line},{pay}" for line, pay in table.pays.items()),
            "deck": table.deck,
            **({} if machine.draw else {"no_draw": "true", "cards": machine.cards}),
            **form.filled("deal"),
        }
        named = shlex.join([name, "--deck", table.deck] if form["pays"] else [name])
        dealt = f" --no-draw --cards {machine.cards}" * (not machine.draw)
        form.commands.append(f"handtables paytable {named}{dealt}")
        if form["deal"]:
            with form.trying("deal"):
                form.shown["holds"] = poker.holds(form["deal"], table, tables=form.tables).rows()
                deal = shlex.quote(form["deal"])
                form.commands.append(f"handtables poker {deal} --paytable {named}")
        if machine.draw:
            form.commands.append(f"handtables strategy {named} --card card.html --drill drill.html")
