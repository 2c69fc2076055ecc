"""How far the cost that a review gives a move may be too high, by the stage of the hand.

    python -m tools.calibrate_costs LOGS MODEL [GAMES]     MODEL is another fit, from other games

Each move that costs 100 to 1,000 by the shipped model is costed again by that one, at the effort
deep. The figure is the fall in cost that only one such move in ten passes.
"""

import sys
from collections import defaultdict
from itertools import islice

import numpy as np

from handtables.logs.choices import choices
from handtables.logs.given import logs_of
from handtables.logs.ledger import settle
from handtables.logs.review import verdicts
from handtables.logs.review.picking import games_in
from handtables.mahjong.advising import Adviser
from handtables.store.folder import folder_path

LEAST_COST, MOST_COST = 100, 1000


def main(path: str, model: str, count: str = "10") -> None:
    folder, falls = folder_path(None), defaultdict[str, list[float]](list)
    shipped, other = Adviser(folder), Adviser(folder, "deep", model)
    settle(games := [*islice(games_in(logs_of(path)), int(count))], folder)
    for game in games:
        for seat in range(game.players):
            for choice, discard, _ in verdicts.decisions(choices(game, [seat], folder)):
                first = verdicts.weighed_with_played(choice, discard, shipped)
                if not first or not LEAST_COST <= verdicts.costs_of(first[0])[first[1]] < MOST_COST:
                    continue
                if second := verdicts.weighed_with_played(choice, discard, other):
                    cost, again = (verdicts.costs_of(rows)[at] for rows, at in (first, second))
                    falls[verdicts.stage_of(first[0])].append(cost - again)
    for stage in verdicts.ERRORS:
        print(f"| {stage} | {len(falls[stage]):,} | {np.quantile(falls[stage] or 0, 0.9):.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
