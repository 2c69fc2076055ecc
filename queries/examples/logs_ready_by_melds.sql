-- The chance that a hand which is not in riichi is ready after its discard, by its called melds
-- and its turn. It needs --logs.
-- $players = 4: 3 or 4
SELECT length(hand) - length(replace(hand, '[', '')) AS melds, turn,
    count(*) AS hands, avg((shanten = 0)::INTEGER) AS ready_rate
FROM positions JOIN distinct_games USING (game)
WHERE hand IS NOT NULL AND NOT (riichi OR in_riichi) AND players = $players::INTEGER
GROUP BY ALL
ORDER BY melds, turn;
