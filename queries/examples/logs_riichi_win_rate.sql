-- How often a riichi wins, by its wait and its turn. It needs --logs.
-- $players = 4: 3 or 4
-- $turns = 3: how many turns share a row
WITH declared AS (
    SELECT outcome, ukeire, waits, length(regexp_replace(waits, '\D', '', 'g')) AS kinds,
        turn - (turn - 1) % greatest($turns::INTEGER, 1) AS from_turn
    FROM positions JOIN distinct_games USING (game) JOIN rounds USING (game, round)
    WHERE riichi AND shanten = 0 AND players = $players::INTEGER AND ending NOT IN ('unfinished', 'unknown')
)
SELECT CASE
        WHEN kinds > 2 THEN 'three or more tiles'
        WHEN regexp_full_match(waits, '(14|25|36|47|58|69)[mps]') THEN 'two tiles, suji'
        WHEN kinds = 2 THEN 'two tiles, other'
        WHEN waits LIKE '%z' THEN 'one honour'
        ELSE 'one number'
    END AS wait,
    from_turn, count(*) AS riichi, avg(ukeire) AS mean_live_tiles,
    avg((outcome IS NOT DISTINCT FROM 'win')::INTEGER) AS win_rate,
    avg((outcome IS NOT DISTINCT FROM 'deal_in')::INTEGER) AS deal_in_rate
FROM declared
GROUP BY ALL
ORDER BY wait, from_turn;
