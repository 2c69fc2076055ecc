"""A review as one HTML page that needs no other file."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files

from handtables.logs.review.costs import Choice, Review, Row
from handtables.logs.review.pictures import picture, symbol
from handtables.mahjong.advice import Advice
from handtables.support.printing import counted
from handtables.support.templates import fill
from handtables.tiles.encoding import HIDDEN, NAMES
from handtables.tiles.hand import mpsz, read_kinds, read_tiles
from handtables.tiles.rules import TURNS
from handtables.tiles.scoring.yaku import dora_of

WINDS = {"E": "East", "S": "South", "W": "West", "N": "North"}
# A cost that rounds to nothing is none.
LEAST_COST = 0.5


def _names(tiles: str) -> list[str]:
    return [NAMES[tile] for tile in read_tiles(tiles)]


def _pictures(tiles: str) -> str:
    return "".join(map(picture, _names(tiles)))


def _player(review: Review, seat: int) -> str:
    return escape((review.tables["seats"][seat]["name"] or "").strip() or f"seat {seat}")


def _hand(choice: Choice) -> str:
    at = choice.position
    concealed, *melds = at["hand"].split()
    names, marks = _names(concealed), {at["discard"]: "played", choice.best.discard: "best"}
    drawn = []
    if at["drawn"]:
        names.remove(name := at["drawn"])
        is_marked = at["tsumogiri"] or name not in names
        drawn = [picture(name, marks.pop(name, "") if is_marked else "")]
    held = "".join(picture(name, marks.pop(name, "")) for name in names)
    parts = [held, *drawn, *map(_pictures, melds)]
    return f'<div class="hand">{"".join(f"<span>{part}</span>" for part in parts)}</div>'


def _option(kind: str, own: Advice) -> str:
    cells = f"{own.score:,.0f}", f"{own.win:.1%}", own.shanten or "ready", own.ukeire
    row = f'<tr><td class="{kind}">{kind.title()}<td>{picture(own.discard or "")}'
    return row + "".join(f"<td>{cell}" for cell in cells) + "</tr>"


def _choice(review: Review, choice: Choice) -> str:
    at, players = choice.position, len(review.tables["seats"])
    own = review.tables["rounds"][at["round"]]
    title = f"{WINDS[own['round_wind']]} {own['dealer'] + 1}"
    title += f", {counted(own['counters'], 'counter')}" * (own["counters"] > 0)
    wind = WINDS[review.tables["round_seats"][at["round"] * players + review.seat]["seat_wind"]]
    dora = mpsz(dora_of(tile, players) for tile in read_kinds(at["indicators"]))
    facts = [f"Seat {wind}", f"dora {_pictures(dora)}"]
    facts += ["declared riichi"] * at["riichi"] + ["<b>dealt in</b>"] * at["dealt_in"]
    if choice.upgrades < review.upgrades:
        facts.append(f"valued with {counted(choice.upgrades, 'upgrade')}")
    declarers = " and ".join(
        f"<b><bdi>{_player(review, int(s))}</bdi></b>" for s in at["riichi_seats"]
    )
    warning = (
        f'<p class="riichi">Against the riichi of {declarers}. The model knows no defence.</p>'
    )
    return f"""<article>
<h3><span>{title}, turn {at["turn"]}</span><span>−{choice.cost:,.0f}</span></h3>
<p class="faint">{" · ".join(facts)}</p>
{warning * bool(declarers)}{_hand(choice)}
<table><tr><th><th><th>Score<th>Win<th>Shanten<th>Ukeire</tr>
{_option("played", choice.played)}
{_option("best", choice.best)}
</table></article>"""


def _seat_row(review: Review, seat: Row) -> str:
    own = [row for row in review.tables["round_seats"] if row["seat"] == seat["seat"]]
    outcomes, score = [row["outcome"] for row in own], seat["final_score"]
    cells = (
        f"<bdi>{_player(review, seat['seat'])}</bdi>",
        seat["rank"] or "–",
        "–" if score is None else f"{score:,}",
        *map(outcomes.count, ("win", "deal_in")),
        sum(row["riichi_turn"] is not None for row in own),
    )
    kind = ' class="own"' * (seat["seat"] == review.seat)
    return f"<tr{kind}>{''.join(f'<td>{cell}' for cell in cells)}</tr>"


def _figures(review: Review) -> Iterator[tuple[str, str]]:
    choices = review.choices
    yield "Best discards", f"{sum(own.cost < LEAST_COST for own in choices)} of {len(choices)}"
    for label, is_threatened in (("Cost with no riichi", False), ("Cost against riichi", True)):
        own = (c.cost for c in choices if bool(c.position["riichi_seats"]) == is_threatened)
        yield label, f"{sum(own):,.0f}"
    yield "Rounds", str(len(review.tables["rounds"]))


def render(review: Review, top: int) -> str:
    [game] = review.tables["games"]
    costly = sorted((c for c in review.choices if c.cost >= LEAST_COST), key=lambda c: -c.cost)
    cards = "\n".join(_choice(review, choice) for choice in costly[:top])
    method = (
        f"The values are those of <code>handtables discard</code> with {TURNS} turns and "
        f"{counted(review.upgrades, 'upgrade')}. Discards in riichi are forced, and left out."
    )
    if review.unvalued:
        causes = "too far from ready or a step back with no upgrade"
        method += f" Not valued, as {causes}: {review.unvalued}."
    where = f"Seat {review.seat} in {escape(game['source'].rpartition('/')[2])}"
    values = {
        "PLAYER": _player(review, review.seat),
        "SOURCE": where + ", which stops early" * (not game["finished"]),
        "SYMBOLS": "".join(symbol(name) for name in NAMES[:HIDDEN] if f"#t{name}" in cards),
        "FIGURES": "".join(f"<div><dt>{k}</dt><dd>{v}</dd></div>" for k, v in _figures(review)),
        "SEATS": "\n".join(_seat_row(review, seat) for seat in review.tables["seats"]),
        "CHOICES": cards or "<article>No discard cost anything.</article>",
        "METHOD": method,
    }
    return fill((files(__package__) / "page.html").read_text("utf-8"), values)
