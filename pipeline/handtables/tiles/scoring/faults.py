"""Why a hand cannot be scored. The kernel gives the number of a cause, and a tile to go with it."""

from collections.abc import Callable
from typing import NamedTuple

from handtables.tiles.encoding import NORTH_TILE
from handtables.tiles.scoring.situation import MOST_INDICATORS
from handtables.tiles.scoring.yaku import Win

NORTH_WIND = 1 << NORTH_TILE


class Setup(NamedTuple):
    """What the checks need to know beside the win."""

    players: int
    norths: int
    has_melds: bool
    has_kan: bool
    is_open: bool
    has_chi: bool
    has_spare_ura: bool
    # The other copies of the winning tile that are in the hand or among the indicators.
    winning_twins: int


# fmt: off
IMPOSSIBLE: tuple[tuple[str, Callable[[Setup, Win], object]], ...] = (
    ("is open, so it cannot be in riichi; a closed kan goes in round brackets",
     lambda setup, win: win.riichi and setup.is_open),
    ("has ippatsu without riichi",
     lambda setup, win: win.ippatsu and not win.riichi),
    ("has rinshan without tsumo; a replacement tile is drawn",
     lambda setup, win: win.rinshan and not win.tsumo),
    ("has rinshan with no kan and no north set aside",
     lambda setup, win: win.rinshan and not setup.has_kan and setup.norths == 0),
    ("has both rinshan and ippatsu; the kan or north ends ippatsu",
     lambda setup, win: win.rinshan and win.ippatsu),
    ("has chankan with tsumo; the tile is robbed from another player",
     lambda setup, win: win.chankan and win.tsumo),
    ("has chankan, but the other three copies of {tile} must be in the robbed kan",
     lambda setup, win: win.chankan and setup.winning_twins > 0),
    ("has haitei with rinshan or chankan; the last tile cannot come from a kan",
     lambda setup, win: win.haitei and (win.rinshan or win.chankan)),
    ("has double riichi and ippatsu, which leave no time for a kan or for the last tile",
     lambda setup, win: win.double_riichi and win.ippatsu and (win.haitei or setup.has_kan)),
    ("has first_draw without tsumo; a win on a discard before the first draw is no yaku here",
     lambda setup, win: win.first_draw and not win.tsumo),
    ("has first_draw, which comes before any meld, north, riichi or last tile",
     lambda setup, win: win.first_draw
     and (setup.has_melds or setup.norths > 0 or win.riichi or win.haitei)),
    ("has norths set aside, which takes three players",
     lambda setup, win: setup.norths > 0 and setup.players == 4),
    ("sits North, and three players have no such seat",
     lambda setup, win: win.seat == NORTH_WIND and setup.players == 3),
    ("has a chi, and three players cannot call one",
     lambda setup, win: setup.has_chi and setup.players == 3),
    ("has more ura indicators than indicators; each lies under one, so give those too",
     lambda setup, win: setup.has_spare_ura),
)
# fmt: on

OTHERS = (
    "is misspelled",
    "has {number} tiles, a kan counting as three; a winning hand has 14, with its "
    "melds written, or 13 without its winning tile",
    "needs one winning tile, such as 5m",
    "does not hold its winning tile {tile} among its concealed tiles",
    f"has more than {MOST_INDICATORS} indicators of one kind",
    "has a fifth {tile} with the indicators and norths; a set has four",
    "has the indicator {tile}; three players play without 2m to 8m",
    "has more red {tile} than the set; the rule red_fives says how many there are",
    "is not a winning hand",
    "has no yaku; dora alone do not win",
)
# 0 is no fault.
CAUSES = ("", *OTHERS, *(cause for cause, _ in IMPOSSIBLE))
MISSPELLED, SIZE, NO_WIN, NOT_HELD, INDICATORS, FIFTH, OUT_OF_PLAY, REDS, INCOMPLETE, NO_YAKU = (
    range(1, len(OTHERS) + 1)
)
FIRST_IMPOSSIBLE = len(OTHERS) + 1
