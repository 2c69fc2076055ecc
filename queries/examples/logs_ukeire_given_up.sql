-- The ukeire that each player gives up against the widest discard, while nobody is in riichi.
-- Counts at different shanten do not compare, so a step back is counted apart. It needs --logs.
SELECT name, players, count(*) AS discards,
    avg((shanten = best_shanten AND ukeire = best_ukeire)::INTEGER) AS widest_rate,
    avg((shanten > best_shanten)::INTEGER) AS step_back_rate,
    avg(best_ukeire - ukeire) FILTER (shanten = best_shanten) AS mean_ukeire_given_up
FROM positions JOIN seats USING (game, seat) JOIN distinct_games USING (game)
WHERE hand IS NOT NULL AND NOT in_riichi AND riichi_seats = ''
GROUP BY name, players
ORDER BY discards DESC, name, players;
