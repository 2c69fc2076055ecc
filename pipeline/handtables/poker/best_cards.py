"""The cards of a hand that play."""

from collections import Counter
from itertools import combinations, product

import numpy as np

from handtables.cards.decks import ACE, FIVE, HAND_SIZES, SUITS
from handtables.cards.games import LOW, Game, Ranking, game_named, has_a_board, ranking_named
from handtables.cards.keys import hand_of
from handtables.cards.ranking.three_card import THREE
from handtables.cards.text.parsing import parse_cards, spell
from handtables.errors import InputError, require_text
from handtables.poker.deals import ANY_SIZE, STREETS, board_and_dead, cards_at
from handtables.poker.hands import evaluator_of
from handtables.store.folder import Location, folder_path

Five = tuple[int, ...]


def hand_and_board(cards: str, game: Game) -> tuple[str, str]:
    every = parse_cards(cards, game.ranking.deck, ANY_SIZE)
    held = max(len(every) - FIVE, game.hole_cards[0])
    return spell(every[:held]), spell(every[held:])


def _two_and_three(cards: str, board: str, game: Game) -> list[Five]:
    assert game.must_use is not None
    deck, sizes = game.ranking.deck, game.hole_cards
    if not board:
        cards, board = hand_and_board(cards, game)
    wanted = f"{game.title} hand has {sizes[0]} to {sizes[-1]}, and its board follows"
    own = cards_at("the hand", cards, sizes, wanted, deck)
    shared, _ = board_and_dead(board, "", {"the hand": own}, deck, STREETS[1:])
    choices = combinations(own, game.must_use), combinations(shared, FIVE - game.must_use)
    return [(*pair, *three) for pair, three in product(*choices)]


def _as_they_count(five: Five, ranking: Ranking) -> str:
    ranks = Counter(card // len(SUITS) for card in five)
    is_wheel = ranking.has_wheel and ranks.keys() == set(ranking.deck.straights[0])

    def weight(card: int) -> tuple[int, int]:
        rank = card // len(SUITS)
        return ranks[rank], -1 if rank == ACE and (is_wheel or ranking.ace_is_lowest) else rank

    return spell(sorted(five, key=weight, reverse=True))


def best_five(
    cards: str, game: str = "holdem", tables: Location = None, *, board: str = "", low: bool = False
) -> str:
    """The cards that play, in the order in which they count. Of equal choices it takes the first.

    `game` is one that `rank` or `equity` takes. An Omaha hand's `board` may also follow its cards:
    it is then the last five, or all after the fourth. `low` asks for the low half: '' if none.
    """
    require_text("the cards", cards)
    played = game_named(game) if has_a_board(game) else None
    if low and not (played and played.worst_low):
        raise InputError(f"only omaha_hi_lo has a low half, not {game}")
    ranking = LOW if low else played.ranking if played else ranking_named(game)
    joined = f"{cards} {board}" if board else cards
    if ranking is None:
        return spell(parse_cards(joined, LOW.deck, range(THREE, THREE + 1)))
    if played and played.must_use:
        fives = _two_and_three(cards, board, played)
    else:
        fives = list(combinations(parse_cards(joined, ranking.deck, HAND_SIZES), FIVE))
    if played and low:
        # It comes last, so it is chosen only if no hand is as good.
        fives.append(tuple(parse_cards(played.worst_low, LOW.deck)))
    scores = evaluator_of(folder_path(tables), ranking).score(np.array([*map(hand_of, fives)]))
    best = int(scores.argmin() if ranking.is_low else scores.argmax())
    return "" if low and best == len(fives) - 1 else _as_they_count(fives[best], ranking)
