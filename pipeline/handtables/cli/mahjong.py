"""Commands for one mahjong hand: mahjong and win."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from handtables.cli.common import OutputFormat, Players, Tables, data_stdout, print_rows, status
from handtables.cli.typed_hands import HandWords, River, Seen, state_of, typed_hand, typed_turn
from handtables.errors import InputError
from handtables.store.folder import folder_path
from handtables.support.json_text import json_text
from handtables.support.printing import Format
from handtables.tiles.hand import mpsz, with_reds
from handtables.tiles.rules import MAX_TURNS, TURNS

if TYPE_CHECKING:
    from handtables.mahjong.explain import Explanation

commands = typer.Typer()


def _special_form(found: "Explanation") -> tuple[dict[str, str], str]:
    """The parts and the formula of seven pairs or thirteen orphans."""
    pairs, singles, spare = found.special_parts()
    parts = {
        "pairs" if found.form == "seven_pairs" else "pair": " ".join(mpsz([t] * 2) for t in pairs),
        "single": mpsz(singles),
        "spare": mpsz(spare),
    }
    used = len(pairs) + len(singles)
    return parts, f"13 - pairs - kinds = 13 - {len(pairs)} - {used} = {found.shanten}"


def _print_glance(found: "Explanation") -> None:
    blocks = found.blocks
    forms = (f"{form.replace('_', ' ')} {n}" for form, n in found.by_form.items() if n is not None)
    implied = blocks.melds - len(blocks.meld_tiles) - len(blocks.called_tiles)
    melds = [*blocks.meld_tiles, *found.hand.meld_texts]
    parts = {
        "melds": " ".join(melds + [f"({implied} implied)"] * (implied > 0)),
        "partial": " ".join(blocks.partial_tiles),
        "pair": blocks.pair_tiles,
        "spare": blocks.spare_tiles,
    }
    formula = f"8 - 2a - b - c = {blocks.formula}"
    if found.form != "regular":
        parts, formula = _special_form(found)
        formula += f", for {found.form.replace('_', ' ')}"
    print(f"{found.hand}: {state_of(found.shanten)}\n")
    print(f"shanten  {', '.join(forms)}")
    shown = " | ".join(f"{name} {tiles}" for name, tiles in parts.items() if tiles)
    print(f"blocks   {with_reds(shown, found.hand.tiles)}")
    print(f"formula  {formula}")
    best = found.options[0]
    if found.hand.must_discard:
        print()
        print_rows(best._fields, found.options)
    else:
        live = (f"{tile} x{copies}" for tile, copies in found.live_copies(best).items())
        print(f"accepts  {', '.join(live)}\nukeire   {best.ukeire}")


@commands.command()
def mahjong(
    hand: HandWords,
    players: Players = 4,
    seen: Seen = "",
    river: River = "",
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,  # released, though this command reads no table
) -> None:
    """Explain a hand: shanten, blocks, and accepted tiles or discards.

    Example: handtables mahjong 234578m1689p357s1z --seen 66m
    """
    held = typed_hand(hand, players, seen, river)
    from handtables.mahjong.explain import Option, explain

    found = explain(held, players)
    if form is Format.TABLE:
        _print_glance(found)
    elif form is Format.JSON:
        options = [{**o._asdict(), "live_copies": found.live_copies(o)} for o in found.options]
        best = {name: options[0][name] for name in ("accepted_tiles", "ukeire", "live_copies")}
        answer = {
            "mpsz": str(found.hand),
            "shanten": found.shanten,
            **{f"shanten_{name}": shanten for name, shanten in found.by_form.items()},
            "nearest_form": found.form,
            "blocks": asdict(found.blocks),
            **({"discards": options} if found.hand.must_discard else best),
        }
        print(json_text(answer), file=data_stdout())
    else:
        print_rows(Option._fields, found.options, form)


def _print_best_play(
    found: "Explanation", players: int, turn: int, form: Format, tables: Tables
) -> None:
    from handtables.mahjong.tablebase import lookups

    wins = lookups.by_discard(lookups.reader_of(folder_path(tables)), found.hand, players, [turn])
    best = found.by_chance({kind: win for kind, [win] in wins.items()})
    rows = [(o.discard, win, o.shanten, o.ukeire, o.accepted_tiles) for o, win in best]
    columns = ("discard", "win", "shanten", "ukeire", "accepted_tiles")
    if form is not Format.TABLE:
        print_rows(columns, rows, form)
    elif found.shanten < 0:
        print(f"{found.hand}: {state_of(found.shanten)}")
    else:
        print(f"{found.hand}: {state_of(found.shanten)}, at turn {turn} of {TURNS}\n")
        shown = [(row[0] or "-", f"{row[1]:7.2%}", *row[2:]) for row in rows]
        print_rows(("discard", f"{'win':>7}", *columns[2:]), shown)
        print("\nThe best play for a self-draw. It knows nothing of points, seen or melded tiles.")


@commands.command()
def win(
    hand: HandWords,
    turn: Annotated[
        int | None,
        typer.Option(min=0, help="Draws made so far. Default: 1, or 0 for a hand about to draw."),
    ] = None,
    turns: Annotated[int, typer.Option(min=1, max=MAX_TURNS, help="Draws in all.")] = TURNS,
    players: Players = 4,
    seen: Seen = "",
    river: River = "",
    tablebase: Annotated[
        bool, typer.Option("--tablebase", help="Rank every discard, with the best play after it.")
    ] = False,
    form: OutputFormat = Format.TABLE,
    tables: Tables = None,
) -> None:
    """Rank the discards that keep shanten by their chance to win by self-draw.

    Example: handtables win 234578m1689p357s1z --turn 6
    """
    held = typed_hand(hand, players, seen, river)
    from handtables.mahjong.chances import ranked
    from handtables.mahjong.explain import Option, explain

    found = explain(held, players)
    turn = typed_turn(int(found.hand.must_discard) if turn is None else turn, turns)
    if tablebase:
        if seen or river or turns != TURNS:
            raise InputError(
                f"the tablebase knows nothing of seen tiles, and always has {TURNS} turns. Leave "
                "out --seen, --river and --turns, or --tablebase."
            )
        _print_best_play(found, players, turn, form, tables)
        return
    with status() as progress:
        progress(f"Solving {found.hand}")
        best = ranked(found.hand, players, turn, turns, keep_red=True)
    options = [found.by_kind.get(kind, Option(None, -1, "", 0)) for kind, *_ in best]
    rows = [
        (option.discard, win, tenpai, option.ukeire, option.accepted_tiles)
        for option, (_, tenpai, win) in zip(options, best, strict=True)
    ]
    columns = ("discard", "win", "tenpai", "ukeire", "accepted_tiles")
    if form is not Format.TABLE:
        print_rows(columns, rows, form)
    elif found.shanten < 0:
        print(f"{found.hand}: {state_of(found.shanten)}")
    else:
        print(f"{found.hand}: {state_of(found.shanten)}, at turn {turn} of {turns}\n")
        shown = [(row[0] or "-", f"{row[1]:7.2%}", f"{row[2]:7.2%}", *row[3:]) for row in rows]
        print_rows(("discard", f"{'win':>7}", f"{'tenpai':>7}", *columns[3:]), shown)
        print(
            "\nThis keeps shanten, wins by self-draw and ignores points. For the best discard, see "
            "`handtables discard`."
        )
