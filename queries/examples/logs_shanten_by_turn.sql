-- Shanten after each turn's discard, among the hands that were still in play. It needs --logs.
-- $players = 4: 3 or 4
SELECT turn, count(*) AS discards, avg(shanten) AS mean_shanten,
    avg((shanten = 0)::INTEGER) AS ready, avg((shanten = 1)::INTEGER) AS one_shanten
FROM positions JOIN distinct_games USING (game)
WHERE players = $players::INTEGER AND shanten IS NOT NULL
GROUP BY turn
ORDER BY turn;
