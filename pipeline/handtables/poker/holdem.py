"""The equity of known hands, in the games with a board."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from handtables.cards.decks import STANDARD
from handtables.cards.games import HOLDEM, Game, game_named
from handtables.cards.holdem.hands import hand_name
from handtables.cards.holdem.judging import Judge
from handtables.cards.holdem.showdown import PLAYERS, chips, showdown
from handtables.cards.holdem.terms import EVERY_HAND, known_hand
from handtables.cards.keys import hand_of
from handtables.cards.text.parsing import parse_cards
from handtables.errors import HandError, InputError
from handtables.poker.deals import STREETS, board_and_dead, cards_at
from handtables.poker.hands import evaluator_of, scorer_of
from handtables.poker.ranges import SAMPLES, listed, sampling_of
from handtables.poker.tournaments import amount_of, amounts
from handtables.store.folder import Location, folder_path

MOST_RANDOM_DEALS = 10_000_000
# What only a range has: a sign of its own, two ranks in a row, or a word for every hand.
RANGE = re.compile(r"(?i)[-+%:@!\[{]|(?<![a-z])(10|[2-9TJQKA]) ?(10|[2-9TJQKAX])|random|any|xx")


def is_range(text: str) -> bool:
    """Cards with a slip in them are no range, so that the error speaks of cards."""
    with suppress(HandError):
        parse_cards(text, STANDARD, range(HOLDEM.hole_cards.stop))
        return False
    parts = re.split(r"[\s,;]+", text.strip())
    return bool(RANGE.search(text)) or (len(parts) > 1 and known_hand(parts[0]) is not None)


class Deal(NamedTuple):
    """The masks of the cards. A random hand is 0."""

    names: list[str]
    hands: list[int]
    board: int
    dead: int


def judge_of(game: Game, tables: Location) -> Judge:
    folder = folder_path(tables)
    return Judge(game, partial(evaluator_of, folder), lambda by: scorer_of(folder, by).score_masks)


def _hand(place: str, text: str, game: Game, takes_random: bool) -> list[int]:
    if isinstance(text, str) and RANGE.search(text) and is_range(text):
        if takes_random and text.strip().upper() in EVERY_HAND:
            return []
        way = "For ranges, use range_equity" if game is HOLDEM else "Only hold'em takes ranges"
        if text.strip().upper() in EVERY_HAND and game is not HOLDEM:
            way = "Here every hand must be known"
        raise HandError(text, f"names no suits; write cards like {game.example}. {way}", place)
    sizes = " to ".join(map(str, dict.fromkeys((game.hole_cards[0], game.hole_cards[-1]))))
    wanted = f"{game.title} hand has {sizes}, written like {game.example}"
    wanted += ". For four or more, choose the game omaha" * (game is HOLDEM and len(str(text)) >= 8)
    return cards_at(place, text, game.hole_cards, wanted, game.ranking.deck)


def read_deal(
    texts: Mapping[int, str],
    board: str,
    dead: str,
    game: Game,
    takes_random: bool = False,
    streets: Sequence[int] = STREETS,
) -> Deal:
    """`texts` has the hands by their players' numbers."""
    held = {f"hand {n}": _hand(f"hand {n}", own, game, takes_random) for n, own in texts.items()}
    if len(held) not in PLAYERS:
        raise InputError(f"equity needs {PLAYERS[0]} to {PLAYERS[-1]} hands")
    if len(sizes := sorted(set(map(len, held.values())) - {0})) > 1:
        raise InputError(f"the hands have {sizes[0]} and {sizes[1]} cards; deal each as many")
    unknown = [*sizes, game.hole_cards[0]][0] * [*held.values()].count([])
    cards = board_and_dead(board, dead, held, game.ranking.deck, streets, unknown)
    names = [hand_name(own) or "random" for own in held.values()]
    return Deal(names, [*map(hand_of, held.values())], *map(hand_of, cards))


def _stacks(stacks: Iterable[float], players: int) -> list[float]:
    if len(found := amounts("stacks", stacks, PLAYERS[-1])) != players or not all(found):
        raise InputError(f"there are {players} hands; give a stack above 0 for each")
    return found


def equity(
    hands: Iterable[str],
    board: str = "",
    dead: str = "",
    tables: Location = None,
    *,
    game: str = "holdem",
    stacks: Iterable[float] | None = None,
    pot: float = 0,
    samples: int = SAMPLES,
    seed: int = 0,
) -> pl.DataFrame:
    """Each `hand` with the boards on which it `wins` all, `ties` for a part and `losses`; `equity`.

    Every finish of the board is counted. `dead` cards are out of the deck. `game` is `holdem`,
    `omaha`, `omaha_hi_lo` or `short_deck`. Outside hold'em a hand may be `random`, which adds the
    standard `error` and the `samples`; both are 0 if all was counted. With `stacks`, all go in
    on top of the dead `pot`: `chips` is the expected stack, with what was `unmatched`.
    """
    texts, played = dict(enumerate(listed("hands", hands), 1)), game_named(game)
    deal, judge = (
        read_deal(texts, board, dead, played, played is not HOLDEM),
        judge_of(played, tables),
    )
    put_in = None if stacks is None else _stacks(stacks, len(texts))
    if amount_of("pot", pot) and put_in is None:
        raise InputError("the pot is dead money beside the stacks; give those too")
    if all(deal.hands):
        merits, weights = judge.on_every_board(deal.hands, deal.board, deal.dead)
    else:
        from handtables.cards.holdem.random_hands import with_random_hands

        how, weights = sampling_of(samples, seed, MOST_RANDOM_DEALS), None
        merits, _, is_sampled = with_random_hands(judge, deal.hands, deal.board, deal.dead, *how)
    found = showdown(merits, weights)._asdict()
    variance, count = found.pop("variance"), merits.shape[-1]
    if not all(deal.hands):
        # Few samples may all agree, and only an exact answer has an error of 0.
        error = np.sqrt(np.maximum(variance, 1 / (4 * count)) / count)
        found |= {"error": error * is_sampled, "samples": [count * is_sampled] * len(texts)}
    if put_in is not None:
        found["chips"], found["unmatched"] = chips(merits, weights, put_in, float(pot))
    return pl.DataFrame({"hand": deal.names, **found})
