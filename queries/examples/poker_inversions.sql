-- Where a better hand is more common than a worse one. With a joker, trips outnumber two pair.
-- The three kinds of pair count as one, and so do the straight and royal flushes.
-- $cards = 5: the number of cards dealt, 5 to 7
WITH hands AS (
    SELECT
        deck,
        CASE
            WHEN category IN ('jacks_or_better', 'low_pair', 'joker_anything') THEN 'pair'
            WHEN category IN ('royal_flush', 'wild_royal_flush') THEN 'straight_flush'
            ELSE category
        END AS hand,
        min(strength) AS strength,
        sum(combinations)::BIGINT AS combinations
    FROM poker_counts
    WHERE cards = $cards::INTEGER
    GROUP BY ALL
)
SELECT
    deck,
    better.hand AS better,
    better.combinations AS better_combinations,
    worse.hand AS worse,
    worse.combinations AS worse_combinations
FROM hands better JOIN hands worse USING (deck)
WHERE better.strength > worse.strength AND better.combinations > worse.combinations
ORDER BY deck, better.strength DESC, worse.strength DESC;
