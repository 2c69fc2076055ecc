-- How each round ended for each seat, with the change of its score. That is its delta, less a
-- riichi stick unless the declaring discard was won on.
CREATE VIEW round_results AS
WITH spared AS (
    SELECT game, round, seat, true AS is_spared
    FROM positions JOIN rounds USING (game, round) WHERE ending IN ('ron', 'triple_ron')
    QUALIFY riichi AND (dealt_in OR ending = 'triple_ron' AND step = max(step) OVER (PARTITION BY game, round))
)
SELECT game, round, seat, outcome,
    delta - 1000 * (riichi_turn IS NOT NULL AND is_spared IS NULL)::INTEGER AS change
FROM round_seats LEFT JOIN spared USING (game, round, seat)
WHERE outcome IS NOT NULL;
