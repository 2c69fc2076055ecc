"""Naming and ranking hands, from the built evaluator tables."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.cards.decks import HAND_SIZES, STANDARD, Deck, deck_named
from handtables.cards.games import HIGH, RANKED, Ranking, ranking_named
from handtables.cards.keys import hand_of
from handtables.cards.ranking import three_card
from handtables.cards.ranking.choosing import low_scores
from handtables.cards.ranking.classes import RANK_CEILING, rank_evaluator
from handtables.cards.ranking.evaluator import Evaluator, entries
from handtables.cards.text.parsing import check_ids, parse_cards, spell
from handtables.errors import HandError, InputError
from handtables.stages.poker_evaluator import CATEGORY_LOOKUP, CLASSES, RANK_LOOKUP
from handtables.store.built_tables import read_arrays, read_table
from handtables.store.folder import Folder, Location, folder_path
from handtables.support.columns import Integers, Texts, read_hands
from handtables.support.forks import require_polars

if TYPE_CHECKING:
    from handtables.cards.ranking.kernel import Scorer, Scores


@cache
def stored_evaluator(path: str, deck: Deck) -> Evaluator:
    """Scores by rank for the standard deck, and by the category's strength for the others."""
    folder = Folder.locate(path)
    if deck is STANDARD:
        rows = read_arrays(folder, RANK_LOOKUP, "key", "suited", "rank")
        wilds, scores = np.zeros_like(rows["key"]), RANK_CEILING - rows["rank"]
    else:
        columns = ("key", "suited", "wilds", "strength")
        rows = read_arrays(folder, CATEGORY_LOOKUP, *columns, deck=deck.name)
        wilds, scores = rows["wilds"].astype(np.int64), rows["strength"]
        if not len(scores):
            raise folder.fault(f"the tables in {folder.path} are older than the {deck.name} deck")
    keys = entries(rows["key"], wilds, rows["suited"].astype(np.int64))
    return Evaluator.of(deck, [(keys, scores.astype(np.int64))])


def evaluator_of(path: str, ranking: Ranking) -> Evaluator:
    """Only the usual ranking is stored. Another takes a moment to work out."""
    return stored_evaluator(path, STANDARD) if ranking == HIGH else rank_evaluator(ranking)


@cache
def scorer_of(path: str, by: Deck | Ranking) -> Scorer:
    from handtables.cards.ranking.kernel import Scorer

    if isinstance(by, Deck):
        return Scorer(stored_evaluator(path, by))
    return Scorer(evaluator_of(path, by), by)


@cache
def _meanings(path: str, deck: Deck) -> pl.DataFrame:
    """Row s holds the category and rank of the score s; row 0, for a bad hand, is null."""
    if deck is STANDARD:
        classes = read_table(Folder.locate(path), CLASSES, "category", "rank")
        known = classes.with_columns(score=RANK_CEILING - pl.col("rank").cast(pl.Int64))
    else:
        known = pl.DataFrame({"score": list(deck.categories), "category": deck.categories.values()})
        known = known.with_columns(rank=pl.lit(None, pl.Int16))
    scores = pl.DataFrame({"score": np.arange(RANK_CEILING)})
    return scores.join(known, "score", how="left", maintain_order="left").drop("score")


def _score(cards: list[int], deck: Deck, tables: Location) -> int:
    """One hand is not worth loading numba for."""
    return int(stored_evaluator(folder_path(tables), deck).score(np.array([hand_of(cards)]))[0])


def _scores(column: Texts | Integers, by: Deck | Ranking, tables: Location) -> Scores:
    scorer = scorer_of(folder_path(tables), by)
    if isinstance(column, Texts):
        return scorer.score_texts(column.offsets, column.data)
    return scorer.score_ids(column)


def _refusal(hand: str | list[int], deck: Deck, sizes: range = HAND_SIZES) -> HandError:
    """Why a kernel refused a hand."""
    try:
        parse_cards(hand, deck, sizes) if isinstance(hand, str) else check_ids(hand, deck, sizes)
    except HandError as error:
        return error
    raise AssertionError(f"a kernel refused the good hand {hand!r}")


