-- Each player's rates of wins, deal-ins, riichi and calls, by finished round. It needs --logs.
-- $min_rounds = 1: leave out players with fewer
SELECT name, players, count(DISTINCT game) AS games, count(*) AS rounds,
    avg((outcome IS NOT DISTINCT FROM 'win')::INTEGER) AS win_rate,
    avg((outcome IS NOT DISTINCT FROM 'deal_in')::INTEGER) AS deal_in_rate,
    avg((riichi_turn IS NOT NULL)::INTEGER) AS riichi_rate,
    avg((calls > 0)::INTEGER) AS call_rate
FROM round_seats
JOIN rounds USING (game, round)
JOIN seats USING (game, seat)
JOIN distinct_games USING (game)
WHERE ending NOT IN ('unfinished', 'unknown')
GROUP BY name, players
HAVING count(*) >= $min_rounds::INTEGER
ORDER BY count(*) DESC, name, players;
