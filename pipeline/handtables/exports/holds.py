"""Every deal's best hold, for C and JavaScript."""

import numpy as np

from handtables.cards.decks import FIVE
from handtables.cards.video.deals import BATCH, card_ids, numbered_sets
from handtables.cards.video.game import Game
from handtables.exports.arrays import Array, with_readers

READERS = ("handtables_holds.h", "handtables_holds.mjs", "HOLDS.md")


def hold_files(game: Game) -> dict[str, bytes]:
    deals, holds = numbered_sets(game.deck, FIVE), []
    for start in range(0, len(deals), 16 * BATCH):
        numbers, bits = game.deals.locate(card_ids(deals[start : start + 16 * BATCH]))
        holds.append(np.packbits(game.best[numbers] & bits, axis=0, bitorder="little")[0])
    body = [
        Array("cards", np.array(len(game.deck.cards), "<u4"), "the number of cards in the deck"),
        Array("holds", np.concatenate(holds), "the best hold of each deal"),
    ]
    known = {
        "DECK": game.deck.name,
        "PAYS": "\n".join(f"| `{line}` | {pay} |" for line, pay in game.pays.items()),
    }
    return with_readers("holds.bin", "HTVPOKER", body, READERS, known)
