-- How often a discard deals into a riichi, by its safety class, the turn and the live suji. It
-- needs --logs.
-- $players = 4: 3 or 4
-- $turns = 6: how many turns share a row
-- $suji = 6: how many counts of live suji share a row
SELECT safety, turn - (turn - 1) % greatest($turns::INTEGER, 1) AS from_turn,
    live_suji - live_suji % greatest($suji::INTEGER, 1) AS from_live_suji,
    count(*) AS discards, count(*) FILTER (t.dealt_in) AS deal_ins, deal_ins / discards AS deal_in_rate
FROM threats t JOIN positions USING (game, round, step) JOIN distinct_games USING (game)
WHERE t.riichi AND safety IS NOT NULL AND players = $players::INTEGER
GROUP BY 1, 2, 3
ORDER BY 1, 2, 3;
