-- The dealt hands against the exact distribution. A z_score beyond about 3 is suspicious. It needs
-- --logs.
-- $players = 4: 3 or 4
WITH observed AS (
    SELECT deal_shanten AS shanten, count(*) AS observed
    FROM round_seats JOIN distinct_games USING (game)
    WHERE players = $players::INTEGER AND deal IS NOT NULL
    GROUP BY ALL
),
expected AS (
    SELECT shanten, probability, probability * (SELECT sum(observed) FROM observed) AS expected
    FROM mahjong_shanten_distribution
    WHERE players = $players::INTEGER AND tiles = 13 AND form = 'any'
)
SELECT shanten, coalesce(observed, 0) AS observed, expected,
    (coalesce(observed, 0) - expected) / sqrt(expected * (1 - probability)) AS z_score
FROM expected LEFT JOIN observed USING (shanten)
ORDER BY shanten;