def _row_refusal(
    column: Texts | Integers, row: int, deck: Deck, sizes: range = HAND_SIZES
) -> InputError:
    bad = column[row] if isinstance(column, Texts) else column[row].tolist()
    if bad is None:
        return InputError(f"row {row} has no hand; drop it, or use poker.analyze")
    return _refusal(bad, deck, sizes).at(f"row {row}")


def _three_card_ranks(hands: object) -> Any:
    size = range(three_card.THREE, three_card.THREE + 1)
    if isinstance(hands, str):
        return int(three_card.ranks(np.array([hand_of(parse_cards(hands, STANDARD, size))]))[0])
    from handtables.cards.text.parsing_kernel import cards_in_order

    column = read_hands(hands)
    if isinstance(column, Texts):
        ids = cards_in_order(column.offsets, column.data, STANDARD, size[0])
    else:
        ids = column.T.astype(np.int64)
    masks = np.bitwise_or.reduce(np.isin(ids, STANDARD.cards) << ids.clip(0, 63))
    for row in np.flatnonzero((np.bitwise_count(masks) != size[0]) | (len(ids) != size[0])):
        raise _row_refusal(column, int(row), STANDARD, size)
    return three_card.ranks(masks)


@overload
def rank(hands: str, tables: Location = None, *, game: str = "holdem") -> int: ...  # type: ignore[overload-overlap]
@overload
def rank(hands: object, tables: Location = None, *, game: str = "holdem") -> NDArray[np.int16]: ...
def rank(hands: object, tables: Location = None, *, game: str = "holdem") -> Any:
    """The rank of the best five of 5 to 7 cards, from 1 for the best: in hold'em, a royal flush.

    One string gives an int. A column of strings, or an (N, 5..7) array of card ids
    (4 * rank + suit: 2c is 0, As is 51), gives an array. A bad hand raises an error with its row.
    `game` is `holdem`, `short_deck`, `ace_to_five`, `deuce_to_seven` or `three_card`, which
    ranks three cards. It may also come second.
    """
    if isinstance(tables, str) and tables in RANKED and not Path(tables).exists():
        game, tables = tables, None
    if (ranking := ranking_named(game)) is None:
        return _three_card_ranks(hands)
    if isinstance(hands, str):
        hand = np.array([hand_of(parse_cards(hands, ranking.deck))])
        score = evaluator_of(folder_path(tables), ranking).score
        return RANK_CEILING - int(
            (low_scores(ranking, score, hand) if ranking.is_low else score(hand))[0]
        )
    column = read_hands(hands)
    scores = _scores(column, ranking, tables)
    if not scores.all():
        raise _row_refusal(column, int(scores.argmin()), ranking.deck)
    return np.subtract(RANK_CEILING, scores, out=scores)


def analyze(hands: object, deck: str = "standard", tables: Location = None) -> pl.DataFrame:
    """The `category`, `rank` and `error` of each hand; a bad hand raises nothing.

    `rank` is null unless the deck is the standard one. A null hand gives a row of nulls.
    """
    require_polars("poker.analyze")
    chosen, column = deck_named(deck), read_hands([hands] if isinstance(hands, str) else hands)
    scores = _scores(column, chosen, tables)
    if isinstance(column, Texts):
        rows = np.flatnonzero((scores == 0) & ~column.missing())
        bad = column.array.take(rows).to_pylist()
    else:
        rows = np.flatnonzero(scores == 0)
        bad = column[rows].tolist()
    errors = pl.repeat(None, len(scores), dtype=pl.String, eager=True)
    if bad:
        errors = errors.scatter(rows, [_refusal(hand, chosen).cause for hand in bad])
    return _meanings(folder_path(tables), chosen)[scores].with_columns(error=errors)


def describe(cards: str, deck: str = "standard", tables: Location = None) -> dict[str, object]:
    """One hand's `cards`, `deck` and `category`; in the standard deck, `rank` and `description`."""
    chosen = deck_named(deck)
    ids = parse_cards(cards, chosen)
    hand: dict[str, object] = {"cards": spell(ids), "deck": deck}
    score = _score(ids, chosen, tables)
    if chosen is not STANDARD:
        return hand | {"category": chosen.categories[score]}
    columns = ("category", "rank", "description")
    found = read_arrays(Folder.locate(tables), CLASSES, *columns, rank=RANK_CEILING - score)
    return hand | {name: values.item() for name, values in found.items()}
