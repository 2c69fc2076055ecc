"""The cards of one deal as a user gives them: each part is checked, and no card is there twice."""

from collections.abc import Iterable, Mapping, Sequence

from handtables.cards.decks import CARD_NAMES, FIVE, STANDARD, Deck
from handtables.cards.text.parsing import parse_cards
from handtables.errors import HandError, InputError
from handtables.support.printing import counted

ANY_SIZE = range(len(STANDARD.cards) + 1)
STREETS = (0, 3, 4, FIVE)


def cards_at(place: str, text: str, sizes: Iterable[int], wanted: str, deck: Deck) -> list[int]:
    try:
        cards = parse_cards(text, deck, ANY_SIZE)
    except HandError as error:
        raise error.at(place) from None
    if len(cards) not in sizes:
        raise HandError(text, f"has {counted(len(cards), 'card')}; {wanted}").at(place)
    return cards


def board_and_dead(
    board: str,
    dead: str,
    hands: Mapping[str, Sequence[int]],
    deck: Deck = STANDARD,
    sizes: Sequence[int] = STREETS,
    unknown: int = 0,
) -> tuple[list[int], list[int]]:
    """`hands` has the known ones by their places, and `unknown` counts the other hole cards."""
    wanted = f"it has {', '.join(map(str, sizes[:-1]))} or {sizes[-1]}"
    if board == "" and 0 not in sizes:
        raise InputError(f"no board is given; {wanted} cards here, such as Td7s8d")
    shared = cards_at("the board", board, sizes, wanted, deck)
    out, owners = cards_at("the dead cards", dead, ANY_SIZE, "", deck), dict[int, str]()
    for place, cards in {**hands, "the board": shared, "the dead cards": out}.items():
        for card in cards:
            if owners.setdefault(card, place) != place:
                raise InputError(f"{CARD_NAMES[card]} is in both {owners[card]} and {place}")
    if len(deck.cards) - len(owners) - unknown < FIVE - len(shared):
        raise InputError(f"with {len(out)} dead cards, too few are left to finish the board")
    return shared, out
