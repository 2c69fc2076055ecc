"""Tournaments: what stacks are worth, and push or fold at three seats."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice, pairwise
from numbers import Real

import polars as pl

from handtables.cards.holdem.hands import Weights
from handtables.cards.holdem.icm import prize_shares
from handtables.errors import InputError
from handtables.store.folder import Folder, Location

MOST_PLAYERS, MOST_OTHERS, MOST_CHIPS = 20, 12, 1e15
MOST_BIG_BLINDS, LEAST_BIG_BLINDS = 1000, 0.01


def amount_of(name: str, value: object, most: float = MOST_CHIPS) -> float:
    if not isinstance(value, Real | Decimal) or value != value or not 0 <= value <= most:  # type: ignore[operator]
        unit = "" if most == MOST_CHIPS else ", in big blinds"
        raise InputError(f"{name} is {value!r:.40}; give a number from 0 to {most:,.0f}{unit}")
    return float(value)


def amounts(name: str, values: object, longest: int, most: float = MOST_CHIPS) -> list[float]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{name} is {values!r:.40}; give a list of numbers")
    if len(found := list(islice(values, longest + 1))) > longest:
        raise InputError(f"there are over {longest} {name}, which is the limit")
    return [amount_of(f"number {n} of {name}", own, most) for n, own in enumerate(found, 1)]


def _prizes(given: object, players: int) -> list[float]:
    prizes = amounts("prizes", given, MOST_PLAYERS)
    if not any(prizes):
        raise InputError("there is no prize; give one for each paid place, such as 50,30,20")
    if any(prizes[players:]):
        raise InputError(
            f"there are {len(prizes)} prizes and {players} players. Give every stack, and only "
            "the prizes that are still to be won."
        )
    for first, second in (pair for pair in pairwise(prizes) if pair[0] < pair[1]):
        raise InputError(f"the prizes rise from {first:g} to {second:g}; give first place first")
    return prizes[:players]


def icm(stacks: Iterable[float], prizes: Iterable[float]) -> Weights:
    """What each stack is worth in prizes, by Malmuth and Harville. It is exact for that model.

    Stacks of 0 share the last places.
    """
    chips = amounts("stacks", stacks, MOST_PLAYERS)
    if not any(chips):
        raise InputError("no stack has chips")
    return prize_shares(chips, _prizes(prizes, len(chips)))


def push_fold_three(
    stacks: Iterable[float],
    ante: float = 0,
    big_blind_ante: float = 0,
    prizes: Iterable[float] | None = None,
    others: Iterable[float] = (),
    tables: Location = None,
) -> pl.DataFrame:
    """For each `spot` and `hand`: the `share` that goes in, and its `gain` over a fold.

    `stacks` are in big blinds, from the button, and `others` are those not in the hand. The seat's
    mean `value` and what it has `still_to_gain` by changing alone are, like `gain`, in big blinds,
    or else in the unit of the `prizes`. It needs `three-way build`.
    """
    from handtables.cards.three_way.stakes import SEATS, Stakes
    from handtables.poker.three_way.reading import equilibrium

    chips = amounts("stacks", stacks, MOST_PLAYERS, MOST_BIG_BLINDS)
    rest = amounts("others", others, MOST_OTHERS, MOST_BIG_BLINDS)
    if len(chips) != len(SEATS):
        raise InputError(
            f"there are {len(chips)} stacks; give three, from the button to the big blind"
        )
    if min([*filter(None, chips[:1]), *chips[1:], *rest]) < LEAST_BIG_BLINDS:
        raise InputError(
            f"a stack has {LEAST_BIG_BLINDS} big blinds or more; only the button may have 0"
        )
    if rest and prizes is None:
        raise InputError("the other stacks matter only for prizes; give those too")
    antes = amount_of("ante", ante, 1), amount_of("big_blind_ante", big_blind_ante, 2)
    paid = None if prizes is None else _prizes(prizes, sum(map(bool, chips + rest)))
    return equilibrium(Folder.locate(tables), Stakes(chips, *antes, paid, rest))


def spots_that_come(found: pl.DataFrame, stacks: Sequence[float]) -> pl.DataFrame:
    """An empty button has no spot, and nobody calls it."""
    return found if stacks[0] else found.filter(~found["spot"].str.contains("button|both"))


def results_by_seat(found: pl.DataFrame) -> dict[str, tuple[float, float]]:
    """Each seat's value, and what it could still gain."""
    rows = found["spot", "value", "still_to_gain"].rows()
    return {spot.partition("_vs_")[0]: (value, gain) for spot, value, gain in rows}
