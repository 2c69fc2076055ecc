"""Ranks and equity beside phevaluator, and pricing a pay table beside a scan of every hold."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import polars as pl
from phevaluator import evaluate_cards

import handtables
from benchmarks.timing import Ratio, seconds
from handtables import poker
from handtables.cards.decks import CARD_NAMES, STANDARD
from handtables.cards.text.parsing import spell
from handtables.cards.video.outcomes import OUTCOMES, paying_line
from handtables.poker.paytables import find_paytable


def _ranks(count: int) -> Iterator[Ratio]:
    decks = np.tile(np.array(STANDARD.cards, np.uint8), (count, 1))
    ids = np.random.default_rng(1).permuted(decks, axis=1)[:, :7].copy()
    lists = ids.tolist()
    texts = [" ".join(CARD_NAMES[card] for card in hand) for hand in lists]
    dealt = pl.DataFrame({"cards": texts})

    on_ids = seconds(lambda: [evaluate_cards(*hand) for hand in lists])
    ours = seconds(lambda: poker.rank(ids))
    yield Ratio(f"poker.rank, {count:,} seven-card arrays", ours, "phevaluator", on_ids, 20)

    on_texts = seconds(lambda: [evaluate_cards(*text.split()) for text in texts])
    baseline = ("split + phevaluator", on_texts)
    ours = seconds(lambda: poker.rank(dealt["cards"]))
    yield Ratio(f"poker.rank, {count:,} seven-card strings", ours, *baseline, 10)
    with handtables.connect() as connection:
        connection.from_arrow(dealt.to_arrow()).create("dealt")
        ours = seconds(
            lambda: connection.sql("SELECT sum(poker_rank(cards)) FROM dealt").fetchall()
        )
    yield Ratio(f"SQL poker_rank, {count:,} seven-card strings", ours, *baseline, 1)


def _equity() -> Ratio:
    random = np.random.default_rng(18)
    deals = [random.permutation(STANDARD.cards)[:6].reshape(3, 2).tolist() for _ in range(101)]
    first, *texts = ([spell(hand) for hand in deal] for deal in deals)
    poker.equity(first)
    ours = seconds(lambda: [poker.equity(hands) for hands in texts], repeats=1) / len(texts)

    def loop() -> None:
        wins, (a, b, c) = [0, 0, 0], deals[0]
        for board in combinations(set(STANDARD.cards) - {*a, *b, *c}, 5):
            ranks = (
                evaluate_cards(*a, *board),
                evaluate_cards(*b, *board),
                evaluate_cards(*c, *board),
            )
            wins[ranks.index(min(ranks))] += 1

    return Ratio("poker.equity, three-way preflop", ours, "phevaluator", seconds(loop, 1), 100)


def _paytable() -> Ratio:
    pays = find_paytable("jacks_or_better_9_6").pays
    counts = ", ".join(
        f"{' + '.join(o for o in OUTCOMES if paying_line(o, pays) == line)} AS {line}"
        for line in pays
    )
    paid = " + ".join(f"{pay} * {line}" for line, pay in pays.items())
    scan = f"""SELECT sum(weight * best) / sum(weight)
               FROM (SELECT deal, max(({paid}) / draws) AS best FROM every_hold GROUP BY deal)
               JOIN poker_draw_deals USING (deal)"""
    with handtables.connect() as connection:
        connection.execute(
            f"""CREATE TABLE every_hold AS SELECT deal, draws, {counts}
                FROM poker_draw_holds JOIN poker_draw_vectors USING (vector)
                WHERE deck = 'standard' ORDER BY deal"""
        )
        baseline = seconds(lambda: connection.sql(scan).fetchall())
    ours = seconds(lambda: poker.analyze_paytable(pays), repeats=5)
    return Ratio("poker.analyze_paytable", ours, "DuckDB scan of every hold", baseline, 5)


def measure(count: int = 1_000_000) -> Iterator[Ratio]:
    yield from _ranks(count)
    yield _equity()
    yield _paytable()
