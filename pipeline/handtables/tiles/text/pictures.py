"""Tiles as SVG. Each has a Latin index, for readers and fonts that lack its character."""

from base64 import b64encode

from handtables.tiles.encoding import HIDDEN, NAMES
from handtables.tiles.scoring.situation import WIND_LETTERS

INK, RED, GREEN, BLUE = "#1b1b1b", "#c4161c", "#17703a", "#1d3f8f"
NUMERALS, HONOURS = "一二三四五六七八九", "東南西北 發中"
HONOUR_INDEXES = (*WIND_LETTERS, "Wh", "G", "R")
# By rank: the centres of the dots or sticks, as a digit across and a digit down, each 0 to 6.
DOTS = "33|31 35|00 33 66|11 51 15 55|00 60 33 06 66|10 50 13 53 16 56|00 31 62 14 54 16 56"
DOTS += "|10 50 12 52 14 54 16 56|00 30 60 03 33 63 06 36 66"
STICKS = "33|31 35|31 15 55|11 51 15 55|01 61 33 05 65|01 31 61 05 35 65|30 03 33 63 06 36 66"
STICKS += "|01 21 41 61 05 25 45 65|00 30 60 03 33 63 06 36 66"


def _text(letters: str, x: int, y: int, size: int, colour: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{letters}</text>'


def _centres(layout: str, rank: int) -> list[tuple[float, float]]:
    places = layout.split("|")[rank - 1].split()
    return [(15 + 5 * int(place[0]), 27 + 6.6 * int(place[1])) for place in places]


def _face(name: str) -> str:
    rank, suit, is_red = int(name[0]) or 5, name[1], name[0] == "0"
    if suit == "z":
        colour = {6: GREEN, 7: RED}.get(rank, INK)
        return _text(HONOUR_INDEXES[rank - 1], 30, 18, 19, "#555") + _text(
            HONOURS[rank - 1], 30, 64, 42, colour
        )
    colour = RED if is_red else {"m": INK, "p": BLUE, "s": GREEN}[suit]
    if suit == "m":
        marks = [_text(NUMERALS[rank - 1], 30, 43, 28, colour), _text("萬", 30, 72, 28, RED)]
    elif suit == "p":
        size = {1: 17, 2: 10, 3: 7.5, 4: 8, 5: 6.5}.get(rank, 5)
        ring = f'r="{size}" fill="none" stroke="{colour}" stroke-width="{0.65 * size:.1f}"'
        marks = [f'<circle cx="{x}" cy="{y:.1f}" {ring}/>' for x, y in _centres(DOTS, rank)]
    else:
        half = {1: 19, 7: 5, 9: 5}.get(rank, 8)
        stick = f'v{2 * half}" stroke="{colour}" stroke-width="7" stroke-linecap="round"'
        marks = [f'<path d="M{x} {y - half:.1f}{stick}/>' for x, y in _centres(STICKS, rank)]
    return "".join(marks) + _text(f"{rank}{suit}", 30, 16, 18, RED if is_red else "#555")


def picture(name: str) -> str:
    """As the address of an image. The hidden tile shows its back."""
    fill, face = ("#d9a441", "") if name == NAMES[HIDDEN] else ("#fffdf5", _face(name))
    body = f'<rect x="1" y="1" width="58" height="78" rx="7" fill="{fill}" stroke="#888"/>'
    font = 'font-family="sans-serif" font-weight="600" text-anchor="middle"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 80" {font}>{body}{face}</svg>'
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
