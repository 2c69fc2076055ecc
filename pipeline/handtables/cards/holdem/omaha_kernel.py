"""An Omaha hand on every board: the best of its merits on the ten sets of three board cards."""

from handtables.cards.ranking.kernel import Scores
from handtables.support.bits import not_negative
from handtables.support.jit import kernel, step


@step
def _first(middle: int, high: int) -> int:
    """The number of the first set of three in which these are the two highest cards."""
    return middle * (middle - 1) // 2 + high * (high - 1) * (high - 2) // 6


@kernel
def on_every_board(by_three: Scores, cards: int, out: Scores) -> None:
    """Both arrays go by sets of the live cards, in the order of their keys."""
    board = 0
    for e in range(cards):
        for d in range(e):
            for c in range(d):
                cd, ce, de = _first(c, d), _first(c, e), _first(d, e)
                for b in range(c):
                    bc, bd, be = _first(b, c), _first(b, d), _first(b, e)
                    rest = max(
                        by_three[cd + b], by_three[ce + b], by_three[de + b], by_three[de + c]
                    )
                    for a in range(b):
                        best = rest
                        for first in (bc, bd, be, cd, ce, de):
                            best = max(best, by_three[not_negative(first + a)])
                        out[not_negative(board + a)] = best
                    board += b
