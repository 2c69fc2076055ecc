-- The hands of each category with no joker, one and two, side by side.
-- $cards = 5: the number of cards dealt, 5 to 7
SELECT
    category,
    coalesce(sum(combinations) FILTER (deck = 'standard'), 0)::BIGINT AS standard,
    coalesce(sum(combinations) FILTER (deck = 'one_joker'), 0)::BIGINT AS one_joker,
    coalesce(sum(combinations) FILTER (deck = 'two_jokers'), 0)::BIGINT AS two_jokers
FROM poker_counts
WHERE deck IN ('standard', 'one_joker', 'two_jokers') AND cards = $cards::INTEGER
GROUP BY category, strength
ORDER BY strength DESC;
