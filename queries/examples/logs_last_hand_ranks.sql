-- The final rank by the standing when the last hand is first dealt. It needs --logs.
-- $players = 4: 3 or 4
WITH last_hands AS (SELECT game, min(round) AS round FROM rounds WHERE all_last GROUP BY game)
SELECT r.rank AS standing, seat_wind = 'E' AS dealer, count(*) AS seats, avg(s.rank) AS mean_rank,
    avg((s.rank = 1)::INTEGER) AS first_rate, avg((s.rank = players)::INTEGER) AS last_rate
FROM last_hands JOIN round_seats r USING (game, round) JOIN seats s USING (game, seat)
    JOIN distinct_games USING (game)
WHERE r.rank IS NOT NULL AND s.rank IS NOT NULL AND players = $players::INTEGER
GROUP BY 1, 2
ORDER BY 1, 2;
