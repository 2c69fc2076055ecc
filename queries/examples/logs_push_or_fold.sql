-- Pushing against folding, at a free seat's first discard after a lone riichi: by the least shanten
-- that it could keep. A push keeps that shanten with a tile that is not proved safe, a fold gives it
-- up, and the rest keep it safely. It needs --logs.
-- $players = 4: 3 or 4
WITH faced AS (
    SELECT game, round, t.seat, best_shanten, shanten, safety, in_riichi, riichi_seats
    FROM threats t JOIN positions USING (game, round, step) WHERE t.riichi
    QUALIFY step = min(step) OVER (PARTITION BY game, round, t.seat)
)
SELECT best_shanten AS shanten,
    CASE WHEN f.shanten > best_shanten THEN 'fold' WHEN safety IN ('in river', 'passed') THEN 'safe'
        ELSE 'push' END AS choice,
    count(*) AS hands,
    avg((outcome = 'win')::INTEGER) AS win_rate, avg((outcome = 'deal_in')::INTEGER) AS deal_in_rate,
    avg(change) AS mean_change
FROM faced f JOIN round_results USING (game, round, seat) JOIN distinct_games USING (game)
WHERE length(riichi_seats) = 1 AND NOT in_riichi AND best_shanten IS NOT NULL AND players = $players::INTEGER
GROUP BY 1, 2
ORDER BY 1, 2;
