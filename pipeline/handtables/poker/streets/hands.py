"""Hole cards with a board, as users give them: one hand or many, as text or ids."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import STANDARD
from handtables.cards.keys import Keys
from handtables.cards.streets import strength as mathematics
from handtables.cards.streets.index_kernel import NO_MORE, index_hands
from handtables.cards.streets.numbering import SPOTS, STREETS, indexer
from handtables.cards.text.parsing import parse_cards, spell
from handtables.cards.text.parsing_kernel import MOST_CARDS, cards_in_order
from handtables.errors import HandError, InputError
from handtables.poker.deals import ANY_SIZE
from handtables.poker.streets import lookups
from handtables.store.folder import Folder
from handtables.support.columns import Texts, read_hands
from handtables.support.jit import in_parallel
from handtables.support.printing import counted

SIZES = "give two hole cards, and then a board of 0, 3, 4 or 5"
# A histogram reads the rivers of so many boards one by one, and beyond that the whole table.
MOST_BOARDS = 3000


class Indexed(NamedTuple):
    """Flat arrays. A bad or missing hand has the index -1."""

    given: Texts | NDArray[Any]
    shape: tuple[int, ...]
    sizes: Keys
    indices: Keys

    def cause(self, row: int) -> HandError:
        hand = self.given[row]
        if hand is None:
            return HandError("", "is missing")
        text = hand if isinstance(hand, str) else str(hand.tolist())
        if not isinstance(hand, str) and not all(card in STANDARD.cards for card in hand.tolist()):
            return HandError(text, f"has a card id that is not from 0 to {SPOTS - 1}")
        try:
            cards = parse_cards(hand if isinstance(hand, str) else spell(hand), STANDARD, ANY_SIZE)
        except HandError as error:
            return HandError(text, error.cause)
        return HandError(text, f"has {counted(len(cards), 'card')}; {SIZES}")

    def checked(self) -> "Indexed":
        if len(self.indices) and self.indices[row := int(self.indices.argmin())] < 0:
            raise self.cause(row).at(f"row {row}" * bool(self.shape))
        return self

    def shaped(self, values: NDArray[Any]) -> Any:
        """As the hands were; one hand's number is a plain one."""
        found = values.reshape((*self.shape, *values.shape[1:]))
        return found if found.ndim else found.item()


def _array(numbers: Any) -> NDArray[Any]:
    try:
        found: NDArray[Any] = np.asanyarray(numbers)
    except ValueError:
        raise InputError("the lists of numbers are not all of one length") from None
    return found


def _column(cards: Any) -> tuple[Texts | NDArray[Any], tuple[int, ...]]:
    if isinstance(cards, str):
        return read_hands([cards]), ()
    try:
        is_ids = np.asarray(cards[:1]).dtype.kind in "iu"
    except (TypeError, ValueError, KeyError):
        is_ids = False
    if is_ids and np.ndim(cards[:1]) != 2:
        ids = _array(cards)
        return read_hands(ids.reshape(-1, ids.shape[-1] or 1)), ids.shape[:-1]
    column = read_hands(cards)
    return column, (len(column),)


def indexed(cards: object) -> Indexed:
    (column, shape), numbering = _column(cards), indexer().numbering
    is_text = isinstance(column, Texts)
    indices, sizes = np.empty(len(column), np.int64), np.empty(len(column) * is_text, np.int64)

    def work(rows: slice) -> None:
        if isinstance(column, Texts):
            offsets = column.offsets[rows.start : rows.stop + 1]
            ids = cards_in_order(offsets, column.data, STANDARD, MOST_CARDS).T
            sizes[rows], ids = (ids >= 0).sum(axis=1), np.where(ids < 0, NO_MORE, ids)
        else:
            ids = column[rows]
            if ids.size and not 0 <= ids.min() <= ids.max() < SPOTS:
                ids = np.where((ids < 0) | (ids > SPOTS), SPOTS, ids)
        index_hands(numbering, np.array(ids, np.uint8, order="C"), indices[rows])

    in_parallel(work, len(column), 1 << 14)
    if not isinstance(column, Texts):
        sizes = np.broadcast_to(column.shape[1], len(column))
    return Indexed(column, shape, sizes, indices)


def strengths(hands: Indexed, folder: Folder) -> NDArray[np.float64]:
    """NaN for a bad hand."""
    found = np.full(len(hands.indices), np.nan)
    for cards in STREETS.values():
        if (rows := (hands.sizes == cards) & (hands.indices >= 0)).any():
            found[rows] = lookups.strengths(folder, cards, hands.indices[rows])
    return found


def histograms(hands: Indexed, bins: int, folder: Folder) -> NDArray[np.int32]:
    found = np.empty((len(hands.indices), bins), np.int32)
    for cards in STREETS.values():
        if (rows := hands.sizes == cards).any():
            indices, places = np.unique(hands.indices[rows], return_inverse=True)
            river = lookups.river_at(folder, mathematics.rivers_of(cards, indices, MOST_BOARDS))
            found[rows] = mathematics.histograms(cards, indices, river, bins)[places]
    return found


def cards_at(index: object, cards: int) -> NDArray[np.int8]:
    known, indices = indexer(), _array(index)
    if indices.size and indices.dtype.kind not in "iu":
        raise InputError(f"an index is a whole number, not {indices.flat[0]!r:.40}")
    for wrong in indices[(indices < 0) | (indices >= known.count(cards))]:
        raise InputError(f"the index {wrong} is not from 0 to {known.count(cards) - 1:,}")
    flat, found = indices.ravel(), np.empty((indices.size, cards), np.int8)

    def work(rows: slice) -> None:
        boards, holes = known.hands(cards, flat[rows].astype(np.int64))
        numbers, places = np.unique(boards, return_inverse=True)
        held = known.board_masks(cards, numbers)[:, None] >> np.arange(SPOTS) & 1
        shown = held.nonzero()[1].reshape(len(numbers), -1)[places]
        found[rows] = np.hstack([np.sort(holes)[:, ::-1], shown[:, ::-1]])

    in_parallel(work, len(flat))
    return found.reshape(*indices.shape, cards)
