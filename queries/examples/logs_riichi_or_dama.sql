-- Riichi against silence, for a closed hand that has just become ready with no riichi against it:
-- by its wait and by the points of its cheapest silent ron, rounded down. It needs --logs.
-- $players = 4: 3 or 4
WITH first_ready AS (
    SELECT game, round, seat, riichi, riichi_seats, wall, hand, wait_shape, wait_points
    FROM positions WHERE shanten = 0
    QUALIFY step = min(step) OVER (PARTITION BY game, round, seat)
)
SELECT wait_shape,
    list_max(list_filter([0, 1000, 2600, 5200, 7700], lambda least: least <= wait_points)) AS from_points,
    riichi, count(*) AS hands,
    avg((outcome = 'win')::INTEGER) AS win_rate, avg((outcome = 'deal_in')::INTEGER) AS deal_in_rate,
    avg(change) AS mean_change
FROM first_ready JOIN round_results USING (game, round, seat) JOIN distinct_games USING (game)
WHERE NOT contains(hand, '[') AND riichi_seats = '' AND wall >= players AND players = $players::INTEGER
GROUP BY 1, 2, 3
ORDER BY 1, 2, 3;
