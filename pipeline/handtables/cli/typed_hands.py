"""Hands as they are typed on the command line, in any notation."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from handtables.errors import HandError, InputError
from handtables.tiles.hand import EXAMPLE, Hand, read_hand, spelling_cause
from handtables.tiles.rules import MAX_SEEN_TEXT

HandWords = Annotated[
    list[str], typer.Argument(metavar="HAND", help="In mpsz, such as 13m456p789s11z [2222m].")
]
Seen = Annotated[
    str, typer.Option("--seen", metavar="TILES", help="Visible tiles other than your own discards.")
]
River = Annotated[str, typer.Option("--river", metavar="TILES", help="Your own discards.")]


@contextmanager
def as_typed(text: str, example: str = EXAMPLE) -> Iterator[None]:
    """A refusal quotes what was typed, not what it was rewritten to."""
    try:
        yield
    except HandError as error:
        raise InputError(f"{HandError(text, error.cause)}. A hand looks like {example}.") from None


def typed_tiles(option: str, text: str) -> str:
    """An option's tiles in mpsz."""
    from handtables.tiles.text.notations import to_mpsz

    try:
        tiles = text and to_mpsz(text)
        if cause := spelling_cause(tiles, MAX_SEEN_TEXT):
            raise HandError(text, cause)
    except HandError as error:
        raise InputError(f"{error.at(option)}. Tiles look like 55m19p7z.") from None
    return tiles


def typed_hand(words: list[str], players: int, seen: str = "", river: str = "") -> Hand:
    from handtables.tiles.text.notations import to_mpsz

    text, others = " ".join(words), (typed_tiles("--seen", seen), typed_tiles("--river", river))
    with as_typed(text):
        return read_hand(to_mpsz(text), players, *others)
