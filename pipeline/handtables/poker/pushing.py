"""Push or fold at any stack and ante."""

from numbers import Real

import polars as pl

from handtables.cards.holdem.push_fold import BIG_BLIND
from handtables.errors import InputError
from handtables.stages.holdem import CLASS_MATCHUPS
from handtables.stages.holdem_push_fold import game_of, strategies
from handtables.store.built_tables import read_table
from handtables.store.folder import Folder, Location

MOST_STACK = 100


def push_fold(stack: float, ante: float = 0, tables: Location = None) -> pl.DataFrame:
    """Heads-up: how often each `hand` would `push` and `call`, and the small blind's `value`.

    `stack` is the shorter one before posting, and `ante` is each player's. Both are in big blinds.
    """
    for name, value, least, most in (("stack", stack, BIG_BLIND, MOST_STACK), ("ante", ante, 0, 1)):
        if not isinstance(value, Real) or not least <= float(value) <= most:
            raise InputError(f"{name} is {value!r:.40}; give it in big blinds, {least:g} to {most}")
    game = game_of(read_table(Folder.locate(tables), CLASS_MATCHUPS))
    return strategies(*game, float(stack), float(ante))
